"""Tests that ranks import the run's copy of the project's packages, however those are installed on their hosts."""

import _csv
import importlib.util
import os
import shutil

import pytest

from support.small_projects import PRELUDE, Project, make_environment, reported, write

pytestmark = pytest.mark.slow

# This script reports the versions that the rank imports, and those that a spawned process such as a loader worker
# imports.
SCRIPT = """
import multiprocessing
def look():
    import mylib.part
    return [mylib.VERSION, mylib.part.VERSION, "/work/" in mylib.part.__file__]
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        report([look(), pool.apply(look)])
"""
# Two ranks, each with two processes, all import the new version from the run's working folder.
ALL_NEW = [[["new", "new", True]] * 2] * 2
# setuptools writes a finder like this for an editable package that can't be put on the path.
FINDER = """
import importlib.util, sys
MAPPING = {{"mylib": "{}"}}
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + "/__init__.py") if name in MAPPING else None
sys.meta_path.insert(0, Finder)
"""


def checkout(version, package="src/mylib"):
    code = f"VERSION = '{version}'"
    return {"pyproject.toml": "", f"{package}/__init__.py": code, f"{package}/part.py": code}


def installed_by_path(package):
    return {"mylib.pth": str(package.parent)}


def installed_by_finder(package, module="__editable___mylib_finder"):
    return {f"{module}.py": FINDER.format(package), "mylib.pth": f"import {module}"}


def hosts_with(paceline, sshd, local_packages, remote_packages):
    cluster = sshd.cluster(python=make_environment(sshd.home / "env", remote_packages))
    cluster["hosts"][0]["python"] = make_environment(paceline.folder / "env", local_packages)
    return cluster


@pytest.mark.parametrize(
    ("package", "install"),
    [
        ("src/mylib", installed_by_path),
        ("code", installed_by_finder),
        ("python/mylib", lambda place: installed_by_finder(place, "_other_hook")),
    ],
    ids=["path", "setuptools finder", "another finder"],
)
def test_an_editable_install_leads_to_the_runs_copy(paceline, sshd, package, install):
    project = Project(paceline, checkout("new", package), SCRIPT)
    write(sshd.home / "old", checkout("old", package))
    cluster = hosts_with(paceline, sshd, install(project.folder / package), install(sshd.home / "old" / package))
    assert reported(project.run(cluster)) == ALL_NEW
    del cluster["hosts"][0]
    assert reported(project.run(cluster)) == ALL_NEW[1:]


def test_a_path_from_the_shell_and_a_host_without_the_package(paceline, sshd):
    project = Project(paceline, checkout("new", "lib/mylib"), SCRIPT)
    paceline.env["PYTHONPATH"] = str(project.folder / "lib")
    assert reported(project.run(sshd.cluster())) == ALL_NEW


def test_a_package_above_the_run_files_folder_is_copied_too(paceline, sshd):
    project = Project(paceline, {**checkout("new"), "examples/train.py": PRELUDE + SCRIPT})
    write(sshd.home / "old", checkout("old"))
    cluster = hosts_with(
        paceline, sshd, installed_by_path(project.folder / "src/mylib"), installed_by_path(sshd.home / "old/src/mylib")
    )
    run = project.run(cluster, at="examples/run.yaml")
    assert reported(run) == ALL_NEW
    write(project.folder, {"src/mylib/part.py": "VERSION = 'newer'"})
    stdout = paceline("resume", run.path, "--set", "workload.script.args=[again]").stdout
    assert "have changed: .packages/mylib/part.py." in stdout
    assert reported(run, 2) == [[["new", "newer", True]] * 2] * 2


def test_the_install_still_gives_compiled_modules_and_the_scripts_folder_still_comes_first(paceline):
    script = "import mylib._csv, tools, sitecustomize; report([mylib._csv.__file__, tools.PLACE, sitecustomize.OWN])"
    files = {".gitignore": "*.so", "src/tools.py": "PLACE = 'src'", "tools.py": "PLACE = 'beside the script'"}
    project = Project(paceline, {**checkout("new"), **files}, script)
    if not importlib.util.find_spec("_csv").has_location:
        pytest.skip("this Python has its compiled modules built in")
    built = shutil.copy(_csv.__file__, project.folder / "src/mylib")
    installed = {**installed_by_path(project.folder / "src/mylib"), "sitecustomize.py": "OWN = True"}
    run = project.run(python_executable=make_environment(paceline.folder / "env", installed))
    assert reported(run) == [[os.fspath(built), "beside the script", True]]
