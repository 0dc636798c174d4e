"""Undoes what a workload's code does in a call that a plain loop would not make.

There are two such calls: the validation batch that is tried at launch, and loss() on a validation batch beside
evaluate(). Both sides of a change must be undone. Say that a helper registers a hook and notes that it has: if only the
hook were removed, it would never be registered again.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import os
import sys
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterator
from types import CellType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import torch

from paceline.rank.workload.model_changes import hook_tables

CONTAINERS = (list, dict, set, OrderedDict, defaultdict, deque)
# Anything larger is taken for data.
LARGEST_CONTAINER = 2000
LARGEST_TENSOR = 4096
LARGEST_BUFFER = 1 << 20
MOST_OBJECTS = 200_000


@functools.lru_cache(maxsize=None)
def is_in_project(module_name: str) -> bool:
    file = getattr(sys.modules.get(module_name), "__file__", None)
    return isinstance(file, str) and os.path.realpath(file).startswith(os.getcwd() + os.sep)


def is_followed(value: Any) -> bool:
    """The project's own objects, and modules. A library's other objects, such as a logger, may be in use elsewhere."""
    return isinstance(value, (torch.nn.Module, SimpleNamespace)) or is_in_project(type(value).__module__)


def referents(value: Any) -> list[Any]:
    if type(value) in (*CONTAINERS, tuple):
        return list(value.values() if isinstance(value, dict) else value)
    if isinstance(value, type):
        return [*vars(value).values(), *value.__bases__] if is_in_project(value.__module__) else []
    if isinstance(value, ModuleType):
        return [vars(value)] if is_in_project(value.__name__) else []
    if isinstance(value, FunctionType):
        return [value.__globals__, vars(value), value.__closure__] if is_in_project(value.__module__) else []
    if isinstance(value, MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, CellType):
        with contextlib.suppress(ValueError):  # It is empty.
            return [value.cell_contents]
    return [getattr(value, "__dict__", None), type(value)] if is_followed(value) else []


def reachable(roots: list[Any]) -> Iterator[Any]:
    seen, waiting = {id(vars(sys.modules["builtins"]))}, deque(roots)
    while waiting and len(seen) < MOST_OBJECTS:
        value = waiting.popleft()
        if id(value) in seen or (type(value) in (*CONTAINERS, tuple) and len(value) > LARGEST_CONTAINER):
            continue
        seen.add(id(value))
        yield value
        waiting += referents(value)


def restore(container: Any, before: Any) -> None:
    if isinstance(container, type):
        for name in vars(container).keys() - before.keys():
            delattr(container, name)
        for name, value in before.items():
            if vars(container).get(name) is not value:
                setattr(container, name, value)
    elif isinstance(container, CellType):
        container.cell_contents = before
    elif isinstance(container, dict):
        for key in container.keys() - before.keys():
            del container[key]
        container.update(before)
    else:
        container.clear()
        (container.update if isinstance(container, set) else container.extend)(before)


def contents(container: Any) -> Any:
    if isinstance(container, type):
        return dict(vars(container))
    return container.cell_contents if isinstance(container, CellType) else copy.copy(container)


class WorkloadState:
    """All that can be reached from a workload and its model, apart from the parameters' values.

    That is their attributes, those of helper objects and of classes, global variables, closures, buffers, small
    tensors, and the parameters' hooks and requires_grad.
    """

    def __init__(self, workload: Any, model: Any, optimizer_groups: list[dict[str, Any]]) -> None:
        self.model = model
        self.parameters = list(model.parameters())
        self.containers: list[Any] = []
        self.tensors: list[Any] = []
        for value in reachable([workload, model, optimizer_groups]):
            is_class = isinstance(value, type) and is_in_project(value.__module__)
            if type(value) in CONTAINERS or is_class or (isinstance(value, CellType) and referents(value)):
                self.containers.append(value)
            elif type(value) is torch.Tensor and value.layout == torch.strided and value.numel() <= LARGEST_TENSOR:
                self.tensors.append(value)

    @contextlib.contextmanager
    def kept(self) -> Iterator[None]:
        hooks = [table for parameter in self.parameters for table in hook_tables(parameter)]
        saved = [(container, contents(container)) for container in (*self.containers, *hooks)]
        flags = [parameter.requires_grad for parameter in self.parameters]
        tensors = {*self.tensors, *(buffer for buffer in self.model.buffers() if buffer.numel() <= LARGEST_BUFFER)}
        values = [(one.data, one.data.clone()) for one in tensors if one.is_contiguous() and not one.is_inference()]
        try:
            yield
        finally:
            for parameter, flag in zip(self.parameters, flags):
                parameter.requires_grad = flag
                for table in hook_tables(parameter):
                    table.clear()
            for container, before in saved:
                restore(container, before)
            for tensor, before in values:
                # A tensor may be a view of a file that is mapped read-only, so only a changed one is written to.
                if not torch.equal(tensor.flatten().view(torch.uint8), before.flatten().view(torch.uint8)):
                    tensor.copy_(before)


@contextlib.contextmanager
def weights_kept(parameters: list[Any]) -> Iterator[None]:
    """It keeps no values of frozen parameters, as they may be most of a large model."""
    saved = [(one, one.data, one.data.to("cpu", copy=True) if one.requires_grad else None) for one in parameters]
    yield
    for parameter, storage, values in saved:
        parameter.data = storage
        if values is not None and not torch.equal(storage.cpu(), values):
            storage.copy_(values)


@contextlib.contextmanager
def modes_fixed() -> Iterator[None]:
    """No module's train() has an effect meanwhile."""
    train = torch.nn.Module.train
    torch.nn.Module.train = lambda module, mode=True: module
    try:
        yield
    finally:
        torch.nn.Module.train = train
