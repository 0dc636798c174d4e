"""Pins two ranks to a core each, and slows one down by running busy loops on its core."""

import contextlib
import os
import subprocess

CORES = sorted(os.sched_getaffinity(0))[:2]


def pinned_ranks():
    """Returns a `cluster` section with one rank on each of `CORES`."""
    return {"hosts": [{"name": "here", "devices": [f"cpu:{core}" for core in CORES]}]}


@contextlib.contextmanager
def busy_loops(core, count):
    # Like a rank, each loop has its own session. The core is then shared equally even if the kernel schedules by
    # session.
    command = ["taskset", "-c", str(core), "sh", "-c", 'while kill -0 "$PPID"; do :; done']
    loops = [subprocess.Popen(command, start_new_session=True) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
