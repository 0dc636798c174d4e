"""Generates training loops with gradient accumulation, whose details are drawn at random from a seed."""

import contextlib
import itertools
import random
from dataclasses import dataclass

import torch
from torch import nn

from support.probing.building_blocks import Expected, loader, model_and_optimizer, prefetched


@dataclass
class Loop:
    """The details of one loop."""

    batch_size: int
    samples: int
    accumulation: int  # The number of batches in a step.
    scaling: str  # What each batch's loss is divided by.
    fetching: str  # "gather" fetches a step's batches before the first is used, and "ahead" prefetches one batch.
    evaluation: str
    peeks: bool  # It fetches a batch from each loader before it trains.
    uses_grad_scaler: bool
    has_teacher: bool
    optimizers: int

    @staticmethod
    def draw(seed: int) -> "Loop":
        rng = random.Random(seed)
        batch_size = rng.choice([5, 7, 8])
        accumulation = rng.randint(1, 4)
        scaling = rng.choice(["none", "by_group", "by_length", "by_fraction", "by_tokens", "by_own_tokens"])
        ways_to_fetch = ["gather", "gather_ahead"]
        if scaling not in ("by_length", "by_fraction", "by_tokens"):  # These need all of a step's batches in advance.
            ways_to_fetch += ["plain", "plain", "ahead"]
        return Loop(
            batch_size=batch_size,
            samples=rng.randint(batch_size * accumulation, batch_size * (3 * accumulation + 1)),
            accumulation=accumulation,
            scaling=scaling,
            fetching=rng.choice(ways_to_fetch),
            evaluation=rng.choice(["none", "epoch", "step", "own_data", "partial", "with_gradients"]),
            peeks=rng.random() < 0.3,
            uses_grad_scaler=rng.random() < 0.3,
            has_teacher=rng.random() < 0.2,
            optimizers=rng.randint(1, 2),
        )


def evaluate(loop: Loop, model: nn.Module, batches: torch.utils.data.DataLoader) -> None:
    for batch in itertools.islice(batches, 2 if loop.evaluation == "partial" else None):
        with contextlib.nullcontext() if loop.evaluation == "with_gradients" else torch.no_grad():
            model(batch)


def token_mask(batch: torch.Tensor) -> torch.Tensor:
    mask = batch > 0
    mask[:, 0] = True
    return mask


def scale_loss(
    loop: Loop, errors: torch.Tensor, mask: torch.Tensor, group: list[torch.Tensor], tokens: torch.Tensor
) -> tuple[torch.Tensor, float]:
    """Returns the tensor to call backward() on, and the batch's loss. The step's loss is the mean of the latter."""
    if loop.scaling == "by_tokens":
        loss = (errors * mask).sum() / tokens
        return loss, loss.item() * len(group)
    if loop.scaling == "by_fraction":
        loss = errors.mean() * (len(errors) / sum(map(len, group)))
        return loss, loss.item() * len(group)
    loss = (errors * mask).sum() / mask.sum() if loop.scaling == "by_own_tokens" else errors.mean()
    divisor = {"by_group": loop.accumulation, "by_length": len(group)}.get(loop.scaling)
    if divisor:
        return loss / divisor, loss.item()
    return loss, loss.item()


def train(loop: Loop) -> Expected:
    expected = Expected()
    model, whole_model_optimizer = model_and_optimizer()
    teacher, _ = model_and_optimizer()
    optimizers = (
        [whole_model_optimizer] if loop.optimizers == 1 else [torch.optim.Adam(model[i].parameters()) for i in (0, 2)]
    )
    del whole_model_optimizer, _  # The probe should see only the optimisers that the loop uses.
    training = loader(loop.samples, loop.batch_size)
    validation = loader(17, loop.batch_size)
    scaler = torch.amp.GradScaler("cpu", enabled=loop.uses_grad_scaler)
    if loop.peeks:
        next(iter(validation))
        kept = iter(training)
        next(kept)
    for _epoch in range(2):
        batches = prefetched(training) if loop.fetching.endswith("ahead") else iter(training)
        for _step in range(0, len(training), loop.accumulation):
            step_batches = itertools.islice(batches, loop.accumulation)
            group = list(step_batches) if loop.fetching.startswith("gather") else []
            tokens = sum(token_mask(batch).sum() for batch in group)
            values = []
            samples = 0
            for batch in group or step_batches:
                with torch.no_grad():
                    target = teacher(batch) if loop.has_teacher else 1
                loss, value = scale_loss(loop, (model(batch) - target).square(), token_mask(batch), group, tokens)
                scaler.scale(loss).backward()
                values.append(value)
                samples += len(batch)
            for optimizer in optimizers:
                scaler.step(optimizer)
            scaler.update()
            model.zero_grad()
            expected.step(sum(values) / len(values), samples)
            if loop.evaluation == "step":
                evaluate(loop, model, validation)
        if loop.evaluation != "none":
            evaluate(loop, model, training if loop.evaluation == "own_data" else validation)
    return expected
