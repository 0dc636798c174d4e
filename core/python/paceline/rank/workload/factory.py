"""Builds the user's workload and its datasets, in the same way in a rank and in its loader processes."""

from __future__ import annotations

import contextlib
import copy
import fcntl
import functools
import importlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import torch

from paceline.common.contract import FineTuneConfig, LaunchSpec
from paceline.common.failure import Failure
from paceline.rank.workload.config import read_workload_config
from paceline.rank.workload.randomness import seed_everything

REQUIRED_METHODS = ("model", "dataset", "loss")
SPLITS = ("train", "validation")
FINE_TUNE_TARGET = "paceline.fine_tune.workload:FineTune"  # Its config is a FineTuneConfig.


@dataclass(frozen=True)
class WorkloadFactory:
    """All that a process needs to build the workload. It can be pickled, whereas the workload itself may not be."""

    target: str  # The run file's workload_factory, as MODULE:ATTRIBUTE.
    config: dict[str, Any]  # The run file's workload_config.
    seed: int

    def is_same_as(self, other: WorkloadFactory | None) -> bool:
        """Compares by repr(), because == finds a NaN in the config unequal to itself."""
        return repr(self) == repr(other)

    def may_write_caches(self) -> bool:
        """The bundled workload writes none, except that `transformers` copies a model's own code into one."""
        return self.target != FINE_TUNE_TARGET or bool(self.config["settings"]["trust_remote_code"])

    def import_target(self) -> Any:
        """Returns the user's class or function that makes the workload."""
        module_name, _, attribute = self.target.partition(":")
        if module_name.endswith(".py"):
            module_name = module_name[: -len(".py")]
        module_name = module_name.replace("/", ".")
        try:
            module = importlib.import_module(module_name)
        except ModuleNotFoundError as error:
            is_target_missing = f"{module_name}.".startswith(f"{error.name}.")
            if not is_target_missing:  # The module exists, but one of its own imports has failed.
                raise
            text = "There is no module %1. Check workload_factory, module_search_roots, and that nothing excludes it."
            raise Failure("no_factory", text, module_name) from error
        try:
            return functools.reduce(getattr, attribute.split("."), module)
        except AttributeError as error:
            raise Failure("no_factory", "%1 has no %2. Correct workload_factory.", module_name, attribute) from error

    def build_workload(self) -> Any:
        # The user's module may draw random numbers as it is imported, which happens only once in a process. Seeding
        # again afterwards gives every build the same numbers.
        seed_everything(self.seed)
        make_workload = self.import_target()
        seed_everything(self.seed)
        workload = make_workload(copy.deepcopy(self.config))
        missing = [name for name in REQUIRED_METHODS if not callable(getattr(workload, name, None))]
        if missing:
            text = "What %1 returns needs the methods model, dataset and loss. It lacks: %2."
            raise Failure("bad_workload", text, self.target, ", ".join(missing))
        return workload

    def build_dataset(self, workload: Any, split: str) -> Any:
        """Returns a map-style or iterable dataset, which is empty if the workload has no validation split."""
        seed_everything(self.seed)  # A random split must come out the same in every process.
        dataset = workload.dataset(split)
        if dataset is None and split != "train":
            return ()
        if isinstance(dataset, torch.utils.data.DataLoader) or not (
            is_map_style(dataset) or isinstance(dataset, Iterable)
        ):
            text = (
                "dataset('%1') returned %2. It must return a dataset: with __len__ and __getitem__, or with __iter__."
            )
            raise Failure("bad_dataset", text, split, type(dataset).__name__)
        if split == "train" and is_map_style(dataset) and len(dataset) == 0:
            raise Failure("bad_dataset", "dataset('train') has no samples. Check where it looks for its files.")
        return dataset


def factory_for(launch: LaunchSpec) -> WorkloadFactory:
    """Returns the factory of the user's workload, or of the one that comes with Paceline."""
    settings = launch["settings"]
    workload = settings["workload"]
    seed = int(settings["training"]["seed"])
    if "model_folder" not in launch:
        return WorkloadFactory(workload["runtime"]["workload_factory"], read_workload_config(settings), seed)
    config = FineTuneConfig(
        settings=workload["fine_tune"],
        model_folder=launch["model_folder"],
        model_revision=launch.get("model_revision", ""),
        data_root=launch["data_root"],
        seed=seed,
        precision=launch["layout"]["first_precision"],
    )
    if "validation_fraction" in workload["dataset"]:
        config["validation_fraction"] = workload["dataset"]["validation_fraction"]
    return WorkloadFactory(FINE_TUNE_TARGET, dict(config), seed)


def is_map_style(dataset: Any) -> bool:
    if isinstance(dataset, torch.utils.data.IterableDataset):
        return False
    return hasattr(dataset, "__getitem__") and hasattr(dataset, "__len__")


@contextlib.contextmanager
def one_rank_first(lock_file: str) -> Iterator[None]:
    """The first of a host's ranks to arrive runs the block alone, and the others run it once that rank is done.

    So a download, or a cache that is written on first use, is complete before a second process finds it.
    """
    with open(lock_file, "r+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            # Another rank came first. Getting a shared lock means that it has finished.
            fcntl.flock(file, fcntl.LOCK_SH)
            fcntl.flock(file, fcntl.LOCK_UN)
        try:
            yield
        finally:
            # Closing the file wouldn't release the lock if a forked child still has it open.
            fcntl.flock(file, fcntl.LOCK_UN)
