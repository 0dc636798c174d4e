"""Proves that two processes have the same dataset, by its length and a few samples that each draws under one seed.

A sample is taken apart into its tensors, numbers and texts. Floats may differ by rounding, and images by what two JPEG
decoders differ by. A part that changes from draw to draw in one process, as with a generator that the dataset keeps for
itself, is not compared.
"""

from __future__ import annotations

import dataclasses
import hashlib
import json
import math
import os
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch

from paceline.rank.workload.randomness import random_state_kept, seed_everything

SAMPLES = 8
MOST_PARTS = 200
DEEPEST = 6
MOST_LISTED_VALUES = 64
MOST_PROJECTED_VALUES = 1 << 20
LISTED_TOLERANCE = 1e-4
PROJECTED_TOLERANCE = 0.02
MOST_REDRAWS = 100
REDRAW_SECONDS = 5


@dataclass
class Part:
    shown: str
    exact: str  # What must be equal: a type, a shape, a hash.
    numbers: list[float] = dataclasses.field(default_factory=list)  # What may differ by rounding.
    tolerance: float = 0

    def matches(self, other: Part) -> bool:
        def close(own: float, theirs: float) -> bool:
            return math.isclose(own, theirs, rel_tol=LISTED_TOLERANCE, abs_tol=self.tolerance)

        return self.exact == other.exact and all(map(close, self.numbers, other.numbers))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def tensor_part(tensor: Any) -> Part:
    values = (torch.view_as_real(tensor) if tensor.is_complex() else tensor).detach().cpu().to_dense().flatten()
    form = f"{tensor.dtype} {list(tensor.shape)}"
    first = ", ".join(f"{value:.4g}" if isinstance(value, float) else str(value) for value in values[:6].tolist())
    shown = first if tensor.dim() == 0 else f"[{first}{', ...' * (len(values) > 6)}] of shape {list(tensor.shape)}"
    values = values[:: len(values) // MOST_PROJECTED_VALUES + 1]
    is_image = tensor.dtype == torch.uint8 and tensor.dim() > 1
    if not (values.is_floating_point() or is_image):
        return Part(shown, f"{form} {digest(str(values.tolist()))}")
    values = values.double().nan_to_num(0, 1e30, -1e30)
    if len(values) <= MOST_LISTED_VALUES:
        return Part(shown, form, values.tolist(), 1e-6)
    # A sum under random signs differs by about as much as the two tensors are apart.
    signs = torch.randint(2, (4, len(values)), generator=torch.Generator().manual_seed(0)) * 2.0 - 1
    return Part(shown, form, (signs.double() @ values).tolist(), PROJECTED_TOLERANCE * float(values.norm()))


def text_part(text: str) -> Part:
    """Each host has the data and the code at a path of its own."""
    for folder in (os.environ.get("PACELINE_DATA", ""), os.getcwd()):
        for spelling in {folder, os.path.realpath(folder)} if folder else ():
            text = text.replace(spelling, "...")
    return Part(repr(text[:80]), digest(os.path.basename(text) if os.path.isabs(text) else text))


def as_tensor(value: Any) -> Any:
    """A tensor for an array, an image, a float or a list of numbers; else the value itself."""
    if hasattr(value, "__array_interface__") and (numpy := sys.modules.get("numpy")):
        array = numpy.array(value)
        return torch.from_numpy(array) if array.dtype.kind in "biufc" and array.dtype.isnative else array.tolist()
    items = value if isinstance(value, list) else [value]
    if items and all(type(item) is float for item in items):
        return torch.tensor(value, dtype=torch.float64)
    return value


def parts_of(value: Any, path: str, depth: int = 0) -> Iterator[tuple[str, Part]]:
    value = as_tensor(value)
    if isinstance(value, torch.Tensor):
        yield path, tensor_part(value)
    elif isinstance(value, (str, os.PathLike)):
        yield path, text_part(str(value))
    elif value is None or isinstance(value, (int, bytes)):
        yield path, Part(repr(value)[:80], "this process" if value == os.getpid() else digest(repr(value)))
    elif isinstance(value, list) and all(type(item) is int for item in value):
        yield path, Part(repr(value[:12]), digest(repr(value)))
    elif depth == DEEPEST:
        return
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from parts_of(item, f"{path}[{key!r}]", depth + 1)
    elif isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            yield from parts_of(item, f"{path}[{index}]", depth + 1)
    else:
        yield path, Part(type(value).__name__, type(value).__name__)
        for name, item in public_attributes(value).items():
            yield from parts_of(item, f"{path}.{name}", depth + 1)


def public_attributes(value: Any) -> dict[str, Any]:
    if callable(getattr(value, "to_dict", None)):  # As a graph of PyTorch Geometric has.
        return dict(value.to_dict())
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    return {name: getattr(value, name, None) for name in names if not name.startswith("_")}


def draw(dataset: Any, split: str, index: int) -> dict[str, Part]:
    """A sample that can't be loaded has no parts. Training reports its error, if it ever comes to that sample."""
    seed_everything(index % 2**32)
    try:
        sample = dataset[index]
        return dict(part for part, _ in zip(parts_of(sample, f"dataset({split!r})[{index}]"), range(MOST_PARTS)))
    except Exception:
        return {}


def steady_parts(first: dict[str, Part], second: dict[str, Part]) -> dict[str, Part]:
    return {path: part for path, part in first.items() if path in second and part.matches(second[path])}


def spread_indices(length: int) -> list[int]:
    """The first, the last, and others in steps of the golden ratio, which no sorting by class keeps in step with."""
    inner = (int(length * (count * 0.6180339887 % 1)) for count in range(SAMPLES - 1))
    return sorted({*inner, length - 1}) if length else []


@dataclass
class Difference:
    place: str
    here: str
    there: str


@dataclass
class Description:
    """What one process found of one split."""

    length: int
    samples: dict[int, dict[str, Part]]

    @staticmethod
    def of(dataset: Any, split: str) -> Description:
        with random_state_kept():
            samples = {
                index: steady_parts(draw(dataset, split, index), draw(dataset, split, index))
                for index in spread_indices(len(dataset))
            }
        return Description(len(dataset), samples)

    def difference(self, other: Description, dataset: Any, split: str) -> Difference | None:
        """`dataset` is the one that this describes."""
        if self.length != other.length:
            return Difference(f"len(dataset({split!r}))", str(self.length), str(other.length))
        for index, parts in self.samples.items():
            theirs = other.samples.get(index, {})
            unlike = {path: part for path, part in parts.items() if path in theirs and not part.matches(theirs[path])}
            for path, part in never_changing(unlike, dataset, split, index).items():
                return Difference(path, part.shown, theirs[path].shown)
        return None


def never_changing(parts: dict[str, Part], dataset: Any, split: str, index: int) -> dict[str, Part]:
    """Two draws that agree may have done so by chance."""
    deadline = time.monotonic() + REDRAW_SECONDS
    with random_state_kept():
        for _ in range(MOST_REDRAWS):
            if not parts or time.monotonic() > deadline:
                break
            parts = steady_parts(parts, draw(dataset, split, index))
    return parts


def to_json(splits: dict[str, Description]) -> str:
    return json.dumps({split: dataclasses.asdict(description) for split, description in splits.items()})


def from_json(text: str) -> dict[str, Description]:
    def description(length: int, samples: dict[str, dict[str, dict[str, Any]]]) -> Description:
        parsed = {int(index): {path: Part(**part) for path, part in parts.items()} for index, parts in samples.items()}
        return Description(length, parsed)

    return {split: description(**fields) for split, fields in json.loads(text).items()}
