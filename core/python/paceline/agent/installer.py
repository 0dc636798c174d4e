"""Makes a PyTorch environment, and the tools that build its engine, in Paceline's folder. Nothing needs root."""

from __future__ import annotations

import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from paceline.agent import files, machine
from paceline.agent.link import Link
from paceline.common.failure import Failure

TORCH = "2.14.1"
NUMPY = "2.2.6"
CONDA_PYTHON = "3.13"
COMPILER = "gxx=14"
RATTLER = "py-rattler>=0.14"
# Written last, so an installation that was cut short is never taken for a whole one.
FINISHED = "paceline-installed"
# Runs in an interpreter that has py-rattler, conda's own library. Arguments: the platform and the folder.
FETCH_MICROMAMBA = """
import asyncio, os, sys, rattler
async def main(platform, folder):
    found = await rattler.solve(["conda-forge"], ["micromamba"], platforms=[platform, "noarch"])
    await rattler.install(found, folder, platform=rattler.Platform(platform), show_progress=False)
asyncio.run(main(*sys.argv[1:]))
os._exit(0)
"""


def find_conda(link: Link) -> str | None:
    homes = ["~/.local", "~/micromamba", "~/miniforge3", "~/mambaforge", "~/miniconda3", "~/anaconda3", "/opt/conda"]
    folders = [
        os.environ.get("PATH", ""),
        *(os.path.expanduser(f"{home}/bin") for home in homes),
        str(link.path("bin")),
    ]
    found = (shutil.which(name, path=os.pathsep.join(folders)) for name in ("micromamba", "mamba", "conda"))
    return next(filter(None, found), None)


def has_conda(link: Link) -> dict[str, Any]:
    return {"present": find_conda(link) is not None}


def conda_create(conda: str, folder: Path, *packages: str) -> list[str]:
    return [conda, "create", "-y", "-q", "-p", str(folder), "--override-channels", "-c", "conda-forge", *packages]


def make(link: Link, folder: Path, content: str, routes: list[list[list[str]]]) -> None:
    """By the first of the routes whose commands succeed, unless the folder has that content already."""
    marker = folder / FINISHED
    with link.exclusively(folder.name):
        if marker.exists() and marker.read_text() == content:
            return
        for route in routes:
            shutil.rmtree(folder, ignore_errors=True)
            try:
                for command in route:
                    link.send({"progress": {"line": " ".join(part for part in command if "\n" not in part)}})
                    link.run(
                        command, {**os.environ, "PYTHONPATH": str(folder / "rattler"), "MAMBA_COMPILE_PYC": "false"}
                    )
                break
            except Failure as failure:
                if route is routes[-1]:
                    raise
                link.send({"progress": {"line": failure.message["args"][-1]}})
        marker.write_text(content)


def install(link: Link, torch: str = TORCH) -> dict[str, Any]:
    """Does nothing if PACELINE_PYTHON names an environment."""
    if os.environ.get("PACELINE_PYTHON"):
        return {}
    folder = link.path("env")
    # pip's wheel for Linux is the CUDA build, and runs on the CPU as well. Python compiles the modules that are
    # imported by itself, and those are a small part of all.
    pip = [
        str(folder / "bin/python"),
        "-m",
        "pip",
        "install",
        "-q",
        "--no-compile",
        f"torch=={torch}",
        f"numpy=={NUMPY}",
    ]
    routes = [[[sys.executable, "-m", "venv", str(folder)], pip]]
    if conda := find_conda(link):
        build = f"pytorch={torch}={'cuda' if machine.gpus() else 'cpu'}*"
        routes.insert(0, [conda_create(conda, folder, f"python={CONDA_PYTHON}", build, "pip")])
    make(link, folder, torch, routes)
    return {"python": str(folder / "bin/python")}


def tools_folder(link: Link, python_version: str) -> Path:
    return link.path("build-tools-" + ".".join(python_version.split(".")[:2]))


def escape_specs(folder: Path) -> None:
    """conda writes its prefix into g++'s specs as it is, and there a space would end the path."""
    escaped = re.sub(r"[ %|\\]", r"\\\g<0>", str(folder))
    for specs in folder.glob("lib/gcc/*/*/*specs"):
        if escaped != str(folder) and str(folder) in specs.read_text():
            files.write_whole(specs, specs.read_text().replace(str(folder), escaped))


def install_tools(link: Link, python_version: str) -> dict[str, Any]:
    """A compiler, and the headers of that Python."""
    if not (conda := find_conda(link)):
        raise Failure(
            "no_compiler", "It has neither g++ 12 with Python's headers, nor conda to fetch them. Install either."
        )
    folder = tools_folder(link, python_version)
    make(link, folder, COMPILER, [[conda_create(conda, folder, COMPILER, f"python={folder.name.rpartition('-')[2]}")]])
    escape_specs(folder)
    return {}


def micromamba(link: Link, processor: str, python: str) -> dict[str, Any]:
    """On the user's machine: the program, which needs no library, for a host that has no conda."""
    if processor == os.uname().machine and (own := shutil.which("micromamba")):
        return {"path": own}
    folder = link.path(f"micromamba-{processor}")
    platform = "linux-64" if processor == "x86_64" else f"linux-{processor}"
    rattler = [python, "-m", "pip", "install", "-q", "--target", str(folder / "rattler"), RATTLER]
    make(link, folder, "", [[rattler, [python, "-c", FETCH_MICROMAMBA, platform, str(folder / "prefix")]]])
    return {"path": str(folder / "prefix/bin/micromamba")}
