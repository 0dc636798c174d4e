"""Reads how much memory the machine has, or the container that this process is in, and how much a process uses."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path

from paceline.common import limits


def total_bytes() -> int:
    return min([_read_bytes("/proc/meminfo", "MemTotal"), *(limit.total_bytes for limit in limits.memory_limits())])


def available_bytes() -> int:
    return min([_read_bytes("/proc/meminfo", "MemAvailable"), *(limit.free_bytes for limit in limits.memory_limits())])


def resident_bytes(pid: int) -> int:
    """Returns 0 if the process has gone."""
    return _read_bytes(f"/proc/{pid}/status", "VmRSS")


def _read_bytes(file: str, key: str) -> int:
    """Reads a line of the form `key: N kB`. Returns 0 if there is no such file or line."""
    with contextlib.suppress(OSError, IndexError):
        return int(re.findall(rf"^{key}:\s*(\d+)", Path(file).read_text(), re.MULTILINE)[0]) * 1024
    return 0
