"""python -m support.probing FOLDER NAME...: runs each loop under a probe of its own, in a fork of this process.

A loop's name is a function of `habits`, or the seed of a drawn one. FOLDER gets NAME.journal and NAME.json, its truth.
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
from support.probing import drawn, habits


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
    truth = drawn.train(drawn.Loop.draw(int(name))) if name.isdigit() else getattr(habits, name)()
    watcher.close()
    (folder / f"{name}.json").write_text(json.dumps(dataclasses.asdict(truth)))


torch.set_num_threads(1)
for name in sys.argv[2:]:
    fork = multiprocessing.get_context("fork").Process(target=probe, args=(Path(sys.argv[1]), name))
    fork.start()
    fork.join()
