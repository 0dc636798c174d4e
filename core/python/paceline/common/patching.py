"""Tools for patching a library: after_import() waits until the user's code imports it, and wrap() wraps a function.

Paceline doesn't import a library itself, because that would change the order of the script's imports. A script may
set environment variables before it imports PyTorch, for example.
"""

from __future__ import annotations

import functools
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any


class PostImportFinder:
    """A finder for sys.meta_path. It lets the other finders find a module, and runs callbacks once that has loaded."""

    def __init__(self) -> None:
        self.callbacks: dict[str, list[Callable[[Any], None]]] = defaultdict(list)
        self.being_found: set[str] = set()  # importlib.util.find_spec() asks this finder again, which must then pass.

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.callbacks or name in self.being_found:
            return None
        self.being_found.add(name)
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.being_found.remove(name)
        if spec is None or spec.loader is None:
            return spec
        loader: Any = spec.loader
        original_exec_module = loader.exec_module

        def exec_module(module: Any) -> None:
            original_exec_module(module)
            for callback in self.callbacks.pop(module.__name__, []):
                callback(module)

        loader.exec_module = exec_module
        return spec


finder = PostImportFinder()


def after_import(name: str, callback: Callable[[Any], None]) -> None:
    """Calls `callback` with the module as soon as it has been imported, which may be at once."""
    if name in sys.modules:
        callback(sys.modules[name])
        return
    if finder not in sys.meta_path:
        sys.meta_path.insert(0, finder)
    finder.callbacks[name].append(callback)


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """Replaces the function `owner.name`, so that each call of it becomes around(original, *args, **kwargs)."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        return around(original, *args, **kwargs)

    setattr(owner, name, call)
