"""Tests that a rank which runs out of memory splits its batch, but only where that gives the same result."""

import pytest
import torch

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
    assert sorted(run.incidents()) == [("chunks_split", rank) for rank in range(ranks)]
    assert "in step 1. This rank now accumulates the same gradient over chunks of at most 3" in run.output.stdout
    plain = InOneProcess("Tokens")
    expected = plain.train(torch.optim.SGD(plain.model.parameters(), 0.002), 10, clip=3)
    assert_same_weights(run.weights(), expected)
    assert run.values("loss") == pytest.approx(plain.losses, abs=1e-4)


@pytest.mark.parametrize("policy", ["sync", "cadence"])
def test_dropout_is_no_obstacle(paceline, policy):
    run = paceline.train(workload_file(paceline, "hungry:WithDropout", {"fitting": 1}, ddp={"policy": policy}, **SGD))
    assert ("chunks_split", 0) in run.incidents()


@pytest.mark.parametrize(
    ("name", "fitting", "words"),
    [
        ("WithBatchNorm", 6, "each forward pass changes the buffer 1.running_mean"),
        ("Contrastive", 6, "as the mean over two parts"),
        ("Unweighted", 6, "as the mean over two parts"),
        ("WithDropout", 0.7, "even for a single sample"),
        ("WithDropout", 0.4, "loss() failed when it was tried without gradients"),
    ],
)
def test_a_batch_whose_result_would_change_is_not_split(paceline, name, fitting, words):
    settings = workload_file(paceline, f"hungry:{name}", {"fitting": fitting}, ranks=1, **{**SGD, "eval_every": 0})
    run = paceline.train(settings, status=1)
    assert run.incidents() == [("out_of_memory", 0)]
    assert words in run.output.stderr
