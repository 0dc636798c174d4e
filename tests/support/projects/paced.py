"""Workloads that simulate work by sleeping, so that their speed hardly depends on the machine."""

import os
import time
from pathlib import Path

import torch
from torch import nn


class Paced:
    """Its config has lists by rank, in seconds: `starting`, `computing` for each sample, and `loading` for each batch.

    The trigger file slow-RANK makes that rank compute five times slower.
    """

    def __init__(self, config):
        self.config = config
        self.rank = int(os.environ["RANK"])
        time.sleep(self.seconds_for("starting"))

    def seconds_for(self, name):
        return self.config[name][self.rank] if name in self.config else 0

    def model(self):
        width = self.config.get("width", 8)
        return nn.Sequential(nn.Linear(8, width), nn.Tanh(), nn.Linear(width, 1))

    def dataset(self, split):
        inputs = torch.randn(100_000, 9, generator=torch.Generator().manual_seed(1))
        return (
            torch.utils.data.TensorDataset(inputs[:, :8], inputs[:, :1] + inputs[:, 8:]) if split == "train" else None
        )

    def collate(self, samples):
        time.sleep(self.seconds_for("loading"))
        return torch.utils.data.default_collate(samples)

    def loss(self, model, batch):
        is_slowed = Path(self.config["triggers"], f"slow-{self.rank}").exists()
        time.sleep(self.seconds_for("computing") * len(batch[0]) * (5 if is_slowed else 1))
        return (model(batch[0]) - batch[1]).square().mean()


class Pause(nn.Module):
    def forward(self, x):
        time.sleep(0.03)
        return x


class Staged(Paced):
    """Its last layer is slow, which makes a pipeline's stages uneven."""

    def model(self):
        return nn.Sequential(nn.Linear(8, 8), nn.Linear(8, 1), Pause())
