"""The entry point of a script's rank. It installs the probe, and then runs the script as __main__.

Usage: python -m paceline.probe LAUNCH_FILE [STOP_PIPE]

The environment must have torchrun's variables. STOP_PIPE is a file descriptor, on which the process manager asks the
script to stop.
"""

from __future__ import annotations

import faulthandler
import json
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from paceline.common import socket_folder
from paceline.common.contract import ErrorEvent, LaunchSpec
from paceline.common.failure import explain
from paceline.common.patching import after_import
from paceline.probe.hooks import Hooks
from paceline.probe.networking import set_up_networking
from paceline.probe.preflight import time_all_reduce
from paceline.probe.stop_timing import StopTiming
from paceline.probe.watcher import Watcher
from paceline.probe.writer import Writer

# Matches errors such as "Connection reset by peer". They follow from another rank's failure, and are not the cause.
PEER_LOST_ERROR = re.compile(r"Connection (closed|reset)|Broken pipe|DistNetworkError|NCCL communicator was aborted")

keep_alive: list[Any] = []  # Objects that must last until the process ends.


def script_arguments(launch: LaunchSpec) -> list[str]:
    settings = launch["settings"]["workload"]["script"]
    arguments = list(settings.get("args", []))
    if launch.get("earlier_attempt"):
        arguments += settings.get("resume_args", [])
    return arguments


def run_as_main(script: str) -> None:
    """Runs the script as the module __main__.

    This avoids runpy, which removes the module again while the script's threads and exit handlers still need it.
    """
    module = ModuleType("__main__")
    module.__file__ = script
    keep_alive.append(sys.modules["__main__"])
    sys.modules["__main__"] = module
    exec(compile(Path(script).read_bytes(), script, "exec", dont_inherit=True), vars(module))


def main(launch_file: Path, stop_pipe: int | None) -> None:
    faulthandler.enable()
    launch: LaunchSpec = json.loads(launch_file.read_text(encoding="utf-8"))
    rank = int(os.environ["RANK"])
    writer = Writer(launch_file.with_name(f"rank-{rank}.journal"), launch, rank)
    if rank == 0:
        os.set_inheritable(launch["store_fd"], False)
    after_import("torch", lambda torch: set_up_networking(launch, rank, torch))
    stop_timing = StopTiming()
    watcher = Watcher(writer)
    Hooks(watcher, stop_timing).install()
    if stop_pipe is not None:
        stop_timing.listen(stop_pipe)
    script = os.path.abspath(launch["script"])
    sys.argv = [script, *script_arguments(launch)]
    sys.path[0] = os.path.dirname(script)
    try:
        if "network" in launch:
            socket_folder.require_shim()
        if launch.get("trial"):
            time_all_reduce(launch, writer)  # A preflight never runs the script, which would write its files.
        else:
            run_as_main(script)
    except Exception as error:
        message = explain(error, error.__traceback__)
        if PEER_LOST_ERROR.search(repr(error)):
            message["code"] = "peer_lost"
        writer.write_event(ErrorEvent(type="error", rank=rank, message=message))
        sys.exit(1)
    finally:
        watcher.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else None)
