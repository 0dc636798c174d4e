"""Tests that a workload's config keeps its YAML types through --set, hot patches, resuming and sweeps."""

import json
from pathlib import Path

import pytest

from support.command_line import Paceline, Run

pytestmark = pytest.mark.forked_ranks

WORKLOAD = """
import torch

class Workload:
    def __init__(self, config):
        print("config", config, flush=True)

    def apply_patch(self, values):
        print("patch", values, flush=True)
        return True

    def model(self):
        return torch.nn.Linear(1, 1)

    def dataset(self, split):
        return torch.ones(8, 1) if split == "train" else None

    def loss(self, model, batch):
        return model(batch).square().mean()
"""
RUN_FILE = """
workload:
  runtime:
    workload_factory: shown:Workload
    workload_config:
      weights: {1: 5.0, 0: 1, "2": -.inf}
      keys: [{0.5: a, true: b, ~: c, 0x10: d}]
      gap: .nan
      text: ".inf"
      seed: 18446744073709551617
training: {epochs: 1000000}
ddp: {checkpoint_every: 0}
cluster: {hosts: [{name: here, devices: [cpu]}]}
"""
CONFIG_KEY = "workload.runtime.workload_config"


def expected_line(weights: str) -> str:
    rest = (
        "'keys': [{0.5: 'a', True: 'b', None: 'c', 16: 'd'}], 'gap': nan, 'text': '.inf', 'seed': 18446744073709551617"
    )
    return f"config {{'weights': {weights}, {rest}}}"


def printed(run: Run, word: str) -> list[str]:
    """Returns the lines that the workload printed and that begin with `word`."""
    lines = run.paceline("logs", run.path).stdout.splitlines()
    return [line.partition("] ")[2] for line in lines if f"] {word} " in line]


def refuse_constant(word: str) -> None:
    raise AssertionError(f"{word} is not JSON")


def test_types_survive_set_hot_patches_and_resuming(paceline: Paceline) -> None:
    (paceline.folder / "shown.py").write_text(WORKLOAD)
    run = paceline.train(RUN_FILE, "--detach", "--set", f"{CONFIG_KEY}.weights.3=-.5")
    run.wait_for_step(2)
    assert printed(run, "config")[0] == expected_line("{1: 5.0, 0: 1, '2': -inf, 3: -0.5}")
    paceline("patch", run.path, "training.lr=0.01")  # A NaN that stays is no change.
    paceline("patch", run.path, f"{CONFIG_KEY}.weights.0=1.0")
    paceline("stop", run.path)
    assert printed(run, "patch") == ["patch {'weights': {1: 5.0, 0: 1.0, '2': -inf, 3: -0.5}}"]
    more = f"training.steps={run.status()['step'] + 2}"
    paceline("resume", run.path, "--set", more, "--set", f"{CONFIG_KEY}.weights.1=.inf")
    assert printed(run, "config")[-1] == expected_line("{1: inf, 0: 1.0, '2': -inf, 3: -0.5}")
    json.loads(paceline("status", run.path, "--json").stdout, parse_constant=refuse_constant)
    settings = json.loads(paceline("validate", "run0.yaml", "--json").stdout)["settings"]
    stored = json.loads(settings["workload"]["runtime"]["workload_config"], parse_constant=refuse_constant)
    assert stored["weights"] == {"!!int 1": 5.0, "!!int 0": 1, "2": "!!float -.inf"}


def test_types_survive_a_sweep_and_its_queue(paceline: Paceline) -> None:
    (paceline.folder / "shown.py").write_text(WORKLOAD)
    path, _ = paceline.write(RUN_FILE)
    result = paceline(
        "sweep", path, "--set", "training.epochs=1", "--over", f"{CONFIG_KEY}.weights.1=.inf,'.inf'", "--json"
    )
    runs = json.loads(result.stdout, parse_constant=refuse_constant)["runs"]
    assert [printed(Run(paceline, Path(entry["directory"])), "config")[0] for entry in runs] == [
        expected_line("{1: inf, 0: 1, '2': -inf}"),
        expected_line("{1: '.inf', 0: 1, '2': -inf}"),
    ]
