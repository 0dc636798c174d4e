"""The folder of Unix sockets through which one host takes part in one attempt's private network.

Only the user can enter it, which keeps the host's other users out. It is in /tmp, because a socket's path must be
short, and because a home folder's file system may have no sockets. core/shim/private_sockets.h explains its names.

Each process that needs the folder holds a shared lock on it. The relay ends once nobody does.
"""

from __future__ import annotations

import contextlib
import fcntl
import ipaddress
import os
import shutil
import socket
import struct
from pathlib import Path

from paceline.common import network
from paceline.common.contract import NetworkPlace
from paceline.common.failure import Failure

PARENT = Path("/tmp")
PREFIX = "paceline-net-"
FIRST_ADDRESS = ipaddress.IPv4Address("127.77.0.1")
INTERFACE = "pace0"
BACKLOG = 1024
# These two tell the shim where its process is.
FOLDER_VARIABLE = "PACELINE_SOCKET_FOLDER"
HOST_VARIABLE = "PACELINE_HOST_INDEX"

# What a client sends to the relay to be connected: the index of a host, and a port there.
CONNECT_REQUEST = struct.Struct("!HH")
STILL_CONNECTING = b"."
CONNECTED = b"+"
# The relay serves these two ports itself.
TLS_PORT = 0  # It takes a TLS session that another host has forwarded.
ZEROS_PORT = 1  # It sends zeros without end, so that a route's speed can be measured.


def address_of(host: int) -> str:
    return str(FIRST_ADDRESS + host)


class SocketFolder:
    """The names within the folder, and its locks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.relay_socket = path / "relay"  # Ranks ask here for connections to other hosts.
        self.control_socket = path / "control"  # The agent gives the relay its orders here.
        self.ssh_client_socket = path / "ssh-client"  # The two ends of a session that an SSH connection carries.
        self.ssh_server_socket = path / "ssh-server"
        self.relay_lock = path / "relay.lock"  # The relay holds it, and it has the relay's process ID.

    @staticmethod
    def of(place: NetworkPlace) -> SocketFolder:
        return SocketFolder(PARENT / f"{PREFIX}{place['network']}-{place['host']}")

    def port_socket(self, port: int) -> Path:
        return self.path / str(port)

    def hold(self) -> int:
        """Makes the folder if need be. Returns a descriptor, which keeps the folder for as long as it is open."""
        while True:
            with contextlib.suppress(FileExistsError):
                self.path.mkdir(0o700)
            try:
                descriptor = os.open(self.path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            except FileNotFoundError:
                continue
            if os.fstat(descriptor).st_uid != os.geteuid():
                os.close(descriptor)
                text = "%1 belongs to another user. Launch the run again, which takes another folder."
                raise Failure("no_private_network", text, self.path)
            fcntl.flock(descriptor, fcntl.LOCK_SH)
            with contextlib.suppress(FileNotFoundError):
                if os.path.samestat(os.fstat(descriptor), self.path.stat()):
                    return descriptor
            os.close(descriptor)  # The folder was removed as unused, just before it was locked.

    def lock_if_unused(self) -> int | None:
        """Returns None if somebody holds the folder. Otherwise nobody can until the returned descriptor is closed."""
        descriptor = os.open(self.path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        return descriptor

    def relay_pid(self) -> int | None:
        """Returns None unless the relay runs."""
        with contextlib.suppress(FileNotFoundError), self.relay_lock.open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(lock.read() or 0) or None
        return None

    def listen(self, port: int) -> socket.socket:
        """Listens on a port of this host's private address. It works without the shim."""
        self.port_socket(port).unlink(missing_ok=True)
        return socket.create_server(str(self.port_socket(port)), family=socket.AF_UNIX, backlog=BACKLOG)


def require_shim() -> None:
    """Raises a Failure in a rank that has been started without the shim. It would listen on real TCP ports."""
    if INTERFACE not in network.interfaces().values():
        text = (
            "Its Python has not loaded the private network's library, which needs glibc and an interpreter that obeys "
            "LD_PRELOAD. Choose another python for the host, or set cluster.network to trusted."
        )
        raise Failure("no_private_network", text)


def remove_unused_folders() -> None:
    """Removes this user's folders that no process needs, including those that killed processes have left."""
    for path in PARENT.glob(f"{PREFIX}*"):
        folder = SocketFolder(path)
        with contextlib.suppress(OSError):
            if path.lstat().st_uid != os.geteuid() or (descriptor := folder.lock_if_unused()) is None:
                continue
            if not folder.relay_pid():
                shutil.rmtree(path, ignore_errors=True)
            os.close(descriptor)
