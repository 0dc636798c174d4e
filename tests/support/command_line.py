"""Drives the real command line, with a home folder of its own."""

import contextlib
import csv
import json
import os
import subprocess
import time
from pathlib import Path

from support import gpus, journals, models

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("PACELINE_TEST_PROGRAM", ROOT / "build/bin/paceline"))


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def open_files(pid):
    """What its descriptors point to. It may close one meanwhile."""
    found = set()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            found.add(os.readlink(link))
    return found


def cpu_ranks(count):
    return {"hosts": [{"name": "here", "devices": ["cpu"] * count}]}


def run_file(data, layers=models.SMALL, ranks=2, ddp=None, loss="cross_entropy", **training):
    return {
        "name": "trial",
        "workload": {"model": {"layers": layers, "loss": loss}, "dataset": {"root": str(data)}},
        "training": {"lr": 0.02, "optimizer": {"type": "sgd", "momentum": 0.9}, **training},
        "ddp": ddp or {},
        "cluster": cpu_ranks(ranks) if isinstance(ranks, int) else ranks,
    }


def with_project_folder(settings):
    """A test's run files lie beside its home, its runs and its hosts. So the script's folder is the project."""
    workload = settings.get("workload") or {}
    if "path" not in (workload.get("script") or {}):
        return settings
    runtime = {"module_search_roots": [str(Path(workload["script"]["path"]).parent)], **(workload.get("runtime") or {})}
    return {**settings, "workload": {**workload, "runtime": runtime}}


class Paceline:
    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "home/.local/share/paceline"
        self.data.mkdir(parents=True)
        (self.data / "engines").symlink_to(os.environ["PACELINE_TEST_ENGINES"])
        dropped = ("LANGUAGE", "XDG_DATA_HOME", "SSH_AUTH_SOCK", "SSH_ASKPASS", "PYTHONPATH")
        self.env = {key: value for key, value in os.environ.items() if key not in dropped}
        self.env = {key: value for key, value in self.env.items() if not key.startswith(("HF_", "WANDB_"))}
        self.env.update(HOME=str(folder / "home"), LC_ALL="C.UTF-8")
        self.env.update(gpus.variables(folder / "gpus"))
        self.runs = []
        self.prefix = []
        self.program = PROGRAM

    def __call__(self, *words, status=0):
        command = [*self.prefix, self.program, *map(str, words)]
        # Without a terminal, so that nothing is asked of whoever runs the tests.
        apart = {"stdin": subprocess.DEVNULL, "start_new_session": True, "capture_output": True}
        done = subprocess.run(command, env=self.env, cwd=self.folder, text=True, timeout=600, **apart)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def write(self, settings):
        """Returns the run file and a directory for its run."""
        name = f"run{len(self.runs)}"
        path = self.folder / f"{name}.yaml"
        text = (
            settings if isinstance(settings, str) else json.dumps(gpus.moved(with_project_folder(settings)), indent=1)
        )
        path.write_text(text)
        self.runs.append(Run(self, self.folder / name))
        return path, self.runs[-1]

    def train(self, settings, *flags, status=0):
        path, run = self.write(settings)
        run.output = self("run", path, "--out", run.path, *flags, status=status)
        return run

    def start(self, settings, step=5):
        """Returns once the run has taken some steps."""
        run = self.train(settings, "--detach")
        run.wait_for_step(step)
        return run

    def processes(self):
        """The live processes that name this test's folder on their command line."""
        found = {}
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                line = path.read_bytes().decode(errors="replace").replace("\0", " ")
            except OSError:
                continue
            if str(self.folder) in line and "paceline" in line and "sshd" not in line:
                found[int(path.parent.name)] = line
        return found

    def close(self):
        for run in self.runs:
            subprocess.run(
                [*self.prefix, PROGRAM, "stop", "--now", run.path],
                start_new_session=True,
                env=self.env,
                capture_output=True,
                timeout=120,
            )


class Run:
    def __init__(self, paceline, path):
        self.paceline = paceline
        self.path = path
        self.output = None

    def status(self):
        return json.loads(self.paceline("status", self.path, "--json").stdout)

    def wait_for_step(self, step):
        def reached():
            status = self.status()
            assert status["state"] != "failed", status["incidents"]
            return status["step"] >= step and status

        return wait_for(reached)

    def wait_for_ranks(self, *ranks):
        """Returns the status once just these train, and have made progress together."""

        def together():
            status = self.wait_for_step(1)
            present = [rank["rank"] for rank in status["ranks"] if rank["state"] not in ("lost", "joining", "starting")]
            return present == list(ranks) and status

        return self.wait_for_step(wait_for(together)["step"] + 1)

    def incidents(self, *without):
        """Lateness is left out: it comes and goes with the machine's load."""
        found = [(incident["kind"], incident["rank"]) for incident in self.status()["incidents"]]
        return [incident for incident in found if incident[0] not in ("late", *without)]

    def wait_for_diagnosis(self, kind, cause):
        def found():
            status = self.wait_for_step(0)
            return [one for one in status["diagnosis"] if (one["kind"], one["cause"]) == (kind, cause)]

        return wait_for(found)[0]

    def diagnosed(self, kind, *keys):
        """These fields of the one diagnosis of that kind."""
        [found] = [one for one in self.status()["diagnosis"] if one["kind"] == kind]
        return tuple(found[key] for key in keys)

    def supervisor_events(self, kind):
        return journals.events(self.path / "supervisor.journal", kind)

    def weights(self):
        from safetensors.torch import load

        path = self.path.with_suffix(".safetensors")
        self.paceline("export", self.path, "--as", "model", "-o", path)
        return load(path.read_bytes())

    def rows(self):
        path = self.path.with_suffix(".csv")
        self.paceline("export", self.path, "--as", "csv", "-o", path)
        with path.open(newline="") as file:
            return list(csv.DictReader(file))

    def metric(self, name, rank=""):
        """By step."""
        rows = [row for row in self.rows() if (row["metric"], row["rank"]) == (name, str(rank))]
        return {int(row["step"]): float(row["value"]) for row in rows}

    def events(self, kind, rank=0, attempt=1):
        return journals.events(self.path / f"attempts/{attempt}/rank-{rank}.journal", kind)

    def values(self, metric, rank=None, attempt=1):
        """In order, straight from the journal."""
        path = self.path / f"attempts/{attempt}/rank-{rank or 0}.journal"
        return [point[2] for point in journals.points(path, metric, -1 if rank is None else rank)]

    def checkpoints(self):
        return sorted((self.path / "checkpoints").glob("*.safetensors"))
