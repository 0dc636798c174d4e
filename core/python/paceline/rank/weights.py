"""Reads a file that torch.save wrote, for `training.init_from` and for exports.

The engine calls these functions from weights_reader.cpp. It reads safetensors files by itself.
"""

from __future__ import annotations

import json
import zipfile
from collections.abc import Mapping
from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload import frozen

# The dtypes that the engine can store in a checkpoint.
STORED_TYPES = {
    torch.float64,
    torch.float32,
    torch.float16,
    torch.bfloat16,
    torch.complex64,
    torch.bool,
    torch.int64,
    torch.int32,
    torch.int16,
    torch.int8,
    torch.uint8,
}
# Training scripts often save a dict that has the state dict under one of these keys.
STATE_DICT_KEYS = ("state_dict", "model_state_dict", "model")


def load_state_dict(path: str) -> dict[str, torch.Tensor]:
    """Returns the tensors of the file's state dict, on the CPU. No code from the file is run."""
    try:
        with open(path, "rb") as file:
            state = torch.load(file, "cpu", weights_only=True)
        for key in STATE_DICT_KEYS:
            if isinstance(state.get(key), Mapping):
                state = state[key]
        if not all(isinstance(name, str) for name in state):
            raise TypeError("A state dict's keys are strings")
        return {name: value.detach() for name, value in state.items() if isinstance(value, torch.Tensor)}
    except Exception as error:
        text = "%1 is not a whole safetensors file or state dict (%2). Correct training.init_from."
        raise Failure("bad_weights", text, path, type(error).__name__) from error


def read_metadata(path: str) -> Any:
    """Returns the metadata that Paceline adds to the files that it exports, or None for any other file.

    A damaged file gives None too, because load_state_dict() reports the damage.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            return json.loads(archive.read("archive/metadata.json"))
    except (OSError, ValueError, KeyError, zipfile.BadZipFile):
        return None


def load_exported_weights(model: Any, path: str) -> None:
    """Loads a file of `export --as model`. Raises a Failure unless the model has built those that it leaves out."""
    state = model.state_dict()
    weights = load_state_dict(path)
    left_out = frozen.checksums_in(read_metadata(path) or {})
    own_shapes = {name: value.shape for name, value in state.items() if isinstance(value, torch.Tensor)}
    shapes = {name: own_shapes.get(name) for name in left_out}
    shapes.update((name, tensor.shape) for name, tensor in weights.items())
    for name in sorted(own_shapes.keys() | shapes.keys()):
        if own_shapes.get(name) is None or own_shapes[name] != shapes.get(name):
            text = "The workload now builds another model than the run trained: %1 differs. Restore its files."
            raise Failure("schema_mismatch", text, name)
    for name, checksum in left_out.items():
        if frozen.checksum(state[name]) != checksum:
            text = (
                "The frozen weight %1 is not the one that the run trained with, and the run doesn't store it. Put the "
                "pretrained model back as it was."
            )
            raise Failure("frozen_differs", text, name)
    model.load_state_dict(weights, strict=False)
