"""Measures the CPU time per step that the engine's recording and a script's probe cost.

A difference of 1% would be lost in the noise between separate processes. So the same two ranks make each pair of runs,
back to back and in alternating order. CPU time is that of both processes, with all their threads.
"""

import json
import math
import multiprocessing
import os
import socket
import time
from pathlib import Path
from statistics import NormalDist, mean, stdev

from benchmarks.against_ddp import settings_for
from support import idx
from support.command_line import ROOT
from support.cpu_load import pinned_ranks

STEPS = 100


class FixedRendezvous:
    """Stands in for a rank's Rendezvous, and gives every run the same process groups."""

    is_abandoned = False

    def __init__(self, rank, listener):
        from paceline.rank import groups

        address, port = listener.getsockname()
        self.server = groups.serve_store(listener) if rank == 0 else None
        self.groups = [groups.gloo_group(groups.open_store(address, port), name, address, rank, 2) for name in "ab"]

    def next_generation(self):
        """Returns the generation's number, its ranks, their shares, and its tensor and control groups."""
        return 0, [0, 1], [1, 1], *self.groups


def rank_times(launch, rank, listener, pairs, results):
    os.sched_setaffinity(0, launch["layout"]["ranks"][rank]["cores"])
    from paceline.environment.toolchain import load_engine

    engine = load_engine(Path(launch["engine"]))
    rendezvous = FixedRendezvous(rank, listener)
    times = {True: [], False: []}
    for pair in range(pairs + 1):
        for recording in (pair % 2 == 0, pair % 2 == 1):
            launch["record_metrics"] = recording
            launch["settings"]["ddp"]["timeline"] = recording
            journal = Path(launch["checkpoints"], f"{rank}-{pair}-{recording}.journal")
            start = time.process_time()
            assert engine.Rank(launch, rank, str(journal)).train(rendezvous)
            times[recording].append((time.process_time() - start) / STEPS)
    rendezvous.groups[1].barrier().wait()
    results.put((times[True][1:], times[False][1:]))  # The first pair warms up.


def measure(paceline, pairs):
    settings = settings_for("cnn")
    # The dataset is small, so that loading it adds next to nothing to each run.
    settings["workload"]["dataset"]["root"] = str(idx.fashion_part(paceline.folder / "data", 1280, 0))
    settings["training"]["steps"] = STEPS
    launch = json.loads((paceline.train(settings).path / "attempts/1/host-0.json").read_text())
    context = multiprocessing.get_context("spawn")
    results = context.SimpleQueue()
    os.environ["OMP_NUM_THREADS"] = "1"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ranks = [context.Process(target=rank_times, args=(launch, rank, listener, pairs, results)) for rank in (0, 1)]
        for rank in ranks:
            rank.start()
        first = results.get()
        second = results.get()
        for rank in ranks:
            rank.join()
    report(f"recording, {STEPS} steps at a time", first, second)


def measure_probe(paceline, pairs):
    for model in ("CNN", "MLP"):
        script = {"path": str(ROOT / "tests/benchmarks/probed_script.py"), "args": [model, pairs]}
        workload = {"script": script, "runtime": {"module_search_roots": [str(ROOT / "tests")]}}
        run = paceline.train({"workload": workload, "cluster": pinned_ranks()})
        assert run.status()["incidents"] == []
        report(f"probe, {model}", *(json.loads((run.path / f"work/times-{rank}.json").read_text()) for rank in (0, 1)))


def report(title, first, second):
    """Prints the mean cost with its confidence interval. Each of the two ranks gives its times as (on, off)."""
    pairs = len(first[0])
    on, off = ([a + b for a, b in zip(first[side], second[side], strict=True)] for side in (0, 1))
    costs = [math.log(a / b) for a, b in zip(on, off, strict=True)]
    margin = NormalDist().inv_cdf(0.975) * stdev(costs) / math.sqrt(pairs)
    cost, least, most = (math.expm1(mean(costs) + shift) for shift in (0, -margin, margin))
    print(f"\n{title}: {pairs} pairs, {mean(off) * 500:.2f} ms of CPU a step and rank without it")
    print(f"  cost {cost:+.2%}, 95% interval {least:+.2%} to {most:+.2%}", flush=True)
