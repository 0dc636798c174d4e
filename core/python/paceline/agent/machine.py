"""Describes the host's hardware, and measures how busy it is."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shutil
import time
from pathlib import Path
from typing import NamedTuple

from paceline.agent import gpus, nvml
from paceline.agent.context import Context
from paceline.agent.nvidia_smi import NvidiaSmiError
from paceline.common import limits, memory, network
from paceline.common.contract import (
    ClockReply,
    ClockRequest,
    LoadRequest,
    MachineFacts,
    MachineLoad,
    MachineRequest,
)


def ssh_connection_addresses() -> tuple[str | None, str | None]:
    """Returns the client's and the server's address of the SSH connection that started the agent, if one did."""
    try:
        client, _client_port, server, _server_port = os.environ.get("SSH_CONNECTION", "").split()
    except ValueError:
        return None, None
    return client, server


def describe_machine(context: Context, request: MachineRequest) -> MachineFacts:
    # Each core has a line such as "model name : AMD EPYC 7763".
    processors = re.findall(r"^model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    client_address, server_address = ssh_connection_addresses()
    facts: MachineFacts = {
        "boot_id": Path("/proc/sys/kernel/random/boot_id").read_text().strip(),
        "processor": processors[0] if processors else os.uname().machine,
        "cores": sorted(os.sched_getaffinity(0)),
        "memory": memory.total_bytes(),
        "gpus": [],
        "ssh_address": server_address,
        "near_address": client_address,
        "addresses": list(network.interfaces()),
        "machine": os.uname().machine,
        "workdir": str(context.workdir),
        "free_bytes": shutil.disk_usage(context.workdir).free,
    }
    if limits.usable_cores() < len(facts["cores"]):
        facts["cpu_quota"] = limits.usable_cores()
    visible = request.get("visible_devices", os.environ.get(gpus.VISIBLE_DEVICES))
    if visible is not None:
        facts["visible_devices"] = visible
    try:
        facts["gpus"], facts["driver"] = gpus.take_inventory(context, visible)
    except NvidiaSmiError as error:
        facts["gpu_failure"] = str(error)  # Only a launch that wants a GPU here fails for that.
    return facts


def read_clock(_context: Context, _request: ClockRequest) -> ClockReply:
    return {"unix_time": time.time()}


def core_wait_seconds(pid: int) -> float:
    """Returns how long a process's main thread has been ready to run without getting a core, or 0 if unknown."""
    with contextlib.suppress(OSError, IndexError):
        nanoseconds = int(Path(f"/proc/{pid}/schedstat").read_text().split()[1])
        return round(nanoseconds / 1e9, 3)
    return 0


class BusyMeter:
    """Measures the fraction of the time in which a process's main thread runs, or waits for a core."""

    def __init__(self) -> None:
        self._pid = 0
        self._seconds = 0.0
        self._busy_seconds = 0.0

    def sample(self, pid: int) -> float | None:
        """Covers the time since the sample before. Returns None if that was of another process, or is unknown."""
        try:
            running, waiting = Path(f"/proc/{pid}/schedstat").read_text().split()[:2]
        except OSError:
            return None
        seconds = time.monotonic()
        busy_seconds = (int(running) + int(waiting)) / 1e9
        fraction = (busy_seconds - self._busy_seconds) / (seconds - self._seconds)
        is_same_process = pid == self._pid
        self._pid = pid
        self._seconds = seconds
        self._busy_seconds = busy_seconds
        return round(min(1, fraction), 3) if is_same_process else None


def bytes_written(pid: int) -> int:
    """Returns how much a process has written to files so far, or 0 if unknown."""
    with contextlib.suppress(OSError, IndexError):
        # The file has a line such as "write_bytes: 4096".
        return int(re.findall(r"^write_bytes: (\d+)", Path(f"/proc/{pid}/io").read_text(), re.MULTILINE)[0])
    return 0


class KernelCounters(NamedTuple):
    """Totals since the machine booted, at one moment. The load is the difference between two readings."""

    seconds: float
    cpu_ticks: int
    idle_ticks: int
    network_bytes: int

    @staticmethod
    def read() -> KernelCounters:
        with open("/proc/stat") as file:
            # The columns are user, nice, system, idle, iowait, irq, softirq and steal.
            ticks = [int(column) for column in file.readline().split()[1:9]]
        idle, iowait = ticks[3:5]
        network_bytes = 0
        for line in Path("/proc/net/dev").read_text().splitlines()[2:]:
            interface, *columns = line.replace(":", " ").split()
            if interface != "lo":
                network_bytes += int(columns[0]) + int(columns[8])  # These are the bytes received and sent.
        return KernelCounters(time.monotonic(), sum(ticks), idle + iowait, network_bytes)


class LoadMeter:
    """Measures the machine's load. Each sample covers the time since the sample before."""

    def __init__(self) -> None:
        self._counters = KernelCounters.read()
        self._gpu_meter = nvml.GpuMeter()

    def sample(self) -> MachineLoad:
        before = self._counters
        now = KernelCounters.read()
        self._counters = now
        cpu_ticks = now.cpu_ticks - before.cpu_ticks
        idle_ticks = now.idle_ticks - before.idle_ticks
        network_bytes = max(0, now.network_bytes - before.network_bytes)  # It falls if an interface is removed.
        load: MachineLoad = {
            "cpu": round(1 - idle_ticks / cpu_ticks, 3) if cpu_ticks else 0,
            "memory": memory.total_bytes() - memory.available_bytes(),
            "network": round(network_bytes / (now.seconds - before.seconds)),
        }
        if gpu_loads := self._gpu_meter.latest():
            load["gpus"] = gpu_loads
        return load


@functools.lru_cache(maxsize=1)
def shared_load_meter() -> LoadMeter:
    """Returns the meter of this connection. It is made on first use, because it starts a thread that polls the GPUs."""
    return LoadMeter()


def measure_load(context: Context, request: LoadRequest) -> MachineLoad:
    meter = shared_load_meter()
    context.wait_for_input(request["wait_seconds"])  # Unlike a sleep, this ends when Paceline hangs up.
    return meter.sample()
