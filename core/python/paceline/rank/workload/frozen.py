"""Checksums of frozen weights, by which checkpoints leave them out and confirm that they have been rebuilt.

A checksum is computed on the tensor's own device, in integers, so it is quick and the same on any hardware. Checkpoints
store it, so it must never change. docs/formats.md specifies it.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Mapping
from typing import Any

import torch

BLOCK_WORDS = 1 << 18
METADATA_KEY = "frozen_tensors"


@functools.lru_cache(maxsize=None)
def block_keys(device: Any) -> Any:
    """Returns a fixed pseudo-random multiplier for each place in a block."""
    key_bytes = hashlib.shake_256(b"paceline").digest(8 * BLOCK_WORDS)
    return torch.frombuffer(bytearray(key_bytes), dtype=torch.int64).to(device)


def checksum(tensor: Any) -> str:
    """Hashes the sum of each block's words times their keys. A change slips through with a chance of at most 2^-32."""
    data = tensor.detach().contiguous().as_strided((tensor.numel(),), (1,)).view(torch.uint8)
    fits_words = data.numel() % 4 == 0 and data.storage_offset() % 4 == 0
    if not fits_words:
        data = torch.cat([data, data.new_zeros(-data.numel() % 4)])
    keys = block_keys(data.device)
    sums = [(block * keys[: block.numel()]).sum() for block in data.view(torch.int32).split(BLOCK_WORDS)]
    text = " ".join(map(str, torch.stack(sums).tolist()))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def checksums_in(metadata: Mapping[str, str]) -> dict[str, str]:
    """Returns the checksum of each tensor that a file of weights leaves out, by the tensor's name."""
    lines = (line.split(" ", 1) for line in metadata.get(METADATA_KEY, "").splitlines())
    return {name: value for value, name in lines}
