"""Builds the environment variables that a rank is started with.

From the weakest to the strongest, they come from: defaults for NCCL; the host's own variables; Paceline's settings for
threads, the network interface and the hash seed; the forwarded variables; the interpreter's environment; the run file's
`env`; the variables that identify the rank, such as RANK; and those of the private network.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from paceline.agent import shim
from paceline.agent.context import Context
from paceline.agent.expansion import Expansion
from paceline.common import signing
from paceline.common.contract import (
    LaunchSpec,
    NetworkPlace,
    RankLayout,
    RunVariables,
    VariableNamesReply,
    VariableNamesRequest,
)
from paceline.project.start import Project

# The process manager gets the forwarded variables in this one, as JSON. They may be secrets, so they must not appear in
# a file or on a command line.
FORWARDED = "PACELINE_FORWARDED"
# With a random hash seed, each rank would iterate over a set of strings, such as class names, in a different order.
# The seed is the same for all runs, because one run may start from another's weights.
HASH_SEED = "0"

# The engine's ranks survive a failed collective, so PyTorch should only clean up after one. It must not pause to dump
# its flight recorder, and must not end the process, either at once or from its monitor thread some minutes later.
# Nor may its watchdog end the process when it meets a CUDA error, since the rank has yet to record the cause.
ENGINE_NCCL_DEFAULTS = {
    "TORCH_NCCL_RETHROW_CUDA_ERRORS": "0",
    "TORCH_NCCL_ASYNC_ERROR_HANDLING": "2",
    "TORCH_NCCL_DUMP_ON_TIMEOUT": "0",
    "TORCH_NCCL_WAIT_TIMEOUT_DUMP_MILSEC": "0",
    "TORCH_NCCL_ENABLE_MONITORING": "0",
}
# A script gets what torchrun sets: a failed collective ends the process.
SCRIPT_NCCL_DEFAULTS = {"TORCH_NCCL_ASYNC_ERROR_HANDLING": "1"}

# The variable that activating each kind of environment sets, and the entry by which that kind is recognised.
ENVIRONMENT_MARKERS = {"VIRTUAL_ENV": "pyvenv.cfg", "CONDA_PREFIX": "conda-meta"}


def list_variable_names(_context: Context, _request: VariableNamesRequest) -> VariableNamesReply:
    return {"names": sorted(os.environ)}


def ranks_on_host(launch: LaunchSpec) -> list[RankLayout]:
    return [rank for rank in launch["layout"]["ranks"] if rank["host_index"] == launch["host"]]


def network_place(launch: LaunchSpec) -> NetworkPlace:
    return NetworkPlace(network=launch["network"], host=launch["host"])


def join_search_paths(*paths: str | None) -> str:
    """Joins values such as PYTHONPATH's, without empty or repeated entries."""
    folders = []
    for path in paths:
        if path:
            folders += [folder for folder in path.split(os.pathsep) if folder]
    return os.pathsep.join(dict.fromkeys(folders))


def find_environment(python: str) -> tuple[Path, dict[str, str]]:
    """Returns the `bin` folder of the interpreter's virtual or conda environment, and the variable that names it.

    For an interpreter outside any environment, it returns the interpreter's folder and no variable.
    """
    for folder in (Path(python).parent, Path(python).resolve().parent):
        for name, marker in ENVIRONMENT_MARKERS.items():
            if (folder.parent / marker).exists():
                return folder, {name: str(folder.parent)}
    return Path(python).parent, {}


def activation_variables(python: str, inherited: Mapping[str, str], packages: str | None) -> dict[str, str]:
    """Returns what activating the interpreter's environment would set, without running its scripts."""
    bin_folder, variables = find_environment(python)
    path = inherited.get("PATH", os.defpath).split(os.pathsep)
    # Moving the system's folder to the front would hide what the user has put before it, such as a newer nvcc.
    is_system_folder = str(bin_folder) in ("/bin", "/usr/bin") and str(bin_folder) in path
    front = [] if is_system_folder else [str(bin_folder)]
    if packages:
        front.append(f"{packages}/bin")
    variables["PATH"] = os.pathsep.join(dict.fromkeys(front + path))
    return variables


def add_run_variables(
    inherited: Mapping[str, str], run_variables: RunVariables, python: str, packages: str | None
) -> dict[str, str]:
    """Adds the hash seed, the forwarded variables, the interpreter's environment, and last the run file's `env`."""
    env = {**inherited, "PYTHONHASHSEED": HASH_SEED, **run_variables["forwarded"]}
    env.update(activation_variables(python, env, packages))
    bin_folder = env["PATH"].split(os.pathsep)[0]
    env.update(Expansion(run_variables["layers"], env).values())
    # If the run file has replaced PATH, the environment's programs must still be found.
    if bin_folder not in env["PATH"].split(os.pathsep):
        env["PATH"] = os.pathsep.join(entry for entry in (bin_folder, env["PATH"]) if entry)
    return env


def preparation_variables(run_variables: RunVariables, python: str) -> dict[str, str]:
    """Returns the variables for running the interpreter while a launch is being prepared.

    The run file's `env` may use variables that only a rank has. Those get the values of a lone rank 0.
    """
    stand_ins = {
        "RANK": "0",
        "LOCAL_RANK": "0",
        "GROUP_RANK": "0",
        "WORLD_SIZE": "1",
        "LOCAL_WORLD_SIZE": "1",
        "PACELINE_DATA": os.devnull,
    }
    env = add_run_variables({**os.environ, **stand_ins}, run_variables, python, None)
    env["PYTHONPATH"] = join_search_paths(env.get("PYTHONPATH"), os.environ.get("PYTHONPATH"))
    return env


def torchrun_variables(launch: LaunchSpec, rank: int, host_ranks: list[RankLayout]) -> dict[str, str]:
    """Returns what torchrun would give a script, beside RANK, LOCAL_RANK and WORLD_SIZE."""
    hosts = sorted({member["host_index"] for member in launch["layout"]["ranks"]})
    host_gpus = [member["gpu"] for member in host_ranks if member["gpu"]]
    return {
        "LOCAL_WORLD_SIZE": str(len(host_ranks)),
        "GROUP_RANK": str(hosts.index(launch["host"])),
        "GROUP_WORLD_SIZE": str(len(hosts)),
        "ROLE_NAME": "default",
        "ROLE_RANK": str(rank),
        "ROLE_WORLD_SIZE": str(len(launch["layout"]["ranks"])),
        "MASTER_ADDR": launch["store_address"],
        "MASTER_PORT": str(launch["store_port"]),
        "TORCHELASTIC_RESTART_COUNT": str(launch["restarts"]),
        "TORCHELASTIC_MAX_RESTARTS": str(launch["max_restarts"]),
        "TORCHELASTIC_RUN_ID": launch["run_id"],
        "TORCHELASTIC_USE_AGENT_STORE": "True",
        # A script picks cuda:LOCAL_RANK, so it must see the GPUs of all the host's ranks, in their order.
        "CUDA_VISIBLE_DEVICES": ",".join(dict.fromkeys(host_gpus)),
    }


def identity_variables(launch: LaunchSpec, rank: RankLayout, host_ranks: list[RankLayout]) -> dict[str, str]:
    """Returns the variables that say which rank this is. The run file's `env` can use them, but not change them."""
    variables = {
        "RANK": str(rank["rank"]),
        "LOCAL_RANK": str(host_ranks.index(rank)),
        "WORLD_SIZE": str(len(launch["layout"]["ranks"])),
        "CUDA_VISIBLE_DEVICES": rank["gpu"],
    }
    if "data_root" in launch:
        variables["PACELINE_DATA"] = launch["data_root"]
    if "signing_key" in launch:
        variables[signing.KEY_VARIABLE] = launch["signing_key"]
    if "script" in launch:
        variables.update(torchrun_variables(launch, rank["rank"], host_ranks))
    return variables


def describe_project(launch: LaunchSpec) -> Project:
    data_paths = [launch["data_root"]] if "data_root" in launch else []
    for name in launch.get("data_links", []):
        path = os.path.join(launch["work"], name)
        # If the data is the project's folder itself, this path is the working folder, which is a copy of the code.
        if os.path.islink(path):
            data_paths.append(path)
    return Project(launch["work"], launch["modules"], launch.get("code_order"), launch.get("data_order"), data_paths)


def rank_variables(
    launch: LaunchSpec,
    rank: RankLayout,
    host_ranks: list[RankLayout],
    inherited: Mapping[str, str],
    forwarded: dict[str, str],
) -> dict[str, str]:
    """Returns a rank's whole environment. Raises a Failure if the run file's `env` uses a variable that isn't set.

    `inherited` must have this package's folder first in PYTHONPATH, as Context.python_env() puts it.
    """
    paceline_folder, _, host_python_path = inherited["PYTHONPATH"].partition(os.pathsep)
    nccl_defaults = SCRIPT_NCCL_DEFAULTS if "script" in launch else ENGINE_NCCL_DEFAULTS
    threads = str(rank.get("threads", len(rank["cores"])))
    env = {**nccl_defaults, **inherited}
    env.update(OMP_NUM_THREADS=threads, MKL_NUM_THREADS=threads, PYTHONUNBUFFERED="1", PYTHONPATH=host_python_path)
    if interface := launch["interface"]:
        # NCCL takes a name as a prefix unless it starts with "=".
        env.update(NCCL_SOCKET_IFNAME=f"={interface}", GLOO_SOCKET_IFNAME=interface)

    identity = identity_variables(launch, rank, host_ranks)
    run_variables = RunVariables(layers=launch["env"], forwarded=forwarded)
    env = add_run_variables({**env, **identity}, run_variables, launch["python"], launch.get("packages"))
    env.update(identity)

    folders = [paceline_folder]
    if "work" in launch:
        env["PACELINE_PROJECT"] = describe_project(launch).to_text()
        folders.append(f"{paceline_folder}/paceline/startup")  # Its sitecustomize reads PACELINE_PROJECT.
        folders += [os.path.normpath(f"{launch['work']}/{root}") for root in launch.get("roots", [])]
    env["PYTHONPATH"] = join_search_paths(*folders, launch.get("packages"), env["PYTHONPATH"], host_python_path)
    if "network" in launch:
        env.update(shim.address_variables(launch.get("host_addresses", {})))
        has_several_hosts = len(host_ranks) < len(launch["layout"]["ranks"])
        return shim.on_private_network(env, network_place(launch), has_several_hosts)
    return env
