"""Patches the iterators of PyTorch's and Accelerate's data loaders, to report each fetched batch to the watcher."""

from __future__ import annotations

import functools
import threading
import weakref
from collections import deque
from collections.abc import Iterator
from typing import Any

from paceline.probe.batch_size import count_samples
from paceline.probe.iteration import Iteration
from paceline.probe.watcher import Watcher

MAP_STYLE = 0  # PyTorch's _DatasetKind.Map.
MAX_BATCHES_IN_FLIGHT = 4096


def identity_of(value: Any) -> object:
    """Prefers a weak reference, since a new object may get a freed one's id. Some types, such as list, have none."""
    try:
        return weakref.ref(value)
    except TypeError:
        return id(value)


class TorchIteration(Iteration):
    """An iteration over one of PyTorch's DataLoaders, whose sampler shows how many samples each batch will have."""

    def __init__(self, iterator: Any) -> None:
        # An iterator doesn't know its loader, but shares this sampler with it.
        super().__init__(iterator, identity_of(iterator._index_sampler), iterator._num_workers)
        self.sampler_iterator_id = id(iterator._sampler_iter)
        is_in_order = getattr(iterator, "_in_order", True)
        self.has_index_counts = iterator._dataset_kind == MAP_STYLE and iterator._auto_collation and is_in_order
        # The number of indices that the sampler drew for each batch that is still being loaded.
        self.index_counts: deque[int] = deque(maxlen=MAX_BATCHES_IN_FLIGHT)


class LoaderHooks:
    """The wrap_ methods make the replacements for the libraries' functions, and the on_ methods do the bookkeeping.

    The replacements run in every step, so they are closures that make as few calls as they can.
    """

    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self.iterations: weakref.WeakKeyDictionary[Any, TorchIteration] = weakref.WeakKeyDictionary()
        self.latest: TorchIteration | None = None  # It saves a look-up in `iterations`.
        self.fetching_threads: set[int] = set()
        # While one of Accelerate's loaders fetches from PyTorch's, the batch sizes go here and not to the watcher.
        self.inner_sizes: deque[int] | None = None

    # PyTorch

    def patch_torch(self, torch: Any) -> None:
        iterator_class = torch.utils.data.dataloader._BaseDataLoaderIter
        iterator_class.__next__ = self.wrap_next(iterator_class.__next__)
        iterator_class._next_index = self.wrap_next_index(iterator_class._next_index)

    def wrap_next_index(self, original: Any) -> Any:
        run_guarded = self.watcher.run_guarded

        @functools.wraps(original)
        def next_index(iterator: Any) -> Any:
            indices = original(iterator)
            latest = self.latest
            # This is the usual case of on_indices(), inlined.
            if (
                latest
                and latest.has_index_counts
                and type(indices) is list
                and latest.sampler_iterator_id == id(iterator._sampler_iter)
                and latest.iterator() is iterator
            ):
                latest.index_counts.append(len(indices))
            else:
                run_guarded(self.on_indices, iterator, indices)
            return indices

        return next_index

    def wrap_next(self, original: Any) -> Any:
        watcher = self.watcher

        @functools.wraps(original)
        def next_batch(iterator: Any) -> Any:
            if watcher.is_compiling():
                return original(iterator)
            thread = threading.get_ident()
            if thread in self.fetching_threads:  # The dataset reads from a loader of its own, which doesn't count.
                return original(iterator)
            start = watcher.before_fetch()
            self.fetching_threads.add(thread)
            try:
                batch = original(iterator)
            except Exception as error:
                watcher.run_guarded(self.on_exception, iterator, error)
                raise
            finally:
                self.fetching_threads.discard(thread)
            watcher.run_guarded(self.on_batch, iterator, batch, start)
            return batch

        return next_batch

    def find_iteration(self, iterator: Any) -> TorchIteration:
        """Returns the iterator's current iteration, and starts a new one if need be."""
        iteration = self.latest
        if iteration is None or iteration.iterator() is not iterator:
            iteration = self.iterations.get(iterator)
        # With persistent workers, one iterator serves all epochs, and only its sampler's iterator is new.
        if iteration is None or iteration.sampler_iterator_id != id(iterator._sampler_iter):
            if iteration:
                iteration.is_exhausted = True
            iteration = TorchIteration(iterator)
            self.iterations[iterator] = iteration
        self.latest = iteration
        return iteration

    def on_indices(self, iterator: Any, indices: Any) -> None:
        iteration = self.find_iteration(iterator)
        if iteration.has_index_counts:
            iteration.index_counts.append(len(indices) if hasattr(indices, "__len__") else 0)

    def on_batch(self, iterator: Any, batch: Any, start: Any) -> None:
        iteration = self.find_iteration(iterator)
        samples = iteration.index_counts.popleft() if iteration.index_counts else 0
        tensor_type = self.watcher.torch.Tensor
        first_field = batch[0] if type(batch) is list and batch else batch
        is_count_confirmed = type(first_field) is tensor_type and first_field.ndim and first_field.size(0) == samples
        # Hugging Face's Trainer counts the dataset's items, whatever its collator makes of them.
        if not is_count_confirmed and not (samples and self.watcher.steps.active_trainers):
            samples = count_samples(batch, samples, tensor_type)
        if self.inner_sizes is None:
            self.watcher.after_fetch(iteration, batch, samples, start)
        else:
            self.inner_sizes.append(samples)

    def on_exception(self, iterator: Any, error: Exception) -> None:
        iteration = self.find_iteration(iterator)
        if iteration.index_counts:
            iteration.index_counts.popleft()
        if isinstance(error, StopIteration) and self.inner_sizes is None:
            self.watcher.after_last_fetch(iteration)

    # Accelerate

    def patch_accelerate(self, module: Any) -> None:
        """Wraps the iterators of Accelerate's loaders.

        These loaders fetch one batch ahead, and the dispatcher fetches all ranks' batches on rank 0.

        So the batches that they hand to the script count, and not those that they fetch from PyTorch's loader.
        """
        for name, is_dispatcher in (("DataLoaderShard", False), ("DataLoaderDispatcher", True)):
            if loader_class := getattr(module, name, None):
                loader_class.__iter__ = self.wrap_accelerate_iter(loader_class.__iter__, is_dispatcher)

    def wrap_accelerate_iter(self, original: Any, is_dispatcher: bool) -> Any:
        watcher = self.watcher

        @functools.wraps(original)
        def iterate(loader: Any) -> Iterator[Any]:
            batches = original(loader)
            iteration = Iteration(batches, identity_of(loader), getattr(loader, "num_workers", 0))
            sizes: deque[int] = deque(maxlen=2)  # The sizes of the batch that is handed out, and of the one after it.
            while True:
                start = watcher.before_fetch()
                outer_sizes = self.inner_sizes  # It is set if another of Accelerate's loaders wraps this one.
                self.inner_sizes = sizes
                try:
                    batch = next(batches)
                except StopIteration:
                    break
                finally:
                    self.inner_sizes = outer_sizes
                size = 0
                if sizes and not is_dispatcher:
                    is_last = getattr(loader, "end_of_dataloader", False)
                    size = sizes[-1] if is_last else sizes[0]
                if outer_sizes is None:
                    watcher.run_guarded(self.on_accelerate_batch, iteration, batch, size, start)
                yield batch
            watcher.run_guarded(watcher.after_last_fetch, iteration)

        return iterate

    def on_accelerate_batch(self, iteration: Iteration, batch: Any, inner_size: int, start: Any) -> None:
        """Reports a fetch. `inner_size` is the batch's size as PyTorch's loader gave it, or 0 if that is unknown."""
        samples = inner_size or count_samples(batch, 0, self.watcher.torch.Tensor)
        self.watcher.after_fetch(iteration, batch, samples, start)
