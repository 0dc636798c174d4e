"""Appends to a journal, which has one writer at a time. The format is described in docs/formats.md."""

from __future__ import annotations

import ctypes
import errno
import itertools
import json
import struct
import time
import zlib
from pathlib import Path

HEADER = b"PCLJ" + struct.pack("<I", 1)
WHOLE_RUN = -1
SPAN = struct.Struct("<dfIB")
FALLOC_FL_KEEP_SIZE = 1


def event(clock_origin: float, kind: str, **fields: object) -> bytes:
    return b"\x01" + json.dumps({"type": kind, "seconds": time.time() - clock_origin, **fields}).encode()


def points(metric: str, rank: int, values: list[tuple[int, float, float]]) -> bytes:
    """Each value is step, seconds, value."""
    name = metric.encode()
    return b"\x02" + struct.pack("<iH", rank, len(name)) + name + b"".join(struct.pack("<qdd", *one) for one in values)


def spans(values: list[tuple[float, float, int, int]]) -> bytes:
    """Each value is start, seconds, step, kind."""
    return b"\x03" + b"".join(itertools.starmap(SPAN.pack, values))


def append(path: Path, bodies: list[bytes]) -> None:
    with path.open("ab") as file:
        header = HEADER if file.tell() == 0 else b""
        file.write(header + b"".join(struct.pack("<II", len(body), zlib.crc32(body)) + body for body in bodies))


def keep_room(path: Path) -> bool:
    """Claims room on the disk beyond the end, so that a full disk can still be told of. False if there is none."""
    with path.open("ab") as file:
        place = ctypes.c_int64(file.tell()), ctypes.c_int64(64 << 10)
        failed = ctypes.CDLL(None, use_errno=True).fallocate(file.fileno(), FALLOC_FL_KEEP_SIZE, *place)
    return not failed or ctypes.get_errno() not in (errno.ENOSPC, errno.EDQUOT)


def append_event(path: Path, clock_origin: float, kind: str, **fields: object) -> None:
    append(path, [event(clock_origin, kind, **fields)])
