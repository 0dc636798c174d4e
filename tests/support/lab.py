"""Simulates a cluster on this machine.

Each host has its own network namespace, sshd and home folder. The user's machine is one more namespace.
"""

import contextlib
import os

from support.network import behind_nat, forward_port, switched_network
from support.sshd import Sshd


class Lab:
    """The hosts h0, h1 and so on. `home` is the endpoint of the user's machine, and `endpoints` are the hosts'.

    The hosts whose numbers are in `nat` stand behind routers, which forward only their SSH ports.
    """

    def __init__(self, paceline, endpoints, cleanup, nat=()):
        self.home, *self.endpoints = endpoints
        self.routers = {number: self.endpoints[number] for number in nat}
        for number, router in self.routers.items():
            self.endpoints[number] = cleanup.enter_context(behind_nat(router))
        self.servers = []
        for number, endpoint in enumerate(self.endpoints):
            self.servers.append(Sshd(paceline.folder / f"lab{len(paceline.runs)}-host{number}", endpoint))
            cleanup.callback(self.servers[-1].stop)
            self.servers[-1].preinstall()
        for number, router in self.routers.items():
            forward_port(router, self.endpoints[number], self.servers[number].port)
        self.config = paceline.folder / "lab_config"
        self.config.write_text("".join(server.entry(f"h{number}") for number, server in enumerate(self.servers)))

    @staticmethod
    def host(number, ranks=1):
        return {
            "name": f"h{number}",
            "ssh": f"h{number}",
            "devices": ["cpu"] * ranks,
            "python": os.environ["PACELINE_PYTHON"],
        }

    def cluster(self, *ranks, **limits):
        """Returns a `cluster` section with the given number of ranks on each host. By default each has one."""
        hosts = [self.host(*host) for host in enumerate(ranks or [1] * len(self.endpoints))]
        return {"ssh_config": str(self.config), "hosts": hosts, **limits}

    def allow_only_ssh(self):
        self.home.accept_only()
        for server in self.servers:
            server.endpoint.accept_only(server.port)

    def unplugged(self, number):
        """Returns a context within which that host can reach no other machine."""
        return self.endpoints[number].cut_from(
            [endpoint for endpoint in [self.home, *self.endpoints] if endpoint != self.endpoints[number]]
        )


@contextlib.contextmanager
def lab_for(paceline, hosts, nat=()):
    """Within this context, `paceline` runs in the namespace of the user's machine."""
    with switched_network(hosts) as endpoints, contextlib.ExitStack() as cleanup:
        lab = Lab(paceline, endpoints, cleanup, nat)
        cleanup.callback(setattr, paceline, "prefix", [])
        paceline.prefix = endpoints[0].prefix
        cleanup.callback(paceline.close)
        yield lab
