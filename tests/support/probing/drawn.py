"""A loop that accumulates gradients, with habits drawn from a seed."""

import contextlib
import itertools
import random
from dataclasses import dataclass

import torch
from torch import nn

from support.probing.parts import Truth, learner, loader, prefetched


@dataclass
class Loop:
    batch_size: int
    samples: int
    group: int
    scaling: str
    fetching: str
    evaluation: str
    peeks: bool
    scales: bool
    has_teacher: bool
    optimizers: int

    @staticmethod
    def draw(seed: int) -> "Loop":
        chance = random.Random(seed)
        batch_size, group = chance.choice([5, 7, 8]), chance.randint(1, 4)
        scaling = chance.choice(["none", "by_group", "by_length", "by_fraction", "by_tokens", "by_own_tokens"])
        needs_group = scaling in ("by_length", "by_fraction", "by_tokens")
        return Loop(
            batch_size,
            chance.randint(batch_size * group, batch_size * (3 * group + 1)),
            group,
            scaling,
            chance.choice(["gather", "gather_ahead"] + ([] if needs_group else ["plain", "plain", "ahead"])),
            chance.choice(["none", "epoch", "step", "own_data", "partial", "with_gradients"]),
            chance.random() < 0.3,
            chance.random() < 0.3,
            chance.random() < 0.2,
            chance.randint(1, 2),
        )


def evaluate(loop: Loop, model: nn.Module, batches: torch.utils.data.DataLoader) -> None:
    for batch in itertools.islice(batches, 2 if loop.evaluation == "partial" else None):
        with contextlib.nullcontext() if loop.evaluation == "with_gradients" else torch.no_grad():
            model(batch)


def tokens_of(batch: torch.Tensor) -> torch.Tensor:
    mask = batch > 0
    mask[:, 0] = True
    return mask


def losses_of(
    loop: Loop, errors: torch.Tensor, mask: torch.Tensor, group: list[torch.Tensor], tokens: torch.Tensor
) -> tuple[torch.Tensor, float]:
    """What the backward pass starts from, and what the step's loss is the mean of."""
    if loop.scaling == "by_tokens":
        loss = (errors * mask).sum() / tokens
        return loss, loss.item() * len(group)
    if loop.scaling == "by_fraction":
        loss = errors.mean() * (len(errors) / sum(map(len, group)))
        return loss, loss.item() * len(group)
    loss = (errors * mask).sum() / mask.sum() if loop.scaling == "by_own_tokens" else errors.mean()
    divisor = {"by_group": loop.group, "by_length": len(group)}.get(loop.scaling)
    return loss / divisor if divisor else loss, loss.item()


def train(loop: Loop) -> Truth:
    truth, (model, whole), (teacher, _) = Truth(), learner(), learner()
    optimizers = [whole] if loop.optimizers == 1 else [torch.optim.Adam(model[i].parameters()) for i in (0, 2)]
    del whole, _
    training, validation = loader(loop.samples, loop.batch_size), loader(17, loop.batch_size)
    scaler = torch.amp.GradScaler("cpu", enabled=loop.scales)
    if loop.peeks:
        next(iter(validation))
        kept = iter(training)
        next(kept)
    for _epoch in range(2):
        batches = prefetched(training) if loop.fetching.endswith("ahead") else iter(training)
        for _step in range(0, len(training), loop.group):
            pieces = itertools.islice(batches, loop.group)
            group = list(pieces) if loop.fetching.startswith("gather") else []
            tokens = sum(tokens_of(batch).sum() for batch in group)
            values, samples = [], 0
            for batch in group or pieces:
                with torch.no_grad():
                    target = teacher(batch) if loop.has_teacher else 1
                loss, value = losses_of(loop, (model(batch) - target).square(), tokens_of(batch), group, tokens)
                scaler.scale(loss).backward()
                values.append(value)
                samples += len(batch)
            for optimizer in optimizers:
                scaler.step(optimizer)
            scaler.update()
            model.zero_grad()
            truth.step(sum(values) / len(values), samples)
            if loop.evaluation == "step":
                evaluate(loop, model, validation)
        if loop.evaluation != "none":
            evaluate(loop, model, training if loop.evaluation == "own_data" else validation)
    return truth
