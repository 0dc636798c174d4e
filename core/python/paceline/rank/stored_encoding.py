"""Reads from a file of weights how the table that they were trained on was encoded."""

from __future__ import annotations

import json
import zipfile
from typing import Any, NamedTuple

TORCH_METADATA = "archive/metadata.json"
LONGEST_HEADER = 100_000_000


class Column(NamedTuple):
    name: str
    categories: list[str]
    fill: float
    spellings: dict[str, str]


class Encoding(NamedTuple):
    columns: list[Column]
    classes: list[str]


def metadata_of(path: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        start = file.read(8)
        if not start.startswith(b"PK\3\4"):
            return dict(json.loads(file.read(min(int.from_bytes(start, "little"), LONGEST_HEADER)))["__metadata__"])
    with zipfile.ZipFile(path) as archive:
        return dict(json.loads(archive.read(TORCH_METADATA)))


def read(path: str) -> Encoding:
    """Empty for a file from another tool. A damaged file is reported when its weights are read."""
    try:
        metadata = metadata_of(path)
        columns = [
            Column(
                str(one["name"]),
                sorted(map(str, one.get("categories", []))),
                float(one.get("fill", 0)),
                dict(one.get("spellings", {})),
            )
            for one in json.loads(metadata.get("input_columns", "[]"))
        ]
        return Encoding(columns, [str(name) for name in json.loads(metadata.get("classes", "[]"))])
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile):
        return Encoding([], [])
