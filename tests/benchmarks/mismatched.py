"""Compares the policies and DDP on the convolutional net with two ranks, of which one shares its core with two busy
loops.
"""

from statistics import harmonic_mean, mean, median

from benchmarks.against_ddp import SGD
from benchmarks.sides import in_turn, run_paceline, run_peer
from support import idx, models
from support.command_line import run_file
from support.cpu_load import CORES, busy_loops, pinned_ranks

TWO_EPOCHS = 938
PEERS = ["stock", "tuned"]
LOCAL_SGD_POLICIES = ["cadence", "async"]
POLICIES = {
    "sync": {},
    "balanced sync": {"progressive": True},
    "cadence": {"policy": "cadence"},
    "async": {"policy": "async"},
}


def settings_for(seed, ddp=None, steps=TWO_EPOCHS, eval_every=99):
    training = {"steps": steps, "batch_size": 64, "seed": seed, "scheduler": "cosine", "eval_every": eval_every}
    return run_file(idx.FASHION, models.CNN, pinned_ranks(), ddp, **training, **SGD)


def solo_speeds(paceline, seed):
    runs = (settings_for(seed, {"mode": f"solo-{rank}"}, steps, 0) for rank, steps in ((0, 900), (1, 300)))
    return [run_paceline(paceline, settings)["samples_per_second"] for settings in runs]


def measure(paceline, side, seed, solos):
    settings = settings_for(seed, POLICIES.get(side))
    if side in PEERS:
        return run_peer(paceline, settings, side)
    if side not in LOCAL_SGD_POLICIES:
        return run_paceline(paceline, settings)
    # A shared machine's speed drifts, so each run is compared with solo runs just before and after it.
    solos.append(solo_speeds(paceline, seed))
    figures = run_paceline(paceline, settings)
    in_run = sum(speed_while_training(paceline.runs[-1], rank) for rank in (0, 1))
    solos.append(solo_speeds(paceline, seed))
    speed = figures["samples_per_second"]
    return {**figures, "of_solo": speed / mean(map(sum, solos[-2:])), "of_in_run": speed / in_run}


def speed_while_training(run, rank):
    return harmonic_mean(run.values("solo_samples_per_second", rank), run.values("batches", rank))


def compare(paceline, seeds):
    results = {side: [] for side in [*POLICIES, *PEERS]}
    solos = []
    with busy_loops(CORES[1], 2):
        for seed in range(1, seeds + 1):
            for side in in_turn(results, seed):
                results[side].append(measure(paceline, side, seed, solos))

    def figure(side, key, format_spec, average=median):
        values = [row[key] for row in results[side]]
        return f"{average(values):{format_spec}} ({min(values):{format_spec}} to {max(values):{format_spec}})"

    speeds = {side: median(row["samples_per_second"] for row in rows) for side, rows in results.items()}
    print(f"\nmismatched: two epochs; median speeds and mean accuracy over {seeds} seeds")
    print("  alone: {:,.0f} and {:,.0f} samples/s".format(*map(median, zip(*solos, strict=True))))
    for side in results:
        line = f"  {side:14}{figure(side, 'samples_per_second', ',.0f')} samples/s, "
        line += "".join(f"{speeds[side] / speeds[peer]:.2f}x {peer}, " for peer in PEERS)
        print(f"{line}accuracy {figure(side, 'accuracy', '.2%', mean)}", flush=True)
    for side in LOCAL_SGD_POLICIES:
        line = f"  {side:14}{figure(side, 'of_solo', '.1%')} of the summed solo speeds, "
        print(f"{line}{figure(side, 'of_in_run', '.1%')} of the ranks' summed speeds within the run", flush=True)
