"""Trains a Python workload in one process, with the loop that a PyTorch user would write."""

import math
from dataclasses import dataclass, field

import torch

import paceline
from support.reference import batches

OPTIMIZERS = {
    "sgd": {"type": "sgd", "weight_decay": 0.01},
    "momentum": {"type": "sgd", "momentum": 0.9, "weight_decay": 0.01},
    "adamw": {"type": "adamw", "eps": 1e-3},
}


@dataclass
class Result:
    weights: dict
    losses: list = field(default_factory=list)
    val_losses: dict = field(default_factory=dict)


def make_optimizer(workload, model, training):
    if hasattr(workload, "optimizer"):
        return workload.optimizer(model)
    options = dict(training["optimizer"])
    kind = {"sgd": torch.optim.SGD, "adamw": torch.optim.AdamW}[options.pop("type")]
    return kind(model.parameters(), training["lr"], **options)


def batch_of(dataset, samples):
    return torch.utils.data.default_collate([dataset[sample] for sample in samples])


def validate(workload, model):
    data = workload.dataset("validation")
    batch = batch_of(data, range(len(data)))
    with torch.no_grad():
        if hasattr(workload, "evaluate"):
            workload.evaluate(model.eval(), batch)
        loss = workload.loss(model.eval(), batch).item()
    model.train()
    return loss


def train(workload, training, clip=None):
    """Trains with the `training` section of a run file. Like a run, it validates after each epoch and at the end."""
    torch.manual_seed(42)
    model = workload.model()
    data = workload.dataset("train")
    optimizer = make_optimizer(workload, model, training)
    scheduler = workload.scheduler(optimizer) if hasattr(workload, "scheduler") else None
    batch_size = training["global_batch_size"]
    steps = training["steps"]
    steps_per_epoch = math.ceil(len(data) / batch_size)
    result = Result({})
    for step, samples in enumerate(batches(len(data), batch_size, steps), 1):
        paceline._step = step
        model.zero_grad()
        loss = workload.loss(model, batch_of(data, samples))
        loss.backward()
        if clip:
            torch.nn.utils.clip_grad_norm_(model.parameters(), clip)
        optimizer.step()
        if scheduler:
            scheduler.step()
        result.losses.append(loss.item())
        if step % steps_per_epoch == 0 or step == steps:
            if step == steps:  # The last checkpoint comes before the last validation.
                result.weights = {name: tensor.clone() for name, tensor in model.state_dict().items()}
            result.val_losses[step] = validate(workload, model)
    return result
