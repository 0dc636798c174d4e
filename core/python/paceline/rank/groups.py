"""Builds c10d stores and process groups for the engine.

torch.distributed.init_process_group() won't do. It allows one group at a time, whereas a rank makes new groups whenever
a peer is lost or added. And it can bind Gloo only to a network interface, not to one address.
"""

from __future__ import annotations

import contextlib
import os
import socket
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import torch

# These are a last resort. The supervisor, or the rank's own cluster.alone_after, ends a wait much sooner.
COLLECTIVE_TIMEOUT = timedelta(hours=24)
JOIN_TIMEOUT = timedelta(minutes=30)

dist: Any = torch.distributed


@contextlib.contextmanager
def non_preempting_threads() -> Iterator[None]:
    """Threads that start within the block inherit SCHED_BATCH, so they don't preempt other threads when they wake.

    Gloo's socket thread spins while another thread holds its connection's lock. If it has just preempted that thread
    on the rank's only core, it spins for a whole time slice, which costs milliseconds in every step.
    """
    has_default_policy = os.sched_getscheduler(0) == os.SCHED_OTHER
    if has_default_policy:
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    try:
        yield
    finally:
        if has_default_policy:
            os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))


def serve_store(listener: socket.socket) -> Any:
    """Starts a TCPStore server that takes over `listener`. Left to itself, it would listen on every interface."""
    address, port = listener.getsockname()[:2]
    return dist.TCPStore(address, port, is_master=True, wait_for_workers=False, master_listen_fd=listener.detach())


def open_store(address: str, port: int) -> Any:
    return dist.TCPStore(address, port, timeout=JOIN_TIMEOUT, wait_for_workers=False)


def gloo_group(store: Any, name: str, address: str, group_rank: int, size: int) -> Any:
    """Blocks until all members have joined. `name` must be unique in the store, and `address` is this rank's."""
    options = dist.ProcessGroupGloo._Options()
    with non_preempting_threads():
        options._devices = [dist.ProcessGroupGloo.create_device(hostname=address)]
    options._timeout = JOIN_TIMEOUT
    options._threads = 1
    group_store = dist.PrefixStore(name, store)
    backend = dist.ProcessGroupGloo(group_store, group_rank, size, options)
    backend._set_default_timeout(COLLECTIVE_TIMEOUT)
    group = dist.ProcessGroup(group_store, group_rank, size)
    group._set_default_backend(dist.ProcessGroup.BackendType.GLOO)
    group._register_backend(torch.device("cpu"), dist.ProcessGroup.BackendType.GLOO, backend)
    return group
