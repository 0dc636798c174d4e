"""Python workloads for the GPU checks and for the throughput comparison."""

import json
import os
import signal
import time
from pathlib import Path

import torch
from torch.nn import functional

from support import models, reference


def is_last_rank():
    return int(os.environ["RANK"]) + 1 == int(os.environ["WORLD_SIZE"])


class Layers:
    """It builds a layer list in plain PyTorch, and trains on the same data as the built-in model."""

    def __init__(self, config):
        self.config = config
        self.calls = 0
        self.inputs, self.labels = reference.tensors(os.environ["PACELINE_DATA"], "train", config["layers"])

    def model(self):
        return models.sequential(self.config["layers"], self.inputs[:2]).to(memory_format=torch.channels_last)

    def dataset(self, split):
        return range(len(self.labels))

    def collate(self, samples):
        indices = torch.tensor(samples)
        return self.inputs.index_select(0, indices), self.labels.index_select(0, indices)

    def loss(self, model, batch):
        return functional.cross_entropy(model(batch[0]), batch[1])


class KillsLastRank(Layers):
    """The last rank dies in its eighth step, while the others wait for its gradient."""

    def loss(self, model, batch):
        self.calls += 1
        if self.calls == 8 and is_last_rank():
            time.sleep(0.2)  # This simulates a slow step, so the others reach the all-reduce first.
            os.kill(os.getpid(), signal.SIGKILL)
        return super().loss(model, batch)


class NanBatch(Layers):
    """The last rank's eighth batch is NaN. With `own_optimizer`, the workload builds its own optimiser."""

    def __init__(self, config):
        super().__init__(config)
        if config["own_optimizer"]:
            self.optimizer = lambda model: torch.optim.SGD(model.parameters(), 0.02, momentum=0.9)

    def loss(self, model, batch):
        self.calls += 1
        is_bad = self.calls == 8 and is_last_rank()
        return super().loss(model, (batch[0] * torch.nan if is_bad else batch[0], batch[1]))


class OneClass(Layers):
    """Its loss is a mean over the samples of class 0.

    For an accumulation chunk without any, loss and gradient are NaN.
    """

    @staticmethod
    def mean(outputs, labels):
        return (functional.cross_entropy(outputs, labels, reduction="none") * (labels == 0)).sum() / (labels == 0).sum()

    def loss(self, model, batch):
        return self.mean(model(batch[0]), batch[1]), {"weight": (batch[1] == 0).sum()}


class DrawsNoise(Layers):
    """It draws from the device's random generator, in validation as well as in training."""

    def loss(self, model, batch):
        return super().loss(model, (batch[0] + torch.randn_like(batch[0]), batch[1]))


class Timed(Layers):
    """Its forward pass includes long matrix products, which it times itself."""

    def __init__(self, config):
        super().__init__(config)
        self.stamps = []

    def loss(self, model, batch):
        on_gpu = batch[0].is_cuda
        square = torch.rand(2 * [4096 if on_gpu else 512], device=batch[0].device)
        events = [torch.cuda.Event(enable_timing=True) for _ in range(2)] if on_gpu else []
        start = time.perf_counter()
        if on_gpu:
            events[0].record()
        for _ in range(8):
            square.mm(square)
        if on_gpu:
            events[1].record()
        self.stamps.append((events, time.perf_counter() - start))
        return super().loss(model, batch)

    def state_dict(self):
        """Writes each step's seconds on the device and on the host. The engine calls this at the run's end."""
        times = [(events[0].elapsed_time(events[1]) / 1000 if events else host, host) for events, host in self.stamps]
        Path(self.config["file"]).write_text(json.dumps(times))
        return {}
