"""Measures the peak memory of each kind of export, on runs of two sizes."""

import shutil
import subprocess
import sys

from support import idx
from support.command_line import PROGRAM, ROOT, run_file
from support.models import FLATTEN, linear

# A child's peak memory starts at its parent's size, so the export is started by this tiny program.
WATCHER = """import os, sys
usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage[1], usage[2].ru_maxrss, usage[2].ru_utime + usage[2].ru_stime)"""


def report(paceline, run, title, kind, name):
    out = paceline.folder / "exported"
    out.mkdir()
    command = [sys.executable, "-IS", "-c", WATCHER, PROGRAM, "export", run, "--as", kind, "-o", out / name]
    status, peak, seconds = subprocess.check_output(command, env=paceline.env, text=True).split()[-3:]
    assert status == "0"
    size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    print(f"{title}, {name}: {size / 1e6:.0f} MB, peak {int(peak) * 1024 / 1e6:.0f} MB, {float(seconds):.1f} s of CPU")
    shutil.rmtree(out)


def measure_journals(paceline):
    env = {**paceline.env, "QT_QPA_PLATFORM": "offscreen"}
    for scale in (1, 2):
        run = paceline.folder / "generated"
        generate = [ROOT / "build/bin/window_benchmark", "generate", run, str(scale)]
        subprocess.run(generate, env=env, check=True, capture_output=True)
        for kind, name in [("csv", "m.csv"), ("tensorboard", "events"), ("trace", "t.json"), ("trace", "t.json.gz")]:
            report(paceline, run, f"{scale} million steps", kind, name)
        shutil.rmtree(run)


def measure_models(paceline):
    for width in (4_608, 9_600):
        layers = [FLATTEN, linear(width), linear(width), linear(10)]
        run = paceline.train(run_file(idx.FASHION, layers, 1, steps=1, batch_size=2, eval_every=0, optimizer="sgd"))
        for name in ("m.safetensors", "m.pt"):
            report(paceline, run.path, f"width {width}, from the artifact", "model", name)
        shutil.rmtree(run.path / "artifacts")
        report(paceline, run.path, f"width {width}, from the checkpoint", "model", "m.safetensors")
        shutil.rmtree(run.path)


def measure(paceline):
    subprocess.run(
        ["cmake", "--build", ROOT / "build", "--target", "window_benchmark"], check=True, capture_output=True
    )
    measure_journals(paceline)
    measure_models(paceline)
