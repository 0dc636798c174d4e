"""Answers a supervisor's requests. It keeps no state, so a new connection can carry on where a lost one ended."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paceline.agent import files, machine, ranks, runtime
from paceline.agent.link import Link
from paceline.failure import Failure

HANDLERS: dict[str, Callable[..., dict[str, Any]]] = {
    "clock": lambda _link: {"time": time.time()},
    "machine": lambda _link: machine.describe(),
    "runtime": runtime.describe,
    "install": runtime.install,
    "build": runtime.build,
    "adopt": runtime.adopt,
    "packages": runtime.packages,
    "missing": files.missing,
    "listing": files.listing,
    "hashes": files.hashes,
    "chunks": files.chunks,
    "put": files.put,
    "get": files.get,
    "remove": files.remove,
    "launch": ranks.launch,
    "poll": ranks.poll,
    "signal": ranks.send_signal,
}


def serve(workdir: Path, package: Path) -> None:
    link = Link(workdir, package)
    link.send({})
    while (request := link.receive()) is not None:
        try:
            link.send(HANDLERS[request.pop("op")](link, **request))
        except Failure as failure:
            link.send({"error": failure.message})
        except BrokenPipeError:
            return
        except OSError as error:
            text = "The host refused an operation: %1. Check its paths, permissions and free space."
            link.send({"error": Failure("host_error", text, error).message})
