"""What the host is made of, and how busy it is."""

from __future__ import annotations

import contextlib
import fcntl
import ipaddress
import os
import re
import shutil
import socket
import struct
import subprocess
import time
from pathlib import Path
from typing import Any

from paceline.failure import Failure

SIOCGIFADDR = 0x8915


def query_nvidia(query: str) -> list[list[str]]:
    if not shutil.which("nvidia-smi"):
        return []
    try:
        command = ["nvidia-smi", query, "--format=csv,noheader,nounits"]
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=20).stdout
    except subprocess.SubprocessError:
        return []  # The tool is installed, but has no driver or GPU behind it.
    return [[cell.strip() for cell in line.split(",", 2)] for line in output.splitlines() if line.strip()]


def gpus() -> list[dict[str, Any]]:
    busy = {row[0] for row in query_nvidia("--query-compute-apps=gpu_uuid")}
    rows = query_nvidia("--query-gpu=index,uuid,name")
    return [{"index": int(index), "uuid": uuid, "name": name, "busy": uuid in busy} for index, uuid, name in rows]


def kilobytes(file: str, key: str) -> int:
    """A figure from a file in /proc, in bytes; 0 if its process has gone."""
    with contextlib.suppress(OSError, IndexError):
        return int(re.findall(rf"^{key}:\s*(\d+)", Path(file).read_text(), re.MULTILINE)[0]) * 1024
    return 0


def describe() -> dict[str, Any]:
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
    }


def interface_of(address: str) -> str | None:
    """The name of the network interface that has this address."""
    wanted = ipaddress.ip_address(address.partition("%")[0])
    if wanted.is_loopback:
        return "lo"
    if wanted.version == 6:
        rows = (line.split() for line in Path("/proc/net/if_inet6").read_text().splitlines())
        return next((row[-1] for row in rows if row[0] == wanted.packed.hex()), None)
    with socket.socket() as probe:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):
                if fcntl.ioctl(probe, SIOCGIFADDR, struct.pack("256s", name.encode()))[20:24] == wanted.packed:
                    return name
    return None


def listen(address: str) -> socket.socket:
    """On a port that the system chooses, so that none is ever taken."""
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, 0), family=family, backlog=1024)
    except OSError as error:
        text = "Cannot listen on %1: %2. Set the host's address to one of its own."
        raise Failure("bad_address", text, address, os.strerror(error.errno or 0)) from error


class LoadMeter:
    """The machine's load since the previous sample."""

    def __init__(self) -> None:
        self._last = self._counters()

    @staticmethod
    def _counters() -> tuple[float, int, int, int]:
        with open("/proc/stat") as file:
            ticks = [int(field) for field in file.readline().split()[1:9]]
        links = [line.replace(":", " ").split() for line in Path("/proc/net/dev").read_text().splitlines()[2:]]
        traffic = sum(int(row[1]) + int(row[9]) for row in links if row[0] != "lo")
        return time.monotonic(), sum(ticks), ticks[3] + ticks[4], traffic

    def sample(self) -> dict[str, float]:
        before, self._last = self._last, self._counters()
        seconds, ticks, idle, traffic = (self._last[i] - before[i] for i in range(4))
        return {
            "cpu": round(1 - idle / ticks, 3) if ticks else 0,
            "memory": kilobytes("/proc/meminfo", "MemTotal") - kilobytes("/proc/meminfo", "MemAvailable"),
            "network": round(max(0, traffic) / seconds),
        }
