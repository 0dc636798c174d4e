"""Names and values of the metrics that users add."""

from __future__ import annotations

from typing import Any

from paceline.common.failure import Failure

LONGEST_NAME = 200
OURS = {"loss", "lr", "grad_norm", "samples_per_second", "solo_samples_per_second", "waiting", "share", "divergence"}
OURS |= {"anchor", "overhead", "batches", "correction_delay"}


def metric_name(name: object) -> str:
    """Paceline's own metrics keep their meaning."""
    text = str(name)[:LONGEST_NAME].encode(errors="replace").decode() or "unnamed"
    return f"custom/{text}" if text in OURS else text


def scalar(name: str, value: Any) -> Any:
    """As a tensor without dimensions, on the device where it is. It is a copy, as the caller may go on to change it."""
    import torch

    try:
        if isinstance(value, torch.Tensor):
            return value.detach().reshape(()).to(torch.float32, copy=True)
        return torch.scalar_tensor(float(value), dtype=torch.float64)
    except (TypeError, ValueError, RuntimeError) as error:
        raise Failure("bad_metric", "The metric %1 must be one number, not %2.", name, repr(value)[:80]) from error
