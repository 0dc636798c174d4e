"""For preflight, in a script's place: joins the ranks as a script would, and times a collective."""

from __future__ import annotations

import os
import time
from typing import Any

from paceline.probe.writer import Writer

VALUES = 1 << 18


def time_collective(launch: dict[str, Any], writer: Writer) -> None:
    import torch
    import torch.distributed as dist

    on_gpus = launch["layout"]["backend"] == "nccl"
    if on_gpus:
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    dist.init_process_group("nccl" if on_gpus else "gloo")
    values, times = torch.zeros(VALUES, device="cuda" if on_gpus else "cpu"), []
    for _ in range(5):
        start = time.perf_counter()
        dist.all_reduce(values)
        values[0].item()
        times.append(time.perf_counter() - start)
    writer.event("trial", name="collective", bytes=4 * VALUES, train_seconds=sorted(times)[2])
    dist.barrier()
    dist.destroy_process_group()
