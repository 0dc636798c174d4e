"""What the loops are made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import nn
from torch.utils.data import DataLoader


@dataclass
class Truth:
    samples: int = 0
    losses: list[tuple[int, int, float]] = field(default_factory=list)  # Step, optimiser, loss.
    steps: int = 0
    wrapping: str = "none"

    def step(self, loss: Any, samples: int, optimizer: int = 1) -> None:
        self.steps += 1
        self.beside(loss, samples, optimizer)

    def beside(self, loss: Any, samples: int = 0, optimizer: int = 2) -> None:
        self.samples += samples
        self.losses.append((self.steps, optimizer, torch.as_tensor(loss).item()))


def loader(samples: int = 22, batch_size: int = 4, **options: Any) -> DataLoader:
    return DataLoader(torch.randn(samples, 6), batch_size, **options)


def learner(outputs: int = 6) -> tuple[nn.Module, torch.optim.Optimizer]:
    model = nn.Sequential(nn.Linear(6, 9), nn.Tanh(), nn.Linear(9, outputs))
    return model, torch.optim.SGD(model.parameters(), 0.01)


def loss_of(model: nn.Module, batch: torch.Tensor) -> torch.Tensor:
    return (model(batch) - 1).square().mean()


def update(optimizer: torch.optim.Optimizer, loss: torch.Tensor) -> torch.Tensor:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss


def prefetched(batches: Iterable[Any]) -> Iterator[Any]:
    iterator = iter(batches)
    current = next(iterator)
    for following in iterator:
        yield current
        current = following
    yield current
