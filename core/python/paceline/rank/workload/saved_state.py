"""Pickles a workload's state for a checkpoint, without copying its large tensors.

Each large tensor is replaced by a reference before pickling, and the engine streams it to the file under that name. So
{"ema": tensor} becomes the pickle of {"ema": {"paceline_tensor": "0-0"}}, plus a tensor named "0-0". A pickle that
holds all its tensors itself is read in the same way.
"""

from __future__ import annotations

import copy
import io
import math
from collections.abc import Callable
from typing import Any

import torch

from paceline.rank.weights import STORED_TYPES

REFERENCE_KEY = "paceline_tensor"
MIN_STREAMED_BYTES = 1024


def replace_nested(state: Any, matches: Callable[[Any], bool], replacement: Callable[[Any], Any]) -> Any:
    """Copies the dicts, lists and tuples in `state`, and replaces what matches. Other objects are not looked into."""
    if matches(state):
        return replacement(state)
    if type(state) in (list, tuple):
        return type(state)(replace_nested(item, matches, replacement) for item in state)
    if isinstance(state, dict) and type(state).__module__ in ("builtins", "collections"):
        result = copy.copy(state)  # This keeps the _metadata of a module's state dict.
        for key, value in state.items():
            result[key] = replace_nested(value, matches, replacement)
        return result
    return state


def should_stream(value: Any) -> bool:
    """Whether `value` is a large, plain tensor that a safetensors file can hold."""
    return (
        type(value) is torch.Tensor
        and value.layout == torch.strided
        and value.dtype in STORED_TYPES
        and not (value.requires_grad or value.is_meta or value.is_nested)
        and value.nbytes >= MIN_STREAMED_BYTES
    )


def is_reference(value: Any) -> bool:
    return type(value) is dict and list(value) == [REFERENCE_KEY]


def dumps(state: Any) -> bytes:
    file = io.BytesIO()
    torch.save(state, file)
    return file.getvalue()


def loads(data: memoryview) -> Any:
    # The workload's state may be any object. That is no new risk, since resuming a run executes its code anyway.
    return torch.load(io.BytesIO(data), "cpu", weights_only=False)


def dumps_with_references(state: Any, rank: int) -> tuple[bytes, dict[str, Any]]:
    """Returns the pickle, and the tensors that it refers to.

    Each name begins with the rank, because the pickles of a model-parallel group are merged into one.
    """
    tensors: dict[str, Any] = {}

    def make_reference(tensor: Any) -> dict[str, str]:
        name = f"{rank}-{len(tensors)}"
        tensors[name] = tensor
        return {REFERENCE_KEY: name}

    return dumps(replace_nested(state, should_stream, make_reference)), tensors


def resolve_references(state: Any, tensors: dict[str, Any]) -> Any:
    """Replaces each reference with a copy of its tensor. `tensors` are read-only views of the checkpoint file."""
    return replace_nested(state, is_reference, lambda reference: tensors[reference[REFERENCE_KEY]].clone())


def is_finite(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        return not value.is_floating_point() or bool(value.isfinite().all())
    return not isinstance(value, float) or math.isfinite(value)


def replace_non_finite(saved: Any, fresh: Any, path: str, replaced_paths: list[str]) -> Any:
    """Where `saved` has NaN or infinity, takes the value from `fresh` instead, and adds its path to the list."""
    if isinstance(saved, dict) and isinstance(fresh, dict):
        for key in saved.keys() & fresh.keys():
            saved[key] = replace_non_finite(saved[key], fresh[key], f"{path}[{key!r}]", replaced_paths)
        return saved
    if type(saved) in (list, tuple) and type(fresh) is type(saved) and len(saved) == len(fresh):
        return type(saved)(
            replace_non_finite(item, fresh[index], f"{path}[{index}]", replaced_paths)
            for index, item in enumerate(saved)
        )
    if not is_finite(saved) and is_finite(fresh):
        replaced_paths.append(path)
        return fresh
    return saved
