"""Starts real ranks without the application. Like a supervisor, it writes their launch file and sends their orders."""

import contextlib
import json
import multiprocessing
import os
import signal
import struct
import sys
import time
from dataclasses import dataclass

import numpy as np
import torch

from paceline.agent import files, variables
from paceline.common import signals
from paceline.rank import __main__ as rank_entry
from support import idx, journals

# A rank that is forked from this server starts with PyTorch loaded, and with CUDA not yet initialised.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["torch", "gpu.bench"])
TIMEOUT_SECONDS = 90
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

    gpus: list  # Each rank's GPU as a UUID, or an empty text for a CPU rank.
    backend: str

    def __len__(self):
        return len(self.gpus)

    def cores(self, rank):
        cores = sorted(os.sched_getaffinity(0))
        return cores[rank % len(cores) :: len(self)]


def write_images(folder, samples):
    """Writes a dataset of ten noisy patterns, in the shape of Fashion-MNIST."""
    rng = np.random.default_rng(1)
    labels = rng.integers(0, 10, samples).astype(np.uint8)
    values = rng.integers(0, 56, (10, 28, 28))[labels] + rng.integers(0, 200, (samples, 28, 28))
    return idx.write_split(folder, "train", values.astype(np.uint8), labels)


def run_as_rank(env, cores, log, work, *arguments):
    """Prepares this process as the process manager would prepare a rank, and then calls `work`."""
    signal.pthread_sigmask(signal.SIG_SETMASK, {signals.RANK_STOP, signals.RANK_ORDER})
    os.sched_setaffinity(0, cores)
    os.environ.update(env)
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    work(*arguments)


class Bench:
    """The folder, the engine, the GPUs and the dataset that all checks share."""

    def __init__(self, folder, engine, gpus):
        self.folder = folder
        self.engine = engine
        self.gpus = gpus
        self.data = write_images(folder / "data", 601)
        self.runs = 0

    def ranks(self, count, backend="nccl"):
        """Assigns `count` ranks to the GPUs in turn, so they share GPUs if there are too few."""
        gpus = self.gpus or [""]
        return Ranks([gpus[rank % len(gpus)] for rank in range(count)], backend if self.gpus else "cpu")

    def new_folder(self):
        self.runs += 1
        path = self.folder / f"run{self.runs}/attempts/1"
        path.mkdir(parents=True)
        return path

    def launch_spec(
        self, folder, ranks, workload, batch=48, ddp=None, data=None, shares=None, parallel=None, **training
    ):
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

    def start(self, ranks, workload, resume=None, **settings):
        folder = self.new_folder()
        launch_spec = self.launch_spec(folder, ranks, workload, **settings)
        return Launch(folder, {**launch_spec, "resume_from": resume and str(resume)})

    def train(self, ranks, workload, **settings):
        with self.start(ranks, workload, **settings) as run:
            run.finish()
        return run


def graph(layers):
    """Returns the `workload` section for a built-in model."""
    return {"model": {"layers": layers, "loss": "cross_entropy"}, "dataset": {"format": "idx", "normalize": True}}


def python(name, **config):
    """Returns the `workload` section for a class of gpu/workloads.py."""
    return {"runtime": {"workload_factory": f"gpu.workloads:{name}", "workload_config": json.dumps(config)}}


class Launch:
    """One run.

    As a context, it starts its ranks and kills them at the end. It is read like support.command_line.Run.
    """

    def __init__(self, folder, launch_spec):
        self.folder = folder
        self.path = folder.parents[1]
        self.launch_spec = launch_spec
        self.members = launch_spec["layout"]["ranks"]
        self.processes = []
        self.lost = set()

    def __enter__(self):
        launch_file = self.folder / "host-0.json"
        launch_file.write_text(json.dumps(self.launch_spec))
        for member in self.members:
            env = variables.rank_variables(self.launch_spec, member, self.members, os.environ, {})
            if sum(other["gpu"] == member["gpu"] for other in self.members) > 1:
                env["NCCL_HOSTID"] = f"host-{member['rank']}"  # NCCL refuses a shared GPU only within a host.
            log = self.folder / f"rank-{member['rank']}.log"
            incarnation = 0
            arguments = (env, member["cores"], log, rank_entry.main, launch_file, incarnation)
            self.processes.append(PROCESSES.Process(target=run_as_rank, args=arguments, daemon=True))
            self.processes[-1].start()
        self.wait_for(lambda: all(self.events("listening", member["rank"]) for member in self.members))
        self.announce(0)
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.join()

    def send(self, signal_number):
        for process in self.processes:
            if process.is_alive():
                with contextlib.suppress(ProcessLookupError):  # The fork server reaps it the moment that it ends.
                    os.kill(process.pid, signal_number)

    def announce(self, generation):
        """Orders the ranks that aren't lost to form this generation, and marks the one before as broken."""
        members = [
            {**self.events("listening", member["rank"])[0], "rank": member["rank"], "share": member["share"]}
            for member in self.members
            if member["rank"] not in self.lost
        ]
        order = {"number": generation, "broken": generation - 1, "address": "127.0.0.1", "members": members}
        files.write_atomically(self.folder / "host-0.order", json.dumps(order))
        self.send(signals.RANK_ORDER)

    def wait_for(self, condition):
        """Polls `condition`. Meanwhile it announces a new generation whenever a rank has been killed."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not condition():
            exit_codes = [process.exitcode for process in self.processes]
            killed = {rank for rank, code in enumerate(exit_codes) if code == -signal.SIGKILL}
            if any(code not in (None, 0, -signal.SIGKILL) for code in exit_codes) or time.monotonic() > deadline:
                logs = "\n".join(path.read_text()[-3000:] for path in sorted(self.folder.glob("*.log")))
                raise AssertionError(f"The ranks failed or hang; their exit statuses are {exit_codes}.\n{logs}")
            if killed != self.lost:
                self.lost = killed
                self.announce(len(killed))
            time.sleep(0.02)

    def finish(self):
        self.wait_for(
            lambda: all(process.exitcode == 0 or rank in self.lost for rank, process in enumerate(self.processes))
        )

    def journal(self, rank=0):
        return self.folder / f"rank-{rank}.journal"

    def events(self, kind, rank=0):
        return journals.events(self.journal(rank), kind) if self.journal(rank).exists() else []

    def values(self, metric, rank=None):
        return [point[2] for point in journals.points(self.journal(rank or 0), metric, -1 if rank is None else rank)]

    def status(self):
        return {"ranks": self.members}

    def checkpoint(self):
        return max((self.folder / "checkpoints").glob("*.safetensors"))

    def weights(self):
        """Returns the model's fp32 tensors from the newest checkpoint, without needing the safetensors package."""
        data = bytearray(self.checkpoint().read_bytes())
        header_end = 8 + struct.unpack_from("<Q", data)[0]
        payload = torch.frombuffer(data, dtype=torch.uint8)[header_end:]
        weights = {}
        for name, entry in json.loads(data[8:header_end]).items():
            if name.startswith("model/") and entry["dtype"] == "F32":
                start, end = entry["data_offsets"]
                weights[name.removeprefix("model/")] = payload[start:end].view(torch.float32).view(entry["shape"])
        return weights
