"""Training loops that use DistributedDataParallel, correctly or not. The probe must report how it is used."""

import contextlib
import itertools

import torch.distributed as dist
from torch.nn.parallel import DistributedDataParallel

from support.probing.building_blocks import Expected, loader, loss_of, model_and_optimizer, training_loop


def train_wrapped(wrapping: str) -> Expected:
    """Accumulates two batches under DistributedDataParallel. Any `wrapping` but "whole" is a mistake in using it."""
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    expected = Expected(wrapping=wrapping)
    model, optimizer = model_and_optimizer()
    model[0].requires_grad_(wrapping != "partial")
    wrapper = DistributedDataParallel(model)
    model.requires_grad_()
    batches = iter(loader(24))
    for _ in range(3):
        optimizer.zero_grad()
        total = 0
        for index, batch in enumerate(itertools.islice(batches, 2)):
            with wrapper.no_sync() if index == 0 or wrapping == "no_sync" else contextlib.nullcontext():
                loss = loss_of(model if wrapping == "uncalled" else wrapper, batch) / 2
                loss.backward()
            total += loss
        optimizer.step()
        expected.step(total, 8)
    return expected


@training_loop
def accumulating_under_no_sync() -> Expected:
    return train_wrapped("whole")


@training_loop
def never_leaving_no_sync() -> Expected:
    return train_wrapped("no_sync")


@training_loop
def calling_the_inner_model() -> Expected:
    return train_wrapped("uncalled")


@training_loop
def unfreezing_after_wrapping() -> Expected:
    return train_wrapped("partial")
