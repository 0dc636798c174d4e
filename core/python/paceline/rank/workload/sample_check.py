"""Checks that two processes have the same dataset, by its length and a few samples that both draw under one seed.

A sample is taken apart into its leaves: tensors, numbers and texts. Floats may differ by rounding, and images by as
much as two JPEG decoders do. A leaf that changes from draw to draw within one process, as when the dataset has a random
generator of its own, is not compared.

Checkpoints store the fingerprints as JSON, so the field names of Leaf and DatasetFingerprint must not change.
"""

from __future__ import annotations

import dataclasses
import hashlib
import itertools
import json
import math
import os
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch

from paceline.rank.workload.factory import SPLITS
from paceline.rank.workload.randomness import preserve_random_state, seed_everything

DIGEST_HEX_DIGITS = 16
SAMPLES_PER_SPLIT = 8
GOLDEN_RATIO_FRACTION = 0.6180339887
MAX_LEAVES_PER_SAMPLE = 200
MAX_DEPTH = 6
SHOWN_VALUES = 6
SHOWN_INTEGERS = 12
SHOWN_CHARACTERS = 80
RELATIVE_TOLERANCE = 1e-4
# A small tensor is compared value by value.
MAX_LISTED_VALUES = 64
LISTED_TOLERANCE = 1e-6
# A larger tensor is compared by a few random projections, with a tolerance that is a fraction of its norm.
MAX_PROJECTED_VALUES = 1 << 20
PROJECTIONS = 4
PROJECTED_TOLERANCE = 0.02
MAX_REDRAWS = 100
MAX_REDRAW_SECONDS = 5


@dataclass
class Leaf:
    """The fingerprint of one tensor, number or text in a sample."""

    shown: str  # How an error message prints the value.
    exact: str  # What must be equal: a type, a shape or a hash.
    numbers: list[float] = dataclasses.field(default_factory=list)  # What may differ by rounding.
    tolerance: float = 0  # The absolute tolerance for `numbers`.

    def matches(self, other: Leaf) -> bool:
        return self.exact == other.exact and all(
            math.isclose(number, other_number, rel_tol=RELATIVE_TOLERANCE, abs_tol=self.tolerance)
            for number, other_number in zip(self.numbers, other.numbers)
        )


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:DIGEST_HEX_DIGITS]


def format_tensor(flat_values: Any, shape: list[int]) -> str:
    first_values = flat_values[:SHOWN_VALUES].tolist()
    text = ", ".join(f"{value:.4g}" if isinstance(value, float) else str(value) for value in first_values)
    if not shape:
        return text
    if len(flat_values) > SHOWN_VALUES:
        text += ", ..."
    return f"[{text}] of shape {shape}"


def tensor_leaf(tensor: Any) -> Leaf:
    real_tensor = torch.view_as_real(tensor) if tensor.is_complex() else tensor
    values = real_tensor.detach().cpu().to_dense().flatten()
    dtype_and_shape = f"{tensor.dtype} {list(tensor.shape)}"
    shown = format_tensor(values, list(tensor.shape))
    values = values[:: len(values) // MAX_PROJECTED_VALUES + 1]
    is_image = tensor.dtype == torch.uint8 and tensor.dim() > 1
    if not (values.is_floating_point() or is_image):
        return Leaf(shown, f"{dtype_and_shape} {digest(str(values.tolist()))}")
    values = values.double().nan_to_num(nan=0, posinf=1e30, neginf=-1e30)
    if len(values) <= MAX_LISTED_VALUES:
        return Leaf(shown, dtype_and_shape, values.tolist(), LISTED_TOLERANCE)
    # Two tensors' sums under the same random signs differ by about the distance between the tensors.
    signs = torch.randint(2, (PROJECTIONS, len(values)), generator=torch.Generator().manual_seed(0)) * 2.0 - 1
    projections = (signs.double() @ values).tolist()
    return Leaf(shown, dtype_and_shape, projections, PROJECTED_TOLERANCE * float(values.norm()))


def text_leaf(text: str) -> Leaf:
    """Fingerprints a text.

    Each host has the data and the code at a different path, so those folders are left out of the comparison.
    """
    for folder in (os.environ.get("PACELINE_DATA", ""), os.getcwd()):
        if not folder:
            continue
        for spelling in {folder, os.path.realpath(folder)}:
            text = text.replace(spelling, "...")
    compared = os.path.basename(text) if os.path.isabs(text) else text
    return Leaf(repr(text[:SHOWN_CHARACTERS]), digest(compared))


def as_tensor_if_numeric(value: Any) -> Any:
    """Converts an array, an image, a float or a list of floats to a tensor. Returns other values as they are."""
    numpy = sys.modules.get("numpy")
    if numpy and hasattr(value, "__array_interface__"):
        array = numpy.array(value)
        return torch.from_numpy(array) if array.dtype.kind in "biufc" and array.dtype.isnative else array.tolist()
    items = value if isinstance(value, list) else [value]
    if items and all(type(item) is float for item in items):
        return torch.tensor(value, dtype=torch.float64)
    return value


def public_attributes(value: Any) -> dict[str, Any]:
    if callable(getattr(value, "to_dict", None)):  # PyTorch Geometric's graphs have this method.
        return dict(value.to_dict())
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    return {name: getattr(value, name, None) for name in names if not name.startswith("_")}


def find_leaves(value: Any, path: str, depth: int = 0) -> Iterator[tuple[str, Leaf]]:
    """Yields each leaf with its path, which is a Python expression such as dataset('train')[0]['image']."""
    value = as_tensor_if_numeric(value)
    if isinstance(value, torch.Tensor):
        yield path, tensor_leaf(value)
    elif isinstance(value, (str, os.PathLike)):
        yield path, text_leaf(str(value))
    elif value is None or isinstance(value, (int, bytes)):
        # A sample may record the id of the process that loaded it, which is no difference in the data.
        exact = "this process" if value == os.getpid() else digest(repr(value))
        yield path, Leaf(repr(value)[:SHOWN_CHARACTERS], exact)
    elif isinstance(value, list) and all(type(item) is int for item in value):
        yield path, Leaf(repr(value[:SHOWN_INTEGERS]), digest(repr(value)))
    elif depth == MAX_DEPTH:
        return
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from find_leaves(item, f"{path}[{key!r}]", depth + 1)
    elif isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            yield from find_leaves(item, f"{path}[{index}]", depth + 1)
    else:
        yield path, Leaf(type(value).__name__, type(value).__name__)
        for name, item in public_attributes(value).items():
            yield from find_leaves(item, f"{path}.{name}", depth + 1)


def source_of(split: str) -> str:
    """Returns the call that gave the data. In place of a split, there may be a method's name, such as sampler."""
    return f"dataset({split!r})" if split in SPLITS else f"{split}()"


def draw_sample(dataset: Any, split: str, index: int) -> dict[str, Leaf]:
    """Returns a sample's leaves. One that can't be loaded has none; training reports the error if it gets there."""
    seed_everything(index % 2**32)
    try:
        leaves = find_leaves(dataset[index], f"{source_of(split)}[{index}]")
        return dict(itertools.islice(leaves, MAX_LEAVES_PER_SAMPLE))
    except Exception:
        return {}


def matching_leaves(first: dict[str, Leaf], second: dict[str, Leaf]) -> dict[str, Leaf]:
    return {path: leaf for path, leaf in first.items() if path in second and leaf.matches(second[path])}


def deterministic_leaves(leaves: dict[str, Leaf], dataset: Any, split: str, index: int) -> dict[str, Leaf]:
    """Returns the leaves that stay the same over many draws. Two draws of a random leaf may have agreed by chance."""
    deadline = time.monotonic() + MAX_REDRAW_SECONDS
    with preserve_random_state():
        for _ in range(MAX_REDRAWS):
            if not leaves or time.monotonic() > deadline:
                break
            leaves = matching_leaves(leaves, draw_sample(dataset, split, index))
    return leaves


def spread_indices(length: int) -> list[int]:
    """Returns the first index, the last, and others in steps of the golden ratio.

    Evenly spaced indices could all fall on the same class, in a dataset whose classes repeat with a period.
    """
    if not length:
        return []
    indices = {int(length * (count * GOLDEN_RATIO_FRACTION % 1)) for count in range(SAMPLES_PER_SPLIT - 1)}
    return sorted(indices | {length - 1})


@dataclass
class Difference:
    """Where two datasets first differ, with this process's value and the other's, ready for a message."""

    path: str
    here: str
    there: str


@dataclass
class DatasetFingerprint:
    """What one process found in one split."""

    length: int
    samples: dict[int, dict[str, Leaf]]  # Each drawn sample's leaves, by its index and their paths.

    @staticmethod
    def compute(dataset: Any, split: str) -> DatasetFingerprint:
        samples = {}
        with preserve_random_state():
            for index in spread_indices(len(dataset)):
                first_draw = draw_sample(dataset, split, index)
                second_draw = draw_sample(dataset, split, index)
                samples[index] = matching_leaves(first_draw, second_draw)
        return DatasetFingerprint(len(dataset), samples)

    def find_difference(self, other: DatasetFingerprint, dataset: Any, split: str) -> Difference | None:
        """Compares this fingerprint with another.

        `dataset` is the one that this fingerprint was computed from. Samples that differ are drawn again from it.
        """
        if self.length != other.length:
            return Difference(f"len({source_of(split)})", str(self.length), str(other.length))
        for index, leaves in self.samples.items():
            other_leaves = other.samples.get(index, {})
            differing = {
                path: leaf
                for path, leaf in leaves.items()
                if path in other_leaves and not leaf.matches(other_leaves[path])
            }
            differing = deterministic_leaves(differing, dataset, split, index)
            if differing:
                path = next(iter(differing))
                return Difference(path, differing[path].shown, other_leaves[path].shown)
        return None


def to_json(fingerprints: dict[str, DatasetFingerprint]) -> str:
    return json.dumps({split: dataclasses.asdict(fingerprint) for split, fingerprint in fingerprints.items()})


def from_json(text: str) -> dict[str, DatasetFingerprint]:
    fingerprints = {}
    for split, stored in json.loads(text).items():
        samples = {}
        for index, leaves in stored["samples"].items():
            samples[int(index)] = {path: Leaf(**fields) for path, fields in leaves.items()}
        fingerprints[split] = DatasetFingerprint(stored["length"], samples)
    return fingerprints
