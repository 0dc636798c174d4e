"""Chooses the host's PyTorch environment, and gets it an engine and a workload's packages."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from paceline.agent import discovery, environment, files, installer
from paceline.agent.link import Link
from paceline.common.failure import Failure

CHOSEN = "default-python"


def toolchain(python: str, *arguments: object) -> list[str]:
    return [python, "-m", "paceline.environment.toolchain", *map(str, arguments)]


def last_json(output: str) -> dict[str, Any]:
    """Libraries and wrappers print too."""
    return dict(json.loads([r"{}", *re.findall(r'^\{"python".*', output, re.MULTILINE)][-1]))


def describe_one(link: Link, python: str, any_version: bool) -> dict[str, Any]:
    wanted = os.path.expanduser(python)
    if os.path.isdir(wanted):
        wanted = os.path.join(wanted, "bin/python")
    found = shutil.which(wanted)
    if not found:
        raise Failure("no_python", "There is no interpreter at %1. Correct the host's python.", wanted)
    found = os.path.abspath(found)
    facts = last_json(link.run(toolchain(found, "describe", link.package), link.python_env()))
    if not facts.get("torch"):
        text = "%1 has no PyTorch. Set the host's python to an interpreter that has, or run '%2'."
        raise Failure("no_torch", text, found, link.install_command)
    if not any_version and discovery.numbers(facts["torch"]) < discovery.OLDEST_TORCH:
        raise Failure("old_torch", "%1 has PyTorch %2. Upgrade it to 2.8 or newer.", found, facts["torch"])
    engine = link.path(f"engines/{facts['fingerprint']}")
    return {**facts, "python": found, "engine": str(engine), "engine_built": (engine / "_engine.so").exists()}


def describe(link: Link, python: str = "", any_version: bool = False) -> dict[str, Any]:
    """Without a name: the one chosen before, Paceline's own, python3, or else the best that can be found."""
    if named := python or os.environ.get("PACELINE_PYTHON"):
        return describe_one(link, named, any_version)
    usual = [link.path(CHOSEN).read_text()] if link.path(CHOSEN).exists() else []
    usual += [str(link.path("env/bin/python"))] if link.path(f"env/{installer.FINISHED}").exists() else []
    for candidate in [*usual, "python3"]:
        with contextlib.suppress(Failure):
            return describe_one(link, candidate, any_version)
    for found in discovery.environments():
        with contextlib.suppress(Failure):
            facts = describe_one(link, found["python"], any_version)
            choose(link, facts["python"])
            return facts
    text = "No PyTorch 2.8 or newer was found. Set the host's python, or run '%1'."
    raise Failure("no_torch", text, link.install_command)


def choose(link: Link, python: str) -> dict[str, Any]:
    files.write_whole(link.path(CHOSEN), python)
    return {}


def inspect(link: Link, python: str, gpus: list[str]) -> dict[str, Any]:
    """Unlike describe, this loads PyTorch, and tries these GPUs."""
    env = {**link.python_env(), "CUDA_VISIBLE_DEVICES": ",".join(gpus)}
    return last_json(link.run([python, "-m", "paceline.environment.inspection", *gpus], env))


def packages(
    link: Link, python: str, requirements: list[str], variables: dict[str, Any], install: bool
) -> dict[str, Any]:
    """Each interpreter has a folder for what is installed for it."""
    name = hashlib.sha256(f"{python} {os.path.realpath(python)}".encode()).hexdigest()[:16]
    folder = str(link.path(f"requirements/{name}"))
    env = environment.before_launch(environment.Variables(**variables), python)
    env["PYTHONPATH"] = environment.joined(str(link.package / "core/python"), folder, env["PYTHONPATH"])
    command = [python, "-m", "paceline.environment.packages"]
    missing = json.loads(link.run([*command, "missing", *requirements], env).splitlines()[-1])["missing"]
    if missing and not install:
        text = "%1 lacks these packages: %2. With --install, they are put in Paceline's own folder."
        raise Failure("packages_missing", text, python, ", ".join(missing))
    if missing:
        with link.exclusively(name):
            link.send({"progress": {"installing": ", ".join(missing)}})
            link.run([*command, "install", folder, *missing], env)
    return {"folder": folder}


def build(link: Link, python: str, python_version: str, engine: str) -> dict[str, Any]:
    def report(line: str) -> None:
        if counts := re.fullmatch(r"(\d+) (\d+)", line):
            link.send({"progress": {"done": int(counts[1]), "total": int(counts[2])}})
        else:
            link.send({"progress": None})

    folder = Path(engine)
    with link.exclusively(folder.name):
        if not (folder / "_engine.so").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            env = {**link.python_env(), "PACELINE_BUILD_TOOLS": str(installer.tools_folder(link, python_version))}
            if link.run(toolchain(python, "tools"), env).endswith("lacking"):
                text = "It lacks g++ 12 or Python's headers. Install them, or run '%1'."
                raise Failure("no_compiler", text, link.install_command)
            report("0 1")
            link.run(toolchain(python, "build", link.package, folder), env, report)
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
