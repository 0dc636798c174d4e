"""Finds the modules that this interpreter would import from a checkout, as after `pip install -e`, and prints JSON.

python -m paceline.environment.installed_modules NAME...

It looks for the given names, and for all that it can see on sys.path. It imports none of them.
"""

from __future__ import annotations

import contextlib
import json
import os
import site
import sys
import sysconfig
from importlib.util import find_spec
from typing import TypedDict

PACELINE_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


class InstalledModules(TypedDict):
    """The report that this program prints."""

    checkouts: dict[str, list[str]]  # For each module, those of its files or folders that are in a checkout.
    absent: list[str]  # The names that can't be imported.


def is_in_checkout(path: str) -> bool:
    """Whether the path exists, and is neither in the standard library, in site-packages, nor in Paceline."""
    installed = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    installed += [PACELINE_FOLDER, *site.getsitepackages(), site.getusersitepackages()]
    real_path = os.path.realpath(path) + "/"
    is_installed = any(real_path.startswith(os.path.realpath(folder) + "/") for folder in installed)
    return os.path.exists(path) and not is_installed


def names_in_checkouts() -> set[str]:
    """Returns the names of the possible modules in the checkouts that are on sys.path."""
    names = set()
    for folder in filter(is_in_checkout, sys.path):
        with contextlib.suppress(OSError):
            names |= {name[: -len(".py")] if name.endswith(".py") else name for name in os.listdir(folder)}
    return {name for name in names if name.isidentifier() and not name.startswith("__")}


def locate_module(name: str) -> list[str] | None:
    """Returns a module's file, or a package's folders. Returns None if the name can't be imported."""
    try:
        spec = find_spec(name)
    except Exception:  # The environment's own import hooks may raise anything.
        return []
    if spec is None:
        return None
    if not (spec.has_location and spec.origin):  # It is a namespace package, or is built in.
        return list(spec.submodule_search_locations or [])
    # A strict editable install is a tree of symbolic links to the checkout's files, so the real path counts too.
    files = {spec.origin, os.path.realpath(spec.origin)}
    if spec.submodule_search_locations:
        return list({os.path.dirname(file) for file in files})
    return list(files)


def setuptools_mappings() -> dict[str, list[str]]:
    """Reads the tables of setuptools' editable finders. They can map any name to a folder, even a dotted name."""
    mappings = {}
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith("__editable__"):
            for name, path in getattr(module, "MAPPING", {}).items():
                mappings[name] = [path if os.path.exists(path) else path + ".py"]
    return mappings


def find_installed_modules(wanted_names: list[str]) -> InstalledModules:
    mappings = setuptools_mappings()
    names = {*wanted_names, *names_in_checkouts(), *mappings}
    # find_spec() would import the parent of a dotted name, so those are taken from the table.
    locations = {name: locate_module(name) for name in names if "." not in name}
    locations.update({name: paths for name, paths in mappings.items() if "." in name})
    return {
        "checkouts": {name: sorted(filter(is_in_checkout, paths)) for name, paths in locations.items() if paths},
        "absent": [name for name, paths in locations.items() if paths is None],
    }


if __name__ == "__main__":
    del sys.path[0]  # `python -m` puts the current folder there.
    # The newline ends any line that a library has left unfinished.
    print("\n" + json.dumps(find_installed_modules(sys.argv[1:])))
