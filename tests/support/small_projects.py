"""Builds projects of a few files, whose script reports what each rank sees.

The scripts don't load PyTorch, so a run takes about a second.
"""

import json
import os
import subprocess
import sys
import sysconfig

from support.command_line import Run, cpu_ranks

# This is put before a script. The script calls report(value), and the test reads the value with reported().
PRELUDE = "import json, os, sys\ndef report(value): print('SEEN', json.dumps(value))\n"


def write(folder, files):
    """Writes `files`, which maps names to texts, into `folder`. A name that ends with a slash makes a folder."""
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir(exist_ok=True)
        else:
            path.write_text(text)


def reported(run, attempt=1):
    """Returns the first value that each rank passed to report(). A rank that never called it is left out."""
    logs = [path.read_text() for path in sorted((run.path / f"attempts/{attempt}").glob("rank-*.log"))]
    return [json.loads(log.partition("SEEN ")[2].splitlines()[0]) for log in logs if "SEEN " in log]


def make_environment(folder, files=()):
    """Makes a virtual environment with the tests' PyTorch, and `files` in its site-packages.

    Returns its interpreter.
    """
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", folder], check=True)
    packages = folder / "lib/python{}.{}/site-packages".format(*sys.version_info)
    write(packages, {"tests.pth": sysconfig.get_path("purelib"), **dict(files)})
    return str(folder / "bin/python")


class Project:
    """A project folder with `files`, and with `script` as its train.py."""

    def __init__(self, paceline, files=(), script=None):
        self.paceline = paceline
        self.folder = paceline.folder / "app"
        files = dict(files)
        if script:
            files["train.py"] = PRELUDE + script
        write(self.folder, files)

    def git(self, *arguments, inside="."):
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "protocol.file.allow=always"]
        command = ["git", *identity, *map(os.fspath, arguments)]
        subprocess.run(command, cwd=self.folder / inside, env=self.paceline.env, check=True, capture_output=True)

    def run_file(self, cluster=None, workload=None, at="run.yaml", **runtime):
        """Writes the run file into the project, and returns its path. A None in `workload` removes that key."""
        workload = {"script": {"path": "train.py"}, "runtime": runtime, **(workload or {})}
        workload = {key: value for key, value in workload.items() if value is not None}
        (self.folder / at).write_text(json.dumps({"workload": workload, "cluster": cluster or cpu_ranks(1)}))
        return self.folder / at

    def run(self, *settings, flags=(), status=0, **runtime):
        """Launches the project. `settings` and `runtime` are the arguments of run_file()."""
        run = Run(self.paceline, self.paceline.folder / f"run{len(self.paceline.runs)}")
        self.paceline.runs.append(run)
        path = self.run_file(*settings, **runtime)
        run.output = self.paceline("run", path, "--out", run.path, *flags, status=status)
        return run
