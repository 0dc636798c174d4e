"""A TLS session with another host's relay, and the streams within it."""

from __future__ import annotations

import asyncio
import contextlib
import enum
import socket
import ssl
import time
from typing import Protocol, cast

from paceline.relay import frames, ssh_pipe
from paceline.relay.identity import Identity
from paceline.relay.stream import Stream

# A connection is dropped unless it has shown a pinned certificate within this time, and within this many bytes.
HANDSHAKE_SECONDS = 10
MAX_HANDSHAKE_BYTES = 64 << 10
# Peers ping each second. A session that is silent for longer than this gets no new streams.
ANSWER_SECONDS = 2.5
MAX_STREAMS = 4096
TLS_RECORD_BYTES = 16 << 10
MAX_WAKE_BYTES = 128 << 10  # A link of 1 Mbit/s brings this much within ANSWER_SECONDS.

# All sessions read into this buffer. Its bytes are passed to OpenSSL before the next read.
ciphertext = memoryview(bytearray(512 << 10))


class Carrier(enum.IntEnum):
    """What a session runs over, from the best to the worst."""

    TCP = 0
    ANOTHER_HOST = 1
    SSH = 2


class Owner(Protocol):
    """What a session needs of the relay."""

    identity: Identity

    def add_session(self, session: Session) -> None: ...
    def remove_session(self, session: Session) -> None: ...
    def drop_silent_sessions_beside(self, session: Session) -> None: ...
    def connect_stream(self, stream: Stream, host: int, port: int) -> None: ...


class Session(asyncio.BufferedProtocol):
    """Does the handshake, and then carries frames.

    Silence alone never ends a session that has streams. So a run outlasts a short outage, as it would over plain TCP.
    """

    def __init__(self, owner: Owner, carrier: Carrier, is_client: bool) -> None:
        loop = asyncio.get_running_loop()
        self.carrier = carrier
        self.is_client = is_client
        self.peer: int | None = None  # The peer's host. It is set once both sides have accepted each other.
        self.certificate: bytes | None = None
        self.streams: dict[int, Stream] = {}
        self.is_congested = False
        self.failure = ""  # Why the session has ended.
        self.settled = asyncio.Event()  # It is set once the handshake has succeeded or failed.
        self.transport: asyncio.Transport
        self._owner = owner
        self._incoming = ssl.MemoryBIO()
        self._outgoing = ssl.MemoryBIO()
        self._tls = owner.identity.start_tls(self._incoming, self._outgoing, is_client)
        self._parser = frames.FrameParser()
        self._next_stream = 1 if is_client else 2  # The client's streams have odd numbers.
        self._heard_at = time.monotonic()
        self._handshake_bytes = 0
        self._wake_bytes = 1
        self._before_greeting = b"" if carrier == Carrier.SSH and is_client else None
        self._is_writable = True
        self._deadline = loop.call_later(HANDSHAKE_SECONDS, self.abort, "the TLS handshake timed out")

    def silent_seconds(self) -> float:
        return time.monotonic() - self._heard_at

    def is_heard(self) -> bool:
        return not self.failure and self.silent_seconds() < ANSWER_SECONDS

    def answers(self) -> bool:
        """Whether the session can take new streams."""
        return self._is_writable and self.is_heard()

    # The connection

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        if self.carrier == Carrier.TCP:  # asyncio does this by itself only for the side that dials.
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._before_greeting is None:
            self._receive(memoryview(b""))
        else:
            self._deadline.cancel()  # The login may be waiting for the user.

    def get_buffer(self, sizehint: int) -> memoryview:
        return ciphertext

    def buffer_updated(self, nbytes: int) -> None:
        self._heard_at = time.monotonic()
        if self.peer is None:
            self._handshake_bytes += nbytes
        if self._handshake_bytes > MAX_HANDSHAKE_BYTES and self.certificate is None:
            self.abort("it has sent too much before its certificate")
        elif self._before_greeting is None:
            self._receive(ciphertext[:nbytes])
            self._sleep_until_frame_is_complete()
        else:
            self._before_greeting += ciphertext[:nbytes]
            if self._before_greeting.endswith(ssh_pipe.GREETING):
                self._before_greeting = None
                self._receive(memoryview(b""))

    def _sleep_until_frame_is_complete(self) -> None:
        """TCP would wake the relay for every few packets, which costs more than to decrypt them."""
        # OpenSSL may hold most of a record already, and the relay must never wait for bytes that won't come.
        sure_to_come = self._parser.missing_bytes - TLS_RECORD_BYTES
        wake_bytes = max(1, min(sure_to_come, MAX_WAKE_BYTES))
        if self.carrier == Carrier.TCP and wake_bytes != self._wake_bytes and not self.failure:
            self._wake_bytes = wake_bytes
            self.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, wake_bytes)

    def pause_writing(self) -> None:
        self.is_congested = True

    def resume_writing(self) -> None:
        self.is_congested = False
        for stream in self.streams.values():
            stream.resume_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self.abort(str(exc or "it closed the connection"))

    def abort(self, failure: str) -> None:
        """Ends the session, and with it all its streams."""
        if self.failure:
            return
        self.failure = failure
        self._is_writable = False
        self._deadline.cancel()
        self.transport.abort()
        for stream in list(self.streams.values()):
            stream.close(tells_peer=False)
        self.settled.set()
        self._owner.remove_session(self)

    def say_goodbye(self) -> None:
        """Sends what is still queued, and lets the peer close. To close here could make TCP drop the last bytes."""
        if self._is_writable:
            self._is_writable = False
            with contextlib.suppress(OSError):
                self.transport.write_eof()

    # TLS

    def _receive(self, data: memoryview) -> None:
        self._incoming.write(data)
        try:
            if self.certificate is not None or self._shake_hands():
                for frame in self._parser.parse(self._decrypt()):
                    self._handle(frame)
        except (ssl.SSLError, frames.ProtocolError) as error:
            self._flush()  # OpenSSL has an alert for the peer.
            self.abort(getattr(error, "reason", None) or str(error))

    def _shake_hands(self) -> bool:
        """Returns True once the peer has shown a pinned certificate."""
        try:
            self._tls.do_handshake()
        except ssl.SSLWantReadError:
            self._flush()
            return False
        self.certificate = self._tls.getpeercert(binary_form=True)
        self._pinned_host()
        # In TLS 1.3 a client finishes before the server has checked it. So a session counts only after the first frame.
        self.send(frames.PING)
        return True

    def _pinned_host(self) -> int:
        host = self._owner.identity.host_with(self.certificate)
        if host is None:
            raise frames.ProtocolError("its certificate is not one of the run's")
        return host

    def _decrypt(self) -> bytes:
        records = []
        read = self._tls.read
        with contextlib.suppress(ssl.SSLWantReadError):
            while record := read(TLS_RECORD_BYTES):
                records.append(record)
        return b"".join(records)

    def _flush(self) -> None:
        if self._is_writable and not self.transport.is_closing():
            self.transport.write(self._outgoing.read())

    def write(self, frame: bytes | memoryview) -> None:
        if self._is_writable:
            self._tls.write(frame)
            self._flush()

    # Frames

    def send(self, kind: int, stream: int = 0, value: int = 0) -> None:
        self.write(frames.HEADER.pack(kind, stream, value))

    def new_stream(self, host: int, port: int, answers_client: bool) -> Stream:
        """Returns a stream that asks the peer for that port as soon as it is given a socket."""
        stream = Stream(self, self._next_stream, host << 16 | port, answers_client)
        self.streams[stream.number] = stream
        self._next_stream += 2
        return stream

    def _handle(self, frame: frames.Frame) -> None:
        if self.peer is None:
            self.peer = self._pinned_host()
            self._deadline.cancel()
            self._owner.add_session(self)
            self.settled.set()
        stream = self.streams.get(frame.stream)
        if frame.kind == frames.OPEN:
            self._open_for_peer(frame)
        elif frame.kind == frames.PING:
            if frame.value:
                self._owner.drop_silent_sessions_beside(self)
        elif stream is None:
            pass  # This side has closed it, and the peer doesn't know yet.
        elif frame.kind == frames.DATA:
            stream.deliver(frame.payload)
        elif frame.kind == frames.CREDIT:
            stream.add_credit(frame.value)
        elif frame.kind == frames.END_OF_DATA:
            stream.end_delivery()
        else:
            stream.close(tells_peer=False)

    def _open_for_peer(self, frame: frames.Frame) -> None:
        if frame.stream in self.streams or frame.stream % 2 == self._next_stream % 2:
            raise frames.ProtocolError("it has opened a stream under a wrong number")
        if len(self.streams) >= MAX_STREAMS:
            self.send(frames.CLOSE, frame.stream)
            return
        stream = Stream(self, frame.stream, None)
        self.streams[stream.number] = stream
        self._owner.connect_stream(stream, frame.value >> 16, frame.value & 0xFFFF)
