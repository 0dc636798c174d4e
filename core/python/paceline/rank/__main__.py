"""A rank's entry point: says where it listens, and hands over to the engine.

python -m paceline.rank LAUNCH_FILE LIFE, with RANK in the environment. LIFE counts how often it was started before.
"""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

from paceline.agent import machine, network
from paceline.common.failure import Failure
from paceline.common.journal import append_event
from paceline.environment.toolchain import load_engine


def free_bytes(launch: dict[str, Any], own: dict[str, Any]) -> float:
    """A rank's share of its device's free memory."""
    import torch

    sharing = sum(
        (rank["host_index"], rank["gpu"]) == (own["host_index"], own["gpu"]) for rank in launch["layout"]["ranks"]
    )
    free = torch.cuda.mem_get_info()[0] if own["gpu"] else machine.kilobytes("/proc/meminfo", "MemAvailable")
    return float(free / sharing)


def hardware(on_gpu: bool) -> str:
    """All that decides how a rank's arithmetic rounds."""
    import torch

    processor = f"{torch.backends.cpu.get_cpu_capability()} {len(os.sched_getaffinity(0))}"
    return f"{torch.__version__} {torch.cuda.get_device_name() if on_gpu else processor}"


def main(launch_file: Path, life: int) -> None:
    faulthandler.enable()
    faulthandler.register(signal.SIGRTMIN, all_threads=False)  # The engine raises it in a rank that is stuck.
    launch = {**json.loads(launch_file.read_text(encoding="utf-8")), "life": life}
    rank = int(os.environ["RANK"])
    journal = launch_file.with_name(f"rank-{rank}.journal")
    own = launch["layout"]["ranks"][rank]
    print(f"Rank {rank} on {own['host']}, {own['device']}, process {os.getpid()}, {sys.executable}")
    succeeded, engine = False, None
    try:
        # Before the seconds that PyTorch takes to load, so that the first order is here by then.
        listener = network.listen(launch["address"])
        place = {"address": launch["address"], "port": listener.getsockname()[1]}
        append_event(journal, launch["clock_origin"], "listening", life=life, **place)
        module = load_engine(Path(launch["engine"]))
        import torch

        from paceline.rank.rendezvous import Cohort

        if own["gpu"]:
            torch.cuda.set_device(0)
        launch["free_bytes"] = free_bytes(launch, own)
        launch["hardware"] = hardware(bool(own["gpu"]))
        launch["file"] = str(launch_file)
        engine = module.Rank(launch, rank, str(journal))
        succeeded = engine.train(Cohort(launch_file, launch, rank, listener, engine))
        engine.flush()
    except Exception as error:
        traceback.print_exc()
        if engine:
            engine.flush()
        cause = f"{type(error).__name__}: {error}".splitlines()[0]
        failure = Failure("cannot_start", "The rank could not start: %1. Check the host's python and address.", cause)
        message = (error if isinstance(error, Failure) else failure).message
        append_event(journal, launch["clock_origin"], "error", rank=rank, life=life, message=message)
    if succeeded and (adapter := sys.modules.get("paceline.rank.workload.adapter")):
        for loader in adapter.open_loaders:
            loader.close()
    # Shutting the groups down in order can block on a peer that is gone, and all is on disk by now.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0 if succeeded else 1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
