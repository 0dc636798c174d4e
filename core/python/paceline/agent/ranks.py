"""Starts an attempt's keeper, signals it, and serves what it and its ranks have written."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Any

from paceline.agent import data_copy, environment, files, network, process_manager, storage, work
from paceline.agent.blobs import size_of
from paceline.agent.link import Link
from paceline.common.failure import Failure

PATHS = {"data_root", "cache", "checkpoints", "patches", "code", "work", "record", "kept", "init_from"}
PATHS |= {"code_order", "data_order"}


def copy_data(link: Link, plan: dict[str, Any]) -> list[IO[str]]:
    """Puts the run's own copy in the place of the data that was sent. Returns the locks that keep both."""
    entry, copy, data = data_copy.place_of(link, Path(plan["data_root"]), plan["run_id"])
    locks = storage.hold(link, [str(entry), str(copy)])
    data_copy.fill(link, entry, copy)
    plan["data_root"] = str(data)
    return locks


def lock_gpu(link: Link, rank: dict[str, Any]) -> IO[str]:
    lock = link.lock_file(rank["gpu"])
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        lock.close()
        text = "%1 is in use by another run. Stop that run, or choose another device."
        raise Failure("device_busy", text, rank["device"]) from error
    return lock


def end_earlier_attempts(link: Link, folder: str, plan: dict[str, Any]) -> None:
    """Ranks that were cut off from their run would hold its devices until they gave up by themselves."""
    attempt = folder.rpartition("-")[0]
    for lock in link.path("runs").glob(f"{plan['run_id']}-*/host-*.lock"):
        place = str(lock.parent), int(lock.stem[5:])
        if not f"runs/{lock.parent.name}".startswith(attempt + "-"):
            send_signal(link, *place, kill=True)
            deadline = time.monotonic() + 10
            while keeper_pid(lock.parent, place[1]) and time.monotonic() < deadline:
                time.sleep(0.05)


def launch(link: Link, folder: str, plan: dict[str, Any], forwarded: dict[str, str]) -> dict[str, Any]:
    """The keeper inherits the locks and the store's socket, so they are held from this moment until it ends."""
    stem = link.path(folder) / f"host-{plan['host']}"
    stem.parent.mkdir(parents=True, exist_ok=True)
    if not os.path.isabs(folder):  # Ours, not the user's run directory; and `env` may hold secrets.
        stem.parent.chmod(0o700)
        files.write_whole(link.path(f"names/{plan['run_id']}"), json.dumps(plan["run_label"]))
        end_earlier_attempts(link, folder, plan)
    own = [rank for rank in plan["layout"]["ranks"] if rank["host_index"] == plan["host"]]
    for key in PATHS & set(plan):
        plan[key] = str(link.path(plan[key]))
    plan["interface"] = network.interface_of(plan["address"])
    with contextlib.ExitStack() as held:
        of_data = [held.enter_context(lock) for lock in (copy_data(link, plan) if plan.get("copies_data") else [])]
        notes = work.prepare(link, plan) if "work" in plan else []
        alive = held.enter_context(stem.with_suffix(".lock").open("w"))
        fcntl.flock(alive, fcntl.LOCK_EX)
        used = [plan.get(key) for key in ("data_root", "code", "work", "kept", "engine", "packages")]
        uses = storage.hold(link, [*filter(None, used), str(stem), str(link.package)])
        by_gpu = {rank["gpu"]: rank for rank in own if rank.get("gpu")}  # Ranks of one run may share one.
        inherited = [alive.fileno(), *(held.enter_context(lock_gpu(link, rank)).fileno() for rank in by_gpu.values())]
        inherited += [held.enter_context(lock).fileno() for lock in uses] + [lock.fileno() for lock in of_data]
        listener = held.enter_context(network.listen(plan["address"]))
        if own[0]["rank"] == 0 and "script" in plan:
            plan["store_port"] = listener.getsockname()[1]
            plan["store_fd"] = listener.fileno()
            inherited.append(listener.fileno())
        # Here a mistake in `env` is an answer to the request. In the keeper it would only be in a log.
        environment.rank_variables(plan, own[0], own, link.python_env(), forwarded)
        stem.with_suffix(".json").write_text(json.dumps(plan, indent=1))
        log = held.enter_context(stem.with_suffix(".log").open("ab"))
        # Blocked from its first instruction, so that an early signal waits for it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, process_manager.SIGNALS)
        held.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        process = subprocess.Popen(
            [sys.executable, "-m", "paceline.agent.process_manager", str(stem.with_suffix(".json"))],
            env={**link.python_env(), environment.FORWARDED: json.dumps(forwarded)},
            cwd=link.package,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=inherited,
            start_new_session=True,
        )
        alive.write(str(process.pid))
        threading.Thread(target=process.wait, daemon=True).start()
    return {"store_port": plan.get("store_port"), "notes": [note.message for note in notes]}


def keeper_pid(folder: Path, host: int) -> int | None:
    """Only while it holds its lock, so that the number can't be another process's by now."""
    with contextlib.suppress(FileNotFoundError), (folder / f"host-{host}.lock").open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return int(lock.read() or 0)
    return None


def send_signal(link: Link, folder: str, host: int, kill: bool) -> dict[str, Any]:
    if pid := keeper_pid(link.path(folder), host):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, process_manager.KILL if kill else process_manager.STOP)
    return {}


def give_order(link: Link, folder: str, host: int, order: dict[str, Any]) -> dict[str, Any]:
    files.write_whole(link.path(f"{folder}/host-{host}.order"), json.dumps(order))
    if pid := keeper_pid(link.path(folder), host):
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, process_manager.ORDER)
    return {}


def poll(
    link: Link, folder: str, host: int, offsets: dict[str, int], known: list[Any] | None = None, patience: float = 0
) -> dict[str, Any]:
    """Waits while the keeper's `mark` is the `known` one, so that a rank's exit is told of at once."""
    stem = link.path(folder) / f"host-{host}"

    def mark() -> list[Any]:
        return [keeper_pid(stem.parent, host) is not None, size_of(stem.with_suffix(".journal"))]

    with contextlib.suppress(OSError):
        os.utime(stem.with_suffix(".lock"))
    deadline = time.monotonic() + patience
    # The keeper is looked at before the files: if it had ended, they are complete.
    while (now := mark()) == known and time.monotonic() < deadline and not link.is_wanted(0.025):
        pass
    pieces = {name: files.get(link, f"{folder}/{name}", offset).get("payload", b"") for name, offset in offsets.items()}
    checkpoints = [path.name for path in link.path(folder).glob("checkpoints/step-*")]
    best = link.path(folder) / "best.json"
    return {
        "alive": now[0],
        "mark": now,
        "checkpoints": checkpoints,
        "best": json.loads(best.read_text())["step"] if best.exists() else None,
        "lengths": [[name, len(piece)] for name, piece in pieces.items() if piece],
        "payload": b"".join(pieces.values()),
    }
