"""Tells which of the batches that a script fetches are trained on, and in which backward pass.

A fetch alone says little. The batch may be for evaluation or for a look at its shape, or be fetched ahead of its turn.
So it waits until a forward pass with gradients uses it, and counts once a backward pass follows.
"""

from __future__ import annotations

import threading
import weakref
from collections import deque
from typing import Any

MOST_PASSES_ON_ONE_BATCH = 100  # After as many backward passes without a fetch, the script has left its loader.


class Use:
    """What a backward pass is computed from."""

    __slots__ = ("is_repeat", "loader", "samples")

    def __init__(self, samples: int, loader: object, is_repeat: bool) -> None:
        self.samples = samples
        self.loader = loader  # What identifies the DataLoader; None for the samples of a module's input.
        self.is_repeat = is_repeat  # It has the same samples as the backward pass before it.


class Iteration:
    """One iteration over a DataLoader, such as an epoch."""

    def __init__(self, iterator: Any, loader: object, workers: int) -> None:
        self.iterator = weakref.ref(iterator)
        self.loader = loader
        self.workers = workers
        self.fetches = 0
        self.waiting: deque[int] = deque()  # The size of each batch that no forward pass has used.
        self.used = 0  # Samples that await their backward pass.
        self.doubtful = 0  # Samples of a first batch that may have been fetched only to be looked at.
        self.is_fresh = False  # It has fetched since the last forward pass.
        self.is_exhausted = False
        self.has_trained = False
        self.has_evaluated = False

    def is_over(self) -> bool:
        return self.is_exhausted or self.iterator() is None

    def take(self, input_samples: int) -> int:
        """Uses the oldest batch, unless the size of the model's input points to others."""
        waiting = self.waiting
        if len(waiting) > 1 and input_samples not in (0, waiting[0]):
            if input_samples == sum(waiting):  # The script has concatenated them.
                self.waiting = waiting = deque([input_samples])
            elif input_samples in waiting:  # The script has skipped those before it.
                while waiting[0] != input_samples:
                    waiting.popleft()
        self.used += waiting[0]
        return waiting.popleft()


class Batches:
    """A script may fetch on a thread of its own, so callers hold `lock`."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.open: list[Iteration] = []  # Those with batches that have not counted yet, by their latest fetch.
        self.trained: Iteration | None = None  # It fed the last backward pass that had a new batch.
        self.inferred: Iteration | None = None  # Its latest batch has only been run without gradients.
        self.fetched: Iteration | None = None  # The last to fetch since the last backward pass.
        self.is_in_use = False  # A forward pass has used a batch since the last backward pass.
        self.is_plain = False  # The last backward pass came after one fetch, and left no batch waiting.
        self.sure_samples = 0  # Of the one batch that has been fetched since then, from the same iteration.
        self.saw_evaluation = False
        self.fetches = 0
        self.repeats = 0
        self.batch_samples = 0
        self.input_samples = 0
        self.last_input_samples = 0

    def add(self, iteration: Iteration, samples: int, has_gradients: bool) -> bool:
        """Returns whether the next forward pass is sure to train on this batch, so that it needn't be watched."""
        if self.is_plain and has_gradients and not self.fetches and iteration is self.trained:
            self.sure_samples, self.fetches = samples, 1
            return True
        self.settle()
        self.enqueue(iteration, samples, has_gradients)
        return False

    def settle(self) -> None:
        """The step isn't as plain as it seemed, so its batch waits like any other."""
        if self.sure_samples and self.trained:
            samples, self.sure_samples, self.fetches = self.sure_samples, 0, 0
            self.enqueue(self.trained, samples, True)

    def enqueue(self, iteration: Iteration, samples: int, has_gradients: bool) -> None:
        if self.inferred:
            self.drop_inferred()
        self.open = [*(one for one in self.open if one is not iteration), iteration] if self.open else [iteration]
        iteration.waiting.append(samples)
        iteration.fetches += 1
        iteration.used += iteration.doubtful
        iteration.doubtful, iteration.is_fresh = 0, True
        self.fetches += 1
        self.fetched = iteration
        self.inferred = None if has_gradients else iteration

    def end(self, iteration: Iteration) -> None:
        self.settle()
        if self.inferred is iteration:
            self.drop_inferred()
        iteration.is_exhausted = True
        if iteration.doubtful:
            iteration.used, iteration.doubtful, iteration.has_trained = iteration.doubtful, 0, True
            self.open.insert(0, iteration)

    def infer(self) -> None:
        """A module runs without gradients. That is an evaluation, unless training on the same batch follows."""
        self.settle()
        if self.fetched and self.fetched.is_fresh:
            self.inferred = self.fetched

    def drop_inferred(self) -> None:
        iteration, self.inferred = self.inferred, None
        if iteration:
            iteration.waiting.clear()
            iteration.has_evaluated = self.saw_evaluation = True

    def use(self, input_samples: int) -> None:
        """A forward pass with gradients uses one batch of each loader that has one waiting."""
        self.settle()
        self.inferred = None
        self.input_samples = input_samples
        if len(self.open) > 1 or (self.open and not self.open[0].has_trained):
            self.drop_unrelated()
        sizes, served = [], []
        for iteration in self.open:
            if iteration.waiting and (iteration.is_fresh or not self.is_in_use) and iteration.loader not in served:
                sizes.append(iteration.take(input_samples))
                if iteration.is_exhausted:  # The next epoch's first batch has been fetched ahead.
                    served.append(iteration.loader)
            iteration.is_fresh = False
        if sizes:
            self.is_in_use, self.batch_samples = True, min(sizes)

    def drop_unrelated(self) -> None:
        newest = self.open[-1]
        is_superseded = False  # By a later fetch of an iteration that goes on.
        for iteration in reversed(self.open):
            if not iteration.is_over():
                if iteration is not newest and iteration.fetches == 1 and iteration.is_fresh and iteration.waiting:
                    iteration.doubtful = iteration.waiting.pop()
                is_superseded = True
            elif iteration.has_trained:
                if is_superseded and not (iteration.is_exhausted and iteration.loader == newest.loader):
                    iteration.waiting.clear()
            elif is_superseded or iteration.has_evaluated or self.was_only_read(iteration):
                self.saw_evaluation = self.saw_evaluation or iteration.fetches > 1
                iteration.waiting.clear()
                iteration.used = 0

    def was_only_read(self, iteration: Iteration) -> bool:
        """As for a dataset's mean, or into a list for later."""
        fits = not self.input_samples or self.input_samples in iteration.waiting
        return iteration.is_exhausted and (len(self.open) > 1 or not fits)

    def train(self, is_mid_step: bool) -> Use:
        """A backward pass begins. `is_mid_step` says that its optimiser's step has had one already."""
        if self.sure_samples and self.trained and not self.is_in_use:
            self.batch_samples = samples = self.sure_samples
            self.sure_samples = self.fetches = self.repeats = self.input_samples = 0
            self.trained.fetches += 1
            return Use(samples, self.trained.loader, False)
        if not self.is_in_use:
            self.use(self.input_samples)
        samples, left = 0, []
        for iteration in self.open:
            if iteration.used:
                samples += iteration.used
                iteration.used, iteration.has_trained, self.trained = 0, True, iteration
            if iteration.waiting:
                left.append(iteration)
        seen, self.input_samples = self.input_samples, 0
        if self.fetches:
            self.is_plain = self.fetches == 1 and not left
        self.open, self.fetched, self.fetches, self.is_in_use = left, None, 0, False
        self.repeats = 0 if samples else self.repeats + 1
        source = self.trained
        if source and samples:
            return Use(samples, source.loader, False)
        goes_on = source and not source.is_exhausted and (is_mid_step or not source.is_over())
        if source and goes_on and self.repeats < MOST_PASSES_ON_ONE_BATCH:
            # A smaller input is a micro-batch that the script has cut from the loader's batch.
            return Use(0, source.loader, not 0 < seen < self.batch_samples)
        self.last_input_samples = seen or self.last_input_samples
        # Compiled code hides its forward passes.
        is_hidden = not self.last_input_samples
        is_repeat = is_mid_step and not seen and not is_hidden
        return Use(0 if is_repeat else self.last_input_samples, None, is_repeat)
