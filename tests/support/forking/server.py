"""Imports PyTorch once, and then forks a rank for each client.py that connects. It ends when its input is closed.

python server.py LISTENING_DESCRIPTOR
"""

import contextlib
import ctypes
import fcntl
import gc
import importlib.util
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading

import numpy
import torch
import torch._dynamo  # torch.optim imports it when it makes the first optimiser.

MOST_DESCRIPTORS = 8
FIRST_SPARE_DESCRIPTOR = 500


def renumber(descriptors, numbers):
    """Gives each descriptor the number that it had in the client. They are moved aside first, so that none is hit."""
    spares = [fcntl.fcntl(descriptor, fcntl.F_DUPFD, FIRST_SPARE_DESCRIPTOR) for descriptor in descriptors]
    for descriptor in descriptors:
        os.close(descriptor)
    for spare, number in zip(spares, numbers, strict=True):
        os.dup2(spare, number)
        os.close(spare)


def enter_network_namespace(path):
    if os.readlink(path) == os.readlink("/proc/self/ns/net"):
        return
    with open(path) as namespace:
        if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), 0) != 0:
            raise OSError(ctypes.get_errno(), f"Cannot enter {path}")


def become_rank(request, descriptors):
    """Gives this process what a new interpreter would have got from the client's parent, and runs the module."""
    os.setsid()
    renumber(descriptors, request["descriptors"])
    enter_network_namespace(request["network"])
    os.chdir(request["folder"])
    os.sched_setaffinity(0, request["cores"])
    os.environ.clear()
    os.environ.update(request["env"])
    torch.set_num_threads(int(os.environ.get("OMP_NUM_THREADS", 1)))
    # Each new interpreter has other random numbers. Python's own generator is seeded anew by the fork.
    torch.seed()
    numpy.random.seed()

    sys.path[:1] = os.environ["PYTHONPATH"].split(os.pathsep)
    if importlib.util.find_spec("sitecustomize"):
        importlib.import_module("sitecustomize")
    sys.path.insert(0, os.getcwd())
    sys.argv[1:] = request["arguments"]
    runpy.run_module(request["module"], run_name="__main__", alter_sys=True)


def pass_signals_on(pid, connection):
    """Each byte from the client is a signal for the rank. If the client is killed, so is the rank."""
    while number := connection.recv(1):
        os.kill(pid, number[0])
    os.kill(pid, signal.SIGKILL)


def watch_rank(pid, connection):
    """Waits for the rank to end, kills its children, and sends its status to the client."""
    threading.Thread(target=pass_signals_on, args=(pid, connection), daemon=True).start()
    status = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    code = status.si_status if status.si_code == os.CLD_EXITED else -status.si_status
    with contextlib.suppress(ConnectionError):
        connection.sendall(str(code).encode())


def serve(connection):
    length, descriptors, _, _ = socket.recv_fds(connection, 4, MOST_DESCRIPTORS)
    request = json.loads(connection.recv(int.from_bytes(length, "little"), socket.MSG_WAITALL))
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, request["blocked_signals"])
    pid = os.fork()
    if pid == 0:
        connection.close()
        become_rank(request, descriptors)
        sys.exit()
    for descriptor in descriptors:
        os.close(descriptor)
    watch_rank(pid, connection)
    os._exit(0)


def main(listener):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.freeze()  # A rank's collections then leave the pages alone that it shares with this process.
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        connection, _ = listener.accept()
        if os.fork() == 0:
            listener.close()
            serve(connection)
        connection.close()
    os._exit(0)


main(socket.socket(fileno=int(sys.argv[1])))
