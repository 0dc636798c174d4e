"""The far end of an SSH connection that carries a TLS session. It joins its standard streams to the host's relay.

python -m paceline.relay.ssh_pipe SOCKET
"""

from __future__ import annotations

import contextlib
import fcntl
import os
import socket
import sys
import threading

# The relay at the near end waits for this. A login script may have printed anything before it.
GREETING = b"\npaceline-relay\n"
BLOCK_BYTES = 256 << 10
PIPE_BYTES = 1 << 20
F_SETPIPE_SZ = 1031  # The module fcntl has it only from Python 3.10 on.


def copy_and_exit(source: int, destination: int) -> None:
    with contextlib.suppress(OSError):
        while block := memoryview(os.read(source, BLOCK_BYTES)):
            while block:
                block = block[os.write(destination, block) :]
    os._exit(0)


def main(path: str) -> None:
    # Behind a pipe of the usual size, sshd spends its time on growing its own buffer.
    for stream in (sys.stdin, sys.stdout):
        with contextlib.suppress(OSError):  # Some servers give a socket.
            fcntl.fcntl(stream, F_SETPIPE_SZ, PIPE_BYTES)
    with socket.socket(socket.AF_UNIX) as relay:
        relay.connect(path)
        os.write(sys.stdout.fileno(), GREETING)
        threading.Thread(target=copy_and_exit, args=(sys.stdin.fileno(), relay.fileno())).start()
        copy_and_exit(relay.fileno(), sys.stdout.fileno())


if __name__ == "__main__":
    main(sys.argv[1])
