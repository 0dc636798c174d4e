"""Folders of code and data, made of files that are kept by their hash: one that the host has is never sent again.

A blob's key is its SHA-256, with an x after it if it is executable. What has arrived of one stays until it is whole.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from paceline.agent.files import sha256_of
from paceline.agent.link import Link
from paceline.common.failure import Failure

SYNCED_BYTES = 1 << 20


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return -1


def seal_of(key: str) -> int:
    """The nanoseconds of the time of a blob whose hash has been checked. Writing to it gives it another time."""
    return (int(key[:8], 16) % 9_999_999 + 1) * 100


def seal(path: Path, key: str) -> None:
    status = path.stat()
    with contextlib.suppress(PermissionError):  # It is then read again at each launch.
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns // 10**9 * 10**9 + seal_of(key)))


def is_intact(link: Link, path: Path, key: str, size: int) -> bool:
    """A run may have written to it through a hard link."""
    link.keep_alive()
    if size_of(path) != size:
        return False
    if path.stat().st_mtime_ns % 10**9 != seal_of(key):
        if sha256_of(link, path) != key[:64]:
            return False
        seal(path, key)
    return True


def is_whole(link: Link, top: Path, files: dict[str, Any]) -> bool:
    return top.is_dir() and all(is_intact(link, top / name, key, size) for name, (key, size) in files.items())


def lacking(link: Link, folder: str, top: str, files: dict[str, Any]) -> dict[str, Any]:
    """`files` has a key and a size for each name. Gives the offset from which each missing blob is needed."""
    with link.exclusively("blobs"):
        if is_whole(link, link.path(folder) / top, files):
            return {"whole": True}
        sizes = {key: size for key, size in files.values() if not is_intact(link, link.path(f"blobs/{key}"), key, size)}
        for key in sizes:
            link.path(f"blobs/{key}").unlink(missing_ok=True)
    offsets = {key: min(size, max(0, size_of(link.path(f"blobs/{key}.part")))) for key, size in sizes.items()}
    if (needed := sum(sizes.values()) - sum(offsets.values())) > (free := shutil.disk_usage(link.workdir).free):
        text = "It needs %1 MB more in %2, where %3 MB are free. See 'paceline files', or set the host's workdir."
        raise Failure("disk_full", text, -(-needed // 10**6), link.workdir, free // 10**6)
    return {"offsets": offsets}


def store(link: Link, pieces: list[tuple[str, int, int, int]]) -> dict[str, Any]:
    """Each piece is a key, an offset, a length and the blob's size. The payload has their bytes in turn."""
    link.path("blobs").mkdir(exist_ok=True)
    payload = memoryview(link.payload)
    with link.exclusively("blobs"):
        for key, offset, length, size in pieces:
            own, payload = payload[:length], payload[length:]
            blob, partial = link.path(f"blobs/{key}"), link.path(f"blobs/{key}.part")
            if size_of(blob) == size:  # Another launch was quicker.
                continue
            with open(os.open(partial, os.O_WRONLY | os.O_CREAT, 0o777 if key.endswith("x") else 0o666), "wb") as file:
                file.seek(offset)
                file.write(own)
                if offset + length < size:
                    continue
                file.truncate(size)
                if size > SYNCED_BYTES:
                    os.fsync(file.fileno())
            if sha256_of(link, partial) != key[:64]:
                partial.unlink()
                raise Failure("copy_damaged", "A file changed while it was being copied. Launch again.")
            seal(partial, key)
            partial.replace(blob)
    return {}


def make_link(path: Path, target: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(os.path.realpath(target), os.path.realpath(path.parent)))


def lay_out(top: Path, folders: list[str], empty_files: list[str], links: list[tuple[str, str, str]]) -> None:
    """What a link to the outside leads to is put beside `top`. So it stays a link, which os.walk doesn't follow."""
    top.mkdir(exist_ok=True)
    is_folder = set(folders).__contains__
    for number, (name, kind, target) in enumerate(links):
        if kind == "outside":
            beside = Path(f"{top}.linked", str(number), target)
            (beside if is_folder(name) else beside.parent).mkdir(parents=True)
            make_link(top / name, str(beside))
    for name in folders:
        (top / name).mkdir(parents=True, exist_ok=True)
    for name in empty_files:
        (top / name).touch()
    for name, kind, target in links:
        if kind == "inside":
            make_link(top / name, str(top / target))
        elif kind == "broken":
            (top / name).symlink_to(target)


def assemble(link: Link, folder: str, top: str, files: dict[str, Any], layout: dict[str, Any]) -> dict[str, Any]:
    """The folder appears whole, or not at all. The names are those below its entry `top`, which may be empty."""
    target = link.path(folder)
    target.parent.mkdir(exist_ok=True)
    with link.exclusively("blobs"):
        if is_whole(link, target / top, files):
            return {}
        scratch = Path(tempfile.mkdtemp(prefix=".", dir=target.parent))
        lay_out(scratch / top, **layout)
        for name, (key, _) in files.items():
            path = scratch / top / name
            path = path.resolve() if path.is_symlink() else path
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(link.path(f"blobs/{key}"), path)
            except OSError:  # The file system has no links, or this file has too many.
                shutil.copy2(link.path(f"blobs/{key}"), path)
            link.keep_alive()
        shutil.rmtree(target, ignore_errors=True)
        scratch.rename(target)
    return {}
