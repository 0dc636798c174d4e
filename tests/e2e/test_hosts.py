"""Tests how a launch checks a host's interpreter and devices, and the commands `runtime` and `validate`."""

import json
import os
import sys
from pathlib import Path

import pytest

from paceline.environment import toolchain
from support.command_line import run_file


def write_shell_script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/sh\n" + text)
    path.chmod(0o755)
    return str(path)


def failure_of(paceline, fashion, **host):
    run = paceline.train(run_file(fashion, ranks={"hosts": [{"name": "here", **host}]}), status=1)
    [incident] = run.status()["incidents"]
    assert incident["host"] == "here"
    assert incident["message"] in run.output.stderr
    return incident


@pytest.mark.parametrize(
    ("host", "kind"),
    [
        ({"python": "/nowhere/python"}, "no_python"),
        ({"devices": ["cuda:99"]}, "no_such_gpu"),
        ({"devices": ["cpu:9000"]}, "no_such_core"),
        ({"workdir": "/proc/paceline"}, "link_lost"),
    ],
)
def test_a_host_that_cannot_be_used(paceline, fashion, host, kind):
    assert failure_of(paceline, fashion, **host)["kind"] == kind


def test_an_interpreter_without_pytorch(paceline, fashion):
    bare = write_shell_script(paceline.folder / "bin/bare", f'exec "{sys.executable}" -S "$@"\n')
    assert "has no PyTorch" in failure_of(paceline, fashion, python=bare)["message"]


def test_a_rank_that_dies_on_starting_shows_its_log(paceline, fashion):
    text = f'[ "$RANK" = 1 ] && echo "libfoo.so: not found" >&2 && exit 7\nexec "{sys.executable}" "$@"\n'
    incident = failure_of(
        paceline, fashion, python=write_shell_script(paceline.folder / "bin/flaky", text), devices=["cpu", "cpu"]
    )
    assert (incident["kind"], incident["rank"], incident["log"]) == ("rank_exited", 1, "libfoo.so: not found\n")
    assert paceline.processes() == {}


def test_an_old_python3_does_not_hide_the_hosts_python(paceline, fashion):
    write_shell_script(paceline.folder / "bin/python3", 'echo "SyntaxError: future feature annotations" >&2; exit 1\n')
    paceline.env["PATH"] = f"{paceline.folder}/bin:{os.environ['PATH']}"
    paceline.train(run_file(fashion, ranks={"hosts": [{"devices": ["cpu"], "python": sys.executable}]}, steps=1))
    assert "older than 3.8" in failure_of(paceline, fashion, devices=["cpu"], python="/nowhere")["message"]


def test_cxx_may_have_several_words(monkeypatch, tmp_path):
    monkeypatch.setenv("CXX", "env 'A=b c' g++")
    compiler = toolchain.find_compiler()
    assert compiler == ["env", "A=b c", "g++"]
    (tmp_path / "empty.cpp").write_text("")
    toolchain.run_compiler([*toolchain.compile_command(compiler), "-c", "empty.cpp"], tmp_path)
    toolchain.link(compiler, ["empty.o"], "empty.so", tmp_path)
    assert (tmp_path / "empty.so").read_bytes().startswith(b"\x7fELF")


def test_a_solo_rank_with_its_core_and_environment(paceline, fashion):
    core = max(os.sched_getaffinity(0))
    hosts = [
        {"name": "idle", "devices": ["cpu"], "python": "/nowhere/python"},
        {"name": "here", "devices": [f"cpu:{core}"], "env": {"A": "host's $(id)"}},
    ]
    settings = run_file(fashion, ranks={"hosts": hosts}, ddp={"mode": "solo-1"}, epochs=100_000)
    settings["workload"]["runtime"] = {"env": {"A": "all", "B": 1}}
    [rank] = paceline.start(settings).status()["ranks"]
    assert rank["host"] == "here"
    assert os.sched_getaffinity(rank["pid"]) == {core}
    env = dict(line.split("=", 1) for line in Path(f"/proc/{rank['pid']}/environ").read_text().split("\0") if line)
    expected = {"A": "host's $(id)", "B": "1", "RANK": "0", "LOCAL_RANK": "0", "WORLD_SIZE": "1"}
    assert {name: env[name] for name in expected} == expected


def test_runtime_uses_the_given_interpreter_and_installs_nothing(paceline):
    assert paceline("runtime", "path").stdout.strip() == os.environ["PACELINE_PYTHON"]
    assert "are ready" in paceline("runtime", "install").stdout
    assert not (paceline.data / "env").exists()


def test_validate_reports_problems_with_their_key_and_line(paceline, fashion):
    path, _ = paceline.write(
        f"workload:\n  model: {{layers: [flatten, {{type: linear, out_features: 10}}]}}\n"
        f"  dataset: {{root: {fashion}}}\nddp:\n  anchor: 4\n"
    )
    verdict = json.loads(paceline("validate", path, "--json", "--set", "training.lr=1e-2").stdout)
    assert verdict["valid"] is True
    assert verdict["parameters"] == 7850
    assert verdict["settings"]["training"]["lr"] == 0.01
    assert [(problem["severity"], problem["key"], problem["line"]) for problem in verdict["problems"]] == [
        ("warning", "ddp.anchor", 5)
    ]
    stderr = paceline(
        "run", path, "--set", "training.epoch=2", "--set", "model_parallel.pipeline_config.num_stages=0", status=2
    ).stderr
    assert "--set: training.epoch: Unknown key. Did you mean epochs?" in stderr
    assert "--set: model_parallel.pipeline_config.num_stages: Must be a whole number" in stderr
    assert not (paceline.folder / "runs").exists()
    assert not json.loads(paceline("validate", "absent.yaml", "--json", status=2).stdout)["valid"]
    assert "Did you mean validate?" in paceline("valdate", path, status=2).stderr
    paceline("run", status=2)
