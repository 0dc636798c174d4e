"""Paceline's Python side: the host agent, a rank's entry point, and what workloads and scripts may call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

__all__ = ["log"]

_sink: Callable[[str, Any], None] | None = None


def log(name: str, value: Any) -> None:
    """Adds a metric at the current step. `value` is a number, or a tensor of one, which isn't waited for.

    Outside a rank of a Paceline run it does nothing.
    """
    if _sink is not None:
        _sink(name, value)
