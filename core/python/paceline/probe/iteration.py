"""Keeps the batches that one iteration over a DataLoader has fetched, until a backward pass trains on them."""

from __future__ import annotations

import weakref
from collections import deque
from typing import Any, Optional

# A weak reference to a batch's first tensor, or None if the batch has no tensor.
BatchReference = Optional["weakref.ref[Any]"]


def is_alive(batch: BatchReference) -> bool:
    return batch is not None and batch() is not None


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
        self.batch_samples = 0  # The size of the batch that a forward pass last took.
        self.has_fetched_since_forward = False
        self.is_exhausted = False
        self.has_trained = False
        self.has_evaluated = False
        # The last backward pass may also have trained on so many of the oldest waiting batches. See `multi_batch`.
        self.unconfirmed_batches = 0
        self.alive_unconfirmed: list[BatchReference] = []  # Those of them that were alive at that backward pass.

        # The state since the last backward pass.
        self.new_batches: list[BatchReference] = []  # It has one entry for each fetch.
        self.batches_in_use = 0
        self.samples_in_use = 0
        # How many more batches the model may have received, judging by its calls and the size of its input.
        self.possible_extra_batches = 0
        self.is_concatenation_certain = False

    def is_over(self) -> bool:
        """Whether the iterator is exhausted, or the script has dropped it."""
        return self.is_exhausted or self.iterator() is None

    def are_new_batches_alive(self) -> bool:
        """A script that skips a batch has let go of it by the next forward pass."""
        return all(map(is_alive, self.new_batches))

    def take_over(self, previous_epoch: Iteration) -> None:
        """Puts the waiting batches of the loader's previous epoch before this one's."""
        self.waiting = previous_epoch.waiting
        self.new_batches = previous_epoch.new_batches + self.new_batches
        self.fetches = previous_epoch.fetches
        self.has_trained = True
        self.unconfirmed_batches = previous_epoch.unconfirmed_batches
        self.alive_unconfirmed = previous_epoch.alive_unconfirmed
        self.batches_in_use = previous_epoch.batches_in_use
        self.samples_in_use = previous_epoch.samples_in_use
        self.possible_extra_batches = previous_epoch.possible_extra_batches

    def use_batch(self, input_samples: int) -> int:
        """Puts the oldest waiting batch in use, unless the model's input size points to another. Returns its size."""
        if len(self.waiting) > 1 and input_samples not in (0, self.waiting[0]):
            self.match_input_size(input_samples)
        self.batch_samples = self.waiting[0]
        self.use_oldest(1)
        return self.batch_samples

    def count_fitting(self, samples: int) -> tuple[int, bool]:
        """Returns how many of the oldest waiting batches fit into `samples`, and whether they fill it exactly."""
        count = 0
        for batch_samples in self.waiting:
            if batch_samples > samples:
                break
            count += 1
            samples -= batch_samples
        return count, count > 0 and samples == 0

    def match_input_size(self, input_samples: int) -> None:
        """Explains an input whose size isn't the oldest batch's: batches were skipped, or several were concatenated."""
        fitting_batches, is_exact = self.count_fitting(input_samples)
        if is_exact:
            self.on_matching_concatenation(fitting_batches)
        elif input_samples in self.waiting:
            while self.waiting[0] != input_samples:
                self.waiting.popleft()
        elif fitting_batches and self.are_new_batches_alive():  # The input may hold several views of each batch.
            self.possible_extra_batches += fitting_batches - 1

    def on_matching_concatenation(self, batch_count: int) -> None:
        """The input is as large as the oldest batches together. It may also be several views of only one of them."""
        alive = [is_alive(batch) for batch in self.new_batches]
        # A script keeps all the batches that it concatenates, or none. One that skips batches keeps only the newest.
        has_skipped = len(alive) > 1 and alive[-1] and not any(alive[:-1])
        if has_skipped:
            return
        self.possible_extra_batches += batch_count - 1
        is_whole_epoch = self.is_exhausted and not self.has_trained
        is_copy_of_new_batches = len(alive) == batch_count and not any(alive)
        self.is_concatenation_certain = batch_count == len(self.waiting) and (is_whole_epoch or is_copy_of_new_batches)

    def on_further_call(self, input_samples: int) -> None:
        """The model is called again without a fetch in between, on the next batch or on the same one."""
        fitting_batches, is_exact = self.count_fitting(input_samples - self.batch_samples)
        if is_exact:  # The input may be the batch in use, concatenated with the next ones.
            self.possible_extra_batches += fitting_batches
        elif self.are_new_batches_alive():
            self.possible_extra_batches += 1

    def use_oldest(self, count: int) -> None:
        for _ in range(min(count, len(self.waiting))):
            self.samples_in_use += self.waiting.popleft()
            self.batches_in_use += 1

    def reset_after_backward(self) -> None:
        self.new_batches.clear()
        self.batches_in_use = 0
        self.samples_in_use = 0
        self.possible_extra_batches = 0
        self.is_concatenation_certain = False
