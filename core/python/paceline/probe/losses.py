"""Makes one loss of the backward passes that an optimiser's step accumulates.

The result is the loss of the whole accumulated batch. So micro-batch losses that were scaled to add up are summed, and
others are averaged. The last few nodes of a loss's autograd graph show how it was scaled.
"""

from __future__ import annotations

import itertools
import math
import operator
import sys
from typing import Any, NamedTuple

from paceline.probe.batches import Use

SCALING_NODES = {"DivBackward0", "DivBackward1", "MulBackward0", "MulBackward1"}
TERM_NODES = {"AddBackward0", "SubBackward0", "MeanBackward0"}
LAST_NODES = SCALING_NODES | TERM_NODES
REDUCTION_SUM = 2  # PyTorch's at::Reduction::Sum.
LONGEST_CHAIN = 6


class Scaling(NamedTuple):
    divisors: tuple[float, ...] = ()  # The plain numbers that the loss was divided by, from the last to the first.
    ends_in_division: bool = False
    counts: tuple[Any, ...] = ()  # The tensors that it was divided by, such as a number of tokens.
    summed_shape: tuple[int, ...] | None = None  # Set if it was a sum before all that.


UNSCALED = Scaling()


class Piece:
    """One backward pass."""

    __slots__ = ("batch", "reached", "scaling", "use", "value")

    def __init__(self, value: Any, scaling: Scaling, use: Use) -> None:
        self.value = value
        self.scaling = scaling
        self.use = use
        self.batch = 0  # Passes on the same samples have the same number.
        self.reached: list[Any] = []  # The optimisers whose parameters are known to have got its gradients.


def scaling_of(node: Any) -> Scaling:
    """`node` is one of the LAST_NODES."""
    if type(node).__name__ in TERM_NODES:
        return scaling_of_first_term(node)
    divisors: list[float] = []
    counts = []
    ends_in_division = False
    for _ in range(LONGEST_CHAIN):
        name = type(node).__name__
        inputs = [source for source, _ in node.next_functions if source] if name in SCALING_NODES else []
        if len(inputs) != 1:
            break
        divides = name.startswith("Div")
        is_first = node.next_functions[0][0] is not None
        if divides and not is_first:
            break
        other = node._saved_other if is_first else node._saved_self
        if divides and hasattr(other, "data_ptr"):
            counts.append(other)
        # A value on a GPU is not read, since that would wait for the device.
        if isinstance(other, (int, float)) or (getattr(other, "is_cpu", False) and other.numel() == 1):
            factor = float(other)
            if factor not in (0, 1):
                ends_in_division = ends_in_division or (divides and not divisors)
                divisors.append(factor if divides else 1 / factor)
        node = inputs[0]
    return Scaling(tuple(divisors), ends_in_division, tuple(counts), summed_shape_of(node))


def scaling_of_first_term(node: Any) -> Scaling:
    """For `loss / 4 + penalty` or `(losses / 4).mean()`. A factor, as in `0.25 * a + b`, only weights its term."""
    for _ in range(LONGEST_CHAIN):
        if type(node).__name__ in TERM_NODES:
            node = next(source for source, _ in node.next_functions if source)
    if not type(node).__name__.startswith("Div"):
        return UNSCALED
    scaling = scaling_of(node)
    return scaling._replace(ends_in_division=False) if scaling.ends_in_division or scaling.counts else UNSCALED


def was_number(tensor: Any) -> bool:
    """Autograd keeps a Python number as a tensor, which unlike any other never widens a narrow type."""
    torch = sys.modules["torch"]
    narrow = {torch.int64: torch.int8, torch.float64: torch.float16}.get(tensor.dtype)
    return narrow is not None and torch.result_type(tensor, torch.empty((), dtype=narrow)) == narrow


def summed_shape_of(node: Any) -> tuple[int, ...] | None:
    if not type(node).__name__.startswith("SumBackward") and getattr(node, "_saved_reduction", 0) != REDUCTION_SUM:
        return None
    source, index = node.next_functions[0]
    inputs = getattr(source, "_input_metadata", None)
    return tuple(inputs[index].shape) if inputs and not inputs[index].is_nested_tensor else ()


def is_near(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-4)


def shares_a_count(pieces: list[Piece]) -> bool:
    """Whether each is a sum that was divided by the tokens or samples of all of them together."""
    scalings = [piece.scaling for piece in pieces]
    if all(scaling.counts for scaling in scalings) and len({one.counts[-1].data_ptr() for one in scalings}) == 1:
        return True
    if any(not one.divisors or one.summed_shape is None or not all(map(was_number, one.counts)) for one in scalings):
        return False
    count = scalings[0].divisors[-1]
    own_counts = [pieces[0].use.samples, *itertools.accumulate(scalings[0].summed_shape or (), operator.mul)]
    return all(scaling.divisors[-1] == count for scaling in scalings) and count not in own_counts


class Accumulation:
    """Combines one optimiser's losses. It remembers the length of a full group, for an epoch's short last one."""

    def __init__(self) -> None:
        self.length = 0.0
        self.shares_count = False

    def factor_for(self, pieces: list[Piece]) -> float:
        """What the sum of the pieces' values is to be multiplied by."""
        # Several backward passes on the same samples, as for a GAN's real and fake images, are terms of one loss.
        batches = [next(terms) for _, terms in itertools.groupby(pieces, operator.attrgetter("batch"))]
        count = len(batches)
        lasts = [piece.scaling.divisors[0] if piece.scaling.divisors else 1 for piece in batches]
        is_even = all(is_near(last, lasts[0]) for last in lasts)
        if count > 1:
            only_by_length = len(batches[0].scaling.divisors) == 1 and lasts[0] in (count, self.length)
            self.shares_count = not only_by_length and shares_a_count(batches)
        if self.shares_count:
            return 1
        if is_even and is_near(lasts[0], self.length):
            return self.length / count
        if count == 1:
            return 1
        if is_near(sum(1 / last for last in lasts), 1):
            self.length = count if is_even else self.length
            return 1
        if is_near(sum(1 / math.prod(piece.scaling.divisors) for piece in batches), 1):  # A weighted mean.
            return 1
        if is_even and any(is_near(divisor, count) for divisor in batches[0].scaling.divisors):
            return 1
        scaling = batches[0].scaling
        was_mean = scaling.summed_shape is None or len(scaling.divisors) > 1
        if is_even and was_mean and scaling.ends_in_division and lasts[0] > count and lasts[0] % 1 == 0:
            return lasts[0] / count  # A group that is short before any was full.
        return 1 / count
