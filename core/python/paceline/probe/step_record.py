"""The record of one step, which the script's thread fills in and the writer's thread turns into a journal row."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

# The kinds of span on the timeline, numbered as SpanKind is in core/recording/records.h.
DATA = 0
FORWARD = 1
BACKWARD = 2
OPTIMIZER = 3
WAIT = 4
EVALUATION = 6


def json_number(value: float | None) -> float | str | None:
    """Turns NaN and infinity into texts, as JSON has no such numbers."""
    return value if value is None or math.isfinite(value) else str(value)


class Step:
    """One step of an optimiser, with all that the script has done since the step before.

    The defaults are class attributes, so that making a Step costs next to nothing.
    """

    number = 0
    losses: Sequence[Any] = ()  # One for each backward pass.
    loss_factor = 1.0  # The step's loss is this times the sum of `losses`.
    has_equal_weight = False  # All ranks count equally in the mean loss, and not by their samples.
    curve = 1  # The optimiser's number, as in the metric loss/optimizer_N.
    loader_samples = 0
    input_samples = 0  # The samples that were counted at a module's input, because no DataLoader gave a batch.
    learning_rate: Any = None
    weights: Sequence[Any] = ()  # The WeightSample's values, in the steps that are sampled.
    wrapping = ""  # What DdpUsage has found, in the steps that are sampled.
    other_steps: Sequence[Step] = ()  # The steps of other optimisers since the step before.

    def __init__(self) -> None:
        # Each span's kind and its end, which is a time or a CUDA event. A span begins where the one before it ends.
        self.span_ends: list[tuple[int, Any]] = []

    def samples(self) -> int:
        """Counts the step's samples.

        Other optimisers' samples count only if a loader gave them. Otherwise they may be the same ones again.
        """
        other_samples = sum(other.loader_samples for other in self.other_steps) if self.other_steps else 0
        return self.loader_samples + (other_samples or self.input_samples)

    def loss_and_learning_rate(self) -> list[Any]:
        loss = sum(map(float, self.losses)) * self.loss_factor if self.losses else None
        learning_rate = None if self.learning_rate is None else float(self.learning_rate)
        return [json_number(loss), json_number(learning_rate)]

    def details(self) -> dict[str, Any]:
        """Returns the optional object at the end of the step's row, which docs/formats.md describes."""
        details: dict[str, Any] = {}
        if self.curve > 1:
            details["optimizer"] = self.curve
        if self.has_equal_weight:
            details["weight"] = 1
        if self.wrapping:
            details["wrapping"] = self.wrapping
        if self.other_steps:
            details["others"] = [
                [other.curve, other.samples(), *other.loss_and_learning_rate()]
                for other in self.other_steps
                if other.losses
            ]
        return details
