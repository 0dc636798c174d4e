"""Puts the TCPStores that the user's code makes on the private network, in every Python process of a rank.

A TCPStore listens on every interface, and scripts name its host in many ways: MASTER_ADDR, "localhost", a host name or
a real address. Each of those becomes the host's private address.
"""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import socket
from collections.abc import Iterator
from typing import Any

from paceline.common import socket_folder
from paceline.common.patching import wrap

# It has each host's real addresses, as JSON.
ADDRESSES_VARIABLE = "PACELINE_HOST_ADDRESSES"
PARAMETERS = ("host_name", "port", "world_size", "is_master")  # The first parameters of TCPStore().


@contextlib.contextmanager
def listeners_kept_private() -> Iterator[None]:
    """Within the block, a socket that this thread binds to all interfaces gets only the host's private address."""
    keep_private = getattr(ctypes.CDLL(None), "paceline_keep_listeners_private", lambda _: None)
    keep_private(1)
    try:
        yield
    finally:
        keep_private(0)


def private_name_of(host_name: str, this_host: int) -> str:
    """Returns the private address of the host with that name or address, or the name itself if it is no host's."""
    if host_name.startswith("127.77."):
        return host_name
    names = {host_name}
    with contextlib.suppress(OSError, ValueError):
        names.update(str(entry[4][0]) for entry in socket.getaddrinfo(host_name, None))
    if any(name.startswith("127.") or name in ("::1", "0.0.0.0") for name in names):
        return socket_folder.address_of(this_host)
    addresses: dict[str, list[str]] = json.loads(os.environ[ADDRESSES_VARIABLE])
    hosts = [int(host) for host, known in addresses.items() if names.intersection(known)]
    # Hosts behind different routers may have the same address. A store is most likely on the first of them.
    return socket_folder.address_of(min(hosts)) if hosts else host_name


def around_store_init(original: Any, store: Any, *args: Any, **kwargs: Any) -> None:
    given = {**dict(zip(PARAMETERS, args)), **kwargs}
    this_host = int(os.environ[socket_folder.HOST_VARIABLE])
    kwargs.pop("host_name", None)
    if given.get("is_master"):
        with listeners_kept_private():
            original(store, socket_folder.address_of(this_host), *args[1:], **kwargs)
    else:
        original(store, private_name_of(str(given.get("host_name")), this_host), *args[1:], **kwargs)


def keep_stores_private(torch: Any) -> None:
    if torch.distributed.is_available():
        wrap(torch.distributed.TCPStore, "__init__", around_store_init)
