"""Each rank's peak memory in training and in a save."""

from dataclasses import dataclass

from support.python_runs import workload_file

PARAMETERS_PER_LAYER = 2048 * 2049


@dataclass
class Peaks:
    """Bytes for each parameter, above what the process had before it built the model."""

    training: float
    saving: float


def peaks_by_rank(paceline, policy, own_optimizer, ranks, layers):
    config = {"layers": layers, "own_optimizer": own_optimizer}
    ddp = {"policy": policy, "progressive": False} | ({} if policy == "sync" else {"anchor": 2, "max_anchor": 2})
    training = {"global_batch_size": 2 * ranks, "steps": 8, "checkpoint_every_steps": 6}
    settings = workload_file(paceline, "Wide", config, ranks, ddp, **training)
    settings["workload"]["runtime"]["workload_factory"] = "wide:Wide"
    run = paceline.train(settings)
    found = []
    for rank in range(ranks):
        lines = [line.split() for line in (run.path / f"attempts/1/rank-{rank}.log").read_text().splitlines()]
        [baseline] = [int(line[1]) for line in lines if line[0] == "baseline"]
        save = lines.index(["saving"])
        # The first peak is that of loading, and the last before the save includes the checks that precede it.
        steps = [int(line[1]) for line in lines[:save] if line[0] == "peak"]
        peaks = max(steps[1:-1]), max(steps[-1], int(lines[save + 1][1]))
        found.append(Peaks(*((peak - baseline) / (layers * PARAMETERS_PER_LAYER) for peak in peaks)))
    return run, found
