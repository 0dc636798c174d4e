"""Counts the batches that itertools.cycle hands out again, as in `zip(cycle(labelled), unlabelled)`.

`cycle` fetches each batch once and keeps it, so the probe sees no fetch after the first epoch. It does see that the
loader's first batch is still alive when the loader is exhausted. In other loops, that batch was freed long before.
"""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Iterator
from typing import Any

from paceline.probe.batch_size import first_tensor
from paceline.probe.iteration import Iteration


class CycleTracker:
    """Follows the cycled loaders that train beside another loader. Alone, one is counted at the model's input."""

    def __init__(self) -> None:
        self.cycles: dict[Iteration, Iterator[int]] = {}  # Each has the sizes of the batches that are to come.

    @staticmethod
    def on_fetch(iteration: Iteration, batch: Any, samples: int, tensor_type: Any) -> None:
        if not iteration.batch_sizes and (tensor := first_tensor(batch, tensor_type)) is not None:
            iteration.first_tensor = weakref.ref(tensor)
        iteration.batch_sizes.append(samples)
        iteration.may_be_cycled = iteration.first_tensor() is not None

    def on_exhausted(self, iteration: Iteration) -> None:
        if iteration.has_trained_beside_another and iteration.first_tensor() is not None:
            self.cycles[iteration] = itertools.cycle(iteration.batch_sizes)

    def forget_loader(self, loader: object) -> None:
        """A loader that supplies a fetched batch is not being cycled."""
        self.cycles = {iteration: sizes for iteration, sizes in self.cycles.items() if iteration.loader != loader}

    def next_batch_sizes(self) -> list[int]:
        """Takes one batch from each cycle that the script still has."""
        self.cycles = {
            iteration: sizes for iteration, sizes in self.cycles.items() if iteration.first_tensor() is not None
        }
        return [next(sizes) for sizes in self.cycles.values()]
