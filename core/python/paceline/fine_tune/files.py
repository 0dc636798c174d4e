"""Finds the data files, and tells by their names which split each belongs to."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from paceline.common.failure import MAX_NAMES_LENGTH, Failure

SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet")
TRAIN_WORDS = {"train", "training"}
VALIDATION_WORDS = {"validation", "valid", "val", "dev", "eval", "evaluation"}
TEST_WORDS = {"test", "tests", "testing"}
# Dataset libraries write these beside the data.
METADATA_NAMES = {"dataset_info.json", "dataset_infos.json", "dataset_dict.json", "dataset-metadata.json", "state.json"}


@dataclass(frozen=True)
class DataFile:
    path: Path
    name: str  # As messages show it: without the data's folder, which is another on each host.

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


@dataclass
class DataFiles:
    train: list[DataFile] = field(default_factory=list)
    validation: list[DataFile] = field(default_factory=list)
    test: list[DataFile] = field(default_factory=list)


def join_names(files: list[DataFile]) -> str:
    return ", ".join(file.name for file in files)[:MAX_NAMES_LENGTH]


def list_folder(root: Path) -> list[DataFile]:
    """Returns the data files at any depth, in the same order on every host. Hidden files and folders don't count."""
    found = []
    visited = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        if os.path.realpath(folder) in visited:  # A link has led back to it.
            subfolders.clear()
            continue
        visited.add(os.path.realpath(folder))
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__")))
        paths = [Path(folder, name) for name in names if not name.startswith(".") and name not in METADATA_NAMES]
        found += [DataFile(path, path.relative_to(root).as_posix()) for path in paths]
    return sorted((file for file in found if file.suffix in SUFFIXES), key=lambda file: file.name)


def find_files(data_root: str) -> DataFiles:
    """A single file is training data, whatever its name."""
    root = Path(data_root)
    if not root.exists():
        raise Failure("no_data", "There is no file or folder %1. Correct workload.dataset.root.", root)
    if not root.is_dir():
        file = DataFile(root, root.name)
        if file.suffix not in SUFFIXES:
            text = "%1 is not named as a JSONL, JSON, CSV, TSV or Parquet file. Unpack it, or save it as one of those."
            raise Failure("no_data", text, file.name)
        return DataFiles(train=[file])
    files = DataFiles()
    for file in list_folder(root):
        words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", file.name)}
        if words & TRAIN_WORDS or not words & (VALIDATION_WORDS | TEST_WORDS):
            files.train.append(file)
        elif words & VALIDATION_WORDS:
            files.validation.append(file)
        else:
            files.test.append(file)
    if not files.train and (files.validation or files.test):
        text = "The folder has only files that are named as validation or test data: %1. Add train to a file's name."
        raise Failure("no_data", text, join_names(files.validation + files.test))
    if not files.train:
        raise Failure(
            "no_data", "%1 has no JSONL, JSON, CSV, TSV or Parquet file. Correct workload.dataset.root.", root
        )
    return files
