"""A small ResNet on Fashion-MNIST, with augmentation in loader processes."""

import gzip
import os
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def read_idx(name: str, header_bytes: int) -> Tensor:
    """Reads one of the dataset's files. On each host, PACELINE_DATA names the copy of the run file's dataset.root."""
    compressed = Path(os.environ["PACELINE_DATA"], name).read_bytes()
    return torch.frombuffer(bytearray(gzip.decompress(compressed)), dtype=torch.uint8, offset=header_bytes)


class Block(nn.Module):
    """A residual block of two convolutions."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(inputs, outputs, kernel_size=3, stride=stride, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(),
            nn.Conv2d(outputs, outputs, kernel_size=3, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
        )
        if inputs == outputs and stride == 1:
            self.skip = nn.Identity()
        else:
            self.skip = nn.Conv2d(inputs, outputs, kernel_size=1, stride=stride, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return (self.body(x) + self.skip(x)).relu()


class Images:
    """One split of Fashion-MNIST. With `augment`, half of the images that it returns are mirrored."""

    def __init__(self, prefix: str, augment: bool) -> None:
        self.images = read_idx(f"{prefix}-images-idx3-ubyte.gz", header_bytes=16).view(-1, 1, 28, 28)
        self.labels = read_idx(f"{prefix}-labels-idx1-ubyte.gz", header_bytes=8).long()
        self.augment = augment

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        image = self.images[index] / 127.5 - 1
        if self.augment and torch.rand(()) < 0.5:
            image = image.flip(2)
        return image, self.labels[index]


class Workload:
    """run.yaml names this class as its workload_factory, and passes it its workload_config."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config

    def model(self) -> nn.Module:
        width = self.config["width"]
        stem = [nn.Conv2d(1, width, kernel_size=3, stride=2, padding=1, bias=False), nn.BatchNorm2d(width), nn.ReLU()]
        blocks = [
            Block(width, width, stride=1),
            Block(width, 2 * width, stride=2),
            Block(2 * width, 4 * width, stride=2),
        ]
        head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(4 * width, 10)]
        return nn.Sequential(*stem, *blocks, *head).to(memory_format=torch.channels_last)

    def dataset(self, split: str) -> Images:
        return Images("train" if split == "train" else "t10k", augment=split == "train")

    def loss(self, model: nn.Module, batch: list[Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
        images, labels = batch
        scores = model(images)
        loss = functional.cross_entropy(scores, labels, label_smoothing=self.config["label_smoothing"])
        return loss, {"accuracy": (scores.argmax(1) == labels).float().mean()}

    def apply_patch(self, values: dict[str, Any]) -> bool:
        """Lets `paceline patch` change label_smoothing during the run, and declines any other key of the config."""
        if set(values) != {"label_smoothing"}:
            return False
        self.config.update(values)
        return True
