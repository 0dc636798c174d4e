"""Tests that a rank which runs out of memory splits its batch, but only where that gives the same result."""

import pytest
import torch

from support.projects.workloads import SAMPLES
from support.python_runs import InOneProcess, workload_file
from support.reference import assert_same_weights

pytestmark = pytest.mark.forked_ranks

SGD = {"lr": 0.002, "optimizer": {"type": "sgd"}, "steps": 10, "eval_every": 1}


@pytest.mark.parametrize(("ranks", "loader_workers"), [(1, 0), (2, 1)])
def test_the_weights_are_those_of_the_whole_batch(paceline, ranks, loader_workers):
    settings = workload_file(
        paceline, "hungry:Tokens", {"fitting": 3}, ranks, {"max_grad_norm": 3}, loader_workers=loader_workers, **SGD
    )
    run = paceline.train(settings)
    assert set(run.incidents()) == {("chunks_split", rank) for rank in range(ranks)}
    assert "in step 1. This rank now accumulates its gradient over chunks of at most 3" in run.output.stdout
    plain = InOneProcess("Tokens")
    expected = plain.train(torch.optim.SGD(plain.model.parameters(), 0.002), 10, clip=3)
    assert_same_weights(run.weights(), expected)
    assert run.values("loss") == pytest.approx(plain.losses, abs=1e-4)


@pytest.mark.parametrize("policy", ["sync", "cadence"])
def test_dropout_is_no_obstacle(paceline, policy):
    run = paceline.train(workload_file(paceline, "hungry:WithDropout", {"fitting": 1}, ddp={"policy": policy}, **SGD))
    assert ("chunks_split", 0) in run.incidents()


def train_hungry(paceline, name, config, status=0, **training):
    settings = workload_file(paceline, f"hungry:{name}", config, ranks=1, **{**SGD, "eval_every": 0, **training})
    return paceline.train(settings, status=status)


@pytest.mark.parametrize(("loss", "precision"), [("noisy", "fp32"), ("needs_autocast", "bf16"), ("cached", "fp32")])
def test_noise_autocast_and_caches_are_no_obstacle(paceline, loss, precision):
    run = train_hungry(paceline, "AnyLoss", {"loss": loss, "fitting": 3}, precision=precision)
    assert run.incidents() == [("chunks_split", 0)]


@pytest.mark.parametrize(
    ("name", "config", "words"),
    [
        ("WithBatchNorm", {}, "each forward pass changes the buffer 1.running_mean"),
        ("AnyLoss", {"loss": "contrastive_in_training"}, "as the mean over two parts"),
        ("AnyLoss", {"loss": "mixup"}, "as the mean over two parts"),
        ("AnyLoss", {"loss": "unweighted"}, "as the mean over two parts"),
        ("AnyLoss", {"loss": "moving_average"}, "changes a parameter"),
        ("AnyLoss", {"loss": "counting"}, "changes the variable calls"),
        ("AnyLoss", {"loss": "python_noise"}, "draws from random or NumPy"),
        ("WithDropout", {"fitting": 0.7}, "even for a single sample"),
        ("WithDropout", {"fitting": 0.4}, "loss() failed when it was tried without gradients"),
    ],
)
def test_a_batch_whose_result_would_change_is_not_split(paceline, name, config, words):
    run = train_hungry(paceline, name, {"fitting": 6, **config}, status=1)
    assert run.incidents() == [("out_of_memory", 0)]
    assert words in run.output.stderr


@pytest.mark.parametrize(
    ("config", "last_passed", "failed"),
    [({"loss": "contrastive_later"}, 3, 5), ({"loss": "unweighted", "zero_head": True}, 1, 2)],
)
def test_a_difference_that_shows_only_later_fails_the_run(paceline, config, last_passed, failed):
    run = train_hungry(paceline, "AnyLoss", {"fitting": 3, **config}, status=1, lr=0.1)
    assert f"In step {last_passed} a test showed no difference, but now loss() gives" in run.output.stderr
    assert run.status()["step"] == failed - 1


def test_splitting_can_be_turned_off(paceline):
    run = train_hungry(paceline, "WithDropout", {"fitting": 6}, status=1, split_when_out_of_memory=False)
    assert run.incidents() == [("out_of_memory", 0)]
    assert "training.grad_accumulation" in run.output.stderr


@pytest.mark.parametrize("from_sample", [0, 20])
def test_a_validation_goes_on_with_smaller_batches_and_counts_each_sample_once(paceline, from_sample):
    run = train_hungry(paceline, "InValidation", {"from_sample": from_sample}, eval_every=1)
    assert run.incidents() == [("chunks_split", 0)]
    assert "validates batches of at most 3 samples" in run.output.stdout
    assert run.values("val_index") == pytest.approx([(SAMPLES - 1) / 2] * 2)
