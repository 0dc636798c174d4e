"""The same few weights on every rank, from which viewers estimate how far the replicas are apart."""

from __future__ import annotations

import hashlib
import weakref
from typing import Any

VALUES = 256
LONGEST_PERIOD = 64


def whole_parameters(optimizer: Any) -> list[Any]:
    """Without shards, which differ between ranks by design. A shard is a subclass, or is marked by FSDP."""
    import torch

    parameters = (one for group in getattr(optimizer, "param_groups", []) for one in group["params"])
    return [one for one in parameters if type(one) is torch.nn.Parameter and not hasattr(one, "_fsdp_flattened")]


class WeightSample:
    def __init__(self, optimizer: Any) -> None:
        import torch

        parameters = whole_parameters(optimizer)
        total = sum(parameter.numel() for parameter in parameters)
        # Odd, so that it doesn't stay in one column of a matrix.
        stride = (total // VALUES) | 1
        self.places = []
        passed = 0
        for parameter in parameters:
            if (first := -passed % stride) < parameter.numel():
                self.places.append(
                    (weakref.ref(parameter), torch.arange(first, parameter.numel(), stride, device=parameter.device))
                )
            passed += parameter.numel()

    def take(self, step: int) -> list[Any]:
        """Empty between the sampled steps, which follow from their number alone, so ranks need not confer."""
        if step % min(LONGEST_PERIOD, 1 << max(0, step.bit_length() - 3)):
            return []
        return self.values()

    def digest(self) -> str | None:
        """It tells which saved weights a script has loaded. It waits for the device."""
        values = [part.float().tolist() for part in self.values()]
        return hashlib.sha256(repr(values).encode()).hexdigest()[:16] if values else None

    def values(self) -> list[Any]:
        return [parameter.detach().take(places) for own, places in self.places if (parameter := own()) is not None]
