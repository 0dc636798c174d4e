"""Tests `paceline import`, which turns a floDl manifest or an MPI hostfile into a run file."""

import json

import pytest

pytestmark = pytest.mark.forked_ranks

MANIFEST = """\
description: A project
entry: touch ran && cargo run
ddp:
  anchor: 4
  max_anchor: 1e2
  speed_hint: {slow_rank: 1, ratio: 2.5}
  max_grad_norm: lots
  guard: trend
training: {epochs: 10, batch_size: 64, lr: 1e-3}
output: {dir: out, timeline: false}
commands:
  quick:
    ddp: {mode: cpu-async, anchor: null}
    training: {epochs: 1}
    options: {model: mlp}
  shell: {run: touch ran}
"""


def settings_of(paceline, name):
    (paceline.folder / "w.py").touch()
    flags = ["--set", "workload.runtime.workload_factory=w:W", "--json"]
    return json.loads(paceline("validate", name, *flags).stdout)["settings"]


def test_a_flodl_manifest_keeps_its_meaning(paceline):
    (paceline.folder / "fdl.yml").write_bytes(MANIFEST.replace("\n", "\r\n").encode("utf-8-sig"))
    stdout = paceline("import", "fdl.yml", "-o", "run.yaml").stdout
    for setting in ("entry", "description", "ddp.guard", "ddp.max_grad_norm. Must be", "commands.quick"):
        assert f"Not carried over: {setting}" in stdout
    settings = settings_of(paceline, "run.yaml")
    expected = {
        "policy": "cadence",
        "lr_scale_ratio": 1,
        "overhead_target": 0.1,
        "anchor": 4,
        "max_anchor": 100,
        "timeline": False,
    }
    assert expected.items() <= settings["ddp"].items()
    assert (settings["training"]["lr"], settings["ddp"]["speed_hint"]["ratio"]) == (0.001, 2.5)

    assert "Not carried over: options" in paceline("import", "fdl.yml", "-o", "quick.yaml", "--preset", "quick").stdout
    quick = settings_of(paceline, "quick.yaml")
    assert [quick["ddp"][key] for key in ("policy", "backend", "anchor")] == ["async", "cpu", 4]
    assert (quick["training"]["epochs"], quick["training"]["batch_size"]) == (1, 64)
    assert "quick, shell" in paceline("import", "fdl.yml", "-o", "x.yaml", "--preset", "slow", status=2).stderr
    assert "itself" in paceline("import", "fdl.yml", "-o", "./fdl.yml", status=2).stderr
    assert not (paceline.folder / "ran").exists()


def test_a_hostfile_goes_into_a_run_file_that_keeps_the_rest(paceline):
    (paceline.folder / "hosts").write_text(
        "# ours\nlocalhost slots=2\nme@big slots = 1 max_slots=4  # new\nold:1\nany\ntwice\ntwice\n"
    )
    (paceline.folder / "run.yaml").write_text("training:\n  lr: 0.5  # tuned\n")
    paceline("import", "hosts", "-o", "run.yaml")
    assert "lr: 0.5  # tuned" in (paceline.folder / "run.yaml").read_text()
    assert settings_of(paceline, "run.yaml")["cluster"]["hosts"] == [
        {"name": "localhost", "devices": ["cuda:0", "cuda:1"]},
        {"name": "big", "ssh": "me@big", "devices": ["cuda:0"]},
        {"name": "old", "ssh": "old", "devices": ["cuda:0"]},
        {"name": "any", "ssh": "any", "devices": "auto"},
        {"name": "twice", "ssh": "twice", "devices": ["cuda:0", "cuda:1"]},
    ]


@pytest.mark.parametrize("line", ["box slots=many", "-oProxyCommand=x", "two words", "box slots=999999"])
def test_a_bad_hostfile_names_its_line_and_writes_nothing(paceline, line):
    (paceline.folder / "hosts").write_text(f"good\n{line}\n")
    assert "hosts:2:" in paceline("import", "hosts", "-o", "run.yaml", status=2).stderr
    assert not (paceline.folder / "run.yaml").exists()
