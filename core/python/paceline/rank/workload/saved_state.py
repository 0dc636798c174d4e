"""Packs a workload's state for a checkpoint without copying its tensors.

{"ema": tensor} becomes the pickle of {"ema": {"paceline_tensor": "0-0"}}, and the tensor under that name. The engine
streams the named tensors to the file. A pickle that holds its tensors itself is read the same way.
"""

from __future__ import annotations

import copy
import io
import math
from collections.abc import Callable
from typing import Any

import torch

from paceline.rank.weights import TYPES

KEY = "paceline_tensor"
SMALLEST_NAMED_BYTES = 1024
STORED_TYPES = {getattr(torch, name) for name in TYPES.values()}


def replaced(state: Any, matches: Callable[[Any], bool], change: Callable[[Any], Any]) -> Any:
    """A copy of the dicts, lists and tuples in `state`. It doesn't look into objects of other types."""
    if matches(state):
        return change(state)
    if type(state) in (list, tuple):
        return type(state)(replaced(item, matches, change) for item in state)
    if isinstance(state, dict) and type(state).__module__ in ("builtins", "collections"):
        result = copy.copy(state)  # This keeps the _metadata of a module's state dict.
        for key, value in state.items():
            result[key] = replaced(value, matches, change)
        return result
    return state


def is_worth_naming(value: Any) -> bool:
    return (
        type(value) is torch.Tensor
        and value.layout == torch.strided
        and value.dtype in STORED_TYPES
        and not (value.requires_grad or value.is_meta or value.is_nested)
        and value.nbytes >= SMALLEST_NAMED_BYTES
    )


def is_name(value: Any) -> bool:
    return type(value) is dict and list(value) == [KEY]


def pickled(state: Any) -> bytes:
    file = io.BytesIO()
    torch.save(state, file)
    return file.getvalue()


def unpickled(data: memoryview) -> Any:
    # The workload's state may be any object. Resuming a run runs its code anyway.
    return torch.load(io.BytesIO(data), "cpu", weights_only=False)


def split(state: Any, rank: int) -> tuple[bytes, dict[str, Any]]:
    """The pickle, and the tensors that it names. The ranks of a divided model share one set of names."""
    tensors: dict[str, Any] = {}

    def name_of(tensor: Any) -> dict[str, str]:
        name = f"{rank}-{len(tensors)}"
        tensors[name] = tensor
        return {KEY: name}

    return pickled(replaced(state, is_worth_naming, name_of)), tensors


def with_tensors(state: Any, tensors: dict[str, Any]) -> Any:
    """Puts copies of `tensors`, which are read-only views of the checkpoint, in place of their names."""
    return replaced(state, is_name, lambda name: tensors[name[KEY]].clone())


def is_finite(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        return not value.is_floating_point() or bool(value.isfinite().all())
    return not isinstance(value, float) or math.isfinite(value)


def made_finite(saved: Any, fresh: Any, name: str, changed: list[str]) -> Any:
    """Where `saved` has a value that isn't finite, takes the one from `fresh`, and adds its name to `changed`."""
    if isinstance(saved, dict) and isinstance(fresh, dict):
        for key in saved.keys() & fresh.keys():
            saved[key] = made_finite(saved[key], fresh[key], f"{name}[{key!r}]", changed)
    elif type(saved) in (list, tuple) and type(fresh) is type(saved) and len(saved) == len(fresh):
        pairs = enumerate(zip(saved, fresh))
        return type(saved)(made_finite(one, other, f"{name}[{index}]", changed) for index, (one, other) in pairs)
    elif not is_finite(saved) and is_finite(fresh):
        changed.append(name)
        return fresh
    return saved
