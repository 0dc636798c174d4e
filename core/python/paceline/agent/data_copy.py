"""Gives a run its own copy of data that was sent to the host, so that what it writes there affects no other run.

If the file system can clone files (reflinks), the copy takes no space. Otherwise the smallest files are copied, up to a
limit, and the others become read-only hard links. Root can write to those all the same. The next launch notices that,
and has the file sent again.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
from pathlib import Path

from paceline.agent import files, storage
from paceline.agent.context import Context, try_lock
from paceline.common.contract import EmptyReply, ReleaseDataCopyRequest

FICLONE = 0x40049409
WRITE_PERMISSIONS = 0o222
MAX_COPIED_BYTES = 2 << 30
FILE_CREATION_COST_BYTES = 16 << 10  # Creating a file takes about as long as writing this many bytes.


def copy_folder(context: Context, run_id: str, source: Path) -> Path:
    """Returns where a run's copy of the folder data/KEY is: copies/RUN_ID-KEY."""
    return context.path(f"copies/{run_id}-{source.name}")


def source_folder(context: Context, copy: Path) -> Path:
    return context.path("data") / copy.name.rpartition("-")[2]


def try_clone(source: Path, target: Path) -> bool:
    with source.open("rb") as source_file, target.open("wb") as target_file:
        try:
            fcntl.ioctl(target_file, FICLONE, source_file.fileno())
        except OSError:
            return False
    return True


def try_read_only_link(source: Path, target: Path) -> bool:
    try:
        source.chmod(source.stat().st_mode & ~WRITE_PERMISSIONS)
        os.link(source, target)
    except OSError:  # The file system has no hard links, or this file has too many.
        return False
    return True


def copy_skeleton(context: Context, source: Path, copy: Path) -> list[tuple[int, str]]:
    """Creates the copy's folders and symbolic links. Returns the size and name of each file that the copy lacks."""
    missing_files = []
    for folder, subfolders, file_names in os.walk(source):
        relative_folder = os.path.relpath(folder, source)
        (copy / relative_folder).mkdir(parents=True, exist_ok=True)
        for base_name in subfolders + file_names:
            name = os.path.join(relative_folder, base_name)
            if os.path.lexists(copy / name):
                continue
            if (source / name).is_symlink():
                (copy / name).symlink_to(os.readlink(source / name))
            elif (source / name).is_file():
                missing_files.append(((source / name).stat().st_size, name))
        context.keep_alive()
    return missing_files


def fill(context: Context, source: Path, copy: Path, max_copied_bytes: int = MAX_COPIED_BYTES) -> None:
    """Adds to `copy` all that it lacks. Files that an earlier attempt of the run has added to it stay.

    Several hosts of a run may share the copy, so this takes a lock.
    """
    with context.lock(f"copy-{copy.name}"):
        smallest_first = sorted(copy_skeleton(context, source, copy))
        budget_bytes = min(max_copied_bytes, shutil.disk_usage(copy).free // 4)
        partial = copy / ".paceline.part"
        can_clone = True
        for size, name in smallest_first:
            context.keep_alive()
            budget_bytes -= size + FILE_CREATION_COST_BYTES
            if can_clone:
                can_clone = try_clone(source / name, partial)
            if not can_clone:
                if budget_bytes < 0 and try_read_only_link(source / name, copy / name):
                    continue
                files.copy_content(context, source / name, partial)
            files.copy_metadata(source / name, partial)
            partial.replace(copy / name)
        partial.unlink(missing_ok=True)


def remove_duplicates(context: Context, source: Path, copy: Path) -> None:
    """Removes each file of `copy` whose name `source` also has, and then the folders that have become empty."""
    for folder, subfolders, file_names in os.walk(copy, topdown=False):
        for name in subfolders + file_names:
            path = Path(folder, name)
            with contextlib.suppress(OSError):
                if path.is_dir() and not path.is_symlink():
                    path.rmdir()
                elif os.path.lexists(source / path.relative_to(copy)):
                    path.unlink()
            context.keep_alive()
    with contextlib.suppress(OSError):
        copy.rmdir()


def release_data_copy(context: Context, request: ReleaseDataCopyRequest) -> EmptyReply:
    """Frees the space that a run's copy of its data takes.

    If several hosts of a run share a copy, only the last one to finish finds it unlocked, and frees it.
    """
    for copy in context.path("copies").glob(f"{request['run_id']}-*"):
        with context.lock(f"copy-{copy.name}"), storage.open_use_lock(context, f"copies/{copy.name}") as use_lock:
            if try_lock(use_lock):
                # Compared with itself, every file of the copy is a duplicate.
                source = copy if request["removes_added_files"] else source_folder(context, copy)
                remove_duplicates(context, source, copy)
    return {}
