"""Prepares a new Python process of a rank for the user's project, from the variable PACELINE_PROJECT."""

from __future__ import annotations

import json
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import NamedTuple

from paceline.project import imports, listing


class Project(NamedTuple):
    """Where the project is on this host. The agent puts it into PACELINE_PROJECT as JSON."""

    work: str  # The ranks' working folder, which holds the run's copy of the code.
    modules: dict[str, str]  # The path within `work` of each module that a host may have installed elsewhere.
    code_order: str | None  # The file that records the order of the code's folders.
    data_order: str | None  # The file that records the order of the data's folders.
    data_paths: list[str]  # Each path that leads to the data.

    def to_text(self) -> str:
        return json.dumps(self._asdict())


def set_up(project_json: str) -> None:
    project = Project(**json.loads(project_json))
    imports.install(project.work, project.modules)
    trees = []
    if project.data_order:
        trees.append(listing.RecordedTree(project.data_paths, project.data_order, may_lack_files=False))
    if project.code_order:
        trees.append(listing.RecordedTree([project.work], project.code_order, may_lack_files=True))
    listing.install(trees)


def run_next_sitecustomize(startup_folder: str) -> None:
    """Runs the environment's or the project's own sitecustomize module, which Paceline's would otherwise hide."""
    spec = PathFinder.find_spec("sitecustomize", [folder for folder in sys.path if folder != startup_folder])
    if spec and spec.loader:
        module = module_from_spec(spec)
        sys.modules["sitecustomize"] = module
        spec.loader.exec_module(module)
