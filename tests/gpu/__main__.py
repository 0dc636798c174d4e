"""The entry point of tests/gpu/run.sh. It builds the engine, runs the checks, and compares throughput."""

import argparse
import os
import sys
import tempfile
import traceback
from pathlib import Path

import torch

from gpu import checks, throughput
from gpu.bench import Bench
from paceline.environment import toolchain

ROOT = Path(__file__).resolve().parents[2]


def build_engine_once(engines):
    folder = engines / toolchain.describe(ROOT)["fingerprint"]
    if not (folder / "_engine.so").exists():
        print(f"Building the engine in {folder}")
        folder.mkdir(parents=True, exist_ok=True)
        toolchain.build(ROOT, folder)
    return folder


def run_checks(bench, name_filters):
    """Runs the checks whose names contain one of `name_filters`, or all checks.

    Returns the names of those that failed.
    """
    failed = []
    for name, check in checks.list_checks(bench):
        if not name_filters or any(word in name for word in name_filters):
            try:
                print(f"ok      {name}: {check()}")
            except Exception:
                print(f"FAILED  {name}\n{traceback.format_exc()}")
                failed.append(name)
    return failed


def main():
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser()
    parser = argparse.ArgumentParser("tests/gpu/run.sh", description="Run it while nothing else uses the GPUs.")
    parser.add_argument("--cpu", action="store_true", help="CPU ranks in place of GPU ranks")
    parser.add_argument("--engines", type=Path, default=data / "paceline/engines", help="where built engines are kept")
    parser.add_argument("--only", choices=["checks", "throughput"])
    parser.add_argument(
        "--checks", nargs="+", metavar="WORD", help="run only the checks with one of these words in their name"
    )
    parser.add_argument("--models", nargs="+", choices=throughput.MODELS, default=list(throughput.MODELS))
    parser.add_argument(
        "--ranks", nargs="+", type=int, default=[1], help="rank counts for throughput; ranks share GPUs if need be"
    )
    parser.add_argument("--repeats", type=int, default=3, help="runs of each side")
    parser.add_argument("--seconds", type=float, default=2, help="how long each run is timed")
    options = parser.parse_args()
    if not options.cpu and not torch.cuda.is_available():
        sys.exit(f"The PyTorch of {sys.executable} finds no GPU. Set PACELINE_PYTHON to a CUDA build, or pass --cpu.")
    gpus = [] if options.cpu else [torch.cuda.get_device_properties(n) for n in range(torch.cuda.device_count())]
    print(f"PyTorch {torch.__version__} on {', '.join(gpu.name for gpu in gpus) or 'the CPU'}")
    engine = build_engine_once(options.engines.absolute())
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), engine, [f"GPU-{gpu.uuid}" for gpu in gpus])
        failed = [] if options.only == "throughput" else run_checks(bench, options.checks)
        if options.only != "checks":
            throughput.compare(bench, options)
    sys.exit(f"Failed: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
