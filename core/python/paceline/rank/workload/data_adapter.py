"""Answers the engine's questions about a workload's data: how much there is, and whether all ranks have the same.

core/engine/bindings/python_workload.cpp calls DataAdapter's methods by name, so a method can't be renamed here alone.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from paceline.common.contract import LaunchSpec
from paceline.common.failure import Failure
from paceline.rank.workload import notes, sample_check
from paceline.rank.workload.config import read_workload_config
from paceline.rank.workload.splits import Splits


class DataOutline(NamedTuple):
    """What the engine must know about the data. It reads the members by name."""

    train_samples: int  # Of a stream, it is only what its __len__ says, or 0.
    validation_samples: int
    is_stream: bool  # An iterable dataset or a sampler gives the order of the training samples.
    read_ahead_limit: int
    has_lengths: bool
    batches_per_step: int | None  # It is set only with a batch sampler.
    batches_ahead: int  # How many batches the engine should request before it needs them.


class DataAdapter:
    def __init__(self, launch: LaunchSpec, splits: Splits, batches_ahead: int) -> None:
        self.launch = launch
        self.training = launch["settings"]["training"]
        self.splits = splits
        self.batches_ahead = batches_ahead
        self.initial_config = repr(read_workload_config(launch["settings"]))
        if "train" in splits.iterable_splits and self.training["shuffle"]:
            text = "The training data is iterable, so training.shuffle has no effect. Shuffle in dataset(), if at all."
            notes.pending.append(Failure("data_note", text))

    def outline(self) -> DataOutline:
        return DataOutline(
            train_samples=self.splits.sizes["train"],
            validation_samples=self.splits.sizes["validation"],
            is_stream="train" in self.splits.streams,
            read_ahead_limit=self.splits.read_ahead_limit,
            has_lengths=bool(self.splits.lengths),
            batches_per_step=self.batches_per_step() if self.splits.sampler_name == "batch_sampler" else None,
            batches_ahead=self.batches_ahead,
        )

    def batches_per_step(self) -> int:
        """Returns one batch of the sampler for each accumulation chunk of each replica that the run began with."""
        if "batch_size" not in self.training:
            text = "batch_sampler() decides the batches, so training.global_batch_size can't apply. Remove that."
            raise Failure("bad_sampler", text)
        batches = (
            max(1, self.launch["layout"]["global_batch"] // self.training["batch_size"])
            * self.training["grad_accumulation"]
        )
        text = "Each step trains %1 batches of batch_sampler(). The run counts each batch as one sample."
        notes.pending.append(Failure("data_note", text, batches))
        return batches

    def read_ahead(self, epoch: int, first: int, count: int, show_progress: Callable[[], None]) -> int | None:
        stream = self.splits.streams["train"]
        stream.read(epoch, first, first + count, show_progress)
        return stream.length

    def training_lengths(self, places: list[int], epoch: int) -> Any:
        return self.splits.lengths["train"][self.splits.samples_at("train", places, epoch).indices].tolist()

    def validation_lengths(self, first: int, count: int) -> Any:
        """The list is empty if that split is iterable."""
        lengths = self.splits.lengths.get("validation")
        return [] if lengths is None else lengths[first : first + count].tolist()

    def describe_samples(self) -> str:
        return sample_check.to_json(self.splits.fingerprints)

    def check_samples(self, description: str, rank: int) -> None:
        """Raises a Failure if this rank's datasets differ from those that `rank` has described."""
        if difference := self.splits.find_difference(sample_check.from_json(description)):
            text = (
                "%1 is %2 on this rank, but %3 on rank %4. dataset() must give the same on every rank: sort what you "
                "list, and don't shard it yourself. If a host has a data_root, compare its files."
            )
            raise Failure("data_differs", text, difference.path, difference.here, difference.there, rank)

    def check_saved_samples(self, saved_description: str, saved_config: str) -> None:
        """Raises a Failure if the datasets differ from a checkpoint's. With new code or a new config, it only warns."""
        start = self.launch.get("start")
        if start and start.get("accepts_changed_data"):
            return
        difference = self.splits.find_difference(sample_check.from_json(saved_description))
        if not difference:
            return
        if (start and start.get("has_changed_code")) or saved_config != self.initial_config:
            text = "With the new code or settings, %1 is %2. It was %3 when the checkpoint was saved."
            notes.pending.append(Failure("data_changed", text, difference.path, difference.here, difference.there))
            return
        text = (
            "%1 is now %2, but was %3 when the checkpoint was saved. Put the data back, or resume with "
            "--accept-changed-data."
        )
        raise Failure("data_changed", text, difference.path, difference.here, difference.there)
