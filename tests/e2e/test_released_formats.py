"""Tests that the runs that each release stored still open and resume, from another path.

docs/formats.md says how a release is added. The run called "windows" is one under Local SGD.
"""

import csv
import fcntl
import gzip
import json
import shutil

import pytest
import torch

from support import releases
from support.command_line import Paceline, Run, wait_for
from support.reference import assert_same_weights

RELEASES = sorted(releases.FOLDER.iterdir())
RUNS = ["stopped", "windows", "stages", "script"]
# A later release may word these differently, and may diagnose a run by other rules.
UNSTABLE_KEYS = {"message", "diagnosis", "remark"}
# Other processors and versions of PyTorch round differently, by about 2e-7. One lost sample moves a weight by 8e-4.
TOLERANCE = 1e-4


class Unpacked:
    """A copy of a release's files, as if its user had moved them."""

    def __init__(self, release, folder):
        self.paceline = Paceline(folder)
        self.root = shutil.copytree(release, folder / "moved here")
        self.runs = {name: Run(self.paceline, self.root / name) for name in RUNS}
        self.paceline.runs += self.runs.values()
        self.restore_user_file("runs.jsonl")

    def read(self, name):
        return (self.root / name).read_text().replace(releases.MADE_IN, str(self.root))

    def restore_user_file(self, name):
        """Copies one of the release's files into the user's data folder, with its paths adjusted."""
        (self.paceline.data / name).parent.mkdir(exist_ok=True)
        (self.paceline.data / name).write_text(self.read(f"paceline/{name}"))

    def recorded(self, name, key):
        """Returns what the release itself reported about one of its runs."""
        value = json.loads((self.root / f"recorded/{name}.json").read_text())[key]
        if key.endswith("weights"):
            return {name: torch.tensor(values) for name, values in value.items()}
        return value if key == "logs" else {**value, "directory": str(self.root / name)}

    def resume(self, name, *flags):
        data = f"cluster.hosts[0].data_root={self.root}/project/data"
        self.paceline("resume", name, "--set", data, *releases.RESUME_FLAGS[name], *flags)


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path, forking_python):
    unpacked = Unpacked(request.param, tmp_path)
    unpacked.paceline.env["PACELINE_PYTHON"] = forking_python()
    yield unpacked
    unpacked.paceline.close()


def assert_contains(actual, recorded, place=()):
    """Compares JSON values. `actual` may have more keys, since a later release may add some."""
    if isinstance(recorded, dict):
        for key in recorded.keys() - UNSTABLE_KEYS:
            assert key in actual, place
            assert_contains(actual[key], recorded[key], (*place, key))
    elif isinstance(recorded, list):
        assert len(actual) == len(recorded), place
        for index, pair in enumerate(zip(actual, recorded, strict=True)):
            assert_contains(*pair, (*place, index))
    else:
        assert actual == (pytest.approx(recorded) if isinstance(recorded, float) else recorded), place


def points(rows):
    ordered = sorted(rows, key=lambda row: (row["attempt"], row["rank"], row["metric"], int(row["step"])))
    return [[float(row[key]) if key in ("seconds", "value") else row[key] for key in row] for row in ordered]


@pytest.mark.parametrize("folder", RELEASES, ids=lambda path: path.name)
def test_the_files_are_as_the_release_left_them(folder):
    assert releases.checksums(folder) == (folder / "SHA256SUMS").read_text()


@pytest.mark.parametrize("name", RUNS)
def test_a_run_opens_whole(release, name):
    paceline = release.paceline
    run = release.runs[name]
    status = release.recorded(name, "status")
    assert_contains(run.status(), status)
    assert paceline("logs", name).stdout == release.recorded(name, "logs")
    with gzip.open(release.root / f"recorded/{name}.csv.gz", "rt", newline="") as file:
        assert_contains(points(run.rows()), points(csv.DictReader(file)))
    assert list(run.metric("loss")) == list(range(1, status["step"] + 1))
    paceline("report", name, "-o", "report.html")
    report = (paceline.folder / "report.html").read_text()
    assert all(word in report for word in ("<svg", status["hosts"][0]["torch"], f"{status['step']}", name))
    assert json.loads(paceline("validate", release.root / f"project/{name}.yaml", "--json").stdout)["valid"]


@pytest.mark.parametrize("name", releases.RESUME_FLAGS)
def test_an_artifact_gives_its_weights(release, name):
    run = release.runs[name]
    shutil.rmtree(run.path / "checkpoints")  # Export would fall back on them.
    assert_same_weights(run.weights(), release.recorded(name, "weights"), 1e-7)


def test_the_runs_are_listed_with_and_without_their_stored_figures(release):
    recorded = [release.recorded(name, "listed") for name in reversed(RUNS)]
    assert_contains(json.loads(release.paceline("list", "--json").stdout), recorded)
    for run in release.runs.values():
        (run.path / "figures.json").unlink()
    assert_contains(json.loads(release.paceline("list", "--json").stdout), recorded)
    assert release.paceline("tag", "stopped").stdout.split() == ["keep", "größe"]
    assert release.paceline("note", "stopped").stdout == "Stopped midway.\nThe rate was <too high> at first.\n"


def test_the_stopped_run_resumes_to_the_weights_of_plain_pytorch(release):
    run = release.runs["stopped"]
    before = release.recorded("stopped", "status")
    assert before["patches"][0]["step"] < before["step"] < before["total_steps"]
    release.resume("stopped")
    status = run.status()
    assert (status["state"], status["step"], status["attempt"]) == ("finished", before["total_steps"], 2)
    assert run.incidents() == []
    # The run continued instead of starting again, and the workload's own count of its batches was restored.
    rest = list(range(before["step"] + 1, before["total_steps"] + 1))
    assert [int(row["step"]) for row in run.rows() if (row["attempt"], row["metric"]) == ("2", "loss")] == rest
    assert run.metric("counted")[rest[0]] == rest[0]
    assert_same_weights(run.weights(), release.recorded("stopped", "final_weights"), TOLERANCE)


def assert_resumed_correctly(release, name):
    run = release.runs[name]
    first = min(int(row["step"]) for row in run.rows() if (row["attempt"], row["metric"]) == ("2", "loss"))
    assert first == release.recorded(name, "status")["step"] + 1
    assert_same_weights(run.weights(), release.recorded(name, "final_weights"), TOLERANCE)


def test_a_pipeline_with_its_own_optimiser_goes_on(release):
    release.resume("stages")
    assert_resumed_correctly(release, "stages")


def test_a_cadence_run_waits_for_an_entry_of_the_queue_and_goes_on(release):
    [entry] = (release.root / "paceline/active").iterdir()
    release.restore_user_file(f"active/{entry.name}")
    with (release.root / "stopped/supervisor.lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)  # The supervisor of that release would hold this lock.
        release.resume("windows", "--queue", "--detach")
        wait_for(lambda: "Waiting until stopped is done" in release.paceline("status", "windows").stdout)
    release.paceline("watch", "windows")
    assert_resumed_correctly(release, "windows")


@pytest.mark.parametrize(
    ("file", "key", "command"), [("run", "paceline_run", "resume"), ("notes", "paceline_notes", "note")]
)
def test_a_newer_format_is_refused_and_left_alone(release, file, key, command):
    path = release.root / f"stopped/{file}.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), key: 1000}))
    before = releases.checksums(path.parent)
    assert "from a newer Paceline" in release.paceline(command, path.parent, status=2).stderr
    assert releases.checksums(path.parent) == before
