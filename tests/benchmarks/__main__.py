"""The entry point of tests/benchmarks/run.sh. It runs the benchmarks that docs/benchmarks.md describes."""

import argparse
import os
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    against_ddp,
    exports,
    faults,
    fine_tune,
    launching,
    mismatched,
    pipeline,
    prediction,
    private_network,
    recording_cost,
    save_pause,
    saving,
    slow_link,
    window,
)
from support.command_line import Paceline


def list_benchmarks():
    """Returns each benchmark by name, as a function of a Paceline and the command line's options."""

    def against_ddp_on(case):
        return lambda paceline, options: against_ddp.compare(paceline, case, options.repeats)

    return {
        **{case: against_ddp_on(case) for case in against_ddp.CASES},
        "recording": lambda paceline, options: recording_cost.measure(paceline, options.pairs),
        "probe": lambda paceline, options: recording_cost.measure_probe(paceline, options.pairs),
        "mismatched": lambda paceline, options: mismatched.compare(paceline, options.seeds),
        "slow-link": lambda paceline, options: slow_link.compare(paceline, options.seeds),
        "fine_tune": lambda paceline, options: fine_tune.compare(paceline, options.tiny, options.steps),
        "network": lambda paceline, options: private_network.compare(paceline, options.repeats),
        "relay": lambda paceline, options: private_network.measure_relay(options.repeats),
        "recovery": lambda paceline, _: faults.compare_recovery(paceline),
        "faults": lambda paceline, options: faults.survive(paceline, options.faults, options.fault_seed),
        "launch": lambda paceline, options: launching.compare(paceline, options.repeats),
        "prediction": lambda paceline, options: prediction.compare(paceline, options.seeds),
        "pipeline": lambda paceline, options: pipeline.compare(paceline, options.repeats),
        "planning": lambda paceline, _: pipeline.time_planning(paceline),
        "window": lambda paceline, options: window.measure(paceline, options.repeats),
        "exports": lambda paceline, _: exports.measure(paceline),
        "saving": lambda paceline, _: saving.measure(paceline),
        "save-pause": lambda paceline, options: save_pause.compare(paceline, options.repeats),
    }


def main():
    benchmarks = list_benchmarks()
    parser = argparse.ArgumentParser("tests/benchmarks/run.sh", description="Run it while nothing else does.")
    parser.add_argument("--only", nargs="+", choices=list(benchmarks), default=list(benchmarks))
    parser.add_argument("--repeats", type=int, default=5, help="runs of each side")
    parser.add_argument("--pairs", type=int, default=600, help="for the costs of recording and of the probe")
    parser.add_argument("--seeds", type=int, default=3, help="for the mismatched ranks, the slow link and prediction")
    parser.add_argument("--faults", type=int, default=100, help="how many faults are injected into the one run")
    parser.add_argument("--fault-seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=4, help="how many steps of a fine-tune are timed")
    parser.add_argument("--tiny", action="store_true", help="fine-tune a tiny model, to try the benchmark itself")
    options = parser.parse_args()
    # Launchers and viewers get no core of their own, on either side.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(f"PyTorch {version('torch')}, two ranks on cores {sorted(os.sched_getaffinity(0))}")
    with tempfile.TemporaryDirectory() as folder:
        paceline = Paceline(Path(folder))
        for name in options.only:
            benchmarks[name](paceline, options)


if __name__ == "__main__":
    main()
