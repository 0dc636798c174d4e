"""Starts an attempt's process manager on this host, signals it, and serves the files that it and its ranks write.

The process manager holds a lock on the file `host-H.lock`, which has its process ID. That is how any later agent finds
it, and knows whether it still runs.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import random
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Final

from paceline.agent import data_copy, files, private_network, process_manager, shim, storage, variables, work_folder
from paceline.agent.context import Context, try_lock
from paceline.common import network
from paceline.common.contract import (
    AppendedBytes,
    EmptyReply,
    LaunchRanksReply,
    LaunchRanksRequest,
    LaunchSpec,
    PollReply,
    PollRequest,
    ProcessManagerStatus,
    SendOrderRequest,
    StopRanksRequest,
)
from paceline.common.failure import Failure
from paceline.common.socket_folder import SocketFolder

# The keys of a launch file whose paths may arrive relative to the workdir.
PATH_KEYS: Final = (
    "cache",
    "checkpoints",
    "code",
    "code_order",
    "data_order",
    "data_root",
    "init_from",
    "kept",
    "model_folder",
    "patches",
    "record",
    "work",
)
# The keys of a launch file whose folders the ranks use for as long as they run.
STORAGE_KEYS: Final = ("data_root", "model_folder", "code", "work", "kept", "engine", "packages")
KILL_TIMEOUT_SECONDS = 10
KILL_CHECK_SECONDS = 0.05
POLL_CHECK_SECONDS = 0.025
# Neither the shim nor the system chooses these ports by itself.
PRIVATE_STORE_PORTS = range(61_000, 65_000)


def host_file(folder: Path, host: int, kind: str) -> Path:
    return folder / f"host-{host}.{kind}"


def process_manager_pid(folder: Path, host: int) -> int | None:
    """Returns None unless the process manager still holds its lock, since its ID may then be another process's.

    Returns 0 in the moment before the ID has been written.
    """
    with contextlib.suppress(FileNotFoundError), host_file(folder, host, "lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int(lock.read() or 0)
    return None


def signal_process_manager(folder: Path, host: int, number: int) -> None:
    if pid := process_manager_pid(folder, host):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def kill_earlier_attempts(context: Context, folder: str, run_id: str) -> None:
    """Kills ranks that were cut off from this run. They would hold its devices until their own timeout ended them.

    `folder` is the new attempt's, and has the form runs/RUN_ID-ATTEMPT-HOST.
    """
    this_attempt = folder.rpartition("-")[0] + "-"
    for lock in context.path("runs").glob(f"{run_id}-*/host-*.lock"):
        if f"runs/{lock.parent.name}".startswith(this_attempt):
            continue
        host = int(lock.stem.partition("-")[2])
        signal_process_manager(lock.parent, host, process_manager.KILL)
        deadline = time.monotonic() + KILL_TIMEOUT_SECONDS
        while process_manager_pid(lock.parent, host) and time.monotonic() < deadline:
            time.sleep(KILL_CHECK_SECONDS)


def make_attempt_folder(context: Context, folder: str, launch: LaunchSpec) -> None:
    context.path(folder).mkdir(parents=True, exist_ok=True)
    if os.path.isabs(folder):  # It is in the user's own run directory, on the launching machine.
        return
    context.path(folder).chmod(0o700)  # The launch file has the run's `env`, which may hold secrets.
    storage.write_run_label(context, launch["run_id"], launch["run_label"])
    kill_earlier_attempts(context, folder, launch["run_id"])


class InheritedFiles:
    """The open locks and sockets that the process manager inherits, so that they stay held until it ends."""

    def __init__(self, stack: contextlib.ExitStack) -> None:
        self._stack = stack  # It closes the agent's own copies.
        self.descriptors: list[int] = []

    def add(self, *locks: IO[str]) -> None:
        for lock in locks:
            self._stack.enter_context(lock)
            self.descriptors.append(lock.fileno())

    def add_descriptor(self, descriptor: int) -> None:
        self._stack.callback(os.close, descriptor)
        self.descriptors.append(descriptor)


def switch_to_data_copy(context: Context, launch: LaunchSpec, inherited: InheritedFiles) -> None:
    """Gives the run its own copy of the data that was sent to this host, and points `data_root` at it."""
    sent_root = Path(launch["data_root"])
    source = sent_root.parent
    copy = data_copy.copy_folder(context, launch["run_id"], source)
    inherited.add(*storage.lock_entries(context, [str(source), str(copy)]))
    data_copy.fill(context, source, copy)
    launch["data_root"] = str(copy / sent_root.name)


def make_paths_absolute(context: Context, launch: LaunchSpec) -> None:
    for key in PATH_KEYS:
        if key in launch:
            launch[key] = str(context.path(launch[key]))


def stored_paths(context: Context, launch: LaunchSpec) -> list[str]:
    """Returns the paths of all that the ranks use, from which `paceline files --remove` must keep away."""
    paths = [str(context.package)]
    for key in STORAGE_KEYS:
        if launch.get(key):
            paths.append(launch[key])
    return paths


def lock_gpus(context: Context, launch: LaunchSpec, inherited: InheritedFiles) -> None:
    """Locks the GPUs of this host's ranks.

    Each GPU is locked once, as the ranks of one run may share it. Raises a Failure if another run has one.
    """
    devices_by_uuid = {rank["gpu"]: rank["device"] for rank in variables.ranks_on_host(launch) if rank["gpu"]}
    for uuid, device in devices_by_uuid.items():
        lock = context.open_lock_file(uuid)
        inherited.add(lock)
        if not try_lock(lock):
            text = "%1 is in use by another run. Stop that run, or choose another device."
            raise Failure("device_busy", text, device)


def listen_for_script(launch: LaunchSpec) -> tuple[socket.socket, int]:
    """Returns the socket and the port of a script's TCPStore."""
    if "network" in launch:
        port = random.choice(PRIVATE_STORE_PORTS)
        return SocketFolder.of(variables.network_place(launch)).listen(port), port
    listener = network.listen(launch["address"])
    return listener, listener.getsockname()[1]


def prepare_network(context: Context, launch: LaunchSpec, inherited: InheritedFiles) -> None:
    if "network" in launch:
        folder = private_network.hold_folder(variables.network_place(launch))
        inherited.add_descriptor(folder.hold())
        shim.link_shim(context, folder)
    else:
        launch["interface"] = network.interface_of(launch["address"])
        network.listen(launch["address"]).close()  # This checks the address.
    if variables.ranks_on_host(launch)[0]["rank"] == 0 and "script" in launch:
        listener, launch["store_port"] = listen_for_script(launch)
        launch["store_fd"] = listener.detach()
        inherited.add_descriptor(launch["store_fd"])


def start_process_manager(context: Context, launch_file: Path, forwarded: dict[str, str], pass_fds: list[int]) -> int:
    """Returns its process ID."""
    # It inherits the signal mask. So a signal that arrives before its main loop has begun waits, and doesn't kill it.
    earlier_mask = signal.pthread_sigmask(signal.SIG_BLOCK, process_manager.SIGNALS)
    try:
        with launch_file.with_suffix(".log").open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "paceline.agent.process_manager", str(launch_file)],
                env={**context.python_env(), variables.FORWARDED: json.dumps(forwarded)},
                cwd=context.package,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=pass_fds,
                start_new_session=True,
            )
        threading.Thread(target=process.wait, daemon=True).start()  # It would otherwise stay as a zombie.
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier_mask)
    return process.pid


def launch_ranks(context: Context, request: LaunchRanksRequest) -> LaunchRanksReply:
    launch = request["launch"]
    make_attempt_folder(context, request["folder"], launch)
    launch_file = host_file(context.path(request["folder"]), launch["host"], "json")
    host_ranks = variables.ranks_on_host(launch)
    make_paths_absolute(context, launch)

    with contextlib.ExitStack() as stack:
        inherited = InheritedFiles(stack)
        if launch.get("copies_data"):
            switch_to_data_copy(context, launch, inherited)
        notes = work_folder.prepare(context, launch) if "work" in launch else []
        pid_file = launch_file.with_suffix(".lock").open("w")
        inherited.add(pid_file)
        fcntl.flock(pid_file, fcntl.LOCK_EX)
        inherited.add(*storage.lock_entries(context, [str(launch_file), *stored_paths(context, launch)]))
        lock_gpus(context, launch, inherited)
        prepare_network(context, launch, inherited)

        # A mistake in `env` must fail this request. In the process manager, it would only end up in a log.
        variables.rank_variables(launch, host_ranks[0], host_ranks, context.python_env(), request["forwarded"])
        launch_file.write_text(json.dumps(launch, indent=1))
        pid = start_process_manager(context, launch_file, request["forwarded"], inherited.descriptors)
        pid_file.write(str(pid))

    reply: LaunchRanksReply = {"notes": notes}
    if "store_port" in launch:
        reply["store_port"] = launch["store_port"]
    return reply


def stop_ranks(context: Context, request: StopRanksRequest) -> EmptyReply:
    number = process_manager.KILL if request["kill"] else process_manager.STOP
    signal_process_manager(context.path(request["folder"]), request["host"], number)
    return {}


def send_order(context: Context, request: SendOrderRequest) -> EmptyReply:
    folder = context.path(request["folder"])
    files.write_atomically(host_file(folder, request["host"], "order"), json.dumps(request["order"]))
    signal_process_manager(folder, request["host"], process_manager.ORDER)
    return {}


def wait_for_new_status(context: Context, request: PollRequest) -> ProcessManagerStatus:
    """Returns once the status differs from the known one, the time is up, or Paceline sends something."""
    folder = context.path(request["folder"])
    deadline = time.monotonic() + request["wait_seconds"]
    while True:
        status = ProcessManagerStatus(
            alive=process_manager_pid(folder, request["host"]) is not None,
            journal_bytes=files.size_of(host_file(folder, request["host"], "journal")),
        )
        if status != request.get("known_status") or time.monotonic() >= deadline:
            return status
        if context.wait_for_input(POLL_CHECK_SECONDS):
            return status


def poll(context: Context, request: PollRequest) -> PollReply:
    folder = context.path(request["folder"])
    # The ranks watch this file's time, to learn that their supervisor is still there.
    with contextlib.suppress(OSError):
        os.utime(host_file(folder, request["host"], "lock"))
    # The status is taken before the files are read, so they are complete if it says that the process manager ended.
    status = wait_for_new_status(context, request)
    appended = []
    blocks = []
    for name, offset in request["offsets"].items():
        if block := files.read_block(folder / name, offset):
            appended.append(AppendedBytes(name=name, length=len(block)))
            blocks.append(block)
    # Frozen weights are written before the checkpoints that need them, and listed last, so that none is missed.
    best_file = folder / "best.json"
    best_step = json.loads(best_file.read_text())["step"] if best_file.exists() else None
    checkpoints = [path.name for kind in ("step", "frozen") for path in folder.glob(f"checkpoints/{kind}-*")]
    has_relay = "relay" in request and private_network.hold_folder(request["relay"]).relay_pid() is not None
    reply: PollReply = {"status": status, "checkpoints": checkpoints, "appended": appended, "has_relay": has_relay}
    if best_step is not None:
        reply["best_step"] = best_step
    context.reply_payload = b"".join(blocks)
    return reply
