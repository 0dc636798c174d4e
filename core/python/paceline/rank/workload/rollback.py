"""Undoes the side effects of calls to the workload's code that a plain training loop would not make.

There are two such calls: the validation batch that is tried at launch, and the loss() that gives val_loss when the
workload also has evaluate(). A breadth-first search from the workload and the model finds the mutable objects of the
user's project. Their contents are copied before the call, and put back after it.

Undoing only a part would do harm. Say that a helper registers a hook and notes that it has done so: if only the hook
were removed, it would never be registered again.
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

import paceline
from paceline.rank.workload.model_changes import hook_tables

MUTABLE_COLLECTIONS = (list, dict, set, OrderedDict, defaultdict, deque)
COLLECTIONS = (*MUTABLE_COLLECTIONS, tuple)
# Anything larger is taken to be data, and is not copied.
MAX_COLLECTION_LENGTH = 2000
MAX_TENSOR_NUMEL = 4096
MAX_BUFFER_NUMEL = 1 << 20
MAX_SEARCHED_OBJECTS = 200_000


@functools.lru_cache(maxsize=None)
def is_in_project(module_name: str) -> bool:
    """Whether a Python module is the user's own code, which lies in the rank's working folder."""
    file = getattr(sys.modules.get(module_name), "__file__", None)
    return isinstance(file, str) and os.path.realpath(file).startswith(os.getcwd() + os.sep)


def referents(value: Any) -> list[Any]:
    """Returns the objects that the search goes on to from `value`."""
    if type(value) in COLLECTIONS:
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
        with contextlib.suppress(ValueError):  # The closure's variable has no value yet.
            return [value.cell_contents]
    # A library's other objects, such as a logger, may be in use elsewhere, so they are left alone.
    if isinstance(value, (torch.nn.Module, SimpleNamespace)) or is_in_project(type(value).__module__):
        return [getattr(value, "__dict__", None), type(value)]
    return []


def reachable_objects(roots: list[Any]) -> Iterator[Any]:
    seen = {id(vars(sys.modules["builtins"]))}  # Every module's globals lead to the builtins, which are not the user's.
    to_visit = deque(roots)
    while to_visit and len(seen) < MAX_SEARCHED_OBJECTS:
        value = to_visit.popleft()
        is_data = type(value) in COLLECTIONS and len(value) > MAX_COLLECTION_LENGTH
        if is_data or id(value) in seen:
            continue
        seen.add(id(value))
        yield value
        to_visit += referents(value)


def is_container(value: Any) -> bool:
    """Whether `value` is a mutable collection, one of the project's classes, or a closure's variable with a value."""
    if isinstance(value, type):
        return is_in_project(value.__module__)
    if isinstance(value, CellType):
        return bool(referents(value))
    return type(value) in MUTABLE_COLLECTIONS


def copy_contents(container: Any) -> Any:
    if isinstance(container, type):
        return dict(vars(container))
    if isinstance(container, CellType):
        return container.cell_contents
    return copy.copy(container)


def restore_contents(container: Any, contents: Any) -> None:
    """Puts the contents back in place, so that all references to the container stay valid."""
    if isinstance(container, type):
        for name in vars(container).keys() - contents.keys():
            delattr(container, name)
        for name, value in contents.items():
            if vars(container).get(name) is not value:
                setattr(container, name, value)
    elif isinstance(container, CellType):
        container.cell_contents = contents
    elif isinstance(container, dict):
        for key in container.keys() - contents.keys():
            del container[key]
        container.update(contents)
    elif isinstance(container, set):
        container.clear()
        container.update(contents)
    else:
        container.clear()
        container.extend(contents)


def has_same_bytes(first: Any, second: Any) -> bool:
    return bool(torch.equal(first.flatten().view(torch.uint8), second.flatten().view(torch.uint8)))


class WorkloadState:
    """The mutable state that can be reached from a workload and its model, apart from the parameters' values.

    That is their attributes, the attributes of helper objects and classes, global variables, closures, buffers, small
    tensors, and the parameters' hooks and requires_grad. Whatever exceeds the MAX_ limits above is not restored, and no
    warning says so.
    """

    def __init__(self, workload: Any, model: Any, param_groups: list[dict[str, Any]]) -> None:
        self.model = model
        self.parameters = list(model.parameters())
        self.containers: list[Any] = []
        self.tensors: list[Any] = []
        for value in reachable_objects([workload, model, param_groups]):
            if is_container(value):
                self.containers.append(value)
            elif type(value) is torch.Tensor and value.layout == torch.strided and value.numel() <= MAX_TENSOR_NUMEL:
                self.tensors.append(value)

    @contextlib.contextmanager
    def preserve(self) -> Iterator[None]:
        """Undoes what the block does to this state."""
        hooks = [table for parameter in self.parameters for table in hook_tables(parameter)]
        saved_containers = [(container, copy_contents(container)) for container in (*self.containers, *hooks)]
        saved_flags = [parameter.requires_grad for parameter in self.parameters]
        buffers = [buffer for buffer in self.model.buffers() if buffer.numel() <= MAX_BUFFER_NUMEL]
        saved_tensors = [
            (tensor.data, tensor.data.clone())
            for tensor in {*self.tensors, *buffers}
            if tensor.is_contiguous() and not tensor.is_inference()
        ]
        try:
            yield
        finally:
            for parameter, flag in zip(self.parameters, saved_flags):
                parameter.requires_grad = flag
                # This empties the hook dicts that the block has created. The next loop refills the older ones.
                for table in hook_tables(parameter):
                    table.clear()
            for container, contents in saved_containers:
                restore_contents(container, contents)
            for tensor, values in saved_tensors:
                # A tensor may be a view of a file that is mapped read-only, so only a changed one is written to.
                if not has_same_bytes(tensor, values):
                    tensor.copy_(values)


@contextlib.contextmanager
def preserve_weights(parameters: list[Any]) -> Iterator[None]:
    """Undoes what the block does to the parameters' values.

    The values of frozen parameters are not copied, as they may be most of a large model. For those, only an assignment
    to `data` is undone.
    """
    saved = []
    for parameter in parameters:
        values = parameter.data.to("cpu", copy=True) if parameter.requires_grad else None
        saved.append((parameter, parameter.data, values))
    try:
        yield
    finally:
        for parameter, data, values in saved:
            parameter.data = data
            if values is not None and not torch.equal(data.cpu(), values):
                data.copy_(values)


@contextlib.contextmanager
def ignore_mode_changes() -> Iterator[None]:
    """Within the block, train() and eval() have no effect on any module."""
    original_train = torch.nn.Module.train
    torch.nn.Module.train = lambda module, mode=True: module
    try:
        yield
    finally:
        torch.nn.Module.train = original_train


@contextlib.contextmanager
def dry_run() -> Iterator[None]:
    """Within the block, the workload's code can't end the run, or log a text or an image."""
    was_dry_run = paceline._is_dry_run
    paceline._is_dry_run = True
    try:
        yield
    finally:
        paceline._is_dry_run = was_dry_run
