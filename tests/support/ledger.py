"""Builds run files for the workload in projects/ledger.py, and checks its results.

That workload's weights count how often each sample was trained, so they show whether a fault lost or repeated any.
"""

import hashlib
import json

import torch

from support.command_line import cpu_ranks
from support.projects import ledger
from support.python_runs import workload_file
from support.reference import batches

SAMPLES = 640
BATCH_SIZE = 64
LEARNING_RATE = 2**-6
ENDLESS_EPOCHS = 1_000_000


def ledger_file(paceline, cluster, name="Ledger", ddp=None, samples=SAMPLES, pause=0.005, **training):
    """Returns the settings of an endless run. Each batch takes `pause` seconds."""
    config = {"triggers": str(paceline.folder), "samples": samples, "pause": pause}
    training = {"epochs": ENDLESS_EPOCHS, "global_batch_size": BATCH_SIZE, "eval_every": 7, **training}
    if name == "Ledger":
        training.update(lr=LEARNING_RATE, optimizer="sgd")
    ddp = {"checkpoint_every": 5, **(ddp or {})}
    return workload_file(paceline, f"ledger:{name}", config, cluster, ddp, **training)


def local_cluster(ranks, **limits):
    return {**cpu_ranks(ranks), **limits}


def finish_run(paceline, run):
    """Patches an endless run so that it ends with an epoch, and waits for that."""
    paceline("patch", run.path, f"training.epochs={run.status()['epoch'] + 30}")
    paceline("watch", run.path)
    assert run.status()["state"] == "finished"


def reference_weights(steps, name):
    """Returns the weights after `steps` steps in one process of plain PyTorch."""
    workload = getattr(ledger, name)({"pause": 0})
    model = workload.model()
    data = workload.dataset("train")
    optimizer = workload.optimizer(model) if name != "Ledger" else torch.optim.SGD(model.parameters(), LEARNING_RATE)
    for batch in batches(SAMPLES, BATCH_SIZE, steps):
        optimizer.zero_grad()
        workload.loss(model, data[batch]).backward()
        optimizer.step()
    return model.state_dict()


def assert_matches_uninterrupted_run(run, name="Ledger"):
    """Compares a run under `sync` with one process. Returns the largest difference between their fitted weights."""
    status = run.status()
    weights = run.weights()
    expected = reference_weights(status["step"], name)
    times_trained = weights["counts"] * BATCH_SIZE / LEARNING_RATE
    torch.testing.assert_close(
        times_trained, (expected["counts"] * BATCH_SIZE / LEARNING_RATE).round(), atol=0.05, rtol=0
    )
    assert times_trained.sum().round() == status["samples"]
    torch.testing.assert_close(weights["fit"], expected["fit"], atol=2e-5, rtol=0)
    return (weights["fit"] - expected["fit"]).abs().max().item()


def has_valid_hash(checkpoint):
    """Verifies a checkpoint's bytes against the hash in its header, as docs/formats.md describes."""
    data = checkpoint[8:]
    digest = json.loads(data[: int.from_bytes(checkpoint[:8], "little")])["__metadata__"]["sha256"]
    return hashlib.sha256(data.replace(digest.encode(), b"0" * 64, 1)).hexdigest() == digest
