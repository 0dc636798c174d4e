import argparse
import os
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    against_ddp,
    exports,
    faults,
    launching,
    mismatched,
    pipeline,
    prediction,
    recording_cost,
    saving,
    slow_link,
    window,
)
from support.command_line import Paceline


def main():
    parts = [
        *against_ddp.CASES,
        "recording",
        "probe",
        "mismatched",
        "slow-link",
        "recovery",
        "faults",
        "launch",
        "prediction",
        "pipeline",
        "planning",
        "window",
        "exports",
        "saving",
    ]
    parser = argparse.ArgumentParser("tests/benchmarks/run.sh", description="Run it while nothing else does.")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--repeats", type=int, default=5, help="runs of each side")
    parser.add_argument("--pairs", type=int, default=600, help="for the costs of recording and of the probe")
    parser.add_argument("--seeds", type=int, default=3, help="for the mismatched ranks, the slow link and prediction")
    parser.add_argument("--faults", type=int, default=100, help="how many strike the one run")
    parser.add_argument("--fault-seed", type=int, default=1)
    options = parser.parse_args()
    # Launchers and viewers get no core of their own, on either side.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(f"PyTorch {version('torch')}, two ranks on cores {sorted(os.sched_getaffinity(0))}")
    with tempfile.TemporaryDirectory() as folder:
        paceline = Paceline(Path(folder))
        for part in options.only:
            if part == "recording":
                recording_cost.measure(paceline, options.pairs)
            elif part == "probe":
                recording_cost.measure_probe(paceline, options.pairs)
            elif part == "mismatched":
                mismatched.compare(paceline, options.seeds)
            elif part == "slow-link":
                slow_link.compare(paceline, options.seeds)
            elif part == "recovery":
                faults.compare_recovery(paceline)
            elif part == "faults":
                faults.survive(paceline, options.faults, options.fault_seed)
            elif part == "launch":
                launching.compare(paceline, options.repeats)
            elif part == "prediction":
                prediction.compare(paceline, options.seeds)
            elif part == "pipeline":
                pipeline.compare(paceline, options.repeats)
            elif part == "planning":
                pipeline.time_planning(paceline)
            elif part == "window":
                window.measure(paceline, options.repeats)
            elif part == "exports":
                exports.measure(paceline)
            elif part == "saving":
                saving.measure(paceline)
            else:
                against_ddp.compare(paceline, part, options.repeats)


if __name__ == "__main__":
    main()
