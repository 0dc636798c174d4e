"""Checks in each step that the stages of a pipeline, which all run loss(), have seen the same."""

from __future__ import annotations

from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload import chain


class Witness:
    """One rank's record of a step. The ranks sum their records, in which each figure is set on one rank only."""

    def __init__(self, device: Any) -> None:
        self.device = device
        self.inputs = torch.zeros(2, device=device)  # As the first and the last stage saw them.
        # Which parameters were trainable at the step's first call of the model.
        self.early_flags: list[bool] = []
        self.last_flags: list[bool] = []

    def note_early_stage(self, given: Any, flags: list[bool]) -> None:
        self.inputs[0] += chain.witness_of(given)
        self.early_flags = self.early_flags or flags

    def note_last_stage(self, given: Any, flags: list[bool]) -> None:
        self.inputs[1] += chain.witness_of(given)
        self.last_flags = self.last_flags or flags

    def take(self, flags: list[bool], is_last_stage: bool) -> Any:
        """`flags` are those at the step's end."""
        told = [*(self.last_flags or flags), *flags] if is_last_stage else [False] * 2 * len(flags)
        inputs, self.inputs = self.inputs, torch.zeros(2, device=self.device)
        return torch.cat([inputs, torch.tensor(told, dtype=inputs.dtype, device=self.device)])

    def check(self, sums: Any, names: list[str]) -> list[float]:
        """Returns the last stage's flags at the step's end, which hold for all stages from now on."""
        first, last, *flags = sums.tolist()
        own, self.early_flags, self.last_flags = self.early_flags, [], []
        if abs(first - last) > 1e-3 * abs(first):  # Other hardware may round what comes before the model otherwise.
            text = (
                "loss() gave the model another input on the last stage than on the first. Draw random numbers with "
                "torch, random or numpy.random on the CPU, and change the workload's state before it calls the model."
            )
            raise Failure("ends_differ", text)
        for name, here, there in zip(names, own, flags):
            if here != bool(there):
                text = (
                    "%1 is frozen on one stage and not on another. Only the last stage runs the code after the model's "
                    "call, so change the workload's state before it, or go by paceline.current_step()."
                )
                raise Failure("ends_differ", text, name)
        return list(flags[len(names) :])
