"""Hosts that are apart: each has its own network namespace, sshd and home folder."""

import contextlib
import os
import shutil
import signal
import time

import pytest

from benchmarks.chaos import HOSTS, Chaos
from support.command_line import parent_of, run_file, wait_for
from support.ledger import assert_as_if_unbroken, finish, ledger_file

pytestmark = pytest.mark.alone


def test_one_fault_of_each_kind(paceline, make_lab):
    chaos = Chaos(paceline, make_lab(HOSTS), seed=1)
    chaos.rage(9)
    assert (len(chaos.done), chaos.run.status()["attempt"]) == (9, 1)


def test_cut_links_a_partition_and_a_first_host_that_comes_back_empty(paceline, make_lab):
    lab = make_lab(3)
    run = paceline.start(ledger_file(paceline, lab.cluster(1, 2, 2, dead_after=3)))

    # Without SSH for several times dead_after, nobody is given up, and nothing is missing or doubled afterwards.
    with lab.ends[0].cut_from([lab.home]):
        wait_for(lambda: run.incidents() == [("link_lost", None)])
        seen = run.status()["step"]
    step = run.wait_for_step(seen + 200)["step"]
    assert [int(row["step"]) for row in run.rows() if row["metric"] == "loss"][:step] == list(range(1, step + 1))
    assert run.status()["generation"] == 0

    with lab.ends[0].cut_from(lab.ends[1:]):
        run.wait_for_ranks(1, 2, 3, 4)
        assert run.incidents("link_lost") == [("partitioned", 0)]
        wait_for(lambda: [event["generation"] for event in run.events("reach")][-1:] == [1])
        assert run.status()["ranks"][0]["state"] == "joining"
    pid = run.wait_for_ranks(0, 1, 2, 3, 4)["ranks"][0]["pid"]

    lab.servers[0].stop()
    os.kill(parent_of(pid), signal.SIGKILL)
    run.wait_for_ranks(1, 2, 3, 4)
    shutil.rmtree(lab.servers[0].home / ".local")
    lab.servers[0].start()
    run.wait_for_ranks(0, 1, 2, 3, 4)
    finish(paceline, run)
    assert run.incidents("link_lost") == [("partitioned", 0), ("host_silent", 0)]
    assert (run.status()["attempt"], paceline.processes()) == (1, {})
    assert_as_if_unbroken(run)


def test_a_host_is_added_to_a_run_on_loopback(paceline, make_lab):
    lab = make_lab(1)
    run = paceline.start(ledger_file(paceline, {**lab.cluster(), "hosts": [{"name": "here", "devices": ["cpu"] * 2}]}))
    pids = [rank["pid"] for rank in run.status()["ranks"]]
    host = "cluster.hosts[1]={{ssh: h0, devices: [cpu], python: {}}}"
    assert "Host h0: There is no interpreter" in paceline("patch", run.path, host.format("/nowhere"), status=1).stderr
    assert "have joined" in paceline("patch", run.path, host.format(os.environ["PACELINE_PYTHON"])).stdout
    assert [rank["pid"] for rank in run.wait_for_ranks(0, 1, 2)["ranks"]][:2] == pids
    paceline("stop", run.path)
    assert (run.status()["attempt"], run.incidents()) == (1, [])
    assert run.status()["ranks"][2]["samples"] > 0
    paceline("resume", run.path, "--set", f"training.steps={run.status()['step'] + 5}")
    assert [rank["host"] for rank in run.status()["ranks"]] == ["here", "here", "h0"]
    assert_as_if_unbroken(run)


def test_a_relaunch_goes_on_without_a_host_until_it_is_back(paceline, make_lab):
    lab = make_lab(2)
    run = paceline.start(ledger_file(paceline, lab.cluster(dead_after=2)), step=60)
    pids = [rank["pid"] for rank in run.status()["ranks"]]
    lab.servers[0].stop()
    os.kill(parent_of(pids[0]), signal.SIGKILL)
    run.wait_for_ranks(1)
    os.kill(pids[1], signal.SIGKILL)
    wait_for(lambda: run.status()["attempt"] == 2 and run.status()["state"] == "running")
    run.wait_for_ranks(1)
    lab.servers[0].start()
    run.wait_for_ranks(0, 1)
    paceline("stop", run.path)
    assert run.incidents("link_lost") == [("host_silent", 0), ("restarted", 1), ("left_out", None)]
    assert_as_if_unbroken(run)


def test_nobody_joins_while_a_member_is_out_of_reach_and_the_end_waits_for_its_checkpoint(paceline, make_lab):
    lab = make_lab(2)
    run = paceline.start(ledger_file(paceline, lab.cluster(1, 2, dead_after=2)))
    (paceline.folder / "hang-loading").touch()
    os.kill(run.status()["ranks"][2]["pid"], signal.SIGKILL)
    run.wait_for_ranks(0, 1)
    paceline("patch", run.path, f"training.steps={run.status()['step'] + 1500}")
    lab.servers[0].stop()
    generation = run.status()["generation"]
    time.sleep(1.5)
    (paceline.folder / "hang-loading").unlink()
    wait_for(lambda: run.events("ended", 1))
    wait_for(lambda: not any("paceline.rank" in line for line in paceline.processes().values()))
    time.sleep(12)  # Longer than a host is otherwise waited for.
    assert (run.status()["state"], run.status()["generation"]) == ("running", generation)
    lab.servers[0].start()
    paceline("watch", run.path)
    assert (run.status()["state"], run.incidents("link_lost")) == ("finished", [("rank_killed", 2)])
    assert_as_if_unbroken(run)


def test_a_laptop_with_a_rank_sleeps_and_the_run_only_pauses(paceline, make_lab):
    lab = make_lab(1)
    cluster = lab.cluster(dead_after=3)
    cluster["hosts"].insert(0, {"name": "laptop", "devices": ["cpu"]})
    run = paceline.start(ledger_file(paceline, cluster))
    status = run.status()
    here = [status["supervisor_pid"], status["ranks"][0]["pid"], parent_of(status["ranks"][0]["pid"])]
    for number, seconds in ((signal.SIGSTOP, 7), (signal.SIGCONT, 0)):
        for pid in here:
            os.kill(pid, number)
            time.sleep(0.3)
        time.sleep(seconds)
    run.wait_for_step(run.status()["step"] + 100)
    paceline("stop", run.path)
    assert (run.status()["generation"], run.incidents("link_lost")) == (0, [])


def test_addresses_are_those_that_the_peers_reach(paceline, fashion, make_lab):
    lab = make_lab(2)
    settings = run_file(fashion, ranks=lab.cluster(), steps=3)
    with contextlib.ExitStack() as cuts:
        cuts.enter_context(lab.ends[0].cut_from([lab.ends[1]]))
        [incident] = paceline.train(settings, status=1).status()["incidents"]
        assert (incident["kind"], incident["host"]) == ("no_address", "h0")
        assert "h1 cannot reach it at 10.0.0.2" in incident["message"]

        # A second network, on which SSH doesn't listen; and a private one, with the same address on both.
        lab.ends[0].ip("link", "add", "fast0", "type", "veth", "peer", "ib7", "netns", lab.ends[1].prefix[-1])
        for number, (end, name) in enumerate(zip(lab.ends, ("fast0", "ib7"), strict=True), 1):
            end.ip("address", "add", "172.17.0.1/16", "dev", end.interface)
            end.ip("address", "add", f"10.9.0.{number}/24", "dev", name)
            end.ip("link", "set", name, "up")
        time.sleep(0.2)
        run = paceline.train(settings)
    assert run.supervisor_events("launch")[0]["addresses"] == ["10.9.0.1", "10.9.0.2"]
