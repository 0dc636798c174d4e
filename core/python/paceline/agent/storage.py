"""Lists and removes what runs have left in the workdir, for `paceline files`.

An entry is a file or folder directly within one of the areas, such as data/KEY. A running process manager holds a
shared lock for each entry that it uses, and an entry is removed only under an exclusive one.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import shutil
from pathlib import Path
from typing import IO

from paceline.agent import blobs, files
from paceline.agent.context import Context, try_lock
from paceline.common.contract import DiscardStorageRequest, EmptyReply, ListStorageRequest, StorageEntry, StorageListing
from paceline.common.failure import Failure

AREAS = (
    "runs",
    "work",
    "kept",
    "code",
    "data",
    "copies",
    "models",
    "engines",
    "requirements",
    "packages",
    "unpacked",
    "exports",
)
PRIVATE_FOLDERS = ("runs", "work", "kept", "code", "data", "copies", "models", "unpacked", "exports", "blobs", "names")
RUN_ID_LENGTH = 32  # The name of an entry that belongs to a run starts with the run's ID.


def make_areas_private(context: Context) -> None:
    """Keeps the host's other users away from the runs' code, data and results.

    A `workdir` that the user has named may be a folder that others share, so it is only the folders within that change.
    """
    for name in PRIVATE_FOLDERS:
        folder = context.path(name)
        with contextlib.suppress(OSError):  # On a full or read-only disk, the first write gives the error.
            folder.mkdir(0o700, exist_ok=True)
            if not folder.is_symlink():
                folder.chmod(0o700)


def use_lock_name(entry: str) -> str:
    return "use-" + entry.replace("/", "-")


def open_use_lock(context: Context, entry: str) -> IO[str]:
    """Opens an entry's lock file. That also sets the file's time, which serves as the time of the last use."""
    return context.open_lock_file(use_lock_name(entry))


def lock_entries(context: Context, paths: list[str]) -> list[IO[str]]:
    """Marks the entries that hold these paths as in use, until the returned files are closed. It skips other paths."""
    locks = []
    for path in paths:
        area, *names = os.path.relpath(path, context.workdir).split(os.sep)
        if names and area in AREAS:
            lock = open_use_lock(context, f"{area}/{names[0]}")
            fcntl.flock(lock, fcntl.LOCK_SH)
            locks.append(lock)
    return locks


def write_run_label(context: Context, run_id: str, label: str) -> None:
    """Stores the name by which the user knows a run, so that the listing can show it."""
    files.write_atomically(context.path(f"names/{run_id}"), json.dumps(label))


def read_run_label(context: Context, run_id: str) -> str | None:
    with contextlib.suppress(OSError, ValueError):
        return str(json.loads(context.path(f"names/{run_id}").read_text()))
    return None


def total_bytes(context: Context, path: Path) -> int:
    total = 0 if path.is_dir() else path.lstat().st_size
    for folder, _, names in os.walk(path):
        for name in names:
            with contextlib.suppress(OSError):
                total += os.lstat(os.path.join(folder, name)).st_size
        context.keep_alive()
    return total


def entry_names(context: Context) -> list[str]:
    names = []
    for area in AREAS:
        names += [f"{area}/{path.name}" for path in sorted(context.path(area).glob("*"))]
    return names


def describe_entry(context: Context, name: str) -> StorageEntry:
    path = context.path(name)
    lock_path = context.path(f"locks/{use_lock_name(name)}")
    if lock_path.exists():
        last_used = lock_path.stat().st_mtime
        with lock_path.open() as lock:  # It is opened for reading, which leaves its time alone.
            is_locked = not try_lock(lock)
    else:
        last_used = path.stat().st_mtime
        is_locked = False
    return {
        "name": name,
        "bytes": total_bytes(context, path),
        "last_used": last_used,
        "in_use": is_locked or path == context.package,
        "run": read_run_label(context, path.name[:RUN_ID_LENGTH]),
    }


def list_storage(context: Context, _request: ListStorageRequest) -> StorageListing:
    entries = [describe_entry(context, name) for name in entry_names(context)]
    return {"entries": entries, "workdir": str(context.workdir)}


def remove_entry(context: Context, name: str) -> None:
    path = context.path(name)
    with open_use_lock(context, name) as lock:
        if not try_lock(lock) or path == context.package:
            raise Failure("entry_in_use", "%1 is in use. Stop its run first.", name)
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
        os.unlink(lock.name)
    if name.startswith("work/"):  # A working folder's record goes with it.
        context.path(f"names/{path.name}.work.json").unlink(missing_ok=True)


def discard_storage(context: Context, request: DiscardStorageRequest) -> EmptyReply:
    unknown = sorted(set(request["names"]) - set(entry_names(context)))
    if unknown:
        raise Failure("no_such_entry", "There is no %1. Choose from what 'paceline files' lists.", unknown[0])
    for name in request["names"]:
        remove_entry(context, name)
    blobs.remove_unused_blobs(context)
    return {}
