"""Runs the examples of the task guides in docs/guides exactly as they stand, and checks what each page promises."""

import os
import shlex
import shutil
import sys
from pathlib import Path
from statistics import median

import pytest

from support.command_line import wait_for
from support.manual import DOCS, Reader, lines_not_printed


@pytest.fixture
def open_guide(paceline, monkeypatch):
    return lambda name: Reader(paceline, monkeypatch, DOCS[f"guides/{name}"].blocks())


@pytest.fixture
def box(paceline, sshd):
    """The alias `box` leads to the test's sshd, whose user has a PyTorch environment but hasn't chosen it yet."""
    # ssh finds ~/.ssh/config by the user's account and not by HOME, so a wrapper names the test's configuration.
    wrapper = paceline.folder / "bin/ssh"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([shutil.which("ssh"), "-F", str(sshd.config)])} "$@"\n')
    wrapper.chmod(0o755)
    paceline.env["PATH"] = f"{wrapper.parent}:{paceline.env['PATH']}"
    (sshd.home / ".conda").mkdir()
    (sshd.home / ".conda/environments.txt").write_text(f"{Path(os.environ['PACELINE_PYTHON']).parents[1]}\n")
    sshd.preinstall()
    return sshd


def accuracy_on_circle(model):
    import torch

    points = torch.randn(1000, 2, generator=torch.Generator().manual_seed(2))
    return (model(points).argmax(1) == (points.norm(dim=1) < 1.2)).float().mean().item()


def test_run_your_script(open_guide):
    import torch
    from torch import nn

    reader = open_guide("run-your-script")
    run = reader.expect_run("circle")
    reader.follow_to_end()

    status = run.status()
    assert (status["state"], status["step"], status["samples"], len(status["ranks"])) == ("finished", 96, 3 * 2048, 2)
    assert {"loss", "lr", "samples_per_second"} <= set(status["metrics"])
    model = nn.Sequential(nn.Linear(2, 32), nn.ReLU(), nn.Linear(32, 2))
    model.load_state_dict(torch.load(run.path / "work/model.pt"))
    assert accuracy_on_circle(model) > 0.9
    assert "<svg" in (reader.folder / "circle.html").read_text()


def test_two_machines(open_guide, box):
    reader = open_guide("two-machines")
    run = reader.expect_run("pair")
    reader.follow_to_end()
    del sys.modules["circle"]

    status = run.status()
    assert (status["state"], status["epoch"], status["samples"]) == ("finished", 3, 3 * 8192)
    assert [rank["host"] for rank in status["ranks"] if rank["samples"] > 0] == ["here", "box"]
    assert list(box.home.glob(".local/share/paceline/work/*/circle.py"))
    assert accuracy_on_circle(reader.variables["model"]) > 0.9


@pytest.mark.forked_ranks
def test_slow_run(open_guide):
    reader = open_guide("slow-run")
    slow = reader.expect_run("slow")
    faster = reader.expect_run("faster")
    reader.follow_to_end()

    assert slow.diagnosed("straggler", "rank", "setting", "value") == (1, "ddp.progressive", "true")
    before = slow.status()
    after = faster.status()
    assert before["ranks"][0]["waiting"] > before["ranks"][1]["waiting"]
    assert after["ranks"][0]["samples"] > 1.5 * after["ranks"][1]["samples"]
    assert median(faster.values("samples_per_second")) > 1.3 * median(slow.values("samples_per_second"))
    assert after["metrics"]["loss"] == pytest.approx(before["metrics"]["loss"], rel=0.01)


@pytest.mark.forked_ranks(restarts=False)
def test_recover_from_a_killed_rank_and_a_stop(open_guide):
    reader = open_guide("recover")
    run = reader.expect_run("long")
    reader.follow_through("paceline run")
    run.wait_for_step(1)

    reader.follow_through("kill -9")
    wait_for(lambda: run.status()["ranks"][1]["restarts"] == 1)
    assert run.wait_for_ranks(0, 1)["attempt"] == 1
    assert run.incidents() == [("rank_killed", 1)]

    reader.follow_through("paceline stop")
    stopped = run.status()
    assert stopped["state"] == "stopped"
    assert run.checkpoints()[-1].name == f"step-{stopped['step']:08}.safetensors"

    reader.follow_through("paceline resume")
    run.wait_for_step(stopped["step"] + 1)
    reader.follow_through("paceline stop")
    resumed_steps = [int(row["step"]) for row in run.rows() if (row["attempt"], row["metric"]) == ("2", "loss")]
    assert min(resumed_steps) == stopped["step"] + 1
    assert reader.paceline.processes() == {}


@pytest.mark.forked_ranks
def test_recover_from_a_crash(paceline, monkeypatch):
    page = DOCS["guides/recover"]
    files_of_the_first_example = page.blocks()[:2]
    reader = Reader(paceline, monkeypatch, files_of_the_first_example + page.blocks("Your code crashed"))
    run = reader.expect_run("crash")
    reader.follow_through("paceline run", status=1)
    assert [path.name for path in run.checkpoints()] == ["step-00000049.safetensors"]
    assert "Traceback" in paceline("logs", "crash").stdout

    reader.follow_to_end()
    status = run.status()
    assert (status["state"], status["step"], status["attempt"]) == ("finished", 100, 2)
    assert len(run.values("loss", attempt=2)) == 51


def test_output_that_a_page_makes_up_would_be_found():
    output = "Trained on 6,144 samples in 0:02\nRun directory: /home/me/runs/first\n"
    assert lines_not_printed("Run directory: .../runs/first\nTrained on  12 samples in 1:30\n", output) == []
    assert lines_not_printed("Trained on 12 batches in 1:30\n", output) == ["Trained on 12 batches in 1:30"]
