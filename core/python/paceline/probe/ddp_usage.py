"""Finds out how a script uses DistributedDataParallel, so that a diagnosis can say why its ranks' weights differ."""

from __future__ import annotations

import weakref
from typing import Any

from paceline.probe.optimizers import TrackedOptimizer
from paceline.probe.weight_sample import unsharded_parameters


class DdpUsage:
    """The script's DistributedDataParallel wrappers. It doesn't keep them alive."""

    def __init__(self) -> None:
        self.wrappers: list[tuple[weakref.ref[Any], set[int]]] = []  # Each with the ids of the parameters it averages.

    def add(self, wrapper: Any) -> None:
        ignored_names = getattr(wrapper, "parameters_to_ignore", ())
        averaged_ids = {
            id(parameter)
            for name, parameter in wrapper.module.named_parameters()
            if parameter.requires_grad and name not in ignored_names
        }
        alive = [(reference, ids) for reference, ids in self.wrappers if reference() is not None]
        self.wrappers = [*alive, (weakref.ref(wrapper), averaged_ids)]

    def classify(self, optimizer: TrackedOptimizer) -> str:
        """Returns a step's `wrapping`, as docs/formats.md describes it. Call it just after the optimiser's step."""
        if not self.wrappers:
            return "none"
        parameters = unsharded_parameters(optimizer.reference())
        trained_ids = {id(parameter) for parameter in parameters if parameter.requires_grad}
        unaveraged_ids = set(trained_ids)
        wrappers = []
        for reference, averaged_ids in self.wrappers:
            if averaged_ids & trained_ids:
                wrappers.append(reference())
                unaveraged_ids -= averaged_ids
        if not wrappers or unaveraged_ids:
            return "partial"
        # A wrapper sets _lazy_init_ran in its first forward pass. Without that, the script calls the bare module.
        if not all(wrapper is not None and getattr(wrapper, "_lazy_init_ran", True) for wrapper in wrappers):
            return "uncalled"
        # A wrapper clears require_forward_param_sync in a forward pass under no_sync().
        if not all(getattr(wrapper, "require_forward_param_sync", True) for wrapper in wrappers):
            return "no_sync"
        return "whole"
