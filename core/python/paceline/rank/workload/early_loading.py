"""Lets a GPU rank prepare its next batch while the device still works on the last one, with no change to the result."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import Any

import torch

from paceline.rank import gpu
from paceline.rank.workload.batches import map_tensors, pin_batch, to_device
from paceline.rank.workload.randomness import get_random_state, set_random_state
from paceline.rank.workload.saved_state import replace_nested

MAX_COMPARED_NUMEL = 1 << 16  # A generator's state is smaller, and a copy of the weights is larger.


def summarize_saved_state(workload: Any) -> bytes | None:
    """Returns what the workload's state_dict() holds apart from large tensors, or None if that can't be told."""
    try:
        state = workload.state_dict() if hasattr(workload, "state_dict") else None
        return pickle.dumps(
            replace_nested(
                state, torch.is_tensor, lambda tensor: tensor.tolist() if tensor.numel() <= MAX_COMPARED_NUMEL else None
            )
        )
    except Exception:  # Before the first step, state_dict() may not work yet.
        return None


class CopyStream:
    """Copies batches to the GPU on a stream of its own, so that a copy runs beside the training's kernels."""

    def __init__(self) -> None:
        self.stream = gpu.runtime().Stream()

    def start_copy(self, batch: Any) -> DeviceBatch:
        """Only the batch's CPU tensors are copied here. An object with a to() of its own is moved when it is taken."""
        copies = []

        def copy(item: Any) -> Any:
            if not (isinstance(item, torch.Tensor) and item.is_cpu and item.layout == torch.strided):
                return item
            copies.append(item.to(gpu.device(), non_blocking=True))
            return copies[-1]

        pinned = pin_batch(batch)  # A copy from pageable memory would wait for the device.
        with gpu.runtime().stream(self.stream):
            return DeviceBatch(map_tensors(pinned, "to", copy), copies, self.stream)


class DeviceBatch:
    """A batch whose copy to the GPU has been started."""

    def __init__(self, batch: Any, copies: list[Any], copy_stream: Any) -> None:
        self.batch = batch
        self.copies = copies
        self.copy_stream = copy_stream

    def take(self) -> Any:
        """Returns the batch for use on the current stream."""
        stream = gpu.runtime().current_stream()
        stream.wait_stream(self.copy_stream)
        for tensor in self.copies:
            # Otherwise the next copy could reuse the memory while a kernel of this step still reads it.
            tensor.record_stream(stream)
        return to_device(self.batch, gpu.device())


class RandomState:
    """The state of all generators at one moment, including the GPU's."""

    def __init__(self) -> None:
        self.host = get_random_state()
        self.device = gpu.runtime().get_rng_state()

    def restore(self) -> None:
        set_random_state(self.host)
        gpu.runtime().set_rng_state(self.device)

    def is_same_as(self, other: RandomState) -> bool:
        return (
            self.host["python"] == other.host["python"]
            and torch.equal(self.host["torch"], other.host["torch"])
            and torch.equal(self.device, other.device)
            and pickle.dumps(self.host["numpy"]) == pickle.dumps(other.host["numpy"])
        )


class EarlyBatch:
    """A batch that has been loaded before its turn.

    The dataset's random draws take effect only when the batch is taken. So a checkpoint in between has the generators
    as they would be without it.
    """

    def __init__(self, load: Callable[[], DeviceBatch]) -> None:
        self.state_before = RandomState()
        try:
            self.batch = load()
            self.state_after = RandomState()
        finally:
            self.state_before.restore()

    def take(self) -> DeviceBatch | None:
        """Returns None if the batch must be loaded again, because other code has drawn the same numbers since."""
        if self.state_after.is_same_as(self.state_before):
            return self.batch
        if not RandomState().is_same_as(self.state_before):
            return None
        self.state_after.restore()
        return self.batch
