"""Builds NCCL process groups that can be aborted, and aborts those of a generation that has ended.

NCCL's guide allows an abort from another thread only for a non-blocking communicator, and only while no other call is
using it. The kernels of a collective whose peer is gone run until that abort.
"""

from __future__ import annotations

import itertools
import threading
from typing import Any

import torch

from paceline.rank import gpu, groups

# This version hangs at random in non-blocking mode. PyTorch 2.8 and later bring a newer one, unless it is replaced.
VERSION_THAT_MUST_BLOCK = (2, 26)
ABORT_TIMEOUT_SECONDS = 30

dist: Any = torch.distributed


def make_backend(store: Any, group_rank: int, size: int) -> Any:
    """The communicator connects only at its first collective, when an abort can reach it."""
    # Before PyTorch 2.16, an eager connection would also fail in non-blocking mode.
    options = dist.ProcessGroupNCCL.Options()
    options._timeout = groups.COLLECTIVE_TIMEOUT
    if dist.ProcessGroupNCCL.get_runtime_nccl_version()[:2] != VERSION_THAT_MUST_BLOCK:
        options.config.blocking = 0
    if hasattr(options, "lazy_init"):  # PyTorch 2.16's rewritten backend connects eagerly by default.
        options.lazy_init = True
    return dist.ProcessGroupNCCL(store, group_rank, size, options)


def connect(group: Any, with_transfers: bool) -> None:
    """Uses each connection once. NCCL makes them on first use, in a call that blocks until the peer makes it too."""
    side_stream = gpu.runtime().Stream()  # If a peer is lost meanwhile, the training's stream must not wait for it.
    with gpu.runtime().stream(side_stream):
        value = torch.zeros(1, device=gpu.device())
        group.allreduce([value]).wait()
        side_stream.synchronize()
        for sender, receiver in itertools.permutations(range(group.size()), 2) if with_transfers else ():
            if group.rank() == sender:
                group.send([value], receiver, 0).wait()
            elif group.rank() == receiver:
                group.recv([value], sender, 0).wait()
            side_stream.synchronize()


class Communicators:
    """The NCCL backends that this rank has made. Any thread may call these methods."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.live: list[tuple[int, Any]] = []  # Each has the number of its generation.
        self.last_aborted_number = -1
        # The backends are never destroyed, because an unfinished work may still point to one.
        self.aborted: list[tuple[Any, threading.Thread]] = []

    def make_group(self, gloo_group: Any, store: Any, number: int, with_transfers: bool) -> Any:
        """Adds NCCL to a group of generation `number`, and connects it. The group keeps its Gloo, for barriers."""
        for _, thread in list(self.aborted):
            thread.join(ABORT_TIMEOUT_SECONDS)
        backend = make_backend(store, gloo_group.rank(), gloo_group.size())
        with self.lock:
            if number <= self.last_aborted_number:
                raise RuntimeError("The generation has ended")
            self.live.append((number, backend))
        gloo_group._register_backend(gpu.device(), dist.ProcessGroup.BackendType.NCCL, backend)
        connect(gloo_group, with_transfers)
        return gloo_group

    def abort_up_to(self, last_number: int) -> None:
        """Aborts the backends of this generation and of all earlier ones. An abort may stall, so it gets a thread."""
        with self.lock:
            self.last_aborted_number = max(self.last_aborted_number, last_number)
            for number, backend in self.live:
                if number <= last_number:
                    thread = threading.Thread(target=backend.abort, daemon=True)
                    thread.start()
                    self.aborted.append((backend, thread))
            self.live = [(number, backend) for number, backend in self.live if number > last_number]
