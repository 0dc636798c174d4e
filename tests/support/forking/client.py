"""Stands in for one rank: asks the fork server to start it, passes signals on, and ends with the rank's status.

python client.py SOCKET -m MODULE ARGUMENT...
"""

import json
import os
import signal
import socket
import sys

PASSED_ON = {signal.SIGTERM, signal.SIGINT, signal.SIGUSR1, signal.SIGUSR2, signal.SIGRTMIN}


def is_inherited(descriptor):
    try:
        return os.get_inheritable(descriptor)
    except OSError:  # This one was open only to list the others.
        return False


def request_rank(connection, module, arguments):
    """Hands the client's descriptors over: the standard streams, and for a script its store's socket and a pipe."""
    descriptors = sorted(filter(is_inherited, map(int, os.listdir("/proc/self/fd"))))
    request = {
        "module": module,
        "descriptors": descriptors,
        "arguments": arguments,
        "env": dict(os.environ),
        "folder": os.getcwd(),
        "network": f"/proc/{os.getpid()}/ns/net",
        "cores": list(os.sched_getaffinity(0)),
        "blocked_signals": list(signal.pthread_sigmask(signal.SIG_BLOCK, PASSED_ON)),
    }
    text = json.dumps(request).encode()
    socket.send_fds(connection, [len(text).to_bytes(4, "little")], descriptors)
    connection.sendall(text)
    for descriptor in descriptors[3:]:
        os.close(descriptor)


def pass_signals_on(connection):
    """Each signal goes to the server as one byte."""
    for number in PASSED_ON:
        signal.signal(number, lambda received, _frame: connection.send(bytes([received])))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, PASSED_ON)


def end_like(status):
    """A negative status is the signal that ended the rank."""
    if status < 0:
        if status != -signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


def main(address, _option, module, *arguments):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(address)
    request_rank(connection, module, arguments)
    pass_signals_on(connection)
    end_like(int(connection.recv(16)))


main(*sys.argv[1:])
