"""Tests that a workload's sample_lengths() gives shares by tokens and little padding, with no change to the result."""

from collections import Counter

import pytest
import torch

from support.projects import loops
from support.python_runs import workload_file
from support.reference import assert_same_weights, batches

pytestmark = pytest.mark.forked_ranks


def sentences_file(paceline, config, ranks=2, ddp=None, **training):
    training = {"global_batch_size": 16, "epochs": 2, "lr": 0.5, "optimizer": "sgd", **training}
    return workload_file(paceline, "loops:Sentences", config, ranks, ddp, **training)


def chunks_of(run, rank):
    """Returns the step, the tokens and the padded tokens of each chunk."""
    return [tuple(map(int, line.split())) for line in (run.path / f"work/chunks-{rank}").read_text().splitlines()]


@pytest.mark.parametrize(
    ("ranks", "config", "training"),
    [(3, {}, {}), (2, {"fitting": 150}, {"loader_workers": 1}), (3, {}, {"global_batch_size": 57})],
)
def test_the_result_is_that_of_one_process_with_padded_batches(paceline, ranks, config, training):
    settings = sentences_file(paceline, config, ranks, {"progressive": True}, **training)
    run = paceline.train(settings)
    workload = loops.Sentences({})
    torch.manual_seed(42)
    model = workload.model()
    data = workload.dataset("train")
    optimizer = torch.optim.SGD(model.parameters(), 0.5)
    losses = []
    for samples in batches(400, settings["training"]["global_batch_size"], run.status()["step"]):
        optimizer.zero_grad()
        loss, _ = workload.loss(model, workload.collate([data[sample] for sample in samples]))
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert_same_weights(run.weights(), model.state_dict())
    assert run.values("loss") == pytest.approx(losses, abs=1e-5)
    validation_loss, _ = workload.loss(model, workload.collate(workload.dataset("validation")))
    assert run.values("val_loss")[-1] == pytest.approx(validation_loss.item(), abs=1e-5)
    assert ("chunks of at most" in run.output.stdout) == bool(config)


def test_shares_follow_tokens_and_padding_is_small(paceline):
    run = paceline.train(sentences_file(paceline, {}, ddp={"partition_ratios": [0.75, 0.25]}))
    costs = [Counter(), Counter()]
    for rank in (0, 1):
        for step, _, padded in chunks_of(run, rank):
            costs[rank][step] += padded + 32
    slowest = [max(costs[0][step] / 3, costs[1][step]) / (costs[0][step] + costs[1][step]) * 4 for step in costs[0]]
    assert sum(slowest) / len(slowest) < 1.07
    _, tokens, padded = map(sum, zip(*chunks_of(run, 0), *chunks_of(run, 1), strict=True))
    assert padded < 1.25 * tokens  # Padding each rank's batch to its longest sample gives over 2.


@pytest.mark.parametrize(("ranks", "workers"), [(1, 0), (3, 1)])
def test_validation_has_little_padding(paceline, ranks, workers):
    training = {"global_batch_size": 16, "steps": 1, "loader_workers": workers}
    run = paceline.train(workload_file(paceline, "loops:MeasuredSentences", {}, ranks, **training))
    lengths = [len(sample) for sample in loops.Sentences({}).dataset("validation")]
    assert run.values("val_length") == pytest.approx([sum(lengths) / len(lengths)])
    assert run.values("val_width")[-1] < 1.35 * run.values("val_length")[-1]


def test_an_iterable_validation_split_leaves_the_training_as_it_is(paceline):
    streamed, listed = (
        paceline.train(workload_file(paceline, f"loops:{name}", {}, steps=4))
        for name in ("StreamedValidation", "Sentences")
    )
    assert chunks_of(streamed, 0) == chunks_of(listed, 0)
    assert streamed.values("val_loss") == pytest.approx(listed.values("val_loss"))
    assert streamed.incidents() == []


def test_evaluate_split_gets_its_values_in_the_datasets_order(paceline):
    run = paceline.train(workload_file(paceline, "loops:ScoredSentences", {}, 3, steps=1))
    assert run.values("val_in_order") == [1]


@pytest.mark.alone
@pytest.mark.parametrize("policy", ["sync", "cadence"])
def test_tokens_per_second_add_up_and_a_slow_rank_gets_fewer(paceline, policy):
    config = {"pause": 4e-5, "slowdown": 3}
    run = paceline.train(sentences_file(paceline, config, ddp={"policy": policy, "progressive": True}, epochs=3))
    tokens = [sum(chunk[1] for chunk in chunks_of(run, rank)) for rank in (0, 1)]
    assert tokens[0] > 1.8 * tokens[1]
    rates = zip(run.values("tokens_per_second"), run.values("samples_per_second"), strict=True)
    steps = [0, *sorted(run.metric("samples_per_second"))]
    if policy == "sync":
        counted = sum(a / b * 16 * (end - start) for (a, b), start, end in zip(rates, steps, steps[1:], strict=False))
        assert counted == pytest.approx(sum(tokens))
    else:
        assert all(20 < a / b < 50 for a, b in rates)
    assert len(run.values("tokens_per_second", rank=1)) == len(run.values("tokens_per_second"))
