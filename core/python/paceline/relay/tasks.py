"""Two helpers around asyncio."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Coroutine
from typing import Any

_running: set[asyncio.Task[None]] = set()  # asyncio keeps only a weak reference to a task.


def run_in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_running.discard)
    return task


async def attach(protocol: asyncio.BaseProtocol, connected: socket.socket) -> None:
    """Lets the protocol take over a connected Unix socket."""
    # Unlike that of TCP, the buffer of a Unix socket doesn't grow by itself. The kernel caps this request.
    connected.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 << 20)
    await asyncio.get_running_loop().create_unix_connection(lambda: protocol, sock=connected)
