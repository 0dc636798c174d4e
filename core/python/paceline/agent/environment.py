"""What a rank is started with: its environment variables."""

from __future__ import annotations

import os
from typing import Any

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


def rank_variables(plan: dict[str, Any], rank: dict[str, Any], own: list[dict[str, Any]]) -> dict[str, str]:
    threads = len(rank["cores"])
    env: dict[str, Any] = {**os.environ, "OMP_NUM_THREADS": threads, "MKL_NUM_THREADS": threads, "PYTHONUNBUFFERED": 1}
    if plan["interface"]:
        env.update(NCCL_SOCKET_IFNAME="=" + plan["interface"], GLOO_SOCKET_IFNAME=plan["interface"])
    env = {**({"TORCH_NCCL_ASYNC_ERROR_HANDLING": 1} if "script" in plan else OUTLIVING_NCCL), **env}
    env.update(plan["env"])
    ours, *inherited = os.environ["PYTHONPATH"].split(os.pathsep)
    roots = [os.path.normpath(os.path.join(plan["work"], root)) for root in plan.get("roots", [])]
    folders = [ours, *roots, plan.get("packages"), plan["env"].get("PYTHONPATH"), *inherited]
    env.update(
        PYTHONPATH=os.pathsep.join(filter(None, folders)),
        RANK=rank["rank"],
        LOCAL_RANK=own.index(rank),
        WORLD_SIZE=len(plan["layout"]["ranks"]),
        CUDA_VISIBLE_DEVICES=rank.get("gpu") or "",
    )
    if "data_root" in plan:
        env["PACELINE_DATA"] = plan["data_root"]
    if "script" in plan:
        env.update(as_torchrun(plan, rank["rank"], own))
    return {name: str(value) for name, value in env.items()}
