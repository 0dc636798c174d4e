"""Tests that the engine notices when ranks, loader workers or attempts don't find the same samples."""

import re

import pytest

from support.ordinary_runs import failure_of, ordinary_file, warnings_of
from support.python_runs import project

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


@pytest.mark.parametrize(
    ("differs", "pattern"),
    [
        ("rank", r"dataset\('train'\)\[0\]\[1\] is [01] on this rank, but [01] on rank 0"),
        ("shard", r"dataset\('train'\)\[0\]\[0\] is \[.*\] of shape \[8\] on this rank"),
        ("length", r"len\(dataset\('train'\)\) is 47 on this rank, but 48 on rank 0"),
    ],
)
def test_ranks_with_other_samples_fail_the_run_and_show_one(paceline, differs, pattern):
    incident = failure_of(paceline, ordinary_file(paceline, "Classes", {"differs": differs}))
    assert (incident["kind"], incident["rank"]) == ("data_differs", 1)
    assert re.search(pattern, incident["message"])


def test_a_sample_that_is_an_object_is_compared_by_its_attributes(paceline):
    assert "[0].label is" in failure_of(paceline, ordinary_file(paceline, "Objects", {"differs": "rank"}))["message"]


def test_a_loader_process_builds_the_training_split_first(paceline):
    assert paceline.train(ordinary_file(paceline, "FitsOnTraining", ranks=1, loader_workers=1)).incidents() == []


def test_a_loader_process_with_other_samples_fails_the_run(paceline):
    incident = failure_of(paceline, ordinary_file(paceline, "Classes", {"differs": "worker"}, 1, loader_workers=1))
    assert re.search(r"\[0\]\[1\] is [01] in a loader process, but [01] in its rank", incident["message"])


@pytest.mark.parametrize(("name", "config"), [("Classes", {"differs": "rounding"}), ("Augments", {})])
def test_rounding_and_a_generator_of_the_datasets_own_are_no_difference(paceline, name, config):
    run = paceline.train(ordinary_file(paceline, name, config, loader_workers=1, steps=2))
    paceline("resume", run.path, "--set", "training.steps=4")
    assert run.incidents() == []


def test_a_resume_finds_that_the_samples_have_changed(paceline):
    trigger = paceline.folder / "trigger"
    run = paceline.train(ordinary_file(paceline, "Classes", {"differs": "trigger", "trigger": str(trigger)}, steps=2))
    trigger.touch()
    refused = paceline("resume", run.path, "--set", "training.steps=4", status=1)
    assert re.search(r"\[0\]\[1\] is now [01], but was [01] when the checkpoint was saved", refused.stderr)
    paceline("resume", run.path, "--accept-changed-data")
    assert run.status()["step"] == 4


def test_new_code_may_change_the_samples(paceline):
    run = paceline.train(ordinary_file(paceline, "Small", steps=2))
    code = project(paceline) / "ordinary.py"
    code.write_text(code.read_text().replace("TensorDataset(inputs, (inputs", "TensorDataset(2 * inputs, (inputs"))
    paceline("resume", run.path, "--set", "training.steps=4")
    [warning] = warnings_of(run)
    assert "With the new code or settings, dataset('train')[0][0] is" in warning


def test_one_rank_of_a_host_fills_a_cache_before_the_others_read_it(paceline):
    run = paceline.train(ordinary_file(paceline, "Caches", ranks=3, steps=None))
    assert run.status()["samples"] == 48
