"""Finds or makes the host's PyTorch environment, and gets it an engine."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from paceline.agent import machine
from paceline.agent.link import Link
from paceline.failure import Failure

TORCH = "2.14.1"
NUMPY = "2.2.6"
CONDA_PYTHON = "3.13"
OLDEST_TORCH = (2, 8)
# Written last, so an installation that was cut short is never taken for a whole one.
FINISHED = "env/paceline-installed"


@contextlib.contextmanager
def exclusively(link: Link, name: str) -> Iterator[None]:
    """Two launches that need the same thing make it once."""
    link.path("locks").mkdir(parents=True, exist_ok=True)
    with link.path(f"locks/{name}").open("w") as lock:
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            link.run(["sleep", "1"], dict(os.environ))
            link.send({"progress": None})
        yield


def toolchain(python: str, *arguments: object) -> list[str]:
    return [python, "-m", "paceline.toolchain", *map(str, arguments)]


def describe(link: Link, python: str = "", any_version: bool = False) -> dict[str, Any]:
    named = python or os.environ.get("PACELINE_PYTHON")
    wanted = os.path.expanduser(named or (link.path("env/bin/python") if link.path(FINISHED).exists() else "python3"))
    if os.path.isdir(wanted):
        wanted = os.path.join(wanted, "bin/python")
    found = shutil.which(wanted)
    if not found:
        raise Failure("no_python", "There is no interpreter at %1. Correct the host's python.", wanted)
    found = os.path.abspath(found)
    output = link.run(toolchain(found, "describe", link.package), link.python_env())
    described = re.findall(r'^\{"python".*', output, re.MULTILINE)
    facts: dict[str, Any] = json.loads(described[-1]) if described else {"torch": None}
    if facts["torch"] is None:
        text = "%1 has no PyTorch. Set the host's python to an interpreter that has, or run 'paceline runtime install'."
        raise Failure("no_torch", text, found)
    if not any_version and tuple(int(part) for part in re.findall(r"\d+", facts["torch"])[:2]) < OLDEST_TORCH:
        raise Failure("old_torch", "%1 has PyTorch %2. Upgrade it to 2.8 or newer.", found, facts["torch"])
    engine = link.path(f"engines/{facts['fingerprint']}")
    return {**facts, "python": found, "engine": str(engine), "engine_built": (engine / "_engine.so").exists()}


def packages(link: Link, python: str, requirements: list[str], env: dict[str, str], install: bool) -> dict[str, Any]:
    """Each interpreter has a folder for what is installed for it."""
    name = hashlib.sha256(f"{python} {os.path.realpath(python)}".encode()).hexdigest()[:16]
    folder = str(link.path(f"requirements/{name}"))
    ours, *inherited = link.python_env()["PYTHONPATH"].split(os.pathsep)
    path = os.pathsep.join(filter(None, [ours, folder, env.get("PYTHONPATH"), *inherited]))
    command, env = [python, "-m", "paceline.packages"], {**os.environ, **env, "PYTHONPATH": path}
    missing = json.loads(link.run([*command, "missing", *requirements], env).splitlines()[-1])["missing"]
    if missing and not install:
        text = "%1 lacks these packages: %2. To have them put in Paceline's own folder, resume the run with --install."
        raise Failure("packages_missing", text, python, ", ".join(missing))
    if missing:
        with exclusively(link, name):
            link.send({"progress": {"installing": ", ".join(missing)}})
            link.run([*command, "install", folder, *missing], env)
    return {"folder": folder}


def install_routes(folder: Path) -> list[list[list[str]]]:
    """The commands of each way to make the environment, best first."""
    routes = []
    if conda := next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None):
        packages = [f"python={CONDA_PYTHON}", f"pytorch={TORCH}={'cuda' if machine.gpus() else 'cpu'}*", "pip"]
        routes.append(
            [[conda, "create", "-y", "-q", "-p", str(folder), "--override-channels", "-c", "conda-forge", *packages]]
        )
    # pip's wheel for Linux is the CUDA build, and runs on the CPU as well.
    pip = [str(folder / "bin/python"), "-m", "pip", "install", "-q", f"torch=={TORCH}", f"numpy=={NUMPY}"]
    return [*routes, [[sys.executable, "-m", "venv", str(folder)], pip]]


def install(link: Link) -> dict[str, Any]:
    """Does nothing if PACELINE_PYTHON names an environment, or the pinned one is there."""
    with exclusively(link, "env"):
        marker = link.path(FINISHED)
        if os.environ.get("PACELINE_PYTHON") or (marker.exists() and marker.read_text() == TORCH):
            return {}
        routes = install_routes(marker.parent)
        for route in routes:
            shutil.rmtree(marker.parent, ignore_errors=True)
            try:
                for command in route:
                    link.send({"progress": {"line": " ".join(command)}})
                    link.run(command, dict(os.environ))
                break
            except Failure as failure:
                if route is routes[-1]:
                    raise
                link.send({"progress": {"line": failure.message["args"][-1]}})
        marker.write_text(TORCH)
    return {}


def build(link: Link, python: str, engine: str) -> dict[str, Any]:
    def report(line: str) -> None:
        if counts := re.fullmatch(r"(\d+) (\d+)", line):
            link.send({"progress": {"done": int(counts[1]), "total": int(counts[2])}})
        else:
            link.send({"progress": None})

    folder = Path(engine)
    with exclusively(link, folder.name):
        if not (folder / "_engine.so").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            link.run(toolchain(python, "build", link.package, folder), link.python_env(), report)
    return {}


def adopt(link: Link, python: str, offered: str, engine: str) -> dict[str, Any]:
    """Takes a build that was copied here, if it imports."""
    try:
        link.run(toolchain(python, "prove", link.path(offered)), link.python_env())
        Path(engine).mkdir(parents=True, exist_ok=True)
        link.path(f"{offered}/_engine.so").replace(Path(engine, "_engine.so"))
    except Failure:
        return {"adopted": False}
    finally:
        shutil.rmtree(link.path(offered), ignore_errors=True)
    return {"adopted": True}
