"""Slows a rank from outside, with busy loops on its core."""

import contextlib
import os
import subprocess

CORES = sorted(os.sched_getaffinity(0))[:2]


def pinned_ranks():
    return {"hosts": [{"name": "here", "devices": [f"cpu:{core}" for core in CORES]}]}


@contextlib.contextmanager
def busy_loops(core, count):
    # A session each, as a rank has: where the kernel groups by session, the core is then still shared equally.
    command = ["taskset", "-c", str(core), "sh", "-c", 'while kill -0 "$PPID"; do :; done']
    loops = [subprocess.Popen(command, start_new_session=True) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
