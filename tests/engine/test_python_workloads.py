"""Tests Python workloads in the engine against the same objects in plain PyTorch."""

import pytest
import torch
from safetensors.torch import load_file
from torch import optim

from support.command_line import ROOT
from support.projects.workloads import SAMPLES
from support.python_runs import InOneProcess, workload_file
from support.reference import assert_same_weights

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


@pytest.mark.parametrize(
    ("config", "ranks", "training"),
    [({}, 3, {"grad_accumulation": 2}), ({"reentrant": True}, 2, {}), ({"reentrant": False, "type": "float64"}, 2, {})],
    ids=["accumulation", "reentrant", "mixed-types"],
)
def test_token_weights_with_tied_frozen_and_unused_parameters(paceline, config, ranks, training):
    optimizer = {"type": "sgd", "momentum": 0.5, "weight_decay": 0.1}
    ddp = {"max_grad_norm": 3, "partition_ratios": [3, 1, 2][:ranks]}
    settings = workload_file(
        paceline, "Tokens", config, ranks, ddp, steps=20, lr=0.002, optimizer=optimizer, **training
    )
    run = paceline.train(settings)
    plain = InOneProcess("Tokens", config)
    expected = plain.train(optim.SGD(plain.model.parameters(), 0.002, 0.5, weight_decay=0.1), 20, clip=3)
    assert_same_weights(run.weights(), expected)
    assert run.values("loss") == pytest.approx(plain.losses, abs=1e-4)
    expected_value = plain.loss_on("validation", range(SAMPLES))[0].item()
    assert run.status()["metrics"]["val_loss"] == pytest.approx(expected_value, abs=1e-4)
    assert run.events("ready")[0]["buckets"] > 1


@pytest.mark.parametrize(("compression", "tolerance"), [("none", 1e-5), ("fp16", 1e-3)])
def test_a_workload_with_its_own_backward_pass_and_a_huge_loss_weight(paceline, compression, tolerance):
    settings = workload_file(
        paceline, "Adversarial", ddp={"compression": compression}, steps=5, lr=0.1, optimizer="sgd", eval_every=0
    )
    run = paceline.train(settings)
    plain = InOneProcess("Adversarial")
    assert_same_weights(run.weights(), plain.train(optim.SGD(plain.model.parameters(), 0.1), 5), tolerance)


def test_adam_counts_the_steps_of_each_parameter(paceline):
    run = paceline.train(workload_file(paceline, "Tokens", steps=12, lr=1e-4, optimizer={"type": "adamw", "eps": 1e-3}))
    plain = InOneProcess("Tokens")
    assert_same_weights(run.weights(), plain.train(optim.AdamW(plain.model.parameters(), 1e-4, eps=1e-3), 12))
    steps = set(load_file(run.checkpoints()[-1])["optimizer/step"].tolist())
    assert min(steps) == 0
    assert len(steps) == 3
    assert max(steps) == 12


def test_a_workloads_own_optimiser_scheduler_and_metrics(paceline):
    run = paceline.train(workload_file(paceline, "Groups", ddp={"lr_scale_ratio": 1}, steps=20, lr=0.5))
    plain = InOneProcess("Groups")
    optimizer = plain.workload.optimizer(plain.model)
    for group in optimizer.param_groups:
        group["lr"] *= 2
    assert_same_weights(run.weights(), plain.train(optimizer, 20, plain.workload.scheduler(optimizer)))
    assert run.values("lr") == pytest.approx([0.008 * 0.9**step for step in range(20)])
    assert run.values("accuracy") == pytest.approx([metrics["accuracy"].item() for metrics in plain.metrics])
    expected_value = plain.loss_on("validation", range(SAMPLES))[1]["accuracy"].item()
    assert run.status()["metrics"]["val_accuracy"] == pytest.approx(expected_value)
    assert "no effect at launch: training.lr" in run.output.stdout


@pytest.mark.parametrize("policy", ["cadence", "async"])
@pytest.mark.parametrize(("name", "config"), [("Tokens", {"type": "bfloat16"}), ("Stateful", {})])
def test_local_sgd_leaves_equal_replicas(paceline, policy, name, config):
    ddp = {
        "policy": policy,
        "anchor": 1,
        "max_anchor": 1,
        "partition_ratios": [2, 1],
        "divergence_threshold": 9,
        "compression": "bf16",
    }
    run = paceline.train(workload_file(paceline, name, config, ddp=ddp, epochs=3))
    first, *_, last = run.values("val_loss")
    assert last < first or name == "Stateful"
    saved = load_file(run.checkpoints()[-1])
    buffers = [key.removeprefix("replica/0/") for key in saved if key.startswith("replica/0/buffer")]
    assert len(buffers) == 3
    assert all(saved[f"replica/0/{key}"].equal(saved[f"replica/1/{key}"]) for key in buffers)
    assert not any(run.events("note", rank) for rank in (0, 1))
    if name == "Stateful":
        assert run.values("lr") == pytest.approx([0.01 * 0.9**step for step in range(27)])
        one_rank = ["--set", "cluster.hosts[0].devices=cpu", "--set", "ddp.partition_ratios=null"]
        paceline("resume", run.path, "--set", "training.epochs=4", *one_rank)
        assert run.values("lr", attempt=2) == pytest.approx([0.01 * 0.9**step for step in range(27, 36)])


def test_cadence_with_one_batch_per_round_equals_sync(paceline):
    ddp = {"policy": "cadence", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0}
    run = paceline.train(workload_file(paceline, "Plain", ddp=ddp, steps=20, lr=0.1, optimizer="sgd"))
    plain = InOneProcess("Plain")
    assert_same_weights(run.weights(), plain.train(optim.SGD(plain.model.parameters(), 0.1), 20))
    assert run.values("accuracy") == pytest.approx([metrics["accuracy"].item() for metrics in plain.metrics])


@pytest.mark.parametrize("workers", [0, 1])
def test_resuming_gives_the_same_bits(paceline, workers):
    uninterrupted = paceline.train(workload_file(paceline, "Stateful", steps=14, loader_workers=workers))
    resumed = paceline.train(workload_file(paceline, "Stateful", steps=4, loader_workers=workers))
    # The run has its own copy of the code.
    (paceline.folder / "project/workloads.py").unlink()
    for steps in (9, 14):
        paceline("resume", resumed.path, "--set", f"training.steps={steps}")
    assert_same_weights(resumed.weights(), uninterrupted.weights(), 0)
    assert set(uninterrupted.values("elsewhere")) == {workers}
    assert "leaked" not in paceline("logs", uninterrupted.path).stdout


@pytest.mark.parametrize(("fault", "workers"), [("loss", 0), ("backward", 0), ("collate", 1)])
def test_an_exception_comes_with_its_rank_and_traceback(paceline, fault, workers):
    run = paceline.train(workload_file(paceline, "Faulty", {"fault": fault}, loader_workers=workers), status=1)
    [incident] = run.status()["incidents"]
    assert (incident["kind"], incident["rank"]) == ("workload_error", 1)
    assert f"ValueError: broken {fault} (workloads.py, line" in incident["message"]
    assert "in fail_at" in run.output.stderr
    assert "about to fail" in paceline("logs", run.path, "--rank", 1).stdout
    assert "about to fail" not in paceline("logs", run.path, "--rank", 0).stdout


@pytest.mark.parametrize(
    ("name", "fault", "expected_text"),
    [
        ("Faulty", "iterable", "The training data has no samples"),
        ("Faulty", "number", "loss() must return"),
        ("Faulty", "shape", "bias [4] F32 -> [3] F32; weight [4,6] F32 -> [3,6] F32"),
        ("Absent", "", "workloads has no Absent"),
    ],
)
def test_a_workload_that_breaks_the_contract_gets_an_explanation(paceline, name, fault, expected_text):
    assert expected_text in paceline.train(workload_file(paceline, name, {"fault": fault}), status=1).output.stderr


@pytest.mark.parametrize("example", ["resnet", "char-gpt"])
def test_an_example_learns(paceline, example):
    out = paceline.folder / "run"
    short_run = ["--set", "training.steps=60", "--set", "training.eval_every=0", "--set", "training.batch_size=8"]
    paceline("run", ROOT / f"resources/examples/{example}/run.yaml", "--out", out, *short_run)
    paceline("export", out, "--as", "csv", "-o", "run.csv")
    rows = (paceline.folder / "run.csv").read_text().splitlines()
    losses = torch.tensor([float(row.split(",")[-1]) for row in rows if ",loss," in row])
    assert losses[-10:].mean() < 0.8 * losses[0]
