"""Tests that training goes on while a large checkpoint is written, and that nothing is lost by that.

A writer waits for the lock on the checkpoints' folder. So a test that holds that lock stands in for a slow disk.
"""

import contextlib
import fcntl
import os
import signal

import pytest
import torch
from safetensors.torch import load_file

from support import journals
from support.command_line import assert_stays_true, run_file, wait_for
from support.models import FLATTEN, linear
from support.python_runs import project, workload_file

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]

# With its momentum, a checkpoint has 19 MB.
LARGE = [FLATTEN, linear(3000), {"type": "gelu"}, linear(10)]


def settings_for(fashion, ranks=2, **training):
    training = {"steps": 300, "checkpoint_every_steps": 100, "eval_every": 0, "keep_checkpoints": 9, **training}
    return run_file(fashion, LARGE, ranks, {"checkpoint_every": 0}, global_batch_size=8, lr=1e-3, **training)


@contextlib.contextmanager
def slow_disk(paceline, settings):
    """Launches a run, whose checkpoints can't be written until the block ends."""
    run = paceline.train(settings, "--detach")
    (run.path / "checkpoints").mkdir(exist_ok=True)
    folder = os.open(run.path / "checkpoints", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    try:
        yield run
    finally:
        os.close(folder)


def await_end(run):
    wait_for(lambda: run.status()["state"] in ("finished", "failed"))
    return run.status()["state"]


def test_the_files_are_the_same_and_only_the_next_save_waits(paceline, fashion):
    with slow_disk(paceline, settings_for(fashion)) as run:
        run.wait_for_step(200)
        assert_stays_true(lambda: run.status()["step"] == 200 and run.checkpoints() == [], 1)
    assert await_end(run) == "finished"
    with slow_disk(paceline, settings_for(fashion, checkpoint_in_background=False)) as waiting:
        waiting.wait_for_step(100)
        assert_stays_true(lambda: waiting.status()["step"] == 100, 1)
    assert await_end(waiting) == "finished"
    assert [event["step"] for event in run.events("checkpoint")] == [100, 200, 300]
    for ours, theirs in zip(run.checkpoints(), waiting.checkpoints(), strict=True):
        torch.testing.assert_close(load_file(ours), load_file(theirs), rtol=0, atol=0)


def test_a_remote_leaders_checkpoints_arrive_whole(paceline, fashion, sshd):
    remote = paceline.train(settings_for(fashion, sshd.cluster(remote_first=True)))
    local = paceline.train(settings_for(fashion, checkpoint_in_background=False))
    assert len(remote.checkpoints()) == 3
    for ours, theirs in zip(remote.checkpoints(), local.checkpoints(), strict=True):
        torch.testing.assert_close(load_file(ours), load_file(theirs), rtol=0, atol=0)


def test_a_host_that_is_short_of_memory_makes_no_copy(paceline):
    (project(paceline) / "cramped.py").write_text(
        "import wide\n"
        "from paceline.common import limits\n"
        "class Cramped(wide.Wide):\n"
        "    def model(self):\n"
        "        limits.memory_limits = lambda: [limits.MemoryLimit(1 << 32, self.config['free_bytes'])]\n"
        "        return super().model()\n"
    )
    for free_bytes, held_at_step in [(100 << 20, 2), (400 << 20, 4)]:  # A checkpoint has 50 MB.
        config = {"layers": 1, "own_optimizer": False, "free_bytes": free_bytes}
        settings = workload_file(paceline, "cramped:Cramped", config, 1, steps=5, checkpoint_every_steps=2)
        with slow_disk(paceline, settings) as run:
            run.wait_for_step(held_at_step)
            assert_stays_true(lambda run=run, step=held_at_step: run.status()["step"] == step, 1)
        assert await_end(run) == "finished"


@pytest.mark.parametrize(("victim", "saved"), [(0, [200, 300]), (1, [100, 200, 300])])
def test_a_rank_is_lost_during_the_write(paceline, fashion, victim, saved):
    with slow_disk(paceline, settings_for(fashion, ranks=3)) as run:
        os.kill(run.wait_for_step(200)["ranks"][victim]["pid"], signal.SIGKILL)
        wait_for(lambda: run.incidents())
    assert await_end(run) == "finished"
    assert [int(path.stem[5:]) for path in run.checkpoints()] == saved


def test_the_best_checkpoint_is_complete_before_it_is_marked(paceline, fashion):
    settings = settings_for(fashion, steps=None, epochs=4, eval_every=1, keep_checkpoints=1, batches_per_epoch=10)
    settings["ddp"] = {}
    run = paceline.train(settings)
    losses = {step: loss for step, _, loss in journals.points(run.path / "attempts/1/rank-0.journal", "val_loss")}
    assert {int(path.stem[5:]) for path in run.checkpoints()} == {min(losses, key=losses.get), 40}
    assert [event["step"] for event in run.events("checkpoint")] == [10, 20, 30, 40]


def test_a_write_that_fails_ends_the_run_with_its_cause(paceline, fashion):
    with slow_disk(paceline, settings_for(fashion, steps=10**6, checkpoint_every_steps=300)) as run:
        run.wait_for_step(301)
        (run.path / "checkpoints/step-00000300.safetensors").mkdir()
    assert await_end(run) == "failed"
    assert ("cannot_write", 0) in run.incidents()
    assert run.checkpoints()[-1].is_file()
