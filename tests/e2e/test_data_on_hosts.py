"""A host's ranks see the data as this machine's do, and no run changes it for another."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from paceline.agent import data_copy
from paceline.agent.context import Context
from support.command_line import wait_for
from support.small_projects import PRELUDE, Project, seen, write

WITH_DATA = {"dataset": {"root": "data"}}
# In the order of listing, by each way to list.
DESCRIBE = """
import glob, pathlib
def describe(folder, depth):
    return [[entry.name, entry.is_symlink(), entry.is_file() and entry.stat().st_mode & 0o100,
             describe(entry.path, depth - 1) if entry.is_dir() and depth else entry.is_file() and open(entry).read()]
            for entry in os.scandir(folder)]
data = os.environ["PACELINE_DATA"]
report({"tree": describe(data, 3),
        "walk": [[os.path.relpath(top, data), below, names] for top, below, names in os.walk(data)],
        "relative": [os.listdir("data"), os.listdir("alias"), os.listdir(os.open("data", os.O_RDONLY))],
        "glob": [glob.glob("data/*/*"), [str(path) for path in pathlib.Path("data").glob("*/*")]],
        "project": os.listdir("classes")})
"""
NAMES = [
    "cat",
    "dog",
    ".hidden",
    ".ipynb_checkpoints",
    "a b",
    "ü",
    "new\nline",
    "-x",
    "$HOME",
    os.fsdecode(b"\xe9t\xe9"),
]


def grow(folder, chance, targets, depth):
    folder.mkdir()
    for name in chance.sample(NAMES, chance.randint(0, 5) if depth < 2 else len(NAMES)):
        path, kind = folder / name, chance.choice(["file", "file", "folder", "folder", "link", "broken", "up"])
        if kind == "folder" and depth:
            grow(path, chance, targets, depth - 1)
        elif kind == "link" and targets:
            target = chance.choice(targets)
            path.symlink_to(chance.choice([target, os.path.relpath(target, folder)]))
        elif kind in ("broken", "up"):
            path.symlink_to("nowhere" if kind == "broken" else ".")
        else:
            path.write_text("x" * chance.randint(0, 3))
            path.chmod(chance.choice([0o644, 0o755]))
        targets += [path] if path.exists() and not path.is_symlink() else []


@pytest.fixture
def other_file_system():
    """It lists a folder in another order than the one that the tests' files are on."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


def only_box(sshd, **entry):
    cluster = sshd.cluster(**entry)
    del cluster["hosts"][0]
    return cluster


def test_random_trees_look_the_same_on_every_rank_as_to_plain_python(paceline, sshd, other_file_system):
    project = Project(paceline, {f"classes/{number}/a": "" for number in range(12)}, DESCRIBE)
    data = project.folder / "data"
    data.mkdir()
    (project.folder / "alias").symlink_to("data")
    for seed in range(12):
        chance, targets = random.Random(seed), []
        grow(paceline.folder / f"outside{seed}", chance, targets, 1)
        grow(data / str(seed), chance, targets, 2)
    os.mkfifo(data / "pipe")
    env = {**os.environ, "PACELINE_DATA": str(data)}
    plain = subprocess.check_output([sys.executable, "train.py"], cwd=project.folder, env=env, text=True)
    expected = json.loads(plain.partition("SEEN ")[2])
    run = project.run(sshd.cluster(workdir=str(other_file_system)), WITH_DATA)
    here, there = seen(run)
    assert here == expected
    next(entry for entry in expected["tree"] if entry[0] == "pipe")[3] = ""
    assert there == expected
    assert run.incidents() == []


def test_the_hash_is_of_visible_files_and_other_changes_are_named(paceline, sshd):
    project = Project(paceline, {"data/cat/1": "a", "data/dog/1": "b"}, "report(os.listdir('data'))")
    run = project.run(sshd.cluster(), WITH_DATA)
    before = run.status()["manifest_hash"]
    write(project.folder, {"data/.DS_Store": "", "data/bird/": "", "data/.git/objects/a": "large"})
    said = paceline("resume", run.path, "--set", "workload.script.args=[again]").stdout
    assert "have come or gone since the last launch: .DS_Store, .git, bird." in said
    assert (run.status()["manifest_hash"], seen(run, 2)) == (before, [[*seen(run)[0], ".DS_Store", ".git", "bird"]] * 2)
    assert b"large" not in [path.read_bytes() for path in sshd.home.glob(".local/share/paceline/blobs/*")]


def test_a_hosts_own_data_is_listed_in_the_same_order_and_compared(paceline, sshd, other_file_system):
    project = Project(paceline, {f"data/{number}/a": "" for number in range(12)}, "report(os.listdir('data'))")
    own = shutil.copytree(project.folder / "data", other_file_system / "own")
    run = project.run(sshd.cluster(data_root=str(own)), WITH_DATA)
    assert (seen(run), run.incidents()) == ([os.listdir(project.folder / "data")] * 2, [])
    (own / ".ipynb_checkpoints").mkdir()
    said = project.run(sshd.cluster(data_root=str(own)), WITH_DATA).output.stdout
    assert "has these entries: .ipynb_checkpoints." in said


def test_what_a_run_writes_into_its_data_reaches_no_other_run(paceline, sshd):
    spoil = """
import time
open("data/rows", "r+").write("BAD")
open("data/cache", "a").write("x")
os.remove("data/labels")
report(open("data/cache").read())
time.sleep(600)
"""
    look = "report({name: open('data/' + name).read() for name in os.listdir('data')})"
    project = Project(paceline, {"data/rows": "abc", "data/labels": "012", "spoil.py": PRELUDE + spoil}, look)
    spoiler = project.run(only_box(sshd), {**WITH_DATA, "script": {"path": "spoil.py"}}, flags=["--detach"])
    wait_for(lambda: "SEEN" in paceline("logs", spoiler.path).stdout)
    original = [{"rows": "abc", "labels": "012"}]
    assert seen(project.run(only_box(sshd), WITH_DATA)) == original
    paceline("stop", spoiler.path)
    workdir = sshd.home / ".local/share/paceline"
    assert [path.name for path in workdir.glob("copies/*/*/*")] == ["cache"]

    # As root could through a hard link.
    [sent] = workdir.glob("data/*/data/rows")
    sent.write_text("BAD")
    assert seen(project.run(only_box(sshd), WITH_DATA)) == original
    paceline("resume", spoiler.path, "--detach")
    wait_for(lambda: '"xx"' in paceline("logs", spoiler.path).stdout)
    paceline("stop", "--now", spoiler.path)


def test_past_the_limit_the_largest_files_are_shared_read_only(tmp_path, monkeypatch):
    monkeypatch.setattr(data_copy, "try_clone", lambda source, target: False)
    write(tmp_path, {"sent/small": "x", "sent/large": "x" * 100_000})
    data_copy.fill(Context(tmp_path, tmp_path, ""), tmp_path / "sent", tmp_path / "copy", max_copied_bytes=50_000)
    found = {path.name: (path.stat().st_nlink, path.stat().st_mode & 0o200) for path in (tmp_path / "copy").iterdir()}
    assert found == {"small": (1, 0o200), "large": (2, 0)}


CLASSIFIER = """
import os, torch
class Workload:
    def __init__(self, config):
        pass
    def model(self):
        return torch.nn.Linear(1, 1)
    def dataset(self, split):
        listed = os.listdir(os.environ["PACELINE_DATA"])
        print("CLASSES", listed, list(set(listed)), flush=True)
        return torch.ones(8, 1) if split == "train" else None
    def loss(self, model, batch):
        return model(batch).square().mean()
"""


def test_a_workloads_ranks_and_loader_workers_number_the_classes_alike(paceline, sshd):
    classes = {"data/.ipynb_checkpoints/": "", "data/rare/": "", **{f"data/{number}/a": "" for number in range(12)}}
    project = Project(paceline, {**classes, "model.py": CLASSIFIER})
    sshd.share_engines()
    flags = ["--set", "training.loader_workers=1", "--set", "training.batch_size=2", "--set", "training.epochs=1"]
    run = project.run(sshd.cluster(), {**WITH_DATA, "script": None}, flags=flags, workload_factory="model:Workload")
    logs = [(run.path / f"attempts/1/rank-{rank}.log").read_text().splitlines() for rank in (0, 1)]
    lines = [[line for line in log if line.startswith("CLASSES")] for log in logs]
    assert min(map(len, lines)) >= 3  # Both splits in the rank, and one in its worker.
    [only] = {*lines[0], *lines[1]}
    assert only.startswith(f"CLASSES {os.listdir(project.folder / 'data')}")
