"""Tests sweeps, and the commands that manage runs afterwards: list, compare, tag, clone and delete."""

import json
import os
import pty
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support.command_line import PROGRAM, Run, run_file, wait_for

pytestmark = pytest.mark.forked_ranks


def json_of(paceline, *arguments, status=0):
    return json.loads(paceline(*arguments, "--json", status=status).stdout)


def names(paceline, *arguments):
    return [entry["name"] for entry in json_of(paceline, "list", *arguments)]


@pytest.fixture
def failed(paceline, fashion):
    """Gives a run that fails at once, and whose run file has relative paths."""
    (paceline.folder / "data").symlink_to(fashion)
    settings = run_file("data", ranks={"hosts": [{"name": "here", "python": "no/python", "devices": ["cpu"]}]})
    return paceline.train(settings, "--set", "training.lr=0.5", status=1)


def test_a_sweep_trains_each_combination_in_turn_and_compares_them(paceline, fashion):
    path, _ = paceline.write(run_file(fashion, ranks=1, epochs=2))
    over = ["--over", "training.lr=0.00001,0.02", "--over", "workload.runtime.env.TOKEN=hunter2"]
    result = paceline("sweep", path, *over, "--set", "training.seed=7", "--json")
    sweep = json.loads(result.stdout)
    assert [entry["name"] for entry in sweep["runs"]] == ["trial lr=0.00001 TOKEN#1", "trial lr=0.02 TOKEN#1"]
    assert sweep["differences"] == {"training.lr": [0.00001, 0.02]}
    runs = [Run(paceline, Path(entry["directory"])) for entry in sweep["runs"]]
    for entry, run in zip(sweep["runs"], runs, strict=True):
        status = run.status()
        assert (entry["state"], entry["tags"], entry["policy"]) == ("finished", [sweep["tag"]], "sync")
        assert (entry["step"], entry["val_loss"]) == (status["step"], status["metrics"]["val_loss"])
        assert entry["samples_per_second"] == pytest.approx(status["samples_per_second"])
        assert run.supervisor_events("attempt")[0]["settings"]["training"]["seed"] == 7
    assert sweep["runs"][1]["loss"] < sweep["runs"][0]["loss"]
    first, second = (run.supervisor_events("dequeued")[0]["clock_origin"] for run in runs)
    assert first + runs[0].supervisor_events("state")[-1]["seconds"] < second + 0.1

    table = paceline("compare", "--tag", sweep["tag"]).stdout
    assert [line.split()[-1] for line in table.splitlines() if line.startswith("Validation loss")] == ["*"]
    assert "hunter2" not in table + result.stdout + result.stderr + (runs[0].path / "figures.json").read_text()
    assert names(paceline, "--sort", "loss") == ["trial lr=0.02 TOKEN#1", "trial lr=0.00001 TOKEN#1"]
    assert names(paceline, "FINISHED", "training.lr=1e-5") == ["trial lr=0.00001 TOKEN#1"]

    # A run's figures are cached, and are computed again when the run resumes.
    paceline("resume", runs[1].path, "--set", "training.epochs=3")
    listed = json_of(paceline, "list")
    assert listed[0]["step"] == runs[1].status()["step"] > sweep["runs"][1]["step"]
    for run in runs:
        (run.path / "attempts/1/rank-0.journal").unlink()
    assert json_of(paceline, "list") == listed


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--over", "training.lr=0.1,-1"], "With lr=-1: "),
        (["--over", "training.lrr=1,2"], "Did you mean lr?"),
        (["--over", "training.lr"], "Write KEY=A,B,C"),
        (["--over", "training.lr=1,,2"], "is empty"),
        (["--over", "training.lr=0.1,0.10"], "would be the same"),
        (["--over", "training.lr=1,2", "--set", "training.lr=3"], "given twice"),
        (
            ["--over", "training.seed=" + ",".join(map(str, range(22))), "--policies"],
            "66 runs, and a sweep may have up to 64",
        ),
        ([], "Name a setting"),
    ],
)
def test_a_sweep_with_a_bad_combination_queues_nothing(paceline, fashion, arguments, reason):
    path, _ = paceline.write(run_file(fashion))
    assert reason in paceline("sweep", path, *arguments, status=2).stderr
    assert json_of(paceline, "list") == []
    assert not (paceline.folder / "runs").exists()


def test_a_failed_run_does_not_hold_a_sweep_up(paceline, fashion):
    path, _ = paceline.write(run_file(fashion))
    result = paceline("sweep", path, "--over", "cluster.hosts[0].python=/no/a,/no/b", status=1)
    assert "no interpreter at /no/a" in result.stderr
    assert "no interpreter at /no/b" in result.stderr
    assert result.stdout.count("failed") == 2


def test_a_sweep_goes_on_without_its_terminal_and_stops_as_one(paceline, fashion):
    path, _ = paceline.write(run_file(fashion, epochs=100_000, ddp={"mode": "cpu-sync"}))
    command = [PROGRAM, "sweep", path, "--policies"]
    with subprocess.Popen(
        command, env=paceline.env, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as sweep:
        tag = sweep.stderr.readline().split()[-1]
        os.killpg(sweep.pid, signal.SIGHUP)
    listed = json_of(paceline, "list", "--tag", tag)
    paceline.runs += [Run(paceline, Path(entry["directory"])) for entry in listed]
    assert [(entry["policy"], entry["state"]) for entry in listed[:2]] == [("async", "queued"), ("cadence", "queued")]
    paceline.runs[-1].wait_for_step(1)
    assert paceline("stop", "--tag", tag).stdout.count("taken out of the queue") == 2
    assert [(entry["state"], entry["step"] > 0) for entry in json_of(paceline, "list")] == [
        ("stopped", False),
        ("stopped", False),
        ("stopped", True),
    ]
    wait_for(lambda: not paceline.processes())


def test_tags_and_notes_stay_with_the_run(paceline, failed):
    assert paceline("tag", "run0", "keep,größe", "old").stdout.split() == ["keep", "größe", "old"]
    assert paceline("tag", "run0", "--remove", "old").stdout.split() == ["keep", "größe"]
    assert "up to 40" in paceline("tag", "run0", "x" * 41, status=2).stderr
    assert "up to 10000" in paceline("note", "run0", "x" * 10_001, status=2).stderr
    paceline("note", "run0", "Wrong <b>interpreter</b>\nagain")
    assert names(paceline, "tag:keep", "INTERPRETER") == names(paceline, "--tag", "größe") == ["trial"]
    assert names(paceline, "tag:kee") == []
    copy = shutil.copytree(failed.path, paceline.folder / "copy")
    assert paceline("note", copy).stdout == "Wrong <b>interpreter</b>\nagain\n"

    newer = '{"paceline_notes": 2, "tags": ["a"]}'
    (failed.path / "notes.json").write_text(newer)
    (failed.path / "figures.json").write_text('{"paceline_figures": 2}')
    assert "newer Paceline" in paceline("tag", "run0", "b", status=2).stderr
    assert "no interpreter" in json_of(paceline, "list")[0]["remark"]
    assert (failed.path / "notes.json").read_text() == newer
    assert (failed.path / "figures.json").read_text() == '{"paceline_figures": 2}'


def test_a_clone_means_the_same_from_any_folder(paceline, failed):
    launched = failed.supervisor_events("attempt")[0]["settings"]
    assert launched["training"]["lr"] == 0.5
    (paceline.folder / "far").mkdir()
    other_step = Path(paceline("clone", "run0").stdout.strip())
    assert other_step == paceline.folder / "run0-copy.yaml"
    assert '"root": "data"' in other_step.read_text()
    paceline("clone", "run0", "-o", "far/other.yaml")
    for path in (other_step, "far/other.yaml"):
        assert json_of(paceline, "validate", path)["settings"] == launched
    assert "there already" in paceline("clone", "run0", "-o", other_step, status=2).stderr


def test_deleting_asks_and_removes_the_run_alone(paceline, failed):
    kept = paceline.folder / "kept"
    kept.mkdir()
    shutil.copy(failed.path / "run.json", kept)
    (failed.path / "link").symlink_to(kept)
    assert "--yes" in paceline("delete", "run0", status=2).stderr
    assert "not a run" in paceline("delete", "--yes", "run0", paceline.folder, status=2).stderr
    assert "so it stays" in paceline("delete", "--yes", kept, status=2).stderr
    for answer, remains in ((b"\n", True), (b"y\n", False)):
        assert failed.path.exists()
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        result = subprocess.run([PROGRAM, "delete", "run0"], env=paceline.env, stdin=terminal, capture_output=True)
        os.close(keyboard)
        os.close(terminal)
        assert result.returncode == int(remains)
        assert failed.path.exists() == remains
    assert [path.name for path in kept.iterdir()] == ["run.json"]
    assert json_of(paceline, "list") == []
    assert list(paceline.folder.glob(".deleted*")) == []
