"""The code that runs in a loader process, which prepares batches for its rank as a DataLoader's worker does.

Each process builds a workload and datasets of its own, so only the batches have to be picklable.
"""

from __future__ import annotations

import multiprocessing
import os
import threading
from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.batches import collate_samples, fetch_batch
from paceline.rank.workload.factory import SPLITS, WorkloadFactory, is_map_style
from paceline.rank.workload.randomness import seed_everything
from paceline.rank.workload.sample_check import DatasetFingerprint


class Worker:
    """The workload and datasets of this process. They are built anew when a hot patch changes workload_config."""

    def __init__(self, rank_factory: WorkloadFactory, rank_fingerprints: dict[str, DatasetFingerprint]) -> None:
        self.rank_factory = rank_factory  # What the rank built its own datasets with.
        self.rank_fingerprints = rank_fingerprints
        self.factory: WorkloadFactory | None = None
        self.workload: Any = None
        self.datasets: dict[str, Any] = {}

    def build(self, factory: WorkloadFactory) -> None:
        # The old workload is freed first, as two may not fit in memory.
        self.factory = None
        self.workload = None
        self.datasets = {}
        self.workload = factory.build_workload()
        self.factory = factory
        # The order is the same as in the rank, because the validation split may use what the training split computed.
        self.datasets = {split: factory.build_dataset(self.workload, split) for split in SPLITS}
        if factory.is_same_as(self.rank_factory):
            for split in SPLITS:
                if is_map_style(self.datasets[split]):
                    self.compare_with_rank(split)

    def compare_with_rank(self, split: str) -> None:
        dataset = self.datasets[split]
        fingerprint = DatasetFingerprint.compute(dataset, split)
        difference = fingerprint.find_difference(self.rank_fingerprints[split], dataset, split)
        if difference:
            text = (
                "%1 is %2 in a loader process, but %3 in its rank. Each process builds the dataset itself, so "
                "dataset() must give the same every time. Or set training.loader_workers to 0."
            )
            raise Failure("data_differs", text, difference.path, difference.here, difference.there)


worker: Worker | None = None


def exit_with_rank() -> None:
    """Ends this process when the rank's process ends, also if the rank was killed."""
    if rank_process := multiprocessing.parent_process():
        rank_process.join()
        os._exit(1)


def start_worker(rank_factory: WorkloadFactory, rank_fingerprints: dict[str, DatasetFingerprint]) -> None:
    """Sets up a worker. The process pool calls this once in each new process."""
    global worker
    threading.Thread(target=exit_with_rank, daemon=True).start()
    torch.set_num_threads(1)
    worker = Worker(rank_factory, rank_fingerprints)


def prepare_worker(factory: WorkloadFactory, seed: int) -> Worker:
    assert worker
    if not factory.is_same_as(worker.factory):
        worker.build(factory)
    seed_everything(seed)
    return worker


def load_batch(factory: WorkloadFactory, split: str, indices: list[int], seed: int) -> Any:
    prepared = prepare_worker(factory, seed)
    return fetch_batch(prepared.workload, prepared.datasets[split], indices)


def collate_batch(factory: WorkloadFactory, samples: list[Any], seed: int) -> Any:
    """Collates samples that the rank has read from an iterable dataset."""
    return collate_samples(prepare_worker(factory, seed).workload, samples)
