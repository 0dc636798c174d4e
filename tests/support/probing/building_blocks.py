"""Provides the model, the data and the bookkeeping that the training loops are built from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import nn
from torch.utils.data import DataLoader

# The loops that are decorated with @training_loop, by name. Import them through `catalogue`, which loads them all.
REGISTERED_LOOPS: dict[str, Callable[[], "Expected"]] = {}


def training_loop(loop: Callable[[], "Expected"]) -> Callable[[], "Expected"]:
    REGISTERED_LOOPS[loop.__name__] = loop
    return loop


@dataclass
class Expected:
    """The figures that the probe should find, as a loop counts them itself."""

    samples: int = 0
    losses: list[tuple[int, int, float]] = field(default_factory=list)  # Each is (step, optimiser's number, loss).
    steps: int = 0
    wrapping: str = "none"  # How the loop uses DistributedDataParallel, in the probe's words.

    def step(self, loss: Any, samples: int, optimizer: int = 1) -> None:
        """Records a step of the leading optimiser, whose steps are the run's steps."""
        self.steps += 1
        self.other_step(loss, samples, optimizer)

    def other_step(self, loss: Any, samples: int = 0, optimizer: int = 2) -> None:
        """Records a step of another optimiser, such as a GAN's generator, which belongs to the current step."""
        self.samples += samples
        self.losses.append((self.steps, optimizer, torch.as_tensor(loss).item()))


def loader(samples: int = 22, batch_size: int = 4, **options: Any) -> DataLoader:
    return DataLoader(torch.randn(samples, 6), batch_size, **options)


def model_and_optimizer(outputs: int = 6) -> tuple[nn.Module, torch.optim.Optimizer]:
    model = nn.Sequential(nn.Linear(6, 9), nn.Tanh(), nn.Linear(9, outputs))
    return model, torch.optim.SGD(model.parameters(), 0.01)


def loss_of(model: nn.Module, batch: torch.Tensor) -> torch.Tensor:
    return (model(batch) - 1).square().mean()


def update(optimizer: torch.optim.Optimizer, loss: torch.Tensor) -> torch.Tensor:
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss


def endless(batches: Iterable[Any]) -> Iterator[Any]:
    """Starts the loader again whenever it is exhausted."""
    while True:
        yield from batches


def prefetched(batches: Iterable[Any]) -> Iterator[Any]:
    """Yields the batches, but fetches each one step ahead."""
    iterator = iter(batches)
    current = next(iterator)
    for following in iterator:
        yield current
        current = following
    yield current
