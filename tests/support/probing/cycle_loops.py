"""Training loops that take batches from itertools.cycle, which fetches each batch only once."""

import copy
import itertools
import pickle
from collections.abc import Iterable
from typing import Any

import torch
from torch.utils.data import DataLoader

from support.probing.batch_loops import train_on
from support.probing.building_blocks import (
    Expected,
    loader,
    loss_of,
    model_and_optimizer,
    prefetched,
    training_loop,
    update,
)


def train_on_pairs(pairs: Iterable[Any]) -> Expected:
    """Calls the model on each batch of a pair, and takes one step on the sum of the losses."""
    expected = Expected()
    model, optimizer = model_and_optimizer()
    for first, second in pairs:
        expected.step(update(optimizer, loss_of(model, first) + loss_of(model, second)), len(first) + len(second))
    return expected


@training_loop
def cycled_batches() -> Expected:
    return train_on(itertools.islice(itertools.cycle(loader()), 15))


@training_loop
def a_new_cycle_for_each_epoch_of_another_loader() -> Expected:
    labelled = loader(10)
    unlabelled = loader(60, 7)
    return train_on_pairs(pair for _ in range(3) for pair in zip(itertools.cycle(labelled), unlabelled))


@training_loop
def one_cycle_for_all_epochs_of_another_loader() -> Expected:
    labelled = itertools.cycle(loader(10))
    unlabelled = loader(30, 7)
    return train_on(((batch, next(labelled)) for _ in range(3) for batch in unlabelled), torch.cat)


@training_loop
def a_cycled_loader_of_one_batch() -> Expected:
    return train_on_pairs(zip(itertools.cycle(loader(4)), loader(60, 7)))


@training_loop
def two_cycled_loaders() -> Expected:
    return train_on_pairs(itertools.islice(zip(itertools.cycle(loader(10)), itertools.cycle(loader(30, 7))), 12))


@training_loop
def a_cycled_zip() -> Expected:
    return train_on_pairs(itertools.islice(itertools.cycle(zip(loader(12), loader(24, 8), strict=False)), 12))


@training_loop
def a_prefetcher_over_a_cycle_and_a_loader() -> Expected:
    labelled = loader(10)
    unlabelled = loader(80, 8)
    return train_on_pairs(pair for _ in range(3) for pair in prefetched(zip(itertools.cycle(labelled), unlabelled)))


@training_loop
def a_cycle_beside_two_concatenated_batches() -> Expected:
    labelled = itertools.cycle(loader(12))
    unlabelled = iter(loader(160, 8))
    return train_on_pairs((next(labelled), torch.cat([next(unlabelled), next(unlabelled)])) for _ in range(10))


@training_loop
def two_cycled_tasks_in_turn() -> Expected:
    tasks = [itertools.cycle(loader(12)), itertools.cycle(loader(32, 8))]
    return train_on(next(tasks[step % 2]) for step in range(30))


@training_loop
def a_cycle_that_is_used_in_every_fourth_step() -> Expected:
    replay = itertools.cycle(loader(8))
    groups = ([batch] if step % 4 else [batch, next(replay)] for step, batch in enumerate(loader(160)))
    return train_on(groups, torch.cat)


@training_loop
def a_cycle_that_goes_on_after_a_bad_sample() -> Expected:
    def collate(indices: list[int]) -> torch.Tensor:
        if 4 in indices:
            raise OSError("The file is damaged.")
        return torch.randn(len(indices), 6)

    cycled = itertools.cycle(DataLoader(range(14), 4, collate_fn=collate))

    def next_good_batch() -> torch.Tensor:
        try:
            return next(cycled)
        except OSError:
            return next(cycled)

    expected = train_on(next_good_batch() for _ in range(9))
    assert expected.samples == 3 * (4 + 4 + 2)
    return expected


@training_loop
def cycles_of_other_things_behave_as_ever() -> Expected:
    colours = itertools.cycle(["red", "blue"])
    assert isinstance(colours, itertools.cycle)
    assert list(itertools.islice(colours, 3)) == ["red", "blue", "red"]
    assert list(itertools.cycle(number for number in range(0))) == []
    if hasattr(colours, "__setstate__"):  # Python 3.14 can no longer copy or pickle a cycle.
        assert next(copy.deepcopy(colours)) == "blue"
        assert b"paceline" not in pickle.dumps(colours)

    class NamedCycle(itertools.cycle):
        def __init__(self, iterable: Any, *, name: str) -> None:
            self.name = name

    assert next(NamedCycle([7], name="seven")) == 7

    @torch.compile(backend="eager")
    def alternate_signs(batch: torch.Tensor) -> torch.Tensor:
        return torch.stack([row * sign for row, sign in zip(batch, itertools.cycle([1, -1]))])

    assert alternate_signs(torch.ones(3)).tolist() == [1, -1, 1]
    return train_on(loader())
