"""Finds the modules that this interpreter imports from a checkout, as after `pip install -e`. It imports none of them.

python -m paceline.environment.installed_modules NAME...    prints JSON; it also looks for these names
"""

from __future__ import annotations

import contextlib
import json
import os
import site
import sys
import sysconfig
from importlib.util import find_spec

OWN_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))


def is_checkout(path: str) -> bool:
    standard = [*map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib", "platlib")), OWN_FOLDER]
    standard += [*site.getsitepackages(), site.getusersitepackages()]
    real = os.path.realpath(path) + "/"
    return os.path.exists(path) and not any(real.startswith(os.path.realpath(top) + "/") for top in standard)


def names_on_path() -> set[str]:
    names = set()
    for folder in filter(is_checkout, sys.path):
        with contextlib.suppress(OSError):
            names |= {name[:-3] if name.endswith(".py") else name for name in os.listdir(folder)}
    return {name for name in names if name.isidentifier() and not name.startswith("__")}


def places_of(name: str) -> list[str] | None:
    """A module's file, or a package's folders. None if it can't be imported."""
    try:
        spec = find_spec(name)
    except Exception:  # A finder of the environment may raise anything.
        return []
    if spec is None:
        return None
    if not (spec.has_location and spec.origin):
        return list(spec.submodule_search_locations or [])
    # A strict editable install is a tree of links to the files.
    file = os.path.realpath(spec.origin)
    return list({os.path.dirname(one) if spec.submodule_search_locations else one for one in (spec.origin, file)})


def mapped_by_setuptools() -> dict[str, list[str]]:
    """Its finder may give a folder any name, also one within another package."""
    finders = [module for name, module in list(sys.modules.items()) if name.startswith("__editable__")]
    mapping = {name: place for finder in finders for name, place in getattr(finder, "MAPPING", {}).items()}
    return {name: [place if os.path.exists(place) else place + ".py"] for name, place in mapping.items()}


def main(wanted: list[str]) -> None:
    del sys.path[0]
    mapped = mapped_by_setuptools()
    found = {name: places_of(name) for name in {*wanted, *names_on_path(), *mapped} if "." not in name}
    found.update({name: places for name, places in mapped.items() if "." in name})
    checkouts = {name: sorted(filter(is_checkout, places)) for name, places in found.items() if places}
    absent = [name for name, places in found.items() if places is None]
    print("\n" + json.dumps({"checkouts": checkouts, "absent": absent}))


if __name__ == "__main__":
    main(sys.argv[1:])
