"""Describes a data folder as the user's code sees it, with its hidden entries, empty folders and symbolic links.

Code such as torchvision's ImageFolder numbers its classes by the entries that it finds. So a copy on another host must
have the same entries, and list them in the same order.
"""

from __future__ import annotations

import functools
import os

from paceline.agent.context import Context
from paceline.agent.files import is_run_directory
from paceline.common.contract import (
    DescribeTreeReply,
    DescribeTreeRequest,
    EmptyReply,
    FolderSkeleton,
    ListingOrderRequest,
    Symlink,
)


def is_transient(folder: str) -> bool:
    """Whether the folder appears and disappears as a side effect of running code."""
    return os.path.basename(folder) == "__pycache__" or is_run_directory(folder)


def is_hidden_tool_folder(folder: str) -> bool:
    """Whether the folder is .git, or a hidden Python environment.

    A visible environment doesn't count. The data's hash covers its files, so they have to be copied.
    """
    name = os.path.basename(folder)
    is_environment = any(os.path.exists(f"{folder}/{marker}") for marker in ("pyvenv.cfg", "conda-meta"))
    return name == ".git" or (name.startswith(".") and is_environment)


class DataTreeWalk:
    """Walks a data folder, and collects what a copy of it must have. All names are relative to that folder.

    The methods' `ancestors` maps the real path of each folder that is being walked to its name. It reveals symbolic
    links that form a cycle.
    """

    def __init__(self, context: Context, root: str) -> None:
        self.context = context
        self.root = os.path.realpath(root)
        self.files: list[str] = []
        self.skeleton = FolderSkeleton(folders=[], empty_files=[], symlinks=[])
        self.listing_order = bytearray()  # It has the format that paceline.project.listing reads.
        self.is_content_copied = functools.lru_cache(maxsize=None)(self._is_content_copied)

    def run(self) -> None:
        self.walk_folder("", {self.root: "."})

    def is_copied_empty(self, folder: str) -> bool:
        return is_transient(folder) or is_hidden_tool_folder(folder) or folder == str(self.context.workdir)

    def _is_content_copied(self, real_folder: str) -> bool:
        """Whether the folder lies in the root, and neither it nor a folder above it is copied empty."""
        if real_folder == self.root:
            return True
        if not real_folder.startswith(self.root + "/") or self.is_copied_empty(real_folder):
            return False
        return self.is_content_copied(os.path.dirname(real_folder))

    def walk_folder(self, folder: str, ancestors: dict[str, str]) -> None:
        try:
            entries = list(os.scandir(os.path.join(self.root, folder)))
        except PermissionError:
            entries = []
        lasting_names = [
            entry.name for entry in entries if not (entry.is_dir(follow_symlinks=False) and is_transient(entry.path))
        ]
        self.listing_order += os.fsencode(f"{folder}\0{'/'.join(lasting_names)}\0")
        for entry in entries:
            name = os.path.join(folder, entry.name)
            if entry.is_symlink():
                symlink = self.describe_symlink(name, entry.path, ancestors)
                self.skeleton["symlinks"].append(symlink)
                if symlink["kind"] != "outside":  # Only a target on the outside is copied under the link's name.
                    continue
            self.add_entry(name, entry, ancestors)
        self.context.keep_alive()

    def describe_symlink(self, name: str, path: str, ancestors: dict[str, str]) -> Symlink:
        if not os.path.exists(path):
            return {"name": name, "kind": "broken", "target": os.readlink(path)}
        target = os.path.realpath(path)
        if target in ancestors:
            return {"name": name, "kind": "inside", "target": ancestors[target]}
        target_folder = target if os.path.isdir(target) else os.path.dirname(target)
        if self.is_content_copied(target_folder):
            return {"name": name, "kind": "inside", "target": os.path.relpath(target, self.root)}
        return {"name": name, "kind": "outside", "target": os.path.basename(target) or "root"}

    def add_entry(self, name: str, entry: os.DirEntry[str], ancestors: dict[str, str]) -> None:
        if entry.is_dir():
            self.skeleton["folders"].append(name)
            real_path = os.path.realpath(entry.path)
            leads_up = any(f"{ancestor}/".startswith(real_path.rstrip("/") + "/") for ancestor in ancestors)
            if not leads_up and not self.is_copied_empty(entry.path):
                self.walk_folder(name, {**ancestors, real_path: name})
            return
        # A visible file that can't be read is still listed, so that hashing it reports the error.
        is_hidden = "/." in f"/{name}"
        if entry.is_file() and (not is_hidden or os.access(entry.path, os.R_OK)):
            self.files.append(name)
        else:
            self.skeleton["empty_files"].append(name)


def describe_tree(context: Context, request: DescribeTreeRequest) -> DescribeTreeReply:
    root = context.path(request["root"])
    walk = DataTreeWalk(context, str(root))
    if not root.is_dir():
        return {"files": [""], "skeleton": walk.skeleton}
    walk.run()
    return {"files": walk.files, "skeleton": walk.skeleton}


def read_listing_order(context: Context, request: ListingOrderRequest) -> EmptyReply:
    root = context.path(request["root"])
    if root.is_dir():
        walk = DataTreeWalk(context, str(root))
        walk.run()
        context.reply_payload = bytes(walk.listing_order)
    return {}
