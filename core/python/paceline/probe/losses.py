"""Combines the losses of the backward passes that one optimiser step accumulates into a single loss.

The result should be the loss of the whole accumulated batch. Some scripts call `(loss / 4).backward()` four times, and
those losses must be summed. Others don't scale their losses, which must then be averaged. A script doesn't say which it
does, but the last few nodes of a loss's autograd graph show how the loss was scaled.
"""

from __future__ import annotations

import itertools
import math
import operator
import sys
from typing import Any, NamedTuple

from paceline.probe.batches import BatchUse

# These are the class names of autograd nodes.
SCALING_NODES = {"DivBackward0", "DivBackward1", "MulBackward0", "MulBackward1"}
COMBINING_NODES = {"AddBackward0", "SubBackward0", "MeanBackward0"}
INSPECTED_NODES = SCALING_NODES | COMBINING_NODES
MAX_INSPECTED_DEPTH = 6
REDUCTION_SUM = 2  # PyTorch's at::Reduction::Sum.


class Scaling(NamedTuple):
    """How a loss was scaled just before its backward pass."""

    # The numbers that the loss was divided by, the last operation first. A multiplication by x counts as 1 / x.
    divisors: tuple[float, ...] = ()
    ends_in_division: bool = False
    divisor_tensors: tuple[Any, ...] = ()  # The tensors that it was divided by, such as a number of tokens.
    summed_shape: tuple[int, ...] | None = None  # If it was a sum before all that, the shape that was summed over.


UNSCALED = Scaling()


class BackwardPass:
    """One call of backward(), with its loss and its samples."""

    __slots__ = ("batch_number", "loss", "reached_optimizers", "scaling", "use")

    def __init__(self, use: BatchUse) -> None:
        self.use = use
        self.loss: Any = None  # A float, a tensor on a GPU, or None if backward() was called on no scalar.
        self.scaling = UNSCALED
        self.batch_number = 0  # Passes on the same samples have the same number.
        self.reached_optimizers: list[Any] = []  # The TrackedOptimizers whose gradients it is known to have changed.


def read_scaling(node: Any) -> Scaling:
    """Walks back from a loss's grad_fn, which is one of the INSPECTED_NODES, through its divisions and products."""
    if type(node).__name__ in COMBINING_NODES:
        return read_scaling_of_first_term(node)
    divisors: list[float] = []
    divisor_tensors = []
    ends_in_division = False
    for _ in range(MAX_INSPECTED_DEPTH):
        name = type(node).__name__
        if name not in SCALING_NODES:
            break
        sources = [source for source, _ in node.next_functions if source]
        if len(sources) != 1:  # Both operands need a gradient, so neither is a constant.
            break
        is_division = name.startswith("Div")
        loss_is_left_operand = node.next_functions[0][0] is not None
        if is_division and not loss_is_left_operand:
            break
        constant = node._saved_other if loss_is_left_operand else node._saved_self
        if is_division and hasattr(constant, "data_ptr"):
            divisor_tensors.append(constant)
        # A value on a GPU is not read, since that would wait for the device.
        is_readable = isinstance(constant, (int, float)) or (
            getattr(constant, "is_cpu", False) and constant.numel() == 1
        )
        value = float(constant) if is_readable else 1
        if value not in (0, 1):
            if is_division and not divisors:
                ends_in_division = True
            divisors.append(value if is_division else 1 / value)
        node = sources[0]
    return Scaling(tuple(divisors), ends_in_division, tuple(divisor_tensors), read_summed_shape(node))


def read_scaling_of_first_term(node: Any) -> Scaling:
    """Handles `loss / 4 + penalty` and `(losses / 4).mean()`. A factor, as in `0.25 * a + b`, only weights its term."""
    for _ in range(MAX_INSPECTED_DEPTH):
        if type(node).__name__ in COMBINING_NODES:
            node = next(source for source, _ in node.next_functions if source)
    if not type(node).__name__.startswith("Div"):
        return UNSCALED
    scaling = read_scaling(node)
    if scaling.ends_in_division or scaling.divisor_tensors:
        return scaling._replace(ends_in_division=False)
    return UNSCALED


def read_summed_shape(node: Any) -> tuple[int, ...] | None:
    """Returns the shape that `node` sums over, () if that is unknown, or None if the node is no sum."""
    is_sum = type(node).__name__.startswith("SumBackward") or getattr(node, "_saved_reduction", 0) == REDUCTION_SUM
    if not is_sum:
        return None
    source, index = node.next_functions[0]
    metadata = getattr(source, "_input_metadata", None)
    if not metadata or metadata[index].is_nested_tensor:
        return ()
    return tuple(metadata[index].shape)


def was_python_number(tensor: Any) -> bool:
    """Whether the tensor is a Python number that autograd has saved.

    Unlike a real tensor, such a number never promotes a narrower dtype.
    """
    torch = sys.modules["torch"]
    narrow_dtype = {torch.int64: torch.int8, torch.float64: torch.float16}.get(tensor.dtype)
    return narrow_dtype is not None and torch.result_type(tensor, torch.empty((), dtype=narrow_dtype)) == narrow_dtype


def is_close(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-4)


def is_sum_divided_by_numbers(scaling: Scaling) -> bool:
    if not scaling.divisors or scaling.summed_shape is None:
        return False
    return all(was_python_number(tensor) for tensor in scaling.divisor_tensors)


def are_divided_by_total(passes: list[BackwardPass]) -> bool:
    """Whether each loss is a sum that was divided by the number of tokens or samples in all the passes together."""
    scalings = [backward_pass.scaling for backward_pass in passes]
    if all(scaling.divisor_tensors for scaling in scalings):
        addresses = {scaling.divisor_tensors[-1].data_ptr() for scaling in scalings}
        if len(addresses) == 1:
            return True
    if not all(is_sum_divided_by_numbers(scaling) for scaling in scalings):
        return False
    total = scalings[0].divisors[-1]
    # Dividing by one of these would merely be the mean over a single pass.
    counts_of_one_pass = [passes[0].use.samples, *itertools.accumulate(scalings[0].summed_shape or (), operator.mul)]
    return all(scaling.divisors[-1] == total for scaling in scalings) and total not in counts_of_one_pass


class Accumulation:
    """Combines one optimiser's losses, and remembers the script's habits for an epoch's short last step."""

    def __init__(self) -> None:
        self.full_length = 0.0  # The N of a script that accumulates N passes of `loss / N`, or 0 if none was seen.
        self.divides_by_total = False

    def loss_factor(self, all_passes: list[BackwardPass]) -> float:
        """Returns the factor that turns the sum of the passes' losses into the step's loss."""
        # Several passes on the same samples, as for a GAN's real and fake images, are terms of one loss.
        passes = [next(terms) for _, terms in itertools.groupby(all_passes, operator.attrgetter("batch_number"))]
        count = len(passes)
        scalings = [backward_pass.scaling for backward_pass in passes]
        last_divisors = [scaling.divisors[0] if scaling.divisors else 1 for scaling in scalings]
        scaling = scalings[0]
        divisor = last_divisors[0]
        has_common_divisor = all(is_close(other, divisor) for other in last_divisors)
        if count > 1:
            is_divided_only_by_length = len(scaling.divisors) == 1 and divisor in (count, self.full_length)
            self.divides_by_total = not is_divided_only_by_length and are_divided_by_total(passes)
        if self.divides_by_total:
            return 1
        # The script divides by N as before. If this step has fewer than N passes, the factor makes up for that.
        if has_common_divisor and is_close(divisor, self.full_length):
            return self.full_length / count
        if count == 1:
            return 1
        # The passes' weights add up to 1, as with `loss / N`.
        if is_close(sum(1 / other for other in last_divisors), 1):
            if has_common_divisor:
                self.full_length = count
            return 1
        # It is a weighted mean, as with `loss * samples / total`.
        if is_close(sum(1 / math.prod(other.divisors) for other in scalings), 1):
            return 1
        # The script divides by N, and scales by something else too.
        if has_common_divisor and any(is_close(other, count) for other in scaling.divisors):
            return 1
        # The script divides by a whole number above the count, so the step is short before any step was full.
        was_mean = scaling.summed_shape is None or len(scaling.divisors) > 1
        if has_common_divisor and was_mean and scaling.ends_in_division and divisor > count and divisor % 1 == 0:
            return divisor / count
        return 1 / count
