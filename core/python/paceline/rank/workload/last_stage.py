"""Runs loss() or evaluate() on the last stage of a pipeline, with that stage's layers in place of the model."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.batches import clone_batch
from paceline.rank.workload.model_call import run_with_forward
from paceline.rank.workload.read_only import ReadOnlyParameter, read_only
from paceline.rank.workload.stage_check import input_checksum


class LastStage:
    """The last stage's work on one micro-batch.

    `run_layers` receives the argument of the workload's call of the model, and returns the model's output.
    `remote_parameters` are those that other ranks hold. `guard_before_call` makes a context manager, which is active
    from the start of the workload's code until it calls the model.
    """

    def __init__(
        self,
        model: Any,
        run_layers: Callable[[Any], Any],
        remote_parameters: list[Any],
        guard_before_call: Callable[[], Any],
        device: Any,
    ) -> None:
        self.model = model
        self.run_layers = run_layers
        self.remote_parameters = remote_parameters
        self.guard_before_call = guard_before_call
        self.active_guard = contextlib.ExitStack()
        # These are the engine's modes. The workload's code may change them around its call of the model.
        self.is_grad_enabled = torch.is_grad_enabled()
        self.device_type = device.type
        self.autocast_dtype = torch.get_autocast_dtype(device.type)
        self.is_autocast_enabled = torch.is_autocast_enabled(device.type)
        self.cached_call: tuple[Any, Any] | None = None  # In a validation: the input's checksum, and the output.

    def run(self, user_code: Callable[[], Any]) -> Any:
        """Returns the result of `user_code`. A validation runs evaluate() and then loss(), but the layers only once."""
        is_first_run = self.cached_call is None
        forward = self.forward if is_first_run else self.forward_from_cache
        with read_only(self.remote_parameters), self.active_guard:
            self.active_guard.enter_context(self.guard_before_call())
            result = run_with_forward(self.model, forward, user_code)
        if is_first_run and ReadOnlyParameter.has_ignored_change:
            text = (
                "The workload changes a weight or its hooks after it has called the model, but another stage holds "
                "that weight and doesn't run that code. Make the change before the call."
            )
            raise Failure("bad_chain", text)
        if self.is_grad_enabled and any(parameter.grad is not None for parameter in self.model.parameters()):
            raise Failure("bad_chain", "In a pipeline, loss() can't call backward(). Return the sum of your losses.")
        return result

    def forward(self, model_input: Any) -> Any:
        self.active_guard.close()
        # A `with` block around the model's call can't reach the other stages' layers, so it mustn't reach these either.
        autocast = torch.autocast(self.device_type, dtype=self.autocast_dtype, enabled=self.is_autocast_enabled)
        with torch.set_grad_enabled(self.is_grad_enabled), autocast:
            output = self.run_layers(model_input)
        # Changes up to here have also been made by the stages that hold those parameters. Later ones would be lost.
        ReadOnlyParameter.has_ignored_change = False
        if not self.is_grad_enabled:
            self.cached_call = input_checksum(model_input), clone_batch(output)
        return output

    def forward_from_cache(self, model_input: Any) -> Any:
        assert self.cached_call
        checksum, output = self.cached_call
        if not torch.allclose(checksum, input_checksum(model_input)):
            raise Failure("bad_chain", "It calls the model with another input than evaluate() does.")
        return output
