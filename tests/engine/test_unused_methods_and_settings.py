"""Tests that a workload's method or a setting that would have no effect is obeyed, refused or reported."""

import json

import pytest

from paceline.rank.workload.checks import intended_method
from support.ordinary_runs import failure_of, ordinary_file, warnings_of

pytestmark = pytest.mark.forked_ranks


@pytest.mark.parametrize(
    ("intended", "names"),
    [
        ("collate", ["collate_fn", "colate", "collator", "collate_batch", "data_collator"]),
        ("optimizer", ["optimiser", "optimizers", "configure_optimizers", "get_optimizer", "make_optim"]),
        ("scheduler", ["lr_scheduler", "schedular", "build_scheduler", "get_lr_scheduler"]),
        ("evaluate", ["eval_step", "validation_step", "validate", "evalute"]),
        ("evaluate_split", ["compute_metrics"]),
        (None, ["tokenize", "generate", "predict", "score", "load", "transform", "sample", "update"]),
    ],
)
def test_names_that_resemble_a_workload_method_are_recognised(intended, names):
    assert [intended_method(name) for name in names] == [intended] * len(names)


def test_collate_fn_is_refused_with_its_right_name(paceline):
    incident = failure_of(paceline, ordinary_file(paceline, "Named", {"name": "collate_fn"}))
    assert "never calls the workload's collate_fn(). Name it collate()" in incident["message"]


@pytest.mark.parametrize("name", ["validation_step", "on_epoch_end", "state_dict"])
def test_other_unused_methods_are_named(paceline, name):
    [warning] = warnings_of(paceline.train(ordinary_file(paceline, "Named", {"name": name}, 1, steps=1)))
    assert f"{name}()" in warning


def test_the_workloads_own_helpers_are_left_alone(paceline):
    assert warnings_of(paceline.train(ordinary_file(paceline, "Helper", ranks=1, steps=1, lr=None))) == []


def test_a_learning_rate_in_the_run_file_is_reported_even_if_it_is_the_default(paceline):
    run = paceline.train(ordinary_file(paceline, "Helper", ranks=1, steps=1, lr=0.001))
    [warning] = warnings_of(run)
    assert "no effect at launch: training.lr" in warning
    assert run.values("lr") == [0.25]


def test_an_overridden_learning_rate_replaces_the_workloads_own_also_after_a_resume(paceline):
    run = paceline.train(ordinary_file(paceline, "Helper", ranks=1, steps=1, lr=None), "--set", "training.lr=0.001")
    paceline("resume", run.path, "--set", "training.steps=2")
    assert run.metric("lr") == pytest.approx({1: 0.001, 2: 0.001})


def test_a_sweep_over_the_learning_rate_gives_each_run_its_own(paceline):
    path, _ = paceline.write(ordinary_file(paceline, "Helper", ranks=1, steps=1, lr=None))
    paceline("sweep", path, "--over", "training.lr=0.5,0.001")
    runs = json.loads(paceline("list", "--json").stdout)
    rates = [json.loads(paceline("status", run["directory"], "--json").stdout)["metrics"]["lr"] for run in runs]
    assert sorted(rates) == pytest.approx([0.001, 0.5])
