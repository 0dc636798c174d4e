"""Fetches and collates batches, and moves them whatever their structure."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Callable, Mapping, MutableMapping
from typing import Any

import torch


def collated(workload: Any, dataset: Any, samples: list[int]) -> Any:
    many = getattr(dataset, "__getitems__", None)
    items = many(samples) if many else [dataset[sample] for sample in samples]
    return getattr(workload, "collate", torch.utils.data.default_collate)(items)


def mapped(batch: Any, method: str, change: Callable[[Any], Any]) -> Any:
    """Applies `change` to every tensor, and to every other object that has the tensors' `method`."""
    if isinstance(batch, torch.Tensor) or (hasattr(batch, method) and not isinstance(batch, Mapping)):
        return change(batch)
    if isinstance(batch, Mapping):
        result = copy.copy(batch) if isinstance(batch, MutableMapping) else {}
        for key, value in batch.items():
            result[key] = mapped(value, method, change)
        return result
    if isinstance(batch, (list, tuple)):
        items = [mapped(item, method, change) for item in batch]
        return type(batch)(*items) if hasattr(batch, "_fields") else type(batch)(items)
    if dataclasses.is_dataclass(batch) and not isinstance(batch, type):
        fields = [field.name for field in dataclasses.fields(batch) if field.init]
        return dataclasses.replace(batch, **{name: mapped(getattr(batch, name), method, change) for name in fields})
    return batch


def cloned(batch: Any) -> Any:
    return mapped(batch, "clone", lambda item: item.clone())


def pinned(batch: Any) -> Any:
    return mapped(batch, "pin_memory", lambda item: item.pin_memory())


def on_device(batch: Any, device: Any) -> Any:
    def move(item: Any) -> Any:
        return item.to(device, non_blocking=True) if isinstance(item, torch.Tensor) else item.to(device)

    return batch if device.type == "cpu" else mapped(batch, "to", move)
