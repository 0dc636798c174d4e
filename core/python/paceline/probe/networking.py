"""Serves a script's rendezvous store, and on a trusted network signs the objects that it sends to other ranks."""

from __future__ import annotations

import os
from typing import Any

from paceline.common import signing
from paceline.common.contract import LaunchSpec
from paceline.common.patching import wrap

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
        store = dist.TCPStore(address, port, is_master=True, wait_for_workers=False)
    served_stores.append(store)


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
    if "signing_key" in launch:
        sign_pickled_objects(torch)
