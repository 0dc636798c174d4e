"""Imports the project's packages from the run's copy, wherever the host's environment has them installed."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, ModuleSpec, PathFinder
from importlib.util import spec_from_file_location


class CopyFinder:
    """Comes before the path, and before the finders of editable installs."""

    def __init__(self, work: str, modules: dict[str, str]) -> None:
        self.work = os.path.realpath(work)
        self.modules = modules
        self.installed: dict[str, list[str]] = {}  # The folders in which the host has each package.

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return self.find_extension(name, path)
        place = os.path.join(self.work, self.modules[name])
        # A module beside the script comes first, as it does for plain Python.
        in_copy = [folder for folder in path or sys.path if f"{os.path.realpath(folder)}/".startswith(self.work + "/")]
        if (nearer := PathFinder.find_spec(name, in_copy)) and nearer.origin:
            return nearer
        if os.path.isfile(place):
            return spec_from_file_location(name, place)
        self.installed[name] = self.installed_folders(name, path)
        if os.path.isfile(f"{place}/__init__.py"):
            return spec_from_file_location(name, f"{place}/__init__.py", submodule_search_locations=[place])
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [place, *self.installed[name]]
        return namespace

    def installed_folders(self, name: str, path: Sequence[str] | None) -> list[str]:
        for finder in sys.meta_path:
            if finder is not self and hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path)):
                return list(spec.submodule_search_locations or [])
        return []

    def find_extension(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """A compiled module is built for its host and is seldom copied, so that of the host's install stands in."""
        package = next((package for package in self.installed if name.startswith(package + ".")), None)
        if package is None or PathFinder.find_spec(name, path):
            return None
        between = name.split(".")[package.count(".") + 1 : -1]
        for folder in self.installed[package]:
            finder = FileFinder(os.path.join(folder, *between), (ExtensionFileLoader, EXTENSION_SUFFIXES))
            if (spec := finder.find_spec(name)) and spec.origin:
                return spec
        return None


def install(work: str, modules: dict[str, str]) -> None:
    if modules:
        sys.meta_path.insert(0, CopyFinder(work, modules))
