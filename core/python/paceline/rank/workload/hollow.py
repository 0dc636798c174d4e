"""Parameters and buffers that the workload's code must not change.

Every stage of a pipeline runs that code, which may go through all the model's parameters to clip them, or to give them
hooks. Each stage does that to its own, and on the others it has no effect.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import torch

IN_PLACE_OPERATORS = ("__setitem__", "__iadd__", "__isub__", "__imul__", "__itruediv__", "__idiv__")
HOOKS = ("register_hook", "register_post_accumulate_grad_hook")


def hollow(tensor: Any, device: Any) -> Any:
    """The same shape, for the schema and for optimisers that group by it, with one value in memory. It is NaN, so that
    reading it doesn't go unnoticed."""
    value = torch.nan if tensor.is_floating_point() else 0
    return torch.full((), value, dtype=tensor.dtype, device=device).expand(tensor.shape)


class Unchangeable(torch.nn.Parameter):  # type: ignore[misc]
    """A parameter that ignores new values and hooks. Its requires_grad can still be set."""

    has_ignored_change: ClassVar[bool] = False

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        target = args[0] if args else kwargs.get("tensor")
        target = target[0] if isinstance(target, (list, tuple)) and target else target  # As in _foreach_add_().
        name = function.__name__
        attribute = getattr(getattr(function, "__self__", None), "__name__", "")
        is_in_place = name in IN_PLACE_OPERATORS or (name[-1] == "_" and name[-2] != "_" and name != "requires_grad_")
        if isinstance(target, cls) and (is_in_place or name in HOOKS or (name, attribute) == ("__set__", "data")):
            cls.has_ignored_change = True
            return function(torch.zeros((), requires_grad=True), *args[1:], **kwargs) if name in HOOKS else target
        with torch._C.DisableTorchFunctionSubclass():
            result = function(*args, **kwargs)
            # What shares the parameter's memory must ignore changes too, as in weight.data[0].zero_().
            if isinstance(target, cls) and type(result) is torch.Tensor and torch._C._is_alias_of(result, target):
                result.__class__ = cls
        return result


@contextlib.contextmanager
def buffers_copied(modules: list[Any], copies: dict[Any, dict[str, Any]]) -> Iterator[None]:
    """Meanwhile the modules have copies of their buffers, which stay in `copies` for the next time."""
    originals = {module: module._buffers for module in modules if module._buffers}
    for module, buffers in originals.items():
        if module not in copies:
            copies[module] = {name: None if buffer is None else buffer.clone() for name, buffer in buffers.items()}
        vars(module)["_buffers"] = copies[module]
    try:
        yield
    finally:
        for module, buffers in originals.items():
            vars(module)["_buffers"] = buffers


@contextlib.contextmanager
def unchangeable(parameters: list[Any]) -> Iterator[None]:
    plain = [parameter for parameter in parameters if type(parameter) is torch.nn.Parameter]
    for parameter in plain:
        parameter.__class__ = Unchangeable
    try:
        yield
    finally:
        for parameter in plain:
            parameter.__class__ = torch.nn.Parameter
