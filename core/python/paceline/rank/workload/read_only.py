"""Shields parameters and buffers from changes by the workload's code.

Every stage of a pipeline runs the workload's loss(), which may go through all the model's parameters to clip them or to
give them hooks. Each stage must do that only to its own parameters, so the others are made to ignore it.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import torch

IN_PLACE_OPERATORS = ("__setitem__", "__iadd__", "__isub__", "__imul__", "__itruediv__", "__idiv__")
HOOK_METHODS = ("register_hook", "register_post_accumulate_grad_hook")


def placeholder_like(tensor: Any, device: Any) -> Any:
    """Returns a stand-in for a tensor that another rank holds. It has the same shape, but only one value in memory.

    The model's schema needs the shape, and so does an optimizer() that groups parameters by it. The value is NaN, so
    that code which reads it is noticed.
    """
    value = torch.nan if tensor.is_floating_point() else 0
    return torch.full((), value, dtype=tensor.dtype, device=device).expand(tensor.shape)


def modifies_first_argument(function: Callable[..., Any]) -> bool:
    """Whether a function that __torch_function__ receives works in place, or assigns to `tensor.data`."""
    name = function.__name__
    if name == "__set__":
        descriptor = getattr(function, "__self__", None)
        return getattr(descriptor, "__name__", "") == "data"
    is_in_place_method = name.endswith("_") and not name.endswith("__") and name != "requires_grad_"
    return is_in_place_method or name in IN_PLACE_OPERATORS


class ReadOnlyParameter(torch.nn.Parameter):  # type: ignore[misc]
    """A parameter that silently ignores new values and new hooks. Its requires_grad can still be set."""

    has_ignored_change: ClassVar[bool] = False  # Any instance sets it. Whoever reads it resets it beforehand.

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        kwargs = kwargs or {}
        target = args[0] if args else kwargs.get("tensor")
        if isinstance(target, (list, tuple)) and target:  # Functions such as torch._foreach_add_() take a list.
            target = target[0]
        is_read_only = isinstance(target, cls)
        if is_read_only and function.__name__ in HOOK_METHODS:
            cls.has_ignored_change = True
            # The caller expects a handle, so the hook goes on a tensor that nothing uses.
            return function(torch.zeros((), requires_grad=True), *args[1:], **kwargs)
        if is_read_only and modifies_first_argument(function):
            cls.has_ignored_change = True
            return target
        with torch._C.DisableTorchFunctionSubclass():
            result = function(*args, **kwargs)
            # A view of the parameter must ignore changes too, as in weight.data[0].zero_().
            if is_read_only and type(result) is torch.Tensor and torch._C._is_alias_of(result, target):
                result.__class__ = cls
        return result


@contextlib.contextmanager
def read_only(parameters: list[Any]) -> Iterator[None]:
    """Turns the parameters into ReadOnlyParameters within the block. Subclasses of Parameter are left as they are."""
    plain = [parameter for parameter in parameters if type(parameter) is torch.nn.Parameter]
    for parameter in plain:
        parameter.__class__ = ReadOnlyParameter
    try:
        yield
    finally:
        for parameter in plain:
            parameter.__class__ = torch.nn.Parameter


@contextlib.contextmanager
def use_buffer_copies(modules: list[Any], copies: dict[Any, dict[str, Any]]) -> Iterator[None]:
    """Gives the modules copies of their buffers within the block. The copies stay in `copies` for the next time."""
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
