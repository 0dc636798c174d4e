"""The sockets that the relay listens on, apart from its control socket. Only one of them is a TCP port."""

from __future__ import annotations

import asyncio
import contextlib
import socket
from pathlib import Path

from paceline.common import network, socket_folder
from paceline.relay.session import Carrier, Session
from paceline.relay.switchboard import Switchboard
from paceline.relay.tasks import run_in_background

# Anyone can connect to the TCP port. Beyond this many unfinished handshakes the oldest is dropped, so strangers can
# neither use up the relay's memory nor keep a peer out by holding connections open.
MAX_HANDSHAKES = 128
ACCEPT_RETRY_SECONDS = 0.1
ZEROS = bytes(256 << 10)


def listen_locally(path: Path) -> socket.socket:
    path.unlink(missing_ok=True)  # An earlier relay has left it.
    listener = socket.create_server(str(path), family=socket.AF_UNIX, backlog=socket_folder.BACKLOG)
    listener.setblocking(False)
    return listener


def listen_for_peers(address: str) -> socket.socket:
    """An empty `address` means all of the host's addresses."""
    if address:
        return network.listen(address)
    if socket.has_dualstack_ipv6():
        return socket.create_server(("::", 0), family=socket.AF_INET6, dualstack_ipv6=True)
    return socket.create_server(("0.0.0.0", 0))


async def send_zeros(_reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.suppress(OSError), contextlib.closing(writer):
        while True:
            writer.write(ZEROS)
            await writer.drain()
            await asyncio.sleep(0)


async def accept_clients(switchboard: Switchboard, listener: socket.socket) -> None:
    while True:
        try:
            client, _ = await asyncio.get_running_loop().sock_accept(listener)
        except OSError:  # The relay is out of descriptors for the moment.
            await asyncio.sleep(ACCEPT_RETRY_SECONDS)
            continue
        run_in_background(switchboard.serve_client(client))


class IncomingSession(Session):
    """A session on the TCP port, which may be a stranger's until its handshake has succeeded."""

    def __init__(self, switchboard: Switchboard, handshakes: list[Session]) -> None:
        super().__init__(switchboard, Carrier.TCP, is_client=False)
        self._handshakes = handshakes

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._handshakes[:] = [session for session in (*self._handshakes, self) if not session.settled.is_set()]
        if len(self._handshakes) > MAX_HANDSHAKES:
            self._handshakes[0].abort("too many connections are waiting")


async def open_listeners(switchboard: Switchboard, address: str) -> int:
    """Returns the TCP port."""
    loop = asyncio.get_running_loop()
    folder = switchboard.folder

    async def serve_sessions(path: Path, carrier: Carrier, is_client: bool) -> None:
        await loop.create_unix_server(lambda: Session(switchboard, carrier, is_client), sock=listen_locally(path))

    await serve_sessions(folder.port_socket(socket_folder.TLS_PORT), Carrier.ANOTHER_HOST, is_client=False)
    await serve_sessions(folder.ssh_server_socket, Carrier.SSH, is_client=False)
    await serve_sessions(folder.ssh_client_socket, Carrier.SSH, is_client=True)
    await asyncio.start_unix_server(send_zeros, sock=listen_locally(folder.port_socket(socket_folder.ZEROS_PORT)))
    run_in_background(accept_clients(switchboard, listen_locally(folder.relay_socket)))

    handshakes: list[Session] = []
    listener = listen_for_peers(address)
    await loop.create_server(lambda: IncomingSession(switchboard, handshakes), sock=listener)
    return int(listener.getsockname()[1])
