"""Writes journals: the append-only files in which a process records its events, metrics and timeline spans.

A journal is a header and then a sequence of frames. Each frame has the length and CRC-32 of its body, and the body's
first byte says what it holds. A journal has one writer at a time. docs/formats.md describes the format.
"""

from __future__ import annotations

import ctypes
import errno
import json
import struct
import time
import zlib
from pathlib import Path
from typing import Union

from paceline.common import contract

# Every event that Python code writes.
Event = Union[
    contract.RankStartedEvent,
    contract.RankExitedEvent,
    contract.LoadEvent,
    contract.ListeningEvent,
    contract.ReadyEvent,
    contract.DisconnectedEvent,
    contract.PeersTestedEvent,
    contract.MediaEvent,
    contract.WarningEvent,
    contract.ErrorEvent,
    contract.TrialEvent,
    contract.ScriptStepsEvent,
    contract.ScriptLoaderEvent,
    contract.ScriptSavedEvent,
]

FORMAT_VERSION = 1
HEADER = b"PCLJ" + struct.pack("<I", FORMAT_VERSION)
WHOLE_RUN = -1  # Stands in place of the rank for a metric that describes the whole run.

EVENT_TAG = b"\x01"
POINTS_TAG = b"\x02"
SPANS_TAG = b"\x03"
FRAME_HEAD = struct.Struct("<II")
POINTS_HEAD = struct.Struct("<iH")
POINT = struct.Struct("<qdd")
SPAN = struct.Struct("<dfIB")

RESERVED_BYTES = 64 << 10
FALLOC_FL_KEEP_SIZE = 1


def event_json(seconds: float, event: Event) -> str:
    """Returns the event as JSON, stamped with that time on the run's clock."""
    return json.dumps({"type": event["type"], "seconds": seconds, **event})


def encode_event(clock_origin: float, event: Event) -> bytes:
    """Returns the frame body for an event, stamped with the present time."""
    return EVENT_TAG + event_json(time.time() - clock_origin, event).encode()


def encode_points(metric: str, rank: int, points: list[tuple[int, float, float]]) -> bytes:
    """Returns the frame body for some points of one metric. Each point is (step, seconds, value)."""
    name = metric.encode()
    return POINTS_TAG + POINTS_HEAD.pack(rank, len(name)) + name + b"".join(POINT.pack(*point) for point in points)


def encode_spans(spans: list[tuple[float, float, int, int]]) -> bytes:
    """Returns the frame body for some timeline spans. Each span is (start, duration in seconds, step, kind)."""
    return SPANS_TAG + b"".join(SPAN.pack(*span) for span in spans)


def append(path: Path, bodies: list[bytes]) -> None:
    """Appends a frame for each body in one write. A new journal gets its header first."""
    with path.open("ab") as file:
        header = HEADER if file.tell() == 0 else b""
        file.write(header + b"".join(FRAME_HEAD.pack(len(body), zlib.crc32(body)) + body for body in bodies))


def append_event(path: Path, clock_origin: float, event: Event) -> None:
    append(path, [encode_event(clock_origin, event)])


def reserve_space(path: Path) -> bool:
    """Reserves disk space beyond the journal's end, so that events can still be written once the disk is full.

    Returns False if the disk is full already.
    """
    libc = ctypes.CDLL(None, use_errno=True)
    with path.open("ab") as file:
        end = ctypes.c_int64(file.tell())
        failed = libc.fallocate(file.fileno(), FALLOC_FL_KEEP_SIZE, end, ctypes.c_int64(RESERVED_BYTES))
    return not failed or ctypes.get_errno() not in (errno.ENOSPC, errno.EDQUOT)
