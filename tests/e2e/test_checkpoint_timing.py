"""Tests when checkpoints are saved: at time intervals, on a stop, on SIGTERM, and at the best validation."""

import itertools
import json
import os
import signal
import subprocess

import pytest

from support.command_line import PROGRAM, parent_of, wait_for
from support.fragile_runs import exported, fragile_file, plain_weights, saved_steps
from support.model_parallel import with_model_parallel
from support.reference import assert_same_weights

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]

SLOW = {"samples": 240_000, "step_seconds": 0.02}


def wait_until_over(run):
    return wait_for(lambda: (status := run.status())["state"] not in ("starting", "running") and status)


@pytest.mark.parametrize("policy", ["sync", "cadence"])
def test_timed_checkpoints_are_saved_within_an_epoch(paceline, policy):
    settings = fragile_file(paceline, SLOW, ddp={"policy": policy}, checkpoint_every_minutes=0.01)
    run = paceline.start(settings)
    saves = wait_for(lambda: len(events := run.events("checkpoint")) >= 3 and events)
    assert all(later["seconds"] - earlier["seconds"] >= 0.6 for earlier, later in itertools.pairwise(saves))


def test_a_run_whose_only_rank_is_killed_resumes_from_a_timed_checkpoint(paceline):
    config = {"step_seconds": 0.1, "kill_at": 15}
    run = paceline.train(fragile_file(paceline, config, 1, checkpoint_every_minutes=0.004))
    assert run.events("ready", attempt=2)[0]["step"] > 0
    assert_same_weights(run.weights(), plain_weights(20))


@pytest.mark.parametrize("ddp", [{}, {"checkpoint_every": 5}])
def test_a_rank_that_is_killed_in_its_first_validation_has_saved(paceline, ddp):
    settings = fragile_file(paceline, {"validation_kills": True}, 1, ddp, epochs=3)
    settings["cluster"]["max_restarts"] = 0
    run = paceline.train(settings, status=1)
    assert_same_weights(exported(run, "last"), plain_weights(20))


@pytest.mark.parametrize("recipients", ["everyone", "one rank", "everyone and the loaders"])
def test_sigterm_saves_and_stops(paceline, recipients):
    run = paceline.start(fragile_file(paceline, SLOW, loader_workers=int("loaders" in recipients)))
    status = run.status()
    ranks = [rank["pid"] for rank in status["ranks"]]
    if recipients == "one rank":
        os.kill(ranks[1], signal.SIGTERM)
    else:
        for pid in (status["supervisor_pid"], parent_of(ranks[0])):
            os.kill(pid, signal.SIGTERM)
        for pid in ranks:
            os.killpg(pid, signal.SIGTERM)
    ended = wait_until_over(run)
    assert (ended["state"], ended["attempt"]) == ("stopped", 1), ended["incidents"]
    assert saved_steps(run.path)[0][-1] == ended["step"] >= status["step"]


def test_sigterm_to_the_command_that_follows_a_run_saves_and_stops(paceline):
    path, run = paceline.write(fragile_file(paceline, SLOW, 1))
    command = [PROGRAM, "run", path, "--out", run.path]
    with subprocess.Popen(command, env=paceline.env, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL) as process:
        wait_for((run.path / "supervisor.journal").exists)
        run.wait_for_step(5)
        process.terminate()
        assert process.wait(60) == 0
    assert saved_steps(run.path)[0] == [run.status()["step"]]


@pytest.mark.parametrize("layout", ["replicas", "pipeline"])
def test_stop_abandons_a_validation_and_resume_makes_up_for_it(paceline, layout):
    settings = fragile_file(paceline, {"validation_samples": 6000, "validation_seconds": 0.5})
    run = paceline.train(with_model_parallel(settings, stages=2) if layout == "pipeline" else settings, "--detach")
    wait_for(lambda: "evaluating" in [rank["state"] for rank in run.status()["ranks"]])
    assert "stopped at step 20" in paceline("stop", run.path).stdout
    assert saved_steps(run.path)[0] == [20]
    assert run.events("evaluated") == []
    # The resumed ranks train no batch, and so they validate at full speed.
    paceline("resume", run.path)
    assert run.status()["state"] == "finished"
    assert list(run.metric("val_loss")) == [20]
    assert_same_weights(run.weights(), plain_weights(20))


def test_stop_fails_if_the_ranks_could_not_save(paceline):
    run = paceline.start(fragile_file(paceline, SLOW, 1))
    (run.path / "checkpoints").write_text("in the way")
    paceline("stop", run.path, status=1)


def test_check_times_a_save(paceline):
    preflight = json.loads(paceline("check", paceline.write(fragile_file(paceline, ranks=1))[0], "--json").stdout)
    weights_and_momenta = 8 * sum(tensor.numel() for tensor in plain_weights(0).values())
    assert preflight["checkpoint"]["bytes"] > weights_and_momenta
    assert preflight["checkpoint"]["seconds"] > 0


SCORES = [5, 1, 3, 9, 4, 6, 7]


@pytest.mark.parametrize(
    ("training", "ddp", "best"),
    [({}, {}, 40), ({"best_metric": "accuracy"}, {}, 80), ({"best_mode": "max"}, {"checkpoint_every": 0}, 80)],
)
def test_the_best_checkpoint_is_never_pruned(paceline, training, ddp, best):
    run = paceline.train(fragile_file(paceline, {"scores": SCORES}, 1, ddp, epochs=7, keep_checkpoints=1, **training))
    assert saved_steps(run.path) == [[best, 140], [best, 140]]
    assert run.status()["best"]["step"] == best
    assert f"Step {best} has the best" in run.output.stdout
    assert_same_weights(exported(run, "best"), plain_weights(best), 1e-4)
    assert_same_weights(exported(run, "last"), run.weights(), 0)
    assert_same_weights(exported(run, best), exported(run, "best"), 0)
    refusal = paceline("export", run.path, "--as", "model", "--checkpoint", 60, "-o", "m.pt", status=2).stderr
    assert f"Choose one of these: {best}, 140." in refusal


def test_the_best_comes_from_an_ssh_host_and_outlasts_a_resume(paceline, sshd):
    sshd.preinstall()
    cluster = sshd.cluster(remote_first=True)
    run = paceline.train(fragile_file(paceline, {"scores": SCORES}, cluster, epochs=7, keep_checkpoints=1))
    assert saved_steps(run.path) == [[40, 140], [40, 140]]
    paceline(
        "resume", run.path, "--set", "training.epochs=9", "--set", "workload.runtime.workload_config={scores: [2, 3]}"
    )
    assert saved_steps(run.path) == [[40, 180], [40, 180]]


def test_without_a_validation_loss_the_best_goes_by_another_metric(paceline):
    config = {"scores": SCORES, "metrics": ["sharpness", "accuracy"], "loss_only_trains": True}
    run = paceline.train(fragile_file(paceline, config, 1, epochs=7, keep_checkpoints=1))
    assert saved_steps(run.path)[0] == [80, 140]
    assert run.status()["best"] == {"step": 80, "metric": "val_accuracy", "value": 9}


def test_a_metric_without_a_clear_direction_needs_one_and_a_missing_one_is_named(paceline):
    settings = fragile_file(paceline, ranks=1, best_metric="val_sharpness")
    assert "training.best_mode" in paceline.train(settings, status=2).output.stderr
    run = paceline.train(fragile_file(paceline, ranks=1, best_metric="val_f1"))
    assert "one of these: val_accuracy, val_loss" in run.output.stdout
    assert run.status()["best"] is None
