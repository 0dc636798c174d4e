"""Provides the socket shim, and the environment variables that put a process on the private network with it."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Mapping

from paceline.agent.context import Context
from paceline.common import socket_folder
from paceline.common.contract import NetworkPlace
from paceline.common.failure import Failure
from paceline.common.socket_folder import SocketFolder

LINK_NAME = "shim.so"

# An empty value stands for a variable that isn't set.
PINNED_ON_ANY_HOST = {
    "GLOO_SOCKET_IFNAME": socket_folder.INTERFACE,
    "GLOO_DEVICE_TRANSPORT": "",
    "NCCL_COMM_ID": "",
    "NCCL_SOCKET_FAMILY": "AF_INET",
    "NCCL_OOB_NET_ENABLE": "0",
    "NCCL_RAS_ENABLE": "0",  # It would open a port that takes commands from any user.
}
# On one host NCCL moves tensors through NVLink or shared memory, and its sockets keep the real loopback interface. They
# accept only a peer that knows a random number, which travels through the store. A name without "=" is a prefix.
PINNED_ON_ONE_HOST = {"NCCL_SOCKET_IFNAME": "=lo"}
# Between hosts, every transport of NCCL but its sockets would bypass the relay.
PINNED_ON_SEVERAL_HOSTS = {
    "NCCL_SOCKET_IFNAME": f"={socket_folder.INTERFACE}",
    "NCCL_NET": "Socket",
    "NCCL_NET_PLUGIN": "none",
    "NCCL_IB_DISABLE": "1",
    "NCCL_MNNVL_ENABLE": "0",
}


def link_shim(context: Context, folder: SocketFolder) -> None:
    """Links the shim into the folder, because LD_PRELOAD can't hold a path with a space or a colon.

    The package has the shim for the architecture of the user's machine. Any other host compiles it, once.
    """
    library = context.package / f"core/shim/{os.uname().machine}.so"
    with context.lock("shim"):
        if not library.exists():
            compiler = shutil.which("c++") or shutil.which("g++")
            if not compiler:
                text = (
                    "Its architecture, %1, differs from this machine's, so the private network needs a C++ compiler "
                    "there. Install g++, or set cluster.network to trusted."
                )
                raise Failure("no_private_network", text, os.uname().machine)
            unfinished = library.with_suffix(".part")
            options = ["-std=c++17", "-O2", "-fPIC", "-shared", "-fno-exceptions", "-Wl,--as-needed", "-I."]
            context.run([compiler, *options, "core/shim/shim.cpp", "-ldl", "-o", str(unfinished)], dict(os.environ))
            unfinished.rename(library)
    with contextlib.suppress(FileExistsError):
        (folder.path / LINK_NAME).symlink_to(library)


def address_variables(addresses: Mapping[str, list[str]]) -> dict[str, str]:
    """Tells the shim each host's real addresses, by which a script may name a TCPStore's host. The keys are indices."""
    count = max(map(int, addresses), default=-1) + 1
    return {"PACELINE_HOST_ADDRESSES": "\n".join(" ".join(addresses.get(str(host), [])) for host in range(count))}


def on_private_network(env: Mapping[str, str], place: NetworkPlace, has_several_hosts: bool) -> dict[str, str]:
    """Returns `env` with the shim preloaded. The shim keeps the pinned values, even if the process sets others."""
    folder = SocketFolder.of(place).path
    pinned = {**PINNED_ON_ANY_HOST, **(PINNED_ON_SEVERAL_HOSTS if has_several_hosts else PINNED_ON_ONE_HOST)}
    result = {name: value for name, value in env.items() if name not in pinned}
    for name, value in pinned.items():
        result[f"PACELINE_PINNED_{name}"] = value
        if value:
            result[name] = value
    result["LD_PRELOAD"] = f"{env.get('LD_PRELOAD', '')} {folder / LINK_NAME}".strip()
    result[socket_folder.FOLDER_VARIABLE] = str(folder)
    result[socket_folder.HOST_VARIABLE] = str(place["host"])
    return result
