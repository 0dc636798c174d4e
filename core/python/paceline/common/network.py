"""Lists this machine's IP addresses, and listens on them."""

from __future__ import annotations

import ctypes
import ipaddress
import os
import socket

from paceline.common.failure import Failure

IFF_UP = 1
# For each address family, the offset and the length of the IP address within its `struct sockaddr`.
ADDRESS_BYTES: dict[int, tuple[int, int]] = {socket.AF_INET: (4, 4), socket.AF_INET6: (8, 16)}


class InterfaceEntry(ctypes.Structure):
    """The first members of C's `struct ifaddrs`, a node of the linked list that getifaddrs() returns."""

    _fields_ = (
        ("next", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("flags", ctypes.c_uint),
        ("address", ctypes.c_void_p),
    )

    def usable_address(self) -> str | None:
        """Returns None if the interface is down, or if the entry's address is link-local or no IP address."""
        if not self.address or not self.flags & IFF_UP:
            return None
        family = ctypes.c_ushort.from_address(self.address).value
        if family not in ADDRESS_BYTES:
            return None
        offset, length = ADDRESS_BYTES[family]
        address = ipaddress.ip_address(ctypes.string_at(self.address + offset, length))
        return None if address.is_link_local else str(address)


def interfaces() -> dict[str, str]:
    """Maps each address that is up to the name of its network interface. Link-local addresses are left out."""
    libc = ctypes.CDLL(None)
    first = ctypes.c_void_p()
    libc.getifaddrs(ctypes.byref(first))
    names = {}
    pointer = first.value
    while pointer:
        entry = InterfaceEntry.from_address(pointer)
        if address := entry.usable_address():
            names[address] = entry.name.decode().partition(":")[0]  # An alias such as eth0:1 belongs to eth0.
        pointer = entry.next
    libc.freeifaddrs(first)
    return names


def interface_of(address: str) -> str | None:
    """Returns the name of the network interface that has this address, or None if no interface has it."""
    parsed = ipaddress.ip_address(address.partition("%")[0])
    return "lo" if parsed.is_loopback else interfaces().get(str(parsed))


def listen(address: str) -> socket.socket:
    """Listens on a TCP port that the system chooses, so the port is never one that is in use. Raises a Failure."""
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, 0), family=family, backlog=1024)
    except OSError as error:
        text = "Cannot listen on %1: %2. Set the host's address to one of its own."
        raise Failure("bad_address", text, address, os.strerror(error.errno or 0)) from error
