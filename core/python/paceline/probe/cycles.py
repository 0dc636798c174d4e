"""Patches itertools.cycle, so that the probe sees the batches that it repeats.

In `zip(cycle(labelled), unlabelled)`, the cycle fetches each batch once and keeps it. The patched cycle notes which
fetches each of its items took, and reports them to the watcher again whenever it repeats that item.
"""

from __future__ import annotations

import itertools
import threading
import types
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from paceline.probe.watcher import FetchLog, Watcher


@dataclass(eq=False)
class CycledItem:
    """An item of a cycle, with the fetches that it took."""

    value: Any
    log: FetchLog
    was_returned: bool = False


def may_fetch_batches(watcher: Watcher, iterable: Any) -> bool:
    if watcher.torch is None or watcher.is_compiling():
        return False
    loaders = watcher.torch.utils.data.dataloader
    return isinstance(iterable, (loaders.DataLoader, loaders._BaseDataLoaderIter, zip, types.GeneratorType))


def take_item(watcher: Watcher, source: Iterator[Any]) -> CycledItem:
    log = FetchLog(threading.get_ident())
    watcher.fetch_logs.append(log)
    try:
        return CycledItem(next(source), log)
    finally:
        watcher.fetch_logs.remove(log)


def repeat_fetches(watcher: Watcher, item: CycledItem, cycle: Iterator[Any]) -> None:
    for iteration, samples in item.log.fetches:
        # The iteration goes on for as long as the script keeps the cycle.
        iteration.iterator = weakref.ref(cycle)
        iteration.is_exhausted = False
        watcher.after_fetch(iteration, item.value, samples, watcher.before_fetch())


def patch_cycle(watcher: Watcher) -> None:
    original: Any = itertools.cycle

    class Cycle(original):  # type: ignore[misc]
        """Takes the place of itertools.cycle. A cycle over a list, for example, runs only the original's code."""

        def __new__(cls, iterable: Any, /, **subclass_options: Any) -> Any:
            if cls is not Cycle or not may_fetch_batches(watcher, iterable):
                return original.__new__(cls, iterable, **subclass_options)
            source = iter(iterable)
            # Unlike a generator, this iterator goes on after an exception, as the source may.
            return original.__new__(BatchCycle, iter(lambda: take_item(watcher, source), None))

    class BatchCycle(Cycle):
        def __next__(self) -> Any:
            item = super().__next__()
            if item.was_returned and item.log.fetches:
                watcher.run_guarded(repeat_fetches, watcher, item, self)
            item.was_returned = True
            return item.value

    # With the original's name, a pickled cycle opens without Paceline.
    Cycle.__module__ = original.__module__
    Cycle.__name__ = original.__name__
    Cycle.__qualname__ = original.__qualname__
    itertools.cycle = Cycle  # type: ignore[misc]
