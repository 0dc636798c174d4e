"""Tests the private network's routes, with real SSH servers behind firewalls and NATs in network namespaces."""

import json
import os
import signal

import pytest
import torch

from support.command_line import assert_stays_true, parent_of, wait_for
from support.ledger import assert_matches_uninterrupted_run, ledger_file
from support.network import forward_port
from support.projects.marked import MARKER
from support.python_runs import project, workload_file
from support.reference import assert_same_weights
from support.small_projects import reported
from support.wire import captured

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]

LAUNCHING_MACHINE = 65_000
# For each layout: the hosts behind a NAT, and the route between each two hosts that isn't direct.
LAYOUTS = {
    "open": ((), {}),
    "one NAT": ((0,), {}),
    "two NATs": ((0, 1), {("h0", "h1"): "h2"}),
    "SSH only": ((), {("h0", "h1"): "ssh", ("h0", "h2"): "ssh", ("h1", "h2"): "ssh"}),
}


def lab_with(make_lab, layout):
    lab = make_lab(3, LAYOUTS[layout][0])
    if layout == "SSH only":
        lab.allow_only_ssh()
    return lab


def indirect_routes(report):
    links = [link for link in report["links"] if link["route"] != "direct" and link["from"] < link["to"]]
    return {(link["from"], link["to"]): link["via"] or link["route"] for link in links}


def marked_script(paceline, cluster, *args):
    return {"workload": {"script": {"path": str(project(paceline) / "marked.py"), "args": args}}, "cluster": cluster}


def train_engine_and_script(paceline, cluster):
    engine = paceline.train(workload_file(paceline, "marked:Marked", ranks=cluster, steps=20))
    script = paceline.train(marked_script(paceline, cluster))
    [weights_file] = script.path.glob("**/weights.pt")
    return [engine, script], [engine.weights(), torch.load(weights_file)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_engine_and_script_reach_the_direct_paths_weights_and_nothing_shows_on_the_wire(paceline, make_lab, layout):
    direct = {"network": "trusted", "hosts": [{"name": f"h{number}", "devices": ["cpu"]} for number in range(3)]}
    _, expected = train_engine_and_script(paceline, direct)
    lab = lab_with(make_lab, layout)
    with captured(lab.home, MARKER) as wire:
        runs, weights = train_engine_and_script(paceline, lab.cluster())
    assert wire["bytes"] > 1e6
    assert wire["markers"] == 0
    for run, actual, direct_weights in zip(runs, weights, expected, strict=True):
        # Gloo adds in the order of the ranks' numbers, so the route changes no bit.
        assert_same_weights(actual, direct_weights, 0)
        assert reported(run) == [[], [], []]
        status = run.status()
        assert status["incidents"] == []
        assert indirect_routes(status) == LAYOUTS[layout][1]
        assert len(status["links"]) == 6
        assert all(link["bytes_per_second"] > 0 for link in status["links"] if link["from"] < link["to"])
        assert status["needs_this_machine"] == (layout == "SSH only")
        assert ("must stay awake" in run.output.stdout + run.output.stderr) == (layout == "SSH only")
        assert paceline.relays(run) == {}
    assert paceline.processes() == {}


def test_on_a_trusted_network_the_marker_and_the_listeners_do_show(paceline, make_lab):
    lab = make_lab(2)
    cluster = lab.cluster(network="trusted")
    for settings in (
        workload_file(paceline, "marked:Marked", ranks=cluster, steps=20),
        marked_script(paceline, cluster),
    ):
        with captured(lab.home, MARKER) as wire:
            run = paceline.train(settings)
        assert wire["markers"] > 0
        assert [bool(sockets) for sockets in reported(run)] == [True, True]


def test_a_script_that_names_the_real_interface_and_address_stays_private(paceline, make_lab):
    lab = make_lab(2)
    script = project(paceline) / "marked.py"
    choice = "import os\nos.environ['GLOO_SOCKET_IFNAME'] = f\"card{int(os.environ['RANK']) + 1}\"\n"
    choice += (
        f"os.environ['MASTER_ADDR'] = '{lab.endpoints[0].address}'\nimport torch\n"
        "own = torch.distributed.TCPStore(os.environ['MASTER_ADDR'], 29500, 2, os.environ['RANK'] == '0')\n"
        f"own.set('marker', '{MARKER}')\n"
    )
    script.write_text(choice + script.read_text())
    with captured(lab.home, MARKER) as wire:
        run = paceline.train(marked_script(paceline, lab.cluster()))
    assert (wire["markers"], reported(run)) == (0, [[], []])


def test_a_rented_machine_is_dialled_at_the_public_address_that_only_ssh_knows(paceline, make_lab):
    lab = make_lab(2, nat=(0, 1))
    forward_port(lab.routers[1], lab.endpoints[1], "1024-65535")
    status = paceline.train(ledger_file(paceline, lab.cluster(), steps=5)).status()
    assert [link["route"] for link in status["links"]] == ["direct", "direct"]


def test_check_and_status_show_each_route_and_its_speed(paceline, make_lab):
    lab = make_lab(2)
    lab.allow_only_ssh()
    lab.endpoints[1].limit_bandwidth("20mbit")
    cluster = lab.cluster()
    cluster["hosts"].insert(0, {"name": "desk", "devices": ["cpu"]})
    settings = ledger_file(paceline, cluster)
    result = json.loads(paceline("check", paceline.write(settings)[0], "--json").stdout)
    assert indirect_routes(result) == {("desk", "h0"): "ssh", ("desk", "h1"): "ssh", ("h0", "h1"): "ssh"}
    assert all(link["bytes_per_second"] > 0 for link in result["links"])
    assert all(link["bytes_per_second"] < 4e6 for link in result["links"] if link["from"] == "h1")
    assert "stay_awake" in [entry["code"] for entry in result["checks"] if entry["result"] == "warning"]
    assert paceline.processes() == {}

    run = paceline.start(settings)
    shown = paceline("status", run.path).stdout
    assert shown.count("through this machine's SSH") == 3
    assert "bit/s" in shown
    assert "This machine must stay awake" in shown


def test_routes_that_do_not_need_this_machine_go_on_without_it(paceline, make_lab):
    lab = lab_with(make_lab, "two NATs")
    run = paceline.start(ledger_file(paceline, lab.cluster(dead_after=3)))
    [journal] = lab.servers[0].home.glob(".local/share/paceline/runs/*/rank-0.journal")
    os.kill(run.status()["supervisor_pid"], signal.SIGKILL)
    for server in lab.servers:
        server.cut_connections()
    last_seen_step = run.status()["step"]
    size = journal.stat().st_size
    wait_for(lambda: journal.stat().st_size > size + 50_000)
    paceline("resume", run.path, "--detach")
    run.wait_for_step(last_seen_step + 100)
    paceline("stop", run.path)
    assert (run.status()["generation"], run.incidents("link_lost")) == (0, [])
    assert_matches_uninterrupted_run(run)


def test_a_route_through_ssh_outlasts_the_supervisor_and_comes_back_after_a_cut(paceline, make_lab):
    lab = make_lab(2)
    lab.allow_only_ssh()
    run = paceline.start(ledger_file(paceline, lab.cluster()))
    os.kill(run.status()["supervisor_pid"], signal.SIGKILL)
    paceline("resume", run.path, "--detach")
    assert run.wait_for_step(run.status()["step"] + 100)["generation"] == 0

    for break_route in (
        lab.servers[1].cut_connections,
        lambda: os.kill(paceline.relays(run)[LAUNCHING_MACHINE], signal.SIGKILL),
    ):
        generation = run.status()["generation"]
        break_route()
        wait_for(lambda generation=generation: run.status()["generation"] > generation)
        run.wait_for_ranks(0, 1)
        run.wait_for_step(run.status()["step"] + 20)
    paceline("stop", run.path)
    assert run.status()["attempt"] == 1
    assert paceline.processes() == {}
    assert_matches_uninterrupted_run(run)


def test_ranks_that_lose_this_machine_and_so_each_other_save_and_resume(paceline, make_lab):
    lab = make_lab(2)
    lab.allow_only_ssh()
    run = paceline.start(ledger_file(paceline, lab.cluster(alone_after=3), ddp={"checkpoint_every": 0}), step=30)
    status = run.status()
    with lab.home.cut_from(lab.endpoints):
        os.kill(status["supervisor_pid"], signal.SIGKILL)
        wait_for(lambda: not any("paceline.rank" in line for line in paceline.processes().values()))
    paceline("resume", run.path, "--detach")
    wait_for(lambda: run.status()["attempt"] == 2 and run.status()["state"] == "running")
    assert run.events("ready", attempt=2)[0]["step"] >= status["step"]
    run.wait_for_ranks(0, 1)
    paceline("stop", run.path)
    assert_matches_uninterrupted_run(run)


def test_a_forwarder_outlasts_its_rank_and_is_replaced_when_its_host_is_lost(paceline, make_lab):
    lab = lab_with(make_lab, "two NATs")
    run = paceline.start(ledger_file(paceline, lab.cluster(dead_after=3)))
    os.kill(paceline.relays(run)[2], signal.SIGKILL)
    wait_for(lambda: run.status()["generation"] > 0)
    pid = run.wait_for_ranks(0, 1, 2)["ranks"][2]["pid"]

    lab.servers[2].stop()
    os.kill(parent_of(pid), signal.SIGKILL)
    run.wait_for_ranks(0, 1)
    os.kill(paceline.relays(run)[2], signal.SIGKILL)
    wait_for(lambda: run.status()["needs_this_machine"])
    run.wait_for_ranks(0, 1)
    status = run.wait_for_step(run.status()["step"] + 20)
    assert status["attempt"] == 1

    # A relaunch does without the forwarder too, and keeps its direct routes for when it is back.
    for rank in status["ranks"][:2]:
        os.kill(rank["pid"], signal.SIGKILL)
    wait_for(lambda: run.status()["attempt"] == 2 and run.status()["state"] == "running")
    lab.servers[2].start()
    assert indirect_routes(run.wait_for_ranks(0, 1, 2)) == {("h0", "h1"): "ssh"}
    paceline("stop", run.path)
    assert_matches_uninterrupted_run(run)


def test_a_script_outlasts_an_outage_of_its_link(paceline, make_lab):
    lab = make_lab(2)
    run = paceline.start(marked_script(paceline, lab.cluster(), "100000", "0.01"))
    with lab.endpoints[0].cut_from([lab.endpoints[1]]):
        # This is longer than any of the relay's timeouts for a session.
        assert_stays_true(lambda: run.status()["state"] == "running", seconds=12)
        step = run.status()["step"]
    run.wait_for_step(step + 50)
    assert run.status()["attempt"] == 1


def test_a_host_with_only_ssh_is_added_to_a_run(paceline, make_lab):
    lab = make_lab(2)
    lab.endpoints[1].accept_only(lab.servers[1].port)
    lab.endpoints[1].ip("route", "add", "blackhole", lab.endpoints[0].address)
    run = paceline.start(ledger_file(paceline, lab.cluster(1)))
    paceline("patch", run.path, f"cluster.hosts[1]={json.dumps(lab.host(1))}")
    status = run.wait_for_ranks(0, 1)
    assert indirect_routes(status) == {("h0", "h1"): "ssh"}
    assert all(link["bytes_per_second"] > 0 for link in status["links"])
    paceline("stop", run.path)
    assert (run.status()["attempt"], run.incidents()) == (1, [])
    assert paceline.processes() == {}
    assert_matches_uninterrupted_run(run)


@pytest.mark.alone
@pytest.mark.parametrize(("rate", "cause"), [(None, "relay"), ("100mbit", "network")])
def test_the_diagnosis_tells_a_busy_relay_from_a_slow_link(paceline, make_lab, rate, cause):
    lab = make_lab(2)
    for endpoint in lab.endpoints if rate else []:
        endpoint.limit_bandwidth(rate)
    config = {"triggers": str(paceline.folder), "width": 20_000 if rate else 400_000}
    settings = workload_file(paceline, "paced:Paced", config, lab.cluster(), epochs=1000, global_batch_size=4)
    diagnosis = paceline.start(settings).wait_for_diagnosis("link", cause)
    assert ("cluster.network to trusted" in diagnosis["remedy"]) == (cause == "relay")
