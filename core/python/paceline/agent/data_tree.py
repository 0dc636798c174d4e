"""Describes a data folder as the user's code sees it: with its hidden entries, empty folders and links."""

from __future__ import annotations

import functools
import os
from typing import Any

from paceline.agent.files import is_run
from paceline.agent.link import Link


def comes_and_goes(folder: str) -> bool:
    return os.path.basename(folder) == "__pycache__" or is_run(folder)


def holds_no_data(folder: str) -> bool:
    """Such a folder is copied empty. What the data's hash covers is always copied, so only a hidden one can be."""
    name = os.path.basename(folder)
    is_tool = name == ".git" or any(os.path.exists(f"{folder}/{mark}") for mark in ("pyvenv.cfg", "conda-meta"))
    return comes_and_goes(folder) or (name.startswith(".") and is_tool)


class Walk:
    def __init__(self, link: Link, top: str) -> None:
        self.link = link
        self.top = os.path.realpath(top)
        self.files: list[str] = []
        self.folders: list[str] = []
        self.empty_files: list[str] = []  # In place of sockets and the like, and of hidden files that can't be read.
        self.links: list[tuple[str, str, str]] = []  # A name; inside, outside or broken; and a target.
        self.order = bytearray()  # As paceline.project.listing reads it.
        self.is_copied = functools.lru_cache(maxsize=None)(self.has_contents_copied)
        self.enter("", {self.top: "."})

    def has_contents_copied(self, folder: str) -> bool:
        is_below = folder.startswith(self.top + "/")
        return folder == self.top or (
            is_below and not self.is_left_empty(folder) and self.is_copied(os.path.dirname(folder))
        )

    def is_left_empty(self, folder: str) -> bool:
        return holds_no_data(folder) or folder == str(self.link.workdir)

    def enter(self, folder: str, above: dict[str, str]) -> None:
        """`above` has the name of this folder and of each that led to it, by its real path."""
        try:
            entries = list(os.scandir(os.path.join(self.top, folder)))
        except PermissionError:
            entries = []
        lasting = [entry.name for entry in entries if not (is_folder(entry) and comes_and_goes(entry.path))]
        self.order += os.fsencode(f"{folder}\0{'/'.join(lasting)}\0")
        for entry in entries:
            name = os.path.join(folder, entry.name)
            if not entry.is_symlink() or self.add_link(name, entry.path, above):
                self.add(name, entry, above)
        self.link.keep_alive()

    def add_link(self, name: str, path: str, above: dict[str, str]) -> bool:
        """Returns whether what it leads to has to be copied under the link's name."""
        real = os.path.realpath(path)
        if not os.path.exists(path):
            self.links.append((name, "broken", os.readlink(path)))
        elif real in above or self.is_copied(real if os.path.isdir(real) else os.path.dirname(real)):
            self.links.append((name, "inside", above.get(real) or os.path.relpath(real, self.top)))
        else:
            self.links.append((name, "outside", os.path.basename(real) or "root"))
            return True
        return False

    def add(self, name: str, entry: os.DirEntry[str], above: dict[str, str]) -> None:
        if entry.is_dir():
            self.folders.append(name)
            real = os.path.realpath(entry.path)
            leads_up = any(f"{folder}/".startswith(real.rstrip("/") + "/") for folder in above)
            if not leads_up and not self.is_left_empty(entry.path):
                self.enter(name, {**above, real: name})
        elif entry.is_file() and ("/." not in f"/{name}" or os.access(entry.path, os.R_OK)):
            self.files.append(name)
        else:
            self.empty_files.append(name)


def is_folder(entry: os.DirEntry[str]) -> bool:
    return entry.is_dir(follow_symlinks=False)


def describe(link: Link, root: str, with_entries: bool) -> dict[str, Any]:
    """The payload is the order in which this host lists each folder. A root that is one file has the name ""."""
    if not link.path(root).is_dir():
        return {"files": [""]}
    walk = Walk(link, str(link.path(root)))
    entries = {"files": walk.files, "folders": walk.folders, "empty_files": walk.empty_files, "links": walk.links}
    return {**(entries if with_entries else {}), "payload": bytes(walk.order)}
