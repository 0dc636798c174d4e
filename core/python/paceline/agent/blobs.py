"""A content-addressed store, from which the host's copies of code and data folders are built with hard links.

A blob is a file's content. It is stored as blobs/KEY, where the key is its SHA-256, with an `x` added if the file is
executable. So a file that the host has under any name is never sent again. A blob that has partly arrived stays as
blobs/KEY.part, and its transfer goes on from there.

A run may write to a blob through a hard link. To notice that without hashing every blob at every launch, a verified
blob is sealed: the nanoseconds of its modification time are set to a value that follows from its key. Any write gives
the file a new time, and so breaks the seal.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from paceline.agent import files
from paceline.agent.context import Context
from paceline.common.contract import (
    AssembleFolderRequest,
    BlobBlock,
    BlobFolder,
    EmptyReply,
    FolderSkeleton,
    MissingBlobsReply,
    MissingBlobsRequest,
    StoreBlobsRequest,
)
from paceline.common.failure import Failure

SHA256_DIGITS = 64
NANOSECONDS_PER_SECOND = 10**9
FSYNC_ABOVE_BYTES = 1 << 20  # Syncing each small blob would take longer than sending it.


def blob_path(context: Context, key: str) -> Path:
    return context.path(f"blobs/{key}")


def partial_blob_path(context: Context, key: str) -> Path:
    return context.path(f"blobs/{key}.part")


def seal_nanoseconds(key: str) -> int:
    """Returns a multiple of 100, as some file systems store no finer times. It is never 0, which coarse clocks give."""
    return (int(key[:8], 16) % 9_999_999 + 1) * 100


def seal(path: Path, key: str) -> None:
    status = path.stat()
    whole_seconds = status.st_mtime_ns // NANOSECONDS_PER_SECOND
    sealed_time = whole_seconds * NANOSECONDS_PER_SECOND + seal_nanoseconds(key)
    with contextlib.suppress(PermissionError):  # An unsealed blob is simply hashed again at each launch.
        os.utime(path, ns=(status.st_atime_ns, sealed_time))


def has_content(context: Context, path: Path, key: str) -> bool:
    return files.sha256_of(context, path) == key[:SHA256_DIGITS]


def is_intact(context: Context, path: Path, key: str, size: int) -> bool:
    """Whether the file has the blob's content. It is hashed only if its seal is broken, and then sealed again."""
    context.keep_alive()
    if files.size_of(path) != size:
        return False
    if path.stat().st_mtime_ns % NANOSECONDS_PER_SECOND == seal_nanoseconds(key):
        return True
    if not has_content(context, path, key):
        return False
    seal(path, key)
    return True


def is_assembled(context: Context, folder: BlobFolder) -> bool:
    top = context.path(folder["path"]) / folder["top"]
    if not top.is_dir():
        return False
    return all(is_intact(context, top / file["name"], file["blob"], file["bytes"]) for file in folder["files"])


def find_missing_blobs(context: Context, request: MissingBlobsRequest) -> MissingBlobsReply:
    """Reports the blobs that the host lacks.

    It also removes the blobs that have been written to, so that they are sent again.
    """
    missing_sizes = {}
    with context.lock("blobs"):
        if is_assembled(context, request["folder"]):
            return {"is_assembled": True, "offsets": {}}
        for file in request["folder"]["files"]:
            if not is_intact(context, blob_path(context, file["blob"]), file["blob"], file["bytes"]):
                missing_sizes[file["blob"]] = file["bytes"]
        for key in missing_sizes:
            blob_path(context, key).unlink(missing_ok=True)
    offsets = {}
    for key, size in missing_sizes.items():
        arrived_bytes = max(0, files.size_of(partial_blob_path(context, key)))
        offsets[key] = min(size, arrived_bytes)
    needed_bytes = sum(missing_sizes.values()) - sum(offsets.values())
    free_bytes = shutil.disk_usage(context.workdir).free
    if needed_bytes > free_bytes:
        text = "It needs %1 MB more in %2, where %3 MB are free. See 'paceline files', or set the host's workdir."
        raise Failure("disk_full", text, files.megabytes_rounded_up(needed_bytes), context.workdir, free_bytes // 10**6)
    return {"is_assembled": False, "offsets": offsets}


def store_block(context: Context, block: BlobBlock, content: memoryview) -> None:
    """Writes one block. After a blob's last block, the blob is verified, sealed and given its final name."""
    key = block["blob"]
    size = block["blob_bytes"]
    if files.size_of(blob_path(context, key)) == size:  # Another launch has sent it in the meantime.
        return
    partial = partial_blob_path(context, key)
    permissions = 0o777 if key.endswith("x") else 0o666
    with open(os.open(partial, os.O_WRONLY | os.O_CREAT, permissions), "wb") as file:
        file.seek(block["offset"])
        file.write(content)
        if block["offset"] + block["length"] < size:
            return
        file.truncate(size)
        if size > FSYNC_ABOVE_BYTES:
            os.fsync(file.fileno())
    if not has_content(context, partial, key):
        partial.unlink()
        raise Failure("copy_damaged", "A file changed while it was being copied. Launch again.")
    seal(partial, key)
    partial.replace(blob_path(context, key))


def store_blobs(context: Context, request: StoreBlobsRequest) -> EmptyReply:
    context.path("blobs").mkdir(exist_ok=True)
    payload = memoryview(context.request_payload)
    start = 0
    with context.lock("blobs"):
        for block in request["blocks"]:
            end = start + block["length"]
            store_block(context, block, payload[start:end])
            start = end
    return {}


def make_relative_symlink(path: Path, target: Path) -> None:
    """Makes a relative link, which still works after the folder that holds both ends is renamed or copied."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(os.path.realpath(target), os.path.realpath(path.parent)))


def create_skeleton(top: Path, skeleton: FolderSkeleton) -> None:
    """Creates the folders, empty files and symbolic links.

    The target of a link that led out of the folder is put beside `top`, in TOP.linked. The link thus stays a link, and
    code that doesn't follow links, such as os.walk, sees the same files as in the original.
    """
    top.mkdir(exist_ok=True)
    folders = set(skeleton["folders"])
    for number, symlink in enumerate(skeleton["symlinks"]):
        if symlink["kind"] == "outside":
            target = Path(f"{top}.linked", str(number), symlink["target"])
            target_folder = target if symlink["name"] in folders else target.parent
            target_folder.mkdir(parents=True)
            make_relative_symlink(top / symlink["name"], target)
    for name in skeleton["folders"]:
        (top / name).mkdir(parents=True, exist_ok=True)
    for name in skeleton["empty_files"]:
        (top / name).touch()
    for symlink in skeleton["symlinks"]:
        if symlink["kind"] == "inside":
            make_relative_symlink(top / symlink["name"], top / symlink["target"])
        elif symlink["kind"] == "broken":
            (top / symlink["name"]).symlink_to(symlink["target"])


def place_blob(blob: Path, path: Path) -> None:
    if path.is_symlink():  # The file was a link to the outside, so its content goes where the new link leads.
        path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(blob, path)
    except OSError:  # The file system has no hard links, or this file has too many.
        shutil.copy2(blob, path)


def assemble_folder(context: Context, request: AssembleFolderRequest) -> EmptyReply:
    """Builds the folder under a temporary name, and then renames it."""
    folder = request["folder"]
    target = context.path(folder["path"])
    target.parent.mkdir(exist_ok=True)
    with context.lock("blobs"):
        if is_assembled(context, folder):
            return {}
        scratch = Path(tempfile.mkdtemp(prefix=".", dir=target.parent))
        top = scratch / folder["top"]
        create_skeleton(top, request["skeleton"])
        for file in folder["files"]:
            place_blob(blob_path(context, file["blob"]), top / file["name"])
            context.keep_alive()
        shutil.rmtree(target, ignore_errors=True)
        scratch.rename(target)
    return {}


def remove_unused_blobs(context: Context) -> None:
    """Removes each blob that no folder has a hard link to."""
    with context.lock("blobs"):
        for blob in context.path("blobs").glob("*"):
            if blob.stat().st_nlink == 1:
                blob.unlink()
