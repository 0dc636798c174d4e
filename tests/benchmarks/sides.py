"""Runs either side of a comparison, Paceline or a peer, and returns its figures under the same names."""

import json
import os
import subprocess
import sys
from pathlib import Path

PEER = Path(__file__).with_name("ddp_peer.py")
TORCHRUN = [sys.executable, "-m", "torch.distributed.run"]
ON_THIS_HOST = ["--nproc-per-node=2", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]


def peer_env(interface="lo"):
    return {**os.environ, "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": interface}


def run_peer(paceline, settings, variant, *peer_arguments, launchers=None, peer=PEER):
    """Runs a peer under torchrun.

    `launchers` has a command and an environment for each host, by default for two local ranks.
    """
    path, _ = paceline.write(settings)
    result = path.with_suffix(".json")
    with path.with_suffix(".log").open("w+") as log:
        processes = [
            subprocess.Popen([*command, peer, path, variant, result, *peer_arguments], env=env, stdout=log, stderr=log)
            for command, env in launchers or [([*TORCHRUN, *ON_THIS_HOST], peer_env())]
        ]
        statuses = [process.wait() for process in processes]
    assert not any(statuses), path.with_suffix(".log").read_text()
    return json.loads(result.read_text())


def run_paceline(paceline, settings):
    status = paceline.train(settings).status()
    return {
        "samples_per_second": status["samples_per_second"],
        "seconds": status["train_seconds"],
        "steps": status["step"],
        "accuracy": status["metrics"].get("val_accuracy"),
    }


def in_turn(sides, repeat):
    """Returns the sides in rotated order, so that each repeat starts with another."""
    sides = list(sides)
    return sides[repeat % len(sides) :] + sides[: repeat % len(sides)]
