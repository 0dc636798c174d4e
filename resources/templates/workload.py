"""A workload for Paceline. It already trains, on made-up points. Put in your own model, data and loss.

Paceline runs the training loop, moves the model and each batch to the rank's device, and keeps the ranks in step.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import Dataset, TensorDataset

CLASSES = 3


class Workload:
    """The run file names this class as its workload_factory."""

    def __init__(self, config: dict[str, Any]) -> None:
        """`config` is the run file's workload_config."""
        self.width = config.get("width", 128)

    def model(self) -> nn.Module:
        return nn.Sequential(
            nn.Linear(2, self.width),
            nn.ReLU(),
            nn.Linear(self.width, self.width),
            nn.ReLU(),
            nn.Linear(self.width, CLASSES),
        )

    def dataset(self, split: str) -> Dataset:
        """`split` is "train" or "validation". Return None for the latter if you have no validation data.

        Every rank must build the same data. Paceline gives each rank its share of the samples.

        If the run file has a workload.dataset.root, that folder is copied to each host, and is found there at
        os.environ["PACELINE_DATA"].
        """
        count = 65536 if split == "train" else 4096
        generator = torch.Generator().manual_seed(0 if split == "train" else 1)
        # Points on the arms of a spiral. The label is the arm.
        labels = torch.randint(CLASSES, (count,), generator=generator)
        radius = 0.1 + torch.rand(count, generator=generator)
        angle = 2 * math.pi * (labels / CLASSES + radius) + 0.3 * torch.randn(count, generator=generator)
        return TensorDataset(torch.stack([radius * angle.cos(), radius * angle.sin()], dim=1), labels)

    def loss(self, model: nn.Module, batch: tuple[Tensor, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
        """Returns the batch's mean loss, and any other metrics to chart."""
        inputs, labels = batch
        scores = model(inputs)
        accuracy = (scores.argmax(1) == labels).float().mean()
        return nn.functional.cross_entropy(scores, labels), {"accuracy": accuracy}
