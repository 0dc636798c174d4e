"""Watches DataLoaders, and finds the number of samples in each batch."""

from __future__ import annotations

import functools
import threading
import weakref
from collections import deque
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from paceline.probe.batches import Iteration

if TYPE_CHECKING:
    from paceline.probe.watcher import Watcher

MAP_STYLE = 0  # PyTorch's _DatasetKind.Map.
MOST_BATCHES_IN_FLIGHT = 4096


def first_shape(batch: Any, tensor_type: Any, depth: int = 3) -> tuple[int, ...]:
    """The shape of the first tensor that has a dimension, or () if there is none."""
    if isinstance(batch, tensor_type):
        return (batch.size(0),) if batch.is_nested else batch.shape
    parts = batch if isinstance(batch, (list, tuple)) else batch.values() if isinstance(batch, Mapping) else ()
    for part in parts if depth else ():
        if shape := first_shape(part, tensor_type, depth - 1):
            return shape
    return ()


def samples_in(batch: Any, indices: int, tensor_type: Any) -> int:
    """`indices` is how many the sampler drew for the batch, or 0 if that is unknown.

    They are the better count, since a collate_fn may put time first, pack the samples into one row, or keep a list.
    """
    shape = first_shape(batch, tensor_type)
    rows = shape[0] if shape else 0
    if not indices or indices == rows:
        return rows
    column = batch[0] if isinstance(batch, (list, tuple)) else batch
    if indices in shape[:2] or (isinstance(column, (list, tuple)) and len(column) == indices):
        return indices
    # The dataset's items are whole batches, or the collate_fn has left samples out.
    return rows if rows > 1 and (indices == 1 or rows < indices) else indices


def identity_of(thing: Any) -> object:
    """A later object may get a freed one's id, but not its weak reference. A list has none."""
    try:
        return weakref.ref(thing)
    except TypeError:
        return id(thing)


class LoaderIteration(Iteration):
    def __init__(self, iterator: Any) -> None:
        # An iterator doesn't know its loader, but shares this sampler with it.
        super().__init__(iterator, identity_of(iterator._index_sampler), iterator._num_workers)
        self.sampler_iterator = id(iterator._sampler_iter)
        is_ordered = getattr(iterator, "_in_order", True)
        self.draws_batches = iterator._dataset_kind == MAP_STYLE and iterator._auto_collation and is_ordered
        # The number of indices of each batch that is still being loaded.
        self.drawn: deque[int] = deque(maxlen=MOST_BATCHES_IN_FLIGHT)


class Loaders:
    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self.iterations: weakref.WeakKeyDictionary[Any, LoaderIteration] = weakref.WeakKeyDictionary()
        self.latest: LoaderIteration | None = None
        self.fetching_threads: set[int] = set()
        self.inner_sizes: deque[int] | None = None  # Set while one of Accelerate's loaders fetches from PyTorch's.

    def watch_torch(self, torch: Any) -> None:
        iterators = torch.utils.data.dataloader._BaseDataLoaderIter
        iterators.__next__ = self.watched_fetch(iterators.__next__)
        iterators._next_index = self.watched_draw(iterators._next_index)

    def watch_accelerate(self, module: Any) -> None:
        """Its loaders fetch one batch ahead, and the dispatcher fetches all ranks' batches on the first."""
        for name, is_dispatcher in (("DataLoaderShard", False), ("DataLoaderDispatcher", True)):
            if loader_type := getattr(module, name, None):
                loader_type.__iter__ = self.watched_iteration(loader_type.__iter__, is_dispatcher)

    def iteration_of(self, iterator: Any) -> LoaderIteration:
        iteration = self.latest
        if iteration is None or iteration.iterator() is not iterator:
            iteration = self.iterations.get(iterator)
        # With persistent workers, one iterator serves all epochs.
        if iteration is None or iteration.sampler_iterator != id(iterator._sampler_iter):
            if iteration:
                iteration.is_exhausted = True
            iteration = self.iterations[iterator] = LoaderIteration(iterator)
        self.latest = iteration
        return iteration

    def note_draw(self, iterator: Any, indices: Any) -> None:
        iteration = self.iteration_of(iterator)
        if iteration.draws_batches:
            iteration.drawn.append(len(indices) if hasattr(indices, "__len__") else 0)

    def note_batch(self, iterator: Any, batch: Any, start: Any) -> None:
        iteration = self.iteration_of(iterator)
        samples = iteration.drawn.popleft() if iteration.drawn else 0
        first = batch[0] if type(batch) is list and batch else batch
        is_usual = type(first) is self.watcher.torch.Tensor and first.ndim and first.size(0) == samples
        # Trainer counts the dataset's items, whatever its collator makes of them.
        if not is_usual and not (samples and self.watcher.steps.trainers):
            samples = samples_in(batch, samples, self.watcher.torch.Tensor)
        if self.inner_sizes is None:
            self.watcher.after_fetch(iteration, samples, start)
        else:
            self.inner_sizes.append(samples)

    def note_failure(self, iterator: Any, error: Exception) -> None:
        iteration = self.iteration_of(iterator)
        if iteration.drawn:
            iteration.drawn.popleft()
        if isinstance(error, StopIteration) and self.inner_sizes is None:
            self.watcher.after_last_fetch(iteration)

    def note_handed_out(self, iteration: Iteration, batch: Any, inner_size: int, start: Any) -> None:
        self.watcher.after_fetch(iteration, inner_size or samples_in(batch, 0, self.watcher.torch.Tensor), start)

    def watched_draw(self, original: Any) -> Any:
        attempt = self.watcher.attempt

        @functools.wraps(original)
        def draw(iterator: Any) -> Any:
            indices = original(iterator)
            latest = self.latest
            is_usual = latest and latest.draws_batches and type(indices) is list and latest.iterator() is iterator
            if latest and is_usual and latest.sampler_iterator == id(iterator._sampler_iter):
                latest.drawn.append(len(indices))
            else:
                attempt(self.note_draw, iterator, indices)
            return indices

        return draw

    def watched_fetch(self, original: Any) -> Any:
        watcher = self.watcher

        @functools.wraps(original)
        def fetch(iterator: Any) -> Any:
            # A dataset may read from a loader of its own.
            if watcher.is_compiling() or (thread := threading.get_ident()) in self.fetching_threads:
                return original(iterator)
            start = watcher.before_fetch()
            self.fetching_threads.add(thread)
            try:
                batch = original(iterator)
            except Exception as error:
                watcher.attempt(self.note_failure, iterator, error)
                raise
            finally:
                self.fetching_threads.discard(thread)
            watcher.attempt(self.note_batch, iterator, batch, start)
            return batch

        return fetch

    def watched_iteration(self, original: Any, is_dispatcher: bool) -> Any:
        watcher = self.watcher

        @functools.wraps(original)
        def iterate(loader: Any) -> Iterator[Any]:
            batches = original(loader)
            iteration = Iteration(batches, identity_of(loader), getattr(loader, "num_workers", 0))
            sizes: deque[int] = deque(maxlen=2)  # Of the batch that is handed out, and of the one after it.
            while True:
                start, outer, self.inner_sizes = watcher.before_fetch(), self.inner_sizes, sizes
                try:
                    batch = next(batches)
                except StopIteration:
                    break
                finally:
                    self.inner_sizes = outer
                is_last = getattr(loader, "end_of_dataloader", False)
                size = sizes[-1 if is_last else 0] if sizes and not is_dispatcher else 0
                if outer is None:
                    watcher.attempt(self.note_handed_out, iteration, batch, size, start)
                yield batch
            watcher.attempt(watcher.after_last_fetch, iteration)

        return iterate
