"""python -m paceline.probe LAUNCH_FILE [STOP_PIPE], with torchrun's variables in the environment."""

from __future__ import annotations

import faulthandler
import json
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from paceline.common.failure import explain
from paceline.probe.collective import time_collective
from paceline.probe.imports import after_import
from paceline.probe.stop_timing import StopTiming
from paceline.probe.watcher import Watcher
from paceline.probe.writer import Writer

FOLLOWS_ANOTHER = re.compile(r"Connection (closed|reset)|Broken pipe|DistNetworkError|NCCL communicator was aborted")
kept: list[Any] = []


def serve_store(launch: dict[str, Any]) -> None:
    """As torchrun's agent does. Given the agent's socket, it listens on that address alone."""
    import torch.distributed as dist

    if not dist.is_available():
        return
    place = (launch["store_address"], launch["store_port"])
    try:
        kept.append(dist.TCPStore(*place, is_master=True, wait_for_workers=False, master_listen_fd=launch["store_fd"]))
    except TypeError:  # PyTorch before 2.1 binds by itself.
        os.close(launch["store_fd"])
        kept.append(dist.TCPStore(*place, is_master=True, wait_for_workers=False))


def run_as_main(script: str) -> None:
    """Not with runpy, which takes the module away again while the script's threads and exit handlers still need it."""
    module = ModuleType("__main__")
    module.__file__ = script
    kept.append(sys.modules["__main__"])
    sys.modules["__main__"] = module
    exec(compile(Path(script).read_bytes(), script, "exec", dont_inherit=True), vars(module))


def main(launch_file: Path, stop_pipe: int | None) -> None:
    faulthandler.enable()
    launch = json.loads(launch_file.read_text(encoding="utf-8"))
    rank = int(os.environ["RANK"])
    writer = Writer(launch_file.with_name(f"rank-{rank}.journal"), launch, rank)
    if rank == 0:
        os.set_inheritable(launch["store_fd"], False)
        after_import("torch", lambda _: serve_store(launch))
    stop_timing = StopTiming()
    watcher = Watcher(writer, stop_timing)
    watcher.install()
    if stop_pipe is not None:
        stop_timing.listen(stop_pipe)
    script = os.path.abspath(launch["script"])
    given = launch["settings"]["workload"]["script"]
    sys.argv = [
        script,
        *given.get("args", []),
        *(given.get("resume_args", []) if launch.get("earlier_attempt") else []),
    ]
    sys.path[0] = os.path.dirname(script)
    try:
        # Preflight never runs a script, which would write its files.
        time_collective(launch, writer) if launch.get("trial") else run_as_main(script)
    except Exception as error:
        message = explain(error, error.__traceback__)
        message["code"] = "peer_lost" if FOLLOWS_ANOTHER.search(repr(error)) else message["code"]
        writer.event("error", rank=rank, message=message)
        sys.exit(1)
    finally:
        watcher.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else None)
