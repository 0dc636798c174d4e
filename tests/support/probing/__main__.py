"""Runs training loops under the probe, each in a fork of this process.

Usage: python -m support.probing FOLDER NAME...

A NAME is a key of catalogue.LOOPS, or the seed of a random loop. FOLDER gets NAME.journal with the probe's figures, and
NAME.json with the figures that the loop itself expects.
"""

import dataclasses
import json
import multiprocessing
import sys
import time
from pathlib import Path

import torch
import torch._dynamo  # The first optimiser would import it in every fork.

from paceline.probe.hooks import Hooks
from paceline.probe.stop_timing import StopTiming
from paceline.probe.watcher import Watcher
from paceline.probe.writer import Writer
from support.probing import random_loops
from support.probing.catalogue import LOOPS


def probe(folder: Path, name: str) -> None:
    launch = {
        "layout": {"ranks": [{}, {}]},
        "clock_origin": time.time(),
        "progress": {"step": 0},
        "settings": {"ddp": {"timeline": True}},
    }
    watcher = Watcher(Writer(folder / f"{name}.journal", launch, 0))
    Hooks(watcher, StopTiming()).install()
    torch.manual_seed(0)
    expected = random_loops.train(random_loops.Loop.draw(int(name))) if name.isdigit() else LOOPS[name]()
    watcher.close()
    (folder / f"{name}.json").write_text(json.dumps(dataclasses.asdict(expected)))


torch.set_num_threads(1)
for name in sys.argv[2:]:
    fork = multiprocessing.get_context("fork").Process(target=probe, args=(Path(sys.argv[1]), name))
    fork.start()
    fork.join()
