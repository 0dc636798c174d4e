"""What a preflight runs in place of a script: it connects the ranks as the script would, and times an all-reduce."""

from __future__ import annotations

import os
import time

from paceline.common.contract import LaunchSpec, TrialEvent
from paceline.probe.writer import Writer

PAYLOAD_BYTES = 1 << 20
FLOAT32_BYTES = 4
REPEATS = 5


def time_all_reduce(launch: LaunchSpec, writer: Writer) -> None:
    import torch
    import torch.distributed as dist

    on_gpus = launch["layout"]["backend"] == "nccl"
    if on_gpus:
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    dist.init_process_group("nccl" if on_gpus else "gloo")
    payload = torch.zeros(PAYLOAD_BYTES // FLOAT32_BYTES, device="cuda" if on_gpus else "cpu")
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        dist.all_reduce(payload)
        payload[0].item()  # Reading a value waits for the GPU.
        seconds.append(time.perf_counter() - start)
    median_seconds = sorted(seconds)[REPEATS // 2]
    writer.write_event(TrialEvent(type="trial", name="collective", bytes=PAYLOAD_BYTES, train_seconds=median_seconds))
    dist.barrier()
    dist.destroy_process_group()
