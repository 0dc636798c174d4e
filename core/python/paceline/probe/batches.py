"""Works out which of the batches that a script fetches are trained on, and in which backward pass.

A fetch alone says little. The batch may be for an evaluation, for a look at its shape, or fetched ahead of its turn. So
each batch goes through three states:

1. It is waiting once it has been fetched.
2. It is in use once a forward pass with gradients has run. If one without gradients runs instead, it is dropped.
3. Its samples count once a backward pass follows.

Most loops simply alternate one fetch and one backward pass. For those, a fast path skips the first two states.
"""

from __future__ import annotations

import threading

from paceline.probe.iteration import Iteration
from paceline.probe.multi_batch import MultiBatchTracker

MAX_PASSES_ON_ONE_BATCH = 100  # After so many backward passes without a fetch, the script has left its loader.


class BatchUse:
    """The samples that one backward pass trains on."""

    __slots__ = ("is_repeat", "loader", "samples")

    def __init__(self, samples: int, loader: object, is_repeat: bool) -> None:
        self.samples = samples  # It is 0 if an earlier backward pass has already counted them.
        self.loader = loader  # Identifies the DataLoader. It is None if the samples were counted at a module's input.
        self.is_repeat = is_repeat  # The pass has the same samples as the one before it.


class BatchTracker:
    """Follows the batches of all loaders. A script may fetch on a thread of its own, so callers must hold `lock`."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.multi_batch = MultiBatchTracker()
        self.pending: list[Iteration] = []  # The iterations with uncounted batches, ordered by their latest fetch.
        self.last_trained: Iteration | None = None  # It fed the last backward pass that had a new batch.
        self.last_fetched: Iteration | None = None  # It is the last to have fetched since the last backward pass.
        self.maybe_evaluating: Iteration | None = None  # Its latest batch has only been run without gradients.
        self.saw_evaluation = False  # The watcher resets it, once it has put the evaluation on the timeline.
        self.fetches_since_backward = 0
        self.passes_without_new_batch = 0
        self.has_batch_in_use = False  # A forward pass has used a batch since the last backward pass.
        self.batch_samples = 0  # The size of the batch that was last put in use.
        self.input_samples = 0  # The first dimension of the model's input since the last backward pass, or 0.
        self.last_input_samples = 0
        self.is_simple_loop = False  # The last backward pass came after one fetch, and left no batch waiting.
        self.fast_path_samples = 0  # The size of the batch that is on the fast path, or 0.

    def on_fetch(self, iteration: Iteration, samples: int, is_grad_enabled: bool) -> bool:
        """Returns True if the batch takes the fast path, so that its forward pass needn't be watched."""
        if (
            self.is_simple_loop
            and is_grad_enabled
            and not self.fetches_since_backward
            and iteration is self.last_trained
        ):
            self.fast_path_samples = samples
            self.fetches_since_backward = 1
            return True
        self.leave_fast_path()
        self.enqueue(iteration, samples, is_grad_enabled)
        return False

    def leave_fast_path(self) -> None:
        """Queues the batch that was fetched on the fast path.

        Something other than a backward pass has followed the fetch, so that batch must wait like any other.
        """
        if self.fast_path_samples and self.last_trained:
            samples = self.fast_path_samples
            self.fast_path_samples = 0
            self.fetches_since_backward = 0
            self.enqueue(self.last_trained, samples, is_grad_enabled=True)

    def enqueue(self, iteration: Iteration, samples: int, is_grad_enabled: bool) -> None:
        if self.maybe_evaluating:
            self.confirm_evaluation()
        if not iteration.fetches and is_grad_enabled:
            self.join_previous_epoch(iteration)
        if self.pending:
            self.pending = [other for other in self.pending if other is not iteration]
        self.pending.append(iteration)
        iteration.waiting.append(samples)
        iteration.fetches += 1
        iteration.samples_in_use += iteration.peeked_samples
        iteration.peeked_samples = 0
        iteration.has_fetched_since_forward = True
        self.fetches_since_backward += 1
        self.last_fetched = iteration
        self.maybe_evaluating = None if is_grad_enabled else iteration

    def join_previous_epoch(self, iteration: Iteration) -> None:
        """A script may fetch the first batch of an epoch while the last ones of the epoch before are still waiting."""
        for other in self.pending:
            if other.loader == iteration.loader and other.is_exhausted and other.has_trained:
                iteration.take_over(other)
                self.pending.remove(other)
                return

    def on_exhausted(self, iteration: Iteration) -> None:
        self.leave_fast_path()
        if self.maybe_evaluating is iteration:
            self.confirm_evaluation()
        iteration.is_exhausted = True
        if iteration.peeked_samples:  # It was no peek, but the loader's only batch.
            iteration.samples_in_use = iteration.peeked_samples
            iteration.peeked_samples = 0
            iteration.has_trained = True
            self.pending.insert(0, iteration)

    def on_forward_without_grad(self) -> None:
        """Notes a possible evaluation.

        A pass without gradients is one, unless training on the same batch follows, as after a teacher model.
        """
        self.leave_fast_path()
        if self.last_fetched and self.last_fetched.has_fetched_since_forward:
            self.maybe_evaluating = self.last_fetched

    def confirm_evaluation(self) -> None:
        """Drops the batches of `maybe_evaluating`, as the script has moved on without training on them."""
        iteration = self.maybe_evaluating
        self.maybe_evaluating = None
        if iteration:
            iteration.waiting.clear()
            del iteration.new_batches[:-1]  # The last may be that of a fetch which is just being reported.
            iteration.has_evaluated = True
            self.saw_evaluation = True

    def on_forward(self, input_samples: int) -> None:
        """Uses one batch of each loader that has one waiting, for a forward pass with gradients."""
        self.leave_fast_path()
        self.maybe_evaluating = None
        self.input_samples = input_samples
        if len(self.pending) > 1 or (self.pending and not self.pending[0].has_trained):
            self.drop_unrelated_batches()
        sizes = []
        for iteration in self.pending:
            if iteration.unconfirmed_batches:
                self.multi_batch.confirm_previous_batches(iteration)
            takes_next_batch = iteration.has_fetched_since_forward or not self.has_batch_in_use
            if iteration.waiting and takes_next_batch:
                sizes.append(iteration.use_batch(input_samples))
            elif iteration.waiting:
                iteration.on_further_call(input_samples)
            iteration.has_fetched_since_forward = False
        if sizes:
            self.has_batch_in_use = True
            self.batch_samples = min(sizes)

    def drop_unrelated_batches(self) -> None:
        """Drops, or holds back, the waiting batches that the current forward pass is unlikely to train on."""
        newest = self.pending[-1]
        is_superseded = False  # An iteration that is still running has fetched after this one.
        for iteration in reversed(self.pending):
            if not iteration.is_over():
                has_only_peeked = iteration.fetches == 1 and iteration.has_fetched_since_forward and iteration.waiting
                if iteration is not newest and has_only_peeked:
                    iteration.peeked_samples = iteration.waiting.pop()
                is_superseded = True
            elif iteration.has_trained:
                # Two loaders that train side by side may both have been prefetched.
                if is_superseded and not (iteration.is_exhausted and newest.has_trained):
                    iteration.waiting.clear()
            elif is_superseded or iteration.has_evaluated or self.was_only_read(iteration):
                if iteration.fetches > 1:
                    self.saw_evaluation = True
                iteration.waiting.clear()
                iteration.samples_in_use = 0

    def was_only_read(self, iteration: Iteration) -> bool:
        """Whether the script went through the loader without training, to compute a mean or to fill a list."""
        matches_input = not self.input_samples or self.input_samples in iteration.waiting
        return iteration.is_exhausted and (len(self.pending) > 1 or not matches_input)

    def on_backward(self, is_mid_step: bool) -> BatchUse:
        """Counts the samples of a backward pass. `is_mid_step` says that the optimiser's step has had one already."""
        if self.fast_path_samples and self.last_trained and not self.has_batch_in_use:
            self.batch_samples = self.fast_path_samples
            self.fast_path_samples = 0
            self.fetches_since_backward = 0
            self.passes_without_new_batch = 0
            self.input_samples = 0
            self.last_trained.fetches += 1
            self.last_trained.new_batches.clear()
            return BatchUse(self.batch_samples, self.last_trained.loader, False)
        if not self.has_batch_in_use:  # The forward pass went unseen.
            self.on_forward(self.input_samples)
        samples = self.count_samples_in_use()
        input_samples = self.input_samples
        if self.fetches_since_backward:
            self.is_simple_loop = self.fetches_since_backward == 1 and not self.pending
        self.input_samples = 0
        self.last_fetched = None
        self.fetches_since_backward = 0
        self.has_batch_in_use = False
        self.passes_without_new_batch = 0 if samples else self.passes_without_new_batch + 1
        if samples and self.last_trained:
            return BatchUse(samples, self.last_trained.loader, is_repeat=False)
        return self.use_without_new_batch(input_samples, is_mid_step)

    def count_samples_in_use(self) -> int:
        """Returns the samples of this backward pass. Only the iterations that have waiting batches stay pending."""
        sources = [iteration for iteration in self.pending if iteration.samples_in_use]
        if sources:
            self.multi_batch.assign_extra_batches(sources)
            self.last_trained = sources[-1]
        samples = 0
        for source in sources:
            samples += source.samples_in_use
            source.has_trained = True
        for iteration in self.pending:
            iteration.reset_after_backward()
        self.pending = [iteration for iteration in self.pending if iteration.waiting]
        return samples

    def use_without_new_batch(self, input_samples: int, is_mid_step: bool) -> BatchUse:
        """Works out what a pass trains on when no batch is waiting.

        The script either uses its loader's last batch again, or has its data from somewhere else.
        """
        source = self.last_trained
        if source and not source.is_exhausted and self.passes_without_new_batch < MAX_PASSES_ON_ONE_BATCH:
            is_still_on_batch = is_mid_step or not source.is_over()
            if is_still_on_batch:
                is_micro_batch = 0 < input_samples < self.batch_samples  # The script has cut it from that batch.
                return BatchUse(0, source.loader, is_repeat=not is_micro_batch)
        if input_samples:
            self.last_input_samples = input_samples
        sees_forward_passes = self.last_input_samples > 0  # Compiled code hides them.
        if is_mid_step and sees_forward_passes and not input_samples:
            return BatchUse(0, None, is_repeat=True)
        return BatchUse(self.last_input_samples, None, is_repeat=False)
