"""Runs of the ledger workload, and what they must come to whatever happened on the way."""

import hashlib
import json

import torch

from support.command_line import cpu_ranks
from support.projects import ledger
from support.python_runs import workload_file
from support.reference import batches

SAMPLES, BATCH, RATE = 640, 64, 2**-6
ENDLESS = 1_000_000


def ledger_file(paceline, cluster, name="Ledger", ddp=None, samples=SAMPLES, pause=0.005, **training):
    config = {"signs": str(paceline.folder), "samples": samples, "pause": pause}
    training = {"epochs": ENDLESS, "global_batch_size": BATCH, "eval_every": 7, **training}
    if name == "Ledger":
        training.update(lr=RATE, optimizer="sgd")
    settings = workload_file(paceline, name, config, cluster, {"checkpoint_every": 5, **(ddp or {})}, **training)
    settings["workload"]["runtime"]["workload_factory"] = f"ledger:{name}"
    return settings


def on_this_machine(ranks, **limits):
    return {**cpu_ranks(ranks), **limits}


def finish(paceline, run):
    """Ends an endless run at an epoch's end."""
    paceline("patch", run.path, f"training.epochs={run.status()['epoch'] + 30}")
    paceline("watch", run.path)
    assert run.status()["state"] == "finished"


def unbroken(steps, name):
    workload = getattr(ledger, name)({"pause": 0})
    model, data = workload.model(), workload.dataset("train")
    optimizer = workload.optimizer(model) if name != "Ledger" else torch.optim.SGD(model.parameters(), RATE)
    for batch in batches(SAMPLES, BATCH, steps):
        optimizer.zero_grad()
        workload.loss(model, data[batch]).backward()
        optimizer.step()
    return model.state_dict()


def assert_as_if_unbroken(run, name="Ledger"):
    """Under sync. Returns how far the fitted weights are from those of one process."""
    status, weights = run.status(), run.weights()
    expected = unbroken(status["step"], name)
    times = weights["counts"] * BATCH / RATE
    torch.testing.assert_close(times, (expected["counts"] * BATCH / RATE).round(), atol=0.05, rtol=0)
    assert times.sum().round() == status["samples"]
    torch.testing.assert_close(weights["fit"], expected["fit"], atol=2e-5, rtol=0)
    return (weights["fit"] - expected["fit"]).abs().max().item()


def is_sound(checkpoint):
    """By its own hash, as docs/formats.md has it."""
    data = checkpoint[8:]
    digest = json.loads(data[: int.from_bytes(checkpoint[:8], "little")])["__metadata__"]["sha256"]
    return hashlib.sha256(data.replace(digest.encode(), b"0" * 64, 1)).hexdigest() == digest
