"""Starts ranks by forking a process that has already imported PyTorch.

Importing PyTorch takes most of the time of a small run. So in a test that is marked `forked_ranks`, PACELINE_PYTHON is
an interpreter that hands each rank to a fork server. The rank is the real one, with the launch's own arguments,
variables, folder, cores and log. Everything else, such as the supervisor and the agent, starts as usual.

The process that the run knows as the rank is only a stand-in, client.py. It passes signals on, and ends as the rank
does. So a test must not be marked if it freezes a rank, measures a rank's process, or tests how an interpreter starts.
`pytest --fresh-ranks` ignores the marks.

A forked rank that is killed is back within a moment. A test that must see the run go on without it has the mark
`forked_ranks(restarts=False)`. Its restarted ranks are then new interpreters.
"""

import os
import shlex
import socket
import subprocess
from pathlib import Path

from support.command_line import shim_library

HERE = Path(__file__).parent


class ForkServer:
    """A running server.py, which keeps its files in `folder`."""

    def __init__(self, folder):
        real_python = os.environ["PACELINE_PYTHON"]
        address = str(folder / "socket")
        # These variables act when the interpreter starts, so the server needs the values that a rank would get.
        env = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONPATH": "", "LC_ALL": "C.UTF-8"}
        env.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", LD_PRELOAD=f"{env.get('LD_PRELOAD', '')} {shim_library()}")
        with socket.create_server(address, family=socket.AF_UNIX) as listener, (folder / "log").open("w") as log:
            self.process = subprocess.Popen(
                [real_python, HERE / "server.py", str(listener.fileno())],
                env=env,
                pass_fds=[listener.fileno()],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.folder = folder
        self.real_python = real_python
        self.client = shlex.join([real_python, "-IS", str(HERE / "client.py"), address])

    def python(self, restarts=True):
        """Returns the path of an interpreter that hands its ranks to the server."""
        path = self.folder / ("python" if restarts else "python-with-fresh-restarts")
        # A rank's arguments are: -m paceline.rank LAUNCH_FILE INCARNATION
        ranks = "paceline.rank:*" if restarts else "paceline.rank:0"
        if not path.exists():
            path.write_text(
                "#!/bin/sh\n"
                f'case "$2:$4" in {ranks} | paceline.probe:* | paceline.environment.inspection:*)\n'
                f'    exec {self.client} "$@";;\n'
                "esac\n"
                f'exec {shlex.quote(self.real_python)} "$@"\n'
            )
            path.chmod(0o755)
        return str(path)

    def stop(self):
        self.process.communicate()
