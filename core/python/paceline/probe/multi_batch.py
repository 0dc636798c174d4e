"""Recognises a loop that fetches several batches of one loader, and trains on all of them in one backward pass.

This loop trains on two batches:

    first, second = next(batches), next(batches)
    loss = model(first) + model(second)

This one prefetches, and trains on two views of one batch:

    current, following = following, next(batches)
    loss = model(crop(current)) + model(flip(current))

Up to their first backward pass they look alike, with two fetches and two calls of the model. So the second batch stays
unconfirmed until the next forward pass. By then only the first loop has freed that batch, and has again fetched two.
Either sign confirms the batch, which is then counted with the next backward pass.
"""

from __future__ import annotations

from paceline.probe.iteration import Iteration, is_alive


class MultiBatchTracker:
    """Decides how many of a loader's waiting batches belong to a backward pass, beyond the first."""

    def __init__(self) -> None:
        # Both describe the last backward pass. With several loaders, each is the largest count of any one.
        self.previous_fetch_count = 0
        self.previous_batch_count = 0
        self.has_confirmed_batches = False

    def batch_limit(self, iteration: Iteration) -> int:
        """Returns how many of the iteration's batches this backward pass may count without later confirmation."""
        fetch_count = len(iteration.new_batches)
        if iteration.is_concatenation_certain:
            return fetch_count
        if fetch_count > 1 and self.previous_fetch_count > 1:
            if not iteration.has_trained:  # An epoch's first fetches may also fill a prefetch queue.
                return self.previous_batch_count
            return max(fetch_count, self.previous_batch_count)
        if iteration.is_exhausted:  # The script may be using up its prefetch queue.
            return self.previous_batch_count
        return 1

    def must_keep_forward_hook(self, iterations: list[Iteration]) -> bool:
        """Whether another call of the model could add a batch to this backward pass."""
        for iteration in iterations:
            if not iteration.waiting:
                continue
            if not iteration.has_trained or self.has_confirmed_batches:
                return True
            if self.batch_limit(iteration) > iteration.batches_in_use:
                return True
        return False

    def confirm_previous_batches(self, iteration: Iteration) -> None:
        """Counts the unconfirmed batches, if the script has freed them or has again fetched several batches."""
        extra_fetches = len(iteration.new_batches) - self.previous_batch_count
        freed_batches = sum(not is_alive(batch) for batch in iteration.alive_unconfirmed)
        batches_to_spare = len(iteration.waiting) - 1  # This forward pass needs one.
        iteration.use_oldest(min(iteration.unconfirmed_batches, max(extra_fetches, freed_batches), batches_to_spare))
        iteration.unconfirmed_batches = 0
        if iteration.batches_in_use:
            self.has_confirmed_batches = True
        self.previous_batch_count += iteration.batches_in_use
        iteration.batches_in_use = 0  # They must not count towards this backward pass's limit.

    def assign_extra_batches(self, iterations: list[Iteration]) -> None:
        """Puts the possible extra batches in use, or leaves them unconfirmed. `iterations` have fed a backward pass."""
        for iteration in iterations:
            allowed_batches = max(0, self.batch_limit(iteration) - iteration.batches_in_use)
            certain_batches = min(iteration.possible_extra_batches, allowed_batches)
            iteration.use_oldest(certain_batches)
            if iteration.waiting and len(iteration.new_batches) > iteration.batches_in_use:
                count = iteration.possible_extra_batches - certain_batches
                waiting_batches = iteration.new_batches[-len(iteration.waiting) :]
                iteration.unconfirmed_batches = count
                iteration.alive_unconfirmed = list(filter(is_alive, waiting_batches[:count]))
        self.previous_fetch_count = max(len(iteration.new_batches) for iteration in iterations)
        self.previous_batch_count = max(iteration.batches_in_use for iteration in iterations)
