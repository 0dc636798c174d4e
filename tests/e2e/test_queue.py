"""Tests the queue of runs, with real supervisors and ranks.

Each run is a script that lasts until the test creates its gate file.
"""

import json
import os
import signal
import time

import pytest

from support.command_line import parent_of, wait_for

pytestmark = pytest.mark.forked_ranks

GATED = """
import os, sys, time
from pathlib import Path

stem = sys.argv[1]
Path(stem + ".mark").write_text(os.environ.get("PYTORCH_MARK", "unset"))
Path(stem + ".began").write_text("as queued")
while not Path(stem + ".gate").exists():
    time.sleep(0.02)
"""


class Gated:
    """Launches runs of that script."""

    def __init__(self, paceline):
        self.paceline = paceline
        self.script = paceline.folder / "project/gated.py"
        self.script.parent.mkdir()
        self.script.write_text(GATED)

    def launch(self, *flags, cluster=None, devices=("cpu",)):
        stem = self.paceline.folder / f"run{len(self.paceline.runs)}"
        settings = {
            "workload": {"script": {"path": str(self.script), "args": [str(stem)]}},
            "cluster": {**(cluster or {"hosts": [{"name": "here", "devices": list(devices)}]}), "max_restarts": 0},
        }
        return self.paceline.train(settings, "--detach", *flags)

    def listed(self, run):
        return next(
            entry for entry in json.loads(self.paceline("list", "--json").stdout) if entry["run"] == run.path.name
        )

    def wait_behind(self, run, other):
        """Waits until `run` says that it is queued behind `other`."""
        wait_for(lambda: f"until {other.path.name} is done" in (self.listed(run)["remark"] or ""))
        assert run.status()["state"] == self.listed(run)["state"] == "queued"
        assert not run.path.with_suffix(".began").exists()


@pytest.fixture
def gated(paceline):
    yield Gated(paceline)
    paceline("stop", "--now", *(run.path for run in paceline.runs))


def wait_until_begun(run):
    """Waits until the run's script has started, and returns the text that it then wrote."""
    began = run.path.with_suffix(".began")
    return wait_for(lambda: began.exists() and began.read_text())


def release(run):
    run.path.with_suffix(".gate").touch()


def release_and_finish(run):
    release(run)
    wait_for(lambda: run.status()["state"] == "finished")


def kill_supervisor(run):
    pid = wait_for(lambda: run.status()["supervisor_pid"])
    os.kill(pid, signal.SIGKILL)
    wait_for(lambda: pid not in run.paceline.processes())
    return pid


def test_runs_start_in_order_with_the_code_they_were_queued_with(paceline, gated):
    first = gated.launch()
    second, third, fourth = (gated.launch("--queue", "--install") for _ in range(3))
    gated.script.write_text("raise SystemExit('edited since')")
    for run, ahead in ((second, first), (third, second), (fourth, third)):
        gated.wait_behind(run, ahead)
    assert paceline("list").stdout.split()[:5] == ["RUN", "STATE", "STEP", "STARTED", "DIRECTORY"]
    assert "with cpu on here" in paceline("status", second.path).stdout
    assert "still queued" in paceline("patch", second.path, "workload.runtime.env.A=1", status=2).stderr
    assert "Stop it first" in paceline("delete", "--yes", second.path, status=2).stderr
    assert "taken out of the queue" in paceline("stop", third.path).stdout
    assert third.status()["state"] == "stopped"
    gated.wait_behind(fourth, second)
    paceline("resume", third.path, "--queue", "--detach", "--keep-code")
    assert [event["install_packages"] for event in third.supervisor_events("attempt")] == [True, True]
    gated.wait_behind(third, fourth)

    released = time.time()
    release(first)
    assert wait_until_begun(second) == "as queued"
    gated.wait_behind(fourth, second)
    # The run's clock didn't run while it waited.
    assert second.supervisor_events("dequeued")[0]["clock_origin"] > released - 1
    assert second.supervisor_events("launch")[0]["seconds"] < time.time() - released + 1
    release(second)
    wait_until_begun(fourth)
    gated.wait_behind(third, fourth)
    release(fourth)
    release_and_finish(third)
    wait_for(lambda: not paceline.processes())
    assert list((paceline.data / "active").iterdir()) == []


def test_a_run_waits_only_for_its_own_devices(paceline, gated, sshd):
    sshd.config.write_text(sshd.entry("box") + sshd.entry("twin"))

    def cluster_on(alias):
        return {"ssh_config": str(sshd.config), "hosts": [{**sshd.cluster()["hosts"][1], "ssh": alias}]}

    local = gated.launch("--queue")
    remote = gated.launch("--queue", cluster=cluster_on("box"))
    same_host = gated.launch("--queue", cluster=cluster_on("twin"))
    wait_until_begun(local)
    wait_until_begun(remote)
    gated.wait_behind(same_host, remote)
    release(remote)
    release_and_finish(same_host)
    assert local.status()["state"] in ("starting", "running")


def test_the_queue_outlives_killed_waiters_and_a_crashed_run(paceline, gated):
    first = gated.launch()
    second, third, fourth = (gated.launch("--queue") for _ in range(3))
    wait_until_begun(first)
    gated.wait_behind(fourth, third)

    # A queued run's supervisor is its waiter. The run behind starts a new waiter for it, and doesn't take its place.
    killed = kill_supervisor(second)
    wait_for(lambda: second.status()["supervisor_pid"] not in (None, killed))
    gated.wait_behind(third, second)
    # If no run is queued behind it, the run reports that its waiter is gone, and can be cancelled.
    kill_supervisor(fourth)
    assert fourth.status()["state"] == "queued"
    assert fourth.incidents() == [("waiter_gone", None)]
    paceline("stop", fourth.path)
    assert fourth.status()["state"] == "stopped"
    assert fourth.incidents() == []

    # Ranks that train on without their supervisor still have the devices.
    killed = kill_supervisor(first)
    wait_for(lambda: first.status()["supervisor_pid"] not in (None, killed))
    gated.wait_behind(second, first)
    crashing = [first.status()["supervisor_pid"], parent_of(wait_for(lambda: first.status()["ranks"][0]["pid"]))]
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for pid in reversed(crashing):
            os.kill(pid, number)
    wait_until_begun(second)
    assert first.status()["state"] == "failed"

    # The last in the queue gets its waiter back from the run that ends before it.
    kill_supervisor(third)
    release(second)
    release_and_finish(third)


def test_a_restarted_waiter_keeps_its_environment_and_says_what_holds_it_up(paceline, gated):
    first = gated.launch()
    wait_until_begun(first)
    paceline.env |= {"PYTORCH_MARK": "its own", "PYTORCH_TOKEN": "sesame", "OTHER": "sesame"}
    second = gated.launch("--queue")
    paceline.env["PYTORCH_MARK"] = "another's"
    gated.wait_behind(second, first)
    entries = list((paceline.data / "active").iterdir())
    assert not any("sesame" in entry.read_text() for entry in entries)

    kill_supervisor(first)
    [lost] = [entry for entry in entries if json.loads(entry.read_text())["path"] == str(first.path)]
    for count in (2, 3, 4):
        wait_for(lambda count=count: len(first.supervisor_events("supervisor")) == count)
        kill_supervisor(first)
    wait_for(lambda: "its supervisor keeps ending" in (gated.listed(second)["remark"] or ""))
    kill_supervisor(second)
    lost.unlink()
    paceline("resume", first.path, "--detach")
    assert lost.exists()

    release(first)
    wait_until_begun(second)
    assert second.path.with_suffix(".mark").read_text() == "its own"
