"""Tests that a container's limits on CPU time and memory count, with copies of what the kernel shows there."""

import os

import pytest

from paceline.common import limits, memory
from paceline.environment import toolchain
from support.small_projects import write

GIB = 1 << 30
VERSION_2 = {
    "self/cgroup": "0::/pod/box\n",
    "self/mountinfo": "30 25 0:26 / {root}/unified rw shared:4 - cgroup2 cgroup2 rw\n",
    "unified/pod/cpu.max": "150000 100000\n",
    "unified/pod/memory.max": f"{4 * GIB}\n",
    "unified/pod/memory.current": f"{3 * GIB}\n",
    "unified/pod/memory.stat": f"anon {GIB}\nactive_file {GIB}\ninactive_file {GIB}\n",
    "unified/pod/box/cpu.max": "max 100000\n",
    "unified/pod/box/memory.max": "max\n",
}
# Without a namespace of its own, a container sees its cgroup's whole path, and has that cgroup mounted as the root.
VERSION_1 = {
    "self/cgroup": "4:memory:/docker/3f\n2:cpu,cpuacct:/docker/3f\n0::/\n",
    "self/mountinfo": "40 36 0:36 /docker/3f {root}/memory ro - cgroup cgroup rw,memory\n"
    "41 36 0:37 /docker/3f {root}/cpu ro - cgroup cgroup rw,cpu,cpuacct\n",
    "cpu/cpu.cfs_quota_us": "200000\n",
    "cpu/cpu.cfs_period_us": "100000\n",
    "memory/memory.limit_in_bytes": f"{4 * GIB}\n",
    "memory/memory.usage_in_bytes": f"{3 * GIB}\n",
    "memory/memory.stat": f"inactive_file 0\ntotal_active_file 0\ntotal_inactive_file {2 * GIB}\n",
}


@pytest.fixture
def large_machine(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PROC_SELF", tmp_path / "self")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(memory, "_read_bytes", lambda *_: 256 * GIB)


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_the_smaller_of_the_machine_and_the_container_counts(large_machine, tmp_path, files):
    assert (limits.usable_cores(), memory.total_bytes(), toolchain.max_parallel_compilers()) == (64, 256 * GIB, 64)
    write(tmp_path, {name: text.format(root=tmp_path) for name, text in files.items()})
    assert (limits.usable_cores(), memory.total_bytes(), memory.available_bytes()) == (2, 4 * GIB, 3 * GIB)
    assert toolchain.max_parallel_compilers() == 1
