"""Tests that a rank which runs out of memory splits its batch, but only where that gives the same result."""

import pytest
import torch

from support.python_runs import InOneProcess, workload_file

pytestmark = pytest.mark.forked_ranks

SGD = {"lr": 0.1, "optimizer": {"type": "sgd"}, "steps": 10, "eval_every": 1}


@pytest.mark.parametrize(("ranks", "loader_workers"), [(1, 0), (2, 1)])
def test_the_weights_are_those_of_the_whole_batch(paceline, ranks, loader_workers):
    settings = workload_file(paceline, "hungry:Tokens", {"fitting": 3}, ranks, loader_workers=loader_workers, **SGD)
    run = paceline.train(settings)
    assert sorted(run.incidents()) == [("chunks_split", rank) for rank in range(ranks)]
    assert "in step 1. This rank now accumulates the same gradient over chunks of at most 3" in run.output.stderr
    plain = InOneProcess("Tokens")
    expected = plain.train(torch.optim.SGD(plain.model.parameters(), 0.1), 10)
    torch.testing.assert_close(run.weights(), dict(expected), rtol=1e-3, atol=1e-4, equal_nan=True)
    assert run.values("loss") == pytest.approx(plain.losses, rel=1e-3)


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
        ("WithDropout", 0.6, "loss() failed when it was tried without gradients"),
    ],
)
def test_a_batch_whose_result_would_change_is_not_split(paceline, name, fitting, words):
    run = paceline.train(workload_file(paceline, f"hungry:{name}", {"fitting": fitting}, ranks=1, **SGD), status=1)
    assert run.incidents() == [("out_of_memory", 0)]
    assert words in run.output.stderr
    assert "training.grad_accumulation" in run.output.stderr
