"""Fetches and collates batches, and clones, pins and moves them, however their tensors are nested."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable, Mapping, MutableMapping
from typing import Any

import torch


def fetch_samples(dataset: Any, indices: list[int]) -> Any:
    """Reads the samples as a DataLoader does."""
    get_items = getattr(dataset, "__getitems__", None)
    return get_items(indices) if get_items else [dataset[index] for index in indices]


def collate_samples(workload: Any, samples: Any) -> Any:
    return getattr(workload, "collate", torch.utils.data.default_collate)(samples)


def fetch_batch(workload: Any, dataset: Any, indices: list[int]) -> Any:
    return collate_samples(workload, fetch_samples(dataset, indices))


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
    """Pins the batch's dense CPU tensors, and leaves the others as they are."""

    def pin(item: Any) -> Any:
        if not isinstance(item, torch.Tensor):
            return item.pin_memory()
        if not item.is_cpu or item.layout != torch.strided or item.is_nested or item.requires_grad or item.is_pinned():
            return item
        # Unlike pin_memory(), this also takes a tensor whose elements overlap, as after expand() or unfold().
        return torch.empty_like(item, pin_memory=True).copy_(item)

    return map_tensors(batch, "pin_memory", pin)


def to_device(batch: Any, device: Any) -> Any:
    """Starts copying the batch to a GPU, without waiting for the copy. For the CPU, it returns the batch as it is."""

    def move(item: Any) -> Any:
        return item.to(device, non_blocking=True) if isinstance(item, torch.Tensor) else item.to(device)

    return batch if device.type == "cpu" else map_tensors(batch, "to", move)
