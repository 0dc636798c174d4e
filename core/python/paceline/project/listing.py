"""Makes os.listdir() and os.scandir() list the project and the data in the order that they had at the run's launch.

Each file system has its own order, so `classes = os.listdir(root)` would number the classes differently on each host.
Sorting would cure that too, but the user's own programs would then number them differently from the run.
"""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

Entry = TypeVar("Entry")


class RecordedTree:
    """A tree of folders, with the order of each folder's entries as core/snapshot/listing_order.h has recorded it.

    `roots` are the paths that lead to the tree on this host. For each folder, `order_file` has its relative path, a
    NUL, its entries with slashes between them, and another NUL. `may_lack_files` says that ignore rules may have kept
    files out of this host's copy.
    """

    def __init__(self, roots: list[str], order_file: str, may_lack_files: bool) -> None:
        self.root_prefixes: list[bytes] = []
        for root in roots:
            self.root_prefixes.append(os.fsencode(os.path.abspath(root)) + b"/")
            self.root_prefixes.append(os.fsencode(os.path.realpath(root)) + b"/")
        self.order_file = order_file
        self.may_lack_files = may_lack_files
        self.warned_folders: set[bytes] = set()

    @functools.cached_property
    def entries_by_folder(self) -> dict[bytes, bytes]:
        try:
            with open(self.order_file, "rb") as file:
                fields = file.read().split(b"\0")
        except FileNotFoundError:  # A process may outlive its run, whose files are then deleted.
            return {}
        return dict(zip(fields[0::2], fields[1::2]))

    def relative_paths(self, absolute_path: bytes) -> list[bytes]:
        """Returns the path relative to each root that contains it."""
        prefixes = [prefix for prefix in self.root_prefixes if (absolute_path + b"/").startswith(prefix)]
        return [absolute_path[len(prefix) :] for prefix in prefixes]

    def warn_of_empty_folder(self, folder: bytes) -> None:
        """Warns if the folder had entries at launch. Code that finds no files would fail later, without naming it."""
        entries = self.entries_by_folder[folder]
        if self.may_lack_files and entries and folder not in self.warned_folders:
            self.warned_folders.add(folder)
            example = os.fsdecode(os.path.join(folder, entries.partition(b"/")[0]))
            print(f"paceline: The run's copy of the project lacks {example!r}.", file=sys.stderr)


class Location(NamedTuple):
    """A folder within a recorded tree."""

    tree: RecordedTree
    folder: bytes


def locate(trees: list[RecordedTree], path: Any) -> list[Location]:
    """Finds the argument of os.listdir() in the trees, both as it was written and with its symbolic links resolved."""
    if isinstance(path, int):
        path = f"/proc/self/fd/{path}"
    elif path is None:
        path = "."
    encoded = os.fsencode(path)
    try:
        absolute_paths = os.path.abspath(encoded), os.path.realpath(encoded)
    except OSError:  # The current folder has been removed.
        return []
    locations = []
    for absolute_path in absolute_paths:
        for tree in trees:
            locations += [Location(tree, folder) for folder in tree.relative_paths(absolute_path)]
    return locations


def sort_as_recorded(locations: list[Location], entries: list[Entry], name_of: Callable[[Entry], Any]) -> list[Entry]:
    """Entries that were created after the launch come last, sorted by name."""
    positions: dict[bytes, int] = {}
    for tree, folder in locations:
        if folder in tree.entries_by_folder:
            positions = {name: index for index, name in enumerate(tree.entries_by_folder[folder].split(b"/"))}
            if not entries:
                tree.warn_of_empty_folder(folder)
            break

    def sort_key(entry: Entry) -> tuple[int, bytes]:
        name = os.fsencode(name_of(entry))
        return positions.get(name, len(positions)), name

    return sorted(entries, key=sort_key)


class ScandirIterator:
    """Behaves like the result of os.scandir(), which is both an iterator and a context manager."""

    def __init__(self, entries: list[os.DirEntry[Any]]) -> None:
        self.remaining = iter(entries)

    def __iter__(self) -> Iterator[os.DirEntry[Any]]:
        return self

    def __next__(self) -> os.DirEntry[Any]:
        return next(self.remaining)

    def __enter__(self) -> ScandirIterator:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.remaining = iter([])


class BuiltinReplacement:
    """Stands in for a built-in function of `os`.

    A plain Python function would differ in two ways. It would become a method when a class stores it, and it couldn't
    be pickled as os.NAME.
    """

    def __init__(self, original: Callable[..., Any], function: Callable[[Any], Any]) -> None:
        functools.update_wrapper(self, original)
        self.__module__ = "os"
        self.name = original.__name__
        self.function = function

    def __call__(self, path: Any = None) -> Any:
        return self.function(path)

    def __reduce__(self) -> str:
        return self.name


def replace_in_os(original: Callable[..., Any], function: Callable[[Any], Any]) -> None:
    replacement = BuiltinReplacement(original, function)
    setattr(os, replacement.name, replacement)
    os.supports_fd.add(replacement)
    # A .pth file may have imported these modules already, and in some versions they store the function in a class.
    for module_name in ("glob", "pathlib"):
        module = sys.modules.get(module_name)
        if not module:
            continue
        for value in vars(module).values():
            if isinstance(value, type) and getattr(value, replacement.name, None) is original:
                setattr(value, replacement.name, replacement)


def install(trees: list[RecordedTree]) -> None:
    """Replaces both functions of `os`. Folders outside the trees are listed as before."""
    if not trees:
        return
    original_listdir = os.listdir
    original_scandir = os.scandir

    def listdir(path: Any) -> list[Any]:
        names = original_listdir(path)
        locations = locate(trees, path)
        if not locations:
            return names
        return sort_as_recorded(locations, names, lambda name: name)

    def scandir(path: Any) -> Any:
        entries = original_scandir(path)
        locations = locate(trees, path)
        if not locations:
            return entries
        return ScandirIterator(sort_as_recorded(locations, list(entries), lambda entry: entry.name))

    replace_in_os(original_listdir, listdir)
    replace_in_os(original_scandir, scandir)
