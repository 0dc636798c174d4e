"""Times the window on generated runs of 64 ranks, and measures the CPU time that watching a run takes."""

import fcntl
import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from support import idx, models
from support.command_line import PROGRAM, ROOT, run_file

BENCHMARK = PROGRAM.with_name("window_benchmark")
ROUNDS = 22_000


@contextmanager
def display(env):
    """Starts an X server, and yields the environment for programs that use it."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            yield env | {"DISPLAY": f":{number}", "QT_QPA_PLATFORM": "xcb", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        finally:
            server.terminate()


def medians(turns):
    if isinstance(turns[0], dict):
        return {key: medians([turn[key] for turn in turns]) for key in turns[0]}
    return median(turns)


def measure_generated(folder, env, repeats, scale, *shape):
    """Generates a run of `scale` million spans, and prints and returns the window's median timings on it."""

    def call(*arguments):
        return subprocess.run([BENCHMARK, *arguments], env=env, check=True, capture_output=True, text=True).stdout

    shutil.rmtree(folder, ignore_errors=True)
    call("generate", folder, str(scale), *shape)
    size = sum(path.stat().st_size for path in folder.rglob("*.journal"))
    os.sync()
    figures = medians([json.loads(call("measure", folder, str(scale))) for _ in range(repeats)])
    print(f"  {10 * scale} million points, {scale} million spans, {size / 1e6:,.0f} MB of journals", *shape)
    print(f"    first picture {figures['first_picture']:.2f} s, whole run {figures['whole_picture']:.2f} s")
    print(f"    peak memory {figures['megabytes']:,.0f} MB")
    print(f"    spikes seen at {figures['spikes']['seen']} of {figures['spikes']['zooms']} zooms")
    for part in ("charts", "timeline"):
        print(
            "    {0}: median {median:.1f} ms, 95th percentile {p95:.1f} ms, {frames} frames".format(
                part, **figures[part]
            )
        )
    for chart in ("throughput", "loss"):
        ours, plain, points = (figures[chart][key] for key in ("ours", "plain", "points"))
        print(f"    {chart}, {points:,} points: {ours:.2f} ms, plain QCustomPlot {plain:.1f} ms, {plain / ours:.1f}x")
    return figures


def cpu_share(pid, seconds, meanwhile=lambda: None):
    """Returns the share of one core that the process uses over `seconds`. It calls `meanwhile` four times a second."""

    def used():
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    before = used()
    start = time.monotonic()
    while time.monotonic() - start < seconds:
        meanwhile()
        time.sleep(0.25)  # The elapsed time is what is measured.
    return (used() - before) / (time.monotonic() - start)


@contextmanager
def window_on(path, env):
    """Opens the window on a run, and yields its process ID once it has finished loading."""
    with subprocess.Popen([PROGRAM.with_name("paceline-gui"), path], env=env) as window:
        try:
            while cpu_share(window.pid, 2) > 0.5:
                pass
            yield window.pid
        finally:
            window.terminate()


def watching_real(paceline, env):
    run = paceline.start(run_file(idx.FASHION, models.MLP, ddp={"policy": "cadence"}, epochs=10_000))
    with window_on(run.path, env) as window:
        live = cpu_share(window, 30)
        paceline("stop", run.path)
        cpu_share(window, 5)
        print(f"  share of a core, a real run of two ranks: live {live:.1%}, over {cpu_share(window, 30):.2%}")


def watching_generated(folder, env):
    """Simulates a live run.

    It cuts the last rounds off the journals, and appends them again at four a second while it holds the supervisor's
    lock.
    """
    held_back = {}
    for path in folder.glob("attempts/1/*.journal"):
        size = path.stat().st_size
        with path.open("r+b") as file:
            file.seek(size - 200 * (size // ROUNDS))
            held_back[path] = [file.read(size // ROUNDS) for _ in range(200)]
            file.truncate(size - 200 * (size // ROUNDS))
    supervisor = folder / "supervisor.journal"
    ended = supervisor.read_bytes()
    supervisor.write_bytes(ended[:-1])

    def append_round():
        for path, rounds in held_back.items():
            with path.open("ab") as file:
                file.write(rounds.pop(0))

    with (folder / "supervisor.lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        with window_on(folder, env) as window:
            live = cpu_share(window, 30, append_round)
            supervisor.write_bytes(ended)
            lock.close()
            cpu_share(window, 5)
            print(f"  share of a core, the generated run: growing {live:.1%}, over {cpu_share(window, 30):.2%}")


def measure(paceline, repeats):
    subprocess.run(
        ["cmake", "--build", ROOT / "build", "--target", "window_benchmark"], check=True, capture_output=True
    )
    print(f"\nwindow: 1440 x 900 on Xvfb, 64 ranks, medians of {repeats}")
    folder = paceline.folder / "generated"
    with display(paceline.env) as env:
        small, large = (measure_generated(folder, env, repeats, scale) for scale in (1, 10))
        for part in ("charts", "timeline"):
            print(f"  {part} at ten times the size: {large[part]['p95'] / small[part]['p95']:.2f}x as long a frame")
        measure_generated(folder, env, repeats, 1, "engine-frames")
        watching_generated(folder, env)
        watching_real(paceline, env)
