"""A small ResNet on Fashion-MNIST, with augmentation in loader processes."""

import gzip
import os
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Block(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(),
            nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False),
            nn.BatchNorm2d(outputs),
        )
        same = inputs == outputs and stride == 1
        self.skip = nn.Identity() if same else nn.Conv2d(inputs, outputs, 1, stride, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return (self.body(x) + self.skip(x)).relu()


class Images:
    def __init__(self, prefix: str, augment: bool) -> None:
        def read(name: str, header: int) -> Tensor:
            packed = Path(os.environ["PACELINE_DATA"], f"{prefix}-{name}-ubyte.gz").read_bytes()
            return torch.frombuffer(bytearray(gzip.decompress(packed)), dtype=torch.uint8, offset=header)

        self.images = read("images-idx3", 16).view(-1, 1, 28, 28)
        self.labels = read("labels-idx1", 8).long()
        self.augment = augment

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        image = self.images[index] / 127.5 - 1
        return image.flip(2) if self.augment and torch.rand(()) < 0.5 else image, self.labels[index]


class Workload:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config

    def model(self) -> nn.Module:
        width = self.config["width"]
        stem = [nn.Conv2d(1, width, 3, 2, 1, bias=False), nn.BatchNorm2d(width), nn.ReLU()]
        blocks = [Block(width, width, 1), Block(width, 2 * width, 2), Block(2 * width, 4 * width, 2)]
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
        taken = set(values) == {"label_smoothing"}
        if taken:
            self.config.update(values)
        return taken
