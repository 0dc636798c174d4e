"""What the agent tells a rank's processes about the project, in PACELINE_PROJECT, and what they do with it."""

from __future__ import annotations

import json
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from typing import NamedTuple

from paceline.project import imports, listing


class Project(NamedTuple):
    work: str
    modules: dict[str, str]  # By its name, where an installed module of the project is in `work`.
    code_order: str | None  # The files that hold the order of each folder's entries.
    data_order: str | None
    data_paths: list[str]  # Each path that leads to the data.

    def to_text(self) -> str:
        return json.dumps(self._asdict())


def set_up(text: str) -> None:
    project = Project(**json.loads(text))
    imports.install(project.work, project.modules)
    trees = [listing.Tree(project.data_paths, project.data_order, False)] if project.data_order else []
    trees += [listing.Tree([project.work], project.code_order, True)] if project.code_order else []
    listing.install(trees)


def run_next_sitecustomize(own_folder: str) -> None:
    """Python runs only the first on its path, but the environment or the project may have one too."""
    spec = PathFinder.find_spec("sitecustomize", [folder for folder in sys.path if folder != own_folder])
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
