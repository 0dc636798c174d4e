"""Serves a script's rendezvous store, and keeps what it sends to other ranks as safe as the engine's traffic."""

from __future__ import annotations

import os
from typing import Any

from paceline.common import signing, socket_folder
from paceline.common.contract import LaunchSpec
from paceline.probe.patching import wrap

served_stores: list[Any] = []  # They must last until the process ends.


def serve_store(launch: LaunchSpec, dist: Any) -> None:
    """Starts the TCPStore that torchrun's agent would serve. It listens on the socket that Paceline's agent opened."""
    address = launch["store_address"]
    port = launch["store_port"]
    try:
        store = dist.TCPStore(
            address, port, is_master=True, wait_for_workers=False, master_listen_fd=launch["store_fd"]
        )
    except TypeError:  # PyTorch before 2.1 can't take a socket, and opens its own.
        os.close(launch["store_fd"])
        with socket_folder.listeners_kept_private():
            store = dist.TCPStore(address, port, is_master=True, wait_for_workers=False)
    served_stores.append(store)


def keep_own_stores_private(dist: Any) -> None:
    """A TCPStore listens on every interface. One that the script serves at MASTER_ADDR or localhost doesn't need to."""

    def around_init(original: Any, store: Any, *args: Any, **kwargs: Any) -> None:
        host_name = str(args[0] if args else kwargs.get("host_name"))
        if host_name in ("localhost", "::1") or host_name.startswith("127."):
            with socket_folder.listeners_kept_private():
                original(store, *args, **kwargs)
        else:
            original(store, *args, **kwargs)

    wrap(dist.TCPStore, "__init__", around_init)


def sign_pickled_objects(torch: Any) -> None:
    """Signs the objects of broadcast_object_list() and its relatives, which all pass through these two functions."""

    def around_to_tensor(original: Any, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
        pickle, size = original(*args, **kwargs)
        signature = signing.signature_of(pickle.cpu().numpy().tobytes())
        return torch.cat([pickle, pickle.new_tensor(list(signature))]), size + len(signature)

    def around_to_object(original: Any, tensor: Any, size: Any, *args: Any, **kwargs: Any) -> Any:
        length = signing.check_signature(tensor[: int(size)].cpu().numpy().tobytes())
        return original(tensor, length, *args, **kwargs)

    wrap(torch.distributed.distributed_c10d, "_object_to_tensor", around_to_tensor)
    wrap(torch.distributed.distributed_c10d, "_tensor_to_object", around_to_object)


def set_up_networking(launch: LaunchSpec, rank: int, torch: Any) -> None:
    """Is called once the script has imported PyTorch."""
    if not torch.distributed.is_available():
        return
    if rank == 0:
        serve_store(launch, torch.distributed)
    if "network" in launch:
        keep_own_stores_private(torch.distributed)
    if "signing_key" in launch:
        sign_pickled_objects(torch)
