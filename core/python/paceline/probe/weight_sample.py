"""Samples the same few weights on every rank.

Viewers compare the ranks' samples to estimate how far the replicas have diverged. A hash of the sample also tells which
of its checkpoints a restarted script has loaded.
"""

from __future__ import annotations

import hashlib
import weakref
from typing import Any

DIGEST_HEX_DIGITS = 16
SAMPLED_VALUES = 256
MAX_PERIOD_STEPS = 64


def unsharded_parameters(optimizer: Any) -> list[Any]:
    """Leaves out shards, which differ between ranks by design. A shard is of a subclass, or is marked by FSDP."""
    import torch

    return [
        parameter
        for group in getattr(optimizer, "param_groups", [])
        for parameter in group["params"]
        if type(parameter) is torch.nn.Parameter and not hasattr(parameter, "_fsdp_flattened")
    ]


class WeightSample:
    """About SAMPLED_VALUES evenly spaced positions in an optimiser's parameters. It doesn't keep them alive."""

    def __init__(self, optimizer: Any) -> None:
        import torch

        parameters = unsharded_parameters(optimizer)
        total = sum(parameter.numel() for parameter in parameters)
        stride = (total // SAMPLED_VALUES) | 1  # An odd stride doesn't stay in one column of a matrix.
        self.positions: list[tuple[weakref.ref[Any], Any]] = []  # Each parameter, with a tensor of flat indices.
        offset = 0  # Where the parameter begins, if all are laid end to end.
        for parameter in parameters:
            first_index = -offset % stride
            if first_index < parameter.numel():
                indices = torch.arange(first_index, parameter.numel(), stride, device=parameter.device)
                self.positions.append((weakref.ref(parameter), indices))
            offset += parameter.numel()

    def read_if_due(self, step: int) -> list[Any]:
        """Returns the values if `step` is one that is sampled, and an empty list otherwise.

        Steps 1 to 7 are all sampled. After that the period doubles whenever the step number does. It depends on that
        number alone, so the ranks sample the same steps without communicating.
        """
        period = min(MAX_PERIOD_STEPS, 1 << max(0, step.bit_length() - 3))
        return [] if step % period else self.read()

    def read(self) -> list[Any]:
        """Returns a tensor for each parameter that still exists, on the parameter's device."""
        values = []
        for reference, indices in self.positions:
            parameter = reference()
            if parameter is not None:
                values.append(parameter.detach().take(indices))
        return values

    def digest(self) -> str | None:
        """Returns a hash of the values, or None if there are none. It waits for the device."""
        values = [tensor.float().tolist() for tensor in self.read()]
        return hashlib.sha256(repr(values).encode()).hexdigest()[:DIGEST_HEX_DIGITS] if values else None
