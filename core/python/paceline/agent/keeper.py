"""The detached part of the agent, one for each attempt on a host: owns the ranks and journals what becomes of them.

python -m paceline.agent.keeper LAUNCH_FILE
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
from paceline.journal import append_event

STOP = signal.SIGTERM
KILL = signal.SIGUSR2
SIGNALS = {STOP, KILL, signal.SIGCHLD}
RANK_STOP = signal.SIGUSR1
PR_SET_PDEATHSIG = 1
SAMPLE_SECONDS = 1.0


def start_rank(
    launch_file: Path, plan: dict[str, Any], rank: dict[str, Any], env: dict[str, str]
) -> subprocess.Popen[bytes]:
    inherited = [plan["store_fd"]] if rank["rank"] == 0 else []
    prctl = ctypes.CDLL(None).prctl

    def confine() -> None:
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        signal.pthread_sigmask(signal.SIG_SETMASK, set() if "script" in plan else {RANK_STOP})
        os.sched_setaffinity(0, rank["cores"])

    with launch_file.with_name(f"rank-{rank['rank']}.log").open("ab") as log:
        process = subprocess.Popen(
            [plan["python"], "-m", "paceline.probe" if "script" in plan else "paceline.rank", str(launch_file)],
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
    return process


def signal_ranks(running: dict[int, subprocess.Popen[bytes]], number: int) -> None:
    """None of them has been waited for yet, so their numbers are still theirs."""
    for process in running.values():
        with contextlib.suppress(ProcessLookupError):
            (os.kill if number == RANK_STOP else os.killpg)(process.pid, number)


def has_ended(process: subprocess.Popen[bytes]) -> bool:
    """Ends what the rank leaves behind, such as loader processes, while the group's number is still its own."""
    if os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
        return False
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    return True


def keep(launch_file: Path) -> None:
    plan = json.loads(launch_file.read_text())

    def record(kind: str, **fields: object) -> None:
        append_event(launch_file.with_suffix(".journal"), plan["clock_origin"], kind, **fields)

    running = {}
    own = [rank for rank in plan["layout"]["ranks"] if rank["host_index"] == plan["host"]]
    environment.prepare_work(plan)
    for rank in own:
        running[rank["rank"]] = start_rank(launch_file, plan, rank, environment.rank_variables(plan, rank, own))
        record("started", rank=rank["rank"], pid=running[rank["rank"]].pid)
    meter = machine.LoadMeter()
    next_sample = time.monotonic() + SAMPLE_SECONDS
    killed = stopped = False
    while running:
        received = signal.sigtimedwait(SIGNALS, max(0, next_sample - time.monotonic()))
        for number, process in list(running.items()):
            if has_ended(process):
                # A script has only its exit status to say how it ended.
                in_order = "script" in plan and (stopped or process.returncode == 0)
                verdict = {"finished": not stopped} if in_order else {}
                record("exited", rank=number, status=process.returncode, killed=killed, **verdict)
                del running[number]
        if received is None:
            resident = {
                number: machine.kilobytes(f"/proc/{own.pid}/status", "VmRSS") for number, own in running.items()
            }
            record("load", resident=resident, **meter.sample())
            next_sample = time.monotonic() + SAMPLE_SECONDS
        elif received.si_signo == STOP:
            stopped = True
            signal_ranks(running, signal.SIGTERM if "script" in plan else RANK_STOP)
        elif received.si_signo == KILL:
            killed = True
            signal_ranks(running, signal.SIGKILL)


if __name__ == "__main__":
    keep(Path(sys.argv[1]))
