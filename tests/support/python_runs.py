"""Builds run files for the workloads and scripts in projects/, and trains a workload in one process for comparison."""

import shutil
from pathlib import Path

import torch

from support.command_line import cpu_ranks
from support.projects import workloads
from support.reference import batches

PROJECTS = Path(__file__).with_name("projects")


def project(paceline):
    """Returns the test's own copy of projects/, which it may edit."""
    folder = paceline.folder / "project"
    if not folder.exists():
        shutil.copytree(PROJECTS, folder)
    return folder


def workload_file(paceline, name, config=None, ranks=2, ddp=None, **training):
    """Returns the settings for the workload `name`: either module:Class, or a class of projects/workloads.py."""
    runtime = {
        "workload_factory": name if ":" in name else f"workloads:{name}",
        "workload_config": config,
        "module_search_roots": [str(project(paceline))],
    }
    cluster = cpu_ranks(ranks) if isinstance(ranks, int) else ranks
    return {
        "workload": {"runtime": runtime},
        "training": {"global_batch_size": 12, **training},
        "ddp": ddp,
        "cluster": cluster,
    }


def script_file(paceline, *args, ranks=2):
    """Returns the settings for projects/script.py with these arguments."""
    cluster = cpu_ranks(ranks) if isinstance(ranks, int) else ranks
    return {"workload": {"script": {"path": str(project(paceline) / "script.py"), "args": args}}, "cluster": cluster}


class InOneProcess:
    """A workload in plain PyTorch, with the batches of a run from workload_file().

    It keeps each step's loss and metrics.
    """

    def __init__(self, name, config=None, module=workloads):
        self.workload = getattr(module, name)(config or {})
        torch.manual_seed(42)
        self.model = self.workload.model()
        self.losses = []
        self.metrics = []
        self.clip = float("inf")

    def loss_on(self, split, samples):
        data = self.workload.dataset(split)
        collate = getattr(self.workload, "collate", torch.utils.data.default_collate)
        return self.workload.loss(self.model, collate([data[sample] for sample in samples]))

    def train(self, optimizer, steps, scheduler=None, clip=None, before_step=lambda step: None):
        for step, samples in enumerate(batches(workloads.SAMPLES, 12, steps), 1):
            before_step(step)
            optimizer.zero_grad()
            loss, metrics = self.loss_on("train", samples)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), clip or self.clip)
            optimizer.step()
            if scheduler:
                scheduler.step()
            self.losses.append(loss.item())
            self.metrics.append(metrics)
        return self.model.state_dict()
