"""Starts a host's ranks, signals them, and journals their exits and the machine's load.

python -m paceline.agent.process_manager LAUNCH_FILE

The agent starts one for each attempt on a host. It is detached, so the ranks outlive a lost SSH connection, and it ends
when its last rank has ended. The agent steers it with the signals below.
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
from dataclasses import dataclass
from pathlib import Path

from paceline.agent import machine, variables
from paceline.common import journal, memory
from paceline.common.contract import HostOrder, LaunchSpec, LoadEvent, RankExitedEvent, RankLayout, RankStartedEvent
from paceline.common.signals import RANK_ORDER, RANK_STOP
from paceline.common.socket_folder import SocketFolder

STOP = signal.SIGTERM  # Ask the ranks to save and exit.
KILL = signal.SIGUSR2  # Kill the ranks.
ORDER = signal.SIGHUP  # The order file has changed.
# The process manager starts with these blocked, and takes them one at a time in its main loop.
SIGNALS = {STOP, KILL, ORDER, signal.SIGCHLD}

PR_SET_PDEATHSIG = 1
LOAD_SAMPLE_SECONDS = 1.0


@dataclass
class RankProcess:
    """A rank's process, which has not been reaped yet. Until it is, no other process can get its ID."""

    process: subprocess.Popen[bytes]
    incarnation: int
    stop_pipe: int | None  # Only a script has one. A byte written to it asks the probe to stop the script.
    killed: bool = False

    def send_signal(self, number: int) -> None:
        """Signals the rank alone. If a DataLoader worker died of the signal, a rank that is saving would fail."""
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.process.pid, number)

    def kill(self) -> None:
        self.killed = True
        self._kill_process_group()

    def ask_to_stop(self) -> None:
        if self.stop_pipe is None:
            self.send_signal(RANK_STOP)
            return
        try:
            os.write(self.stop_pipe, b"s")
        except BrokenPipeError:  # The script has called exec(), which ended the probe.
            self.send_signal(signal.SIGTERM)

    def reap_if_exited(self) -> bool:
        """Returns False if the rank still runs."""
        if os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            return False
        # The rank may have left DataLoader workers behind. Its group's ID is safe to use only until it is reaped.
        self._kill_process_group()
        self.process.wait()
        return True

    def _kill_process_group(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)


class ProcessManager:
    """Owns the ranks that one launch file puts on this host."""

    def __init__(self, launch_file: Path) -> None:
        self.launch_file = launch_file
        self.journal_file = launch_file.with_suffix(".journal")
        self.launch: LaunchSpec = json.loads(launch_file.read_text())
        self.runs_script = "script" in self.launch
        self.forwarded: dict[str, str] = json.loads(os.environ.pop(variables.FORWARDED))
        self.host_ranks = variables.ranks_on_host(self.launch)
        self.running: dict[int, RankProcess] = {}  # By rank.
        self.last_incarnations: dict[int, int] = {}  # The last one that was started, by rank.
        self.stopping = False
        self.relay_meter = machine.BusyMeter()

    def run(self) -> None:
        journal.reserve_space(self.journal_file)
        self.start_ranks(self.launch["lives"])
        meter = machine.LoadMeter()
        next_sample = time.monotonic() + LOAD_SAMPLE_SECONDS
        while self.running:
            received = signal.sigtimedwait(SIGNALS, max(0, next_sample - time.monotonic()))
            self.record_exits()
            if received is None:
                self.record_load(meter)
                next_sample = time.monotonic() + LOAD_SAMPLE_SECONDS
            elif received.si_signo == ORDER:
                self.apply_order()
            elif received.si_signo == STOP:
                self.stopping = True
                for rank_process in self.running.values():
                    rank_process.ask_to_stop()
            elif received.si_signo == KILL:
                for rank_process in self.running.values():
                    rank_process.kill()

    def record(self, event: journal.Event) -> None:
        journal.append_event(self.journal_file, self.launch["clock_origin"], event)

    def start_ranks(self, incarnations: dict[str, int]) -> None:
        """Starts each rank that isn't running, if `incarnations` has a later incarnation than its last."""
        if self.stopping:
            return
        for layout in self.host_ranks:
            rank = layout["rank"]
            incarnation = incarnations.get(str(rank), -1)
            if rank in self.running or incarnation <= self.last_incarnations.get(rank, -1):
                continue
            started = self.start_rank(layout, incarnation)
            self.running[rank] = started
            self.last_incarnations[rank] = incarnation
            self.record(RankStartedEvent(type="started", rank=rank, life=incarnation, pid=started.process.pid))

    def start_rank(self, layout: RankLayout, incarnation: int) -> RankProcess:
        """Starts the engine's entry point, or for a script the probe that runs it."""
        env = variables.rank_variables(self.launch, layout, self.host_ranks, os.environ, self.forwarded)
        passed_fds = []
        if self.runs_script:
            if layout["rank"] == 0:
                passed_fds.append(self.launch["store_fd"])
            probe_end, stop_pipe = os.pipe()
            passed_fds.append(probe_end)
            program = ["paceline.probe", str(self.launch_file), str(probe_end)]
            blocked_signals = set()
        else:
            stop_pipe = None
            program = ["paceline.rank", str(self.launch_file), str(incarnation)]
            blocked_signals = {RANK_STOP, RANK_ORDER}
        prctl = ctypes.CDLL(None).prctl

        def prepare_child() -> None:
            prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # A rank must not outlive its process manager.
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked_signals)
            os.sched_setaffinity(0, layout["cores"])

        with self.launch_file.with_name(f"rank-{layout['rank']}.log").open("ab") as log:
            process = subprocess.Popen(
                [self.launch["python"], "-m", *program],
                cwd=self.launch.get("work"),
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=passed_fds,
                start_new_session=True,
                preexec_fn=prepare_child,
            )
        for descriptor in passed_fds:
            os.close(descriptor)
        return RankProcess(process, incarnation, stop_pipe)

    def apply_order(self) -> None:
        """Kills the ranks that the order file expels, tells the others to read it, and starts those that it adds."""
        order: HostOrder = json.loads(self.launch_file.with_suffix(".order").read_text())
        for rank, rank_process in self.running.items():
            is_expelled = rank_process.incarnation <= order["expelled"].get(str(rank), -1)
            if is_expelled or rank_process.killed:
                rank_process.kill()
            else:
                rank_process.send_signal(RANK_ORDER)
        self.start_ranks(order["lives"])

    def record_exits(self) -> None:
        for rank, rank_process in list(self.running.items()):
            if not rank_process.reap_if_exited():
                continue
            status = rank_process.process.returncode
            event = RankExitedEvent(
                type="exited", rank=rank, life=rank_process.incarnation, status=status, killed=rank_process.killed
            )
            # The engine journals how it has ended, but a script has only its exit status to say so.
            if self.runs_script and (self.stopping or status == 0):
                event["finished"] = not self.stopping
            self.record(event)
            del self.running[rank]

    def record_load(self, meter: machine.LoadMeter) -> None:
        if not journal.reserve_space(self.journal_file):
            return  # The disk is full, and the reserved space is needed for the ranks' exits.
        load = meter.sample()
        pids = {str(rank): rank_process.process.pid for rank, rank_process in self.running.items()}
        event = LoadEvent(
            type="load",
            resident={rank: memory.resident_bytes(pid) for rank, pid in pids.items()},
            core_wait={rank: machine.core_wait_seconds(pid) for rank, pid in pids.items()},
            cpu=load["cpu"],
            memory=load["memory"],
            network=load["network"],
        )
        if "gpus" in load:
            event["gpus"] = load["gpus"]
        if "network" in self.launch:
            relay_pid = SocketFolder.of(variables.network_place(self.launch)).relay_pid()
            if relay_pid and (busy := self.relay_meter.sample(relay_pid)) is not None:
                event["relay_busy"] = busy
        if self.stopping and self.runs_script:  # The supervisor waits longer for a script that is still saving.
            event["written"] = {rank: machine.bytes_written(pid) for rank, pid in pids.items()}
        self.record(event)


if __name__ == "__main__":
    ProcessManager(Path(sys.argv[1])).run()
