"""Copies files to and from the host, in pieces."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from paceline.agent.link import Link
from paceline.common.failure import Failure

PIECE_BYTES = 4 << 20


def is_run(folder: str) -> bool:
    return os.path.exists(f"{folder}/run.json") and os.path.isdir(f"{folder}/attempts")


def is_part_of_data(folder: str, name: str) -> bool:
    """Data may lie beside the code, and so beside runs and caches, which change all the time."""
    # A link to a folder above would never end.
    leads_up = (os.path.realpath(folder) + "/").startswith(os.path.realpath(f"{folder}/{name}") + "/")
    return not (name[0] == "." or name == "__pycache__" or is_run(f"{folder}/{name}") or leads_up)


def sizes_and_times(found: dict[str, os.stat_result]) -> dict[str, Any]:
    return {
        "sizes": {name: status.st_size for name, status in found.items()},
        "times": {name: status.st_mtime_ns // 1000 for name, status in found.items()},
    }


def listing(link: Link, root: str, needed: bool = True) -> dict[str, Any]:
    """The files below a folder that aren't hidden, by their relative names; or one file, under ""."""
    top = link.path(root)
    if top.is_file():
        return sizes_and_times({"": top.stat()})
    if needed and not top.is_dir():
        raise Failure(
            "data_missing", "There is no data at %1. Correct the data set's root, or the host's data_root.", top
        )
    found = {}
    for folder, below, names in os.walk(top, followlinks=True):
        below[:] = [name for name in below if is_part_of_data(folder, name)]
        for path in (Path(folder, name) for name in names if name[0] != "."):
            if path.is_file():
                found[str(path.relative_to(top))] = path.stat()
        link.keep_alive()
    return sizes_and_times(found)


def sha256_of(link: Link, path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while piece := file.read(PIECE_BYTES):
            digest.update(piece)
            link.keep_alive()
    return digest.hexdigest()


def hashes(link: Link, root: str, names: list[str], group: str = "") -> dict[str, Any]:
    """A file is read again only if its size, its times or its inode have changed since the last call for `group`."""
    cache = link.path(f"hashes/{hashlib.sha256(bytes(link.path(root))).hexdigest()[:24]}{group}.json")
    known, kept, found = {}, {}, []
    with contextlib.suppress(OSError, ValueError):
        known = json.loads(cache.read_text())
    for name in names:
        status = (link.path(root) / name).stat()
        stamp = f"{name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        settled = time.time() - status.st_ctime > 2  # Else it could change again within the same tick.
        found.append(known.get(stamp) or sha256_of(link, link.path(root) / name))
        if settled:
            kept[stamp] = found[-1]
    if kept != known:
        with contextlib.suppress(OSError):
            write_whole(cache, json.dumps(kept))
    return {"hashes": found}


def copy_patiently(link: Link, source: Path, target: Path) -> None:
    """The other side hears from the agent while a large file is copied."""
    if source.stat().st_size <= PIECE_BYTES:
        shutil.copyfile(source, target)
        return
    with ThreadPoolExecutor(1) as pool:
        copying = pool.submit(shutil.copyfile, source, target)
        while wait([copying], 1).not_done:
            link.keep_alive()
        copying.result()


def copy_status(source: Path, target: Path) -> None:
    """A copy can be written to, though its source may be a blob that was made read-only."""
    shutil.copystat(source, target)
    target.chmod(target.stat().st_mode | 0o200)


def write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    partial.write_text(text)
    partial.replace(path)


def chunks(link: Link, path: str, length: int) -> dict[str, Any]:
    """The hashes of a safetensors file's chunks. They start after its header, whose length varies."""
    try:
        with link.path(path).open("rb") as file:
            start = file.seek(8 + int.from_bytes(file.read(8), "little"))
            found = []
            while piece := file.read(length):
                found.append(hashlib.sha256(piece).hexdigest())
                link.keep_alive()
    except FileNotFoundError:
        return {"present": False}
    return {"present": True, "start": start, "hashes": found}


def put(link: Link, path: str, offset: int, sha256: str = "", executable: bool = False) -> dict[str, Any]:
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
    if sha256_of(link, partial) != sha256:
        partial.unlink()
        raise Failure("copy_damaged", "%1 changed while it was being copied. Launch again.", target.name)
    if executable:
        partial.chmod(0o755)
    partial.replace(target)
    return {}


def get(link: Link, path: str, offset: int, length: int = PIECE_BYTES) -> dict[str, Any]:
    try:
        with link.path(path).open("rb") as file:
            file.seek(offset)
            return {"present": True, "payload": file.read(min(length, PIECE_BYTES))}
    except FileNotFoundError:
        return {"present": False}


def remove(link: Link, path: str) -> dict[str, Any]:
    shutil.rmtree(link.path(path), ignore_errors=True)
    return {}
