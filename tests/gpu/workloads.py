"""Python workloads for the GPU checks and for the throughput comparison."""

import json
import multiprocessing
import os
import signal
import time
from pathlib import Path

import torch
from torch.nn import functional

import paceline
from paceline.rank import gpu
from paceline.selftest.workloads import KILLED_IN_STEP, Images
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
        on_gpu = not batch[0].is_cpu
        square = torch.rand(2 * [4096 if batch[0].is_cuda else 512], device=batch[0].device)
        events = [gpu.runtime().Event(enable_timing=True) for _ in range(2)] if on_gpu else []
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


class FreezesLastRank(Images):
    def loss(self, model, batch):
        if is_last_rank() and paceline.current_step() == KILLED_IN_STEP:
            print("Freezing", flush=True)
            os.kill(os.getpid(), signal.SIGSTOP)
        return super().loss(model, batch)


class BadLabel(Images):
    """In step 5, the last rank has a label that is out of range."""

    def loss(self, model, batch):
        is_bad = is_last_rank() and paceline.current_step() == 5
        return super().loss(model, (batch[0], batch[1] + 10 if is_bad else batch[1]))


class TooLargeInBackward(Images):
    def loss(self, model, batch):
        features = model[:3](batch[0])
        if is_last_rank() and paceline.current_step() >= 3 and len(features) > 12 and features.requires_grad:
            features.register_hook(lambda gradient: gradient.new_empty(1 << 50))
        return functional.cross_entropy(model[3:](features), batch[1])


class CappedMemory(Images):
    """Each sample takes 16 MiB in the forward pass, and the process may use 340 MiB of its device."""

    def model(self):
        gpu.runtime().set_per_process_memory_fraction((340 << 20) / gpu.runtime().mem_get_info()[1])
        return super().model()

    def loss(self, model, batch):
        ballast = batch[0].new_empty(len(batch[0]), 4 << 20)
        return super().loss(model, (batch[0], batch[1][: len(ballast)]))


class Movable:
    """A batch's part that moves itself, as a PackedSequence or a graph does."""

    def __init__(self, tensor):
        self.tensor = tensor

    def to(self, device):
        return Movable(self.tensor.to(device))


class OddBatches(Images):
    """Its batches hold an expanded tensor, an object that moves itself, and if it can, a tensor on the GPU."""

    def collate(self, samples):
        images, labels = super().collate(samples)
        is_loader_process = multiprocessing.current_process().name.startswith("Spawn")
        ones = torch.ones(1).expand(images.shape)
        return {
            "images": Movable(images),
            "ones": ones,
            "labels": labels if is_loader_process else labels.to(gpu.device()),
        }

    def loss(self, model, batch):
        return super().loss(model, (batch["images"].tensor * batch["ones"], batch["labels"]))


class LogsOrder(Images):
    """It prints each call, and hands a random number from collate() to loss()."""

    def collate(self, samples):
        print("call collate", paceline.current_step(), 0)
        return *super().collate(samples), int(torch.randint(1 << 30, ()))

    def loss(self, model, batch):
        print("call loss", paceline.current_step(), batch[2])
        return super().loss(model, batch)

    def optimizer(self, model):
        def log_step(*_):
            print("call optimizer", paceline.current_step(), 0)
            if self.config["draws_in_step"]:
                torch.randint(1 << 30, ())

        optimizer = torch.optim.SGD(model.parameters(), 0.02)
        optimizer.register_step_pre_hook(log_step)
        return optimizer
