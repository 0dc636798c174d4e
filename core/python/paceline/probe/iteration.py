"""Keeps the batches that one iteration over a DataLoader has fetched, until a backward pass trains on them."""

from __future__ import annotations

import itertools
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any


class Iteration:
    """One iteration over a DataLoader, such as an epoch. A batch is represented by its number of samples."""

    def __init__(self, iterator: Any, loader: object, workers: int) -> None:
        self.iterator = weakref.ref(iterator)
        self.loader = loader
        self.workers = workers
        self.fetches = 0
        self.waiting: deque[int] = deque()  # The size of each batch that no forward pass has used.
        # The size of a first batch that may have been fetched only to be looked at. It counts if the iteration goes on.
        self.peeked_samples = 0
        self.has_new_fetch = False  # It has fetched since the last forward pass.
        self.is_exhausted = False
        self.has_trained = False
        self.has_evaluated = False
        self.has_trained_beside_another = False  # A backward pass has had batches of this loader and of another.

        # The state since the last backward pass.
        self.new_fetches = 0
        self.batches_in_use = 0
        self.samples_in_use = 0
        self.further_batches = 0  # The model's inputs had room for so many batches beyond those in use.
        self.is_taken_whole = False  # The model's input has the size of all the loader's batches together.

        # CycleTracker fills these in.
        self.may_be_cycled = True
        self.first_tensor: Callable[[], Any] = lambda: None  # It becomes a weak reference into the first batch.
        self.batch_sizes: list[int] = []

    def is_over(self) -> bool:
        """Whether the iterator is exhausted, or the script has dropped it."""
        return self.is_exhausted or self.iterator() is None

    def use_batch(self, input_samples: int) -> int:
        """Puts the oldest waiting batch in use, unless the model's input size points to another. Returns its size."""
        waiting = self.waiting
        if len(waiting) > 1 and input_samples not in (0, waiting[0]):
            totals = list(itertools.takewhile(lambda total: total <= input_samples, itertools.accumulate(waiting)))
            if input_samples in waiting and input_samples not in totals:  # The script has skipped some batches.
                while waiting[0] != input_samples:
                    waiting.popleft()
            elif totals:  # The script may have concatenated several batches.
                self.further_batches += len(totals) - 1
                self.is_taken_whole = self.is_exhausted and not self.has_trained and input_samples == sum(waiting)
        samples = waiting[0]
        self.use_oldest(1)
        return samples

    def use_oldest(self, count: int) -> None:
        for _ in range(min(count, len(self.waiting))):
            self.samples_in_use += self.waiting.popleft()
            self.batches_in_use += 1

    def end_pass(self) -> None:
        self.new_fetches = 0
        self.batches_in_use = 0
        self.samples_in_use = 0
        self.further_batches = 0
        self.is_taken_whole = False
