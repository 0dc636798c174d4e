"""The small Python workloads that the self-test trains. They make their own data."""

from __future__ import annotations

import os
import signal
import time
from pathlib import Path
from typing import Any

import torch
from torch import nn

import paceline
from paceline.rank import gpu

SAMPLES = 4096
CLASSES = 10
KILLED_IN_STEP = 8


class Images:
    """A convolution and two linear layers, on noisy patterns. The gradient fills two buckets."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        generator = torch.Generator().manual_seed(1)
        self.labels = torch.randint(CLASSES, (SAMPLES,), generator=generator)
        patterns = torch.randn(CLASSES, 1, 12, 12, generator=generator)
        self.images = patterns[self.labels] + torch.randn(SAMPLES, 1, 12, 12, generator=generator)

    def model(self) -> Any:
        torch.manual_seed(2)
        features = [nn.Conv2d(1, 8, 3), nn.GELU(), nn.Flatten(), nn.Linear(800, 400), nn.GELU()]
        return nn.Sequential(*features, nn.Linear(400, 700), nn.GELU(), nn.Linear(700, CLASSES))

    def dataset(self, split: str) -> Any:
        return range(SAMPLES) if split == "train" else None

    def collate(self, samples: list[int]) -> Any:
        return self.images[samples], self.labels[samples]

    def loss(self, model: Any, batch: Any) -> Any:
        return nn.functional.cross_entropy(model(batch[0]), batch[1])


class SameBatch(Images):
    """Every rank always gets the same samples. So Local SGD must give the weights of one process."""

    def collate(self, samples: list[int]) -> Any:
        return super().collate(list(range(24)))


class KillsLastRank(Images):
    """The last rank dies in the middle of a step, while the others wait for its gradient."""

    def loss(self, model: Any, batch: Any) -> Any:
        is_last_rank = int(os.environ["RANK"]) + 1 == int(os.environ["WORLD_SIZE"])
        if is_last_rank and paceline.current_step() == KILLED_IN_STEP:
            time.sleep(0.2)  # The others reach the all-reduce meanwhile.
            os.kill(os.getpid(), signal.SIGKILL)
        return super().loss(model, batch)


class DrawsNoise(Images):
    """It draws from the CPU's generator as it loads a batch, and from the device's in the forward pass."""

    def model(self) -> Any:
        torch.backends.cudnn.deterministic = True
        return super().model()

    def collate(self, samples: list[int]) -> Any:
        images, labels = super().collate(samples)
        return images + torch.randn_like(images), labels

    def loss(self, model: Any, batch: Any) -> Any:
        return super().loss(model, (batch[0] + torch.randn_like(batch[0]), batch[1]))


class TooLarge(Images):
    """For more than `fitting` samples it asks for more memory than any device has, which PyTorch really refuses."""

    def loss(self, model: Any, batch: Any) -> Any:
        if len(batch[1]) > self.config["fitting"]:
            torch.empty(1 << 50, device=batch[0].device)
        return super().loss(model, batch)


class Deep(Images):
    """A model whose parameters take far more memory than its activations. It writes the GPU's peak to `file`."""

    def model(self) -> Any:
        width = 512
        hidden = [nn.Linear(width, width) for _ in range(self.config["layers"])]
        return nn.Sequential(nn.Flatten(), nn.Linear(144, width), *hidden, nn.Linear(width, CLASSES))

    def state_dict(self) -> dict[str, Any]:
        """The engine calls this at the run's end."""
        if os.environ["CUDA_VISIBLE_DEVICES"]:
            Path(f"{self.config['file']}-{os.environ['RANK']}").write_text(str(gpu.take_peak_bytes()))
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        pass
