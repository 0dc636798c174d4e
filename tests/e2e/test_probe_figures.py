"""Tests the probe's steps, samples and losses on ordinary training loops, against each loop's own count."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from statistics import mean

import pytest

from support import journals
from support.command_line import ROOT, cpu_ranks
from support.probing import random_loops
from support.probing.catalogue import LOOPS
from support.python_runs import project

pytestmark = [pytest.mark.forked_ranks, pytest.mark.xdist_group("probe_figures")]

SEEDS = int(os.environ.get("PACELINE_TEST_DRAWS", 60))


def probe(folder, names):
    env = {**os.environ, "PYTHONPATH": f"{ROOT}/tests:{ROOT}/core/python", "GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([sys.executable, "-m", "support.probing", folder, *names], env=env, check=True, timeout=900)
    return folder


def assert_probe_matches_loop(folder, name):
    expected = json.loads((folder / f"{name}.json").read_text())
    journal = folder / f"{name}.journal"
    assert journals.events(journal, "warning") == []
    events = journals.events(journal, "steps")
    rows = [row for event in events for row in event.get("rows", [])]
    rest = [event["rest"] for event in events if "rest" in event]
    losses = defaultdict(list)
    # As docs/formats.md describes, a row has its samples at index 2, its loss at 3, and optional details at 6.
    for step, row in enumerate(rows + rest, 1):
        details = row[6] if len(row) > 6 else {}
        if row[3] is not None:
            losses[step, details.get("optimizer", 1)].append(row[3])
        for optimizer, _, loss, _ in details.get("others", []):
            losses[step - 1, optimizer].append(loss)
    assert len(rows) == expected["steps"]
    assert sum(row[2] for row in rows + rest) == expected["samples"]
    expected_losses = {(step, optimizer): loss for step, optimizer, loss in expected["losses"]}
    assert {key: mean(values) for key, values in losses.items()} == pytest.approx(expected_losses, rel=1e-5)
    assert rows[0][6]["wrapping"] == expected["wrapping"]


@pytest.fixture(scope="module")
def probed_loops(tmp_path_factory):
    return probe(tmp_path_factory.mktemp("loops"), list(LOOPS))


@pytest.mark.parametrize("name", list(LOOPS))
def test_a_hand_written_loop(probed_loops, name):
    assert_probe_matches_loop(probed_loops, name)


def test_random_loops(tmp_path):
    probe(tmp_path, map(str, range(SEEDS)))
    wrong = {}
    for seed in range(SEEDS):
        try:
            assert_probe_matches_loop(tmp_path, str(seed))
        except AssertionError as error:
            wrong[seed] = f"{random_loops.Loop.draw(seed)}: {str(error)[:100]}"
    assert not wrong, "\n".join(f"{seed}: {text}" for seed, text in wrong.items())


def gan_file(paceline, *args):
    return {"workload": {"script": {"path": str(project(paceline) / "gan.py"), "args": args}}, "cluster": cpu_ranks(2)}


def test_each_optimizer_has_a_curve_everywhere(paceline):
    run = paceline.train(gan_file(paceline))
    logs = [json.loads((run.path / f"work/log-{rank}.json").read_text()) for rank in (0, 1)]
    critic, generator = (
        {int(step): mean(log[name][step] for log in logs) for step in logs[0][name]} for name in ("critic", "generator")
    )
    assert run.metric("loss") == pytest.approx(critic)
    assert run.metric("loss/optimizer_2") == pytest.approx(generator)
    assert list(generator) == [2, 4, 6]
    assert (set(run.metric("lr").values()), set(run.metric("lr/optimizer_2").values())) == ({0.02}, {0.01})
    status = run.status()
    assert (status["step"], status["samples"], status["incidents"], status["diagnosis"]) == (6, 96, [], [])
    assert status["metrics"]["loss/optimizer_2"] == pytest.approx(generator[6])
    assert "(optimiser 2)" in paceline("status", run.path).stdout
    paceline("chart", run.path, "-o", "loss.svg")
    assert "optimiser 2" in (paceline.folder / "loss.svg").read_text()
    paceline("export", run.path, "--as", "trace", "-o", "trace.json")
    assert (paceline.folder / "trace.json").read_text().count("loss/optimizer_2") == 3


@pytest.mark.parametrize(("fault", "expected_text"), [("inner", "never calls its"), ("rates", "learning rates differ")])
def test_the_remedy_for_drift_fits_a_model_that_is_already_wrapped(paceline, fault, expected_text):
    run = paceline.train(gan_file(paceline, fault))
    [incident] = run.status()["incidents"]
    [remedy] = run.diagnosed("drift", "remedy")
    assert expected_text in remedy
    assert incident["message"].endswith(f"different models. {remedy}")


@pytest.mark.parametrize("use_orig_params", [False, True])
def test_the_shards_of_fsdp_are_not_taken_for_drift(paceline, use_orig_params):
    script = project(paceline) / "sharded.py"
    script.write_text(
        "import torch\n"
        "from torch.distributed.fsdp import FullyShardedDataParallel\n"
        "torch.distributed.init_process_group('gloo')\n"
        "model = torch.nn.Linear(64, 64, bias=False)\n"
        f"model = FullyShardedDataParallel(model, device_id=torch.device('cpu'), use_orig_params={use_orig_params})\n"
        "optimizer = torch.optim.SGD(model.parameters(), 0.1)\n"
        "for _ in range(20):\n"
        "    optimizer.zero_grad()\n"
        "    model(torch.randn(4, 64)).square().mean().backward()\n"
        "    optimizer.step()\n"
        "torch.distributed.destroy_process_group()\n"
    )
    run = paceline.train({"workload": {"script": {"path": str(script)}}, "cluster": cpu_ranks(2)})
    assert (run.status()["step"], run.incidents(), run.metric("divergence")) == (20, [], {})
