"""Works out which backward passes belong to which optimiser, in a script that has several, such as a GAN.

A few parameters of each optimiser are watched. A backward pass has reached an optimiser if it changed their gradients.
"""

from __future__ import annotations

import weakref
from typing import Any, List, Tuple

from paceline.probe.losses import Accumulation, BackwardPass
from paceline.probe.weight_sample import unsharded_parameters

WATCHED_PARAMETERS = 4
MAX_WATCHED_OPTIMIZERS = 8  # A script with more has one for each parameter or layer.
MAX_PENDING_PASSES = 1 << 16

# The id and the version counter of each watched gradient that exists. A backward pass changes one or the other.
GradientVersions = List[Tuple[int, int]]


class TrackedOptimizer:
    """What the probe knows of one of the script's optimisers. It keeps neither that nor its parameters alive."""

    def __init__(self, optimizer: Any) -> None:
        self.reference = weakref.ref(optimizer)
        self.accumulation = Accumulation()
        # The N of its metric loss/optimizer_N. It is 0 until the optimiser first has a loss of its own.
        self.curve = 0
        self.has_alternated = False  # It has taken turns with the leading optimiser, whose steps are counted.
        self.watched_parameters: list[weakref.ref[Any]] | None = None

    def parameter_ids(self) -> set[int]:
        groups = getattr(self.reference(), "param_groups", [])
        return {id(parameter) for group in groups for parameter in group["params"]}

    def gradient_versions(self) -> GradientVersions:
        if self.watched_parameters is None:
            self.watched_parameters = self.choose_watched_parameters()
        gradients = (getattr(reference(), "grad", None) for reference in self.watched_parameters)
        return [(id(gradient), gradient._version) for gradient in gradients if gradient is not None]

    def choose_watched_parameters(self) -> list[weakref.ref[Any]]:
        """Chooses the last trainable parameter, and others that are spread evenly over the model."""
        trainable = [parameter for parameter in unsharded_parameters(self.reference()) if parameter.requires_grad]
        spread_count = WATCHED_PARAMETERS - 1
        stride = max(1, len(trainable) // spread_count)
        return [weakref.ref(parameter) for parameter in trainable[::stride][:spread_count] + trainable[-1:]]


class OptimizerTracker:
    """Holds each backward pass until an optimiser steps on its gradients."""

    def __init__(self) -> None:
        self.by_id: dict[int, TrackedOptimizer] = {}  # An entry goes when the script's optimiser is freed.
        self.pending: list[BackwardPass] = []
        self.batch_number = 0
        self.versions_before: list[tuple[TrackedOptimizer, GradientVersions]] = []  # Set during a backward pass.
        # If the last step had one optimiser and one backward pass, this is what that pass reached. The next pass is
        # assumed to reach the same, without a look at any gradient.
        self.usually_reached: list[TrackedOptimizer] = []

    def track(self, optimizer: Any) -> TrackedOptimizer:
        key = id(optimizer)
        if key not in self.by_id:
            self.by_id[key] = TrackedOptimizer(optimizer)
            finalizer = weakref.finalize(optimizer, self.by_id.pop, key, None)
            finalizer.atexit = False
        return self.by_id[key]

    def before_backward(self, backward_pass: BackwardPass) -> int:
        """Adds a pass. Returns the number of samples in earlier passes that have turned out not to be training."""
        if not backward_pass.use.is_repeat:
            self.batch_number += 1
        backward_pass.batch_number = self.batch_number
        if self.usually_reached and len(self.by_id) == 1 and not self.pending:
            backward_pass.reached_optimizers = self.usually_reached
            self.pending = [backward_pass]
            return 0
        watched = [] if len(self.by_id) > MAX_WATCHED_OPTIMIZERS else list(self.by_id.values())
        self.versions_before = [(optimizer, optimizer.gradient_versions()) for optimizer in watched]
        discarded_samples = self.drop_discarded_passes(backward_pass) if self.pending else 0
        self.pending.append(backward_pass)
        if len(self.pending) > MAX_PENDING_PASSES:
            del self.pending[: MAX_PENDING_PASSES // 2]
        return discarded_samples

    def drop_discarded_passes(self, new_pass: BackwardPass) -> int:
        """Drops the latest passes if the script has cleared their gradients without a step.

        Such a pass served something else, such as an adversarial example. If its samples came from another loader, they
        weren't trained on, and their number is returned. Otherwise the new pass trains on them, and takes them over.
        """
        cleared = [optimizer for optimizer, versions in self.versions_before if not versions]
        discarded_samples = 0
        while cleared and self.pending:
            last = self.pending[-1]
            is_from_other_loader = last.use.loader not in (None, new_pass.use.loader)
            if not last.reached_optimizers or not (new_pass.use.is_repeat or is_from_other_loader):
                break
            still_reached = [optimizer for optimizer in last.reached_optimizers if optimizer not in cleared]
            if still_reached:
                last.reached_optimizers = still_reached
                break
            self.pending.pop()
            if is_from_other_loader:
                discarded_samples += last.use.samples
            else:
                new_pass.use = last.use
        return discarded_samples

    def after_backward(self) -> None:
        if self.pending:
            self.pending[-1].reached_optimizers = [
                optimizer for optimizer, versions in self.versions_before if optimizer.gradient_versions() != versions
            ]
        self.versions_before = []

    def take_passes(self, optimizer: TrackedOptimizer) -> list[BackwardPass]:
        """Returns the passes that the optimiser steps on. A loss that several share goes to the first that steps."""
        passes = self.pending
        self.pending = []
        is_only_optimizer = len(self.by_id) == 1
        self.usually_reached = passes[0].reached_optimizers if is_only_optimizer and len(passes) == 1 else []
        if is_only_optimizer:
            return passes
        # A generator's loss reaches the discriminator too. So an optimiser with a loss of its own takes no shared one.
        has_own_loss = any(backward_pass.reached_optimizers == [optimizer] for backward_pass in passes)
        taken = []
        for backward_pass in passes:
            reached = backward_pass.reached_optimizers
            others = [other for other in reached if other is not optimizer and other.reference() is not None]
            if not others or (optimizer in reached and not has_own_loss):
                taken.append(backward_pass)
            else:
                self.pending.append(backward_pass)
            backward_pass.reached_optimizers = others
        return taken
