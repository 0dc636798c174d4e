"""A rank's entry point: joins the process groups and hands them to the engine.

python -m paceline.rank LAUNCH_FILE, with RANK in the environment.
"""

from __future__ import annotations

import contextlib
import faulthandler
import json
import os
import sys
import traceback
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from paceline.failure import Failure
from paceline.journal import append_event
from paceline.toolchain import load_engine

JOIN_TIMEOUT = timedelta(minutes=2)
COLLECTIVE_TIMEOUT = timedelta(minutes=30)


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


def gloo_group(store: Any, name: str, address: str, rank: int, size: int) -> Any:
    """Built by hand because init_process_group can bind Gloo to an interface only, not to one address."""
    import torch

    dist: Any = torch.distributed
    options = dist.ProcessGroupGloo._Options()
    with threads_that_wait_their_turn():
        options._devices = [dist.ProcessGroupGloo.create_device(hostname=address)]
    options._timeout = JOIN_TIMEOUT
    options._threads = 1
    own_store = dist.PrefixStore(name, store)
    backend = dist.ProcessGroupGloo(own_store, rank, size, options)
    backend._set_default_timeout(COLLECTIVE_TIMEOUT)
    group = dist.ProcessGroup(own_store, rank, size)
    group._set_default_backend(dist.ProcessGroup.BackendType.GLOO)
    group._register_backend(torch.device("cpu"), dist.ProcessGroup.BackendType.GLOO, backend)
    return group


def join(launch: dict[str, Any], rank: int) -> tuple[Any, Any]:
    """Returns the group for gradients or weights, and the one for figures and decisions."""
    import torch
    import torch.distributed as dist

    size = len(launch["layout"]["ranks"])
    # Given a socket, the store listens where the agent bound it, and not on every interface.
    listener = launch["store_fd"] if rank == 0 else None
    store = dist.TCPStore(
        launch["store_address"],
        launch["store_port"],
        is_master=rank == 0,
        timeout=JOIN_TIMEOUT,
        wait_for_workers=False,
        master_listen_fd=listener,
    )
    control = gloo_group(store, "control", launch["address"], rank, size)
    # CUDA_VISIBLE_DEVICES holds this rank's GPU alone.
    device = torch.device("cuda", 0)
    if launch["layout"]["ranks"][rank]["gpu"]:
        torch.cuda.set_device(device)
    if launch["layout"]["backend"] != "nccl":
        return gloo_group(store, "tensors", launch["address"], rank, size), control
    dist.init_process_group(
        "nccl", store=store, rank=rank, world_size=size, timeout=COLLECTIVE_TIMEOUT, device_id=device
    )
    return dist.group.WORLD, control


def main(launch_file: Path) -> None:
    faulthandler.enable()
    launch = json.loads(launch_file.read_text(encoding="utf-8"))
    rank = int(os.environ["RANK"])
    journal = launch_file.with_name(f"rank-{rank}.journal")
    own = launch["layout"]["ranks"][rank]
    print(f"Rank {rank} on {own['host']}, {own['device']}, process {os.getpid()}, {sys.executable}")
    succeeded = False
    try:
        engine = load_engine(Path(launch["engine"]))
        groups = join(launch, rank)
        print(f"Joined {groups[0].size()} ranks from {launch['address']} over {launch['layout']['backend']}")
        succeeded = engine.train(launch, rank, str(journal), *groups)
        if succeeded:
            # Nobody leaves while a peer may still be in its last collective. This one may fail for that very reason.
            with contextlib.suppress(RuntimeError):
                groups[1].barrier().wait()
    except Exception as error:
        traceback.print_exc()
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        failure = Failure("cannot_start", "The rank could not start: %1. Check the host's python and address.", cause)
        append_event(journal, launch["clock_origin"], "error", rank=rank, message=failure.message)
    if succeeded and (adapter := sys.modules.get("paceline.workload.adapter")):
        for loader in adapter.open_loaders:
            loader.close()
    # Shutting the groups down in order can block on a peer that is gone, and all is on disk by now.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0 if succeeded else 1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
