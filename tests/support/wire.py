"""Looks at the packets that pass the switch, as an eavesdropper would.

As a program, it captures packets until its input is closed, and prints how many bytes and markers it has seen:

python wire.py MARKER
"""

import contextlib
import json
import select
import socket
import subprocess
import sys

ALL_PROTOCOLS = 3


@contextlib.contextmanager
def captured(endpoint, marker):
    """Captures all that passes an interface of the endpoint's namespace, other than loopback.

    It yields a dict, which afterwards has the counts `bytes` and `markers`.
    """
    counts = {}
    command = [*endpoint.prefix, sys.executable, __file__, marker]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"ready\n"
        yield counts
        counts.update(json.loads(process.communicate()[0]))


def capture(marker):
    counts = {"bytes": 0, "markers": 0}
    with socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(ALL_PROTOCOLS)) as packets:
        so_rcvbufforce = 33
        packets.setsockopt(socket.SOL_SOCKET, so_rcvbufforce, 64 << 20)
        print("ready", flush=True)
        while packets in select.select([packets, sys.stdin], [], [])[0]:
            packet, (interface, *_) = packets.recvfrom(1 << 17)
            if interface != "lo":
                counts["bytes"] += len(packet)
                counts["markers"] += packet.count(marker)
    print(json.dumps(counts))


if __name__ == "__main__":
    capture(sys.argv[1].encode())
