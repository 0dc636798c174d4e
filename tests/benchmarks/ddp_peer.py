"""Trains under torchrun with the peers that Paceline is compared with: DDP, stock or tuned, and post-local SGD.

Outside the step itself they get every advantage: a core for each rank, and data from memory with no DataLoader.

Usage: ddp_peer.py RUN_FILE stock|tuned|local-PERIOD RESULT [ACCURACY]

With ACCURACY, training ends once that is reached.
"""

import json
import math
import os
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist
from torch.nn.functional import cross_entropy
from torch.nn.parallel import DistributedDataParallel

from support import idx, models

EVALUATION_STEPS = 100


class Data:
    """Fashion-MNIST in memory, standardised batch by batch."""

    def __init__(self, root, layers):
        self.root = root
        self.has_channel = layers[0]["type"] == "conv2d"
        self.images, self.labels = self.split("train")
        counts = torch.bincount(self.images.flatten()).double() / self.images.numel()
        self.mean = (counts @ torch.arange(256.0).double()).item()
        self.deviation = (counts @ (torch.arange(256.0).double() - self.mean) ** 2).sqrt().item()

    def split(self, name):
        images, labels = map(torch.from_numpy, idx.read_split(self.root, name))
        if self.has_channel:
            images = images[:, None]
        return images, labels.long()

    def inputs(self, images):
        return images.float().sub_(self.mean).div_(self.deviation)

    @torch.no_grad()
    def accuracy(self, model):
        """Returns the test accuracy of rank 0's model. Rank 0 is the one that has a core to itself."""
        images, labels = self.split("t10k")
        accuracy = torch.zeros(())
        if dist.get_rank() == 0:
            guesses = torch.cat([model(self.inputs(part)).argmax(1) for part in images.split(128)])
            accuracy = (guesses == labels).float().mean()
        dist.broadcast(accuracy, 0)
        return accuracy.item()


def post_local(model, optimizer, period):
    """Wraps the optimiser for post-local SGD. It is local from the first step, which is fastest on a slow link."""
    from torch.distributed.algorithms.ddp_comm_hooks import post_localSGD_hook as hook
    from torch.distributed.algorithms.model_averaging.averagers import PeriodicModelAverager
    from torch.distributed.optim import PostLocalSGDOptimizer

    state = hook.PostLocalSGDState(None, None, start_localSGD_iter=0, post_local_gradient_allreduce=False)
    model.register_comm_hook(state, hook.post_localSGD_hook)
    return PostLocalSGDOptimizer(optimizer, PeriodicModelAverager(period, warmup_steps=period - 1))


def main(run_file, variant, result, goal=None):
    settings = json.loads(Path(run_file).read_text())
    training = settings["training"]
    layers = settings["workload"]["model"]["layers"]
    tuned = variant != "stock"
    rank = int(os.environ["RANK"])
    ranks = int(os.environ["WORLD_SIZE"])
    devices = [device for host in settings["cluster"]["hosts"] for device in host["devices"]]
    os.sched_setaffinity(0, {int(devices[rank].partition(":")[2])})
    dist.init_process_group("gloo")

    data = Data(settings["workload"]["dataset"]["root"], layers)
    torch.manual_seed(training.get("seed", 42))
    model = models.sequential(layers, data.images[:2].float())
    if tuned:
        model = model.to(memory_format=torch.channels_last)
    model = DistributedDataParallel(model, gradient_as_bucket_view=tuned)
    options = dict(training["optimizer"], lr=training["lr"], fused=tuned or None)
    optimizer = getattr(torch.optim, options.pop("type"))(model.parameters(), **options)
    groups = optimizer.param_groups
    if variant.startswith("local"):
        optimizer = post_local(model, optimizer, int(variant.partition("-")[2]))

    batches = []
    while len(batches) < training["steps"]:
        batches += torch.randperm(len(data.images)).split(training["batch_size"] * ranks)
    batches = batches[: training["steps"]]
    dist.barrier()
    start = time.perf_counter()
    samples = 0
    figures = {}
    for step, batch in enumerate(batches):
        if training.get("scheduler") == "cosine":
            groups[0]["lr"] = training["lr"] * (1 + math.cos(math.pi * step / len(batches))) / 2
        indices = batch.chunk(ranks)[rank]
        optimizer.zero_grad()
        cross_entropy(model(data.inputs(data.images[indices])), data.labels[indices]).backward()
        optimizer.step()
        samples += len(batch)
        if step + 1 == len(batches) or (goal and (step + 1) % EVALUATION_STEPS == 0):
            paused = time.perf_counter()
            figures = {"seconds": paused - start, "samples_per_second": samples / (paused - start), "steps": step + 1}
            figures["accuracy"] = data.accuracy(model.module) if training["eval_every"] else None
            start += time.perf_counter() - paused
            if goal and figures["accuracy"] >= float(goal):
                break
    if rank == 0:
        Path(result).write_text(json.dumps(figures))
    time.sleep(0.6)  # The process must outlast one sampling interval of against_ddp.peak_memory().
    dist.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
