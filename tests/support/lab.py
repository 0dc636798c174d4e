"""Several hosts, each with its own network namespace, sshd and home folder; and the user's machine in another."""

import contextlib
import os

from support.network import switched
from support.sshd import Sshd


class Lab:
    def __init__(self, paceline, ends, cleanup):
        self.home, *self.ends = ends
        self.servers = []
        for number, end in enumerate(self.ends):
            self.servers.append(Sshd(paceline.folder / f"lab{len(paceline.runs)}-host{number}", end))
            cleanup.callback(self.servers[-1].stop)
            self.servers[-1].share_engines()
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
        """So many ranks on each host; by default one."""
        hosts = [self.host(*host) for host in enumerate(ranks or [1] * len(self.ends))]
        return {"ssh_config": str(self.config), "hosts": hosts, **limits}

    def unplugged(self, number):
        return self.ends[number].cut_from([end for end in [self.home, *self.ends] if end != self.ends[number]])


@contextlib.contextmanager
def lab_for(paceline, hosts):
    with switched(hosts) as ends, contextlib.ExitStack() as cleanup:
        lab = Lab(paceline, ends, cleanup)
        cleanup.callback(setattr, paceline, "prefix", [])
        paceline.prefix = ends[0].prefix
        cleanup.callback(paceline.close)
        yield lab
