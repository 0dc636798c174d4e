"""Trains with the 1F1B schedule of torch.distributed.pipelining under torchrun.

Each rank has its own core, a fused optimiser and data from memory.

Usage: pipeline_peer.py RUN_FILE FIRST_LAYER_OF_STAGE_1 RESULT
"""

import json
import os
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist
from torch.distributed.pipelining import PipelineStage, Schedule1F1B
from torch.nn.functional import cross_entropy

from benchmarks.ddp_peer import Data
from support import models

# The first step infers shapes and allocates buffers, so it is not timed.
WARMUP_STEPS = 1


def main(run_file, cut, result):
    settings = json.loads(Path(run_file).read_text())
    training = settings["training"]
    layers = settings["workload"]["model"]["layers"]
    rank = int(os.environ["RANK"])
    os.sched_setaffinity(0, {int(settings["cluster"]["hosts"][0]["devices"][rank].partition(":")[2])})
    dist.init_process_group("gloo")
    data = Data(settings["workload"]["dataset"]["root"], layers)
    torch.manual_seed(42)
    model = models.sequential(layers, data.images[:2].float())
    stage_model = model[int(cut) :] if rank else model[: int(cut)]
    micro_batches = settings["model_parallel"]["pipeline_config"]["num_micro_batches"]
    schedule = Schedule1F1B(
        PipelineStage(stage_model, rank, 2, torch.device("cpu")), micro_batches, loss_fn=cross_entropy
    )
    optimizer = torch.optim.AdamW(stage_model.parameters(), training["lr"], fused=True)
    batches = torch.randperm(len(data.images)).split(training["batch_size"])[: training["steps"] + WARMUP_STEPS]
    for step, batch in enumerate(batches):
        if step == WARMUP_STEPS:
            dist.barrier()
            start = time.perf_counter()
        optimizer.zero_grad()
        if rank == 0:
            schedule.step(data.inputs(data.images[batch]))
        else:
            schedule.step(target=data.labels[batch])
        optimizer.step()
    if rank == 0:
        speed = training["steps"] * training["batch_size"] / (time.perf_counter() - start)
        Path(result).write_text(json.dumps({"samples_per_second": speed}))
    dist.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
