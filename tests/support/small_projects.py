"""Projects of a few files, whose script reports what each rank sees. They load no PyTorch, and so run in a second."""

import json
import os
import subprocess
import sys
import sysconfig

from support.command_line import Run, cpu_ranks

PRELUDE = "import json, os, sys\ndef report(value): print('SEEN', json.dumps(value))\n"


def write(folder, files):
    """A name that ends with a slash is a folder."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).mkdir(exist_ok=True) if name.endswith("/") else (folder / name).write_text(text)


def seen(run, attempt=1):
    """What each rank has reported."""
    logs = sorted((run.path / f"attempts/{attempt}").glob("rank-*.log"))
    return [json.loads(log.read_text().partition("SEEN ")[2].splitlines()[0]) for log in logs]


def make_environment(folder, files=()):
    """A virtual environment with the tests' PyTorch, and these files among its packages. Returns its interpreter."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", folder], check=True)
    packages = folder / "lib/python{}.{}/site-packages".format(*sys.version_info)
    write(packages, {"tests.pth": sysconfig.get_path("purelib"), **dict(files)})
    return str(folder / "bin/python")


class Project:
    def __init__(self, paceline, files=(), script=None):
        self.paceline = paceline
        self.folder = paceline.folder / "app"
        write(self.folder, {**dict(files), **({"train.py": PRELUDE + script} if script else {})})

    def git(self, *words, inside="."):
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "protocol.file.allow=always"]
        command = ["git", *identity, *map(os.fspath, words)]
        subprocess.run(command, cwd=self.folder / inside, env=self.paceline.env, check=True, capture_output=True)

    def run_file(self, cluster=None, workload=None, at="run.yaml", **runtime):
        workload = {"script": {"path": "train.py"}, "runtime": runtime, **(workload or {})}
        workload = {key: value for key, value in workload.items() if value is not None}
        (self.folder / at).write_text(json.dumps({"workload": workload, "cluster": cluster or cpu_ranks(1)}))
        return self.folder / at

    def run(self, *settings, flags=(), status=0, **runtime):
        run = Run(self.paceline, self.paceline.folder / f"run{len(self.paceline.runs)}")
        self.paceline.runs.append(run)
        path = self.run_file(*settings, **runtime)
        run.output = self.paceline("run", path, "--out", run.path, *flags, status=status)
        return run
