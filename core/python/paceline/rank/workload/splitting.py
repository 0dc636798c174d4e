"""Finds out whether a batch gives the same gradient in smaller chunks, for a rank that is short of memory.

It does if the loss is a mean over samples, or over the `weight` that loss() returns, and if calling loss() more often
changes nothing. It doesn't with batch norm, a contrastive loss, or a mean over tokens that has no `weight`. So the loss
of a few samples is computed twice, and compared with the mean of two parts of them.
"""

from __future__ import annotations

import contextlib
import gc
import math
import pickle
from collections.abc import Iterator
from typing import Any

import torch

from paceline.common.failure import MAX_CAUSE_LENGTH, Failure, is_out_of_memory
from paceline.rank.workload import checks
from paceline.rank.workload.batches import collate_samples, fetch_samples, to_device
from paceline.rank.workload.constant_draws import ConstantDraws
from paceline.rank.workload.randomness import get_random_state, preserve_random_state
from paceline.rank.workload.read_only import ReadOnlyParameter, read_only
from paceline.rank.workload.rollback import MAX_TENSOR_NUMEL, WorkloadState

MAX_TESTED_SAMPLES = 16
MIN_TOLERANCE = 1e-4
AUTOCAST_TYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}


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


def state_of_other_generators() -> bytes:
    """Those are Python's and NumPy's, whose draws ConstantDraws can't reach."""
    state = get_random_state()
    return pickle.dumps((state["python"], state["numpy"]))


class SplitTest:
    """Calls the workload's loss() in training mode but without gradients, and undoes each call's side effects.

    An obstacle has the code cannot_split. Its code is cannot_test if the samples have shown nothing either way.
    """

    def __init__(self, workload: Any, model: Any, device: Any, state: WorkloadState, precision: str) -> None:
        self.workload = workload
        self.model = model
        self.device = device
        self.state = state
        self.precision = precision
        self.autocast_type: Any = None  # In fp32 a small difference shows best, so autocast is the second choice.
        self.uses_other_generators = False

    def run_loss(self, samples: list[Any]) -> tuple[float, float]:
        """Returns the loss, and the weight that it is a mean over."""
        generators = state_of_other_generators()
        with preserve_random_state():
            with ConstantDraws():
                batch = to_device(collate_samples(self.workload, samples), self.device)
                with torch.autocast(self.device.type, self.autocast_type, enabled=self.autocast_type is not None):
                    loss, metrics = checks.parse_loss_result(self.workload.loss(self.model, batch))
            self.uses_other_generators |= state_of_other_generators() != generators
        return float(loss), float(metrics.get("weight", len(samples)))

    def read_numbers(self) -> dict[tuple[int, str], str]:
        """Returns each number and small tensor of the workload's state, by its owner and its name."""
        numbers = {}
        for owner in self.state.containers:
            for name, value in owner.items() if isinstance(owner, dict) else ():
                is_small = type(value) is torch.Tensor and value.numel() <= MAX_TENSOR_NUMEL and not value.is_sparse
                if is_small or isinstance(value, (int, float)):
                    numbers[id(owner), str(name)] = repr(value.tolist() if is_small else value)
        return numbers

    def find_side_effect(self, samples: list[Any]) -> Failure | None:
        """Looks for something that every call changes again. A cache, which only the first call fills, does no harm."""
        with self.state.preserve():
            ReadOnlyParameter.has_ignored_change = False
            first_loss, _ = self.run_loss(samples)
            buffers = {name: buffer.to("cpu", copy=True) for name, buffer in self.model.named_buffers()}
            numbers = self.read_numbers()
            second_loss, _ = self.run_loss(samples)
            for name, buffer in self.model.named_buffers():
                if name in buffers and not torch.equal(buffer.cpu(), buffers[name]):
                    return Failure("cannot_split", "each forward pass changes the buffer %1", name)
            if ReadOnlyParameter.has_ignored_change:
                return Failure("cannot_split", "each call of loss() changes a parameter, or gives it a hook")
            for key, value in self.read_numbers().items():
                if numbers.get(key) != value:
                    return Failure("cannot_split", "each call of loss() changes the variable %1", key[1])
        if not math.isfinite(first_loss):
            return Failure("cannot_test", "the loss of the samples that were tried isn't finite")
        if not self.is_close(first_loss, second_loss):
            return Failure("cannot_split", "loss() gives another result when it is called again for the same samples")
        return None

    def is_close(self, first: float, second: float) -> bool:
        types = {parameter.dtype for parameter in self.model.parameters() if parameter.is_floating_point()}
        types.add(self.autocast_type or torch.float32)
        tolerance = max(MIN_TOLERANCE, *(torch.finfo(dtype).eps for dtype in types))
        return math.isclose(first, second, rel_tol=tolerance, abs_tol=tolerance / 10)

    def find_obstacle(self, samples: list[Any]) -> Failure | None:
        if side_effect := self.find_side_effect(samples):
            return side_effect
        # Unequal parts also show a loss that is a mean over something else than it says.
        cut = max(len(samples) // 3, min(2, len(samples) // 2))
        results = []
        for part in (samples, samples[:cut], samples[cut:]):
            with self.state.preserve():
                results.append(self.run_loss(part))
        (whole, _), *parts = results
        total_weight = sum(weight for _, weight in parts)
        mean = sum(loss * weight for loss, weight in parts if weight) / total_weight if total_weight else whole
        if self.is_close(mean, whole):
            return None
        if self.uses_other_generators:
            return Failure("cannot_split", "loss() or collate() draws from random or NumPy, so it can't be compared")
        text = "loss() gives %1 for a few samples, but %2 as the mean over two parts of them"
        return Failure("cannot_split", text, f"{whole:.6g}", f"{mean:.6g}")

    def run(self, dataset: Any, indices: list[int], chunk_size: int) -> Failure | None:
        """Returns why these samples can't be trained in chunks of `chunk_size`, or None if they can."""
        gc.collect()  # A cycle of references may still hold a failed pass's tensors.
        count = min(len(indices), MAX_TESTED_SAMPLES, 2 * chunk_size)
        with contextlib.ExitStack() as stack:
            for context in (preserve_random_state(), torch.no_grad(), without_tf32(), read_only(self.state.parameters)):
                stack.enter_context(context)
            stack.enter_context(torch.compiler.set_stance("force_eager"))
            while True:
                try:
                    return self.find_obstacle(fetch_samples(dataset, indices[:count]))
                except Exception as error:
                    cause = f"{type(error).__name__}: {error}".splitlines()[0][:MAX_CAUSE_LENGTH].rstrip(".")
                if is_out_of_memory(cause) and count > 2:
                    count = max(2, count // 2)
                elif self.precision in AUTOCAST_TYPES and self.autocast_type is None:
                    self.autocast_type = AUTOCAST_TYPES[self.precision]
                else:
                    return Failure("cannot_test", "loss() failed when it was tried without gradients (%1)", cause)
