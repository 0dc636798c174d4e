"""Lists and reads the files that a run's ranks have written on this host, so that Paceline can fetch them."""

from __future__ import annotations

import os

from paceline.agent.context import Context
from paceline.agent.work_folder import Record, Stamp, matches_snapshot, stamp_files
from paceline.common.contract import (
    ListedOutput,
    ListOutputsReply,
    ListOutputsRequest,
    OutputBlock,
    ReadOutputsReply,
    ReadOutputsRequest,
)

WORKING_FOLDER = 0  # It stands in place of an attempt's number for a file that is not a kept copy.
NANOSECONDS_PER_MILLISECOND = 10**6


def describe_output(attempt: int, name: str, stamp: Stamp) -> ListedOutput:
    modified_milliseconds = stamp.modified_ns // NANOSECONDS_PER_MILLISECOND
    return {"attempt": attempt, "name": name, "bytes": stamp.size, "modified_milliseconds": modified_milliseconds}


def list_outputs(context: Context, request: ListOutputsRequest) -> ListOutputsReply:
    work = context.path(request["work"])
    record = Record.read(context.path(request["work_record"]))
    code_hashes = record.code_hashes if record else {}
    outputs = []
    for name, stamp in stamp_files(context, work).items():
        if not matches_snapshot(context, work, name, code_hashes):
            outputs.append(describe_output(WORKING_FOLDER, name, stamp))
    for folder in context.path(request["kept_outputs"]).glob("[0-9]*/work"):
        for name, stamp in stamp_files(context, folder).items():
            outputs.append(describe_output(int(folder.parent.name), name, stamp))
    return {"files": outputs}


def read_outputs(context: Context, request: ReadOutputsRequest) -> ReadOutputsReply:
    blocks = []
    payload = bytearray()
    for wanted in request["ranges"]:
        try:
            with context.path(wanted["path"]).open("rb") as file:
                file.seek(wanted["offset"])
                content = file.read(wanted["length"])
                status = os.fstat(file.fileno())
        except OSError:
            blocks.append(OutputBlock(readable=False, length=0, file_bytes=0, modified_milliseconds=0))
            continue
        block = OutputBlock(
            readable=True,
            length=len(content),
            file_bytes=status.st_size,
            modified_milliseconds=status.st_mtime_ns // NANOSECONDS_PER_MILLISECOND,
        )
        blocks.append(block)
        payload += content
    context.reply_payload = bytes(payload)
    return {"blocks": blocks}
