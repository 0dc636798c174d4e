"""Training loops whose backward pass takes several batches of one loader, and loops that only look as if it did."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import torch

from support.probing.building_blocks import (
    REGISTERED_LOOPS,
    Expected,
    endless,
    loader,
    loss_of,
    model_and_optimizer,
    prefetched,
    training_loop,
    update,
)

BATCH_SIZE = 4
EPOCHS = 3


def in_groups(batches: Iterable[Any], size: int) -> Iterator[list[Any]]:
    iterator = iter(batches)
    while group := list(itertools.islice(iterator, size)):
        yield group


def train_on_groups(groups: Iterable[list[Any]], views: int = 1, concatenates: bool = False) -> Expected:
    """Trains on `views` copies of each batch of a group, which the model gets one by one or concatenated."""
    expected = Expected()
    model, optimizer = model_and_optimizer()
    for group in groups:
        inputs = [torch.cat(group * views)] if concatenates else group * views
        loss = sum(loss_of(model, batch) for batch in inputs)
        expected.step(update(optimizer, loss), sum(map(len, group)))
    return expected


def train_epochs(group_size: int, views: int, ahead: int, batches_in_epoch: int, concatenates: bool) -> Expected:
    """Keeps `ahead` batches prefetched. An epoch's last group may be short."""
    training = loader(BATCH_SIZE * batches_in_epoch, BATCH_SIZE)

    def groups() -> Iterator[list[Any]]:
        for _ in range(EPOCHS):
            batches = iter(training)
            for _ in range(ahead):
                batches = prefetched(batches)
            yield from in_groups(batches, group_size)

    return train_on_groups(groups(), views, concatenates)


def train_endlessly(group_size: int, ahead: int, samples: int, concatenates: bool) -> Expected:
    """A group may span the end of an epoch."""
    batches = endless(loader(samples, BATCH_SIZE))
    for _ in range(ahead):
        batches = prefetched(batches)
    return train_on_groups(itertools.islice(in_groups(batches, group_size), 12), concatenates=concatenates)


def register_combinations(loop: Any, **choices: tuple[Any, ...]) -> None:
    for values in itertools.product(*choices.values()):
        arguments = dict(zip(choices, values, strict=True))
        name = "-".join([loop.__name__, *(f"{key}={value}" for key, value in arguments.items())])
        REGISTERED_LOOPS[name] = functools.partial(loop, **arguments)


register_combinations(
    train_epochs,
    group_size=(1, 2, 3),
    views=(1, 2),
    ahead=(0, 1, 2),
    batches_in_epoch=(11, 12),
    concatenates=(False, True),
)
register_combinations(train_endlessly, group_size=(2, 3), ahead=(0, 1), samples=(24, 26), concatenates=(False, True))


@training_loop
def the_whole_loader_in_each_step() -> Expected:
    batches = loader()
    return train_on_groups((list(batches) for _ in range(EPOCHS)), concatenates=True)


@training_loop
def epochs_of_one_full_and_one_short_group() -> Expected:
    batches = loader(12)
    return train_on_groups((group for _ in range(EPOCHS) for group in in_groups(batches, 2)), concatenates=True)


@training_loop
def groups_of_varying_size() -> Expected:
    batches = iter(loader(400))
    return train_on_groups([next(batches) for _ in range(size)] for size in (2, 1, 3, 1, 1, 4, 2, 1))


@training_loop
def two_views_with_every_other_batch_skipped() -> Expected:
    return train_on_groups(([batch] for index, batch in enumerate(loader(80)) if index % 2), views=2)


@training_loop
def two_concatenated_views_with_every_other_batch_skipped() -> Expected:
    groups = ([batch] for index, batch in enumerate(loader(80)) if index % 2 == 0)
    return train_on_groups(groups, views=2, concatenates=True)


@training_loop
def one_concatenation_and_then_single_batches() -> Expected:
    batches = iter(loader(400))
    return train_on_groups([torch.cat([next(batches) for _ in range(size)])] for size in (3, 1, 1, 1))


@training_loop
def two_views_with_some_batches_skipped() -> Expected:
    kept = (batch for index, batch in enumerate(loader(80)) if index not in (5, 7, 9))
    return train_on_groups(([batch] for batch in kept), views=2)
