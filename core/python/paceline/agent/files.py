"""Copies files to and from the host, in pieces."""

from __future__ import annotations

import hashlib
import os
import shutil
from typing import Any

from paceline.agent.link import Link
from paceline.failure import Failure

PIECE_BYTES = 4 << 20


def has(link: Link, path: str) -> dict[str, Any]:
    return {"present": link.path(path).exists()}


def put(link: Link, path: str, offset: int, sha256: str = "") -> dict[str, Any]:
    """The last piece comes with the hash. The file appears only once that matches."""
    target = link.path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{os.getpid()}.part")
    with partial.open("r+b" if offset else "w+b") as file:
        file.seek(offset)
        file.write(link.payload)
        if not sha256:
            return {}
        file.flush()
        os.fsync(file.fileno())
        file.seek(0)
        digest = hashlib.sha256()
        while piece := file.read(PIECE_BYTES):
            digest.update(piece)
    if digest.hexdigest() != sha256:
        partial.unlink()
        raise Failure("copy_damaged", "%1 changed while it was being copied. Launch again.", target.name)
    partial.replace(target)
    return {}


def get(link: Link, path: str, offset: int) -> dict[str, Any]:
    try:
        with link.path(path).open("rb") as file:
            file.seek(offset)
            return {"present": True, "payload": file.read(PIECE_BYTES)}
    except FileNotFoundError:
        return {"present": False}


def remove(link: Link, path: str) -> dict[str, Any]:
    shutil.rmtree(link.path(path), ignore_errors=True)
    return {}
