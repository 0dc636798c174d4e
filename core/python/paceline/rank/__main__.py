"""A rank's entry point. It opens the rank's port, loads the C++ engine, and lets that train.

Usage: python -m paceline.rank LAUNCH_FILE INCARNATION

RANK must be set in the environment. INCARNATION is the number of times that this rank has been restarted.
"""

from __future__ import annotations

import faulthandler
import gc
import importlib
import json
import os
import signal
import sys
import traceback
from pathlib import Path

import paceline
from paceline.common import memory, network, socket_folder
from paceline.common.contract import ErrorEvent, LaunchSpec, Layout, ListeningEvent, Message, RankLayout
from paceline.common.failure import Failure, known_failure, summarize_error
from paceline.common.journal import append_event
from paceline.common.media import MediaLog
from paceline.environment.toolchain import load_engine


def import_torch_quickly() -> None:
    """PyTorch's modules live as long as the process, so the garbage collector would search them in vain."""
    gc.disable()
    importlib.import_module("torch")
    gc.freeze()
    gc.enable()


def free_memory_share(layout: Layout, this_rank: RankLayout) -> float:
    """Returns the free bytes of the rank's device, divided evenly among the ranks that share the device."""
    from paceline.rank import gpu

    ranks_on_device = sum(
        rank["host_index"] == this_rank["host_index"] and rank["gpu"] == this_rank["gpu"] for rank in layout["ranks"]
    )
    free_bytes = gpu.runtime().mem_get_info()[0] if this_rank["gpu"] else memory.available_bytes()
    return float(free_bytes / ranks_on_device)


def describe_hardware(this_rank: RankLayout) -> str:
    """Returns all that decides how the rank's arithmetic rounds. Ranks with the same text compute the same bits."""
    import torch

    from paceline.rank import gpu

    if this_rank["gpu"]:
        return f"{torch.__version__} {gpu.runtime().get_device_name()}"
    threads = this_rank.get("threads", len(this_rank["cores"]))
    return f"{torch.__version__} {torch.backends.cpu.get_cpu_capability()} {threads}"


def startup_error_message(error: Exception) -> Message:
    if isinstance(error, Failure):
        return error.message
    cause = summarize_error(f"{type(error).__name__}: {error}")
    if known := known_failure(cause):
        return known.message
    return Failure("cannot_start", "The rank could not start: %1. Check the host's python and address.", cause).message


def train(launch_file: Path, launch: LaunchSpec, rank: int, incarnation: int) -> None:
    """Trains until the run ends or fails, and then ends the process. The rank's journal gets the cause of a failure."""
    journal = launch_file.with_name(f"rank-{rank}.journal")
    this_rank = launch["layout"]["ranks"][rank]
    print(f"Rank {rank} on {this_rank['host']}, {this_rank['device']}, process {os.getpid()}, {sys.executable}")
    succeeded = False
    engine = None
    try:
        if "network" in launch:
            socket_folder.require_shim()
        # PyTorch takes seconds to load. With the port announced first, the supervisor's order arrives meanwhile.
        listener = network.listen(launch["address"])
        port = listener.getsockname()[1]
        listening = ListeningEvent(type="listening", life=incarnation, address=launch["address"], port=port)
        append_event(journal, launch["clock_origin"], listening)
        import_torch_quickly()
        engine_module = load_engine(Path(launch["engine"]))
        from paceline.rank import gpu
        from paceline.rank.rendezvous import Rendezvous

        if this_rank["gpu"]:
            gpu.runtime().set_device(0)
        gpu.apply_backend_settings(launch["settings"]["training"])
        launch["device"] = str(gpu.device()) if this_rank["gpu"] else "cpu"
        launch["free_bytes"] = free_memory_share(launch["layout"], this_rank)
        launch["hardware"] = describe_hardware(this_rank)
        launch["file"] = str(launch_file)
        engine = engine_module.Rank(launch, rank, str(journal))
        rendezvous = Rendezvous(launch_file, launch, rank, incarnation, listener, engine)
        paceline._media = MediaLog(rendezvous.record, paceline.current_step, rank, len(launch["layout"]["ranks"]))
        succeeded = engine.train(rendezvous)
        engine.flush()
    except Exception as error:
        traceback.print_exc()
        if engine:
            engine.flush()
        event = ErrorEvent(type="error", rank=rank, life=incarnation, message=startup_error_message(error))
        append_event(journal, launch["clock_origin"], event)
    exit_at_once(succeeded)


def exit_at_once(succeeded: bool) -> None:
    """Skips all destructors: shutting a process group down can block on a lost peer, and all is on disk by now."""
    adapter = sys.modules.get("paceline.rank.workload.adapter")  # It is imported only for a Python workload.
    if succeeded and adapter:
        for loader in adapter.open_loaders:
            loader.close()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0 if succeeded else 1)


def main(launch_file: Path, incarnation: int) -> None:
    faulthandler.enable()
    # The engine sends this signal to a training thread that is stuck, which prints its stack to the log.
    faulthandler.register(signal.SIGRTMIN, all_threads=False)
    launch: LaunchSpec = json.loads(launch_file.read_text(encoding="utf-8"))
    train(launch_file, launch, int(os.environ["RANK"]), incarnation)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
