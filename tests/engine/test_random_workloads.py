"""Draws random combinations of a workload's habits, layouts and optimisers, and compares each run with a plain loop.

projects/habits.py defines the habits. PACELINE_TEST_SEEDS=100-199 draws other combinations.
"""

import os
import random

import pytest

from support import plain_loop
from support.model_parallel import with_model_parallel
from support.projects import habits
from support.python_runs import workload_file
from support.reference import assert_same_weights

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]

FIRST_SEED, LAST_SEED = map(int, os.environ.get("PACELINE_TEST_SEEDS", "0-23").split("-"))
STEPS = 11
LAYOUTS = ["sync", "pipeline", "cadence", "sync", "interleaved", "async", "sync", "pipeline_replicas"]
STORAGE = ["clone_once", "clone_always", "transpose_memory", "leave_gaps", "one_vector"]
VALUES = ["clip_weights", "shrink_weights", "moving_average", "shrink_in_evaluate", "tied", "cool", "leak"]
FLAGS = ["unfreeze", "unfreeze_in_evaluate", "freeze", "alternate"]
HOOKS = ["clamp_hook", "scale_hook", "normalise_hook", "step_hook", "remove_hooks", "second_backward"]
# A mean of weights after a step equals a step by the mean gradient only where the update is linear in the gradient.
NOT_LINEAR = {"clamp_hook", "normalise_hook", "step_hook"}


def draw_habits(rng, layout, name):
    """Returns some habits that suit the layout and each other, each with the step at which it begins."""
    chosen = [rng.choice(kind) for kind in (STORAGE, VALUES, VALUES, FLAGS, FLAGS, HOOKS, HOOKS)]
    if name in ("OwnOptimizer", "Scheduled"):
        chosen.append(rng.choice(["add_group", "rate_by_hand", "rate_in_step"]))
    drawn = {habit: rng.randint(1, 7) for habit in chosen}
    refused = set()
    if layout == "cadence":
        refused |= NOT_LINEAR
    if "pipeline" in layout or layout == "interleaved" or drawn.keys() & set(HOOKS[:4]):
        refused.add("second_backward")
    if drawn.keys() & set(HOOKS[:3]):
        # A hook can't be registered on a frozen weight, so it couldn't be registered again after a resume either.
        refused |= {"freeze", "tied"}
    return {habit: step for habit, step in drawn.items() if habit not in refused}


def draw_run(paceline, seed):
    """Returns a run's settings, the same workload for the plain loop, and a step at which to resume, or None."""
    rng = random.Random(seed)
    layout = LAYOUTS[seed % len(LAYOUTS)]
    name = rng.choice(["Habits", "Evaluating", "Evaluating", "OwnOptimizer", "Scheduled"])
    config = {"habits": draw_habits(rng, layout, name), "samples": rng.choice([48, 51, 53])}
    training = {"steps": STEPS, "grad_accumulation": rng.choice([1, 1, 2])}
    if name in ("Habits", "Evaluating"):
        optimizer = rng.choice(["sgd", "momentum"] + ([] if layout == "cadence" else ["adamw"]))
        training.update(optimizer=plain_loop.OPTIMIZERS[optimizer], lr=0.01 if optimizer == "adamw" else 0.1)
    ranks = 2
    ddp = {"max_grad_norm": rng.choice([None, 0.3])}
    if layout == "sync":
        ranks = rng.choice([2, 3])
        ddp["partition_ratios"] = [rng.choice([1, 2, 9]) for _ in range(ranks)]
    elif layout == "cadence":
        config["samples"] = 48
        ddp = {"policy": "cadence", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0}
    elif layout == "async":
        ranks = 1
        ddp.update(policy="async", max_anchor=2)
        config["samples"] = 48
    elif layout != "interleaved":
        ranks = 3 if layout == "pipeline" else 4
    settings = workload_file(paceline, f"habits:{name}", config, ranks, ddp, **training)
    if layout == "interleaved":
        settings = with_model_parallel(settings, stages=4, micro_batches=2, schedule="interleaved")
    elif "pipeline" in layout:
        settings = with_model_parallel(
            settings, stages=3 if layout == "pipeline" else 2, micro_batches=rng.choice([1, 2])
        )
    return settings, getattr(habits, name)(config), rng.choice([None, rng.randint(2, STEPS - 2)])


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_a_run_equals_the_plain_loop(paceline, seed):
    settings, workload, resume_step = draw_run(paceline, seed)
    print(settings, "resumed at", resume_step)
    run = paceline.train(settings, "--set", f"training.steps={resume_step or STEPS}")
    if resume_step:
        paceline("resume", run.path, "--set", f"training.steps={STEPS}")
    plain = plain_loop.train(workload, settings["training"], settings["ddp"].get("max_grad_norm"))
    assert list(run.metric("loss").values()) == pytest.approx(plain.losses, abs=2e-5)
    val_losses = run.metric("val_loss")
    assert {step: val_losses[step] for step in plain.val_losses} == pytest.approx(plain.val_losses, abs=2e-5)
    assert_same_weights(run.weights(), plain.weights, 2e-5)
    assert run.incidents() == []
