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
from gpu.fake import build as fake_build
from paceline.environment import toolchain
from paceline.rank import gpu

ROOT = Path(__file__).resolve().parents[2]


def build_engine_once(engines):
    folder = engines / toolchain.describe(ROOT)["fingerprint"]
    if not (folder / "_engine.so").exists():
        print(f"Building the engine in {folder}")
        folder.mkdir(parents=True, exist_ok=True)
        toolchain.build(ROOT, folder)
    return folder


def run_checks(bench, capabilities, name_filters):
    """Runs the checks whose names contain one of `name_filters`, or all checks.

    Returns the names of those that failed.
    """
    failed = []
    for check in checks.list_checks(bench, capabilities):
        name = f"{check.name}; {check.ranks.describe()}"
        if not name_filters or any(word in name for word in name_filters):
            try:
                print(f"ok      {name}: {check.run()}")
            except Exception:
                print(f"FAILED  {name}\n{traceback.format_exc()}")
                failed.append(name)
    return failed


def restart_with_fake_gpu(engines):
    """PyTorch finds the fake device as it is imported, so that takes a new interpreter."""
    os.environ["PYTHONPATH"] += os.pathsep + str(fake_build.build_once(engines))
    os.execv(sys.executable, [sys.executable, "-u", "-m", "gpu", *sys.argv[1:]])


def main():
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser()
    parser = argparse.ArgumentParser("tests/gpu/run.sh", description="Run it while nothing else uses the GPUs.")
    parser.add_argument("--cpu", action="store_true", help="CPU ranks in place of GPU ranks")
    parser.add_argument("--fake", action="store_true", help="the fake GPU of tests/gpu/fake in place of a real one")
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
    if options.fake and gpu.device().type != "fake":
        restart_with_fake_gpu(options.engines.absolute())
    if not options.cpu and not gpu.runtime().is_available():
        sys.exit(f"The PyTorch of {sys.executable} finds no GPU. Set PACELINE_PYTHON to a CUDA build, or pass --cpu.")
    gpus = [] if options.cpu else list(map(gpu.runtime().get_device_properties, range(gpu.runtime().device_count())))
    print(f"PyTorch {torch.__version__} on {', '.join(each.name for each in gpus) or 'the CPU'}")
    engine = build_engine_once(options.engines.absolute())
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), engine, [f"GPU-{each.uuid}" for each in gpus], options.fake)
        capabilities = [10 * each.major + each.minor for each in gpus]
        failed = [] if options.only == "throughput" else run_checks(bench, capabilities, options.checks)
        if options.only != "checks":
            throughput.compare(bench, options)
    sys.exit(f"Failed: {'; '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
