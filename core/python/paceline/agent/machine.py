"""What the host is made of, and how busy it is."""

from __future__ import annotations

import contextlib
import os
import pwd
import re
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

from paceline.agent import network, nvml
from paceline.agent.link import Link


def query_nvidia(query: str) -> list[list[str]]:
    if not shutil.which("nvidia-smi"):
        return []
    try:
        command = ["nvidia-smi", query, "--format=csv,noheader,nounits"]
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=20).stdout
    except subprocess.SubprocessError:
        return []  # The tool is installed, but has no driver or GPU behind it.
    return [[cell.strip() for cell in line.split(",", 2)] for line in output.splitlines() if line.strip()]


def user_of(pid: str) -> str:
    """Its owner, program and number. A process in another container has only its number."""
    with contextlib.suppress(OSError, KeyError):
        process = Path("/proc", pid)
        return f"{pwd.getpwuid(process.stat().st_uid).pw_name}'s {(process / 'comm').read_text().strip()} ({pid})"
    return f"process {pid}"


def gpus() -> list[dict[str, Any]]:
    programs = query_nvidia("--query-compute-apps=gpu_uuid,pid")
    found = []
    for index, uuid, name in query_nvidia("--query-gpu=index,uuid,name"):
        users = [user_of(row[-1]) for row in programs if row[0] == uuid]
        found.append({"index": int(index), "uuid": uuid, "name": name, "busy": bool(users), "users": users})
    return found


def kilobytes(file: str, key: str) -> int:
    """A figure from a file in /proc, in bytes; 0 if its process has gone."""
    with contextlib.suppress(OSError, IndexError):
        return int(re.findall(rf"^{key}:\s*(\d+)", Path(file).read_text(), re.MULTILINE)[0]) * 1024
    return 0


def core_wait(pid: int) -> float:
    """The seconds that a process's first thread has been ready to run without a core; 0 if that isn't known."""
    with contextlib.suppress(OSError, IndexError):
        return round(int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9, 3)
    return 0


def bytes_written(pid: int) -> int:
    """What a process has written to files so far; 0 if that isn't known."""
    with contextlib.suppress(OSError, IndexError):
        return int(re.findall(r"^write_bytes: (\d+)", Path(f"/proc/{pid}/io").read_text(), re.MULTILINE)[0])
    return 0


def describe(link: Link) -> dict[str, Any]:
    processors = re.findall(r"^model name\s*:\s*(.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    connection = os.environ.get("SSH_CONNECTION", "").split()
    return {
        # Equal for two hosts that are one machine, which must then divide its cores.
        "boot_id": Path("/proc/sys/kernel/random/boot_id").read_text().strip(),
        "processor": processors[0] if processors else os.uname().machine,
        "cores": sorted(os.sched_getaffinity(0)),
        "memory": kilobytes("/proc/meminfo", "MemTotal"),
        "gpus": gpus(),
        "ssh_address": connection[2] if len(connection) == 4 else None,
        "near_address": connection[0] if len(connection) == 4 else None,
        "addresses": list(network.interfaces()),
        "machine": os.uname().machine,
        "workdir": str(link.workdir),
        "free_bytes": shutil.disk_usage(link.workdir).free,
    }


class LoadMeter:
    """The machine's load since the previous sample."""

    def __init__(self) -> None:
        self._last = self._counters()
        self._gpus = nvml.GpuMeter()

    @staticmethod
    def _counters() -> tuple[float, int, int, int]:
        with open("/proc/stat") as file:
            ticks = [int(field) for field in file.readline().split()[1:9]]
        links = [line.replace(":", " ").split() for line in Path("/proc/net/dev").read_text().splitlines()[2:]]
        traffic = sum(int(row[1]) + int(row[9]) for row in links if row[0] != "lo")
        return time.monotonic(), sum(ticks), ticks[3] + ticks[4], traffic

    def sample(self) -> dict[str, Any]:
        before, self._last = self._last, self._counters()
        seconds, ticks, idle, traffic = (self._last[i] - before[i] for i in range(4))
        cards = self._gpus.latest()
        return {
            "cpu": round(1 - idle / ticks, 3) if ticks else 0,
            "memory": kilobytes("/proc/meminfo", "MemTotal") - kilobytes("/proc/meminfo", "MemAvailable"),
            "network": round(max(0, traffic) / seconds),
            **({"gpus": cards} if cards else {}),
        }
