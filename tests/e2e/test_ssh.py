"""Tests ranks on a host that libssh reaches through a real sshd: logins, host keys, copies and lost connections."""

import getpass
import os
import signal
import subprocess
import time

import pytest

from support import idx, journals
from support.command_line import run_file, wait_for
from support.reference import assert_same_weights
from support.sshd import make_key, ssh_agent

pytestmark = pytest.mark.forked_ranks


def test_an_agent_that_cannot_start_is_reported_at_once_with_what_it_said(paceline, fashion, sshd):
    started = time.monotonic()
    run = paceline.train(run_file(fashion, ranks=sshd.cluster(workdir="/proc/nowhere")), status=1)
    assert "/proc/nowhere" in run.output.stderr
    # This is no test of speed. Without the report, the failure would be noticed only after 45 s of silence.
    assert time.monotonic() - started < 40


def activities(run):
    return [event["message"]["code"] for event in journals.events(run.path / "supervisor.journal", "activity")]


def refusal(paceline, fashion, sshd, **remote):
    [incident] = paceline.train(run_file(fashion, ranks=sshd.cluster(**remote)), status=1).status()["incidents"]
    assert incident["host"] == "box"
    return incident


def logs_in(paceline, fashion, sshd, **remote):
    """Returns whether the login works. It does if the agent gets as far as complaining about the interpreter."""
    return refusal(paceline, fashion, sshd, python="/nowhere/python", **remote)["kind"] == "no_python"


def test_a_remote_rank_trains_as_a_local_one_does(paceline, fashion, sshd):
    workdir = '~/it\'s a $(touch ~/injected); `touch ~/injected` "folder" *'
    python = sshd.home / "py'; touch injected; '$HOME"
    python.write_text(f'#!/bin/sh\nexec "{os.environ["PACELINE_PYTHON"]}" "$@"\n')
    python.chmod(0o755)
    cluster = sshd.cluster(workdir=workdir, python=f"~/{python.name}")
    remote = paceline.train(run_file(fashion, ranks=cluster, steps=20))
    local = paceline.train(run_file(fashion, steps=20))
    assert_same_weights(remote.weights(), local.weights(), 0)
    assert [rank["host"] for rank in remote.status()["ranks"]] == ["here", "box"]
    assert {"copying_engine", "copying_file"} <= set(activities(remote))
    assert "building_engine" not in activities(remote)
    assert "Rank 1 on box" in paceline("logs", remote.path, "--rank", 1).stdout
    assert remote.metric("samples_per_second", 1)
    assert journals.spans(remote.path / "attempts/1/rank-1.journal")
    remote_workdir = sshd.home / workdir[2:]
    assert {path.name for path in remote_workdir.glob("data/*/*")} == {path.name for path in fashion.iterdir()}
    assert list(remote_workdir.glob("runs/*")) == []
    assert not (sshd.home / "injected").exists()
    assert paceline.processes() == {}

    again = paceline.train(run_file(fashion, ranks=cluster, steps=1))
    assert activities(again) == ["connecting"]


def test_checkpoints_of_a_remote_first_rank_are_fetched_and_sent_back(paceline, fashion, sshd):
    settings = run_file(
        fashion, ranks=sshd.cluster(remote_first=True), epochs=100_000, eval_every=0, ddp={"checkpoint_every": 20}
    )
    run = paceline.start(settings)
    paceline("stop", run.path)
    step = run.status()["step"]
    assert run.checkpoints()[-1].name == f"step-{step:08}.safetensors"
    assert paceline.processes() == {}
    paceline("resume", run.path, "--set", f"training.steps={step + 5}")
    assert_same_weights(run.weights(), paceline.train(run_file(fashion, steps=step + 5, eval_every=0)).weights(), 0)


def test_a_cut_connection_loses_nothing_and_a_remote_failure_comes_with_its_log(paceline, fashion, sshd):
    settings = run_file(
        fashion,
        ranks={**sshd.cluster(remote_first=True), "min_ranks": 2, "max_restarts": 0},
        epochs=100_000,
        eval_every=0,
        ddp={"checkpoint_every": 0},
    )
    run = paceline.start(settings)
    sshd.stop()
    wait_for(run.incidents)
    last_seen_step = run.status()["step"]
    sshd.start()
    status = run.wait_for_step(last_seen_step + 200)
    os.kill(status["ranks"][0]["pid"], signal.SIGKILL)
    assert "Rank 0 on box, cpu, process" in paceline("watch", run.path, status=1).stderr
    assert [incident["kind"] for incident in run.status()["incidents"]] == ["link_lost", "rank_killed"]
    steps = [int(row["step"]) for row in run.rows() if row["metric"] == "loss"]
    assert steps == list(range(1, len(steps) + 1))
    assert paceline.processes() == {}


def test_other_data_on_a_host_is_noticed(paceline, fashion, sshd):
    idx.fashion_part(sshd.home / "data", 600, 200)
    assert refusal(paceline, fashion, sshd, data_root="~/data")["kind"] == "data_differs"


def test_changed_and_unknown_host_keys_are_refused(paceline, fashion, sshd):
    fingerprint = subprocess.check_output(["ssh-keygen", "-lf", sshd.folder / "host.pub"], text=True).split()[1]
    for kind, line in (
        ("host_key_changed", make_key(sshd.folder / "other")),
        ("host_key_type", make_key(sshd.folder / "another", "ecdsa")),
        ("host_key_unknown", None),
    ):
        sshd.known_hosts.write_text(f"[127.0.0.1]:{sshd.port} {line}" if line else "")
        incident = refusal(paceline, fashion, sshd)
        assert incident["kind"] == kind
        assert fingerprint in incident["message"]
    assert not (sshd.home / ".local").exists()

    sshd.configure(StrictHostKeyChecking="accept-new")
    assert logs_in(paceline, fashion, sshd)
    sshd.configure(Port=1, User="nobody")
    subprocess.run(["ssh-keygen", "-q", "-H", "-f", sshd.known_hosts], check=True, capture_output=True)
    assert logs_in(paceline, fashion, sshd, ssh=f"{getpass.getuser()}@127.0.0.1:{sshd.port}")


def test_a_key_with_a_passphrase_works_through_the_agent(paceline, fashion, sshd):
    locked = sshd.folder / "locked"
    sshd.authorized.write_text(make_key(locked))
    socket = sshd.folder / "agent"
    with ssh_agent(socket):
        paceline.env["SSH_AUTH_SOCK"] = str(socket)
        subprocess.run(["ssh-add", "-q", locked], env=paceline.env, check=True)
        subprocess.run(
            ["ssh-keygen", "-q", "-p", "-P", "", "-N", "secret words", "-f", locked], check=True, capture_output=True
        )
        sshd.configure(IdentityFile=locked)
        assert "ssh-add" in refusal(paceline, fashion, sshd)["message"]
        sshd.configure(IdentityFile=locked, IdentityAgent="SSH_AUTH_SOCK", IdentitiesOnly="yes")
        assert logs_in(paceline, fashion, sshd)
        sshd.configure(IdentityAgent="SSH_AUTH_SOCK")
        assert logs_in(paceline, fashion, sshd)
        sshd.configure(IdentityAgent="SSH_AUTH_SOCK", IdentitiesOnly="yes")
        assert refusal(paceline, fashion, sshd)["kind"] == "login_refused"


def test_stopping_gives_up_on_a_host_that_stays_away(paceline, fashion, sshd):
    sshd.preinstall()
    run = paceline.start(run_file(fashion, ranks={**sshd.cluster(), "dead_after": 2, "alone_after": 3}, epochs=100_000))
    sshd.stop()
    wait_for(run.incidents)
    assert "may still be running" in paceline("stop", "--now", run.path).stderr
    wait_for(lambda: not paceline.processes())


def test_adding_a_host_fails_at_once_if_nobody_can_answer_its_login(paceline, fashion, sshd):
    sshd.known_hosts.write_text("")
    cluster = sshd.cluster()
    del cluster["hosts"][1]
    run = paceline.start(run_file(fashion, ranks=cluster, epochs=100_000))
    assert "is unknown" in paceline("patch", run.path, "cluster.hosts[1]={ssh: box}", status=1).stderr
    assert "Connecting" not in paceline("status", run.path).stdout
    run.wait_for_ranks(0)


def test_hosts_that_cannot_be_reached(paceline, fashion, sshd):
    sshd.stop()
    assert refusal(paceline, fashion, sshd)["kind"] == "unreachable"
    sshd.configure(ProxyCommand="sh -c 'echo the gate is shut >&2'")
    assert "the gate is shut" in refusal(paceline, fashion, sshd)["message"]
