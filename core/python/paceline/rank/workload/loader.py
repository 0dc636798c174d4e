"""Makes a rank's batches: in its own thread when they are needed, or ahead in loader processes."""

from __future__ import annotations

import contextlib
import fcntl
import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.batches import collated, on_device, pinned
from paceline.rank.workload.randomness import seed_everything
from paceline.rank.workload.recipe import Recipe
from paceline.rank.workload.sample_check import Description, Difference

SPLITS = ("train", "validation")

in_worker: dict[str, Any] = {}
# What the rank found of its datasets, and the recipe that it had built them by.
of_rank: list[tuple[Recipe, dict[str, Description]]] = []


@contextlib.contextmanager
def one_rank_first(shared_file: str) -> Iterator[None]:
    """The first of a host's ranks to come here runs the block alone, and the others run it once it is done.

    So a download, or a cache that is written on first use, is whole before a second process finds it.
    """
    with open(shared_file, "r+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            fcntl.flock(file, fcntl.LOCK_SH)
            fcntl.flock(file, fcntl.LOCK_UN)
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)  # Closing wouldn't do: a forked child may still have the file open.


def check_in_worker(recipe: Recipe, split: str) -> None:
    [(ranks_recipe, described)] = of_rank
    dataset = in_worker[split]
    if recipe.is_like(ranks_recipe) and (
        found := Description.of(dataset, split).difference(described[split], dataset, split)
    ):
        text = (
            "%1 is %2 in a loader process, but %3 in its rank. Each process builds the dataset itself, so dataset() "
            "must give the same every time. Or set training.loader_workers to 0."
        )
        raise Failure("data_differs", text, found.place, found.here, found.there)


def start_worker(recipe: Recipe, described: dict[str, Description]) -> None:
    def follow_rank() -> None:
        if rank := multiprocessing.parent_process():
            rank.join()
            os._exit(1)

    threading.Thread(target=follow_rank, daemon=True).start()
    torch.set_num_threads(1)
    of_rank.append((recipe, described))


def load_in_worker(recipe: Recipe, split: str, samples: list[int], epoch: int) -> Any:
    """A process builds its own workload, so nothing of the user's has to be picklable but the batch."""
    if not recipe.is_like(in_worker.get("recipe")):
        in_worker.clear()
        in_worker.update(workload=recipe.build(), recipe=recipe)
        # In the rank's order: the validation split may use what the training split has worked out.
        in_worker.update({name: recipe.dataset(in_worker["workload"], name) for name in SPLITS})
        for name in SPLITS:
            check_in_worker(recipe, name)
    # By the batch and not by the process, so that a resumed run augments as an unbroken one.
    seed_everything(hash((recipe.seed, epoch, samples[0])) % 2**63)
    return collated(in_worker["workload"], in_worker[split], samples)


@dataclass
class Order:
    samples: list[int]
    epoch: int
    result: Future[Any] | None = None


class Loader:
    def __init__(self, recipe: Recipe, workload: Any, workers: int, device: Any) -> None:
        self.recipe = recipe
        self.workload = workload
        self.device = device
        self.ahead = 2 * workers
        self.datasets = {split: recipe.dataset(workload, split) for split in SPLITS}
        self.described = {split: Description.of(dataset, split) for split, dataset in self.datasets.items()}
        self.orders: dict[str, deque[Order]] = {split: deque() for split in self.datasets}
        # Spawned: a forked process would hold the rank's sockets open, and hide its death from the other ranks.
        context = multiprocessing.get_context("spawn")
        self.pool = ProcessPoolExecutor(workers, context, start_worker, (recipe, self.described)) if workers else None
        self.pinner = ThreadPoolExecutor(1) if workers and device.type != "cpu" else None

    def difference(self, others: dict[str, Description]) -> Difference | None:
        found = (self.described[split].difference(others[split], data, split) for split, data in self.datasets.items())
        return next(filter(None, found), None)

    def order(self, split: str, samples: list[int], epoch: int) -> None:
        order = Order(samples, epoch)
        self.orders[split].append(order)
        if self.pool:
            try:
                loaded = self.pool.submit(load_in_worker, self.recipe, split, samples, epoch)
            except BrokenProcessPool as error:
                raise self.lost() from error
            order.result = self.pinner.submit(lambda: pinned(loaded.result())) if self.pinner else loaded

    def take(self, split: str) -> tuple[Any, int]:
        """The oldest order's batch, on the device, and its number of samples."""
        order = self.orders[split].popleft()
        try:
            batch = (
                order.result.result() if order.result else collated(self.workload, self.datasets[split], order.samples)
            )
        except BrokenProcessPool as error:
            raise self.lost() from error
        # From pageable memory, the copy would wait for the device.
        batch = pinned(batch) if self.device.type != "cpu" and not self.pinner else batch
        return on_device(batch, self.device), len(order.samples)

    @staticmethod
    def lost() -> Failure:
        text = (
            "A loader process ended, perhaps for lack of memory. See the rank's log, or lower training.loader_workers."
        )
        return Failure("loader_lost", text)

    def drop(self, split: str = "train") -> list[Order]:
        dropped = list(self.orders[split])
        self.orders[split].clear()
        for order in dropped:
            if order.result:
                order.result.cancel()
        return dropped

    def change_recipe(self, recipe: Recipe) -> None:
        self.recipe = recipe
        for order in self.drop():
            self.order("train", order.samples, order.epoch)

    def close(self) -> None:
        self.drop()
        if self.pool:
            self.pool.shutdown()
            self.pool = None
