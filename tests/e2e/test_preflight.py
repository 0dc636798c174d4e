"""Tests `paceline check`, which examines a run's hosts and predicts its throughput before a launch."""

import json
import os
import socket

import pytest

from support import idx, models
from support.command_line import run_file
from support.ledger import ledger_file, local_cluster
from support.python_runs import script_file, workload_file
from support.small_projects import make_environment

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


def check(paceline, settings, status=0):
    path, _ = paceline.write(settings)
    result = json.loads(paceline("check", path, "--json", status=status).stdout)
    assert result["passed"] == (status == 0)
    assert paceline.processes() == {}
    assert list(paceline.data.glob("check-*")) == []
    return result


def checks_with(result, verdict):
    """Returns the host and the code of each check with that verdict."""
    return [(entry["host"], entry["code"]) for entry in result["checks"] if entry["result"] == verdict]


@pytest.mark.alone
def test_a_slow_link_is_measured_and_its_host_named(paceline, make_lab):
    lab = make_lab(3)
    lab.endpoints[2].limit_bandwidth("10mbit")
    result = check(paceline, ledger_file(paceline, lab.cluster(), samples=64_000, pause=0.002))
    for host in ("h0", "h1", "h2"):
        topics = {entry["topic"] for entry in result["checks"] if entry["host"] == host}
        assert topics == {"login", "pytorch", "devices", "disk", "clock", "network", "workload"}
    assert [host["address"] for host in result["hosts"]] == [endpoint.address for endpoint in lab.endpoints]
    # These follow from the bandwidth limit, however busy the machine is.
    assert all(link["bytes_per_second"] < 1.5e6 for link in result["links"] if link["from"] == "h2")
    assert result["collective"]["seconds"] > result["collective"]["bytes"] / 1.5e6
    speeds = {name: entry["samples_per_second"] for name, entry in result["predictions"].items()}
    assert max(speeds["sync"], speeds["balanced_sync"]) < min(speeds["cadence"], speeds["async"], speeds["solo"])
    assert checks_with(result, "warning") == [("h2", "host_slows")]
    assert "times as fast" in result["advice"]
    assert [path for server in lab.servers for path in server.home.glob(".local/share/paceline/[rw]*/*")] == []


@pytest.fixture
def closed_port():
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def test_the_failures_of_all_hosts_are_found_at_once(paceline, fashion, sshd, closed_port):
    idx.fashion_part(sshd.home / "other", 600, 200)
    sshd.preinstall()
    cluster = sshd.cluster()
    box = cluster["hosts"].pop()
    cluster["hosts"] += [
        {**box, "name": "down", "ssh": f"box:{closed_port}"},
        {**box, "name": "bare", "python": "/nowhere"},
        {**box, "name": "empty", "data_root": "~/nothing"},
        {**box, "name": "other", "data_root": "~/other"},
        {**box, "name": "gpu", "devices": ["cuda:99"]},
    ]
    result = check(paceline, run_file(fashion, ranks=cluster), 1)
    assert checks_with(result, "failed") == [
        ("down", "unreachable"),
        ("bare", "no_python"),
        ("empty", "data_missing"),
        ("other", "data_differs"),
        ("gpu", "no_such_gpu"),
    ]
    assert result["predictions"] == {}


@pytest.mark.fresh_ranks
def test_a_workloads_bug_and_missing_packages(paceline):
    settings = ledger_file(paceline, local_cluster(1))
    (paceline.folder / "raise-all").touch()
    path, _ = paceline.write(settings)
    stdout = paceline("check", path, status=1).stdout
    assert "here  workload  failed  A validation batch was tried before training, and failed. " in stdout
    assert "ValueError: planted (ledger.py, line" in stdout
    assert "    Traceback (most recent call last):" in stdout
    settings["workload"]["runtime"]["requirements"] = ["torch", "no-such-package"]
    assert checks_with(check(paceline, settings, 1), "failed") == [("here", "packages_missing")]


def test_what_libraries_print_hides_no_report(paceline):
    """Triton, for one, lists its leaked objects as the interpreter ends."""
    noise = "import atexit; print('loading', end=''); atexit.register(print, 'leaked\\n' * 100)"
    settings = workload_file(paceline, "Plain", ranks=1)
    python = make_environment(paceline.folder / "noisy", {"noise.pth": noise})
    settings["workload"]["runtime"].update(python_executable=python, requirements=["torch"])
    result = check(paceline, settings)
    assert {("here", "torch_found"), ("here", "packages_present")} <= set(checks_with(result, "ok"))
    assert result["hosts"][0]["python"] == python


def test_an_inspection_that_ends_without_a_report_is_quoted(paceline):
    quitting = (
        "import os, sys\n"
        "if 'paceline.environment.inspection' in sys.orig_argv:\n"
        "    print('no licence', flush=True)\n"
        "    os._exit(0)\n"
    )
    settings = workload_file(paceline, "Plain", ranks=1)
    python = make_environment(paceline.folder / "quitting", {"quit.pth": "import quitting", "quitting.py": quitting})
    settings["workload"]["runtime"]["python_executable"] = python
    [failed] = [entry for entry in check(paceline, settings, status=1)["checks"] if entry["result"] == "failed"]
    assert (failed["code"], "no licence" in failed["message"]) == ("command_failed", True)


def test_a_busy_gpu_is_reported_with_its_users_and_one_rank_is_predicted(paceline, fashion):
    (paceline.folder / "bin").mkdir()
    listing = f'case $1 in --query-gpu=*) echo "0, GPU-aaaa, Busy Card";; *) echo "GPU-aaaa, {os.getpid()}";; esac'
    (paceline.folder / "bin/nvidia-smi").write_text(f"#!/bin/sh\n{listing}\n")
    (paceline.folder / "bin/nvidia-smi").chmod(0o755)
    paceline.env["PATH"] = f"{paceline.folder}/bin:{paceline.env['PATH']}"
    result = check(paceline, run_file(fashion, models.MLP, {}))
    [warning] = (entry for entry in result["checks"] if entry["result"] == "warning")
    assert warning["topic"] == "devices"
    assert "Busy Card" in warning["message"]
    assert result["hosts"][0]["gpus"][0]["users"][0].endswith(f"({os.getpid()})")
    assert list(result["predictions"]) == ["solo"]


def test_a_script_is_not_run_but_its_ranks_time_an_all_reduce(paceline, sshd):
    settings = script_file(paceline, ranks=sshd.cluster())
    (paceline.folder / "project/script.py").write_text(f"open({str(paceline.folder / 'ran')!r}, 'w')")
    result = check(paceline, settings)
    assert result["collective"]["seconds"] > 0
    assert result["predictions"] == {}
    assert checks_with(result, "warning") == [(None, "holds_ranks")]
    assert not (paceline.folder / "ran").exists()
