"""The peer: DistributedDataParallel under torchrun, stock or tuned.

Both forms are given every advantage outside the step itself: a core each, and data from memory with no DataLoader.
"""

import json
import os
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist
from torch.nn.functional import cross_entropy
from torch.nn.parallel import DistributedDataParallel

from support import idx, models


def main(run_file, form, result):
    settings = json.loads(Path(run_file).read_text())
    training, layers, tuned = settings["training"], settings["workload"]["model"]["layers"], form == "tuned"
    rank, ranks = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    os.sched_setaffinity(0, {int(settings["cluster"]["hosts"][0]["devices"][rank].partition(":")[2])})
    dist.init_process_group("gloo")

    images, labels = map(torch.from_numpy, idx.read_split(settings["workload"]["dataset"]["root"], "train"))
    counts = torch.bincount(images.flatten()).double() / images.numel()
    mean = (counts @ torch.arange(256.0).double()).item()
    deviation = (counts @ (torch.arange(256.0).double() - mean) ** 2).sqrt().item()
    images, labels = images[:, None] if layers[0]["type"] == "conv2d" else images, labels.long()

    torch.manual_seed(42)
    model = models.sequential(layers, images[:2].float())
    if tuned:
        model = model.to(memory_format=torch.channels_last)
    model = DistributedDataParallel(model, gradient_as_bucket_view=tuned)
    options = dict(training["optimizer"], lr=training["lr"], fused=tuned or None)
    optimizer = getattr(torch.optim, options.pop("type"))(model.parameters(), **options)

    batches = []
    while len(batches) < training["steps"]:
        batches += torch.randperm(len(images)).split(training["batch_size"] * ranks)
    batches = batches[: training["steps"]]
    dist.barrier()
    start = time.perf_counter()
    for batch in batches:
        own = batch.chunk(ranks)[rank]
        optimizer.zero_grad()
        loss = cross_entropy(model(images[own].float().sub_(mean).div_(deviation)), labels[own])
        loss.backward()
        optimizer.step()
    seconds = time.perf_counter() - start
    if rank == 0:
        Path(result).write_text(json.dumps({"samples_per_second": sum(map(len, batches)) / seconds}))
    time.sleep(0.6)  # So that its peak memory is seen.
    dist.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
