"""Tests runs on several hosts, with network faults. Each host has its own network namespace, sshd and home folder."""

import contextlib
import os
import shutil
import signal
import time

import pytest

from benchmarks.chaos import HOSTS, Chaos
from support import journals
from support.command_line import assert_stays_true, is_stopped, parent_of, run_file, wait_for
from support.ledger import assert_matches_uninterrupted_run, finish_run, ledger_file

pytestmark = [pytest.mark.forked_ranks(restarts=False), pytest.mark.slow]


@pytest.mark.fresh_ranks
def test_a_run_survives_one_fault_of_each_kind(paceline, make_lab):
    chaos = Chaos(paceline, make_lab(HOSTS), seed=1)
    chaos.inject_many(10)
    assert len(chaos.done) == 10
    assert chaos.run.status()["attempt"] == 1


def test_a_run_survives_lost_ssh_a_partition_and_a_first_host_that_comes_back_empty(paceline, make_lab):
    lab = make_lab(3)
    run = paceline.start(ledger_file(paceline, lab.cluster(1, 2, 2, dead_after=3)))

    # Without SSH for several times dead_after, no rank is declared lost, and no step is missing or doubled afterwards.
    with lab.endpoints[0].cut_from([lab.home]):
        wait_for(lambda: run.incidents() == [("link_lost", None)])
        last_seen_step = run.status()["step"]
    step = run.wait_for_step(last_seen_step + 200)["step"]
    assert [int(row["step"]) for row in run.rows() if row["metric"] == "loss"][:step] == list(range(1, step + 1))
    assert run.status()["generation"] == 0

    with lab.endpoints[0].cut_from(lab.endpoints[1:]):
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
    finish_run(paceline, run)
    assert run.incidents("link_lost") == [("partitioned", 0), ("host_silent", 0)]
    assert run.status()["attempt"] == 1
    assert paceline.processes() == {}
    assert_matches_uninterrupted_run(run)


@pytest.mark.parametrize("network", ["private", "trusted"])
def test_a_host_is_added_to_a_run_on_loopback(paceline, make_lab, network):
    lab = make_lab(1)
    cluster = {**lab.cluster(network=network), "hosts": [{"name": "here", "devices": ["cpu"] * 2}]}
    run = paceline.start(ledger_file(paceline, cluster))
    pids = [rank["pid"] for rank in run.status()["ranks"]]
    host = "cluster.hosts[1]={{ssh: h0, devices: [cpu], python: {}}}"
    assert "Host h0: There is no interpreter" in paceline("patch", run.path, host.format("/nowhere"), status=1).stderr
    assert "have joined" in paceline("patch", run.path, host.format(os.environ["PACELINE_PYTHON"])).stdout
    assert [rank["pid"] for rank in run.wait_for_ranks(0, 1, 2)["ranks"]][:2] == pids
    paceline("stop", run.path)
    assert run.status()["attempt"] == 1
    assert run.incidents() == []
    assert run.status()["ranks"][2]["samples"] > 0
    paceline("resume", run.path, "--set", f"training.steps={run.status()['step'] + 5}")
    assert [rank["host"] for rank in run.status()["ranks"]] == ["here", "here", "h0"]
    assert_matches_uninterrupted_run(run)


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
    assert_matches_uninterrupted_run(run)


def seconds_since_link_lost(run, other_host):
    """Returns for how long the supervisor has heard from `other_host` since it lost a link, or 0 if it lost none."""
    losses = [event for event in run.supervisor_events("incident") if event["kind"] == "link_lost"]
    loads = journals.events(run.path / f"attempts/1/host-{other_host}.journal", "load")
    if not losses or not loads:
        return 0
    return loads[-1]["seconds"] - losses[0]["seconds"]


def test_no_rank_joins_while_a_member_is_unreachable_and_the_run_waits_for_its_checkpoint(paceline, make_lab):
    lab = make_lab(2)
    run = paceline.start(ledger_file(paceline, lab.cluster(1, 2, dead_after=2)))
    (paceline.folder / "hang-loading").touch()
    os.kill(run.status()["ranks"][2]["pid"], signal.SIGKILL)
    run.wait_for_ranks(0, 1)
    paceline("patch", run.path, f"training.steps={run.status()['step'] + 1500}")
    lab.servers[0].stop()
    generation = run.status()["generation"]
    # The restarted rank may finish loading only once the supervisor has stopped counting h0 as responsive.
    wait_for(lambda: seconds_since_link_lost(run, other_host=1) > 1.5)
    (paceline.folder / "hang-loading").unlink()
    wait_for(lambda: run.events("ended", 1))
    wait_for(lambda: not any("paceline.rank" in line for line in paceline.processes().values()))

    def is_still_waiting():
        status = run.status()
        return status["state"] == "running" and status["generation"] == generation

    # A host without the last checkpoint would be declared lost after 10 s.
    assert_stays_true(is_still_waiting, seconds=12)
    lab.servers[0].start()
    paceline("watch", run.path)
    assert run.status()["state"] == "finished"
    assert run.incidents("link_lost") == [("rank_killed", 2)]
    assert_matches_uninterrupted_run(run)


@pytest.mark.fresh_ranks
def test_a_laptop_with_a_rank_sleeps_and_the_run_only_pauses(paceline, make_lab):
    lab = make_lab(1)
    cluster = lab.cluster(dead_after=3)
    cluster["hosts"].insert(0, {"name": "laptop", "devices": ["cpu"]})
    run = paceline.start(ledger_file(paceline, cluster))
    status = run.status()
    laptop_pids = [status["supervisor_pid"], status["ranks"][0]["pid"], parent_of(status["ranks"][0]["pid"])]
    for pid in laptop_pids:
        os.kill(pid, signal.SIGSTOP)
    wait_for(lambda: all(map(is_stopped, laptop_pids)))
    time.sleep(7)  # The elapsed time is what is tested: the laptop sleeps for over twice dead_after.
    for pid in laptop_pids:
        os.kill(pid, signal.SIGCONT)
        time.sleep(0.3)  # This delay is tested too: the supervisor wakes while its rank is still silent.
    run.wait_for_step(run.status()["step"] + 100)
    paceline("stop", run.path)
    assert run.status()["generation"] == 0
    assert run.incidents("link_lost") == []


def test_addresses_are_those_that_the_peers_reach(paceline, fashion, make_lab):
    lab = make_lab(2)
    settings = run_file(fashion, ranks=lab.cluster(network="trusted"), steps=3)
    with contextlib.ExitStack() as cuts:
        cuts.enter_context(lab.endpoints[0].cut_from([lab.endpoints[1]]))
        [incident] = paceline.train(settings, status=1).status()["incidents"]
        assert (incident["kind"], incident["host"]) == ("no_address", "h0")
        assert "h1 cannot reach it at 10.0.0.2" in incident["message"]

        # Add a second network, on which SSH doesn't listen, and a private one with the same address on both hosts.
        lab.endpoints[0].ip("link", "add", "fast0", "type", "veth", "peer", "ib7", "netns", lab.endpoints[1].prefix[-1])
        for number, (endpoint, name) in enumerate(zip(lab.endpoints, ("fast0", "ib7"), strict=True), 1):
            endpoint.ip("address", "add", "172.17.0.1/16", "dev", endpoint.interface)
            endpoint.ip("address", "add", f"10.9.0.{number}/24", "dev", name)
            endpoint.ip("link", "set", name, "up")
        wait_for(lambda: lab.endpoints[0].is_up("fast0") and lab.endpoints[1].is_up("ib7"))
        run = paceline.train(settings)
        private = paceline.train(run_file(fashion, ranks=lab.cluster(), steps=3))
    assert [link["route"] for link in private.status()["links"]] == ["direct", "direct"]
    assert run.supervisor_events("launch")[0]["addresses"] == ["10.9.0.1", "10.9.0.2"]
