"""Installs a PyTorch environment, and the tools that build the engine. Nothing here needs root.

Everything goes into the workdir, which is the folder where Paceline keeps its files on a host.
"""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import List

from paceline.agent import files, torch_builds
from paceline.agent.context import Context
from paceline.common.contract import (
    EmptyReply,
    FetchMicromambaReply,
    FetchMicromambaRequest,
    FindCondaReply,
    FindCondaRequest,
    InstallBuildToolsRequest,
    InstallTorchReply,
    InstallTorchRequest,
)
from paceline.common.failure import Failure

TORCH = "2.14.1"
NUMPY = "2.2.6"
CONDA_PYTHON = "3.13"
COMPILER = "gxx=14"
UV = "uv>=0.8"
RATTLER = "py-rattler>=0.14"
CONDA_HOMES = ["~/.local", "~/micromamba", "~/miniforge3", "~/mambaforge", "~/miniconda3", "~/anaconda3", "/opt/conda"]
# The marker file says what is installed in its folder, such as the version of PyTorch. It is written last, so an
# interrupted installation never counts as complete.
INSTALLED_MARKER = "paceline-installed"
# This program downloads micromamba with py-rattler, a conda library. Its arguments are the platform and the folder.
# It skips the interpreter's shutdown, which it doesn't need, while the library's own threads may still be running.
FETCH_MICROMAMBA = """
import asyncio, os, sys, rattler
async def main(platform, folder):
    found = await rattler.solve(["conda-forge"], ["micromamba"], platforms=[platform, "noarch"])
    await rattler.install(found, folder, platform=rattler.Platform(platform), show_progress=False)
asyncio.run(main(*sys.argv[1:]))
os._exit(0)
"""

Command = List[str]
Recipe = List[Command]  # The commands of one way to install something.


def torch_folder(context: Context) -> Path:
    return context.path("env")


def build_tools_folder(context: Context, python_version: str) -> Path:
    return context.path(f"build-tools-{minor_version(python_version)}")


def minor_version(version: str) -> str:
    return ".".join(version.split(".")[:2])


def is_installed(folder: Path) -> bool:
    return (folder / INSTALLED_MARKER).exists()


def which_conda(context: Context) -> str | None:
    folders = [os.environ.get("PATH", "")]
    folders += [os.path.expanduser(f"{home}/bin") for home in CONDA_HOMES]
    folders.append(str(context.path("bin")))  # Paceline uploads micromamba to this folder.
    for name in ("micromamba", "mamba", "conda"):
        if program := shutil.which(name, path=os.pathsep.join(folders)):
            return program
    return None


def find_conda(context: Context, _request: FindCondaRequest) -> FindCondaReply:
    return {"present": which_conda(context) is not None}


def conda_create(conda: str, folder: Path, *packages: str) -> Command:
    return [conda, "create", "-y", "-q", "-p", str(folder), "--override-channels", "-c", "conda-forge", *packages]


def run_recipe(context: Context, folder: Path, recipe: Recipe) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    env = {**os.environ, "PYTHONPATH": str(folder / "rattler"), "MAMBA_COMPILE_PYC": "false"}
    for command in recipe:
        # An argument of several lines is a program's text, which would flood the progress display.
        context.send_progress({"installing": " ".join(word for word in command if "\n" not in word)})
        context.run(command, env)


def install_once(
    context: Context, folder: Path, content: str, recipes: list[Recipe], is_suitable: Callable[[], bool] = lambda: True
) -> None:
    """Fills `folder` by the first recipe that succeeds, and then writes `content` to the folder's marker file.

    It does nothing if the marker has that content already, and the folder `is_suitable`. If all recipes fail, the last
    one's Failure is raised.
    """
    marker = folder / INSTALLED_MARKER
    with context.lock(folder.name):
        if marker.exists() and marker.read_text() == content and is_suitable():
            return
        for recipe in recipes:
            try:
                run_recipe(context, folder, recipe)
                break
            except Failure as failure:
                if recipe is recipes[-1]:
                    raise
                command_output = failure.message["args"][-1]
                context.send_progress({"installing": command_output})
        marker.write_text(content)


def torch_recipe(build: torch_builds.Build, version: str, folder: Path, conda: str | None) -> Recipe:
    if conda and build.source == "conda":
        return [conda_create(conda, folder, f"python={CONDA_PYTHON}", f"pytorch={version}={build.variant}*", "pip")]
    python = str(folder / "bin/python")
    packages = [f"torch=={version}", f"numpy=={NUMPY}"]
    make_venv = [sys.executable, "-m", "venv", str(folder)]
    # --no-compile saves time: Python compiles each module when it is first imported, and most never are.
    pip_install = [python, "-m", "pip", "install", "-q", "--no-compile"]
    if build.source == "pip":
        return [make_venv, [*pip_install, *packages]]
    # uv knows where PyTorch publishes each of its other wheels.
    uv_install = [python, "-m", "uv", "pip", "install", "-q", "--no-cache", "--python", python]
    return [make_venv, [*pip_install, UV], [*uv_install, f"--torch-backend={build.variant}", *packages]]


def install_torch(context: Context, request: InstallTorchRequest) -> InstallTorchReply:
    """Installs the first build of PyTorch that suits the host's GPUs and can be had.

    If PACELINE_PYTHON names an interpreter, nothing is installed, and the reply's `python` is empty.
    """
    if os.environ.get("PACELINE_PYTHON"):
        return {"python": ""}
    version = request["torch_version"] or TORCH
    folder = torch_folder(context)
    hardware = torch_builds.read_hardware(context)
    conda = which_conda(context)
    builds = torch_builds.choose_builds(hardware, torch_builds.parse_version(version), has_conda=bool(conda))

    def is_suitable() -> bool:
        installed = torch_builds.find_torch_in(str(folder))
        return torch_builds.suits(hardware, installed.cuda if installed else None)

    recipes = [torch_recipe(build, version, folder, conda) for build in builds]
    install_once(context, folder, version, recipes, is_suitable)
    return {"python": str(folder / "bin/python")}


def escape_specs(folder: Path) -> None:
    """Escapes the prefix that conda writes into g++'s specs file, where a space would end the path."""
    escaped = re.sub(r"[ %|\\]", r"\\\g<0>", str(folder))  # "/my env" becomes "/my\ env".
    if escaped == str(folder):
        return
    for specs in folder.glob("lib/gcc/*/*/*specs"):
        text = specs.read_text()
        if str(folder) in text:
            files.write_atomically(specs, text.replace(str(folder), escaped))


def install_build_tools(context: Context, request: InstallBuildToolsRequest) -> EmptyReply:
    conda = which_conda(context)
    if not conda:
        text = "The host has neither g++ 12 with Python's headers, nor conda to fetch them. Install either."
        raise Failure("no_compiler", text)
    folder = build_tools_folder(context, request["python_version"])
    # conda's Python is installed only for its headers.
    create = conda_create(conda, folder, COMPILER, f"python={minor_version(request['python_version'])}")
    install_once(context, folder, COMPILER, [[create]])
    escape_specs(folder)
    return {}


def fetch_micromamba(context: Context, request: FetchMicromambaRequest) -> FetchMicromambaReply:
    """Finds or downloads micromamba for an SSH host's architecture.

    This runs on the machine that launches, and not on that host. micromamba is a single executable that needs no
    library, so the caller can simply upload it.
    """
    architecture = request["architecture"]
    python = request["python"]
    installed = shutil.which("micromamba")
    if installed and architecture == os.uname().machine:
        return {"path": installed}
    folder = context.path(f"micromamba-{architecture}")
    platform = "linux-64" if architecture == "x86_64" else f"linux-{architecture}"
    install_rattler = [python, "-m", "pip", "install", "-q", "--target", str(folder / "rattler"), RATTLER]
    download = [python, "-c", FETCH_MICROMAMBA, platform, str(folder / "prefix")]
    install_once(context, folder, "", [[install_rattler, download]])
    return {"path": str(folder / "prefix/bin/micromamba")}
