"""Prepares the folder in which a run's ranks work. It starts as a copy of the code's snapshot, and serves all attempts.

A record beside the folder has the hash of each file of the snapshot, and the size and time of each file in the folder
when the last attempt began. From those follow the files that the ranks have written, and the files that a new snapshot
changes. Before a new attempt starts, what the last one wrote is copied aside, and the changed code is brought in.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from paceline.agent import files
from paceline.agent.context import Context
from paceline.common.contract import LaunchSpec, Message
from paceline.common.failure import Failure

RECORD_FORMAT = 1
UNKNOWN_HASH = "unknown"  # It stands for the hash of a file that has changed in a snapshot of which there is no record.
MAX_NAMES_LENGTH = 500


class Stamp(NamedTuple):
    """What shows that a file has been written to, without reading it."""

    size: int
    modified_ns: int


@dataclass
class Record:
    """The state of the working folder when an attempt began. Both maps are by file name."""

    attempt: int
    code_hashes: dict[str, str]
    stamps: dict[str, Stamp]

    @staticmethod
    def read(path: Path) -> Record | None:
        if not path.exists():
            return None
        stored = json.loads(path.read_text())
        version = stored["paceline_work"]
        if version > RECORD_FORMAT:
            raise Failure("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.", path, version)
        stamps = {name: Stamp(*stamp) for name, stamp in stored["stamps"].items()}
        return Record(stored["attempt"], stored["code"], stamps)

    def write(self, path: Path) -> None:
        stored = {
            "paceline_work": RECORD_FORMAT,
            "attempt": self.attempt,
            "code": self.code_hashes,
            "stamps": self.stamps,
        }
        files.write_atomically(path, json.dumps(stored))


def stamp_files(context: Context, root: Path) -> dict[str, Stamp]:
    """Stamps the regular files below `root`. Symbolic links aren't followed, since one may lead to the data."""
    stamps = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for name in names:
            path = Path(folder, name)
            with contextlib.suppress(FileNotFoundError):  # A running rank may remove it.
                status = path.lstat()
                if stat.S_ISREG(status.st_mode):
                    stamps[str(path.relative_to(root))] = Stamp(status.st_size, status.st_mtime_ns)
        context.keep_alive()
    return stamps


def matches_snapshot(context: Context, work: Path, name: str, code_hashes: dict[str, str]) -> bool:
    with contextlib.suppress(FileNotFoundError):
        return name in code_hashes and files.sha256_of(context, work / name) == code_hashes[name]
    return False


def copy_atomically(context: Context, source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".paceline.{os.getpid()}.part")
    files.copy_content(context, source, partial)
    files.copy_metadata(source, partial)
    partial.replace(target)


def back_up_written_files(context: Context, work: Path, record: Record, kept: Path) -> None:
    """Copies what the recorded attempt wrote to kept/ATTEMPT/work.

    Hard links wouldn't do, because torch.save overwrites an existing file in place.
    """
    backup = kept / str(record.attempt) / "work"
    written = {
        name: stamp
        for name, stamp in stamp_files(context, work).items()
        if stamp != record.stamps.get(name) and not matches_snapshot(context, work, name, record.code_hashes)
    }
    backed_up = stamp_files(context, backup)
    names = [name for name, stamp in written.items() if stamp != backed_up.get(name)]
    needed_bytes = sum(written[name].size for name in names)
    free_bytes = shutil.disk_usage(work).free
    if needed_bytes > free_bytes:
        text = (
            "What the last attempt wrote in %1 is copied before the next can overwrite it. That needs %2 MB, and %3 MB "
            "are free. Free some space, or move away the files that the run no longer needs."
        )
        raise Failure("disk_full", text, work, files.megabytes_rounded_up(needed_bytes), free_bytes // 10**6)
    for name in names:
        copy_atomically(context, work / name, backup / name)


def apply_code_changes(
    context: Context, work: Path, snapshot: Path, old_hashes: dict[str, str], new_hashes: dict[str, str]
) -> list[str]:
    """Adds, replaces and removes the files in which the new snapshot differs from the old one.

    A file that the run has written itself is left alone, unless it is Python code. That protects a checkpoint with the
    same name as a file of the project. Returns the new snapshot's files that were not taken for that reason.
    """
    not_taken = []
    changed = [name for name in {*old_hashes, *new_hashes} if old_hashes.get(name) != new_hashes.get(name)]
    for name in sorted(changed):
        is_replaceable = (
            name.endswith(".py")
            or not (work / name).exists()
            or old_hashes.get(name) == UNKNOWN_HASH
            or matches_snapshot(context, work, name, old_hashes)
            or matches_snapshot(context, work, name, new_hashes)
        )
        if is_replaceable and name in new_hashes:
            copy_atomically(context, snapshot / name, work / name)
        elif is_replaceable:
            (work / name).unlink(missing_ok=True)
        elif name in new_hashes:
            not_taken.append(name)
        # Python would reuse the old bytecode if the new source has the same size, and a time in the same second.
        shutil.rmtree((work / name).parent / "__pycache__", ignore_errors=True)
    return not_taken


def create_subfolders(work: Path, snapshot: Path) -> None:
    for folder, _, _ in os.walk(snapshot):
        with contextlib.suppress(FileExistsError, NotADirectoryError):  # The run has written a file of that name.
            (work / os.path.relpath(folder, snapshot)).mkdir(exist_ok=True)


def create(context: Context, launch: LaunchSpec) -> list[Message]:
    """Copies the snapshot to a new working folder, which appears whole or not at all. Returns warnings for the user."""
    work = Path(launch["work"])
    snapshot = Path(launch["code"])
    partial = Path(f"{work}.{os.getpid()}.part")
    partial.mkdir(parents=True, exist_ok=True)
    create_subfolders(partial, snapshot)
    for name in stamp_files(context, snapshot):
        copy_atomically(context, snapshot / name, partial / name)
        context.keep_alive()
    partial.rename(work)
    if "script" not in launch or not launch["earlier_attempt"]:
        return []
    text = (
        "The script starts in a new working folder here, without the files of earlier attempts. If it is to go on "
        "from one of them, stop the run, copy the file into %1, and resume."
    )
    return [Failure("new_work_folder", text, work).message]


def update(context: Context, launch: LaunchSpec, record: Record | None, code_hashes: dict[str, str]) -> list[Message]:
    """Readies an existing working folder for a new attempt. Returns warnings for the user."""
    work = Path(launch["work"])
    snapshot = Path(launch["code"])
    if record is None:
        # Without a record, the old snapshot is known only to differ in the files that resumes have changed.
        old_hashes = {**code_hashes, **dict.fromkeys(launch.get("changed_code", []), UNKNOWN_HASH)}
        record = Record(attempt=max(1, launch["earlier_attempt"]), code_hashes=old_hashes, stamps={})
    back_up_written_files(context, work, record, Path(launch["kept"]))
    not_taken = apply_code_changes(context, work, snapshot, record.code_hashes, code_hashes)
    create_subfolders(work, snapshot)
    if not not_taken:
        return []
    text = (
        "The run has written these files itself, so it keeps its own in %2 and doesn't take the project's: %1. "
        "To use the project's, copy them there and resume."
    )
    return [Failure("own_files_kept", text, ", ".join(not_taken)[:MAX_NAMES_LENGTH], work).message]


def link_data(work: Path, data_root: str, names: list[str]) -> None:
    """Links to data that lay within the project, so that the code finds it by the same relative paths.

    They are renewed at each launch, because the data may have moved.
    """
    for name in names:
        path = work / name
        if path.is_symlink() or not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(f"{path.name}.{os.getpid()}.part")
            partial.symlink_to(data_root)
            partial.replace(path)


def prepare(context: Context, launch: LaunchSpec) -> list[Message]:
    """Readies the working folder before an attempt's first rank starts on this host. Returns warnings for the user.

    Several hosts of a run may share the folder. The first one does the work, and the others find it in the record.
    """
    work = Path(launch["work"])
    snapshot = Path(launch["code"])
    record_file = Path(launch["record"])
    notes = []
    with context.lock(f"work-{launch['run_id']}"):
        record = Record.read(record_file)
        code_hashes = {name: files.sha256_of(context, snapshot / name) for name in stamp_files(context, snapshot)}
        is_recorded = record is not None and record.attempt == launch["attempt"] and record.code_hashes == code_hashes
        if not (is_recorded and work.exists()):
            notes = update(context, launch, record, code_hashes) if work.exists() else create(context, launch)
            if not launch["trial"]:
                Record(launch["attempt"], code_hashes, stamp_files(context, work)).write(record_file)
        if "data_root" in launch:
            link_data(work, launch["data_root"], launch.get("data_links", []))
    return notes
