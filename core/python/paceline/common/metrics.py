"""Checks and converts the names and values of the metrics that the user's code logs."""

from __future__ import annotations

from typing import Any

from paceline.common.failure import MAX_VALUE_LENGTH, Failure

MAX_NAME_LENGTH = 200
BUILTIN_METRICS = {
    "loss",
    "lr",
    "grad_norm",
    "samples_per_second",
    "solo_samples_per_second",
    "waiting",
    "share",
    "divergence",
    "anchor",
    "overhead",
    "batches",
    "correction_delay",
}


def metric_name(name: object) -> str:
    """Returns the name under which a user's metric is recorded.

    A name that Paceline uses itself gets the prefix `custom/`, so that the built-in metric keeps its meaning.
    """
    text = str(name)[:MAX_NAME_LENGTH].encode(errors="replace").decode() or "unnamed"
    return f"custom/{text}" if text in BUILTIN_METRICS else text


def scalar(name: str, value: Any) -> Any:
    """Converts a metric's value to a 0-dimensional tensor, without moving it off its device.

    The result is a copy, because the caller may go on to change `value`. Raises a Failure unless it is one number.
    """
    import torch

    try:
        if isinstance(value, torch.Tensor):
            return value.detach().reshape(()).to(torch.float32, copy=True)
        return torch.scalar_tensor(float(value), dtype=torch.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        raise Failure(
            "bad_metric", "The metric %1 must be one number, not %2.", name, repr(value)[:MAX_VALUE_LENGTH]
        ) from error
