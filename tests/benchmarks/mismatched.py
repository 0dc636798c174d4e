"""The convolutional net on two ranks, of which one shares its core with two busy loops."""

from statistics import mean, median

from benchmarks.against_ddp import SGD
from benchmarks.sides import in_turn, run_paceline, run_peer
from support import idx, models
from support.command_line import run_file
from support.load import CORES, busy_loops, pinned_ranks

TWO_EPOCHS = 938
PEERS = ["stock", "tuned"]
POLICIES = {
    "sync": {},
    "balanced sync": {"progressive": True},
    "cadence": {"policy": "cadence"},
    "async": {"policy": "async"},
}


def settings_for(seed, ddp=None, steps=TWO_EPOCHS, eval_every=99):
    training = {"steps": steps, "batch_size": 64, "seed": seed, "scheduler": "cosine", "eval_every": eval_every}
    return run_file(idx.FASHION, models.CNN, pinned_ranks(), ddp, **training, **SGD)


def solo_speed(paceline, seed):
    runs = (settings_for(seed, {"mode": f"solo-{rank}"}, steps, 0) for rank, steps in ((0, 600), (1, 200)))
    return [run_paceline(paceline, settings)["samples_per_second"] for settings in runs]


def compare(paceline, seeds):
    found, solos = {side: [] for side in [*POLICIES, *PEERS]}, []
    with busy_loops(CORES[1], 2):
        for seed in range(1, seeds + 1):
            for side in in_turn(found, seed):
                if side == "cadence":
                    solos.append(solo_speed(paceline, seed))
                settings = settings_for(seed, POLICIES.get(side))
                found[side].append(
                    run_peer(paceline, settings, side) if side in PEERS else run_paceline(paceline, settings)
                )
    fast, slow = (median(column) for column in zip(*solos, strict=True))
    speeds = {side: median(row["samples_per_second"] for row in rows) for side, rows in found.items()}
    print(f"\nmismatched: two epochs; median speeds and mean accuracy over {seeds} seeds")
    print(f"  alone: {fast:,.0f} and {slow:,.0f} samples/s")
    for side, rows in found.items():
        each = [row["samples_per_second"] for row in rows]
        line = f"  {side:14}{speeds[side]:6,.0f} samples/s ({min(each):,.0f} to {max(each):,.0f}), "
        line += f"{speeds[side] / (fast + slow):.1%} of summed, "
        line += "".join(f"{speeds[side] / speeds[peer]:.2f}x {peer}, " for peer in PEERS)
        accuracies = [row["accuracy"] for row in rows]
        print(f"{line}accuracy {mean(accuracies):.2%} ({min(accuracies):.2%} to {max(accuracies):.2%})", flush=True)
