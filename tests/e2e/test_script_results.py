"""Tests that the files a script writes are kept across attempts and stops, and are fetched from SSH hosts."""

import random
import re

import pytest
import torch

from support.command_line import cpu_ranks, wait_for
from support.python_runs import project

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]

# This script writes files whose content follows from its argument. With `linger` it stays, and with `fail` it fails.
WRITER = """import pathlib, random, sys, time
for name, size in {"model.bin": 9_000_000, "logs/a b.txt": 20, ".hidden": 5, "empty": 0}.items():
    pathlib.Path(name).parent.mkdir(exist_ok=True)
    pathlib.Path(name).write_bytes(random.Random(sys.argv[1]).randbytes(size))
print("written")
time.sleep(600 if sys.argv[1] == "linger" else 0)
sys.exit(sys.argv[1] == "fail")
"""


# On SIGTERM, this script simulates a save that takes 40 s, which is longer than a script that is idle would get.
LONG_SAVER = """import os, signal, sys, time
def save(*_):
    with open("checkpoint.part", "wb") as file:
        for _ in range(40):
            file.write(bytes(2_000_000))
            time.sleep(1)
    os.rename("checkpoint.part", "checkpoint")
    sys.exit()
signal.signal(signal.SIGTERM, save)
print("ready", flush=True)
time.sleep(600)
"""


# This script saves over and over, with hardly a pause.
ENDLESS_SAVER = """import sys, time, torch
if sys.argv[1] == "trained":
    torch.ones(1, requires_grad=True).backward()
while True:
    torch.save(torch.ones(100_000), "features.pt")
    print("saved", flush=True)
    time.sleep(0.02)
"""


def start_script(paceline, name, line, *args):
    """Starts a script in the background, and returns once it has printed `line`."""
    script = {"path": str(project(paceline) / name), "args": args}
    run = paceline.train({"workload": {"script": script}, "cluster": cpu_ranks(1)}, "--detach")
    log = run.path / "attempts/1/rank-0.log"
    wait_for(lambda: log.exists() and line in log.read_text())
    return run


def saver_file(paceline, cluster=None, **script):
    script = {"path": str(project(paceline) / "saver.py"), "args": ["--die"], **script}
    return {"workload": {"script": script}, "cluster": {**cpu_ranks(2), **(cluster or {})}}


def writer_file(paceline, sshd, argument, **output):
    (project(paceline) / "writer.py").write_text(WRITER)
    cluster = sshd.cluster(remote_first=True)
    del cluster["hosts"][1]
    script = {"path": str(project(paceline) / "writer.py"), "args": [argument]}
    return {"workload": {"script": script}, "cluster": cluster, "output": output}


def step_in(path):
    return torch.load(path)["step"]


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_a_failed_script_is_not_restarted_and_its_peers_get_time_to_save(paceline):
    run = paceline.train(saver_file(paceline), status=1)
    assert run.status()["attempt"] == 1
    assert run.incidents() == [("rank_killed", 1)]
    assert (run.path / "work/farewell-0").read_text() == "25"
    assert str(run.path / "work") in run.output.stdout.splitlines()[-1]

    paceline("resume", run.path, "--set", "workload.script.args=[--resume]")
    assert (step_in(run.path / "work/checkpoint.pt"), step_in(run.path / "attempts/1/work/checkpoint.pt")) == (30, 20)
    assert files_in(run.path / "attempts/1/work") == ["checkpoint.pt", "died", "farewell-0"]
    assert (run.status()["step"], run.status()["samples"]) == (30, 30 * 16)


@pytest.mark.parametrize(("mode", "line"), [("loop", "saving"), ("handler", "step 3."), ("flag", "step 3.")])
def test_a_stop_leaves_a_whole_checkpoint_of_the_last_step(paceline, mode, line):
    run = start_script(paceline, "slow_saver.py", line, mode)
    paceline("stop", run.path)
    steps = [torch.load(run.path / "work" / name, weights_only=False) for name in ("model.pt", "optimizer.pt")]
    last = int(re.findall(r"step (\d+)\.", paceline("logs", run.path).stdout)[-1])
    # The handler runs as the next step begins.
    assert steps == [last + (mode == "handler")] * 2
    assert run.status()["state"] == "stopped"
    assert run.incidents() == []
    assert paceline.processes() == {}


@pytest.mark.parametrize(("mode", "cause"), [("raise", "planted in the handler"), ("ignore", "was killed")])
def test_a_stop_fails_if_the_script_does_not_end_in_order(paceline, mode, cause):
    run = start_script(paceline, "slow_saver.py", "step 3.", mode)
    assert cause in paceline("stop", run.path, status=1).stderr
    assert run.status()["state"] == "stopped"


@pytest.mark.fresh_ranks
def test_a_stop_waits_for_a_script_that_is_still_writing(paceline):
    (project(paceline) / "script.py").write_text(LONG_SAVER)
    run = start_script(paceline, "script.py", "ready")
    paceline("stop", run.path)
    assert (run.path / "work/checkpoint").stat().st_size == 80_000_000


@pytest.mark.parametrize("history", ["trained", "untrained"])
def test_a_script_that_only_saves_is_stopped_between_two_files(paceline, history):
    (project(paceline) / "script.py").write_text(ENDLESS_SAVER)
    run = start_script(paceline, "script.py", "saved", history)
    paceline("stop", run.path)
    assert torch.load(run.path / "work/features.pt").sum() == 100_000


def test_a_script_that_has_replaced_its_process_still_gets_sigterm(paceline):
    (project(paceline) / "script.py").write_text("import os\nos.execlp('sh', 'sh', '-c', 'echo ready; exec sleep 600')")
    run = start_script(paceline, "script.py", "ready")
    paceline("stop", run.path)
    assert run.status()["state"] == "stopped"
    assert run.incidents() == []


def test_a_restart_from_scratch_keeps_the_earlier_checkpoint_and_counts_its_own_steps(paceline):
    run = paceline.train(saver_file(paceline, {"max_restarts": 1}))
    assert (step_in(run.path / "work/checkpoint.pt"), step_in(run.path / "attempts/1/work/checkpoint.pt")) == (10, 20)
    assert run.status()["step"] == 15


def test_a_restart_gets_the_arguments_to_resume(paceline):
    run = paceline.train(saver_file(paceline, {"max_restarts": 1}, resume_args=["--resume"]))
    assert step_in(run.path / "work/checkpoint.pt") == 30
    assert run.status()["step"] == 30
    steps = [int(row["step"]) for row in run.rows() if (row["attempt"], row["metric"]) == ("2", "loss")]
    assert steps == list(range(21, 31))


def test_a_file_of_the_project_does_not_replace_one_that_the_script_wrote(paceline):
    (project(paceline) / "notes.txt").write_text("old")
    run = paceline.train(saver_file(paceline), status=1)
    torch.save({"step": 3}, project(paceline) / "checkpoint.pt")
    (project(paceline) / "farewell-0").write_text("of a run by hand")
    (project(paceline) / "notes.txt").write_text("new")
    stdout = paceline("resume", run.path, "--set", "workload.script.args=[--resume]").stdout
    assert "doesn't take the project's" in stdout
    assert [(run.path / "work" / name).read_text() for name in ("farewell-0", "notes.txt")] == ["25", "new"]
    assert run.status()["step"] == 30


def test_a_script_that_resumes_on_another_host_gets_a_warning_about_its_missing_files(paceline, sshd):
    run = paceline.train(writer_file(paceline, sshd, "fail"), status=1)
    moved = ["--set", "cluster.hosts=[{name: here, devices: [cpu]}]", "--set", "workload.script.args=[again]"]
    stdout = paceline("resume", run.path, *moved).stdout
    assert "without the files of earlier attempts" in stdout
    assert f"fetched earlier are in {run.path / 'outputs/box'}" in stdout


def test_a_file_with_the_longest_name_comes_back(paceline, sshd):
    settings = writer_file(paceline, sshd, "long")
    (project(paceline) / "writer.py").write_text("open('x' * 255, 'w').write('kept')")
    run = paceline.train(settings)
    assert (run.path / "outputs/box" / ("x" * 255)).read_text() == "kept"


def test_files_come_back_from_an_ssh_host_after_a_failure_and_are_kept_across_a_resume(paceline, sshd):
    run = paceline.train(writer_file(paceline, sshd, "fail"), status=1)
    folder = run.path / "outputs/box"
    assert files_in(folder) == [".hidden", "empty", "logs/a b.txt", "model.bin"]
    assert str(folder) in run.output.stdout.splitlines()[-1]
    assert str(folder) in paceline("status", run.path).stdout
    assert "outputs" in paceline("export", run.path, "--as", "model", "-o", "m.pt", status=2).stderr
    paceline("resume", run.path, "--set", "workload.script.args=[again]")
    assert (folder / "model.bin").read_bytes() == random.Random("again").randbytes(9_000_000)
    assert (run.path / "attempts/1/outputs/box/model.bin").read_bytes() == random.Random("fail").randbytes(9_000_000)


def test_files_past_the_limit_are_named_and_fetched_on_request_with_their_earlier_versions(paceline, sshd):
    run = paceline.train(writer_file(paceline, sshd, "first", fetch_limit_mb=1))
    assert files_in(run.path / "outputs/box") == [".hidden", "empty", "logs/a b.txt"]
    assert f"model.bin. To get them: paceline fetch {run.path.name}" in run.output.stdout.splitlines()[-1]
    paceline("resume", run.path, "--set", "workload.script.args=[second]")
    paceline("fetch", run.path)
    for folder, argument in (("outputs", "second"), ("attempts/1/outputs", "first")):
        assert (run.path / folder / "box/model.bin").read_bytes() == random.Random(argument).randbytes(9_000_000)
    sshd.stop()
    assert "Host box" in paceline("fetch", run.path, status=1).stdout


def test_files_that_were_not_fetched_are_removed_from_a_host_only_by_force(paceline, sshd):
    run = paceline.train(writer_file(paceline, sshd, "first", fetch_limit_mb=1))
    paceline("resume", run.path, "--set", "workload.script.args=[second]")
    workdir = sshd.home / ".local/share/paceline"
    [work] = (workdir / "work").iterdir()
    [kept] = (workdir / "kept").iterdir()

    def remove(folder, *arguments, status=0):
        place = ["--host", "box", "--ssh-config", sshd.config]
        return paceline("files", *place, "--remove", folder.relative_to(workdir), *arguments, status=status).stderr

    for folder in (work, kept):
        assert "model.bin has not been fetched" in remove(folder, status=1)
    moved = run.path.with_name("moved")
    run.path.rename(moved)
    assert "has been moved or deleted" in remove(kept, status=1)
    moved.rename(run.path)
    remove(kept, "--force")
    paceline("fetch", run.path)
    remove(work)
    assert not work.exists()
    assert not kept.exists()
    assert (run.path / "outputs/box/model.bin").read_bytes() == random.Random("second").randbytes(9_000_000)


def test_fetch_works_in_mid_run_and_a_stop_brings_the_rest(paceline, sshd):
    run = paceline.train(writer_file(paceline, sshd, "linger"), "--detach")
    wait_for(lambda: run.status()["ranks"] and "written" in paceline("logs", run.path).stdout)
    paceline("fetch", run.path)
    assert (run.path / "outputs/box/model.bin").read_bytes() == random.Random("linger").randbytes(9_000_000)
    [work] = (sshd.home / ".local/share/paceline/work").iterdir()
    (work / "late").write_text("x")
    (work / "link").symlink_to(sshd.key)
    assert str(run.path / "outputs/box") in paceline("stop", run.path).stdout
    assert files_in(run.path / "outputs/box") == [".hidden", "empty", "late", "logs/a b.txt", "model.bin"]
