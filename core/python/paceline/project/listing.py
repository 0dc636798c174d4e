"""Lists the folders of the project and of the data in the order that they had at the run's launch.

Each file system has its own order, so `classes = os.listdir(root)` would number the classes differently on each host.
Sorting would cure that too, but the user's own programs would then number them differently from the run.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, List, Tuple, TypeVar

Entry = TypeVar("Entry")


class Tree:
    """Its file has each folder's name and then its entries, with a slash between them. A NUL ends each of the two."""

    def __init__(self, tops: list[str], file: str, leaves_files_out: bool) -> None:
        self.tops = [os.fsencode(form(top)) + b"/" for top in tops for form in (os.path.abspath, os.path.realpath)]
        self.file = file
        self.leaves_files_out = leaves_files_out
        self.reported: set[bytes] = set()

    @functools.cached_property
    def folders(self) -> dict[bytes, bytes]:
        # A process may outlive its run, and the file with it.
        with contextlib.suppress(FileNotFoundError), open(self.file, "rb") as file:
            parts = file.read().split(b"\0")
            return dict(zip(parts[0::2], parts[1::2]))
        return {}

    def names_for(self, path: bytes) -> list[bytes]:
        return [path[len(top) :] for top in self.tops if (path + b"/").startswith(top)]

    def report_emptied(self, folder: bytes) -> None:
        """Code that finds no files fails later, and with an error that doesn't name the folder."""
        if self.leaves_files_out and self.folders[folder] and folder not in self.reported:
            self.reported.add(folder)
            example = os.fsdecode(os.path.join(folder, self.folders[folder].partition(b"/")[0]))
            print(f"paceline: The run's copy of the project lacks {example!r}.", file=sys.stderr)


Places = List[Tuple[Tree, bytes]]


def places_of(trees: list[Tree], path: Any) -> Places:
    """Each name that the folder has in a tree, by the path as it was given and by its real one."""
    given = os.fsencode(f"/proc/self/fd/{path}" if isinstance(path, int) else "." if path is None else path)
    try:
        forms = os.path.abspath(given), os.path.realpath(given)
    except OSError:  # The current folder has been removed.
        return []
    return [(tree, folder) for form in forms for tree in trees for folder in tree.names_for(form)]


def in_order(places: Places, entries: list[Entry], name_of: Callable[[Entry], Any]) -> list[Entry]:
    """Entries that were made after the launch come last, by name."""
    position: dict[bytes, int] = {}
    if known := next(((tree, folder) for tree, folder in places if folder in tree.folders), None):
        tree, folder = known
        position = {name: index for index, name in enumerate(tree.folders[folder].split(b"/"))}
        if not entries:
            tree.report_emptied(folder)

    def key(entry: Entry) -> tuple[int, bytes]:
        name = os.fsencode(name_of(entry))
        return position.get(name, len(position)), name

    return sorted(entries, key=key)


class Entries:
    """What os.scandir returns."""

    def __init__(self, entries: list[os.DirEntry[Any]]) -> None:
        self.remaining = iter(entries)

    def __iter__(self) -> Iterator[os.DirEntry[Any]]:
        return self

    def __next__(self) -> os.DirEntry[Any]:
        return next(self.remaining)

    def __enter__(self) -> Entries:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.remaining = iter([])


class Builtin:
    """Like the function of `os` that it replaces, it doesn't become a method of a class, and is pickled by name."""

    def __init__(self, original: Callable[..., Any], function: Callable[[Any], Any]) -> None:
        functools.update_wrapper(self, original)
        self.__module__ = "os"
        self.name = original.__name__
        self.function = function

    def __call__(self, path: Any = None) -> Any:
        return self.function(path)

    def __reduce__(self) -> str:
        return self.name


def replace(original: Callable[..., Any], function: Callable[[Any], Any]) -> None:
    builtin = Builtin(original, function)
    setattr(os, builtin.name, builtin)
    os.supports_fd.add(builtin)
    # A .pth file may have imported these already. Some versions of them keep the function in a class.
    for module in filter(None, map(sys.modules.get, ("glob", "pathlib"))):
        for holder in vars(module).values():
            if isinstance(holder, type) and getattr(holder, builtin.name, None) is original:
                setattr(holder, builtin.name, builtin)


def install(trees: list[Tree]) -> None:
    listdir, scandir = os.listdir, os.scandir

    def list_names(path: Any) -> list[Any]:
        names, places = listdir(path), places_of(trees, path)
        return in_order(places, names, lambda name: name) if places else names

    def scan(path: Any) -> Any:
        entries, places = scandir(path), places_of(trees, path)
        return Entries(in_order(places, list(entries), lambda entry: entry.name)) if places else entries

    if trees:
        replace(listdir, list_names)
        replace(scandir, scan)
