"""Does one all-reduce with one process of each host, over the private network, and prints a TryNcclReply as JSON.

python -m paceline.environment.nccl_trial BACKEND THIS_HOST HOST...
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
import threading
from typing import Any

from paceline.common import socket_folder
from paceline.common.contract import TryNcclReply
from paceline.common.failure import summarize_error

STORE_PORT = 60_001
ELEMENTS = 1 << 16
TIMEOUT_SECONDS = 60  # It counts from when PyTorch has been imported.


def report_and_exit(failure: str) -> None:
    """Skips all destructors, which may wait for a peer."""
    print(json.dumps(TryNcclReply(failure=failure)), flush=True)
    os._exit(0)


def all_reduce(backend: str, this_host: int, hosts: list[int]) -> None:
    import torch

    dist: Any = torch.distributed
    device = "cpu"
    if backend == "nccl":
        accelerator = torch.accelerator.current_accelerator() if hasattr(torch, "accelerator") else None
        device = accelerator.type if accelerator else "cuda"
        backend = dist.get_default_backend_for_device(device) if accelerator else backend
    threading.Timer(TIMEOUT_SECONDS, report_and_exit, [f"no result after {TIMEOUT_SECONDS} s"]).start()
    socket_folder.require_shim()
    rank = hosts.index(this_host)
    # The values differ by rank and by position, so that a mix-up shows.
    ramp = torch.arange(ELEMENTS, dtype=torch.int64, device=device)
    store = dist.TCPStore(socket_folder.address_of(hosts[0]), STORE_PORT, len(hosts), is_master=rank == 0)
    dist.init_process_group(backend, store=store, rank=rank, world_size=len(hosts))
    values = ramp + rank
    dist.all_reduce(values)
    if not torch.equal(values, ramp * len(hosts) + sum(range(len(hosts)))):
        raise ArithmeticError("the sum is wrong")
    # No process may end while another still needs it, and the one with the store ends last.
    store.set(f"done-{rank}", "")
    if rank == 0:
        store.wait([f"done-{peer}" for peer in range(len(hosts))])
    else:
        with contextlib.suppress(RuntimeError):
            store.wait(["never set"])


def main(backend: str, this_host: str, *hosts: str) -> None:
    try:
        all_reduce(backend, int(this_host), [int(host) for host in hosts])
    except Exception as error:
        report_and_exit(summarize_error(f"{type(error).__name__}: {error}"))
    report_and_exit("")


if __name__ == "__main__":
    main(*sys.argv[1:])
