"""Chooses the host's PyTorch environment, and gives it the engine and a workload's packages.

The agent's own interpreter may have no PyTorch. So each step runs a program of paceline.environment in the chosen one.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
import sys
from pathlib import Path

from paceline.agent import discovery, files, installer, torch_builds, variables
from paceline.agent.context import Context
from paceline.common.contract import (
    AdoptEngineReply,
    AdoptEngineRequest,
    BuildEngineRequest,
    EmptyReply,
    FindPythonReply,
    FindPythonRequest,
    InspectTorchRequest,
    PackagesReply,
    PackagesRequest,
    RuntimeFacts,
    RuntimeRequest,
    SetDefaultPythonRequest,
    TorchEnvironment,
    TorchInspection,
)
from paceline.common.failure import Failure

INTERPRETER_KEY_HEX_DIGITS = 16
DEFAULT_PYTHON_FILE = "default-python"  # It is in the workdir, and holds the path of the default interpreter.
ENGINE_FILE = "_engine.so"
OLDEST_TORCH = (2, 8)


def toolchain_command(python: str, *arguments: object) -> list[str]:
    return [python, "-m", "paceline.environment.toolchain", *map(str, arguments)]


def find_interpreter(python: str) -> str:
    """Returns the absolute path of `python`, which is a path, a name on PATH, or an environment's folder."""
    wanted = os.path.expanduser(python)
    if os.path.isdir(wanted):
        wanted = os.path.join(wanted, "bin/python")
    found = shutil.which(wanted)
    if not found:
        raise Failure("no_python", "There is no interpreter at %1. Correct the host's python.", wanted)
    return os.path.abspath(found)


def describe_interpreter(context: Context, python: str, request: RuntimeRequest) -> RuntimeFacts:
    """Raises a Failure unless the interpreter has a PyTorch that meets the request."""
    interpreter = find_interpreter(python)
    command = toolchain_command(interpreter, "describe", context.package)
    environment: TorchEnvironment = context.run_for_report(command, context.python_env(), "python", required=False)
    if not environment.get("torch"):
        text = "%1 has no PyTorch. Set the host's python to an interpreter that has, or run '%2'."
        raise Failure("no_torch", text, interpreter, context.install_command)
    if not request["accepts_any_version"] and torch_builds.parse_version(environment["torch"]) < OLDEST_TORCH:
        raise Failure("old_torch", "%1 has PyTorch %2. Upgrade it to 2.8 or newer.", interpreter, environment["torch"])
    if request.get("must_suit_gpus") and not torch_builds.suits(
        torch_builds.read_hardware(context), environment["cuda"]
    ):
        raise Failure("gpu_unsupported", "The PyTorch of %1 is not built for the host's GPUs.", interpreter)
    engine = context.path(f"engines/{environment['fingerprint']}")
    return {
        **environment,
        "python": interpreter,
        "engine": str(engine),
        "engine_built": (engine / ENGINE_FILE).exists(),
    }


def usual_interpreters(context: Context) -> list[str]:
    """Returns the default that was set earlier, Paceline's own environment, and python3, as far as they exist."""
    interpreters = []
    if context.path(DEFAULT_PYTHON_FILE).exists():
        interpreters.append(context.path(DEFAULT_PYTHON_FILE).read_text())
    if installer.is_installed(installer.torch_folder(context)):
        interpreters.append(str(installer.torch_folder(context) / "bin/python"))
    return [*interpreters, "python3"]


def describe_runtime(context: Context, request: RuntimeRequest) -> RuntimeFacts:
    """Describes the interpreter that the ranks will use.

    If no interpreter is named, it tries the usual ones, and then searches. One that it finds becomes the default.
    """
    if named := request["python"] or os.environ.get("PACELINE_PYTHON"):
        return describe_interpreter(context, named, request)
    for python in usual_interpreters(context):
        with contextlib.suppress(Failure):
            return describe_interpreter(context, python, request)
    for found in discovery.search_environments():
        with contextlib.suppress(Failure):
            facts = describe_interpreter(context, found["python"], request)
            files.write_atomically(context.path(DEFAULT_PYTHON_FILE), facts["python"])
            return facts
    text = "No PyTorch 2.8 or newer was found. Set the host's python, or run '%1'."
    raise Failure("no_torch", text, context.install_command)


def find_python(context: Context, request: FindPythonRequest) -> FindPythonReply:
    if named := request["python"] or os.environ.get("PACELINE_PYTHON"):
        return {"python": find_interpreter(named)}
    any_torch = RuntimeRequest(type="describe_runtime", python="", accepts_any_version=True, must_suit_gpus=False)
    with contextlib.suppress(Failure):
        return {"python": describe_runtime(context, any_torch)["python"]}
    return {"python": sys.executable}


def set_default_python(context: Context, request: SetDefaultPythonRequest) -> EmptyReply:
    files.write_atomically(context.path(DEFAULT_PYTHON_FILE), request["python"])
    return {}


def inspect_torch(context: Context, request: InspectTorchRequest) -> TorchInspection:
    env = variables.preparation_variables(request["variables"], request["python"])
    env["PYTHONPATH"] = variables.join_search_paths(context.python_folder, env["PYTHONPATH"])
    env["CUDA_VISIBLE_DEVICES"] = ",".join(request["gpus"])
    command = [request["python"], "-m", "paceline.environment.inspection", *request["gpus"]]
    inspection: TorchInspection = context.run_for_report(command, env, "python")
    return inspection


def provide_packages(context: Context, request: PackagesRequest) -> PackagesReply:
    """Packages are never installed into the user's environment. Each interpreter gets a folder in the workdir."""
    python = request["python"]
    both_paths = f"{python} {os.path.realpath(python)}"
    interpreter_key = hashlib.sha256(both_paths.encode()).hexdigest()[:INTERPRETER_KEY_HEX_DIGITS]
    folder = str(context.path(f"requirements/{interpreter_key}"))
    env = variables.preparation_variables(request["variables"], python)
    env["PYTHONPATH"] = variables.join_search_paths(context.python_folder, folder, env["PYTHONPATH"])
    command = [python, "-m", "paceline.environment.packages"]

    with context.lock(interpreter_key):  # A package that is still being installed must not count as present.
        missing = context.run_for_report([*command, "missing", *request["requirements"]], env, "missing")["missing"]
        if missing and not request["install"]:
            text = "%1 lacks these packages: %2. With --install, they are put in Paceline's own folder."
            raise Failure("packages_missing", text, python, ", ".join(missing))
        if missing:
            context.send_progress({"installing": ", ".join(missing)})
            # pip is told all requirements, so that it doesn't break one that is met.
            context.run([*command, "install", folder, *request["requirements"]], env)
    return {"folder": folder}


def build_engine(context: Context, request: BuildEngineRequest) -> EmptyReply:
    def report_progress(line: str) -> None:
        if counts := re.fullmatch(r"(\d+) (\d+)", line):  # "3 12" says that 3 of 12 parts are built.
            context.send_progress({"parts_built": int(counts[1]), "parts_in_total": int(counts[2])})
        else:
            context.send_heartbeat()

    python = request["python"]
    folder = Path(request["engine"])
    with context.lock(folder.name):
        if (folder / ENGINE_FILE).exists():
            return {}
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        build_tools = installer.build_tools_folder(context, request["python_version"])
        env = {**context.python_env(), "PACELINE_BUILD_TOOLS": str(build_tools)}
        if not context.run_for_report(toolchain_command(python, "tools"), env, "present")["present"]:
            text = "It lacks g++ 12 or Python's headers. Install them, or run '%1'."
            raise Failure("no_compiler", text, context.install_command)
        context.send_progress({"parts_built": 0, "parts_in_total": 1})
        context.run(toolchain_command(python, "build", context.package, folder), env, report_progress)
    return {}


def adopt_engine(context: Context, request: AdoptEngineRequest) -> AdoptEngineReply:
    uploaded = context.path(request["upload_folder"])
    folder = Path(request["engine"])
    try:
        context.run(toolchain_command(request["python"], "import", uploaded), context.python_env())
        folder.mkdir(parents=True, exist_ok=True)
        (uploaded / ENGINE_FILE).replace(folder / ENGINE_FILE)
    except Failure:
        return {"adopted": False}
    finally:
        shutil.rmtree(uploaded, ignore_errors=True)
    return {"adopted": True}
