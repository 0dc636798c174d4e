"""Loads a rank's batches. It takes the place of a DataLoader, because the engine chooses each batch's samples."""

from __future__ import annotations

import contextlib
import multiprocessing
from collections import deque
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any

from paceline.common.failure import Failure
from paceline.rank.workload import loader_worker
from paceline.rank.workload.batches import fetch_batch, pin_batch
from paceline.rank.workload.early_loading import CopyStream, EarlyBatch, summarize_saved_state
from paceline.rank.workload.factory import SPLITS, WorkloadFactory
from paceline.rank.workload.splits import Samples, Splits

PREFETCHED_BATCHES_PER_WORKER = 2


@dataclass
class BatchRequest:
    """A batch that has been asked for, and has not been taken yet."""

    places: list[int]
    epoch: int
    samples: Samples
    future: Future[Any] | None = None  # It is None without loader processes.
    early: EarlyBatch | None = None


class Loader:
    """A queue of batches for each split: request() asks for a batch, and take() returns the oldest one.

    With `workers`, loader processes prepare the requested batches in the background. Without, take() loads the batch on
    the caller's thread. A GPU rank can do that earlier with preload().
    """

    def __init__(self, factory: WorkloadFactory, workload: Any, splits: Splits, workers: int, device: Any) -> None:
        self.factory = factory
        self.workload = workload
        self.copy_stream = None if device.type == "cpu" else CopyStream()
        self.may_load_early: bool | None = True if workers else None  # Without workers, the first batch shows that.
        self.batches_ahead = max(PREFETCHED_BATCHES_PER_WORKER * workers, 1 if self.copy_stream else 0)
        self.splits = splits
        self.requests: dict[str, deque[BatchRequest]] = {split: deque() for split in SPLITS}
        self.process_pool: ProcessPoolExecutor | None = None
        self.pin_thread: ThreadPoolExecutor | None = None
        if workers:
            self.process_pool = ProcessPoolExecutor(
                workers,
                # A forked process would hold the rank's sockets open, and hide the rank's death from its peers.
                mp_context=multiprocessing.get_context("spawn"),
                initializer=loader_worker.start_worker,
                initargs=(factory, splits.fingerprints),
            )
            if device.type != "cpu":
                self.pin_thread = ThreadPoolExecutor(1)

    def request(self, split: str, places: list[int], epoch: int) -> None:
        samples = self.splits.samples_at(split, places, epoch)
        request = BatchRequest(places, epoch, samples)
        self.requests[split].append(request)
        if not self.process_pool:
            return
        # The seed depends on the batch and not on the process, so a resumed run augments as an uninterrupted one does.
        seed = hash((self.factory.seed, epoch, places[0])) % 2**63
        try:
            if samples.is_from_stream:
                loaded = self.process_pool.submit(loader_worker.collate_batch, self.factory, samples.dataset, seed)
            else:
                loaded = self.process_pool.submit(loader_worker.load_batch, self.factory, split, samples.indices, seed)
        except BrokenProcessPool as error:
            raise worker_lost() from error
        if self.pin_thread:
            request.future = self.pin_thread.submit(lambda: pin_batch(loaded.result()))
        else:
            request.future = loaded

    def load_on_host(self, split: str, request: BatchRequest) -> Any:
        if not request.future:
            return fetch_batch(self.workload, request.samples.dataset, request.samples.indices)
        try:
            return request.future.result()
        except BrokenProcessPool as error:
            raise worker_lost() from error

    def preload(self, split: str) -> None:
        """Loads the oldest requested batch, and starts its copy to the GPU. It doesn't wait for a loader process."""
        request = self.requests[split][0]
        copy_stream = self.copy_stream
        if copy_stream and self.may_load_early and (not request.future or request.future.done()):
            with contextlib.suppress(Exception):  # take() tries again, so that an error belongs to its own step.
                request.early = EarlyBatch(lambda: copy_stream.start_copy(self.load_on_host(split, request)))

    def take(self, split: str) -> tuple[Any, int]:
        """Returns the oldest requested batch, on the device, and its number of samples."""
        request = self.requests[split].popleft()
        if not self.copy_stream:
            return self.load_on_host(split, request), len(request.samples.indices)
        if self.may_load_early is None and split == "train":
            # A checkpoint must not hold a generator or a counter that the next batch has moved on already.
            state = summarize_saved_state(self.workload)
            host_batch = self.load_on_host(split, request)
            self.may_load_early = state is not None and state == summarize_saved_state(self.workload)
            return self.copy_stream.start_copy(host_batch).take(), len(request.samples.indices)
        early = request.early.take() if request.early else None
        batch = early or self.copy_stream.start_copy(self.load_on_host(split, request))
        return batch.take(), len(request.samples.indices)

    def cancel(self, split: str) -> list[BatchRequest]:
        """Cancels the split's requests, and returns them."""
        cancelled = list(self.requests[split])
        self.requests[split].clear()
        for request in cancelled:
            if request.future:
                request.future.cancel()
        return cancelled

    def change_factory(self, factory: WorkloadFactory) -> None:
        """After a hot patch, requests the pending training batches again, so that the new config applies to them."""
        self.factory = factory
        for request in self.cancel("train"):
            self.request("train", request.places, request.epoch)

    def close(self) -> None:
        self.cancel("train")
        if self.process_pool:
            self.process_pool.shutdown()
            self.process_pool = None


def worker_lost() -> Failure:
    text = "A loader process ended, perhaps for lack of memory. See the rank's log, or lower training.loader_workers."
    return Failure("loader_lost", text)
