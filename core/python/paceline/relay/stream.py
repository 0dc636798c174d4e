"""One connection between two ranks, as one relay sees it: a local Unix socket, and a number within a session."""

from __future__ import annotations

import asyncio
import contextlib
import select
from typing import TYPE_CHECKING, cast

from paceline.common import socket_folder
from paceline.relay import frames

if TYPE_CHECKING:
    from paceline.relay.session import Session

# A stream may have this much on its way, which fills a link of 1 Gbit/s whose round trip takes 50 ms. It is also the
# most that the relay keeps for a rank that doesn't read, so that rank holds up no other stream.
WINDOW_BYTES = 8 << 20
CREDIT_STEP_BYTES = WINDOW_BYTES // 8

# All streams read into this buffer, behind the room for a header. Each frame is encrypted before the next read.
outgoing_frame = memoryview(bytearray(frames.HEADER.size + frames.MAX_PAYLOAD_BYTES))


class Stream(asyncio.BufferedProtocol):
    """Copies bytes both ways between its socket and its session. It ends as soon as either side closes."""

    def __init__(self, session: Session, number: int, target: int | None, answers_client: bool = False) -> None:
        """`target` is the value of the OPEN frame to send, or None if the peer has opened the stream.

        With `answers_client`, the socket is first told whether the stream could be opened, as the shim expects.
        """
        self.session = session
        self.number = number
        self.is_opening = target is not None
        self._target = target
        self._answers_client = answers_client
        self._transport: asyncio.Transport | None = None
        self._credit = 0 if self.is_opening else WINDOW_BYTES
        self._unconfirmed_bytes = 0  # They have been received, and the peer has no new credit for them yet.
        self._is_reader_behind = False
        self._has_sent_all = False
        self._has_received_all = False
        self._is_closed = False

    # The socket

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        if self._is_closed:
            transport.close()
        elif self._target is None:
            self.session.send(frames.CREDIT, self.number, WINDOW_BYTES)
        else:
            self.session.send(frames.OPEN, self.number, self._target)
            # asyncio starts to read just after this call, whether or not reading has been paused in it.
            asyncio.get_running_loop().call_soon(self._pause_without_credit)

    def _pause_without_credit(self) -> None:
        if self._transport and not self._credit:
            self._transport.pause_reading()

    def get_buffer(self, sizehint: int) -> memoryview:
        return outgoing_frame[frames.HEADER.size : frames.HEADER.size + self._credit]

    def buffer_updated(self, nbytes: int) -> None:
        assert self._transport
        self._credit -= nbytes
        frames.HEADER.pack_into(outgoing_frame, 0, frames.DATA, self.number, nbytes)
        self.session.write(outgoing_frame[: frames.HEADER.size + nbytes])
        # A stream pauses only after a turn of its own, so a small message never waits for a large one to end.
        if not self._credit or self.session.is_congested:
            self._transport.pause_reading()

    def resume_reading(self) -> None:
        if self._transport and self._credit and not self._has_sent_all and not self.session.is_congested:
            self._transport.resume_reading()

    def pause_writing(self) -> None:
        self._is_reader_behind = True

    def resume_writing(self) -> None:
        self._is_reader_behind = False
        self._give_credit()

    def connection_lost(self, exc: Exception | None) -> None:
        self.close()

    def eof_received(self) -> bool:
        self._has_sent_all = True
        self.close_if_hung_up()
        if not self._is_closed:
            self.session.send(frames.END_OF_DATA, self.number)
        return True  # asyncio is to leave the socket open.

    def close_if_hung_up(self) -> None:
        """Tells a socket that has been closed from one that has only been shut down for writing."""
        if self._has_sent_all and self._transport and not self._is_closed:
            poller = select.poll()
            poller.register(self._transport.get_extra_info("socket"), select.POLLHUP)
            if poller.poll(0):
                self.close()

    # The session

    def add_credit(self, byte_count: int) -> None:
        if self.is_opening:
            self.is_opening = False
            self._answer(socket_folder.CONNECTED)
        self._credit += byte_count
        self.resume_reading()

    def deliver(self, payload: memoryview) -> None:
        self._unconfirmed_bytes += len(payload)
        if self.is_opening or not self._transport or self._has_received_all or self._unconfirmed_bytes > WINDOW_BYTES:
            raise frames.ProtocolError("it has sent data without credit")
        if not self._transport.is_closing():
            self._transport.write(payload)
            self._give_credit()

    def end_delivery(self) -> None:
        if self.is_opening or not self._transport:
            raise frames.ProtocolError("it has ended a stream that isn't open")
        self._has_received_all = True
        with contextlib.suppress(OSError):
            self._transport.write_eof()
        self.close_if_hung_up()

    def _give_credit(self) -> None:
        if self._unconfirmed_bytes >= CREDIT_STEP_BYTES and not self._is_reader_behind:
            self.session.send(frames.CREDIT, self.number, self._unconfirmed_bytes)
            self._unconfirmed_bytes = 0

    def ask_for_patience(self) -> None:
        self._answer(socket_folder.STILL_CONNECTING)

    def _answer(self, answer: bytes) -> None:
        if self._answers_client and self._transport and not self._transport.is_closing():
            self._transport.write(answer)

    def close(self, tells_peer: bool = True) -> None:
        """The socket still gets the bytes that have arrived for it."""
        if self._is_closed:
            return
        self._is_closed = True
        del self.session.streams[self.number]
        if tells_peer:
            self.session.send(frames.CLOSE, self.number)
        if self._transport:
            self._transport.close()
