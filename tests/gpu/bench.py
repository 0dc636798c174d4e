"""Starts real ranks without the application: it writes their settings and gives their orders, as a supervisor does."""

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

# Each rank then starts with PyTorch loaded, and with CUDA untouched.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["torch", "gpu.bench"])
PATIENCE_SECONDS = 90
SGD = {"type": "sgd", "momentum": 0.9, "dampening": 0, "nesterov": False, "weight_decay": 0}
SGD |= {"betas": [0.9, 0.999], "eps": 1e-8, "amsgrad": False}
TRAINING = {"lr": 0.02, "optimizer": SGD, "scheduler": {"type": "constant", "warmup_steps": 0}, "precision": "fp32"}
TRAINING |= {"seed": 42, "steps": 20, "eval_every": 0, "loader_workers": 0, "keep_checkpoints": 3}
DDP = {"policy": "sync", "anchor": 2, "max_anchor": 2, "divergence_threshold": 9, "overhead_target": 0.05}
DDP |= {
    "outer": {"type": "none"},
    "compression": "none",
    "checkpoint_every": 0,
    "snapshot_timeout": 5,
    "timeline": True,
}


@dataclass
class Ranks:
    gpus: list  # A UUID for each; empty for the CPU.
    backend: str

    def __len__(self):
        return len(self.gpus)

    def cores(self, rank):
        cores = sorted(os.sched_getaffinity(0))
        return cores[rank % len(cores) :: len(self)]


def pictures(folder, samples):
    """Ten patterns under noise, in the shape of Fashion-MNIST."""
    chance = np.random.default_rng(1)
    labels = chance.integers(0, 10, samples).astype(np.uint8)
    values = chance.integers(0, 56, (10, 28, 28))[labels] + chance.integers(0, 200, (samples, 28, 28))
    return idx.write_split(folder, "train", values.astype(np.uint8), labels)


def in_process(env, cores, log, work, *arguments):
    signal.pthread_sigmask(signal.SIG_SETMASK, {signals.RANK_STOP, signals.RANK_ORDER})
    os.sched_setaffinity(0, cores)
    os.environ.update(env)
    with log.open("ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    work(*arguments)


class Bench:
    def __init__(self, folder, engine, gpus):
        self.folder, self.engine, self.gpus = folder, engine, gpus
        self.data = pictures(folder / "data", 601)
        self.runs = 0

    def ranks(self, count, backend="nccl"):
        """Over the GPUs in turn, so that they share them if there are too few."""
        gpus = self.gpus or [""]
        return Ranks([gpus[rank % len(gpus)] for rank in range(count)], backend if self.gpus else "cpu")

    def new_folder(self):
        self.runs += 1
        (path := self.folder / f"run{self.runs}/attempts/1").mkdir(parents=True)
        return path

    def plan(self, folder, ranks, workload, batch=48, ddp=None, data=None, shares=None, parallel=None, **training):
        training = {**TRAINING, **training}
        members = [
            {"rank": rank, "host": "here", "host_index": 0, "device": gpu or "cpu", "gpu": gpu}
            | {"cores": ranks.cores(rank), "share": shares[rank] if shares else 1}
            for rank, gpu in enumerate(ranks.gpus)
        ]
        layout = {"backend": ranks.backend, "rebalancing": "never", "global_batch": batch, "ranks": members}
        layout |= {"model_parallel": parallel} if parallel else {}
        cluster = {"alone_after": 600, "dead_after": 30, "hang_after": 60}
        return {
            "settings": {"workload": workload, "training": training, "ddp": {**DDP, **(ddp or {})}, "cluster": cluster},
            "layout": {**layout, "sample_order": 2, "lr_factor": 1, "first_lr": training["lr"]},
            **{key: str(folder / key) for key in ("cache", "patches", "checkpoints")},
            **{"engine": str(self.engine), "data_root": str(data or self.data), "changes": [], "env": []},
            **{"host": 0, "address": "127.0.0.1", "interface": "lo", "clock_origin": time.time()},
            "python": sys.executable,
        }

    def start(self, ranks, workload, resume=None, **settings):
        folder = self.new_folder()
        plan = self.plan(folder, ranks, workload, **settings)
        return Launch(folder, {**plan, "resume_from": resume and str(resume)})

    def train(self, ranks, workload, **settings):
        with self.start(ranks, workload, **settings) as run:
            run.finish()
        return run


def graph(layers):
    return {"model": {"layers": layers, "loss": "cross_entropy"}, "dataset": {"format": "idx", "normalize": True}}


def python(name, **config):
    return {"runtime": {"workload_factory": f"gpu.workloads:{name}", "workload_config": json.dumps(config)}}


class Launch:
    """A context, which ends its ranks. It reads like support.command_line.Run."""

    def __init__(self, folder, plan):
        self.folder, self.path, self.plan = folder, folder.parents[1], plan
        self.members = plan["layout"]["ranks"]
        self.processes = []
        self.lost = set()

    def __enter__(self):
        (self.folder / "host-0.json").write_text(json.dumps(self.plan))
        for own in self.members:
            env = variables.rank_variables(self.plan, own, self.members, os.environ, {})
            if sum(other["gpu"] == own["gpu"] for other in self.members) > 1:
                env["NCCL_HOSTID"] = f"host-{own['rank']}"  # NCCL refuses a shared GPU only within a host.
            work = rank_entry.main, self.folder / "host-0.json", 0
            arguments = env, own["cores"], self.folder / f"rank-{own['rank']}.log", *work
            self.processes.append(PROCESSES.Process(target=in_process, args=arguments, daemon=True))
            self.processes[-1].start()
        self.wait_for(lambda: all(self.events("listening", own["rank"]) for own in self.members))
        self.announce(0)
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.join()

    def send(self, number):
        for process in self.processes:
            if process.is_alive():
                with contextlib.suppress(ProcessLookupError):  # The fork server reaps it the moment that it ends.
                    os.kill(process.pid, number)

    def announce(self, generation):
        members = [
            {**self.events("listening", own["rank"])[0], "rank": own["rank"], "share": own["share"]}
            for own in self.members
            if own["rank"] not in self.lost
        ]
        order = {"number": generation, "broken": generation - 1, "address": "127.0.0.1", "members": members}
        files.write_atomically(self.folder / "host-0.order", json.dumps(order))
        self.send(signals.RANK_ORDER)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            ends = [process.exitcode for process in self.processes]
            killed = {rank for rank, end in enumerate(ends) if end == -signal.SIGKILL}
            if any(end not in (None, 0, -signal.SIGKILL) for end in ends) or time.monotonic() > deadline:
                logs = "\n".join(path.read_text()[-3000:] for path in sorted(self.folder.glob("*.log")))
                raise AssertionError(f"The ranks failed or hang; their exit statuses are {ends}.\n{logs}")
            if killed != self.lost:
                self.lost = killed
                self.announce(len(killed))
            time.sleep(0.02)

    def finish(self):
        self.wait_for(lambda: all(own.exitcode == 0 or rank in self.lost for rank, own in enumerate(self.processes)))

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
        data = bytearray(self.checkpoint().read_bytes())
        start = 8 + struct.unpack_from("<Q", data)[0]
        return {
            name.removeprefix("model/"): torch.frombuffer(data, dtype=torch.uint8)[start:][slice(*own["data_offsets"])]
            .view(torch.float32)
            .view(own["shape"])
            for name, own in json.loads(data[8:start]).items()
            if name.startswith("model/") and own["dtype"] == "F32"
        }
