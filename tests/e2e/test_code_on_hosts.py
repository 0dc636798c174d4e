"""Tests the snapshot of the user's code and the installation of its packages, on this machine and on an SSH host."""

import json
import subprocess

import pytest

from support import journals
from support.command_line import wait_for
from support.python_runs import project, script_file, workload_file
from support.small_projects import write
from support.wheels import offer_tiny_package

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


def test_the_snapshot_leaves_out_what_git_does_and_what_is_not_code(paceline):
    repository = paceline.folder / "repository"
    ignore_cases = [
        "a.log",
        "keep.log",
        "sub/b.log",
        "build/x",
        "sub/build",
        "top.txt",
        "sub/top.txt",
        "deep/er/c.tmp",
        "d1.bin",
        "dx.bin",
        "sub/own.py",
        "sub/other.py",
        "odd[1].py",
    ]
    not_code = {
        "main.py": "print(open('data/rows').read())",
        "data/rows": "seen",
        "notes.md": "",
        ".cache/x": "",
        "venv/pyvenv.cfg": "",
        "runs/x": "",
    }
    write(
        repository / "app",
        {
            **dict.fromkeys(ignore_cases, ""),
            **not_code,
            ".gitignore": "!keep.log\r\nbuild/\n/top.txt \ndeep/**/*.tmp\nd[0-9].bin\n",
            "sub/.gitignore": "own.p?",
        },
    )
    write(repository, {".gitignore": "# logs\n*.log\n"})
    (repository / "app/loop").symlink_to(".")
    subprocess.run(["git", "init", "-q", repository], check=True, env=paceline.env)
    listed = subprocess.check_output(
        ["git", "ls-files", "-oz", "--exclude-standard"], cwd=repository / "app", env=paceline.env, text=True
    )
    workload = {
        "script": {"path": str(repository / "app/main.py")},
        "runtime": {"exclude": ["*.md"]},
        "dataset": {"root": str(repository / "app/data")},
    }
    run = paceline.train({"workload": workload, "output": {"dir": str(repository / "app/runs")}})
    copied = {str(path.relative_to(run.path / "code")) for path in (run.path / "code").rglob("*") if path.is_file()}
    assert copied == set(listed.split("\0")) - {"", "loop", *not_code} | {"main.py"}
    assert "seen" in paceline("logs", run.path).stdout

    with (repository / "app/huge.ckpt").open("wb") as file:
        file.truncate(300 << 20)
    refused = paceline.train({"workload": workload}, status=2)
    assert "huge.ckpt (" in refused.output.stderr
    assert not refused.path.exists()


def test_a_relative_path_to_the_data_follows_a_new_data_root(paceline):
    app = paceline.folder / "app"
    moved = paceline.folder / "moved"
    write(app, {"main.py": "print(open('data/rows').read())", "data/rows": "first"})
    write(moved, {"rows": "second"})
    run = paceline.train({"workload": {"script": {"path": "app/main.py"}, "dataset": {"root": "app/data"}}})
    paceline("resume", run.path, "--set", f"cluster.hosts[0].data_root={moved}", "--accept-changed-data")
    logs = [(run.path / f"attempts/{attempt}/rank-0.log").read_text() for attempt in (1, 2)]
    assert [log.split()[-1] for log in logs] == ["first", "second"]


def test_missing_packages_are_named_and_installed_on_request(paceline):
    write(paceline.folder, {"app/main.py": "import tiny"})
    runtime = {"requirements": ["torch>=2", "tiny>=1.1"], "env": offer_tiny_package(paceline.folder / "wheels")}
    run = paceline.train({"workload": {"script": {"path": "app/main.py"}, "runtime": runtime}}, status=1)
    assert "lacks these packages: tiny>=1.1." in run.output.stderr
    paceline("resume", run.path, "--install")
    assert "tiny is here" in paceline("logs", run.path).stdout
    assert [path.name for path in paceline.data.glob("requirements/*/*.dist-info")] == ["tiny-1.2.dist-info"]


def test_a_long_list_of_missing_packages_is_reported_whole(paceline):
    write(paceline.folder, {"app/main.py": "pass"})
    missing = [f"no-such-package-{number}" for number in range(40)]
    workload = {"script": {"path": "app/main.py"}, "runtime": {"requirements": missing}}
    assert ", ".join(missing) in paceline.train({"workload": workload}, status=1).output.stderr


def test_a_resource_class_refuses_other_devices(paceline):
    settings = workload_file(paceline, "Plain")
    settings["workload"]["supported_workload"] = {"resource_class": "gpu"}
    assert "2 of 2 ranks are on other devices" in paceline.train(settings, status=2).output.stderr


def test_a_workload_with_its_data_and_a_patch_on_a_remote_first_rank(paceline, sshd):
    write(project(paceline), {"rows.txt": "12345"})
    settings = workload_file(paceline, "Slow", ranks=sshd.cluster(remote_first=True), epochs=100_000)
    settings["workload"]["dataset"] = {"root": "project/rows.txt"}
    run = paceline.start(settings, step=20)
    paceline("patch", run.path, "training.lr=0.0005")
    wait_for(lambda: run.status()["metrics"]["lr"] == 0.0005)
    paceline("stop", run.path)
    status = run.status()
    assert (status["metrics"]["val_data"], status["incidents"]) == (5, [])
    assert status["artifacts"][-1]["step"] == status["step"]


def test_only_changed_chunks_of_a_checkpoint_cross_the_network(paceline, sshd):
    cluster = sshd.cluster(remote_first=True)
    del cluster["hosts"][1]
    settings = workload_file(
        paceline, "Tokens", ranks=cluster, steps=2, checkpoint_every_steps=1, lr=0, optimizer="sgd"
    )
    run = paceline.train(settings)
    first, second = (event["bytes"] for event in journals.events(run.path / "supervisor.journal", "fetched"))
    assert first == run.checkpoints()[0].stat().st_size
    assert second < first / 2
    assert len(run.status()["artifacts"]) == 2


def test_a_script_across_hosts(paceline, sshd):
    run = paceline.train(script_file(paceline, ranks=sshd.cluster()))
    assert (run.status()["samples"], run.status()["metrics"]["divergence"]) == (640, 0)
    [path] = sshd.home.glob(".local/share/paceline/work/*/seen-1.json")
    env = json.loads(path.read_text())["env"]
    expected = {"RANK": "1", "LOCAL_RANK": "0", "GROUP_RANK": "1", "LOCAL_WORLD_SIZE": "1", "WORLD_SIZE": "2"}
    assert {name: env[name] for name in expected} == expected
