"""Measures each rank's peak memory while it trains and while it saves, with the workload in projects/wide.py."""

from dataclasses import dataclass

from support.python_runs import workload_file

PARAMETERS_PER_LAYER = 2048 * 2049


@dataclass
class Peaks:
    """Both are in bytes per parameter, above what the process used before it built the model."""

    training: float
    saving: float


def read_peaks(log, parameters):
    lines = [line.split() for line in log.read_text().splitlines()]
    [baseline] = [int(line[1]) for line in lines if line[0] == "baseline"]
    save_line = lines.index(["saving"])
    # The first peak is that of loading, and the last before the save includes the checks that precede the save.
    before_save = [int(line[1]) for line in lines[:save_line] if line[0] == "peak"]
    training = max(before_save[1:-1])
    saving = max(before_save[-1], int(lines[save_line + 1][1]))
    return Peaks(training=(training - baseline) / parameters, saving=(saving - baseline) / parameters)


def peaks_by_rank(paceline, policy, own_optimizer, ranks, layers):
    """Trains a run, and returns it with the Peaks of each rank."""
    config = {"layers": layers, "own_optimizer": own_optimizer}
    ddp = {"policy": policy, "progressive": False}
    if policy != "sync":
        ddp.update(anchor=2, max_anchor=2)
    training = {"global_batch_size": 2 * ranks, "steps": 8, "checkpoint_every_steps": 6}
    training["checkpoint_in_background"] = False  # A host that is short of memory saves this way by itself.
    run = paceline.train(workload_file(paceline, "wide:SteadyWide", config, ranks, ddp, **training))
    logs = [run.path / f"attempts/1/rank-{rank}.log" for rank in range(ranks)]
    return run, [read_peaks(log, layers * PARAMETERS_PER_LAYER) for log in logs]
