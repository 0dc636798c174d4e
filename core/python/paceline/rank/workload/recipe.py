"""Builds the user's workload, the same way in a rank and in its loader processes."""

from __future__ import annotations

import copy
import functools
import importlib
from dataclasses import dataclass
from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.randomness import seed_everything

NEEDED = ("model", "dataset", "loss")


@dataclass(frozen=True)
class Recipe:
    factory: str
    config: dict[str, Any]
    seed: int

    def is_like(self, other: Recipe | None) -> bool:
        """Unlike ==, it takes a NaN in the config for equal to itself."""
        return repr(self) == repr(other)

    def find_factory(self) -> Any:
        name, _, attribute = self.factory.partition(":")
        name = (name[:-3] if name.endswith(".py") else name).replace("/", ".")
        try:
            module = importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
            text = "There is no module %1. Check workload_factory, module_search_roots, and that nothing excludes it."
            raise Failure("no_factory", text, name) from error
        try:
            return functools.reduce(getattr, attribute.split("."), module)
        except AttributeError as error:
            raise Failure("no_factory", "%1 has no %2. Correct workload_factory.", name, attribute) from error

    def build(self) -> Any:
        seed_everything(self.seed)
        factory = self.find_factory()
        seed_everything(self.seed)
        workload = factory(copy.deepcopy(self.config))
        if missing := [name for name in NEEDED if not callable(getattr(workload, name, None))]:
            text = "What %1 returns needs the methods model, dataset and loss. It lacks: %2."
            raise Failure("bad_workload", text, self.factory, ", ".join(missing))
        return workload

    def dataset(self, workload: Any, split: str) -> Any:
        """Seeded, so that a random split is the same in every process."""
        seed_everything(self.seed)
        data = workload.dataset(split)
        if data is None and split != "train":
            return ()
        if isinstance(data, torch.utils.data.IterableDataset) or not (
            hasattr(data, "__getitem__") and hasattr(data, "__len__")
        ):
            text = (
                "dataset('%1') returned %2. It needs __len__ and __getitem__: ranks share one order of samples, and "
                "resume at a place in it, which an iterable dataset doesn't allow."
            )
            raise Failure("bad_dataset", text, split, type(data).__name__)
        if split == "train" and len(data) == 0:
            raise Failure("bad_dataset", "dataset('train') has no samples. Check where it looks for its files.")
        return data
