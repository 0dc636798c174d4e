"""Tests a Python workload's validation: evaluate(), evaluate_split() and val_loss."""

import pytest
import torch

from support.model_parallel import with_model_parallel
from support.ordinary_runs import failure_of, ordinary_file, warnings_of
from support.projects import ordinary
from support.reference import assert_same_weights

pytestmark = pytest.mark.forked_ranks


@pytest.mark.parametrize(("ranks", "stages"), [(3, None), (4, 2)])
def test_the_whole_split_is_scored_beside_val_loss(paceline, ranks, stages):
    settings = ordinary_file(paceline, "WholeSplit", {"samples": 53}, ranks, best_metric="f1")
    run = paceline.train(with_model_parallel(settings, stages=stages) if stages else settings)
    workload = ordinary.Small({"samples": 53})
    model = workload.model()
    model.load_state_dict(run.weights())
    inputs, labels = workload.dataset("validation").tensors
    predicted = model(inputs).argmax(1)
    expected = {
        "val_f1": ordinary.f1_score(labels, predicted).item(),
        "val_accuracy": (predicted == labels).float().mean().item(),
        "val_loss": torch.nn.functional.cross_entropy(model(inputs), labels).item(),
        "val_in_order": 1,
    }
    assert run.events("evaluated")[-1]["metrics"] == pytest.approx(expected, abs=1e-6)


def test_per_sample_values_without_evaluate_split_name_the_remedy(paceline):
    assert "add a method evaluate_split" in failure_of(paceline, ordinary_file(paceline, "PerSampleOnly"))["message"]


def test_validation_leaves_the_workloads_counts_as_a_plain_loop_would(paceline):
    run = paceline.train(ordinary_file(paceline, "CountsWithEvaluate", ranks=1))
    assert run.values("calls") == list(range(1, 9))
    assert run.values("val_evaluated") == [2.5, 6.5]  # The batch that is tried at launch doesn't count.
    assert run.values("val_training") == [0, 0]


def test_the_call_of_loss_for_val_loss_changes_nothing(paceline):
    run = paceline.train(ordinary_file(paceline, "EvaluatesApart", ranks=1))
    never_validated = paceline.train(ordinary_file(paceline, "EvaluatesApart", ranks=1, eval_every=0))
    assert_same_weights(run.weights(), never_validated.weights(), 0)
    workload = ordinary.EvaluatesApart({})
    model = workload.model().eval()
    model.load_state_dict(run.weights())
    metrics = run.events("evaluated")[-1]["metrics"]
    expected_value = model(workload.dataset("validation").tensors[0]).mean().item()
    assert metrics["val_output"] == pytest.approx(expected_value, abs=1e-6)
    assert metrics["val_loss"] > 0


def test_a_loss_that_cannot_validate_costs_only_val_loss(paceline):
    run = paceline.train(ordinary_file(paceline, "LossNeedsGradients"))
    assert list(run.events("evaluated")[-1]["metrics"]) == ["val_accuracy"]
    [warning] = warnings_of(run)
    assert "There is no val_loss, because loss() fails on a validation batch" in warning


def test_what_loss_logs_in_a_validation_stays_off_the_training_curve(paceline):
    run = paceline.train(ordinary_file(paceline, "Logs"))
    assert (run.values("mode"), run.values("val_mode")) == ([1] * 8, [0] * 2)
