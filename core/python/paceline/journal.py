"""Appends events to a journal. The format is described in docs/formats.md."""

from __future__ import annotations

import json
import struct
import time
import zlib
from pathlib import Path

HEADER = b"PCLJ" + struct.pack("<I", 1)
EVENT_FRAME = b"\x01"


def append_event(path: Path, clock_origin: float, kind: str, **fields: object) -> None:
    """Each journal has one writer at a time."""
    body = EVENT_FRAME + json.dumps({"type": kind, "seconds": time.time() - clock_origin, **fields}).encode()
    with path.open("ab") as file:
        header = HEADER if file.tell() == 0 else b""
        file.write(header + struct.pack("<II", len(body), zlib.crc32(body)) + body)
