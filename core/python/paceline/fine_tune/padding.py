"""Pads the sequences of a batch to the longest of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch


def pad(sequences: Sequence[Any], value: int, on_left: bool = False) -> tuple[Any, Any]:
    """Returns the padded batch, and its attention mask."""
    width = max(len(sequence) for sequence in sequences)
    batch = torch.full((len(sequences), width), value, dtype=torch.int64)
    mask = torch.zeros_like(batch)
    for row, sequence in enumerate(sequences):
        columns = slice(width - len(sequence), width) if on_left else slice(len(sequence))
        batch[row, columns] = torch.as_tensor(sequence)
        mask[row, columns] = 1
    return batch, mask
