"""Tests validation by steps, and what follows it: early stopping, ReduceLROnPlateau, finish_run() and log_samples()."""

import pytest
import torch

from support.model_parallel import with_model_parallel
from support.python_runs import workload_file
from support.reference import assert_same_weights

pytestmark = pytest.mark.forked_ranks

POLICIES = ["sync", "cadence", "async"]
VALUES = [5, 4, 4.5, 3, 3, 3.5, 3.2, 2, 2, 2, 2, 2]


def scripted_file(paceline, name="Scripted", policy="sync", config=None, **training):
    training = {"steps": 24, "eval_every": 0, "eval_every_steps": 2, **training}
    return workload_file(
        paceline, f"loops:{name}", {"values": VALUES, **(config or {})}, 2, {"policy": policy}, **training
    )


def ending_of(run):
    status = run.status()
    assert status["state"] == "finished"
    assert status["total_steps"] == status["step"]
    assert run.checkpoints()[-1].stem == f"step-{status['step']:08}"
    return status["step"]


def test_validation_comes_by_steps_by_epochs_and_at_the_end(paceline):
    run = paceline.train(workload_file(paceline, "Plain", steps=12, eval_every_steps=5))
    epoch = run.events("ready")[0]["steps_per_epoch"]
    assert [event["step"] for event in run.events("evaluated")] == sorted({5, 10, 12, *range(epoch, 12, epoch)})


@pytest.mark.parametrize("policy", POLICIES)
def test_patience_ends_the_run_and_keeps_the_best(paceline, policy):
    run = paceline.train(scripted_file(paceline, policy=policy, patience=3, keep_checkpoints=1))
    assert ending_of(run) == 14
    assert [path.stem for path in run.checkpoints()] == ["step-00000008", "step-00000014"]
    assert "The run stops early at step 14" in run.output.stdout
    assert "The run stops early at step 14" in paceline("status", run.path).stdout
    assert "--set training.patience=N" in paceline("resume", run.path).stderr


def test_patience_counts_across_a_resume_and_more_of_it_trains_on(paceline):
    run = paceline.train(scripted_file(paceline, patience=3, steps=12))
    paceline("resume", run.path, "--set", "training.steps=24")
    assert ending_of(run) == 14
    paceline("resume", run.path, "--set", "training.patience=4")
    assert ending_of(run) == 24


def test_a_workload_ends_the_run_in_a_validation(paceline):
    settings = scripted_file(paceline, config={"finish_in_validation": 6})
    run = paceline.train(with_model_parallel(settings, stages=2))
    assert ending_of(run) == 6
    assert "The workload ends the run at step 6: good enough" in run.output.stdout


def test_the_batch_that_is_tried_at_launch_cannot_end_the_run(paceline):
    assert ending_of(paceline.train(scripted_file(paceline, config={"finish_in_validation": 0}))) == 24


@pytest.mark.parametrize("policy", POLICIES)
def test_one_rank_ends_the_run_in_training(paceline, policy):
    config = {"finish_from": 5}
    run = paceline.train(scripted_file(paceline, policy=policy, config=config, steps=10**6, eval_every_steps=10**5))
    last_step = ending_of(run)
    assert 5 <= last_step < 1000
    assert [event["step"] for event in run.events("evaluated")] == [last_step]


def plateau_rates():
    optimizer = torch.optim.SGD([torch.zeros(1)], 0.1)
    scheduler = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, factor=0.5, patience=1)
    rates = []
    for value in VALUES:
        rates += [optimizer.param_groups[0]["lr"]] * 2
        scheduler.step(value)
    return rates


@pytest.mark.parametrize("policy", POLICIES)
def test_reduce_lr_on_plateau_follows_the_validations(paceline, policy):
    run = paceline.train(scripted_file(paceline, "Plateau", policy))
    assert run.values("lr") == pytest.approx(plateau_rates())
    assert len(set(run.values("lr"))) > 2


@pytest.mark.parametrize("first_steps", [8, 10, 12])
def test_the_plateau_schedule_resumes_as_if_unbroken(paceline, first_steps):
    scheduler = {"type": "plateau", "gamma": 0.5, "patience": 1}
    run = paceline.train(scripted_file(paceline, steps=first_steps, lr=0.1, optimizer="sgd", scheduler=scheduler))
    paceline("resume", run.path, "--set", "training.steps=24")
    assert run.values("lr") + run.values("lr", attempt=2) == pytest.approx(plateau_rates())


def test_the_plateau_schedule_starts_afresh_with_another_metric(paceline):
    scheduler = {"type": "plateau", "gamma": 0.5, "patience": 0}
    settings = scripted_file(paceline, config={"values": [5, 1, 2, 3, 4]}, steps=4, lr=0.1, scheduler=scheduler)
    run = paceline.train(settings)
    paceline("resume", run.path, "--set", "training.steps=10", "--set", "training.best_mode=max")
    assert run.values("lr", attempt=2) == pytest.approx([0.1] * 6)


def test_a_plateau_mode_that_contradicts_the_metric_is_refused(paceline):
    run = paceline.train(scripted_file(paceline, "Plateau", config={"mode": "max"}), status=1)
    assert "has the mode max, which doesn't suit training.best_metric" in run.status()["incidents"][-1]["message"]


def test_samples_are_logged_once_at_the_start_and_after_each_validation(paceline):
    training = {"steps": 6, "eval_every": 0, "eval_every_steps": 3}
    run = paceline.train(workload_file(paceline, "loops:Showing", **training))
    assert (run.path / "work/shown").read_text().splitlines() == [f"{step} False False" for step in (0, 3, 6)]
    assert_same_weights(
        run.weights(), paceline.train(workload_file(paceline, "loops:NotShowing", **training)).weights()
    )
