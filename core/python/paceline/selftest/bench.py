"""The devices that the checks run on, and the launch file for one check."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paceline.common import limits
from paceline.selftest.launch import Launch

# The application fills in all defaults before a launch. Here they must be spelled out.
SGD = {
    "type": "sgd",
    "momentum": 0.9,
    "dampening": 0,
    "nesterov": False,
    "weight_decay": 0,
    "betas": [0.9, 0.999],
    "eps": 1e-8,
    "amsgrad": False,
}
TRAINING = {
    "lr": 0.02,
    "optimizer": SGD,
    "scheduler": {"type": "constant", "warmup_steps": 0},
    "precision": "fp32",
    "seed": 42,
    "steps": 20,
    "eval_every": 0,
    "loader_workers": 0,
    "keep_checkpoints": 3,
}
DDP = {
    "policy": "sync",
    "anchor": 2,
    "max_anchor": 2,
    "divergence_threshold": 9,
    "overhead_target": 0.05,
    "outer": {"type": "none"},
    "compression": "none",
    "checkpoint_every": 0,
    "snapshot_timeout": 5,
    "timeline": True,
}
CLUSTER = {"alone_after": 600, "dead_after": 30, "hang_after": 60}


@dataclass
class Ranks:
    """The devices of a run's ranks, and the backend of their collectives."""

    gpus: list[str]  # Each rank's GPU as a UUID, or an empty text for a CPU rank.
    backend: str

    def __len__(self) -> int:
        return len(self.gpus)

    def cores(self, rank: int) -> list[int]:
        cores = sorted(os.sched_getaffinity(0))[: limits.usable_cores()]
        return cores[rank % len(cores) :: len(self)]

    def describe(self) -> str:
        """Returns a text such as "2 on 1 GPU + 1 CPU over Gloo"."""
        devices = []
        if gpus := set(self.gpus) - {""}:
            devices.append(f"{len(gpus)} GPU")
        if cpus := self.gpus.count(""):
            devices.append(f"{cpus} CPU")
        backend = " over NCCL" if self.backend == "nccl" else " over Gloo"
        return f"{len(self)} on {' + '.join(devices)}{backend if len(self) > 1 else ''}"


def python_workload(factory: str, **config: Any) -> dict[str, Any]:
    """Returns the `workload` section for a class, which is given as MODULE:NAME."""
    return {"runtime": {"workload_factory": factory, "workload_config": json.dumps(config)}}


def two_rank_plan(stages: list[list[int]], first_layer_of_second_stage: int) -> dict[str, Any]:
    """Returns a layout's `model_parallel`. The cut is pinned, since an automatic one follows the moment's timings."""
    rules = [
        {"layer": str(first_layer_of_second_stage - 1 + stage), "stage": stage, "devices": []} for stage in range(2)
    ]
    return {
        "replicas": [[0, 1]],
        "stages": stages,
        "lanes": len(stages),
        "schedule": 0,
        "split_dim": 0,
        "rules": rules if len(stages) > 1 else [],
        "micro_batches": 4,
        "micro_samples": 12,
    }


class Bench:
    """The folder, the engine and the GPUs that all checks share."""

    launch_type = Launch

    def __init__(self, folder: Path, engine: Path, gpus: list[str], can_share_gpus: bool = True) -> None:
        self.folder = folder
        self.engine = engine
        self.gpus = gpus
        self.can_share_gpus = can_share_gpus
        self.data = folder
        self.runs = 0

    def ranks(self, count: int, backend: str = "nccl") -> Ranks:
        """Assigns `count` ranks to the GPUs in turn, so they share GPUs if there are too few, or else use the CPU."""
        if count > len(self.gpus) and not self.can_share_gpus:
            return Ranks(self.gpus + [""] * (count - len(self.gpus)), "cpu")
        gpus = self.gpus or [""]
        has_nccl = bool(self.gpus) and not any(gpu.startswith("MIG-") for gpu in gpus)
        return Ranks([gpus[rank % len(gpus)] for rank in range(count)], backend if has_nccl else "cpu")

    def new_folder(self) -> Path:
        self.runs += 1
        path = self.folder / f"run{self.runs}/attempts/1"
        path.mkdir(parents=True)
        return path

    def launch_spec(
        self,
        folder: Path,
        ranks: Ranks,
        workload: dict[str, Any],
        batch: int = 48,
        ddp: dict[str, Any] | None = None,
        data: Path | None = None,
        shares: Sequence[float] | None = None,
        parallel: dict[str, Any] | None = None,
        **training: Any,
    ) -> dict[str, Any]:
        """Returns the content of a launch file, as core/contract describes it in LaunchSpec."""
        training = {**TRAINING, **training}
        members = [
            {
                "rank": rank,
                "host": "here",
                "host_index": 0,
                "device": gpu or "cpu",
                "gpu": gpu,
                "cores": ranks.cores(rank),
                "share": shares[rank] if shares else 1,
            }
            for rank, gpu in enumerate(ranks.gpus)
        ]
        layout = {
            "backend": ranks.backend,
            "rebalancing": "never",
            "global_batch": batch,
            "ranks": members,
            "sample_order": 2,
            "lr_factor": 1,
            "first_lr": training["lr"],
        }
        if parallel:
            layout["model_parallel"] = parallel
        return {
            "settings": {"workload": workload, "training": training, "ddp": {**DDP, **(ddp or {})}, "cluster": CLUSTER},
            "layout": layout,
            "best_metric": {"name": "", "higher_is_better": False},
            "cache": str(folder / "cache"),
            "patches": str(folder / "patches"),
            "checkpoints": str(folder / "checkpoints"),
            "engine": str(self.engine),
            "data_root": str(data or self.data),
            "changes": [],
            "env": [],
            "host": 0,
            "address": "127.0.0.1",
            "interface": "lo",
            "clock_origin": time.time(),
            "python": sys.executable,
        }

    def start(self, ranks: Ranks, workload: dict[str, Any], resume: Path | None = None, **settings: Any) -> Launch:
        folder = self.new_folder()
        launch_spec = self.launch_spec(folder, ranks, workload, **settings)
        return self.launch_type(folder, {**launch_spec, "resume_from": resume and str(resume)})

    def train(self, ranks: Ranks, workload: dict[str, Any], **settings: Any) -> Launch:
        with self.start(ranks, workload, **settings) as run:
            run.finish()
        return run
