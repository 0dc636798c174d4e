"""Estimates the number of samples in a batch, whatever structure the script's collate_fn gives it."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

MAX_DEPTH = 3


def first_tensor(batch: Any, tensor_type: Any, depth: int = MAX_DEPTH) -> Any:
    """Returns the first tensor in `batch` that isn't a scalar, or None.

    It searches lists, tuples and mappings, `depth` levels deep. `tensor_type` is torch.Tensor, which this module must
    not import before the script does.
    """
    if isinstance(batch, tensor_type):
        return batch if batch.ndim else None
    if not depth:
        return None
    items: Collection[Any]
    if isinstance(batch, (list, tuple)):
        items = batch
    elif isinstance(batch, Mapping):
        items = batch.values()
    else:
        return None
    for item in items:
        tensor = first_tensor(item, tensor_type, depth - 1)
        if tensor is not None:
            return tensor
    return None


def first_tensor_shape(batch: Any, tensor_type: Any) -> tuple[int, ...]:
    """Returns the shape of first_tensor(), or () if there is none. A nested tensor has only its first dimension."""
    tensor = first_tensor(batch, tensor_type)
    if tensor is None:
        return ()
    return (tensor.size(0),) if tensor.is_nested else tensor.shape


def count_samples(batch: Any, index_count: int, tensor_type: Any) -> int:
    """Returns the number of samples in a batch.

    `index_count` is the number of indices that the sampler drew for the batch, or 0 if that is unknown. It is
    usually a better count than the tensors' first dimension, since a collate_fn may put the sequence dimension first,
    pack all samples into one row, or keep them in a list.

    The first dimension is the better count in two cases: each item of the dataset is a whole batch already, or the
    collate_fn has dropped some samples.
    """
    shape = first_tensor_shape(batch, tensor_type)
    rows = shape[0] if shape else 0
    if not index_count or index_count == rows:
        return rows
    first_field = batch[0] if isinstance(batch, (list, tuple)) else batch
    is_list_of_samples = isinstance(first_field, (list, tuple)) and len(first_field) == index_count
    if index_count in shape[:2] or is_list_of_samples:
        return index_count
    items_are_batches = index_count == 1
    has_dropped_samples = rows < index_count
    if rows > 1 and (items_are_batches or has_dropped_samples):
        return rows
    return index_count
