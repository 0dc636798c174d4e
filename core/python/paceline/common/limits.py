"""Reads the limits that cgroups put on this process's CPU time and memory, as a container or a systemd unit sets them.

/proc/meminfo and the CPU affinity show the whole machine in spite of those. Both versions of cgroups are read.
"""

from __future__ import annotations

import contextlib
import math
import os
from pathlib import Path
from typing import NamedTuple

PROC_SELF = Path("/proc/self")
# For each version of cgroups: the file with the limit, the file with the use, and the prefix of memory.stat's keys.
MEMORY_FILES = (("memory.max", "memory.current", ""), ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"))


class MemoryLimit(NamedTuple):
    total_bytes: int
    free_bytes: int


def cgroup_folders(controller: str) -> list[Path]:
    """Returns the folders of this process's cgroup and of its visible ancestors. Each of them may set a limit."""
    try:
        memberships = (PROC_SELF / "cgroup").read_text(errors="replace").splitlines()
        mounts = (PROC_SELF / "mountinfo").read_text(errors="replace").splitlines()
    except OSError:
        return []
    paths = {}  # By the type of the file system.
    for line in memberships:  # "4:memory:/docker/3f" in version 1, and "0::/user.slice" in version 2.
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            paths["cgroup" if controllers else "cgroup2"] = Path(path)
    folders = []
    for line in mounts:  # "40 36 0:36 /docker/3f /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory"
        words = line.split(" ")
        root, mount_point, kind, options = words[3], words[4], words[-3], words[-1]
        if kind in paths and (kind == "cgroup2" or controller in options.split(",")):
            with contextlib.suppress(ValueError):  # The process's cgroup lies outside this mount.
                inner = paths[kind].relative_to(root)
                folders += [Path(mount_point, part) for part in (inner, *inner.parents)]
    return folders


def memory_limits() -> list[MemoryLimit]:
    """The page cache counts as free, since the kernel drops it before it ends a process."""
    found = []
    for folder in cgroup_folders("memory"):
        for limit_file, use_file, prefix in MEMORY_FILES:
            with contextlib.suppress(OSError, ValueError):  # Without a limit, the file has the word "max".
                limit = int((folder / limit_file).read_text())
                statistics = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
                cached = sum(int(statistics.get(f"{prefix}{kind}_file", 0)) for kind in ("active", "inactive"))
                used = int((folder / use_file).read_text()) - cached
                found.append(MemoryLimit(limit, max(0, limit - used)))
    return found


def usable_cores() -> int:
    """Returns how many threads can run at full speed: the cores that the process may use, or fewer under a quota."""
    cores = len(os.sched_getaffinity(0))
    for folder in cgroup_folders("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with contextlib.suppress(OSError, ValueError):  # Without a quota, the first number is "max" or -1.
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0:
                    cores = min(cores, math.ceil(quota / period))
    return cores
