"""Makes process groups by hand: init_process_group allows one at a time, and binds Gloo to an interface only."""

from __future__ import annotations

import contextlib
import os
import socket
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import torch

# The supervisor, or the rank's own patience, ends a wait long before.
TIMEOUT = timedelta(hours=24)
JOIN_TIMEOUT = timedelta(minutes=30)

dist: Any = torch.distributed


@contextlib.contextmanager
def threads_that_wait_their_turn() -> Iterator[None]:
    """Threads started in here don't preempt others when they wake.

    Gloo's socket thread spins while another thread holds its connection's lock. If it has just preempted that thread
    on the rank's only core, it spins for a whole time slice: milliseconds, in every step.
    """
    usual = os.sched_getscheduler(0) == os.SCHED_OTHER
    if usual:
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    try:
        yield
    finally:
        if usual:
            os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))


def serve_store(listener: socket.socket) -> Any:
    """Given a socket, the store listens there, and not on every interface."""
    address, port = listener.getsockname()[:2]
    return dist.TCPStore(address, port, is_master=True, wait_for_workers=False, master_listen_fd=listener.detach())


def open_store(address: str, port: int) -> Any:
    return dist.TCPStore(address, port, timeout=JOIN_TIMEOUT, wait_for_workers=False)


def as_group(store: Any, backend: Any, kind: Any, device: str) -> Any:
    group = dist.ProcessGroup(store, backend.rank(), backend.size())
    group._set_default_backend(kind)
    group._register_backend(torch.device(device), kind, backend)
    return group


def gloo_group(store: Any, name: str, address: str, seat: int, size: int) -> Any:
    options = dist.ProcessGroupGloo._Options()
    with threads_that_wait_their_turn():
        options._devices = [dist.ProcessGroupGloo.create_device(hostname=address)]
    options._timeout = JOIN_TIMEOUT
    options._threads = 1
    own_store = dist.PrefixStore(name, store)
    backend = dist.ProcessGroupGloo(own_store, seat, size, options)
    backend._set_default_timeout(TIMEOUT)
    return as_group(own_store, backend, dist.ProcessGroup.BackendType.GLOO, "cpu")


def nccl_group(store: Any, name: str, seat: int, size: int) -> tuple[Any, Any]:
    """The group, and its backend, which can be aborted. CUDA_VISIBLE_DEVICES holds this rank's GPU alone."""
    options = dist.ProcessGroupNCCL.Options()
    options._timeout = TIMEOUT
    own_store = dist.PrefixStore(name, store)
    backend = dist.ProcessGroupNCCL(own_store, seat, size, options)
    backend.eager_connect_single_device(torch.device("cuda", 0))
    return as_group(own_store, backend, dist.ProcessGroup.BackendType.NCCL, "cuda"), backend
