"""Intercepts the one call of the model inside the workload's loss() or evaluate().

The user writes `model(inputs)` as if one process had the whole model. A pipeline replaces the model's forward() for the
duration, either to capture its input or to run one stage's layers in its place.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from paceline.common.failure import Failure


class ModelCalled(BaseException):
    """Aborts the workload's code at its call of the model. An `except Exception` in that code doesn't catch it."""


def not_called_once() -> Failure:
    text = "A model-parallel workload must call its model exactly once in loss() and evaluate(), as model(inputs)."
    return Failure("bad_chain", text)


@contextlib.contextmanager
def replace_forward(model: Any, forward: Callable[..., Any]) -> Iterator[None]:
    model.forward = forward
    try:
        yield
    finally:
        del model.forward


def capture_model_input(model: Any, user_code: Callable[[], Any]) -> Any:
    """Runs `user_code` up to its call of the model, and returns the argument of that call."""

    def abort(input: Any) -> None:  # The argument has the same name as in nn.Sequential.forward().
        raise ModelCalled(input)

    try:
        with replace_forward(model, abort):
            user_code()
    except ModelCalled as called:
        return called.args[0]
    raise not_called_once()


def run_with_forward(model: Any, forward: Callable[[Any], Any], user_code: Callable[[], Any]) -> Any:
    """Returns the result of `user_code`, with `forward` standing in for its one call of the model."""
    was_called = False

    def forward_once(input: Any) -> Any:
        nonlocal was_called
        if was_called:
            raise not_called_once()
        was_called = True
        return forward(input)

    with replace_forward(model, forward_once):
        result = user_code()
    if not was_called:
        raise not_called_once()
    return result
