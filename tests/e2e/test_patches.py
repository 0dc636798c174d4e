"""Tests hot, warm and cold patches, which change the settings of a run while it trains."""

import json
import subprocess

import pytest
from torch import optim

from support.command_line import PROGRAM, Run, run_file, wait_for
from support.python_runs import InOneProcess, workload_file
from support.reference import assert_same_weights

pytestmark = pytest.mark.forked_ranks

ENDLESS = {"epochs": 100_000, "eval_every": 0}


def test_all_ranks_take_a_hot_change_at_one_step(paceline):
    settings = workload_file(
        paceline, "Slow", {"scale": 1, "other": 0}, ddp={"checkpoint_every": 0}, optimizer="sgd", lr=0.01, **ENDLESS
    )
    run = paceline.start(settings)
    changes = [
        "training.lr=0.002",
        "training.optimizer.weight_decay=0.1",
        "workload.runtime.workload_config.scale=2",
        "ddp.max_grad_norm=0.5",
    ]
    assert "hot change" in paceline("patch", run.path, *changes, "--dry-run").stdout
    stderr = paceline("patch", run.path, "training.lr=9", "workload.runtime.workload_config.other=1", status=1).stderr
    assert "did not take" in stderr
    assert "took the change" in paceline("patch", run.path, *changes).stdout
    run.wait_for_step(run.status()["step"] + 20)
    paceline("patch", run.path, "training.steps=1")
    status = wait_for(lambda: (status := run.status())["state"] == "finished" and status)
    declined, taken, _ = status["patches"]
    assert declined["taken"] is False
    assert taken["taken"] is True
    assert taken["kind"] == "hot"
    assert status["attempt"] == 1

    plain = InOneProcess("Plain")
    optimizer = optim.SGD(plain.model.parameters(), 0.01)

    def change(step):
        if step == taken["step"] + 1:
            optimizer.param_groups[0].update(lr=0.002, weight_decay=0.1)
            plain.workload.config["scale"] = 2
            plain.clip = 0.5

    assert_same_weights(run.weights(), plain.train(optimizer, status["step"], before_step=change))
    paceline("resume", run.path, "--set", f"training.steps={status['step'] + 2}")
    assert (run.values("lr", attempt=2), run.values("scale", attempt=2)) == ([0.002] * 2, [2] * 2)
    paceline("report", run.path, "-o", "report.html")
    assert "settings changed" in (paceline.folder / "report.html").read_text()


def test_a_new_learning_rate_scales_all_groups_of_the_workloads_optimiser(paceline):
    run = paceline.train(workload_file(paceline, "Groups", steps=5))
    paceline("resume", run.path, "--set", "training.steps=10", "--set", "training.lr=0.002")
    plain = InOneProcess("Groups")
    optimizer = plain.workload.optimizer(plain.model)

    def change(step):
        if step == 6:
            for group in optimizer.param_groups:
                group["lr"] /= 2

    expected = plain.train(optimizer, 10, plain.workload.scheduler(optimizer), before_step=change)
    assert_same_weights(run.weights(), expected)


def test_the_workloads_optimiser_follows_its_config_and_then_even_the_default_learning_rate(paceline):
    run = paceline.train(workload_file(paceline, "Groups", {"lr": 0.004}, 1, steps=1))
    paceline("resume", run.path, "--set", "training.steps=2", "--set", "workload.runtime.workload_config.lr=0.04")
    paceline("resume", run.path, "--set", "training.steps=3", "--set", "training.lr=0.001")
    assert list(run.metric("lr").values()) == pytest.approx([0.004, 0.04 * 0.9, 0.001 * 0.81])
    stdout = paceline("patch", run.path, "workload.runtime.workload_config.lr=1", "--as", "cold", "--dry-run").stdout
    assert "cold change" in stdout


def test_hot_then_warm_then_cold_with_a_follower(paceline, fashion):
    ddp = {"policy": "async", "anchor": 2, "max_anchor": 2, "checkpoint_every": 0, "divergence_threshold": 9}
    run = paceline.start(run_file(fashion, ddp=ddp, batch_size=8, **ENDLESS))
    with subprocess.Popen(
        [PROGRAM, "watch", run.path], env=paceline.env, stdout=subprocess.PIPE, text=True
    ) as follower:
        paceline("patch", run.path, "ddp.anchor=5", "ddp.max_anchor=5")
        wait_for(lambda: run.values("anchor")[-1:] == [5])
        assert "warm change" in paceline("patch", run.path, "training.batch_size=4", "ddp.policy=cadence").stdout
        run.wait_for_step(run.status()["step"] + 5)
        assert set(wait_for(lambda: run.values("anchor", attempt=2))) == {5}
        assert follower.poll() is None
        assert run.events("ready", attempt=2)[0]["step"] == run.status()["patches"][1]["step"]

        stdout = paceline("patch", run.path, "workload.model.layers[1].out_features=8", "training.steps=3").stdout
        assert "Starting again with" in follower.stdout.read()
    child = Run(paceline, paceline.folder / stdout.rpartition("The new run is ")[2].strip())
    paceline.runs.append(child)
    paceline("watch", child.path)
    assert child.status()["parent_run"] == str(run.path)
    assert run.status()["state"] == "stopped"
    assert child.weights()["1.weight"].shape[0] == 8
    assert set(child.values("anchor")) == {5}


@pytest.mark.parametrize(
    ("change", "expected_text"),
    [
        ("training.batch_size=3", "This is a warm change, but the run's patch_support is [hot]"),
        ("training.seed=3", "This is a cold change, but"),
        ("training.lr=-1", "Must be a number from 0"),
        ("training.init_from=absent", "There is no file"),
        ("training.lr=0.02", "changes nothing"),
        ("training.lr=0.1", "isn't going on"),
    ],
)
def test_a_patch_that_cannot_be_applied_is_refused(paceline, fashion, change, expected_text):
    settings = run_file(fashion, steps=1)
    settings["workload"]["patch_support"] = "Hot"
    settings["cluster"]["hosts"][0]["python"] = "/nowhere"
    run = paceline.train(settings, status=1)
    assert expected_text in paceline("patch", run.path, change, status=2).stderr
    assert len(json.loads(paceline("list", "--json").stdout)) == 1
