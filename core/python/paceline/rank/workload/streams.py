"""Reads iterable datasets and samplers, so that the engine can ask for their items by place, as in any other dataset.

Every rank reads the whole stream and takes its own places, so no item is trained twice or skipped. A resumed or new
rank reads on to the run's place. That is right only if each pass over an epoch gives the same items, so a stream is
opened afresh for each pass, and has random generators of its own.
"""

from __future__ import annotations

import itertools
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from paceline.common.failure import Failure
from paceline.rank.workload.randomness import get_random_state, preserve_random_state, seed_everything, set_random_state
from paceline.rank.workload.sample_check import MAX_DEPTH, public_attributes

PROGRESS_SECONDS = 0.2
READ_AHEAD_BYTES = 128 << 20  # Local SGD holds up to three rounds: two that are open, and the next.
MIN_ITEM_BYTES = 256


class Stream:
    """A window over one epoch's items. `open_epoch` returns those of an epoch, which counts from 0."""

    def __init__(self, open_epoch: Callable[[int], Iterable[Any]], seed: int) -> None:
        self.open_epoch = open_epoch
        self.seed = seed
        self.epoch = -1
        self.length: int | None = None  # It is known once the epoch's end has been read.
        self.iterator: Iterator[Any] = iter(())
        self.random_state: dict[str, Any] = {}
        self.window: dict[int, Any] = {}  # The items from `first_kept` up to `next_place`.
        self.first_kept = 0
        self.next_place = 0

    def open(self, epoch: int) -> None:
        with preserve_random_state():
            seed_everything(hash((self.seed, epoch)) % 2**63)
            self.iterator = iter(self.open_epoch(epoch))
            self.random_state = get_random_state()
        self.epoch = epoch
        self.length = None
        self.window = {}
        self.first_kept = 0
        self.next_place = 0

    def read(self, epoch: int, first: int, end: int, show_progress: Callable[[], None] = lambda: None) -> None:
        """Reads up to the place `end`, or to the end of the epoch. It lets go of the items before `first`."""
        if epoch != self.epoch:
            self.open(epoch)
        for place in range(self.first_kept, min(first, self.next_place)):
            del self.window[place]
        self.first_kept = max(self.first_kept, first)
        if self.length is not None or end <= self.next_place:
            return
        next_progress = time.monotonic() + PROGRESS_SECONDS
        with preserve_random_state():
            set_random_state(self.random_state)
            for item in itertools.islice(self.iterator, end - self.next_place):
                if self.next_place >= self.first_kept:
                    self.window[self.next_place] = item
                self.next_place += 1
                if time.monotonic() > next_progress:
                    show_progress()
                    next_progress = time.monotonic() + PROGRESS_SECONDS
            self.random_state = get_random_state()
        if self.next_place < end:
            self.length = self.next_place

    def take(self, epoch: int, places: Sequence[int]) -> list[Any]:
        """Returns the items at these places. For one that has left the window, the epoch is read again."""
        if epoch != self.epoch or min(places) < self.first_kept:
            self.open(epoch)
            self.first_kept = min(places)
        self.read(epoch, self.first_kept, max(places) + 1)
        if max(places) >= self.next_place:
            text = "The data now ends after %1 samples, but had more before. It must give the same on every pass."
            raise Failure("data_differs", text, self.next_place)
        return [self.window[place] for place in places]

    def first_items(self, count: int) -> list[Any]:
        """Returns the start of the first epoch, from a pass of its own."""
        fresh = Stream(self.open_epoch, self.seed)
        fresh.read(0, 0, count)
        return list(fresh.window.values())


def approximate_bytes(item: Any, depth: int = 0) -> int:
    if hasattr(item, "nbytes"):
        return int(item.nbytes)
    if hasattr(item, "getbands"):  # It is an image of Pillow.
        return int(4 * item.width * item.height)
    if depth == MAX_DEPTH:
        return sys.getsizeof(item)
    if isinstance(item, (list, tuple)):
        parts: Iterable[Any] = item
    else:
        parts = (item if isinstance(item, Mapping) else public_attributes(item)).values()
    return sys.getsizeof(item) + sum(approximate_bytes(part, depth + 1) for part in parts)


def read_ahead_limit(first_items: list[Any]) -> int:
    """Returns how many items like these a round of Local SGD may have."""
    return READ_AHEAD_BYTES // max(MIN_ITEM_BYTES, *map(approximate_bytes, first_items))
