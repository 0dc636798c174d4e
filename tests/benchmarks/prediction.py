"""Compares the throughput that `paceline check` predicts with that of runs made just afterwards."""

import contextlib
import json
from statistics import median

from benchmarks import mismatched, slow_link
from benchmarks.sides import run_paceline
from support.cpu_load import CORES, busy_loops

MODES = {
    "sync": {},
    "balanced_sync": {"progressive": True},
    "cadence": {"policy": "cadence"},
    "async": {"policy": "async"},
    "solo": {"mode": "solo-0"},
}


def compare_case(paceline, name, settings_for, repeats):
    errors = {mode: [] for mode in MODES}
    for seed in range(1, repeats + 1):
        path, _ = paceline.write(settings_for(seed, MODES["cadence"]))
        predicted = json.loads(paceline("check", path, "--json").stdout)["predictions"]
        for mode, ddp in MODES.items():
            measured = run_paceline(paceline, settings_for(seed, ddp))["samples_per_second"]
            errors[mode].append(predicted[mode]["samples_per_second"] / measured - 1)
    print(f"\nprediction, {name}: predicted over measured samples/s; the median and each of {repeats} checks")
    for mode, mode_errors in errors.items():
        print(
            f"  {mode:14}{median(mode_errors):+6.1%} ({', '.join(f'{error:+.1%}' for error in mode_errors)})",
            flush=True,
        )


def compare(paceline, repeats):
    for name, load in (("equal", contextlib.nullcontext()), ("mismatched", busy_loops(CORES[1], 2))):
        with load:
            compare_case(paceline, name, lambda seed, ddp: mismatched.settings_for(seed, ddp, 469, 0), repeats)
    with slow_link.linked_cluster(paceline, "predicted") as (_, cluster):

        def settings_for(seed, ddp):
            # Under sync every step takes the same 80 ms, so fewer steps are enough.
            return slow_link.settings_for(cluster, seed, 2345 if ddp.keys() & {"policy", "mode"} else 100, ddp)

        compare_case(paceline, "slow link", settings_for, repeats)
