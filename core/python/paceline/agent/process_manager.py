"""The detached part of the agent, one for each attempt on a host: owns the ranks and journals what becomes of them.

python -m paceline.agent.process_manager LAUNCH_FILE
"""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from paceline.agent import environment, machine
from paceline.common.journal import append_event, keep_room

STOP = signal.SIGTERM
KILL = signal.SIGUSR2
ORDER = signal.SIGHUP
SIGNALS = {STOP, KILL, ORDER, signal.SIGCHLD}
# A rank has these blocked, and looks for them when it is ready to.
RANK_STOP = signal.SIGUSR1
RANK_ORDER = signal.SIGUSR2
PR_SET_PDEATHSIG = 1
SAMPLE_SECONDS = 1.0


def start_rank(
    launch_file: Path, plan: dict[str, Any], rank: dict[str, Any], life: int, env: dict[str, str]
) -> tuple[subprocess.Popen[bytes], int | None]:
    """For a script it also returns the pipe through which the probe is asked to stop it."""
    inherited = [plan["store_fd"]] if rank["rank"] == 0 and "script" in plan else []
    program = ["paceline.rank", str(launch_file), str(life)]
    stop_pipe = None
    if "script" in plan:
        probes_end, stop_pipe = os.pipe()
        inherited.append(probes_end)
        program = ["paceline.probe", str(launch_file), str(probes_end)]
    prctl = ctypes.CDLL(None).prctl

    def confine() -> None:
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        signal.pthread_sigmask(signal.SIG_SETMASK, set() if "script" in plan else {RANK_STOP, RANK_ORDER})
        os.sched_setaffinity(0, rank["cores"])

    with launch_file.with_name(f"rank-{rank['rank']}.log").open("ab") as log:
        process = subprocess.Popen(
            [plan["python"], "-m", *program],
            cwd=plan.get("work"),
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=inherited,
            start_new_session=True,
            preexec_fn=confine,
        )
    for descriptor in inherited:
        os.close(descriptor)
    return process, stop_pipe


def send(process: subprocess.Popen[bytes], number: int) -> None:
    """It hasn't been waited for yet, so its number is still its own.

    Only SIGKILL goes to its children too. The death of a loader process would raise an error in a rank that is saving.
    """
    with contextlib.suppress(ProcessLookupError):
        (os.killpg if number == signal.SIGKILL else os.kill)(process.pid, number)


def stop_script(process: subprocess.Popen[bytes], stop_pipe: int) -> None:
    try:
        os.write(stop_pipe, b"s")
    except BrokenPipeError:  # The script has replaced its process, and the probe with it.
        send(process, signal.SIGTERM)


def has_ended(process: subprocess.Popen[bytes]) -> bool:
    """Ends what the rank leaves behind, such as loader processes, while the group's number is still its own."""
    if os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
        return False
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    return True


class Keeper:
    def __init__(self, launch_file: Path) -> None:
        self.launch_file = launch_file
        self.journal = launch_file.with_suffix(".journal")
        self.plan = json.loads(launch_file.read_text())
        self.forwarded: dict[str, str] = json.loads(os.environ.pop(environment.FORWARDED))
        self.own = [rank for rank in self.plan["layout"]["ranks"] if rank["host_index"] == self.plan["host"]]
        self.running: dict[int, subprocess.Popen[bytes]] = {}
        self.stop_pipes: dict[int, int | None] = {}
        self.lives: dict[int, int] = {}
        self.killed: set[int] = set()
        self.stopped = False

    def record(self, kind: str, **fields: object) -> None:
        append_event(self.journal, self.plan["clock_origin"], kind, **fields)

    def start(self, lives: dict[str, int]) -> None:
        for rank in self.own:
            number, life = rank["rank"], lives.get(str(rank["rank"]), -1)
            if life > self.lives.get(number, -1) and number not in self.running and not self.stopped:
                env = environment.rank_variables(self.plan, rank, self.own, os.environ, self.forwarded)
                self.running[number], self.stop_pipes[number] = start_rank(self.launch_file, self.plan, rank, life, env)
                self.lives[number] = life
                self.killed.discard(number)
                self.record("started", rank=number, life=life, pid=self.running[number].pid)

    def obey(self) -> None:
        order = json.loads(self.launch_file.with_suffix(".order").read_text())
        for number, process in self.running.items():
            if self.lives[number] <= order["expelled"].get(str(number), -1):
                self.killed.add(number)
            send(process, signal.SIGKILL if number in self.killed else RANK_ORDER)
        self.start(order["lives"])

    def note_exits(self) -> None:
        for number, process in list(self.running.items()):
            if has_ended(process):
                # A script has only its exit status to say how it ended.
                in_order = "script" in self.plan and (self.stopped or process.returncode == 0)
                verdict = {"finished": not self.stopped} if in_order else {}
                fields = {"status": process.returncode, "killed": number in self.killed, **verdict}
                self.record("exited", rank=number, life=self.lives[number], **fields)
                del self.running[number]

    def end_ranks(self, kill: bool) -> None:
        self.stopped = self.stopped or not kill
        self.killed |= set(self.running if kill else ())
        for number, process in self.running.items():
            if kill:
                send(process, signal.SIGKILL)
            elif (stop_pipe := self.stop_pipes[number]) is not None:
                stop_script(process, stop_pipe)
            else:
                send(process, RANK_STOP)

    def record_load(self, meter: machine.LoadMeter) -> None:
        if not keep_room(self.journal):
            return
        pids = {rank: process.pid for rank, process in self.running.items()}
        of_ranks: dict[str, object] = {
            "resident": {rank: machine.kilobytes(f"/proc/{pid}/status", "VmRSS") for rank, pid in pids.items()},
            "core_wait": {rank: machine.core_wait(pid) for rank, pid in pids.items()},
        }
        if self.stopped and "script" in self.plan:  # The supervisor waits for a script that is still saving.
            of_ranks["written"] = {rank: machine.bytes_written(pid) for rank, pid in pids.items()}
        self.record("load", **of_ranks, **meter.sample())

    def keep(self) -> None:
        keep_room(self.journal)
        self.start(self.plan["lives"])
        meter = machine.LoadMeter()
        next_sample = time.monotonic() + SAMPLE_SECONDS
        while self.running:
            received = signal.sigtimedwait(SIGNALS, max(0, next_sample - time.monotonic()))
            self.note_exits()
            if received is None:
                self.record_load(meter)
                next_sample = time.monotonic() + SAMPLE_SECONDS
            elif received.si_signo == ORDER:
                self.obey()
            elif received.si_signo in (STOP, KILL):
                self.end_ranks(received.si_signo == KILL)


if __name__ == "__main__":
    Keeper(Path(sys.argv[1])).keep()
