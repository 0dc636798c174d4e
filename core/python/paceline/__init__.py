"""Paceline's Python package. A user's workload or script may import it, to call log() and current_step().

The subpackages are internal. `agent` serves the application on each host, `rank` is a process that the engine trains
in, and `probe` runs a torchrun script and records its steps.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

__all__ = ["current_step", "log"]

# A rank sets these two. `_sink` receives the calls of log().
_sink: Callable[[str, Any], None] | None = None
_step = 0


def current_step() -> int:
    """Returns the step that loss() is training, counted from 1. In a validation, it is the last step that was trained.

    All accumulation chunks of a step see the same number, and the count goes on after a resume. Outside a Python
    workload it is 0.
    """
    return _step


def log(name: str, value: Any) -> None:
    """Records a metric at the current step. `value` is a number or a tensor of one element.

    It doesn't wait for the GPU. Outside a Paceline run it does nothing.
    """
    if _sink is not None:
        _sink(name, value)
