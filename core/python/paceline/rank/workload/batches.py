"""Fetches and collates batches, and clones, pins and moves them, however their tensors are nested."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable, Mapping, MutableMapping
from typing import Any

import torch


def fetch_batch(workload: Any, dataset: Any, indices: list[int]) -> Any:
    """Reads the samples as a DataLoader does, and collates them with the workload's collate() or PyTorch's default."""
    get_items = getattr(dataset, "__getitems__", None)
    samples = get_items(indices) if get_items else [dataset[index] for index in indices]
    collate = getattr(workload, "collate", torch.utils.data.default_collate)
    return collate(samples)


def map_tensors(batch: Any, method_name: str, function: Callable[[Any], Any]) -> Any:
    """Returns a copy of `batch` with `function` applied to every tensor in its dicts, lists, tuples and dataclasses.

    Any other object counts as a tensor if it has the tensor method named `method_name`, as a PackedSequence has `to`.
    """
    if isinstance(batch, torch.Tensor) or (hasattr(batch, method_name) and not isinstance(batch, Mapping)):
        return function(batch)
    if isinstance(batch, Mapping):
        result = copy.copy(batch) if isinstance(batch, MutableMapping) else {}
        for key, value in batch.items():
            result[key] = map_tensors(value, method_name, function)
        return result
    if isinstance(batch, (list, tuple)):
        items = [map_tensors(item, method_name, function) for item in batch]
        is_named_tuple = hasattr(batch, "_fields")
        return type(batch)(*items) if is_named_tuple else type(batch)(items)
    if dataclasses.is_dataclass(batch) and not isinstance(batch, type):
        names = [field.name for field in dataclasses.fields(batch) if field.init]
        values = {name: map_tensors(getattr(batch, name), method_name, function) for name in names}
        return dataclasses.replace(batch, **values)
    return batch


def clone_batch(batch: Any) -> Any:
    return map_tensors(batch, "clone", lambda item: item.clone())


def pin_batch(batch: Any) -> Any:
    return map_tensors(batch, "pin_memory", lambda item: item.pin_memory())


def to_device(batch: Any, device: Any) -> Any:
    """Starts copying the batch to a GPU, without waiting for the copy. For the CPU, it returns the batch as it is."""

    def move(item: Any) -> Any:
        return item.to(device, non_blocking=True) if isinstance(item, torch.Tensor) else item.to(device)

    return batch if device.type == "cpu" else map_tensors(batch, "to", move)
