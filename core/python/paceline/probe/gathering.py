"""Recognises a loop that fetches several batches, and then trains on all of them in one backward pass.

    first, second = next(batches), next(batches)        current, following = following, next(batches)
    loss = model(first) + model(second)                 loss = model(crop(current)) + model(flip(current))

In their first pass these two loops look alike: there are two fetches, and two calls of the model. They differ from the
second pass on, since only the left one fetches two batches again. So the first pass's further batches stay in doubt
until the second pass, which counts them or lets them wait for their turn.
"""

from __future__ import annotations

from typing import NamedTuple

from paceline.probe.iteration import Iteration


class Doubt(NamedTuple):
    """The last backward pass may have trained on some of an iteration's oldest waiting batches."""

    iteration: Iteration
    counted_batches: int
    further_batches: int


class GatheringTracker:
    """Decides how many of a loader's waiting batches belong to a backward pass, beyond the first."""

    def __init__(self) -> None:
        # These two are the largest numbers of any one loader in the last backward pass.
        self.last_fetches = 0
        self.last_batches = 0
        self.doubts: list[Doubt] = []

    def batch_limit(self, iteration: Iteration) -> int:
        """Returns the most batches that the current pass is known to take from the iteration."""
        if iteration.is_taken_whole:
            return iteration.new_fetches
        gathers_again = iteration.new_fetches > 1 and self.last_fetches > 1
        # An epoch's first pass also fills the script's prefetch queue, and its last passes empty that queue.
        limit = iteration.new_fetches if gathers_again and iteration.has_trained else 1
        if gathers_again or iteration.is_exhausted:
            return max(limit, self.last_batches)
        return limit

    def needs_more_calls(self, iterations: list[Iteration]) -> bool:
        """Whether another call of the model could add a batch to the current pass."""
        for iteration in iterations:
            is_first_pass = not iteration.has_trained
            if iteration.waiting and (is_first_pass or self.batch_limit(iteration) > iteration.batches_in_use):
                return True
        return False

    def begin_pass(self, iterations: list[Iteration]) -> None:
        """Counts the batches that are in doubt, as far as their loader has fetched as many again."""
        for doubted, counted_batches, further_batches in self.doubts:
            fetches = max((other.new_fetches for other in iterations if other.loader == doubted.loader), default=0)
            doubted.use_oldest(min(further_batches, fetches - counted_batches))
            self.last_batches = max(self.last_batches, counted_batches + doubted.batches_in_use)
            doubted.batches_in_use = 0  # They belong to the last pass, and take no room in this one.
        self.doubts = []

    def end_pass(self, iterations: list[Iteration]) -> None:
        """Puts the further batches in use, or in doubt. `iterations` are those that have fed the pass."""
        for iteration in iterations:
            known_batches = max(0, self.batch_limit(iteration) - iteration.batches_in_use)
            iteration.use_oldest(min(iteration.further_batches, known_batches))
            if iteration.further_batches > known_batches and iteration.new_fetches > iteration.batches_in_use:
                self.doubts.append(
                    Doubt(iteration, iteration.batches_in_use, iteration.further_batches - known_batches)
                )
        self.last_fetches = max(iteration.new_fetches for iteration in iterations)
        self.last_batches = max(iteration.batches_in_use for iteration in iterations)
