"""A workload's training and validation data, as the engine sees it: samples at numbered places.

For a map-style dataset a place is an index. For an iterable dataset it is a sample's position in the stream. With a
sampler it is a position in what the sampler yields, which is an index, or a whole batch of them. If the samples'
lengths are known, the places of the validation split may be sorted by length.
"""

from __future__ import annotations

import copy
import hashlib
import operator
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, NamedTuple

import torch

from paceline.common.failure import MAX_VALUE_LENGTH, Failure
from paceline.rank.workload.batches import map_tensors
from paceline.rank.workload.factory import SPLITS, WorkloadFactory, is_map_style
from paceline.rank.workload.randomness import preserve_random_state, seed_everything
from paceline.rank.workload.sample_check import SAMPLES_PER_SPLIT, DatasetFingerprint, Difference
from paceline.rank.workload.streams import Stream, read_ahead_limit

MAX_VALIDATION_STREAM_SAMPLES = 100_000


class Samples(NamedTuple):
    """The samples of one batch."""

    dataset: Any
    indices: list[int]
    is_from_stream: bool = False  # `dataset` is then a list of just these samples.


def stated_length(items: Any) -> int:
    """Returns 0 if there is no __len__, or if it only passes the question on to something that has none."""
    try:
        return len(items) if isinstance(items, Sized) else 0
    except (TypeError, NotImplementedError):
        return 0


def copy_samples(samples: list[Any]) -> Any:
    """A step may be run again, so collate() must not get a stream's own samples, which it may change in place.

    deepcopy() would copy all of a large tensor for each sample that is a view of it.
    """
    return map_tensors(samples, "ndim", lambda array: array.clone() if torch.is_tensor(array) else copy.copy(array))


def set_epoch(items: Any, epoch: int) -> None:
    """Tells a sampler or a dataset its epoch, as a training loop does. A BatchSampler keeps its sampler inside."""
    for owner in (items, getattr(items, "sampler", None)):
        if callable(method := getattr(owner, "set_epoch", None)):
            method(epoch)
            return


class Splits:
    """`hooks` has those of the methods sampler, batch_sampler and sample_lengths that are to be used."""

    def __init__(self, factory: WorkloadFactory, workload: Any, hooks: dict[str, Callable[..., Any]]) -> None:
        self.factory = factory
        self.workload = workload
        # Of an iterable dataset, this has only the first few samples.
        self.datasets = {split: factory.build_dataset(workload, split) for split in SPLITS}
        self.sizes = {split: stated_length(dataset) for split, dataset in self.datasets.items()}
        self.streams: dict[str, Stream] = {}
        self.iterable_splits = [split for split in SPLITS if not is_map_style(self.datasets[split])]
        self.compared: dict[str, Any] = {}  # What the ranks must agree on beside the datasets, by its method's name.
        self.read_ahead_limit = 0
        self.sampler_name = next((name for name in ("batch_sampler", "sampler") if name in hooks), None)
        self.lengths: dict[str, Any] = {}
        self.validation_order: Any = None  # If that split is sorted, it has the index of the sample at each place.
        for split in self.iterable_splits:
            self.add_iterable(split)
        if self.sampler_name:
            self.add_sampler(self.sampler_name, hooks)
        if "sample_lengths" in hooks and "train" not in self.iterable_splits and self.sampler_name != "batch_sampler":
            self.add_lengths(hooks["sample_lengths"])
        self.fingerprints = {
            name: DatasetFingerprint.compute(items, name) for name, items in {**self.datasets, **self.compared}.items()
        }

    def add_stream(self, split: str, name: str, open_epoch: Callable[[int], Iterable[Any]]) -> list[Any]:
        """Returns the stream's first items, once it has given them twice."""
        stream = self.streams[split] = Stream(open_epoch, self.factory.seed)
        first, second = (stream.first_items(SAMPLES_PER_SPLIT) for _ in range(2))
        fingerprint = DatasetFingerprint.compute(first, name)
        if difference := fingerprint.find_difference(DatasetFingerprint.compute(second, name), first, name):
            text = (
                "%1 is %2 in one pass, but %3 in the next, so ranks would repeat and skip samples. Make the iterator "
                "anew in each call, and draw from the global random generators or from one that you seed."
            )
            raise Failure("data_differs", text, difference.path, difference.here, difference.there)
        if split == "train":
            if not first:
                raise Failure("bad_dataset", "The training data has no samples. Check the paths in dataset().")
            self.read_ahead_limit = read_ahead_limit(first)
        return first

    def add_iterable(self, split: str) -> None:
        def open_epoch(epoch: int) -> Any:
            with preserve_random_state():  # Building is seeded alike in every epoch, and iterating is not.
                dataset = self.factory.build_dataset(self.workload, split)
            set_epoch(dataset, epoch)
            return dataset

        self.datasets[split] = self.add_stream(split, split, open_epoch)
        if split == "validation":
            # The ranks divide this split among them before they read it, so its length must be known.
            end = MAX_VALIDATION_STREAM_SAMPLES + 1
            self.streams[split].read(0, end, end)
            length = self.streams[split].length
            if length is None:
                text = "dataset('validation') is iterable, and has over %1 samples. End it sooner, as with islice()."
                raise Failure("bad_dataset", text, MAX_VALIDATION_STREAM_SAMPLES)
            self.sizes[split] = length

    def add_sampler(self, name: str, hooks: dict[str, Callable[..., Any]]) -> None:
        if "train" in self.iterable_splits or {"sampler", "batch_sampler"} <= hooks.keys():
            text = "%1() needs a map-style dataset('train'), and must be the workload's only sampler. Remove it."
            raise Failure("bad_sampler", text, name)
        dataset = self.datasets["train"]
        dataset_size = len(dataset)

        def checked_index(value: Any) -> int:
            if not 0 <= operator.index(value) < dataset_size:
                raise ValueError(value)
            return operator.index(value)

        def open_epoch(epoch: int) -> Iterator[Any]:
            sampler = hooks[name](dataset, epoch)
            if not isinstance(sampler, Iterable):
                raise Failure("bad_sampler", "%1() must return an iterable, not %2.", name, type(sampler).__name__)
            set_epoch(sampler, epoch)
            for item in sampler:
                try:
                    checked = checked_index(item) if name == "sampler" else [checked_index(index) for index in item]
                    if checked == []:
                        raise ValueError(item)
                except (TypeError, ValueError) as error:
                    text = "%1() gave %2. A sampler gives indices below %3, and a batch sampler lists of them."
                    raise Failure("bad_sampler", text, name, repr(item)[:MAX_VALUE_LENGTH], dataset_size) from error
                yield checked

        self.compared[name] = self.add_stream("train", name, open_epoch)
        with preserve_random_state():
            seed_everything(self.factory.seed)
            self.sizes["train"] = stated_length(hooks[name](dataset, 0))

    def add_lengths(self, sample_lengths: Callable[[Any], Any]) -> None:
        digests = []
        for split, dataset in self.datasets.items():
            if split in self.iterable_splits:
                continue
            lengths = torch.as_tensor(sample_lengths(dataset) if len(dataset) else [], dtype=torch.int64)
            if lengths.shape != (len(dataset),) or bool((lengths < 0).any()):
                text = "sample_lengths() must give one whole number for each of the %1 samples of dataset('%2')."
                raise Failure("bad_workload", text, len(dataset), split)
            self.lengths[split] = lengths
            digests.append(hashlib.sha256(repr(lengths.tolist()).encode()).hexdigest())
        self.compared["sample_lengths"] = digests
        # evaluate_split() gets its values in the dataset's order. A sorting couldn't be undone for values by token.
        if "validation" in self.lengths and not hasattr(self.workload, "evaluate_split"):
            # The longest come first, so the batch that is tried at launch shows whether all fit into memory.
            self.lengths["validation"], self.validation_order = self.lengths["validation"].sort(
                descending=True, stable=True
            )

    def find_difference(self, others: dict[str, DatasetFingerprint]) -> Difference | None:
        """Compares this rank's data with the fingerprints from another rank or from a checkpoint."""
        for name, items in {**self.datasets, **self.compared}.items():
            if name in others and (difference := self.fingerprints[name].find_difference(others[name], items, name)):
                return difference
        return None

    def samples_at(self, split: str, places: list[int], epoch: int) -> Samples:
        if split == "validation" and self.validation_order is not None:
            return Samples(self.datasets[split], self.validation_order[places].tolist())
        stream = self.streams.get(split)
        if stream is None:
            return Samples(self.datasets[split], places)
        if split == "validation":
            stream.read(epoch, places[0], places[0])  # It is read in order, so nothing before is needed again.
        items = stream.take(epoch, places)
        if split in self.iterable_splits:
            return Samples(copy_samples(items), list(range(len(items))), is_from_stream=True)
        if self.sampler_name == "batch_sampler":
            return Samples(self.datasets[split], [index for batch in items for index in batch])
        return Samples(self.datasets[split], items)
