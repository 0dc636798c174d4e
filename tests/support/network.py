"""Two network namespaces, joined by a link of limited speed and by nothing else. Making them needs root."""

import contextlib
import os
import subprocess
from typing import NamedTuple


class End(NamedTuple):
    address: str
    interface: str
    prefix: list  # Runs a command at this end.


LOOPBACK = End("127.0.0.1", "lo", [])


def run(*command):
    subprocess.run(command, check=True)


@contextlib.contextmanager
def shaped_link(rate):
    names = [f"paceline-{os.getpid()}-{side}" for side in "ab"]
    ends = [End(f"10.0.0.{number}", "link0", ["ip", "netns", "exec", name]) for number, name in enumerate(names, 1)]
    with contextlib.ExitStack() as cleanup:
        for name in names:
            run("ip", "netns", "add", name)
            cleanup.callback(run, "ip", "netns", "delete", name)
        run(*ends[0].prefix, "ip", "link", "add", "link0", "type", "veth", "peer", "name", "link0", "netns", names[1])
        for end in ends:
            run(*end.prefix, "ip", "address", "add", f"{end.address}/24", "dev", end.interface)
            for interface in ("lo", end.interface):
                run(*end.prefix, "ip", "link", "set", interface, "up")
            shape = ["tbf", "rate", rate, "burst", "32kb", "latency", "400ms"]
            run(*end.prefix, "tc", "qdisc", "add", "dev", end.interface, "root", *shape)
        yield ends
