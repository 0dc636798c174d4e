"""Tests that after an exception, or a value that isn't finite, the last good step is saved."""

import pytest

from support.command_line import run_file
from support.fragile_runs import fragile_file, plain_weights, saved_steps
from support.model_parallel import with_model_parallel
from support.models import FLATTEN, linear
from support.reference import assert_same_weights

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


@pytest.mark.parametrize(
    ("fault", "ranks", "config_extras"),
    [
        ("raise_at", 2, {"rank": 1}),
        ("raise_at", 2, {"rank": 0, "own_optimizer": True}),
        ("raise_at", 1, {"batch_norm": True}),
        ("nan_at", 2, {"rank": 1, "own_optimizer": True}),
        ("nan_input_at", 1, {"batch_norm": True}),
        ("infinity_at", 2, {"rank": 1}),
        ("optimizer_fails_at", 1, {"own_optimizer": True}),
    ],
)
def test_the_step_before_a_fault_is_saved_and_resumes_as_if_uninterrupted(paceline, fault, ranks, config_extras):
    cure = paceline.folder / "cure"
    run = paceline.train(fragile_file(paceline, {fault: 13, "cure": str(cure), **config_extras}, ranks), status=1)
    [incident] = [entry for entry in run.status()["incidents"] if entry["fatal"]]
    assert incident["rank"] == config_extras.get("rank", 0)
    assert saved_steps(run.path) == [[12], [12]]
    assert "paceline resume" in run.output.stdout
    variant = {key: config_extras.get(key, False) for key in ("own_optimizer", "batch_norm")}
    assert_same_weights(run.weights(), plain_weights(12, **variant))
    cure.touch()
    paceline("resume", run.path)
    assert_same_weights(run.weights(), plain_weights(20, **variant))


def test_the_workloads_state_does_not_keep_the_nan_of_the_step_that_failed(paceline):
    cure = paceline.folder / "cure"
    run = paceline.train(fragile_file(paceline, {"nan_input_at": 13, "cure": str(cure)}, 1), status=1)
    assert run.status()["step"] == 13
    cure.touch()
    assert "state_dict()['mean_loss']. They start afresh" in paceline("resume", run.path).stdout
    assert "mean_loss 0.0" in (run.path / "attempts/2/rank-0.log").read_text()


def test_batch_statistics_that_overflow_do_not_keep_the_weights_from_being_saved(paceline):
    cure = paceline.folder / "cure"
    config = {"huge_input_at": 13, "batch_norm": True, "cure": str(cure)}
    run = paceline.train(fragile_file(paceline, config, 1, epochs=2), status=1)
    assert "The buffer 1.running_var is not finite" in run.output.stderr
    assert saved_steps(run.path)[0] == [20]
    assert all(tensor.isfinite().all() for tensor in run.weights().values())
    cure.touch()
    paceline("resume", run.path)


def test_loss_scaling_does_not_carry_a_run_past_a_loss_that_is_not_finite(paceline):
    settings = fragile_file(paceline, {"nan_at": 13, "rank": 1}, precision="fp16")
    failed = paceline.train(settings, status=1)
    uninterrupted = paceline.train(fragile_file(paceline, precision="fp16", steps=12))
    assert saved_steps(failed.path)[0] == [12]
    assert_same_weights(failed.weights(), uninterrupted.weights(), 0)


def test_an_optimiser_that_stops_half_way_leaves_no_checkpoint_of_that_step(paceline):
    config = {"own_optimizer": True, "optimizer_fails_at": 13, "half_way": True}
    run = paceline.train(fragile_file(paceline, config, 1, checkpoint_every_steps=5), status=1)
    assert saved_steps(run.path)[0] == [5, 10]


@pytest.mark.parametrize("policy", ["cadence", "async"])
@pytest.mark.parametrize("fault", ["raise_at", "nan_at"])
def test_local_sgd_saves_its_last_average(paceline, policy, fault):
    ddp = {"policy": policy, "anchor": 2, "max_anchor": 2, "partition_ratios": [1, 1]}
    cure = paceline.folder / "cure"
    run = paceline.train(fragile_file(paceline, {fault: 13, "rank": 1, "cure": str(cure)}, ddp=ddp), status=1)
    step = saved_steps(run.path)[0][-1]
    # Under async, the last round's average may not have arrived yet.
    assert step in ((12,) if policy == "cadence" else (10, 12))
    if policy == "cadence":
        assert_same_weights(run.weights(), paceline.train(fragile_file(paceline, ddp=ddp, steps=12)).weights(), 0)
    cure.touch()
    paceline("resume", run.path)
    assert (run.status()["samples"], run.events("ready", attempt=2)[0]["step"]) == (240, step)
    assert all(tensor.isfinite().all() for tensor in run.weights().values())


@pytest.mark.parametrize(("fault", "own_optimizer"), [("raise_at", True), ("nan_at", False)])
def test_the_stages_of_a_pipeline_save_together(paceline, fault, own_optimizer):
    config = {fault: 13, "rank": 1, "own_optimizer": own_optimizer}
    run = paceline.train(with_model_parallel(fragile_file(paceline, config), stages=2, micro_batches=1), status=1)
    assert saved_steps(run.path)[0] == [12]
    assert_same_weights(run.weights(), plain_weights(12, own_optimizer))


def test_a_built_in_model_that_blows_up_is_saved_at_the_step_before(paceline, fashion):
    settings = {"layers": [FLATTEN, linear(10)], "loss": "mse", "lr": 5, "eval_every": 0}
    failed = paceline.train(run_file(fashion, steps=200, ddp={"checkpoint_every": 0}, **settings), status=1)
    [step] = saved_steps(failed.path)[0]
    assert f"not finite at step {step + 1}." in failed.output.stderr
    assert_same_weights(failed.weights(), paceline.train(run_file(fashion, steps=step, **settings)).weights(), 0)


def test_a_fault_in_validation_shows_at_launch_and_in_check(paceline):
    settings = fragile_file(paceline, {"validation_fails_at": 1})
    run = paceline.train(settings, status=1)
    assert "A validation batch was tried before training, and failed. KeyError" in run.output.stderr
    assert run.status()["step"] == 0
    assert "KeyError" in paceline("check", paceline.write(settings)[0], status=1).stdout


@pytest.mark.parametrize("checkpoint_every", [1, 0])
def test_a_later_fault_in_validation_keeps_the_epoch(paceline, checkpoint_every):
    settings = fragile_file(paceline, {"validation_fails_at": 2}, ddp={"checkpoint_every": checkpoint_every}, epochs=2)
    run = paceline.train(settings, status=1)
    assert saved_steps(run.path) == [[20], [20]]
    assert_same_weights(run.weights(), plain_weights(20))


def test_state_that_cannot_be_saved_shows_in_check_and_does_not_cost_the_weights(paceline):
    settings = fragile_file(paceline, {"unpicklable": True}, 1)
    assert "lambda" in paceline("check", paceline.write(settings)[0], status=1).stdout
    run = paceline.train(settings, status=1)
    assert_same_weights(run.weights(), plain_weights(20))
