"""Tests which samples go into which batch."""

import pytest

from support.model_parallel import with_model_parallel
from support.ordinary_runs import failure_of, logged_batches, ordinary_file
from support.reference import shuffled_sample

pytestmark = pytest.mark.forked_ranks


def samples_of(batches):
    return [sample for _, samples in batches for sample in samples]


@pytest.mark.parametrize(
    ("ranks", "samples", "ddp", "training"),
    [
        (2, 27, {}, {}),
        (3, 29, {"partition_ratios": [20, 1, 1]}, {"grad_accumulation": 3}),
        (3, 27, {"policy": "cadence", "anchor": 1}, {}),
        (2, 25, {"policy": "async", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0}, {}),
        (3, 17, {}, {"global_batch_size": 5}),
    ],
)
def test_no_batch_has_a_single_sample(paceline, ranks, samples, ddp, training):
    run = paceline.train(ordinary_file(paceline, "Sizes", {"samples": samples}, ranks, ddp, steps=None, **training))
    assert sorted(samples_of(logged_batches(run))) == list(range(samples))
    assert all(len(batch) > 1 for _, batch in logged_batches(run) + logged_batches(run, "validation"))


def test_a_batch_size_of_one_is_obeyed(paceline):
    run = paceline.train(ordinary_file(paceline, "Sizes", {"samples": 8, "norm": "LayerNorm"}, global_batch_size=2))
    assert [len(batch) for _, batch in logged_batches(run)] == [1] * 16


def test_a_last_batch_of_one_names_drop_last_which_leaves_it_out(paceline):
    run = paceline.train(ordinary_file(paceline, "Sizes", {"samples": 25}, steps=None, epochs=2), status=1)
    assert "set training.drop_last" in run.output.stderr
    paceline("resume", run.path, "--set", "training.drop_last=true")
    status = run.status()
    assert (status["state"], status["step"], status["samples"]) == ("finished", 4, 48)


def test_drop_last_refuses_to_drop_everything(paceline):
    incident = failure_of(paceline, ordinary_file(paceline, "Sizes", {"samples": 11}, drop_last=True))
    assert "The 11 training samples don't fill a global batch of 12" in incident["message"]


@pytest.mark.parametrize("stages", [None, 2])
def test_short_epochs_without_shuffling_move_on_through_the_data(paceline, stages):
    settings = ordinary_file(
        paceline, "Sizes", {"samples": 50}, steps=None, epochs=2, shuffle=False, batches_per_epoch=2
    )
    run = paceline.train(with_model_parallel(settings, stages=stages) if stages else settings)
    paceline("resume", run.path, "--set", "training.epochs=3")
    by_step = [{sample for at, batch in logged_batches(run) if at == step for sample in batch} for step in range(1, 7)]
    assert by_step == [{sample % 50 for sample in range(first, first + 12)} for first in range(0, 72, 12)]


def test_two_billion_samples_are_shuffled_without_a_permutation_in_memory(paceline):
    run = paceline.train(ordinary_file(paceline, "Huge", steps=3))
    paceline("resume", run.path, "--set", "training.steps=5")
    assert samples_of(logged_batches(run)) == [shuffled_sample(2_000_000_000, 42, 0, place) for place in range(60)]
    assert max(run.metric("peak_kilobytes").values()) < 2_000_000
