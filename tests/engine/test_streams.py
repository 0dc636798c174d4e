"""Tests iterable datasets and samplers: every sample is trained once, whatever the policy, and whatever interrupts."""

import json
import os
import random
import signal
from collections import Counter
from types import SimpleNamespace

import numpy
import pytest
import torch

from paceline.rank.workload.checks import find_hooks
from paceline.rank.workload.factory import WorkloadFactory
from paceline.rank.workload.splits import Splits
from paceline.rank.workload.streams import Stream, read_ahead_limit
from support.command_line import cpu_ranks, wait_for
from support.model_parallel import with_model_parallel
from support.projects import streams
from support.python_runs import workload_file

pytestmark = pytest.mark.forked_ranks

POLICIES = ["sync", "cadence", "async"]


def stream_file(paceline, name, config, ranks=3, ddp=None, **training):
    training = {"optimizer": "sgd", "lr": 1, **training}
    return workload_file(paceline, f"streams:{name}", config, ranks, ddp, **training)


def trained_batches(run):
    lines = [line for file in sorted(run.path.glob("work/trained-*")) for line in file.read_text().splitlines()]
    return [list(map(int, line.split())) for line in lines]


def trained_samples(run):
    return sorted(sample for batch in trained_batches(run) for sample in batch)


def test_a_stream_gives_the_same_items_however_it_is_read():
    def open_epoch(epoch):
        return (random.random() + torch.rand(()).item() for _ in range(40 + epoch))

    expected = [Stream(open_epoch, 7).take(epoch, range(40 + epoch)) for epoch in range(3)]
    assert expected[0] != expected[1][:40]
    draws = random.Random(1)
    stream = Stream(open_epoch, 7)
    random.seed(3)
    outer_state = random.getstate()
    epoch = 0
    for _ in range(400):
        if draws.random() < 0.1:
            epoch = draws.randrange(3)
        first = draws.randrange(45)
        end = first + draws.randrange(10)
        stream.read(epoch, first, end)
        assert stream.length in (None, 40 + epoch)
        assert stream.length or end <= 40 + epoch
        places = draws.sample(range(40 + epoch), 3)
        assert stream.take(epoch, places) == [expected[epoch][place] for place in places]
    assert random.getstate() == outer_state


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("samples", "workers"), [(96, 0), (101, 1)])
def test_each_sample_of_epochs_of_unknown_lengths_is_trained_once(paceline, policy, samples, workers):
    config = {"samples": samples, "growth": 13, "pause": 0.002}
    ddp = {"policy": policy, "progressive": True}
    run = paceline.train(stream_file(paceline, "Counting", config, ddp=ddp, epochs=3, loader_workers=workers))
    lengths = [streams.epoch_length(config, epoch) for epoch in range(3)]
    assert trained_samples(run) == list(range(sum(lengths)))
    steps = [-(-length // 12) for length in lengths]
    status = run.status()
    assert (status["state"], status["step"], status["total_steps"]) == ("finished", sum(steps), sum(steps))
    assert [event["step"] for event in run.events("evaluated")] == [sum(steps[: epoch + 1]) for epoch in range(3)]
    assert run.values("val_loss") == pytest.approx([3] * 3)
    assert run.incidents() == []


def test_a_stream_is_trained_alike_on_any_number_of_ranks(paceline):
    settings = stream_file(paceline, "Counting", {"samples": 50}, epochs=2, drop_last=True)
    run = paceline.train(settings)
    alone = paceline.train({**settings, "cluster": cpu_ranks(1)})
    assert [len(batch) for batch in trained_batches(alone)] == [12] * 8
    assert run.values("loss") == pytest.approx(alone.values("loss"))


@pytest.mark.parametrize("policy", POLICIES)
def test_a_resume_on_other_ranks_goes_on_at_its_place(paceline, policy):
    run = paceline.train(stream_file(paceline, "Counting", {"samples": 100}, ddp={"policy": policy}, steps=13))
    changes = ["training.steps=null", "training.epochs=3", f"cluster.hosts={json.dumps(cpu_ranks(2)['hosts'])}"]
    paceline("resume", run.path, *[word for change in changes for word in ("--set", change)])
    assert trained_samples(run) == list(range(300))


@pytest.mark.slow
@pytest.mark.fresh_ranks
@pytest.mark.parametrize("policy", POLICIES)
def test_no_sample_is_lost_with_a_rank_that_dies_and_comes_back(paceline, policy):
    config = {"samples": 3001, "growth": 7, "pause": 0.05, "hurry": str(paceline.folder / "hurry")}
    run = paceline.start(stream_file(paceline, "Counting", config, ddp={"policy": policy}, epochs=4), step=20)
    os.kill(run.status()["ranks"][1]["pid"], signal.SIGKILL)
    wait_for(lambda: run.events("regrouped", rank=1))
    (paceline.folder / "hurry").touch()
    paceline("watch", run.path)
    status = run.status()
    assert (status["state"], status["attempt"], status["ranks"][1]["restarts"]) == ("finished", 1, 1)
    counts = run.weights()["counts"]
    # The weights have every sample, and the run has counted no more than there are.
    assert counts.min() > 0
    assert status["samples"] == len(counts)
    survivors = [(run.path / f"work/trained-{rank}").read_text().split() for rank in (0, 2)]
    repeats = sum(times - 1 for times in Counter(survivors[0] + survivors[1]).values())
    assert repeats <= (24 if policy == "sync" else 0)  # Under sync, the step that broke off is run again.


def cut_file(paceline, name, cut, ranks=3, policy="sync", config=None, **training):
    (paceline.folder / "cut").write_text(cut)
    config = {"samples": 600, "cut": str(paceline.folder / "cut"), **(config or {})}
    return stream_file(paceline, name, config, ranks, {"policy": policy}, **training)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(("rank", "length"), [(0, 599), (1, 420), (2, 9)])
def test_a_stream_that_ends_sooner_on_one_rank_is_named_and_costs_no_sample(paceline, policy, rank, length):
    run = paceline.train(cut_file(paceline, "Cut", f"{rank} 0 {length}", policy=policy), status=1)
    incident = run.status()["incidents"][-1]
    assert f"ends after {length} samples of epoch 1" in incident["message"]
    assert incident["rank"] == rank
    (paceline.folder / "cut").unlink()
    paceline("resume", run.path)
    assert run.status()["samples"] == 600
    counts = run.weights()["counts"][:600]
    if policy == "sync":
        torch.testing.assert_close(counts, torch.full([600], 1 / 12))
    assert counts.min() > 0


@pytest.mark.parametrize("policy", ["sync", "async"])
@pytest.mark.parametrize(
    ("cut", "expected"),
    [("0,1 0 300", "goes on after 300 samples of epoch 1"), ("2 1 0", "ends after 0 samples of epoch 2")],
)
def test_the_rank_that_differs_from_most_is_blamed(paceline, policy, cut, expected):
    run = paceline.train(cut_file(paceline, "Cut", cut, policy=policy, epochs=2), status=1)
    incident = run.status()["incidents"][-1]
    assert expected in incident["message"]
    assert incident["rank"] == 2


def test_large_samples_are_not_read_far_ahead(paceline):
    run = paceline.train(stream_file(paceline, "Large", {"samples": 400}, 1, global_batch_size=4, steps=40))
    assert 5 * 4 <= max(run.values("ahead")) <= 32


@pytest.mark.parametrize("policy", ["sync", "async"])
def test_the_stages_of_a_pipeline_compare_their_streams(paceline, policy):
    settings = cut_file(paceline, "CutInStages", "3 0 420", ranks=4, policy=policy, lr=0.01)
    run = paceline.train(with_model_parallel(settings, stages=2), status=1)
    incident = run.status()["incidents"][-1]
    assert "ends after 420 samples" in incident["message"]
    assert incident["rank"] == 3
    (paceline.folder / "cut").unlink()
    paceline("resume", run.path)
    assert run.status()["samples"] == 600


def test_a_validation_stream_that_ends_sooner_on_one_rank_is_refused(paceline):
    config = {"split": "validation", "validation_samples": 40}
    run = paceline.train(cut_file(paceline, "Cut", "1 0 30", config=config), status=1)
    assert "data differs" in run.status()["incidents"][-1]["message"]


@pytest.mark.parametrize("shuffle", [True, False])
def test_the_run_says_that_it_does_not_shuffle_a_stream(paceline, shuffle):
    run = paceline.train(stream_file(paceline, "Counting", {"samples": 12}, 2, shuffle=shuffle))
    assert run.output.stdout.count("training.shuffle has no effect") == shuffle


def test_an_endless_stream_ends_with_its_steps_and_can_be_checked(paceline):
    settings = stream_file(paceline, "EndlessTraining", {"samples": 9}, 2, steps=10, scheduler="linear")
    run = paceline.train(settings)
    assert run.values("lr") == pytest.approx([1 - step / 10 for step in range(10)])
    assert len(trained_samples(run)) == 120


@pytest.mark.slow
def test_a_short_stream_of_unknown_length_gets_a_prediction(paceline):
    settings = stream_file(paceline, "Counting", {"samples": 40, "pause": 0.001}, 2)
    settings["workload"]["runtime"]["workload_factory"] = "streams:Batches"
    del settings["training"]["global_batch_size"]
    output = paceline("check", paceline.write(settings)[0]).stdout
    assert "cadence" in output
    assert "nan" not in output


def test_the_schedule_follows_the_length_that_a_stream_states(paceline):
    run = paceline.train(stream_file(paceline, "Counting", {"samples": 60, "sized": 1}, epochs=2, scheduler="linear"))
    assert run.values("lr") == pytest.approx([1 - step / 10 for step in range(10)])


@pytest.mark.parametrize("policy", POLICIES)
def test_a_sampler_chooses_the_samples(paceline, policy):
    run = paceline.train(stream_file(paceline, "Weighted", {"samples": 20}, ddp={"policy": policy}, epochs=2))
    workload = streams.Weighted({"samples": 20})
    assert trained_samples(run) == sorted(index for epoch in (0, 1) for index in workload.sampler(range(20), epoch))


@pytest.mark.parametrize("policy", POLICIES)
def test_the_batches_of_a_batch_sampler_stay_whole(paceline, policy):
    settings = stream_file(paceline, "Buckets", {"samples": 70}, ddp={"policy": policy}, epochs=2, loader_workers=1)
    del settings["training"]["global_batch_size"]
    run = paceline.train(settings)
    workload = streams.Buckets({"samples": 70})
    epochs = [list(workload.batch_sampler(range(70), epoch)) for epoch in (0, 1)]
    assert sorted(trained_batches(run)) == sorted(epochs[0] + epochs[1])
    if policy == "sync":
        # A step is one batch for each rank, and each sample counts the same in it.
        steps = [batches[start : start + 3] for batches in epochs for start in range(0, len(batches), 3)]
        samples = [[sample for batch in step for sample in batch] for step in steps]
        assert run.values("loss") == pytest.approx([sum(step) / len(step) for step in samples])
        expected = torch.zeros(280)
        for step in samples:
            expected[step] += 1 / len(step)
        torch.testing.assert_close(run.weights()["counts"], expected)


def test_a_hook_stays_one_if_other_code_mentions_it():
    class Mentioning(streams.Wrapping):
        def model(self):
            return self.config.sampler

    assert sorted(find_hooks(Mentioning({}))) == ["sample_lengths", "sampler"]
    assert sorted(find_hooks(streams.WrappingInBatches({}))) == ["batch_sampler", "sample_lengths"]


def test_samples_that_collate_changes_are_fresh_when_a_step_is_run_again():
    class Rows:
        def dataset(self, split):
            return ({"x": torch.ones(2), "y": [numpy.ones(2)]} for _ in range(9))

    splits = Splits(WorkloadFactory("", {}, 0), Rows(), {})
    for _ in range(2):
        [sample] = splits.samples_at("train", [3], 0).dataset
        assert sample.pop("x").mul_(2).sum() == 4
        sample["y"][0] *= 2
        assert sample["y"][0].sum() == 4


def test_the_memory_for_reading_ahead_counts_what_an_object_holds():
    image = torch.zeros(1 << 18)
    for sample in ((image, 1), {"image": [image]}, SimpleNamespace(image=image)):
        assert 120 < read_ahead_limit([sample]) <= 128


def test_whole_batches_move_to_the_faster_rank(paceline):
    ddp = {"partition_ratios": [0.75, 0.25]}
    settings = stream_file(paceline, "Batches", {"samples": 64}, 2, ddp, grad_accumulation=2)
    del settings["training"]["global_batch_size"]
    run = paceline.train(settings)
    assert [len((run.path / f"work/trained-{rank}").read_text().splitlines()) for rank in (0, 1)] == [12, 4]


def test_a_method_that_the_workload_calls_itself_is_no_sampler(paceline):
    run = paceline.train(stream_file(paceline, "SamplerIsHelper", {"samples": 24}, 1))
    assert trained_samples(run) == list(range(24))
    assert run.incidents() == []


@pytest.mark.parametrize(
    ("name", "training", "expected"),
    [
        ("Unseeded", {}, "in one pass, but"),
        ("Sharded", {}, "don't shard it yourself"),
        ("Loader", {}, "returned DataLoader"),
        ("Endless", {}, "has over 100000 samples"),
        ("OutOfRange", {}, "sampler() gave 20"),
        ("Buckets", {}, "training.global_batch_size can't apply"),
        ("Counting", {"scheduler": "cosine"}, "Set training.steps"),
        ("Counting", {"batches_per_epoch": 1}, "Use training.steps"),
        ("Counting", {"global_batch_size": 30, "drop_last": True}, "has 20 samples, which don't fill a step"),
    ],
)
def test_a_stream_that_cannot_be_trained_rightly_is_refused(paceline, name, training, expected):
    run = paceline.train(stream_file(paceline, name, {"samples": 20}, 2, **training), status=1)
    assert expected in run.status()["incidents"][-1]["message"]
