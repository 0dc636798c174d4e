"""How a script uses DistributedDataParallel. It decides the advice if the ranks' weights come to differ."""

from __future__ import annotations

import weakref
from typing import Any

from paceline.probe.optimizers import Optimizer
from paceline.probe.weight_sample import whole_parameters


class Wrappers:
    def __init__(self) -> None:
        self.known: list[tuple[weakref.ref[Any], set[int]]] = []  # Each with the parameters that it averages.

    def add(self, wrapper: Any) -> None:
        ignored = getattr(wrapper, "parameters_to_ignore", ())
        named = wrapper.module.named_parameters()
        averaged = {id(parameter) for name, parameter in named if parameter.requires_grad and name not in ignored}
        self.known = [*(entry for entry in self.known if entry[0]() is not None), (weakref.ref(wrapper), averaged)]

    def wrapping_of(self, optimizer: Optimizer) -> str:
        """One of the words that docs/formats.md lists. It is asked just after the optimiser's step."""
        if not self.known:
            return "none"
        trained = {id(parameter) for parameter in whole_parameters(optimizer.original()) if parameter.requires_grad}
        own = [(wrapper(), averaged) for wrapper, averaged in self.known if averaged & trained]
        if not own or trained.difference(*(averaged for _, averaged in own)):
            return "partial"
        if not all(wrapper is not None and getattr(wrapper, "_lazy_init_ran", True) for wrapper, _ in own):
            return "uncalled"
        return "whole" if all(getattr(one, "require_forward_param_sync", True) for one, _ in own) else "no_sync"
