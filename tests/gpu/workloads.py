"""Python workloads for the checks and for throughput."""

import json
import os
import signal
import time
from pathlib import Path

import torch
from torch.nn import functional

from support import models, reference


class Layers:
    """A layer list as plain PyTorch, on the data that the engine's own layers get."""

    def __init__(self, config):
        self.config, self.calls = config, 0
        self.inputs, self.labels = reference.tensors(os.environ["PACELINE_DATA"], "train", config["layers"])

    def model(self):
        return models.sequential(self.config["layers"], self.inputs[:2]).to(memory_format=torch.channels_last)

    def dataset(self, split):
        return range(len(self.labels))

    def collate(self, samples):
        own = torch.tensor(samples)
        return self.inputs.index_select(0, own), self.labels.index_select(0, own)

    def loss(self, model, batch):
        return functional.cross_entropy(model(batch[0]), batch[1])


class Mortal(Layers):
    """The last rank dies in its eighth step, while the others wait for its gradient."""

    def loss(self, model, batch):
        self.calls += 1
        if self.calls == 8 and int(os.environ["RANK"]) + 1 == int(os.environ["WORLD_SIZE"]):
            time.sleep(0.2)
            os.kill(os.getpid(), signal.SIGKILL)
        return super().loss(model, batch)


class Spoilt(Layers):
    """The last rank's eighth batch is NaN. With `own`, it brings its own optimiser."""

    def __init__(self, config):
        super().__init__(config)
        if config["own"]:
            self.optimizer = lambda model: torch.optim.SGD(model.parameters(), 0.02, momentum=0.9)

    def loss(self, model, batch):
        self.calls += 1
        is_bad = self.calls == 8 and int(os.environ["RANK"]) + 1 == int(os.environ["WORLD_SIZE"])
        return super().loss(model, (batch[0] * torch.nan if is_bad else batch[0], batch[1]))


class OneClass(Layers):
    """A mean over the samples of class 0. For a piece without any, the loss and its gradient are NaN."""

    @staticmethod
    def mean(outputs, labels):
        return (functional.cross_entropy(outputs, labels, reduction="none") * (labels == 0)).sum() / (labels == 0).sum()

    def loss(self, model, batch):
        return self.mean(model(batch[0]), batch[1]), {"weight": (batch[1] == 0).sum()}


class Drawing(Layers):
    """It draws from the device's generator when it evaluates, too."""

    def loss(self, model, batch):
        return super().loss(model, (batch[0] + torch.randn_like(batch[0]), batch[1]))


class Timed(Layers):
    """Its forward pass holds long work, which it times by itself."""

    def __init__(self, config):
        super().__init__(config)
        self.stamps = []

    def loss(self, model, batch):
        on_gpu = batch[0].is_cuda
        square = torch.rand(2 * [4096 if on_gpu else 512], device=batch[0].device)
        events = [torch.cuda.Event(enable_timing=True) for _ in range(2 * on_gpu)]
        start = time.perf_counter()
        for event in events[:1]:
            event.record()
        for _ in range(8):
            square.mm(square)
        for event in events[1:]:
            event.record()
        self.stamps.append((events, time.perf_counter() - start))
        return super().loss(model, batch)

    def state_dict(self):
        """At the run's end: each step's seconds on the device, and on the host."""
        times = [(events[0].elapsed_time(events[1]) / 1000 if events else host, host) for events, host in self.stamps]
        Path(self.config["file"]).write_text(json.dumps(times))
        return {}
