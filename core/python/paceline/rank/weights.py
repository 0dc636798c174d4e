"""Reads the weights that a run starts from."""

from __future__ import annotations

import json
import mmap
from collections.abc import Mapping
from typing import Any

import torch

from paceline.common.failure import Failure

TYPES = {"F64": "float64", "F32": "float32", "F16": "float16", "BF16": "bfloat16", "C64": "complex64", "BOOL": "bool"}
TYPES.update(I64="int64", I32="int32", I16="int16", I8="int8", U8="uint8")


def read_safetensors(data: mmap.mmap) -> dict[str, Any]:
    start = 8 + int.from_bytes(data[:8], "little")
    index = json.loads(data[8:start])
    prefix = "model/" if "paceline_checkpoint" in index.pop("__metadata__", {}) else ""
    tensors = {}
    for name, entry in index.items():
        if name.startswith(prefix):
            first, end = (start + offset for offset in entry["data_offsets"])
            kind = getattr(torch, TYPES[entry["dtype"]])
            values = (
                torch.frombuffer(bytearray(data[first:end]), dtype=kind) if end > first else torch.empty(0, dtype=kind)
            )
            tensors[name[len(prefix) :]] = values.reshape(entry["shape"])
    return tensors


def read(path: str) -> dict[str, Any]:
    """Runs nothing from the file. Takes the state dict out of a usual checkpoint, and out of its DDP wrapper."""
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            state = read_safetensors(data) if data[8:9] == b"{" else torch.load(file, "cpu", weights_only=True)
        for key in ("state_dict", "model_state_dict", "model"):
            state = state[key] if isinstance(state.get(key), Mapping) else state
        for prefix in ("module.", "_orig_mod."):
            if all(name.startswith(prefix) for name in state):
                state = {name[len(prefix) :]: value for name, value in state.items()}
        return {name: value.detach() for name, value in state.items() if isinstance(value, torch.Tensor)}
    except Exception as error:
        text = "%1 is not a whole safetensors file or state dict (%2). Correct training.init_from."
        raise Failure("bad_weights", text, path, type(error).__name__) from error
