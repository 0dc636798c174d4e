"""Lists and removes what runs have left in Paceline's folder. A live keeper holds a lock on each entry that it uses."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import shutil
from pathlib import Path
from typing import IO, Any

from paceline.agent.link import Link
from paceline.common.failure import Failure

AREAS = ("runs", "work", "kept", "code", "data", "copies", "engines", "requirements", "packages", "unpacked")


def lock_of(link: Link, entry: str) -> IO[str]:
    return link.lock_file("use-" + entry.replace("/", "-"))


def hold(link: Link, paths: list[str]) -> list[IO[str]]:
    """Locks the entries that these paths lie in."""
    locks = []
    for path in paths:
        parts = os.path.relpath(path, link.workdir).split(os.sep)
        if len(parts) > 1 and parts[0] in AREAS:
            locks.append(lock_of(link, "/".join(parts[:2])))
            fcntl.flock(locks[-1], fcntl.LOCK_SH)
    return locks


def is_free(lock: IO[str]) -> bool:
    with contextlib.suppress(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def bytes_in(link: Link, path: Path) -> int:
    total = 0 if path.is_dir() else path.lstat().st_size
    for folder, _, names in os.walk(path):
        for name in names:
            with contextlib.suppress(OSError):
                total += os.lstat(os.path.join(folder, name)).st_size
        link.keep_alive()
    return total


def run_of(link: Link, path: Path) -> str | None:
    with contextlib.suppress(OSError, ValueError):
        return str(json.loads(link.path(f"names/{path.name[:32]}").read_text()))
    return None


def entries(link: Link) -> dict[str, Any]:
    found = []
    for path in (path for area in AREAS for path in sorted(link.path(area).glob("*"))):
        name = f"{path.parent.name}/{path.name}"
        lock = link.path("locks/use-" + name.replace("/", "-"))
        used = (lock if lock.exists() else path).stat().st_mtime
        in_use = path == link.package
        if lock.exists():
            with lock.open() as file:
                in_use = in_use or not is_free(file)
        size, run = bytes_in(link, path), run_of(link, path)
        found.append({"name": name, "bytes": size, "last_used": used, "in_use": in_use, "run": run})
    return {"entries": found, "workdir": str(link.workdir)}


def discard(link: Link, names: list[str]) -> dict[str, Any]:
    known = {f"{area}/{path.name}" for area in AREAS for path in link.path(area).glob("*")}
    if unknown := sorted(set(names) - known):
        raise Failure("no_such_entry", "There is no %1. Choose from what 'paceline files' lists.", unknown[0])
    for name in names:
        with lock_of(link, name) as lock:
            if not is_free(lock) or link.path(name) == link.package:
                raise Failure("entry_in_use", "%1 is in use. Stop its run first.", name)
            if link.path(name).is_dir() and not link.path(name).is_symlink():
                shutil.rmtree(link.path(name))
            else:
                link.path(name).unlink()
            os.unlink(lock.name)
        if name.startswith("work/"):
            link.path(f"names/{name[5:]}.work.json").unlink(missing_ok=True)
    with link.exclusively("blobs"):
        for blob in link.path("blobs").glob("*"):
            if blob.stat().st_nlink == 1:
                blob.unlink()
    return {}
