"""The folder in which a run's ranks work. It starts as a copy of the code's snapshot, and outlasts every attempt.

A record beside it has the hash of each file of that snapshot, and the size and time of each file when the last attempt
began. From those it is known what the ranks have written, and which files a new snapshot changes.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import stat
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Dict, List

from paceline.agent import files
from paceline.agent.link import Link
from paceline.common.failure import Failure

RECORD_FORMAT = 1
UNKNOWN_HASH = "unknown"
Stamps = Dict[str, List[int]]  # By name: the size, and the time of the last change in nanoseconds.


@dataclass
class Record:
    attempt: int
    code: dict[str, str]
    stamps: Stamps

    @staticmethod
    def read(path: Path) -> Record | None:
        if not path.exists():
            return None
        fields = json.loads(path.read_text())
        if (found := fields.pop("paceline_work")) > RECORD_FORMAT:
            raise Failure("newer_format", "%1 has format %2, from a newer Paceline. Upgrade to open it.", path, found)
        return Record(**fields)

    def write(self, path: Path) -> None:
        files.write_whole(path, json.dumps({"paceline_work": RECORD_FORMAT, **asdict(self)}))


def stamps_in(link: Link, top: Path) -> Stamps:
    """Of regular files. Links aren't followed, since one of them leads to the data."""
    stamps = {}
    for folder, below, names in os.walk(top):
        below[:] = [name for name in below if name != "__pycache__"]
        for path in (Path(folder, name) for name in names):
            with contextlib.suppress(FileNotFoundError):
                if stat.S_ISREG((status := path.lstat()).st_mode):
                    stamps[str(path.relative_to(top))] = [status.st_size, status.st_mtime_ns]
        link.keep_alive()
    return stamps


def is_as_in_snapshot(link: Link, work: Path, name: str, code: dict[str, str]) -> bool:
    with contextlib.suppress(FileNotFoundError):
        return name in code and files.sha256_of(link, work / name) == code[name]
    return False


def copy_whole(link: Link, source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".paceline.{os.getpid()}.part")
    files.copy_patiently(link, source, partial)
    files.copy_status(source, partial)
    partial.replace(target)


def keep_written(link: Link, work: Path, record: Record, kept: Path) -> None:
    """They are copied, not linked, since torch.save writes into the file that is there."""
    written = {
        name: stamp
        for name, stamp in stamps_in(link, work).items()
        if stamp != record.stamps.get(name) and not is_as_in_snapshot(link, work, name, record.code)
    }
    folder = kept / str(record.attempt) / "work"
    copies = stamps_in(link, folder)
    written = {name: stamp for name, stamp in written.items() if stamp != copies.get(name)}
    if (needed := sum(size for size, _ in written.values())) > (free := shutil.disk_usage(work).free):
        text = (
            "What the last attempt wrote in %1 is copied before the next can overwrite it. That needs %2 MB, and %3 MB "
            "are free. Free some space, or move away the files that the run no longer needs."
        )
        raise Failure("disk_full", text, work, -(-needed // 10**6), free // 10**6)
    for name in written:
        copy_whole(link, work / name, folder / name)


def take_new_code(link: Link, work: Path, snapshot: Path, before: dict[str, str], now: dict[str, str]) -> list[str]:
    """Returns the files that it has left alone, though the snapshot changes them, because they were written here.

    That protects a checkpoint which has the name of a file in the project. Python files are always replaced.
    """
    left_alone = []
    for name in sorted(name for name in {*before, *now} if before.get(name) != now.get(name)):
        is_replaceable = (
            name.endswith(".py")
            or not (work / name).exists()
            or before.get(name) == UNKNOWN_HASH
            or any(is_as_in_snapshot(link, work, name, code) for code in (before, now))
        )
        if not is_replaceable:
            left_alone += [name] if name in now else []
        elif name in now:
            copy_whole(link, snapshot / name, work / name)
        else:
            (work / name).unlink(missing_ok=True)
        # Python would take a compiled file of the same second and size for the new source's.
        shutil.rmtree((work / name).parent / "__pycache__", ignore_errors=True)
    return left_alone


def make_folders(work: Path, snapshot: Path) -> None:
    for folder, _, _ in os.walk(snapshot):
        with contextlib.suppress(FileExistsError, NotADirectoryError):  # The run has written a file of that name.
            (work / os.path.relpath(folder, snapshot)).mkdir(exist_ok=True)


def create(link: Link, work: Path, snapshot: Path) -> None:
    partial = Path(f"{work}.{os.getpid()}.part")
    partial.mkdir(parents=True, exist_ok=True)
    make_folders(partial, snapshot)
    for name in stamps_in(link, snapshot):
        copy_whole(link, snapshot / name, partial / name)
        link.keep_alive()
    partial.rename(work)


def link_data(work: Path, plan: dict[str, Any]) -> None:
    """Where the data lay within the project, the code finds it by the same relative path, also once it has moved."""
    for place in (work / name for name in plan["data_links"] if "data_root" in plan):
        if place.is_symlink() or not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            fresh = place.with_name(f"{place.name}.{os.getpid()}.part")
            fresh.symlink_to(plan["data_root"])
            fresh.replace(place)


def update(link: Link, plan: dict[str, Any], record: Record | None, code: dict[str, str]) -> list[Failure]:
    work, snapshot = Path(plan["work"]), Path(plan["code"])
    if not work.exists():
        create(link, work, snapshot)
        text = (
            "The script starts in a new working folder here, without the files of earlier attempts. If it is to go on "
            "from one of them, stop the run, copy the file into %1, and resume."
        )
        return [Failure("new_work_folder", text, work)] if "script" in plan and plan["earlier_attempt"] else []
    unrecorded = {**code, **dict.fromkeys(plan["changed_code"], UNKNOWN_HASH)}
    record = record or Record(max(1, plan["earlier_attempt"]), unrecorded, {})
    keep_written(link, work, record, Path(plan["kept"]))
    names = take_new_code(link, work, snapshot, record.code, code)
    make_folders(work, snapshot)
    text = (
        "The run has written these files itself, so it keeps its own in %2 and doesn't take the project's: %1. "
        "To use the project's, copy them there and resume."
    )
    return [Failure("own_files_kept", text, ", ".join(names)[:500], work)] if names else []


def prepare(link: Link, plan: dict[str, Any]) -> list[Failure]:
    """Returns what the user should be told.

    It runs before an attempt's first rank starts here. Several hosts of a run may share the folder, and do this once.
    """
    work, snapshot, record_file = Path(plan["work"]), Path(plan["code"]), Path(plan["record"])
    notes = []
    with link.exclusively(f"work-{plan['run_id']}"):
        record = Record.read(record_file)
        code = {name: files.sha256_of(link, snapshot / name) for name in stamps_in(link, snapshot)}
        if not (work.exists() and record and (record.attempt, record.code) == (plan["attempt"], code)):
            notes = update(link, plan, record, code)
            if not plan["trial"]:
                Record(plan["attempt"], code, stamps_in(link, work)).write(record_file)
        link_data(work, plan)
    return notes


def outputs(link: Link, work: str, record: str, kept: str) -> dict[str, Any]:
    """The files in the working folder that aren't the snapshot's, as of attempt 0, and those that were kept."""
    known = Record.read(link.path(record))
    found = {
        (0, name): stamp
        for name, stamp in stamps_in(link, link.path(work)).items()
        if not (known and is_as_in_snapshot(link, link.path(work), name, known.code))
    }
    for folder in link.path(kept).glob("[0-9]*/work"):
        found.update({(int(folder.parent.name), name): stamp for name, stamp in stamps_in(link, folder).items()})
    return {
        "files": [
            {"attempt": attempt, "name": name, "bytes": size, "modified": nanoseconds // 10**6}
            for (attempt, name), (size, nanoseconds) in found.items()
        ]
    }


def read_outputs(link: Link, pieces: list[tuple[str, int, int]]) -> dict[str, Any]:
    """Each piece is a path, an offset and a length. Its answer has the file's size and time after the read."""
    answers: list[dict[str, int] | None] = []
    payload = bytearray()
    for path, offset, length in pieces:
        try:
            with link.path(path).open("rb") as file:
                file.seek(offset)
                piece = file.read(length)
                status = os.fstat(file.fileno())
        except OSError:
            answers.append(None)
            continue
        answers.append({"length": len(piece), "bytes": status.st_size, "modified": status.st_mtime_ns // 10**6})
        payload += piece
    return {"pieces": answers, "payload": bytes(payload)}
