"""Folders of code and data, made of files that are kept by their hash: one that the host has is never sent again.

A blob's key is its SHA-256, with an x after it if it is executable. What has arrived of one stays until it is whole.
"""

from __future__ import annotations

import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from paceline.agent.files import sha256_of
from paceline.agent.link import Link
from paceline.failure import Failure

SYNCED_BYTES = 1 << 20


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return -1


def is_whole(link: Link, folder: str, files: dict[str, Any]) -> bool:
    return all(size_of(link.path(folder) / name) == size for name, (_, size) in files.items())


def lacking(link: Link, folder: str, files: dict[str, Any]) -> dict[str, Any]:
    """`files` has a key and a size for each name. Gives the offset from which each missing blob is needed."""
    if is_whole(link, folder, files):
        return {"offsets": {}}
    sizes = {key: size for key, size in files.values() if size_of(link.path(f"blobs/{key}")) != size}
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
            partial.replace(blob)
    return {}


def assemble(link: Link, folder: str, files: dict[str, Any]) -> dict[str, Any]:
    """The folder appears whole, or not at all."""
    target = link.path(folder)
    target.parent.mkdir(exist_ok=True)
    with link.exclusively("blobs"):
        if target.is_dir() and is_whole(link, folder, files):
            return {}
        scratch = Path(tempfile.mkdtemp(prefix=".", dir=target.parent))
        for name, (key, _) in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(link.path(f"blobs/{key}"), scratch / name)
            except OSError:  # The file system has no links, or this file has too many.
                shutil.copy(link.path(f"blobs/{key}"), scratch / name)
            link.keep_alive()
        shutil.rmtree(target, ignore_errors=True)
        scratch.rename(target)
    return {}
