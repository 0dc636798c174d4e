"""Tests whether the hosts of a run can connect to each other, and how fast, before any rank starts.

One agent opens test listeners on its addresses, and the other hosts' agents connect to them.
"""

from __future__ import annotations

import contextlib
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from paceline.agent.context import Context
from paceline.common import network
from paceline.common.contract import (
    ConnectionResult,
    OpenListenersReply,
    OpenListenersRequest,
    TestConnectionsReply,
    TestConnectionsRequest,
    TestListener,
)
from paceline.common.failure import Failure

# It identifies this agent. Two machines may have the same address, such as that of a private Docker network, so a
# connection that succeeds may still have reached the wrong one.
TOKEN = os.urandom(8).hex()
CONNECT_TIMEOUT_SECONDS = 3
CLIENT_TIMEOUT_SECONDS = 10
LISTENER_TIMEOUT_SECONDS = 5
SEND_BYTES = 64 << 10
RECEIVE_BYTES = 1 << 20
MAX_PARALLEL_TESTS = 64

open_sockets: list[socket.socket] = []


def serve_clients(listener: socket.socket) -> None:
    """Sends each client the token, discards all that it sends, and then closes the connection to confirm receipt."""
    while True:
        try:
            client, _ = listener.accept()
        except OSError:  # The listener has been closed.
            return
        with contextlib.suppress(OSError), client:
            client.settimeout(LISTENER_TIMEOUT_SECONDS)
            client.sendall(TOKEN.encode())
            while client.recv(RECEIVE_BYTES):
                pass


def open_test_listeners(_context: Context, request: OpenListenersRequest) -> OpenListenersReply:
    for listener in open_sockets:
        listener.shutdown(socket.SHUT_RDWR)  # This wakes the thread that is blocked in accept().
        listener.close()
    open_sockets.clear()
    listeners = []
    for address in request["addresses"]:
        try:
            listener = network.listen(address)
        except Failure:
            continue
        open_sockets.append(listener)
        listeners.append(TestListener(address=address, port=listener.getsockname()[1], token=TOKEN))
        threading.Thread(target=serve_clients, args=(listener,), daemon=True).start()
    return {"listeners": listeners}


def measure_bytes_per_second(connection: socket.socket, seconds: float) -> float:
    start = time.monotonic()
    zeros = bytes(SEND_BYTES)
    sent_bytes = 0
    while time.monotonic() - start < seconds:
        sent_bytes += connection.send(zeros)
    # Much of it may still be in buffers. The listener closes its end once it has received everything.
    connection.shutdown(socket.SHUT_WR)
    connection.recv(1)
    return sent_bytes / (time.monotonic() - start)


def try_connection(listener: TestListener, send_seconds: float) -> ConnectionResult:
    try:
        with socket.create_connection((listener["address"], listener["port"]), CONNECT_TIMEOUT_SECONDS) as connection:
            connection.settimeout(CLIENT_TIMEOUT_SECONDS)
            if connection.recv(len(TOKEN), socket.MSG_WAITALL) != listener["token"].encode():
                return {"failure": "another machine answers"}
            return {"bytes_per_second": measure_bytes_per_second(connection, send_seconds)}
    except OSError as error:
        return {"failure": error.strerror or str(error)}


def try_connections(_context: Context, request: TestConnectionsRequest) -> TestConnectionsReply:
    with ThreadPoolExecutor(MAX_PARALLEL_TESTS) as pool:
        tests = [pool.submit(try_connection, listener, request["send_seconds"]) for listener in request["listeners"]]
        return {"results": [test.result() for test in tests]}
