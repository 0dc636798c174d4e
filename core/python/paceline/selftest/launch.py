"""Starts real ranks without the application. Like a supervisor, it writes their launch file and sends their orders."""

from __future__ import annotations

import contextlib
import json
import multiprocessing
import os
import re
import signal
import struct
import textwrap
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch

from paceline.agent import files, variables
from paceline.common import journal, signals
from paceline.rank import __main__ as rank_entry

# A rank that is forked from this server starts with PyTorch loaded, and with CUDA not yet initialised.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["torch", __name__])
TIMEOUT_SECONDS = 120
POLL_SECONDS = 0.02
EXIT_NOTICE_SECONDS = 5  # The peers of a killed rank notice its end before the fork server reports it.
QUOTED_LOG_CHARACTERS = 2000
MAX_SUMMARY_CHARACTERS = 120


class CheckFailed(Exception):
    """Its text is one line for the table. `log` has the details."""

    def __init__(self, summary: str, log: str = "") -> None:
        super().__init__(summary)
        self.log = log

    def __str__(self) -> str:
        return f"{self.args[0]}\n{self.log}".strip()


def run_as_rank(env: dict[str, str], cores: list[int], log: Path, work: Callable[..., None], *arguments: Any) -> None:
    """Prepares this process as the process manager would prepare a rank, and then calls `work`."""
    signal.pthread_sigmask(signal.SIG_SETMASK, {signals.RANK_STOP, signals.RANK_ORDER})
    os.sched_setaffinity(0, cores)
    os.environ.update(env)
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    work(*arguments)


def read_events(path: Path) -> list[Any]:
    data = path.read_bytes() if path.exists() else b""
    events = []
    offset = len(journal.HEADER)
    while offset + journal.FRAME_HEAD.size <= len(data):
        length, _ = journal.FRAME_HEAD.unpack_from(data, offset)
        offset += journal.FRAME_HEAD.size + length
        if offset <= len(data) and data.startswith(journal.EVENT_TAG, offset - length):
            events.append(json.loads(data[offset - length + 1 : offset]))
    return events


class Launch:
    """One run. As a context, it starts its ranks, and kills them at the end."""

    def __init__(self, folder: Path, launch_spec: Any) -> None:
        self.folder = folder
        self.launch_spec = launch_spec
        self.members = launch_spec["layout"]["ranks"]
        self.processes: list[Any] = []
        self.lost: set[int] = set()

    def start_rank(self, member: Any, incarnation: int = 0) -> Any:
        env = variables.rank_variables(self.launch_spec, member, self.members, os.environ, {})
        if sum(other["gpu"] == member["gpu"] for other in self.members) > 1:
            # NCCL refuses a shared GPU only within a host. With this it connects the ranks through loopback sockets.
            env["NCCL_HOSTID"] = f"host-{member['rank']}"
        log = self.folder / f"rank-{member['rank']}.log"
        arguments = (env, member["cores"], log, rank_entry.main, self.folder / "host-0.json", incarnation)
        process = PROCESSES.Process(target=run_as_rank, args=arguments)
        process.start()
        return process

    def __enter__(self) -> Launch:
        (self.folder / "host-0.json").write_text(json.dumps(self.launch_spec))
        try:
            for member in self.members:
                self.processes.append(self.start_rank(member))
            self.wait_for(lambda: all(self.events("listening", member["rank"]) for member in self.members))
        except BaseException:
            self.__exit__()
            raise
        self.announce(0)
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes:
            process.kill()
            process.join()

    def send(self, signal_number: int, ranks: Iterable[int] | None = None) -> None:
        for process in self.processes if ranks is None else [self.processes[rank] for rank in ranks]:
            if process.is_alive():
                with contextlib.suppress(ProcessLookupError):  # The fork server reaps it the moment that it ends.
                    os.kill(process.pid, signal_number)

    def announce(self, generation: int, to_ranks: Iterable[int] | None = None) -> None:
        """Orders the ranks that aren't lost to form this generation, and marks the one before as broken."""
        members = [
            {**self.events("listening", member["rank"])[-1], "rank": member["rank"], "share": member["share"]}
            for member in self.members
            if member["rank"] not in self.lost
        ]
        order = {"number": generation, "broken": generation - 1, "address": "127.0.0.1", "members": members}
        files.write_atomically(self.folder / "host-0.order", json.dumps(order))
        self.send(signals.RANK_ORDER, to_ranks)

    def wait_for(self, condition: Callable[[], object]) -> None:
        """Polls `condition`. Meanwhile it announces a new generation whenever a rank has been killed."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        last_connected = time.monotonic()
        while not condition():
            exit_codes = [process.exitcode for process in self.processes]
            if any(code not in (None, 0, -signal.SIGKILL) for code in exit_codes) and not condition():
                raise self.failure(self.first_error() or f"The ranks' exit statuses are {exit_codes}.")
            killed = {rank for rank, code in enumerate(exit_codes) if code == -signal.SIGKILL}
            if not killed <= self.lost:
                self.lost |= killed
                self.announce(len(self.lost))
            if time.monotonic() > deadline:
                raise self.failure(f"The ranks have not ended in {TIMEOUT_SECONDS} s.")
            if self.lost or not self.events("stranded"):
                last_connected = time.monotonic()
            elif time.monotonic() > last_connected + EXIT_NOTICE_SECONDS:
                raise self.failure("The ranks could not connect.")
            time.sleep(POLL_SECONDS)

    def first_error(self) -> str | None:
        errors = [event for member in self.members for event in self.events("error", member["rank"])]
        if not errors:
            return None
        message = errors[0]["message"]
        text = re.sub(r"%(\d)", lambda number: str(message["args"][int(number[1]) - 1]), message["text"])
        return textwrap.shorten(text, MAX_SUMMARY_CHARACTERS)

    def failure(self, summary: str) -> CheckFailed:
        logs = [path.read_text(errors="replace")[-QUOTED_LOG_CHARACTERS:] for path in sorted(self.folder.glob("*.log"))]
        causes = [event for member in self.members for event in self.events("stranded", member["rank"])]
        return CheckFailed(summary, "\n".join([*logs, *(" ".join(cause["message"]["args"]) for cause in causes)]))

    def finish(self) -> None:
        self.wait_for(
            lambda: all(process.exitcode == 0 or rank in self.lost for rank, process in enumerate(self.processes))
        )

    def journal(self, rank: int = 0) -> Path:
        return self.folder / f"rank-{rank}.journal"

    def events(self, kind: str, rank: int = 0) -> list[Any]:
        return [event for event in read_events(self.journal(rank)) if event["type"] == kind]

    def checkpoint(self) -> Path:
        return max((self.folder / "checkpoints").glob("*.safetensors"))

    def weights(self) -> dict[str, Any]:
        """Returns the model's fp32 tensors from the newest checkpoint, without needing the safetensors package."""
        data = bytearray(self.checkpoint().read_bytes())
        header_end = 8 + struct.unpack_from("<Q", data)[0]
        payload = torch.frombuffer(data, dtype=torch.uint8)[header_end:]
        weights = {}
        for name, entry in json.loads(data[8:header_end]).items():
            if name.startswith("model/") and entry["dtype"] == "F32":
                start, end = entry["data_offsets"]
                weights[name.partition("/")[2]] = payload[start:end].view(torch.float32).view(entry["shape"])
        return weights
