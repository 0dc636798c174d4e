"""Draws combinations of habits, layouts and optimisers, and compares each run with a plain loop in one process.

PACELINE_TEST_SEEDS=100-199 draws others.
"""

import os
import random

import pytest

from support import plain_loop
from support.divided import divided
from support.projects import habits
from support.python_runs import workload_file
from support.reference import assert_same_weights

FIRST_SEED, LAST_SEED = map(int, os.environ.get("PACELINE_TEST_SEEDS", "0-23").split("-"))
STEPS = 11
LAYOUTS = ["sync", "pipeline", "cadence", "sync", "interleaved", "async", "sync", "pipeline_replicas"]
STORAGE = ["clone_once", "clone_always", "transpose_memory", "leave_gaps", "one_vector"]
VALUES = ["clip_weights", "shrink_weights", "moving_average", "shrink_in_evaluate", "tied", "cool", "leak"]
FLAGS = ["unfreeze", "unfreeze_in_evaluate", "freeze", "alternate"]
HOOKS = ["clamp_hook", "scale_hook", "normalise_hook", "step_hook", "remove_hooks", "second_backward"]
# A mean of weights after a step equals a step by the mean gradient only where the update is linear in the gradient.
NOT_LINEAR = {"clamp_hook", "normalise_hook", "step_hook"}


def draw_habits(chance, layout, name):
    chosen = [chance.choice(kind) for kind in (STORAGE, VALUES, VALUES, FLAGS, FLAGS, HOOKS, HOOKS)]
    chosen += (
        [chance.choice(["add_group", "rate_by_hand", "rate_in_step"])] if name in ("OwnOptimizer", "Scheduled") else []
    )
    drawn = {habit: chance.randint(1, 7) for habit in chosen}
    refused = NOT_LINEAR if layout == "cadence" else set()
    if "pipeline" in layout or layout == "interleaved" or drawn.keys() & set(HOOKS[:4]):
        refused = refused | {"second_backward"}
    # A hook can't be registered on a frozen weight, so it couldn't be registered again after a resume either.
    refused = refused | ({"freeze", "tied"} if drawn.keys() & set(HOOKS[:3]) else set())
    return {habit: step for habit, step in drawn.items() if habit not in refused}


def draw_run(paceline, seed):
    chance = random.Random(seed)
    layout = LAYOUTS[seed % len(LAYOUTS)]
    name = chance.choice(["Habits", "Evaluating", "Evaluating", "OwnOptimizer", "Scheduled"])
    config = {"habits": draw_habits(chance, layout, name), "samples": chance.choice([48, 51, 53])}
    training = {"steps": STEPS, "grad_accumulation": chance.choice([1, 1, 2])}
    if name in ("Habits", "Evaluating"):
        optimizer = chance.choice(["sgd", "momentum"] + ([] if layout == "cadence" else ["adamw"]))
        training.update(optimizer=plain_loop.OPTIMIZERS[optimizer], lr=0.01 if optimizer == "adamw" else 0.1)
    ranks, ddp = 2, {"max_grad_norm": chance.choice([None, 0.3])}
    if layout == "sync":
        ranks = chance.choice([2, 3])
        ddp["partition_ratios"] = [chance.choice([1, 2, 9]) for _ in range(ranks)]
    elif layout == "cadence":
        config["samples"] = 48
        ddp = {"policy": "cadence", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0}
    elif layout == "async":
        ranks, ddp["policy"], ddp["max_anchor"] = 1, "async", 2
        config["samples"] = 48
    elif layout != "interleaved":
        ranks = 3 if layout == "pipeline" else 4
    settings = workload_file(paceline, f"habits:{name}", config, ranks, ddp, **training)
    if layout == "interleaved":
        settings = divided(settings, stages=4, micro=2, schedule="interleaved")
    elif "pipeline" in layout:
        settings = divided(settings, stages=3 if layout == "pipeline" else 2, micro=chance.choice([1, 2]))
    return settings, getattr(habits, name)(config), chance.choice([None, chance.randint(2, STEPS - 2)])


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_a_run_equals_the_plain_loop(paceline, seed):
    settings, workload, stop = draw_run(paceline, seed)
    print(settings, "resumed at", stop)
    run = paceline.train(settings, "--set", f"training.steps={stop or STEPS}")
    if stop:
        paceline("resume", run.path, "--set", f"training.steps={STEPS}")
    plain = plain_loop.train(workload, settings["training"], settings["ddp"].get("max_grad_norm"))
    assert list(run.metric("loss").values()) == pytest.approx(plain.losses, abs=2e-5)
    val_losses = run.metric("val_loss")
    assert {step: val_losses[step] for step in plain.val_losses} == pytest.approx(plain.val_losses, abs=2e-5)
    assert_same_weights(run.weights(), plain.weights, 2e-5)
    assert run.incidents() == []
