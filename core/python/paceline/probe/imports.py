"""Acts on a module once the script has imported it, so the order of the script's own imports stays as it is."""

from __future__ import annotations

import functools
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any


class Finder:
    def __init__(self) -> None:
        self.actions: dict[str, list[Callable[[Any], None]]] = defaultdict(list)
        self.finding: set[str] = set()

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.actions or name in self.finding:
            return None
        self.finding.add(name)
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.finding.remove(name)
        loader: Any = spec and spec.loader
        if loader is None:
            return spec
        execute = loader.exec_module

        def execute_and_act(module: Any) -> None:
            execute(module)
            for action in self.actions.pop(module.__name__, []):
                action(module)

        loader.exec_module = execute_and_act
        return spec


finder = Finder()


def after_import(name: str, action: Callable[[Any], None]) -> None:
    if name in sys.modules:
        action(sys.modules[name])
        return
    if finder not in sys.meta_path:
        sys.meta_path.insert(0, finder)
    finder.actions[name].append(action)


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """`around` gets the original, and then its arguments."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        return around(original, *args, **kwargs)

    setattr(owner, name, call)
