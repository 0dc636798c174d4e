"""Drives the real `paceline` program in a test's own folder, and reads the runs that it makes."""

import contextlib
import csv
import json
import os
import subprocess
import time
from pathlib import Path

from paceline.common.socket_folder import SocketFolder
from support import gpus, journals, models
from support.preinstalled import compiled_packages, preinstall

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("PACELINE_TEST_PROGRAM", ROOT / "build/bin/paceline"))


def shim_library():
    """Returns the path of the socket shim that the program sends to its hosts."""
    [library] = compiled_packages(PROGRAM).glob("*/core/shim/*.so")
    return library


def wait_for(condition, seconds=90):
    """Polls `condition` until it returns a true value, and returns that value. Fails after `seconds`."""
    deadline = time.monotonic() + seconds
    while True:
        asked_at = time.monotonic()
        if value := condition():
            return value
        assert time.monotonic() < deadline, f"The condition was still false after {seconds} s."
        # A condition that runs a program is asked less often, so that it leaves the cores to the ranks.
        time.sleep(min(0.05 + 3 * (time.monotonic() - asked_at), 0.4))


def assert_stays_true(condition, seconds):
    """Polls `condition` for `seconds`, and fails as soon as it is false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        assert condition()
        time.sleep(0.25)
    assert condition()


def process_stat(pid):
    """Returns the fields of /proc/PID/stat that follow the program's name, which may contain spaces."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def parent_of(pid):
    """Returns the parent's process ID. The parent of a rank is its host's process manager."""
    return int(process_stat(pid)[1])


def is_stopped(pid):
    return process_stat(pid)[0] == "T"


def open_files(pid):
    """Returns the targets of a process's file descriptors, without any that it closes meanwhile."""
    targets = set()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            targets.add(os.readlink(link))
    return targets


def cpu_ranks(count):
    """Returns a `cluster` section with `count` CPU ranks on this machine."""
    return {"hosts": [{"name": "here", "devices": ["cpu"] * count}]}


def run_file(data, layers=models.SMALL, ranks=2, ddp=None, loss="cross_entropy", **training):
    """Returns the settings of a run of a built-in model. `ranks` is a number of CPU ranks, or a `cluster` section."""
    return {
        "name": "trial",
        "workload": {"model": {"layers": layers, "loss": loss}, "dataset": {"root": str(data)}},
        "training": {"lr": 0.02, "optimizer": {"type": "sgd", "momentum": 0.9}, **training},
        "ddp": ddp or {},
        "cluster": cpu_ranks(ranks) if isinstance(ranks, int) else ranks,
    }


def with_project_folder(settings):
    """Makes a script's folder the run's project.

    By default the project is the run file's folder, which in a test also holds the home folder, the runs and the hosts.
    """
    workload = settings.get("workload") or {}
    if "path" not in (workload.get("script") or {}):
        return settings
    runtime = {"module_search_roots": [str(Path(workload["script"]["path"]).parent)], **(workload.get("runtime") or {})}
    return {**settings, "workload": {**workload, "runtime": runtime}}


class Paceline:
    """The program, with a home folder of its own. Calling it runs one command, and asserts its exit status."""

    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "home/.local/share/paceline"
        preinstall(self.data, PROGRAM)
        dropped = ("LANGUAGE", "XDG_DATA_HOME", "SSH_AUTH_SOCK", "SSH_ASKPASS", "PYTHONPATH")
        self.env = {key: value for key, value in os.environ.items() if key not in dropped}
        self.env = {key: value for key, value in self.env.items() if not key.startswith(("HF_", "WANDB_"))}
        self.env.update(HOME=str(folder / "home"), LC_ALL="C.UTF-8")
        self.env.update(gpus.variables(folder / "gpus"))
        self.runs = []  # close() stops these.
        self.prefix = []  # A command that wraps the program, such as `ip netns exec`.
        self.program = PROGRAM

    def __call__(self, *arguments, status=0):
        command = [*self.prefix, self.program, *map(str, arguments)]
        # The program gets no terminal, so that it asks nothing of whoever runs the tests.
        detached = {"stdin": subprocess.DEVNULL, "start_new_session": True, "capture_output": True}
        result = subprocess.run(command, env=self.env, cwd=self.folder, text=True, timeout=600, **detached)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def write(self, settings):
        """Writes a run file from a dict or from YAML text. Returns its path, and a Run that hasn't been launched."""
        name = f"run{len(self.runs)}"
        path = self.folder / f"{name}.yaml"
        if isinstance(settings, str):
            path.write_text(settings)
        else:
            path.write_text(json.dumps(gpus.move_ranks_to_gpu(with_project_folder(settings)), indent=1))
        self.runs.append(Run(self, self.folder / name))
        return path, self.runs[-1]

    def train(self, settings, *flags, status=0):
        """Launches a run, and follows it to its end unless `flags` has --detach."""
        path, run = self.write(settings)
        run.output = self("run", path, "--out", run.path, *flags, status=status)
        return run

    def start(self, settings, step=5):
        """Launches a run in the background, and returns once it has reached `step`."""
        run = self.train(settings, "--detach")
        run.wait_for_step(step)
        return run

    def processes(self):
        """Returns the command line of each live process of Paceline that names this test's folder, by process ID."""
        command_lines = {}
        for path in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                line = path.read_bytes().decode(errors="replace").replace("\0", " ")
            except OSError:
                continue
            if str(self.folder) in line and "paceline" in line and "sshd" not in line:
                command_lines[int(path.parent.name)] = line
        return command_lines

    def relays(self, run):
        """Returns the process ID of each live relay of the run's last attempt, by the index of its host."""
        networks = run.supervisor_events("routes")[-1:]
        folders = [path for event in networks for path in Path("/tmp").glob(f"paceline-net-{event['id']}-*")]
        pids = {int(folder.name.rpartition("-")[2]): SocketFolder(folder).relay_pid() for folder in folders}
        return {host: pid for host, pid in pids.items() if pid}

    def close(self):
        """Kills whatever is left of the test's runs."""
        for run in self.runs:
            subprocess.run(
                [*self.prefix, PROGRAM, "stop", "--now", run.path],
                start_new_session=True,
                env=self.env,
                capture_output=True,
                timeout=120,
            )


class Run:
    """One run directory, read through the program's commands or straight from the journals."""

    def __init__(self, paceline, path):
        self.paceline = paceline
        self.path = path
        self.output = None  # The CompletedProcess of the command that launched it.

    def status(self):
        return json.loads(self.paceline("status", self.path, "--json").stdout)

    def wait_for_step(self, step):
        """Returns the status once the run has reached `step`. Fails at once if the run has failed."""

        def reached():
            status = self.status()
            assert status["state"] != "failed", status["incidents"]
            return status["step"] >= step and status

        return wait_for(reached)

    def wait_for_ranks(self, *ranks):
        """Returns the status once exactly these ranks are members, and have taken a step together."""

        def together():
            status = self.wait_for_step(1)
            present = [rank["rank"] for rank in status["ranks"] if rank["state"] not in ("lost", "joining", "starting")]
            return present == list(ranks) and status

        return self.wait_for_step(wait_for(together)["step"] + 1)

    def incidents(self, *ignored_kinds):
        """Returns each incident as (kind, rank).

        `late` is always left out, because it depends on the machine's load.
        """
        incidents = [(incident["kind"], incident["rank"]) for incident in self.status()["incidents"]]
        return [incident for incident in incidents if incident[0] not in ("late", *ignored_kinds)]

    def wait_for_diagnosis(self, kind, cause):
        def matches():
            status = self.wait_for_step(0)
            return [
                diagnosis
                for diagnosis in status["diagnosis"]
                if (diagnosis["kind"], diagnosis["cause"]) == (kind, cause)
            ]

        return wait_for(matches)[0]

    def diagnosed(self, kind, *keys):
        """Returns these fields of the only diagnosis of that kind."""
        [diagnosis] = [entry for entry in self.status()["diagnosis"] if entry["kind"] == kind]
        return tuple(diagnosis[key] for key in keys)

    def supervisor_events(self, kind):
        return journals.events(self.path / "supervisor.journal", kind)

    def weights(self):
        """Exports the model, and returns its state dict."""
        from safetensors.torch import load

        path = self.path.with_suffix(".safetensors")
        self.paceline("export", self.path, "--as", "model", "-o", path)
        return load(path.read_bytes())

    def rows(self):
        """Exports the metrics as CSV, and returns the rows as dicts."""
        path = self.path.with_suffix(".csv")
        self.paceline("export", self.path, "--as", "csv", "-o", path)
        with path.open(newline="") as file:
            return list(csv.DictReader(file))

    def metric(self, name, rank=""):
        """Returns a metric's exported values by step. Without `rank` they are those of the whole run."""
        rows = [row for row in self.rows() if (row["metric"], row["rank"]) == (name, str(rank))]
        return {int(row["step"]): float(row["value"]) for row in rows}

    def events(self, kind, rank=0, attempt=1):
        return journals.events(self.path / f"attempts/{attempt}/rank-{rank}.journal", kind)

    def values(self, metric, rank=None, attempt=1):
        """Returns a metric's values from a rank's journal, in the order in which they were recorded."""
        path = self.path / f"attempts/{attempt}/rank-{rank or 0}.journal"
        return [point[2] for point in journals.points(path, metric, -1 if rank is None else rank)]

    def checkpoints(self):
        return sorted((self.path / "checkpoints").glob("step-*.safetensors"))
