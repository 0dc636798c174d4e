"""Starts this host's relay, passes the supervisor's orders on to it, and measures its routes."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

from paceline.agent.context import Context
from paceline.common import socket_folder
from paceline.common.contract import (
    ConnectionResult,
    EmptyReply,
    MeasureRouteRequest,
    NetworkPlace,
    RouteRelayReply,
    RouteRelayRequest,
    StartRelayReply,
    StartRelayRequest,
    StopRelayRequest,
)
from paceline.common.failure import MAX_ERROR_LENGTH, Failure
from paceline.common.socket_folder import SocketFolder

# Without these, glibc returns the relay's buffers to the kernel after each frame, and the page faults halve its speed.
RELAY_MALLOC_SETTINGS = {"MALLOC_TRIM_THRESHOLD_": str(64 << 20), "MALLOC_MMAP_THRESHOLD_": str(16 << 20)}
RELAY_ANSWER_SECONDS = 5
EXIT_WAIT_SECONDS = 1
EXIT_CHECK_SECONDS = 0.005
# A measurement takes this long, or this many round trips if that is longer, since TCP needs them to reach its speed.
MEASURING_SECONDS = 0.25
MEASURING_ROUND_TRIPS = 16
MAX_MEASURING_SECONDS = 2
MAX_MEASURED_BYTES = 16 << 20  # A fast link is done sooner.

held_folders: dict[Path, int] = {}  # This agent's lock on each folder.


def hold_folder(place: NetworkPlace) -> SocketFolder:
    """Keeps the folder, and the relay in it, for as long as this agent runs."""
    folder = SocketFolder.of(place)
    if folder.path in held_folders and not folder.path.exists():
        os.close(held_folders.pop(folder.path))
    if folder.path not in held_folders:
        held_folders[folder.path] = folder.hold()
    return folder


def await_relay_exit(folder: SocketFolder) -> None:
    deadline = time.monotonic() + EXIT_WAIT_SECONDS
    while folder.relay_pid() and time.monotonic() < deadline:
        time.sleep(EXIT_CHECK_SECONDS)


@atexit.register
def release_folders() -> None:
    """A relay that only this agent has kept, as after a launch that failed, is given a moment to end."""
    for path, descriptor in held_folders.items():
        os.close(descriptor)
        with contextlib.suppress(FileNotFoundError):
            if (lock := SocketFolder(path).lock_if_unused()) is not None:
                os.close(lock)
                await_relay_exit(SocketFolder(path))
    socket_folder.remove_unused_folders()


def kill_relay(folder: SocketFolder) -> None:
    if pid := folder.relay_pid():
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        await_relay_exit(folder)


def module_command(context: Context, module: str, argument: Path) -> list[str]:
    """Returns a command that runs one of this package's modules, whatever the user's variables and site packages."""
    program = (
        "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module(sys.argv.pop(1), None, '__main__')"
    )
    return [sys.executable, "-I", "-S", "-c", program, context.python_folder, module, str(argument)]


def start_relay(context: Context, request: StartRelayRequest) -> StartRelayReply:
    folder = hold_folder(request["place"])
    kill_relay(folder)
    # An SSH tunnel runs this file. Its path is safe in every login shell, which the interpreter's may not be.
    pipe_command = module_command(context, "paceline.relay.ssh_pipe", folder.ssh_server_socket)
    (folder.path / "ssh-pipe.sh").write_bytes(os.fsencode(f"exec {shlex.join(pipe_command)}\n"))
    log_file = folder.path / "relay.log"
    with log_file.open("ab") as log:
        relay = subprocess.Popen(
            module_command(context, "paceline.relay", folder.path),
            cwd=folder.path,
            env={**os.environ, **RELAY_MALLOC_SETTINGS},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
        )
    assert relay.stdin
    assert relay.stdout
    threading.Thread(target=relay.wait, daemon=True).start()  # It would otherwise stay as a zombie.
    with contextlib.suppress(BrokenPipeError), relay.stdin:
        relay.stdin.write(json.dumps(request).encode())
    with relay.stdout:
        line = relay.stdout.readline()
    if not line:
        cause = log_file.read_text(errors="replace").strip().rpartition("\n")[2][:MAX_ERROR_LENGTH]
        text = (
            "Its relay could not start: %1. The private network needs a python3 whose ssl module has TLS 1.3. "
            "Install one, or set cluster.network to trusted."
        )
        raise Failure("no_private_network", text, cause)
    answer = json.loads(line)
    if "error" in answer:
        raise Failure.of(answer["error"])
    return StartRelayReply(port=answer["port"])


def route_relay(_context: Context, request: RouteRelayRequest) -> RouteRelayReply:
    folder = hold_folder(request["place"])
    try:
        with socket.socket(socket.AF_UNIX) as control:
            control.settimeout(request["wait_seconds"] + RELAY_ANSWER_SECONDS)
            control.connect(str(folder.control_socket))
            control.sendall(json.dumps(request).encode() + b"\n")
            with control.makefile("rb") as answers:
                reply: RouteRelayReply = json.loads(answers.readline())
    except (OSError, ValueError) as error:
        kill_relay(folder)  # If it is only frozen, this lets the supervisor start another.
        raise Failure("no_private_network", "Its relay doesn't answer: %1. Check the host's load.", error) from error
    return reply


def stop_relay(_context: Context, request: StopRelayRequest) -> EmptyReply:
    kill_relay(SocketFolder.of(request["place"]))
    return {}


def measure_bytes_per_second(connection: socket.socket, seconds: float) -> float:
    """Reads for that long. The first half is left out, in which TCP speeds up and a token bucket empties."""
    buffer = bytearray(1 << 20)
    connection.recv_into(buffer)
    readings = [(time.monotonic(), 0)]  # Each has a time, and the bytes until then.
    while len(readings) < 3 or (readings[-1][0] < readings[0][0] + seconds and readings[-1][1] < MAX_MEASURED_BYTES):
        count = connection.recv_into(buffer)
        if not count:
            raise ConnectionResetError("the connection ended")
        readings.append((time.monotonic(), readings[-1][1] + count))
    (start, bytes_at_start), (end, bytes_at_end) = readings[(len(readings) - 1) // 2], readings[-1]
    return (bytes_at_end - bytes_at_start) / (end - start)


def measure_route(_context: Context, request: MeasureRouteRequest) -> ConnectionResult:
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(RELAY_ANSWER_SECONDS)
            connection.connect(str(SocketFolder.of(request["place"]).relay_socket))
            asked_at = time.monotonic()
            connection.sendall(socket_folder.CONNECT_REQUEST.pack(request["sender"], socket_folder.ZEROS_PORT))
            while (answer := connection.recv(1)) == socket_folder.STILL_CONNECTING:
                pass
            if answer != socket_folder.CONNECTED:
                return {"failure": "no answer"}
            seconds = max(MEASURING_SECONDS, MEASURING_ROUND_TRIPS * (time.monotonic() - asked_at))
            return {"bytes_per_second": measure_bytes_per_second(connection, min(seconds, MAX_MEASURING_SECONDS))}
    except OSError as error:
        return {"failure": error.strerror or str(error)}
