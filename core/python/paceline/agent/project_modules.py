"""Finds which modules of the project the host's environment would import from somewhere else than the run's copy."""

from __future__ import annotations

import json
import os
from pathlib import PurePath
from typing import Any

from paceline.agent import environment
from paceline.agent.link import Link

PACKAGING_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
MOST_NAMES = 2000


class Snapshot:
    def __init__(self, files: list[str], roots: list[tuple[str, str]]) -> None:
        """Each root is a module folder on the launching machine, and its name in the snapshot."""
        self.files = set(map(PurePath, files))
        self.roots = roots
        sources = {file for file in self.files if file.suffix == ".py"}
        self.modules = sources | {folder for file in sources for folder in file.parents}
        packages = {file.parent for file in sources if file.name == "__init__.py"}
        self.top_packages = sorted(folder for folder in packages if folder.parent not in packages)
        self.projects = sorted({file.parent for file in self.files if file.name in PACKAGING_FILES})

    def name_of(self, place: str) -> PurePath | None:
        """For a place within the folders that were copied."""
        for root, name in self.roots:
            for form in (os.path.abspath, os.path.realpath):
                if f"{form(place)}/".startswith(f"{form(root)}/"):
                    return PurePath(name, os.path.relpath(form(place), form(root)))
        return None

    def twin_of(self, place: str) -> PurePath | None:
        """For a place in another checkout of the project: the module that lies the same way in the snapshot."""
        path = PurePath(place)
        checkout = checkout_of(path)
        twins = [project / path.relative_to(checkout) for project in self.projects] if checkout else []
        twins += [package for package in self.top_packages if package.parts == ("src", *path.parts[-1:])]
        return next((twin for twin in twins if twin in self.modules), None)

    def find(self, place: str) -> PurePath | None:
        name = self.name_of(place)
        return self.twin_of(place) if name is None else name if name in self.modules else None


def checkout_of(path: PurePath) -> PurePath | None:
    return next((top for top in path.parents if any(os.path.exists(top / name) for name in PACKAGING_FILES)), None)


def find(
    link: Link, python: str, variables: dict[str, Any], files: list[str], roots: list[tuple[str, str]]
) -> dict[str, Any]:
    """`modules` has the place in the snapshot for each name. `outside` has the project's that weren't copied."""
    snapshot = Snapshot(files, roots)
    env = environment.before_launch(environment.Variables(**variables), python)
    # A relative folder on the path starts where a rank works.
    folders = [os.path.join(roots[0][0], folder) for folder in env.get("PYTHONPATH", "").split(os.pathsep) if folder]
    env["PYTHONPATH"] = os.pathsep.join([str(link.package / "core/python"), *folders])
    loose = sorted(file for file in snapshot.files if file.suffix == ".py" and file.parent.name == "src")
    names = [name for name in (place.stem for place in snapshot.top_packages + loose) if name.isidentifier()]
    lines: list[str] = []
    link.run([python, "-m", "paceline.environment.installed_modules", *names[:MOST_NAMES]], env, lines.append)
    found = json.loads([line for line in lines if line.startswith('{"checkouts"')][-1])

    # Where only the launching machine has the project installed.
    modules = {
        package.name: str(package)
        for package in snapshot.top_packages
        if package.name in found["absent"] and package.parent.name == "src" and package.parents[1] in snapshot.projects
    }
    outside = {}
    own_checkout = checkout_of(PurePath(roots[0][0], "file"))
    for name, places in found["checkouts"].items():
        if copies := [copy for copy in map(snapshot.find, places) if copy]:
            modules[name] = str(copies[0])
        for place in places if own_checkout and not copies else []:
            is_own = checkout_of(PurePath(place)) == own_checkout and snapshot.name_of(place) is None
            if is_own and os.path.exists(f"{place}/__init__.py"):
                outside[name] = place
    return {"modules": modules, "outside": outside}
