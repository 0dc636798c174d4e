"""Imports the project's packages from the run's copy of the code, even if the host has them installed elsewhere.

With `pip install -e .`, say, a host would otherwise run its own version of the code, and not the one that was launched.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, ModuleSpec, PathFinder
from importlib.util import spec_from_file_location


class ProjectFinder:
    """A finder for the front of sys.meta_path, where it comes before sys.path and the finders of editable installs.

    `modules` maps the name of each redirected module or package to its path within `work_folder`.
    """

    def __init__(self, work_folder: str, modules: dict[str, str]) -> None:
        self.work_folder = os.path.realpath(work_folder)
        self.modules = modules
        self.installed_folders: dict[str, list[str]] = {}  # Where the host has each package that has been redirected.

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return self.find_installed_extension(name, path)
        # A module of that name beside the script comes first, as it does in plain Python.
        folders_in_copy = [folder for folder in path or sys.path if self.is_in_copy(folder)]
        on_path = PathFinder.find_spec(name, folders_in_copy)
        if on_path and on_path.origin:
            return on_path
        location = os.path.join(self.work_folder, self.modules[name])
        if os.path.isfile(location):
            return spec_from_file_location(name, location)
        self.installed_folders[name] = self.find_installed_folders(name, path)
        init_file = f"{location}/__init__.py"
        if os.path.isfile(init_file):
            return spec_from_file_location(name, init_file, submodule_search_locations=[location])
        namespace_package = ModuleSpec(name, None, is_package=True)
        namespace_package.submodule_search_locations = [location, *self.installed_folders[name]]
        return namespace_package

    def is_in_copy(self, folder: str) -> bool:
        return f"{os.path.realpath(folder)}/".startswith(f"{self.work_folder}/")

    def find_installed_folders(self, name: str, path: Sequence[str] | None) -> list[str]:
        """Returns the folders that the package would be imported from without this finder."""
        for finder in sys.meta_path:
            if finder is self or not hasattr(finder, "find_spec"):
                continue
            if spec := finder.find_spec(name, path):
                return list(spec.submodule_search_locations or [])
        return []

    def find_installed_extension(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """Finds a redirected package's compiled submodule in the host's install, if the copy lacks it.

        A compiled module is built for one machine, so it is seldom copied with the project.
        """
        package = next((package for package in self.installed_folders if name.startswith(f"{package}.")), None)
        if package is None or PathFinder.find_spec(name, path):
            return None
        subpackages = name[len(f"{package}.") :].split(".")[:-1]
        for folder in self.installed_folders[package]:
            finder = FileFinder(os.path.join(folder, *subpackages), (ExtensionFileLoader, EXTENSION_SUFFIXES))
            spec = finder.find_spec(name)
            if spec and spec.origin:
                return spec
        return None


def install(work_folder: str, modules: dict[str, str]) -> None:
    if modules:
        sys.meta_path.insert(0, ProjectFinder(work_folder, modules))
