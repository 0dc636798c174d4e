"""Runs loss() or evaluate() on the last stage of a pipeline, with that stage's layers in place of the model."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload import chain
from paceline.rank.workload.batches import cloned
from paceline.rank.workload.hollow import Unchangeable, unchangeable


class LastStage:
    """For one micro-batch. `run_layers` is given the model's input, and returns its output.

    Other ranks hold the `foreign` parameters. `guard` gives a context that lasts until the model's call.
    """

    def __init__(
        self, model: Any, run_layers: Callable[[Any], Any], foreign: list[Any], guard: Callable[[], Any], device: Any
    ) -> None:
        self.model, self.run_layers, self.foreign, self.guard = model, run_layers, foreign, guard
        self.device_type = device.type
        self.grad_mode = torch.is_grad_enabled()
        self.autocast = torch.get_autocast_dtype(device.type), torch.is_autocast_enabled(device.type)
        self.before_call = contextlib.ExitStack()
        self.answered: tuple[Any, Any] | None = None  # In a validation: the input's witness, and the output.

    def call(self, use: Callable[[], Any]) -> Any:
        """A validation calls it twice, for evaluate() and for loss(), and the layers run once."""
        is_first = self.answered is None
        with unchangeable(self.foreign), self.before_call:
            self.before_call.enter_context(self.guard())
            result = chain.answering(self.model, self.answer if is_first else self.answer_again, use)
        if is_first and Unchangeable.has_ignored_change:
            text = (
                "The workload changes a weight or its hooks after it has called the model, but another stage holds "
                "that weight and doesn't run that code. Make the change before the call."
            )
            raise Failure("bad_chain", text)
        if any(parameter.grad is not None for parameter in self.model.parameters()) and self.grad_mode:
            raise Failure("bad_chain", "In a pipeline, loss() can't call backward(). Return the sum of your losses.")
        return result

    def answer(self, given: Any) -> Any:
        self.before_call.close()
        # As on the other stages, a with block around the model's call doesn't reach the layers.
        with torch.set_grad_enabled(self.grad_mode), torch.autocast(self.device_type, *self.autocast):
            output = self.run_layers(given)
        Unchangeable.has_ignored_change = False
        if not self.grad_mode:
            self.answered = chain.witness_of(given), cloned(output)
        return output

    def answer_again(self, given: Any) -> Any:
        assert self.answered
        witness, output = self.answered
        if not torch.allclose(witness, chain.witness_of(given)):
            raise Failure("bad_chain", "It calls the model with another input than evaluate() does.")
        return output
