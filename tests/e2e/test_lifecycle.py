"""Tests stopping a run, killing it, and losing its supervisor, with real processes."""

import os
import pty
import random
import shutil
import signal
import socket
import stat
import subprocess
from pathlib import Path

import pytest

from support import journals
from support.command_line import PROGRAM, Run, open_files, parent_of, run_file, wait_for
from support.reference import assert_same_weights

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


IPV4_IN_IPV6 = "0000000000000000FFFF0000"


@pytest.fixture
def endless(fashion):
    return run_file(fashion, epochs=100_000, eval_every=0, ddp={"checkpoint_every": 0})


def local_addresses(pids):
    """Returns the local addresses of the processes' TCP sockets, in the kernel's hexadecimal form."""
    sockets = {name for pid in pids for name in open_files(pid)}
    tables = [path.read_text().splitlines()[1:] for path in Path("/proc/net").glob("tcp*")]
    rows = [line.split() for table in tables for line in table]
    return {row[1].partition(":")[0].removeprefix(IPV4_IN_IPV6) for row in rows if f"socket:[{row[9]}]" in sockets}


@pytest.mark.fresh_ranks
def test_stop_saves_and_leaves_no_process(paceline, endless):
    run = paceline.start(endless)
    assert "still running" in paceline("resume", run.path, "--set", "training.lr=0.1", status=2).stderr
    paceline("stop", run.path)
    assert paceline.processes() == {}
    status = run.status()
    assert (status["state"], status["incidents"]) == ("stopped", [])
    assert [path.name for path in run.checkpoints()] == [f"step-{status['step']:08}.safetensors"]
    paceline("stop", run.path)

    endless["training"]["steps"] = status["step"] + 10
    paceline("resume", run.path, "--set", f"training.steps={status['step'] + 10}")
    assert_same_weights(run.weights(), paceline.train(endless).weights(), 0)


@pytest.mark.fresh_ranks
def test_a_stop_during_start_up_is_no_failure(paceline, endless):
    for launched in (False, True):
        run = paceline.train(endless, "--detach")
        wait_for(lambda run=run, launched=launched: not launched or run.status()["ranks"])
        paceline("stop", run.path)
        assert run.status()["state"] == "stopped"
        assert paceline.processes() == {}


def test_ctrl_c_on_a_terminal_with_its_progress_bar(paceline, endless):
    path, run = paceline.write(endless)
    screen, terminal = pty.openpty()
    command = ["setsid", "--ctty", "--wait", PROGRAM, "run", path, "--out", run.path]
    process = subprocess.Popen(
        command, env={**paceline.env, "TERM": "xterm"}, stdin=terminal, stdout=terminal, stderr=terminal
    )
    os.close(terminal)
    shown = b""
    while "░".encode() not in shown:
        shown += os.read(screen, 4096)
    os.write(screen, b"\x03")
    assert process.wait(60) == 0
    os.close(screen)
    assert run.status()["state"] == "stopped"
    assert len(run.checkpoints()) == 1
    assert paceline.processes() == {}


@pytest.mark.fresh_ranks
@pytest.mark.parametrize(("network", "addresses"), [("private", []), ("trusted", ["127.0.0.1"])])
def test_a_local_run_is_private_and_has_its_own_session_and_cores(paceline, endless, network, addresses):
    endless["cluster"]["network"] = network
    path, run = paceline.write(endless)
    run.path = paceline.folder / ("a folder with a name too long for a socket's address " * 3).strip()
    paceline("run", path, "--out", run.path, "--detach")
    status = run.wait_for_step(5)
    assert local_addresses(paceline.processes()) == {socket.inet_aton(text)[::-1].hex().upper() for text in addresses}
    control = run.path / "control"
    assert (stat.S_IMODE(control.stat().st_mode), stat.S_IMODE((control / "socket").stat().st_mode)) == (0o700, 0o600)
    assert os.getsid(status["supervisor_pid"]) != os.getsid(0)
    cores = [os.sched_getaffinity(rank["pid"]) for rank in status["ranks"]]
    assert len(os.sched_getaffinity(0)) < 2 or not cores[0] & cores[1]
    paceline("stop", run.path)
    assert journals.events(run.path / "attempts/1/rank-1.journal", "ready")[0]["threads"] == len(cores[1])


def test_stop_works_without_the_socket(paceline, endless):
    run = paceline.start(endless)
    (run.path / "control/socket").unlink()
    paceline("stop", run.path)
    assert run.status()["state"] == "stopped"
    assert len(run.checkpoints()) == 1


@pytest.mark.fresh_ranks
def test_a_frozen_rank_can_be_ended(paceline, endless):
    run = paceline.start(endless)
    os.kill(run.status()["ranks"][1]["pid"], signal.SIGSTOP)
    assert "before they had saved" in paceline("stop", "--now", run.path).stderr
    assert run.status()["state"] == "stopped"
    assert paceline.processes() == {}


def test_training_outlives_its_supervisor(paceline, endless):
    run = paceline.start(endless)
    os.kill(run.status()["supervisor_pid"], signal.SIGKILL)
    status = run.wait_for_step(run.status()["step"] + 300)
    assert (status["state"], status["incidents"][0]["kind"]) == ("running", "supervisor_gone")
    paceline("stop", run.path)
    status = run.status()
    assert status["state"] == "stopped"
    assert status["incidents"] == []
    assert paceline.processes() == {}
    assert [int(row["step"]) for row in run.rows() if row["metric"] == "loss"] == list(range(1, status["step"] + 1))


def test_only_one_of_many_viewers_takes_a_run_over(paceline, endless):
    run = paceline.start(endless)
    os.kill(run.status()["supervisor_pid"], signal.SIGKILL)
    wait_for(lambda: run.status()["supervisor_pid"] is None)
    command = [PROGRAM, "watch", run.path]
    viewers = [subprocess.Popen(command, env=paceline.env, stdout=subprocess.DEVNULL) for _ in range(6)]
    wait_for(lambda: run.status()["supervisor_pid"])
    paceline("stop", run.path)
    assert [viewer.wait(60) for viewer in viewers] == [0] * 6
    assert len(run.supervisor_events("supervisor")) == 2


@pytest.mark.fresh_ranks
def test_a_run_killed_outright_resumes(paceline, endless):
    endless["training"]["checkpoint_every_steps"] = 20
    run = paceline.start(endless, step=50)
    status = run.status()
    for pid in (status["supervisor_pid"], parent_of(status["ranks"][0]["pid"])):
        os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not paceline.processes())
    with (run.path / "supervisor.journal").open("ab") as journal:
        journal.write(b"\x40\0\0\0 half a frame")
    assert run.status()["state"] == "failed"
    steps = run.status()["step"] + 30
    paceline("resume", run.path, "--set", f"training.steps={steps}")
    assert (run.status()["state"], run.status()["step"], run.status()["attempt"]) == ("finished", steps, 2)


def test_a_run_directory_opens_wherever_its_files_are_cut(paceline, fashion):
    whole = paceline.train(run_file(fashion, steps=30))
    copy = Run(paceline, paceline.folder / "copy")
    rng = random.Random(1)
    for _ in range(40):
        shutil.rmtree(copy.path, ignore_errors=True)
        shutil.copytree(whole.path, copy.path)
        for path in sorted(copy.path.rglob("*.journal")):
            os.truncate(path, rng.choice([rng.randrange(path.stat().st_size), path.stat().st_size]))
        assert copy.status()["state"] in ("failed", "finished")
        assert copy.metric("loss").items() <= whole.metric("loss").items()
        paceline("report", copy.path, "-o", "report.html")


def test_a_newer_format_is_refused_untouched(paceline):
    (paceline.folder / "run.json").write_text('{"paceline_run": 2}')
    assert "newer Paceline" in paceline("stop", paceline.folder, status=2).stderr
    assert not (paceline.folder / "supervisor.lock").exists()
