"""Makes network namespaces that are connected to each other and to nothing else. That needs root."""

import contextlib
import functools
import os
import subprocess
from typing import NamedTuple


class Endpoint(NamedTuple):
    """One machine's network interface."""

    address: str
    interface: str
    prefix: list  # A command that starts with this runs in the machine's namespace.
    router_address: str = ""  # For a machine behind a NAT, the address at which SSH reaches it.

    @property
    def ssh_address(self):
        return self.router_address or self.address

    def ip(self, *words):
        run(*self.prefix, "ip", *words)

    def nft(self, *commands):
        run(*self.prefix, "nft", "; ".join(commands))

    def accept_only(self, *ports):
        """Drops every incoming connection but those to `ports`, as the firewall of a rented container does."""
        self.nft(
            "add table inet wall",
            "add chain inet wall input { type filter hook input priority 0; policy drop; }",
            "add rule inet wall input iif lo accept",
            "add rule inet wall input ct state established accept",
            *(f"add rule inet wall input tcp dport {port} accept" for port in ports),
        )

    def is_up(self, interface):
        return "state UP" in subprocess.check_output([*self.prefix, "ip", "link", "show", interface], text=True)

    def limit_bandwidth(self, rate):
        token_bucket = ["tbf", "rate", rate, "burst", "32kb", "latency", "400ms"]
        run(*self.prefix, "tc", "qdisc", "add", "dev", self.interface, "root", *token_bucket)

    @contextlib.contextmanager
    def cut_from(self, others):
        """Within this context, packets to `others` vanish, and no connection is reset."""
        for other in others:
            self.ip("route", "add", "blackhole", other.address)
        try:
            yield
        finally:
            for other in others:
                self.ip("route", "delete", "blackhole", other.address)


LOOPBACK = Endpoint("127.0.0.1", "lo", [])


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


@contextlib.contextmanager
def namespace(suffix):
    """Yields the prefix that runs a command in a new namespace."""
    name = f"paceline-{os.getpid()}-{suffix}"
    run("ip", "netns", "add", name)
    try:
        yield ["ip", "netns", "exec", name]
    finally:
        run("ip", "netns", "delete", name)


@functools.cache
def can_make_namespaces():
    try:
        with switched_network(1):
            return True
    except (OSError, subprocess.CalledProcessError):
        return False


@contextlib.contextmanager
def switched_network(count):
    """Yields the endpoints of the user's machine and of `count` hosts on one switch.

    Each interface has a different name.
    """
    with contextlib.ExitStack() as cleanup:
        endpoints = [
            Endpoint(f"10.0.0.{number + 1}", f"card{number}", cleanup.enter_context(namespace(number)))
            for number in range(count + 1)
        ]
        endpoints[0].ip("link", "add", endpoints[0].interface, "type", "bridge")
        for number, endpoint in enumerate(endpoints[1:]):
            endpoints[0].ip(
                "link", "add", f"port{number}", "type", "veth", "peer", endpoint.interface, "netns", endpoint.prefix[-1]
            )
            endpoints[0].ip("link", "set", f"port{number}", "master", endpoints[0].interface, "up")
        yield bring_up(endpoints)


@contextlib.contextmanager
def behind_nat(router):
    """Makes the endpoint a home router, and yields the endpoint of a machine behind it.

    All such machines have the same private address. None can be reached until forward_port() has been called.
    """
    with namespace(f"behind-{router.interface}") as prefix:
        inside = Endpoint("192.168.1.1", "lan", router.prefix)
        machine = Endpoint("192.168.1.2", "wlan", prefix, router.address)
        router.ip("link", "add", "lan", "type", "veth", "peer", "name", "wlan", "netns", prefix[-1])
        bring_up([inside, machine])
        machine.ip("route", "add", "default", "via", inside.address)
        run(*router.prefix, "sh", "-c", "echo 1 > /proc/sys/net/ipv4/ip_forward")
        router.nft(
            "add table ip nat",
            "add chain ip nat before { type nat hook prerouting priority -100; }",
            "add chain ip nat after { type nat hook postrouting priority 100; }",
            f"add rule ip nat after oifname {router.interface} masquerade",
        )
        yield machine


def forward_port(router, machine, ports):
    """`ports` is a number, or a range such as 1024-65535."""
    router.nft(f"add rule ip nat before iifname {router.interface} tcp dport {ports} dnat to {machine.address}")


def bring_up(endpoints):
    for endpoint in endpoints:
        endpoint.ip("address", "add", f"{endpoint.address}/24", "dev", endpoint.interface)
        for interface in ("lo", endpoint.interface):
            endpoint.ip("link", "set", interface, "up")
    return endpoints


@contextlib.contextmanager
def shaped_link(rate):
    """Yields the two endpoints of a direct link with limited bandwidth."""
    with namespace("a") as near, namespace("b") as far:
        endpoints = [Endpoint("10.0.0.1", "link0", near), Endpoint("10.0.0.2", "link0", far)]
        endpoints[0].ip("link", "add", "link0", "type", "veth", "peer", "name", "link0", "netns", far[-1])
        for endpoint in bring_up(endpoints):
            endpoint.limit_bandwidth(rate)
        yield endpoints
