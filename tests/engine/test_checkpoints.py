"""Tests what checkpoints hold, when they are saved, and that resuming from one repeats an uninterrupted run."""

import json
import re
import shutil

import pytest
import torch
from safetensors.torch import load_file

from support import journals, models
from support.command_line import run_file
from support.models import FLATTEN, RELU, linear
from support.reference import assert_same_weights, tensors

pytestmark = pytest.mark.forked_ranks

STATEFUL = [FLATTEN, linear(32), {"type": "batch_norm"}, RELU, {"type": "dropout", "p": 0.2}, linear(10)]


def test_resuming_gives_the_same_bits_in_mid_epoch_and_at_its_end(paceline, fashion):
    settings = {"layers": STATEFUL, "batch_size": 24, "optimizer": "adamw", "lr": 0.002}
    uninterrupted = paceline.train(run_file(fashion, steps=30, eval_every=0, ddp={"checkpoint_every": 0}, **settings))
    resumed = paceline.train(run_file(fashion, steps=7, **settings))
    for steps in (13, 30):
        paceline("resume", resumed.path, "--set", f"training.steps={steps}")
    assert_same_weights(resumed.weights(), uninterrupted.weights(), 0)
    assert resumed.metric("loss") == uninterrupted.metric("loss")
    assert [rank["samples"] for rank in resumed.status()["ranks"]] == [
        rank["samples"] for rank in uninterrupted.status()["ranks"]
    ]
    assert uninterrupted.metric("val_loss") == {}
    assert len(uninterrupted.checkpoints()) == 1


def test_resuming_on_other_ranks_keeps_the_batches_and_the_learning_rate(paceline, fashion):
    settings = {"batch_size": 24, "ddp": {"lr_scale_ratio": 1}, "lr": 0.005}
    uninterrupted = paceline.train(run_file(fashion, steps=20, **settings))
    resumed = paceline.train(run_file(fashion, steps=9, **settings))
    paceline("resume", resumed.path, "--set", "training.steps=20", "--set", "cluster.hosts[0].devices=cpu,cpu,cpu")
    assert len(resumed.status()["ranks"]) == 3
    assert_same_weights(resumed.weights(), uninterrupted.weights())


def test_exported_weights_hold_the_average_of_batch_statistics(paceline, fashion):
    run = paceline.train(run_file(fashion, STATEFUL, steps=10, global_batch_size=48, ddp={"partition_ratios": [3, 1]}))
    saved = load_file(run.checkpoints()[-1])
    rank_means = [saved[f"replica/{rank}/buffer/2.running_mean"] for rank in (0, 1)]
    assert not torch.allclose(*rank_means)
    inputs, labels = tensors(fashion, "t10k", STATEFUL)
    model = models.sequential(STATEFUL, inputs).eval()
    model.load_state_dict(run.weights())
    torch.testing.assert_close(model[2].running_mean, 0.75 * rank_means[0] + 0.25 * rank_means[1])
    loss = torch.nn.functional.cross_entropy(model(inputs), labels).item()
    assert run.status()["metrics"]["val_loss"] == pytest.approx(loss, abs=1e-5)


def test_when_checkpoints_and_evaluations_happen(paceline, fashion):
    training = {
        "epochs": 5,
        "batches_per_epoch": 4,
        "eval_every": 2,
        "checkpoint_every_steps": 7,
        "keep_checkpoints": 2,
        "best_metric": "none",
    }
    run = paceline.train(run_file(fashion, ddp={"checkpoint_every": 3, "timeline": False}, **training))
    journal = run.path / "attempts/1/rank-0.journal"
    assert [event["step"] for event in journals.events(journal, "checkpoint")] == [7, 12, 14, 20]
    assert [path.name for path in run.checkpoints()] == ["step-00000014.safetensors", "step-00000020.safetensors"]
    assert list(run.metric("val_accuracy")) == [8, 16, 20]
    assert journals.spans(journal) == []
    assert len(run.metric("loss")) == 20


@pytest.mark.parametrize("offset", [30, -5], ids=["header", "data"])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(paceline, fashion, offset):
    run = paceline.train(run_file(fashion, steps=10, checkpoint_every_steps=5))
    expected = run.weights()
    data = bytearray(run.checkpoints()[-1].read_bytes())
    data[offset] ^= 1
    run.checkpoints()[-1].write_bytes(data)
    shutil.rmtree(run.path / "artifacts")
    assert "step 5" in paceline("export", run.path, "--as", "model", "-o", "old.safetensors").stdout
    paceline("resume", run.path, "--set", "training.keep_checkpoints=4")
    assert [incident["kind"] for incident in run.status()["incidents"]] == ["checkpoint_damaged"]
    assert_same_weights(run.weights(), expected, 0)
    assert {(row["attempt"], row["step"]) for row in run.rows() if row["metric"] == "loss"} == {
        *(("1", str(step)) for step in range(1, 11)),
        *(("2", str(step)) for step in range(6, 11)),
    }


def test_changes_that_need_a_new_run_are_refused(paceline, fashion):
    run = paceline.train(run_file(fashion, ranks=1, steps=2))
    for change in ("workload.model.layers[1].out_features=16", "training.seed=1", "training.optimizer=adam"):
        assert "Start a new run" in paceline("resume", run.path, "--set", change, status=2).stderr
    assert "has finished" in paceline("resume", run.path).stderr
    assert run.status()["attempt"] == 1


def test_a_loss_that_blows_up_fails_the_run_and_is_never_saved(paceline, fashion):
    settings = run_file(fashion, [FLATTEN, linear(10)], loss="mse", steps=200, lr=5, checkpoint_every_steps=3)
    run = paceline.train(settings, status=1)
    [incident] = run.status()["incidents"]
    assert incident["kind"] == "not_finite"
    assert "training.lr" in incident["message"]
    value, step, finding = run.diagnosed("blow_up", "value", "step", "finding")
    assert value == "0.5"
    assert f"at step {step}." in incident["message"]
    assert "The loss grew" in finding
    assert finding in run.output.stdout
    assert all(tensor.isfinite().all() for tensor in run.weights().values())
    assert {"inf", "nan"} & {row["value"] for row in run.rows()}
    paceline("report", run.path, "-o", "report.html")
    report = (paceline.folder / "report.html").read_text()
    assert "not finite" in report
    # The loss chart has a single mark at the incident's step, and that mark holds the incident's message.
    drawings = re.findall(r'<script type="application/json">(.*?)</script>', report)
    [loss_chart] = [json.loads(data)["chart"] for data in drawings if '"not_finite"' in data and "training.lr" in data]
    [mark] = [mark for mark in loss_chart["marks"] if mark["kind"] == "not_finite" and mark["x"] == int(step)]
    assert "training.lr" in mark["text"]
