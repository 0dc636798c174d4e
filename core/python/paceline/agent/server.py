"""Answers requests. Of a run it keeps no state, so a new connection can carry on where a lost one ended."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from paceline.agent import (
    blobs,
    data_copy,
    data_tree,
    discovery,
    environment,
    files,
    installer,
    machine,
    network,
    project_modules,
    ranks,
    runtime,
    storage,
    work,
)
from paceline.agent.link import Link
from paceline.common.failure import Failure


@functools.lru_cache(maxsize=1)
def load_meter() -> machine.LoadMeter:
    return machine.LoadMeter()


def load(link: Link, seconds: float) -> dict[str, Any]:
    """The load since the previous request, after a wait that a hang-up ends."""
    meter = load_meter()
    link.is_wanted(seconds)
    return dict(meter.sample())


HANDLERS: dict[str, Callable[..., dict[str, Any]]] = {
    "clock": lambda _link: {"time": time.time()},
    "machine": machine.describe,
    "load": load,
    "environments": lambda link: {"environments": discovery.environments(link.path("env"))},
    "doors": network.open_doors,
    "reach": network.reach,
    "runtime": runtime.describe,
    "choose": runtime.choose,
    "inspect": runtime.inspect,
    "conda": installer.has_conda,
    "micromamba": installer.micromamba,
    "install": installer.install,
    "install_tools": installer.install_tools,
    "build": runtime.build,
    "adopt": runtime.adopt,
    "packages": runtime.packages,
    "lacking": blobs.lacking,
    "store": blobs.store,
    "assemble": blobs.assemble,
    "entries": storage.entries,
    "discard": storage.discard,
    "listing": files.listing,
    "tree": data_tree.describe,
    "release": data_copy.release,
    "project_modules": project_modules.find,
    "variable_names": environment.names,
    "hashes": files.hashes,
    "chunks": files.chunks,
    "put": files.put,
    "get": files.get,
    "remove": files.remove,
    "outputs": work.outputs,
    "read_outputs": work.read_outputs,
    "launch": ranks.launch,
    "order": ranks.give_order,
    "poll": ranks.poll,
    "signal": ranks.send_signal,
}


def serve(workdir: Path, package: Path, ssh: str) -> None:
    link = Link(workdir, package, ssh)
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
