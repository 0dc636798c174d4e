"""Compares a rank's peak memory during a save with that during training."""

import itertools
import shutil

from support.save_memory import peaks_by_rank

LAYERS = 8


def measure(paceline):
    print("Bytes for each parameter, on the rank whose peak grows most")
    for ranks, policy, own_optimizer in itertools.product((2, 4), ("sync", "cadence", "async"), (False, True)):
        run, peaks = peaks_by_rank(paceline, policy, own_optimizer, ranks, LAYERS)
        worst = max(peaks, key=lambda peak: peak.saving / peak.training)
        optimizer = "the workload's optimiser" if own_optimizer else "the engine's optimiser"
        figures = f"training {worst.training:.1f}, saving {worst.saving:.1f}, {worst.saving / worst.training - 1:+.1%}"
        print(f"{ranks} ranks, {policy}, {optimizer}: {figures}")
        shutil.rmtree(run.path)
