"""The host's addresses, and tests of the way to other hosts."""

from __future__ import annotations

import contextlib
import ctypes
import ipaddress
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from paceline.common.failure import Failure

IFF_UP = 1
TOKEN = os.urandom(8).hex()
doors: list[socket.socket] = []


class Interface(ctypes.Structure):
    """The start of struct ifaddrs."""

    _fields_ = (
        ("next", ctypes.c_void_p),
        ("name", ctypes.c_char_p),
        ("flags", ctypes.c_uint),
        ("address", ctypes.c_void_p),
    )


def interfaces() -> dict[str, str]:
    """The name of the interface of each address that is up. Link-local ones are left out."""
    libc, first, found = ctypes.CDLL(None), ctypes.c_void_p(), {}
    libc.getifaddrs(ctypes.byref(first))
    place = first.value
    while place:
        entry = Interface.from_address(place)
        family = ctypes.c_ushort.from_address(entry.address).value if entry.address and entry.flags & IFF_UP else 0
        if family in (socket.AF_INET, socket.AF_INET6):
            start, length = (4, 4) if family == socket.AF_INET else (8, 16)
            if not (address := ipaddress.ip_address(ctypes.string_at(entry.address + start, length))).is_link_local:
                found[str(address)] = entry.name.decode().partition(":")[0]
        place = entry.next
    libc.freeifaddrs(first)
    return found


def interface_of(address: str) -> str | None:
    wanted = ipaddress.ip_address(address.partition("%")[0])
    return "lo" if wanted.is_loopback else interfaces().get(str(wanted))


def listen(address: str) -> socket.socket:
    """On a port that the system chooses, so that none is ever taken."""
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, 0), family=family, backlog=1024)
    except OSError as error:
        text = "Cannot listen on %1: %2. Set the host's address to one of its own."
        raise Failure("bad_address", text, address, os.strerror(error.errno or 0)) from error


def greet(door: socket.socket) -> None:
    """Says which agent this is, and swallows what it is sent. The end of the connection confirms that."""
    while True:
        try:
            visitor, _ = door.accept()
        except OSError:
            return
        with contextlib.suppress(OSError), visitor:
            visitor.settimeout(5)
            visitor.sendall(TOKEN.encode())
            while visitor.recv(1 << 20):
                pass


def open_doors(_link: object, addresses: list[str]) -> dict[str, Any]:
    """Closes those from before. Gives a door for each address that can be listened on."""
    for door in doors:
        door.shutdown(socket.SHUT_RDWR)
        door.close()
    doors.clear()
    opened = []
    for address in addresses:
        with contextlib.suppress(Failure):
            doors.append(listen(address))
            opened.append({"address": address, "port": doors[-1].getsockname()[1], "token": TOKEN})
            threading.Thread(target=greet, args=(doors[-1],), daemon=True).start()
    return {"doors": opened}


def visit(door: dict[str, Any], seconds: float) -> dict[str, Any]:
    """The token tells the host from another that has the same address, as with a private network on each."""
    try:
        with socket.create_connection((door["address"], door["port"]), 3) as connection:
            connection.settimeout(10)
            if connection.recv(len(TOKEN), socket.MSG_WAITALL) != door["token"].encode():
                return {"failure": "another machine answers"}
            start, sent, piece = time.monotonic(), 0, bytes(1 << 16)
            while time.monotonic() - start < seconds:
                sent += connection.send(piece)
            connection.shutdown(socket.SHUT_WR)
            connection.recv(1)
            return {"bytes_per_second": sent / (time.monotonic() - start)}
    except OSError as error:
        return {"failure": error.strerror or str(error)}


def reach(_link: object, doors: list[dict[str, Any]], seconds: float = 0) -> dict[str, Any]:
    with ThreadPoolExecutor(64) as pool:
        return {"visits": list(pool.map(lambda door: visit(door, seconds), doors))}
