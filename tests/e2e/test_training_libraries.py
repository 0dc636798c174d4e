"""Tests the probe's figures under Hugging Face's Trainer, TRL, Accelerate and Lightning, against their own logs."""

import json
import os
from statistics import mean

import pytest

from support.command_line import cpu_ranks
from support.python_runs import project

LIBRARIES = os.environ.get("PACELINE_TEST_TRAINERS")
pytestmark = [
    pytest.mark.skipif(not LIBRARIES, reason="packaging/test.sh installs the training libraries"),
    pytest.mark.slow,
]


def train(paceline, script):
    env = {"PYTHONPATH": LIBRARIES, "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    workload = {"script": {"path": str(project(paceline) / script)}, "runtime": {"env": env}}
    run = paceline.train({"workload": workload, "cluster": cpu_ranks(2)})
    assert run.incidents() == []
    return run, json.loads((run.path / "work/logs.json").read_text())


def test_trainer_and_trl(paceline):
    run, logs = train(paceline, "with_trainer.py")
    losses = list(run.metric("loss").values())
    rates = list(run.metric("lr").values())
    rows = [[row for event in run.events("steps", rank) for row in event.get("rows", [])] for rank in (0, 1)]
    assert len(logs) == 7
    assert len(losses) == 42
    assert run.status()["samples"] == 840
    for index, (configuration, log) in enumerate(logs.items()):
        steps = slice(6 * index, 6 * index + 6)
        assert losses[steps] == pytest.approx([entry["loss"] for entry in log if "loss" in entry], rel=1e-5), (
            configuration
        )
        assert rates[steps] == pytest.approx([entry["learning_rate"] for entry in log if "loss" in entry]), (
            configuration
        )
        assert [[row[2] for row in rank_rows[steps]] for rank_rows in rows] == [[12, 12, 6] * 2] * 2, configuration
    # The first step is left out, since its time includes making the Trainer. The Trainer's own clock includes wrapping
    # the model, hence the wide tolerance.
    speed = 2 * sum(row[2] for row in rows[0][-5:]) / sum(row[1] for row in rows[0][-5:])
    assert speed == pytest.approx(logs["slow"][-1]["train_samples_per_second"], rel=0.35)


def test_accelerate(paceline):
    run, log = train(paceline, "with_accelerate.py")
    assert list(run.metric("loss").values()) == pytest.approx(log["model"], rel=1e-5)
    assert run.metric("loss/optimizer_2") == pytest.approx(dict(zip((6, 7, 8), log["critic"], strict=True)), rel=1e-5)
    assert run.status()["samples"] == log["samples"] == 144


def test_lightning(paceline):
    run, logs = train(paceline, "with_lightning.py")
    epochs = logs["automatic"][:7], logs["automatic"][7:]
    accumulated = [mean(epoch[first : first + 3]) for epoch in epochs for first in (0, 3, 6)]
    assert list(run.metric("loss").values()) == pytest.approx(accumulated + logs["generator"], rel=1e-5)
    assert list(run.metric("loss/optimizer_2").values()) == pytest.approx(logs["critic"], rel=1e-5)
    assert (run.status()["step"], run.status()["samples"]) == (20, 4 * 56)
