"""The frames that two relays exchange within their TLS session.

A frame is a header of nine bytes: its kind, a stream's number, and a value. Only DATA has a payload.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

HEADER = struct.Struct("!BII")
MAX_PAYLOAD_BYTES = 256 << 10

OPEN = 1  # Asks for a new stream. The value is a host's index, shifted left by 16 bits, plus a port.
CREDIT = 2  # Lets the other side send that many more bytes. The first one says that the stream is connected.
DATA = 3  # The value is the payload's length.
CLOSE = 4  # Ends the stream in both directions, or refuses to open it.
PING = 5  # It is sent each second. The value is 1 if the sender has no other session with this peer.
END_OF_DATA = 6  # The sender has shut its direction down, but still reads.


class ProtocolError(Exception):
    """The peer has broken the rules, so its session ends."""


class Frame(NamedTuple):
    kind: int
    stream: int
    value: int
    payload: memoryview = memoryview(b"")


class FrameParser:
    """Splits a sequence of bytes into frames. It never keeps more than a part of one header.

    A payload is passed on as far as it has arrived, so one DATA frame may come out as several.
    """

    def __init__(self) -> None:
        self._partial_header = b""
        self._stream = 0
        self.missing_bytes = 0  # Of the payload that is arriving.

    def parse(self, data: bytes) -> Iterator[Frame]:
        rest = memoryview(data)
        while rest:
            if self.missing_bytes:
                payload = rest[: self.missing_bytes]
                rest = rest[len(payload) :]
                self.missing_bytes -= len(payload)
                yield Frame(DATA, self._stream, len(payload), payload)
                continue
            wanted = HEADER.size - len(self._partial_header)
            self._partial_header += rest[:wanted]
            rest = rest[wanted:]
            if len(self._partial_header) < HEADER.size:
                return
            kind, stream, value = HEADER.unpack(self._partial_header)
            self._partial_header = b""
            if kind == DATA and 0 < value <= MAX_PAYLOAD_BYTES:
                self._stream = stream
                self.missing_bytes = value
            elif kind in (OPEN, CREDIT, CLOSE, PING, END_OF_DATA):
                yield Frame(kind, stream, value)
            else:
                raise ProtocolError(f"a frame of kind {kind} has the value {value}")
