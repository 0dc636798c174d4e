"""Finds out whether a batch gives the same gradient in smaller chunks, before a rank that is out of memory tries that.

It does if the loss is a mean over samples, or over the `weight` that loss() returns. It doesn't with batch norm, with a
contrastive loss, or with a mean over tokens that has no `weight`. So the loss of a few samples is compared with the
mean of two parts of them.
"""

from __future__ import annotations

import contextlib
import gc
import math
from collections.abc import Callable, Iterator
from typing import Any

import torch

from paceline.common.failure import MAX_CAUSE_LENGTH, Failure, is_out_of_memory
from paceline.rank.workload import checks
from paceline.rank.workload.batches import collate_samples, fetch_samples, to_device
from paceline.rank.workload.randomness import preserve_random_state
from paceline.rank.workload.rollback import WorkloadState

MAX_TESTED_SAMPLES = 16
MIN_TOLERANCE = 1e-5


@contextlib.contextmanager
def without_tf32() -> Iterator[None]:
    """With TF32, batches of different sizes may get kernels that round differently."""
    backends: Any = torch.backends
    try:
        before = backends.cuda.matmul.allow_tf32, backends.cudnn.allow_tf32
    except RuntimeError:  # PyTorch refuses these flags once the workload has used its newer ones.
        yield
        return
    backends.cuda.matmul.allow_tf32 = backends.cudnn.allow_tf32 = False
    try:
        yield
    finally:
        backends.cuda.matmul.allow_tf32, backends.cudnn.allow_tf32 = before


class SplitTest:
    """Calls the workload's loss() without gradients, and undoes each call's side effects."""

    def __init__(self, workload: Any, model: Any, device: Any, state: WorkloadState) -> None:
        self.workload = workload
        self.model = model
        self.device = device
        self.state = state

    def run_loss(self, samples: list[Any], after_call: Callable[[], None] = lambda: None) -> tuple[float, float]:
        """Returns the loss, and the weight that it is a mean over."""
        with self.state.preserve(), torch.no_grad():
            batch = to_device(collate_samples(self.workload, samples), self.device)
            loss, metrics = checks.parse_loss_result(self.workload.loss(self.model, batch))
            after_call()
            return float(loss), float(metrics.get("weight", len(samples)))

    def find_changed_buffer(self, samples: list[Any]) -> str | None:
        """Returns a buffer that a forward pass changes, as it does the statistics of batch norm."""
        before = {name: buffer.to("cpu", copy=True) for name, buffer in self.model.named_buffers()}
        changed: list[str] = []

        def compare_buffers() -> None:
            for name, buffer in self.model.named_buffers():
                if name in before and not torch.equal(buffer.cpu(), before[name]):
                    changed.append(name)

        self.run_loss(samples, compare_buffers)
        return changed[0] if changed else None

    def find_obstacle(self, samples: list[Any], without_dropout: Callable[[], Any]) -> Failure | None:
        if buffer := self.find_changed_buffer(samples):
            return Failure("cannot_split", "each forward pass changes the buffer %1", buffer)
        # Unequal parts also show a loss that is a mean over something else than it says.
        cut = max(len(samples) // 3, min(2, len(samples) // 2))
        with without_dropout(), without_tf32():
            whole, _ = self.run_loss(samples)
            parts = [self.run_loss(part) for part in (samples[:cut], samples[cut:])]
        total_weight = sum(weight for _, weight in parts)
        mean = sum(loss * weight for loss, weight in parts if weight) / total_weight if total_weight else math.nan
        types = {parameter.dtype for parameter in self.model.parameters() if parameter.is_floating_point()}
        tolerance = max(MIN_TOLERANCE, *(torch.finfo(dtype).eps for dtype in types))
        if math.isclose(mean, whole, rel_tol=tolerance, abs_tol=MIN_TOLERANCE / 10):
            return None
        text = "loss() gives %1 for a few samples, but %2 as the mean over two parts of them"
        return Failure("cannot_split", text, f"{whole:.6g}", f"{mean:.6g}")

    def run(
        self, dataset: Any, indices: list[int], chunk_size: int, without_dropout: Callable[[], Any]
    ) -> Failure | None:
        """Returns why these samples can't be trained in chunks of `chunk_size`, or None if they can."""
        gc.collect()  # A cycle of references may still hold the failed pass's tensors.
        count = min(len(indices), MAX_TESTED_SAMPLES, 2 * chunk_size)
        with preserve_random_state():
            while True:
                try:
                    return self.find_obstacle(fetch_samples(dataset, indices[:count]), without_dropout)
                except Exception as error:
                    if count <= 2 or not is_out_of_memory(f"{type(error).__name__}: {error}"):
                        cause = f"{type(error).__name__}: {error}".splitlines()[0][:MAX_CAUSE_LENGTH].rstrip(".")
                        return Failure("cannot_split", "loss() failed when it was tried without gradients (%1)", cause)
                count = max(2, count // 2)
