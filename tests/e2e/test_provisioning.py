"""Tests how a host gets its Python environment, code and data, and how `paceline files` removes them again."""

import hashlib
import json
import os
import random
import shutil
import sys
from importlib import metadata
from pathlib import Path

import pytest

from support.command_line import wait_for
from support.sshd import Sshd

pytestmark = pytest.mark.slow


def on_box(paceline, sshd, *arguments, status=0):
    """Runs a command against the SSH host."""
    return paceline(*arguments, "--host", "box", "--ssh-config", sshd.config, status=status)


def entries(paceline, sshd, *arguments):
    return {
        entry["name"]: entry
        for entry in json.loads(on_box(paceline, sshd, "files", "--json", *arguments).stdout)["entries"]
    }


def fake_environment(folder, version):
    """Makes an environment whose `torch` has only a version, and returns its interpreter."""
    package = folder / "lib/python3.12/site-packages/torch"
    package.mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "version.py").write_text(f"__version__ = '{version}'\ncuda = None\n")
    (folder / "bin").mkdir()
    (folder / "bin/python").write_text(
        f'#!/bin/sh\nPYTHONPATH="{package.parent}:$PYTHONPATH" exec "{sys.executable}" -S "$@"\n'
    )
    (folder / "bin/python").chmod(0o755)
    return str(folder / "bin/python")


def copying_run(paceline, sshd, *args, status=0):
    """Runs a script that prints its data's hashes. Returns the run, and the copies that it reported as (files, size).

    With any `args`, the script goes on running in the background.
    """
    (paceline.folder / "app").mkdir(exist_ok=True)
    (paceline.folder / "app/main.py").write_text(
        "import hashlib, os, pathlib, sys, time\n"
        "for path in sorted(pathlib.Path(os.environ['PACELINE_DATA']).iterdir()):\n"
        "    print(path.name, hashlib.sha256(path.read_bytes()).hexdigest(), flush=True)\n"
        "time.sleep(600 * len(sys.argv[1:]))\n"
    )
    cluster = sshd.cluster()
    del cluster["hosts"][0]
    settings = {
        "workload": {"script": {"path": "app/main.py", "args": args}, "dataset": {"root": "data"}},
        "cluster": cluster,
    }
    run = paceline.train(settings, *(["--detach"] if args else []), status=status)
    messages = [event["message"] for event in run.supervisor_events("activity")]
    return run, sorted({tuple(message["args"][:2]) for message in messages if message["code"] == "copying_file"})


def test_only_changed_files_are_sent_and_an_interrupted_copy_resumes(paceline, sshd):
    data = paceline.folder / "data"
    data.mkdir()
    rng = random.Random(1)
    for number in range(600):
        (data / f"small{number}").write_bytes(rng.randbytes(number))
    large = rng.randbytes(9_000_000)
    (data / "large").write_bytes(large)
    blobs = sshd.home / ".local/share/paceline/blobs"
    blobs.mkdir(parents=True)
    partial = blobs / f"{hashlib.sha256(large).hexdigest()}.part"

    partial.write_bytes(b"not its start")
    assert "Launch again" in copying_run(paceline, sshd, status=1)[0].output.stderr
    assert list(blobs.parent.glob("data/*")) == []
    partial.write_bytes(large[:8_000_000])
    run, copied = copying_run(paceline, sshd)
    assert [size for _, size in copied] == ["1 MB"]
    expected = [f"{path.name} {hashlib.sha256(path.read_bytes()).hexdigest()}" for path in sorted(data.iterdir())]
    assert paceline("logs", run.path, "--rank", 0).stdout.splitlines() == expected
    assert copying_run(paceline, sshd)[1] == []

    (data / "large").rename(data / "renamed")
    (data / "small7").write_bytes(b"changed")
    run, copied = copying_run(paceline, sshd)
    assert [count for count, _ in copied] == ["1"]
    assert hashlib.sha256(b"changed").hexdigest() in paceline("logs", run.path).stdout
    status = run.status()
    assert len(status["code_hash"]) == 64
    assert status["hosts"][0]["python"] == os.environ["PACELINE_PYTHON"]


def test_files_are_listed_and_removed_unless_a_run_uses_them(paceline, sshd):
    (paceline.folder / "data").mkdir()
    (paceline.folder / "data/rows").write_text("old")
    old, _ = copying_run(paceline, sshd)
    (paceline.folder / "data/rows").write_text("newer")
    live, _ = copying_run(paceline, sshd, "linger")
    wait_for(lambda: "rows" in paceline("logs", live.path).stdout)
    listing = entries(paceline, sshd)
    work = {entry["run"]: name for name, entry in listing.items() if name.startswith("work/")}
    assert {(entry["bytes"], entry["in_use"]) for name, entry in listing.items() if name.startswith("data/")} == {
        (3, False),
        (5, True),
    }
    assert "is in use" in on_box(paceline, sshd, "files", "--remove", work[live.path.name], status=1).stderr
    for name in ("..", "work/..", "/", str(sshd.home), "work"):
        on_box(paceline, sshd, "files", "--remove", name, status=2)

    remaining = entries(paceline, sshd, "--remove-caches")
    assert {name for name, entry in remaining.items() if not entry["in_use"]} == {work[old.path.name]}
    assert b"old" not in [path.read_bytes() for path in sshd.home.glob(".local/share/paceline/blobs/*")]
    assert all(entry["in_use"] for entry in entries(paceline, sshd, "--remove", work[old.path.name]).values())
    paceline("stop", live.path)


def test_listing_makes_no_workdir_and_only_pacelines_own_caches_are_removed(paceline):
    project = paceline.folder / "project"
    (project / "packages/web").mkdir(parents=True)
    (project / "data/mine").mkdir(parents=True)
    for folder in (paceline.folder / "typo", project):
        for arguments in (["files", "--remove-caches"], ["runtime", "list"]):
            assert f"no folder at {folder}" in paceline(*arguments, "--workdir", folder, status=2).stderr
    assert not (paceline.folder / "typo").exists()
    assert sorted(str(path.relative_to(project)) for path in project.rglob("*")) == [
        "data",
        "data/mine",
        "packages",
        "packages/web",
    ]

    paceline("files")
    for name in ("mine", "0123456789abcdef01234567"):
        (paceline.data / "data" / name).mkdir(parents=True)
    (paceline.data / "engines").unlink()
    paceline("files", "--remove-caches", "--workdir", paceline.data)
    assert [path.name for path in (paceline.data / "data").iterdir()] == ["mine"]


def test_environments_are_found_remembered_and_suggested_when_versions_differ(paceline, sshd):
    assert "runtime install --host" in on_box(paceline, sshd, "runtime", "path", status=1).stderr
    fake_environment(sshd.home / "miniconda3/envs/ancient", "2.1.0")
    project_python = fake_environment(sshd.home / "project/.venv", "2.9.1+cpu")
    assert on_box(paceline, sshd, "runtime", "path").stdout.strip() == project_python
    (sshd.home / ".conda").mkdir()
    (sshd.home / ".conda/environments.txt").write_text(f"{Path(os.environ['PACELINE_PYTHON']).parents[1]}\n/gone\n")
    assert len(on_box(paceline, sshd, "runtime", "list").stdout.splitlines()) >= 4
    assert on_box(paceline, sshd, "runtime", "path").stdout.strip() == project_python

    cluster = sshd.cluster()
    del cluster["hosts"][1]["python"]
    workload = {"runtime": {"workload_factory": "a:b", "module_search_roots": [str(sshd.home / ".conda")]}}
    stderr = paceline.train({"workload": workload, "cluster": cluster}, status=1).output.stderr
    assert f"Set its python to {os.environ['PACELINE_PYTHON']}, which matches" in stderr
    assert "Copying the engine" in on_box(paceline, sshd, "runtime", "install").stdout
    assert on_box(paceline, sshd, "runtime", "path").stdout.strip() == os.environ["PACELINE_PYTHON"]


def test_a_bare_host_is_sent_micromamba_and_gets_an_environment_and_then_tools(paceline):
    """Nothing is downloaded. A script stands in for micromamba, and records its arguments."""
    version = metadata.version("torch").partition("+")[0]
    fake_environment(paceline.folder / "made", version)
    (paceline.folder / "bin").mkdir()
    (paceline.folder / "bin/micromamba").write_text(
        f'#!/bin/sh\necho "$*" >>"$HOME/asked"\ncp -r "{paceline.folder}/made" "$5"\n'
    )
    (paceline.folder / "bin/micromamba").chmod(0o755)
    paceline.env["PATH"] = f"{paceline.folder}/bin:{paceline.env['PATH']}"
    (paceline.folder / "path").mkdir()
    for tool in ("sh", "cp", "python3"):
        (paceline.folder / "path" / tool).symlink_to(shutil.which(tool, path="/usr/bin:/bin"))
    sshd = Sshd(paceline.folder / "box", env=f"PATH={paceline.folder}/path")
    try:
        assert "lacks g++" in on_box(paceline, sshd, "runtime", "install", status=1).stderr
    finally:
        sshd.stop()
    environment, tools = (sshd.home / "asked").read_text().splitlines()
    assert f"-p {sshd.home}/.local/share/paceline/env " in environment
    assert f"pytorch={version}=cpu*" in environment
    assert tools.endswith("-c conda-forge gxx=14 python={}.{}".format(*sys.version_info))
