"""What a rank is started with: its environment variables."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paceline.agent.expansion import Expansion
from paceline.agent.link import Link
from paceline.project.start import Project

# The keeper is handed the forwarded variables in this one, as JSON. So they are in no file and on no command line.
FORWARDED = "PACELINE_FORWARDED"
# With Python's random seed, each process has its own order for a set of strings, such as the names of the classes.
# It is the same for all runs, since one may start from another's weights.
HASH_SEED = "0"

# The engine's ranks outlive a failed collective. PyTorch is only to clean up after one: not to pause for a dump of its
# flight recorder, and not to end the process, at once or from its monitor some minutes later.
OUTLIVING_NCCL = {
    "TORCH_NCCL_ASYNC_ERROR_HANDLING": 2,
    "TORCH_NCCL_DUMP_ON_TIMEOUT": 0,
    "TORCH_NCCL_WAIT_TIMEOUT_DUMP_MILSEC": 0,
    "TORCH_NCCL_ENABLE_MONITORING": 0,
}


def as_torchrun(plan: dict[str, Any], rank: int, own: list[dict[str, Any]]) -> dict[str, object]:
    hosts = sorted({member["host_index"] for member in plan["layout"]["ranks"]})
    return {
        "LOCAL_WORLD_SIZE": len(own),
        "GROUP_RANK": hosts.index(plan["host"]),
        "GROUP_WORLD_SIZE": len(hosts),
        "ROLE_NAME": "default",
        "ROLE_RANK": rank,
        "ROLE_WORLD_SIZE": len(plan["layout"]["ranks"]),
        "MASTER_ADDR": plan["store_address"],
        "MASTER_PORT": plan["store_port"],
        "TORCHELASTIC_RESTART_COUNT": plan["restarts"],
        "TORCHELASTIC_MAX_RESTARTS": plan["max_restarts"],
        "TORCHELASTIC_RUN_ID": plan["run_id"],
        "TORCHELASTIC_USE_AGENT_STORE": True,
        # A script takes cuda:LOCAL_RANK.
        "CUDA_VISIBLE_DEVICES": ",".join(dict.fromkeys(member["gpu"] for member in own if member.get("gpu"))),
    }


@dataclass(frozen=True)
class Variables:
    layers: list[dict[str, str]]  # The run file's `env` for all hosts, and then for this one. Not yet expanded.
    forwarded: dict[str, str]


def activation(python: str, inherited: Mapping[str, str], packages: str | None) -> dict[str, str]:
    """What activating the interpreter's environment would set, without running its scripts."""
    marks = {"VIRTUAL_ENV": "pyvenv.cfg", "CONDA_PREFIX": "conda-meta"}
    folders = [Path(python).parent, Path(python).resolve().parent]
    found = [(name, folder) for folder in folders for name, mark in marks.items() if (folder.parent / mark).exists()]
    programs = str(found[0][1] if found else folders[0])
    path = inherited.get("PATH", os.defpath).split(os.pathsep)
    # The system's folder would hide what the user has put before it, such as a newer nvcc.
    first = [] if programs in ("/bin", "/usr/bin") and programs in path else [programs]
    first += [f"{packages}/bin"] if packages else []
    variables = {name: str(folder.parent) for name, folder in found[:1]}
    return {**variables, "PATH": os.pathsep.join(dict.fromkeys(first + path))}


def with_variables(variables: Variables, python: str, env: dict[str, str], packages: str | None) -> dict[str, str]:
    env = {**env, "PYTHONHASHSEED": HASH_SEED, **variables.forwarded}
    env.update(activation(python, env, packages))
    programs = env["PATH"].split(os.pathsep)[0]
    env.update(Expansion(variables.layers, env).values())
    if programs not in env["PATH"].split(os.pathsep):
        env["PATH"] = os.pathsep.join(filter(None, [programs, env["PATH"]]))
    return env


def before_launch(variables: Variables, python: str) -> dict[str, str]:
    """For the interpreter, while a launch is prepared. What only a rank will have stands in as that of rank 0."""
    of_rank = dict.fromkeys(("RANK", "LOCAL_RANK", "GROUP_RANK"), "0")
    of_rank.update(WORLD_SIZE="1", LOCAL_WORLD_SIZE="1", PACELINE_DATA=os.devnull)
    env = with_variables(variables, python, {**os.environ, **of_rank}, None)
    return {**env, "PYTHONPATH": joined(env.get("PYTHONPATH"), os.environ.get("PYTHONPATH"))}


def joined(*paths: str | None) -> str:
    return os.pathsep.join(
        dict.fromkeys(folder for path in paths for folder in (path or "").split(os.pathsep) if folder)
    )


def names(_link: Link) -> dict[str, Any]:
    return {"names": sorted(os.environ)}


def project_of(plan: dict[str, Any]) -> Project:
    data = [plan["data_root"]] if "data_root" in plan else []
    # Where the data is the project's folder itself, the working folder is a copy of the code.
    data += [path for name in plan["data_links"] if os.path.islink(path := os.path.join(plan["work"], name))]
    return Project(plan["work"], plan["modules"], plan.get("code_order"), plan.get("data_order"), data)


def rank_variables(
    plan: dict[str, Any],
    rank: dict[str, Any],
    own: list[dict[str, Any]],
    inherited: Mapping[str, str],
    forwarded: dict[str, str],
) -> dict[str, str]:
    """`inherited` has this package's folder first in PYTHONPATH. Raises a Failure if `env` uses an unset variable."""
    ours, _, host_path = inherited["PYTHONPATH"].partition(os.pathsep)
    threads = len(rank["cores"])
    env: dict[str, Any] = {**inherited, "OMP_NUM_THREADS": threads, "MKL_NUM_THREADS": threads, "PYTHONUNBUFFERED": 1}
    if plan["interface"]:
        env.update(NCCL_SOCKET_IFNAME="=" + plan["interface"], GLOO_SOCKET_IFNAME=plan["interface"])
    env = {**({"TORCH_NCCL_ASYNC_ERROR_HANDLING": 1} if "script" in plan else OUTLIVING_NCCL), **env}
    fixed = {
        "RANK": rank["rank"],
        "LOCAL_RANK": own.index(rank),
        "WORLD_SIZE": len(plan["layout"]["ranks"]),
        "CUDA_VISIBLE_DEVICES": rank.get("gpu") or "",
    }
    if "data_root" in plan:
        fixed["PACELINE_DATA"] = plan["data_root"]
    if "script" in plan:
        fixed.update(as_torchrun(plan, rank["rank"], own))
    env = {name: str(value) for name, value in {**env, **fixed, "PYTHONPATH": host_path}.items()}
    env = with_variables(Variables(plan["env"], forwarded), plan["python"], env, plan.get("packages"))
    env.update({name: str(value) for name, value in fixed.items()})
    folders = [ours]
    if "work" in plan:
        env["PACELINE_PROJECT"] = project_of(plan).to_text()
        folders += [f"{ours}/paceline/startup", *(os.path.normpath(f"{plan['work']}/{root}") for root in plan["roots"])]
    env["PYTHONPATH"] = joined(*folders, plan.get("packages"), env["PYTHONPATH"], host_path)
    return env
