"""Finds the project's modules that the host's interpreter would import from a checkout, and not from the snapshot.

After `pip install -e .`, a package is imported from the user's checkout, which may change during the run, and which
other hosts lack. For each such module, this finds the same module in the snapshot, so that ranks can import that.
"""

from __future__ import annotations

import json
import os
from pathlib import PurePath

from paceline.agent import variables
from paceline.agent.context import Context
from paceline.common.contract import ModuleFolder, ProjectModulesReply, ProjectModulesRequest
from paceline.environment.installed_modules import InstalledModules

PACKAGING_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
MAX_MODULE_NAMES = 2000  # They are passed on a command line.


def find_checkout(path: PurePath) -> PurePath | None:
    """Returns the nearest folder above `path` that holds an installable project."""
    for folder in path.parents:
        if any(os.path.exists(folder / name) for name in PACKAGING_FILES):
            return folder
    return None


class Snapshot:
    """The Python modules among a snapshot's files. All paths in its attributes are relative to the snapshot."""

    def __init__(self, files: list[str], roots: list[ModuleFolder]) -> None:
        self.roots = roots
        paths = {PurePath(file) for file in files}
        self.sources = {path for path in paths if path.suffix == ".py"}
        # Any folder with Python code below it can be imported, as a namespace package if need be.
        self.modules = self.sources | {folder for source in self.sources for folder in source.parents}
        packages = {source.parent for source in self.sources if source.name == "__init__.py"}
        self.top_packages = sorted(folder for folder in packages if folder.parent not in packages)
        self.projects = sorted({path.parent for path in paths if path.name in PACKAGING_FILES})

    def installable_names(self) -> list[str]:
        """Returns the names that an installation of the project could make importable."""
        single_files = sorted(source for source in self.sources if source.parent.name == "src")
        return [path.stem for path in self.top_packages + single_files if path.stem.isidentifier()]

    def src_layout_packages(self) -> list[PurePath]:
        """Returns the packages in a project's `src` folder. They can be imported only if the project is installed."""
        return [
            package
            for package in self.top_packages
            if package.parent.name == "src" and package.parents[1] in self.projects
        ]

    def path_in_snapshot(self, path: str) -> PurePath | None:
        """Returns None unless `path`, which is on the host, lies within one of the folders that were copied."""
        for root in self.roots:
            for normalize in (os.path.abspath, os.path.realpath):
                normal_path = normalize(path)
                normal_root = normalize(root["path"])
                if f"{normal_path}/".startswith(f"{normal_root}/"):
                    return PurePath(root["name_in_snapshot"], os.path.relpath(normal_path, normal_root))
        return None

    def find_module(self, path: str) -> PurePath | None:
        """Returns the snapshot's version of the module at `path` on the host, if it has one."""
        copied = self.path_in_snapshot(path)
        if copied is None:
            return self.find_module_of_other_checkout(PurePath(path))
        return copied if copied in self.modules else None

    def find_module_of_other_checkout(self, path: PurePath) -> PurePath | None:
        """Looks for the same path within one of the snapshot's projects, and then for src/NAME."""
        candidates = []
        if checkout := find_checkout(path):
            candidates += [project / path.relative_to(checkout) for project in self.projects]
        candidates += [package for package in self.top_packages if package.parts == ("src", *path.parts[-1:])]
        return next((candidate for candidate in candidates if candidate in self.modules), None)


def ask_interpreter(context: Context, request: ProjectModulesRequest, names: list[str]) -> InstalledModules:
    """Asks the ranks' interpreter, under the run's variables, from where it would import its modules."""
    env = variables.preparation_variables(request["variables"], request["python"])
    # A relative folder in PYTHONPATH starts in the folder where the ranks work.
    main_root = request["roots"][0]["path"]
    folders = [os.path.join(main_root, folder) for folder in env["PYTHONPATH"].split(os.pathsep) if folder]
    env["PYTHONPATH"] = os.pathsep.join([context.python_folder, *folders])
    command = [request["python"], "-m", "paceline.environment.installed_modules", *names[:MAX_MODULE_NAMES]]
    lines: list[str] = []
    context.run(command, env, lines.append)  # The environment may print much after the report, as it exits.
    reports = [line for line in lines if line.startswith('{"checkouts"')]
    installed: InstalledModules = json.loads(reports[-1])
    return installed


def is_uncopied_package(path: str, checkout: PurePath, snapshot: Snapshot) -> bool:
    """Whether `path` is a package of the project's own checkout that lies outside the folders that were copied."""
    if find_checkout(PurePath(path)) != checkout or snapshot.path_in_snapshot(path) is not None:
        return False
    return os.path.exists(f"{path}/__init__.py")


def find_project_modules(context: Context, request: ProjectModulesRequest) -> ProjectModulesReply:
    snapshot = Snapshot(request["snapshot_files"], request["roots"])
    installed = ask_interpreter(context, request, snapshot.installable_names())
    # These can't be imported here at all, because only the launching machine has the project installed.
    modules = {
        package.name: str(package) for package in snapshot.src_layout_packages() if package.name in installed["absent"]
    }
    outside_snapshot = {}
    # The search starts from a file in the main root, so that the root itself can be the checkout.
    project_checkout = find_checkout(PurePath(request["roots"][0]["path"], "file"))
    for name, paths in installed["checkouts"].items():
        copies = [copy for copy in map(snapshot.find_module, paths) if copy]
        if copies:
            modules[name] = str(copies[0])
        elif project_checkout:
            for path in paths:
                if is_uncopied_package(path, project_checkout, snapshot):
                    outside_snapshot[name] = path
    return {"modules": modules, "outside_snapshot": outside_snapshot}
