"""Keeps the relay's sessions, and connects streams to them."""

from __future__ import annotations

import asyncio
import contextlib
import os
import socket
import struct
import time

from paceline.common import socket_folder
from paceline.common.socket_folder import SocketFolder
from paceline.relay import frames
from paceline.relay.identity import Identity
from paceline.relay.session import Carrier, Session
from paceline.relay.stream import Stream
from paceline.relay.tasks import attach, run_in_background

# A new stream waits this long for a session that answers. The shim gives up after the same time.
SESSION_WAIT_SECONDS = 3
SESSION_CHECK_SECONDS = 0.02
# A session without streams is ended after this much silence.
IDLE_SILENCE_SECONDS = 10
# The layout of ClientName in core/shim/private_sockets.h, after its family.
CLIENT_NAME = struct.Struct("=6sHHHH4s")


class Switchboard:
    """The sessions with all peers. There may be several with one peer, such as when both have dialled at once."""

    def __init__(self, host: int, folder: SocketFolder, identity: Identity) -> None:
        self.host = host
        self.folder = folder
        self.identity = identity
        self.sessions: list[Session] = []  # Those whose handshake has succeeded, the oldest first.

    # Sessions

    def add_session(self, session: Session) -> None:
        self.sessions.append(session)

    def remove_session(self, session: Session) -> None:
        with contextlib.suppress(ValueError):
            self.sessions.remove(session)

    def sessions_with(self, peer: int | None) -> list[Session]:
        return [session for session in self.sessions if session.peer == peer]

    def best_session(self, peer: int, allows_forwarded: bool = True) -> Session | None:
        """Returns None if no session with the peer answers."""
        usable = [
            session
            for session in self.sessions_with(peer)
            if session.answers() and (allows_forwarded or session.carrier != Carrier.ANOTHER_HOST)
        ]
        return min(usable, key=lambda session: session.carrier, default=None)

    def drop_silent_sessions_beside(self, session: Session) -> None:
        """The peer has only this session. It has lost the others, and the news of that has not come through."""
        for other in self.sessions_with(session.peer):
            if other is not session and not other.answers():
                other.abort("the peer has lost it")

    def pin(self, certificates: dict[int, str]) -> None:
        self.identity.pin(certificates)
        for session in list(self.sessions):
            if self.identity.host_with(session.certificate) != session.peer:
                session.abort("its certificate has been replaced")

    def tick(self) -> None:
        """Is called each second."""
        for session in list(self.sessions):
            session.send(frames.PING, value=len(self.sessions_with(session.peer)) == 1)
            for stream in list(session.streams.values()):
                if not stream.is_opening:
                    stream.close_if_hung_up()
                elif session.answers():
                    stream.ask_for_patience()
                else:
                    stream.close()
            if not session.streams and session.silent_seconds() > IDLE_SILENCE_SECONDS:
                session.abort("it has fallen silent")

    # Streams that start on this host

    async def serve_client(self, client: socket.socket) -> None:
        """Connects a rank's socket to the host and the port that it asks for."""
        request = b""
        with contextlib.suppress(OSError):
            request = await asyncio.get_running_loop().sock_recv(client, socket_folder.CONNECT_REQUEST.size)
        if len(request) != socket_folder.CONNECT_REQUEST.size:
            client.close()
            return
        host, port = socket_folder.CONNECT_REQUEST.unpack(request)
        await self._open_stream(client, host, host, port)

    async def carry_session(self, end: socket.socket, peer: int, host: int) -> None:
        """Connects one end of a TLS session to the relay of `host`. `peer` is that host, or one that forwards to it."""
        await self._open_stream(end, peer, host, socket_folder.TLS_PORT)

    async def _open_stream(self, local: socket.socket, peer: int, host: int, port: int) -> None:
        is_for_client = port != socket_folder.TLS_PORT
        deadline = time.monotonic() + SESSION_WAIT_SECONDS
        # A forwarded session is never forwarded again, so there can be no loop.
        while not (session := self.best_session(peer, allows_forwarded=is_for_client)):
            if time.monotonic() > deadline:
                local.close()
                return
            await asyncio.sleep(SESSION_CHECK_SECONDS)
        await attach(session.new_stream(host, port, answers_client=is_for_client), local)

    # Streams that a peer has opened

    def connect_stream(self, stream: Stream, host: int, port: int) -> None:
        """A peer can reach only the sockets in this run's folder, and the relays of this run's other hosts."""
        try:
            if host == self.host:
                local = self._connect_locally(stream, port)
            elif port == socket_folder.TLS_PORT:
                local, onward = socket.socketpair()
                run_in_background(self.carry_session(onward, host, host))
            else:
                raise ConnectionRefusedError
        except OSError:
            stream.close()
            return
        run_in_background(attach(stream, local))

    def _connect_locally(self, stream: Stream, port: int) -> socket.socket:
        with contextlib.ExitStack() as on_failure:
            local = on_failure.enter_context(socket.socket(socket.AF_UNIX))
            local.setblocking(False)
            # From this name the shim tells the listener which host has connected.
            from_port = stream.number & 0xFFFF
            local.bind(CLIENT_NAME.pack(b"\0pace0", stream.session.peer, from_port, self.host, port, os.urandom(4)))
            local.connect(str(self.folder.port_socket(port)))
            on_failure.pop_all()
        return local
