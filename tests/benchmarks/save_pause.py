"""Compares how long training pauses for a checkpoint, in Paceline and in a plain loop."""

import collections
import os
import shutil
import time
from statistics import median

import torch
from torch.distributed import checkpoint as distributed_checkpoint

from benchmarks.sides import in_turn
from support import journals
from support.projects.wide import Wide
from support.python_runs import workload_file

CONFIG = {"layers": 8, "own_optimizer": False}
BATCH = 64
STEPS_BETWEEN_SAVES = 15
SAVES = 4


def paceline_pauses(paceline, in_background):
    training = {"steps": STEPS_BETWEEN_SAVES * SAVES + 1, "checkpoint_every_steps": STEPS_BETWEEN_SAVES}
    training.update(checkpoint_in_background=in_background, global_batch_size=BATCH)
    cluster = {"hosts": [{"devices": [f"cpu:{min(os.sched_getaffinity(0))}"]}]}
    run = paceline.train(workload_file(paceline, "wide:Wide", CONFIG, cluster, {"checkpoint_every": 0}, **training))
    spans = journals.spans(run.path / "attempts/1/rank-0.journal")
    shutil.rmtree(run.path)
    pauses = collections.Counter()
    for kind, step, _, seconds in spans:
        if kind == "checkpoint":
            pauses[step] += seconds
    return [pauses[STEPS_BETWEEN_SAVES * number] for number in range(1, SAVES + 1)]


def plain_pauses(folder, in_background):
    """Both ways sync the file to the disk, as Paceline does."""
    torch.set_num_threads(1)
    model = Wide(CONFIG).model()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5, fused=True)
    inputs = torch.randn(BATCH, 2048)
    folder.mkdir()
    pauses = []
    writing = None
    for number in range(SAVES):
        for _ in range(STEPS_BETWEEN_SAVES):
            optimizer.zero_grad()
            (model(inputs) - inputs).square().mean().backward()
            optimizer.step()
        start = time.perf_counter()
        state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
        if in_background:
            if writing:
                writing.result()
            writing = distributed_checkpoint.async_save(state, checkpoint_id=folder / str(number), no_dist=True)
        else:
            with (folder / str(number)).open("wb") as file:
                torch.save(state, file)
                file.flush()
                os.fsync(file.fileno())
        pauses.append(time.perf_counter() - start)
    if writing:
        writing.result()
    shutil.rmtree(folder)
    return pauses


def compare(paceline, repeats):
    sides = {
        "Paceline in the background": lambda: paceline_pauses(paceline, in_background=True),
        "Paceline in the foreground": lambda: paceline_pauses(paceline, in_background=False),
        "async_save": lambda: plain_pauses(paceline.folder / "plain", in_background=True),
        "torch.save": lambda: plain_pauses(paceline.folder / "plain", in_background=False),
    }
    pauses = {side: [] for side in sides}
    for repeat in range(repeats):
        for side in in_turn(sides, repeat):
            pauses[side] += sides[side]()
    for side, seconds in pauses.items():
        ratio = median(seconds) / median(pauses["async_save"])
        print(f"{side}: {median(seconds):.3f} s ({min(seconds):.3f} to {max(seconds):.3f}), {ratio:.2f}x async_save")
