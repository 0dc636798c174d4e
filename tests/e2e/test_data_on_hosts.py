"""Tests that a host's ranks see the data exactly as local ranks do, and that no run changes the data of another."""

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
from support.small_projects import PRELUDE, Project, reported, write

pytestmark = pytest.mark.slow

WITH_DATA = {"dataset": {"root": "data"}}
# This script reports the data's tree in listing order, by each way that Python has to list a folder.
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


def make_random_tree(folder, rng, targets, depth):
    """Makes a tree of files, folders and symbolic links. `targets` collects the paths that links may point to."""
    folder.mkdir()
    for name in rng.sample(NAMES, rng.randint(0, 5) if depth < 2 else len(NAMES)):
        path = folder / name
        kind = rng.choice(["file", "file", "folder", "folder", "link", "broken", "up"])
        if kind == "folder" and depth:
            make_random_tree(path, rng, targets, depth - 1)
        elif kind == "link" and targets:
            target = rng.choice(targets)
            path.symlink_to(rng.choice([target, os.path.relpath(target, folder)]))
        elif kind in ("broken", "up"):
            path.symlink_to("nowhere" if kind == "broken" else ".")
        else:
            path.write_text("x" * rng.randint(0, 3))
            path.chmod(rng.choice([0o644, 0o755]))
        if path.exists() and not path.is_symlink():
            targets.append(path)


@pytest.fixture
def other_file_system():
    """Gives a folder on a tmpfs, which lists its entries in another order than the tests' own file system."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


def remote_cluster(sshd, **entry):
    cluster = sshd.cluster(**entry)
    del cluster["hosts"][0]
    return cluster


def test_random_trees_look_the_same_on_every_rank_as_to_plain_python(paceline, sshd, other_file_system):
    project = Project(paceline, {f"classes/{number}/a": "" for number in range(12)}, DESCRIBE)
    data = project.folder / "data"
    data.mkdir()
    (project.folder / "alias").symlink_to("data")
    for seed in range(12):
        rng = random.Random(seed)
        targets = []
        make_random_tree(paceline.folder / f"outside{seed}", rng, targets, 1)
        make_random_tree(data / str(seed), rng, targets, 2)
    os.mkfifo(data / "pipe")
    env = {**os.environ, "PACELINE_DATA": str(data)}
    plain = subprocess.check_output([sys.executable, "train.py"], cwd=project.folder, env=env, text=True)
    expected = json.loads(plain.partition("SEEN ")[2])
    run = project.run(sshd.cluster(workdir=str(other_file_system)), WITH_DATA)
    local, remote = reported(run)
    assert local == expected
    [pipe] = [entry for entry in expected["tree"] if entry[0] == "pipe"]
    pipe[3] = ""  # On an SSH host, a named pipe becomes an empty file.
    assert remote == expected
    assert run.incidents() == []


def test_the_data_hash_covers_visible_files_and_other_changes_are_reported(paceline, sshd):
    project = Project(paceline, {"data/cat/1": "a", "data/dog/1": "b"}, "report(os.listdir('data'))")
    run = project.run(sshd.cluster(), WITH_DATA)
    before = run.status()["manifest_hash"]
    write(project.folder, {"data/.DS_Store": "", "data/bird/": "", "data/.git/objects/a": "large"})
    stdout = paceline("resume", run.path, "--set", "workload.script.args=[again]").stdout
    assert "have come or gone since the last launch: .DS_Store, .git, bird." in stdout
    assert run.status()["manifest_hash"] == before
    assert reported(run, 2) == [[*reported(run)[0], ".DS_Store", ".git", "bird"]] * 2
    assert b"large" not in [path.read_bytes() for path in sshd.home.glob(".local/share/paceline/blobs/*")]


def test_a_hosts_own_data_is_listed_in_the_same_order_and_compared(paceline, sshd, other_file_system):
    project = Project(paceline, {f"data/{number}/a": "" for number in range(12)}, "report(os.listdir('data'))")
    host_data = shutil.copytree(project.folder / "data", other_file_system / "own")
    run = project.run(sshd.cluster(data_root=str(host_data)), WITH_DATA)
    assert reported(run) == [os.listdir(project.folder / "data")] * 2
    assert run.incidents() == []
    (host_data / ".ipynb_checkpoints").mkdir()
    stdout = project.run(sshd.cluster(data_root=str(host_data)), WITH_DATA).output.stdout
    assert "has these entries: .ipynb_checkpoints." in stdout


def test_what_a_run_writes_into_its_data_reaches_no_other_run(paceline, sshd):
    modify_data = """
import time
open("data/rows", "r+").write("BAD")
open("data/cache", "a").write("x")
os.remove("data/labels")
report(open("data/cache").read())
time.sleep(600)  # It stays until it is stopped.
"""
    read_data = "report({name: open('data/' + name).read() for name in os.listdir('data')})"
    project = Project(
        paceline, {"data/rows": "abc", "data/labels": "012", "modify.py": PRELUDE + modify_data}, read_data
    )
    modifying_run = project.run(
        remote_cluster(sshd), {**WITH_DATA, "script": {"path": "modify.py"}}, flags=["--detach"]
    )
    wait_for(lambda: "SEEN" in paceline("logs", modifying_run.path).stdout)
    original = [{"rows": "abc", "labels": "012"}]
    assert reported(project.run(remote_cluster(sshd), WITH_DATA)) == original
    paceline("stop", modifying_run.path)
    workdir = sshd.home / ".local/share/paceline"
    assert [path.name for path in workdir.glob("copies/*/*/*")] == ["cache"]

    # Change the host's cached copy, as a root user could through a hard link.
    [sent] = workdir.glob("data/*/data/rows")
    sent.write_text("BAD")
    assert reported(project.run(remote_cluster(sshd), WITH_DATA)) == original
    paceline("resume", modifying_run.path, "--detach")
    wait_for(lambda: '"xx"' in paceline("logs", modifying_run.path).stdout)
    paceline("stop", "--now", modifying_run.path)


def test_past_the_limit_the_largest_files_are_shared_read_only(tmp_path, monkeypatch):
    monkeypatch.setattr(data_copy, "try_clone", lambda source, target: False)
    write(tmp_path, {"sent/small": "x", "sent/large": "x" * 100_000})
    data_copy.fill(Context(tmp_path, tmp_path, ""), tmp_path / "sent", tmp_path / "copy", max_copied_bytes=50_000)
    links_and_write_bits = {
        path.name: (path.stat().st_nlink, path.stat().st_mode & 0o200) for path in (tmp_path / "copy").iterdir()
    }
    assert links_and_write_bits == {"small": (1, 0o200), "large": (2, 0)}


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
    sshd.preinstall()
    flags = ["--set", "training.loader_workers=1", "--set", "training.batch_size=2", "--set", "training.epochs=1"]
    run = project.run(sshd.cluster(), {**WITH_DATA, "script": None}, flags=flags, workload_factory="model:Workload")
    logs = [(run.path / f"attempts/1/rank-{rank}.log").read_text().splitlines() for rank in (0, 1)]
    lines = [[line for line in log if line.startswith("CLASSES")] for log in logs]
    assert min(map(len, lines)) >= 3  # The rank builds both splits, and its worker builds one.
    [only] = {*lines[0], *lines[1]}
    assert only.startswith(f"CLASSES {os.listdir(project.folder / 'data')}")
