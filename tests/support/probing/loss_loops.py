"""Training loops that differ in how they scale and accumulate their losses. The probe must find each step's loss."""

import itertools
from collections.abc import Callable
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from support.probing.building_blocks import Expected, loader, loss_of, model_and_optimizer, training_loop, update


def train_accumulating(
    batches: Any, length: int, losses_of: Callable[..., tuple[torch.Tensor, torch.Tensor]]
) -> Expected:
    """Accumulates `length` batches in each step.

    `losses_of` takes the model's output. It returns the tensor to call backward() on, and the batch's loss. The step's
    loss is the mean of the latter.
    """
    expected = Expected()
    model, optimizer = model_and_optimizer()
    batches = iter(batches)
    while group := list(itertools.islice(batches, length)):
        optimizer.zero_grad()
        values = []
        for batch in group:
            loss, value = losses_of(model(batch))
            loss.backward()
            values.append(value)
        optimizer.step()
        expected.step(torch.stack(values).mean(), sum(map(len, group)))
    return expected


@training_loop
def an_epoch_shorter_than_a_group() -> Expected:
    return train_accumulating(loader(), 8, lambda out: (out.square().mean() / 8, out.square().mean()))


def train_on_summed_losses(chunk_loss: Callable[[torch.Tensor], torch.Tensor]) -> Expected:
    """Accumulates four batches, whose losses add up to the step's loss."""
    return train_accumulating(loader(32), 4, lambda out: (chunk_loss(out), 4 * chunk_loss(out)))


@training_loop
def a_penalty_after_the_division() -> Expected:
    return train_on_summed_losses(lambda out: out.square().mean() / 4 + 0.01 * out.abs().mean())


@training_loop
def a_mean_after_the_division() -> Expected:
    return train_on_summed_losses(lambda out: (out.square() / 4).mean())


@training_loop
def weighted_terms_without_a_division() -> Expected:
    return train_accumulating(loader(32), 4, lambda out: (0.25 * out.square().mean() + 0.75 * out.abs().mean(),) * 2)


@training_loop
def sums_over_each_batch() -> Expected:
    return train_accumulating(loader(48, 8), 3, lambda out: (out.square().sum() / 8,) * 2)


@training_loop
def sums_over_a_mask_of_fixed_size() -> Expected:
    mask = torch.arange(6).expand(4, 6) < 4
    return train_accumulating(loader(24), 3, lambda out: ((out.square() * mask).sum() / mask.sum(),) * 2)


@training_loop
def sums_over_the_whole_group() -> Expected:
    labels = torch.arange(4)
    return train_accumulating(
        loader(24), 3, lambda out: (cross_entropy(out, labels, reduction="sum") / 12, cross_entropy(out, labels))
    )


@training_loop
def a_weight_that_is_part_of_the_loss() -> Expected:
    return train_accumulating(loader(24), 3, lambda out: (0.1 * out.square().mean(),) * 2)


@training_loop
def micro_batches_cut_from_a_batch() -> Expected:
    expected = Expected()
    model, optimizer = model_and_optimizer()
    for index, batch in enumerate(loader(48, 12)):
        optimizer.zero_grad()
        values = []
        for part in batch.chunk(3):
            values.append(loss_of(model, part))
            (values[-1] / 3 if index % 2 else values[-1]).backward()
        optimizer.step()
        expected.step(torch.stack(values).mean(), len(batch))
    return expected


@training_loop
def one_backward_pass_for_several_batches() -> Expected:
    expected = Expected()
    model, optimizer = model_and_optimizer()
    losses = []
    for batch in loader(24):
        losses.append(loss_of(model, batch))
        if len(losses) == 3:
            expected.step(update(optimizer, sum(losses) / 3), 12)
            losses = []
    return expected


@training_loop
def an_overflow_that_skips_a_step() -> Expected:
    expected = Expected()
    model, optimizer = model_and_optimizer()
    scaler = torch.amp.GradScaler("cpu", init_scale=2.0**127)
    for batch in loader():
        optimizer.zero_grad()
        loss = (model(batch) - 100).square().mean()
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        expected.step(loss, len(batch))
    assert 2.0**121 < scaler.get_scale() < 2.0**127
    return expected


@training_loop
def adversarial_examples() -> Expected:
    expected = Expected()
    model, optimizer = model_and_optimizer()

    def attack(batch: torch.Tensor) -> torch.Tensor:
        for _ in range(2):
            batch = batch.detach().requires_grad_()
            loss_of(model, batch).backward()
            batch = batch + 0.3 * batch.grad.sign()
        return batch.detach()

    for _ in range(2):
        for batch in loader():
            expected.step(update(optimizer, loss_of(model, attack(batch))), len(batch))
        for batch in loader(10, 5):
            attack(batch)
    return expected


@training_loop
def a_closure_that_is_called_many_times() -> Expected:
    expected = Expected()
    model = model_and_optimizer()[0]
    optimizer = torch.optim.LBFGS(model.parameters(), max_iter=4)
    for batch in loader():

        def closure(batch: torch.Tensor = batch) -> torch.Tensor:
            optimizer.zero_grad()
            loss = loss_of(model, batch)
            loss.backward()
            return loss

        expected.step(optimizer.step(closure), len(batch))
    return expected
