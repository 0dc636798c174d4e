"""Paceline's Python side: the host agent, a rank's entry point, and what workloads and scripts may call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

__all__ = ["current_step", "log"]

_sink: Callable[[str, Any], None] | None = None
_step = 0


def current_step() -> int:
    """In a Python workload: the step that loss() is training, from 1, or the last one before this validation.

    It is the same for every piece of a step, and goes on after a resume. Outside a workload it is 0.
    """
    return _step


def log(name: str, value: Any) -> None:
    """Adds a metric at the current step. `value` is a number, or a tensor of one, which isn't waited for.

    Outside a rank of a Paceline run it does nothing.
    """
    if _sink is not None:
        _sink(name, value)
