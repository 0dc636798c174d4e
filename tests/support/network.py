"""Network namespaces that are joined to each other and to nothing else. Making them needs root."""

import contextlib
import functools
import os
import subprocess
from typing import NamedTuple


class End(NamedTuple):
    address: str
    interface: str
    prefix: list  # Runs a command at this end.

    def ip(self, *words):
        run(*self.prefix, "ip", *words)

    def shape(self, rate):
        shape = ["tbf", "rate", rate, "burst", "32kb", "latency", "400ms"]
        run(*self.prefix, "tc", "qdisc", "add", "dev", self.interface, "root", *shape)

    @contextlib.contextmanager
    def cut_from(self, others):
        """Packets vanish, and no connection is told."""
        for other in others:
            self.ip("route", "add", "blackhole", other.address)
        try:
            yield
        finally:
            for other in others:
                self.ip("route", "delete", "blackhole", other.address)


LOOPBACK = End("127.0.0.1", "lo", [])


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


@contextlib.contextmanager
def namespace(suffix):
    name = f"paceline-{os.getpid()}-{suffix}"
    run("ip", "netns", "add", name)
    try:
        yield ["ip", "netns", "exec", name]
    finally:
        run("ip", "netns", "delete", name)


@functools.cache
def can_make_namespaces():
    try:
        with switched(1):
            return True
    except (OSError, subprocess.CalledProcessError):
        return False


@contextlib.contextmanager
def switched(count):
    """The user's machine, and then so many hosts on its switch. Each calls its network card by another name."""
    with contextlib.ExitStack() as cleanup:
        ends = [
            End(f"10.0.0.{number + 1}", f"card{number}", cleanup.enter_context(namespace(number)))
            for number in range(count + 1)
        ]
        ends[0].ip("link", "add", ends[0].interface, "type", "bridge")
        for number, end in enumerate(ends[1:]):
            ends[0].ip("link", "add", f"port{number}", "type", "veth", "peer", end.interface, "netns", end.prefix[-1])
            ends[0].ip("link", "set", f"port{number}", "master", ends[0].interface, "up")
        yield bring_up(ends)


def bring_up(ends):
    for end in ends:
        end.ip("address", "add", f"{end.address}/24", "dev", end.interface)
        for interface in ("lo", end.interface):
            end.ip("link", "set", interface, "up")
    return ends


@contextlib.contextmanager
def shaped_link(rate):
    with namespace("a") as near, namespace("b") as far:
        ends = [End("10.0.0.1", "link0", near), End("10.0.0.2", "link0", far)]
        ends[0].ip("link", "add", "link0", "type", "veth", "peer", "name", "link0", "netns", far[-1])
        for end in bring_up(ends):
            end.shape(rate)
        yield ends
