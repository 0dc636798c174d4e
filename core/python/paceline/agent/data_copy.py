"""Gives a run its own copy of data that was sent to the host, so that what it writes there reaches no other run.

Where the file system can clone a file, that costs no room. Elsewhere the smallest files are copied, up to a limit. The
others are read-only hard links. Root can write to those all the same, which the next launch finds out and repairs.
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
from pathlib import Path
from typing import Any

from paceline.agent import files, storage
from paceline.agent.link import Link

FICLONE = 0x40049409
MOST_COPIED_BYTES = 2 << 30
BYTES_PER_FILE = 16 << 10  # Making a file takes about as long as writing this many bytes.


def place_of(link: Link, sent: Path, run_id: str) -> tuple[Path, Path, Path]:
    """For data that was sent to data/KEY/NAME: that entry, the run's copy of it, and the data in the copy."""
    copy = link.path(f"copies/{run_id}-{sent.parent.name}")
    return sent.parent, copy, copy / sent.name


def clone(source: Path, target: Path) -> bool:
    with source.open("rb") as original, target.open("wb") as fresh:
        try:
            fcntl.ioctl(fresh, FICLONE, original.fileno())
        except OSError:
            return False
    return True


def share(source: Path, target: Path) -> bool:
    try:
        source.chmod(source.stat().st_mode & ~0o222)
        os.link(source, target)
    except OSError:  # The file system has no links, or this file has too many.
        return False
    return True


def make_folders(link: Link, entry: Path, copy: Path) -> list[tuple[int, str]]:
    """Makes the links too. Returns the size and name of each file that the copy lacks."""
    lacking = []
    for folder, below, names in os.walk(entry):
        inside = os.path.relpath(folder, entry)
        (copy / inside).mkdir(parents=True, exist_ok=True)
        for name in (os.path.join(inside, name) for name in below + names):
            if os.path.lexists(copy / name):
                continue
            if (entry / name).is_symlink():
                (copy / name).symlink_to(os.readlink(entry / name))
            elif (entry / name).is_file():
                lacking.append(((entry / name).stat().st_size, name))
        link.keep_alive()
    return lacking


def fill(link: Link, entry: Path, copy: Path, most_bytes: int = MOST_COPIED_BYTES) -> None:
    """What an earlier attempt of the run has added stays. Several hosts of a run may share the copy."""
    with link.exclusively(f"copy-{copy.name}"):
        lacking = sorted(make_folders(link, entry, copy))
        room = min(most_bytes, shutil.disk_usage(copy).free // 4)
        partial, clones = copy / ".paceline.part", True
        for size, name in lacking:
            link.keep_alive()
            room -= size + BYTES_PER_FILE
            clones = clones and clone(entry / name, partial)
            if not clones and room < 0 and share(entry / name, copy / name):
                continue
            if not clones:
                files.copy_patiently(link, entry / name, partial)
            files.copy_status(entry / name, partial)
            partial.replace(copy / name)
        partial.unlink(missing_ok=True)


def empty(link: Link, entry: Path, copy: Path) -> None:
    """Leaves only the files that the run has added."""
    for folder, below, names in os.walk(copy, topdown=False):
        for path in (Path(folder, name) for name in below + names):
            with contextlib.suppress(OSError):
                if path.is_dir() and not path.is_symlink():
                    path.rmdir()
                elif os.path.lexists(entry / path.relative_to(copy)):
                    path.unlink()
            link.keep_alive()
    with contextlib.suppress(OSError):
        copy.rmdir()


def release(link: Link, run_id: str, whole: bool) -> dict[str, Any]:
    """After an attempt's ranks have gone. Of hosts that share a copy, the last does it."""
    for copy in link.path("copies").glob(f"{run_id}-*"):
        with link.exclusively(f"copy-{copy.name}"), storage.lock_of(link, f"copies/{copy.name}") as lock:
            if storage.is_free(lock):
                empty(link, copy if whole else link.path("data") / copy.name.rpartition("-")[2], copy)
    return {}
