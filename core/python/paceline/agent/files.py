"""Lists, hashes and transfers single files. A large file is sent in blocks, one for each request."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import shutil
import stat
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from paceline.agent.context import Context
from paceline.common.contract import (
    EmptyReply,
    GetFileReply,
    GetFileRequest,
    HashChunksReply,
    HashChunksRequest,
    HashFilesReply,
    HashFilesRequest,
    ListedFile,
    ListFilesReply,
    ListFilesRequest,
    PutFileRequest,
    RemoveFolderRequest,
)
from paceline.common.failure import Failure

CACHE_NAME_HEX_DIGITS = 24
BLOCK_BYTES = 4 << 20
# A file that changed more recently than this could change again without getting a new time, so its hash isn't cached.
SETTLED_SECONDS = 2
SAFETENSORS_LENGTH_BYTES = 8  # A safetensors file starts with the length of its header.


def size_of(path: Path) -> int:
    """Returns -1 if there is no such file."""
    try:
        return path.stat().st_size
    except OSError:
        return -1


def megabytes_rounded_up(size: int) -> int:
    return (size + 10**6 - 1) // 10**6


def sha256_of(context: Context, path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            digest.update(block)
            context.keep_alive()
    return digest.hexdigest()


def read_block(path: Path, offset: int, length: int = BLOCK_BYTES) -> bytes | None:
    """Returns None if there is no such file."""
    try:
        with path.open("rb") as file:
            file.seek(offset)
            return file.read(min(length, BLOCK_BYTES))
    except FileNotFoundError:
        return None


def partial_path(target: Path) -> Path:
    """Returns the hidden name under which this process writes a file, before it renames it to `target`."""
    return target.with_name(f".{target.name}.{os.getpid()}.part")


def write_atomically(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_path(path)
    partial.write_text(text)
    partial.replace(path)


def copy_content(context: Context, source: Path, target: Path) -> None:
    """Copies a large file on another thread, so that this one can send heartbeats."""
    if source.stat().st_size <= BLOCK_BYTES:
        shutil.copyfile(source, target)
        return
    with ThreadPoolExecutor(1) as pool:
        copying = pool.submit(shutil.copyfile, source, target)
        while wait([copying], timeout=1).not_done:
            context.keep_alive()
        copying.result()


def copy_metadata(source: Path, target: Path) -> None:
    """Copies the times and permissions. The copy is made writable, since the source may be a read-only blob."""
    shutil.copystat(source, target)
    target.chmod(target.stat().st_mode | stat.S_IWUSR)


def is_run_directory(folder: str) -> bool:
    return os.path.exists(f"{folder}/run.json") and os.path.isdir(f"{folder}/attempts")


def is_data_folder(parent: str, name: str) -> bool:
    """Whether a subfolder belongs to the data. Data may lie beside the code, and so beside runs and caches."""
    if name.startswith(".") or name == "__pycache__" or is_run_directory(f"{parent}/{name}"):
        return False
    # A symbolic link to a folder further up would make the walk endless.
    leads_up = (os.path.realpath(parent) + "/").startswith(os.path.realpath(f"{parent}/{name}") + "/")
    return not leads_up


def describe_file(path: Path) -> ListedFile:
    status = path.stat()
    return {"bytes": status.st_size, "modified_microseconds": status.st_mtime_ns // 1000}


def list_files(context: Context, request: ListFilesRequest) -> ListFilesReply:
    root = context.path(request["root"])
    if root.is_file():
        return {"files": {"": describe_file(root)}}
    if not request["may_be_missing"] and not root.is_dir():
        text = "There is no data at %1. Correct the data set's root, or the host's data_root."
        raise Failure("data_missing", text, root)
    files = {}
    for folder, subfolders, names in os.walk(root, followlinks=True):
        subfolders[:] = [name for name in subfolders if is_data_folder(folder, name)]
        for name in names:
            path = Path(folder, name)
            if not name.startswith(".") and path.is_file():
                files[str(path.relative_to(root))] = describe_file(path)
        context.keep_alive()
    return {"files": files}


def hash_files(context: Context, request: HashFilesRequest) -> HashFilesReply:
    """Hashes files, with a cache.

    A file is read again only if its size, its times or its inode have changed since its hash was cached.
    """
    root = context.path(request["root"])
    cache_name = hashlib.sha256(bytes(root)).hexdigest()[:CACHE_NAME_HEX_DIGITS]
    cache_file = context.path(f"hashes/{cache_name}{request['cache_suffix']}.json")
    old_cache: dict[str, str] = {}
    with contextlib.suppress(OSError, ValueError):
        old_cache = json.loads(cache_file.read_text())
    new_cache = {}
    hashes = []
    for name in request["names"]:
        status = (root / name).stat()
        cache_key = f"{name} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        is_settled = time.time() - status.st_ctime > SETTLED_SECONDS
        sha256 = old_cache.get(cache_key) or sha256_of(context, root / name)
        hashes.append(sha256)
        if is_settled:
            new_cache[cache_key] = sha256
    if new_cache != old_cache:
        with contextlib.suppress(OSError):
            write_atomically(cache_file, json.dumps(new_cache))
    return {"hashes": hashes}


def hash_chunks(context: Context, request: HashChunksRequest) -> HashChunksReply:
    """Hashes a safetensors file's data in chunks of equal size.

    The chunks start after the header. Its length varies between checkpoints, and would shift all of them.
    """
    hashes = []
    try:
        with context.path(request["path"]).open("rb") as file:
            header_bytes = int.from_bytes(file.read(SAFETENSORS_LENGTH_BYTES), "little")
            data_offset = file.seek(SAFETENSORS_LENGTH_BYTES + header_bytes)
            while chunk := file.read(request["chunk_bytes"]):
                hashes.append(hashlib.sha256(chunk).hexdigest())
                context.keep_alive()
    except FileNotFoundError:
        return {"data_offset": 0, "hashes": []}
    return {"data_offset": data_offset, "hashes": hashes}


def put_file(context: Context, request: PutFileRequest) -> EmptyReply:
    target = context.path(request["path"])
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = partial_path(target)
    is_last_block = bool(request["sha256"])
    with partial.open("r+b" if request["offset"] else "w+b") as file:
        file.seek(request["offset"])
        file.write(context.request_payload)
        if not is_last_block:
            return {}
        file.flush()
        os.fsync(file.fileno())
    if sha256_of(context, partial) != request["sha256"]:
        partial.unlink()
        raise Failure("copy_damaged", "%1 changed while it was being copied. Launch again.", target.name)
    if request["executable"]:
        partial.chmod(0o755)
    partial.replace(target)
    return {}


def get_file(context: Context, request: GetFileRequest) -> GetFileReply:
    block = read_block(context.path(request["path"]), request["offset"], request["length"])
    context.reply_payload = block or b""
    return {"present": block is not None}


def remove_folder(context: Context, request: RemoveFolderRequest) -> EmptyReply:
    shutil.rmtree(context.path(request["path"]), ignore_errors=True)
    return {}
