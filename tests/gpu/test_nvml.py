"""Tests how a host samples its GPUs' load, with a stand-in for NVIDIA's management library."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support import journals
from support.command_line import ROOT, run_file, wait_for

FULL = {"index": 0, "uuid": "GPU-0", "use": 0.87, "memory": 6 << 30, "memory_total": 80 << 30}
FULL |= {"power": 312.5, "temperature": 61}
SPARSE = {"index": 2, "uuid": "GPU-2"}
# This program prints a sample of the load for each line that it reads.
SAMPLER = """
import json, sys
from paceline.agent import machine, nvml
nvml.STALE_SECONDS = 1.5
meter = machine.LoadMeter()
for _ in sys.stdin:
    print(json.dumps(meter.sample()), flush=True)
"""


def stand_in(folder, fault="", *flags):
    """Compiles the stand-in, and returns the environment variables that make it replace the real library."""
    source = Path(__file__).with_name("nvml_stand_in.c")
    subprocess.run(["cc", "-shared", "-fPIC", *flags, source, "-o", folder / "libnvidia-ml.so.1"], check=True)
    return {"LD_LIBRARY_PATH": str(folder), "STAND_IN": fault, "STAND_IN_HANGS_ON": str(folder / "hang")}


@pytest.fixture
def sampler(tmp_path):
    processes = []

    def start(*stand_in_arguments):
        env = {**os.environ, **stand_in(tmp_path, *stand_in_arguments), "PYTHONPATH": str(ROOT / "core/python")}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([sys.executable, "-c", SAMPLER], env=env, text=True, **pipes)
        processes.append(process)

        def sample():
            print(file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        return sample

    yield start
    for process in processes:
        assert process.communicate(timeout=60) == ("", "")
        assert process.returncode == 0


def test_an_older_driver_counts_its_own_memory_too(sampler):
    sample = sampler("", "-DOLD_DRIVER")
    assert wait_for(lambda: sample().get("gpus")) == [{**FULL, "memory": 7 << 30}, SPARSE]


@pytest.mark.parametrize("fault", ["no driver", "hangs"])
def test_a_missing_or_hanging_library_does_not_block_sampling(sampler, fault):
    sample = sampler(fault)
    assert {tuple(sample()) for _ in range(200)} == {("cpu", "memory", "network")}


def test_gpu_figures_are_dropped_when_the_library_stops_answering(sampler, tmp_path):
    sample = sampler()
    assert wait_for(lambda: sample().get("gpus")) == [FULL, SPARSE]
    (tmp_path / "hang").touch()
    assert wait_for(lambda: "gpus" not in sample())


def test_a_run_journals_the_gpu_load(paceline, fashion, tmp_path):
    paceline.env.update(stand_in(tmp_path))
    run = paceline.start(run_file(fashion, ranks=1, steps=10**7, eval_every=0, ddp={"checkpoint_every": 0}), step=0)
    journal = run.path / "attempts/1/host-0.journal"
    loads = wait_for(lambda: journal.exists() and [load for load in journals.events(journal, "load") if "gpus" in load])
    assert loads[0]["gpus"] == [FULL, SPARSE]
