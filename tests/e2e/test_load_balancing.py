"""Tests how the `ddp` settings control the local steps of Local SGD and the ranks' shares, on real ranks."""

import itertools
import os
import signal
import time

import pytest

from support import idx, journals, models
from support.command_line import run_file, wait_for
from support.cpu_load import CORES, busy_loops, pinned_ranks

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


ENDLESS = {"epochs": 100_000, "eval_every": 0}


def train(paceline, data=idx.FASHION, layers=models.SMALL, steps=300, **ddp):
    ddp = {"policy": "cadence", "divergence_threshold": 99, **ddp}
    return paceline.train(run_file(data, layers, ddp=ddp, steps=steps, batch_size=8, eval_every=0))


def batch_counts(run):
    """Returns the ranks' numbers of batches in each round but the last, which is cut short."""
    return list(zip(run.values("batches", 0), run.values("batches", 1), strict=True))[:-1]


@pytest.mark.alone
def test_local_steps_start_at_their_floor_and_grow_to_their_limit(paceline):
    local_steps = train(paceline, anchor=3, max_anchor=20, overhead_target=0.01).values("anchor")
    assert local_steps[:4] == [3, 6, 12, 20]
    assert min(local_steps) == 3
    assert max(local_steps) == 20


@pytest.mark.alone
def test_a_generous_overhead_target_shortens_rounds(paceline):
    local_steps = train(paceline, layers=models.CNN, overhead_target=0.5, partition_ratios=[1, 1]).values("anchor")
    assert local_steps[0] == 10
    assert min(local_steps) < 8


def test_the_divergence_guard_halves_local_steps_below_their_floor(paceline):
    run = train(paceline, steps=60, anchor=8, divergence_threshold=1e-6)
    assert run.values("anchor")[:5] == [8, 4, 2, 1, 1]
    assert [(event["verdict"], event["step"], event["anchor"]) for event in run.events("guard")] == [("halved", 8, 4)]
    assert run.status()["guard"] == "halved"
    assert run.diagnosed("drift", "cause", "setting", "value") == ("anchor_least", "training.lr", "0.01")
    paceline("resume", run.path, "--set", "training.steps=120", "--set", "ddp.divergence_threshold=99")
    assert run.values("anchor", attempt=2)[:4] == [1, 2, 4, 8]
    assert "drift" not in [diagnosis["kind"] for diagnosis in run.status()["diagnosis"]]


def test_pinned_local_steps_stay_and_the_run_warns(paceline):
    run = train(paceline, steps=60, anchor=8, max_anchor=8, divergence_threshold=1e-6)
    assert set(run.values("anchor")) == {8}
    [incident] = run.status()["incidents"]
    assert incident["kind"] == "anchor_pinned"
    assert incident["fatal"] is False
    assert incident["message"] in run.output.stdout
    cause, setting, step, finding = run.diagnosed("drift", "cause", "setting", "step", "finding")
    assert cause == "anchor_pinned"
    assert setting == "ddp.anchor"
    assert 0 < step <= 60
    assert finding in run.output.stdout


@pytest.mark.parametrize("max_batch_diff", [None, 0, 1])
def test_ratios_fix_the_counts_and_max_batch_diff_limits_them(paceline, max_batch_diff):
    run = train(
        paceline,
        steps=101,
        mode="cpu-async",
        policy=None,
        anchor=4,
        max_anchor=4,
        partition_ratios=[1, 2.5],
        max_batch_diff=max_batch_diff,
    )
    assert set(batch_counts(run)) == {(4, 10 if max_batch_diff is None else 4 + max_batch_diff)}
    assert run.status()["step"] == 101


def test_settings_that_undo_each_other_get_a_warning(paceline):
    ddp = {"policy": "async", "outer": "diloco", "partition_ratios": [5, 1], "max_batch_diff": 0}
    path, _ = paceline.write(run_file(idx.FASHION, ddp=ddp))
    stderr = paceline("validate", path).stderr
    assert "a round late" in stderr
    assert "no effect while ddp.max_batch_diff is 0" in stderr
    paceline("validate", path, "--set", "ddp.mode=solo-1")


def test_without_progressive_the_shares_last_an_epoch(paceline):
    ddp = {"policy": "cadence", "progressive": False, "anchor": 5, "max_anchor": 5, "divergence_threshold": 99}
    ddp["speed_hint"] = {"slow_rank": 0, "ratio": 7}
    run = paceline.train(run_file(idx.FASHION, ddp=ddp, epochs=2, batches_per_epoch=100, batch_size=8, eval_every=0))
    first = batch_counts(run)[:5]
    second = set(batch_counts(run)[5:])
    assert first == [(5, 35)] * 5
    assert len(second) == 1
    assert second != {(5, 35)}


@pytest.mark.parametrize("policy", ["cadence", "async"])
def test_when_local_sgd_runs_save_and_what_they_record(paceline, fashion, policy):
    ddp = {"policy": policy, "checkpoint_every": 2, "timeline": policy == "async"}
    run = paceline.train(run_file(fashion, ddp=ddp, epochs=5, batch_size=2, eval_every=3, checkpoint_every_steps=400))
    # Step 453 is saved because its validation is the best so far.
    assert [event["step"] for event in run.events("checkpoint")] == [302, 400, 453, 604, 755]
    assert list(run.metric("val_loss")) == [453, 755]
    assert list(run.metric("loss")) == list(range(1, 756))
    spans = journals.spans(run.path / "attempts/1/rank-0.journal")
    transfers = [(start, start + seconds) for kind, _, start, seconds in spans if kind == "transfer"]
    forward_starts = [start for kind, _, start, _ in spans if kind == "forward"]
    overlaps = any(start < forward < end for (start, end), forward in itertools.product(transfers, forward_starts))
    assert bool(spans) == overlaps == (policy == "async")


@pytest.mark.fresh_ranks
@pytest.mark.alone
@pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")
@pytest.mark.parametrize("policy", ["sync", "cadence", "async"])
def test_a_rank_that_slows_down_loses_share_within_five_rounds(paceline, policy):
    ddp = {"policy": policy, "progressive": True, "checkpoint_every": 0}
    if policy != "sync":
        ddp.update(anchor=10, max_anchor=10, divergence_threshold=99)
    run = paceline.start(run_file(idx.FASHION, models.CNN, pinned_ranks(), ddp, batch_size=64, **ENDLESS), step=60)
    [attempt] = journals.events(run.path / "supervisor.journal", "attempt")

    def shares():
        return [point[1:] for point in journals.points(run.path / "attempts/1/rank-1.journal", "share", 1)]

    if policy == "cadence":  # A slowdown is diagnosed only after some seconds at full speed.
        wait_for(lambda: run.status()["train_seconds"] > 4)
    with busy_loops(CORES[1], 4):
        slowed_at = time.time() - attempt["clock_origin"]
        wait_for(lambda: sum(seconds > slowed_at for seconds, _ in shares()) >= 5)
        if policy == "cadence":
            diagnosis = run.wait_for_diagnosis("straggler", "busy_host")
            assert (diagnosis["rank"], diagnosis["setting"]) == (1, "cluster.hosts")
            assert diagnosis["from"] - 2 < slowed_at < diagnosis["to"] + 2
    paceline("stop", run.path)
    before = sorted(share for seconds, share in shares() if seconds < slowed_at)
    after = [share for seconds, share in shares() if seconds > slowed_at]
    assert min(after[:5]) < 0.7 * before[len(before) // 2]
    status = run.status()
    assert (status["state"], status["samples"]) == ("stopped", sum(rank["samples"] for rank in status["ranks"]))
    assert [path.name for path in run.checkpoints()] == [f"step-{status['step']:08}.safetensors"]


@pytest.mark.fresh_ranks
@pytest.mark.alone
@pytest.mark.parametrize("policy", ["sync", "cadence", "async"])
def test_a_frozen_rank_is_late_and_not_dead(paceline, fashion, policy):
    ddp = {"policy": policy, "snapshot_timeout": 2, "checkpoint_every": 0}
    run = paceline.start(run_file(fashion, ranks=3, ddp=ddp, **ENDLESS))
    pid = run.status()["ranks"][1]["pid"]
    os.kill(pid, signal.SIGSTOP)
    try:
        status = wait_for(lambda: (status := run.status())["incidents"] and status)
        assert run.wait_for_diagnosis("hang", "silent")["rank"] == 1
    finally:
        os.kill(pid, signal.SIGCONT)
    assert [(incident["kind"], incident["rank"]) for incident in status["incidents"]] == [("late", 1)]
    assert "over 2 s" in status["incidents"][0]["message"]
    assert [rank["state"] for rank in status["ranks"]] == ["training", "late", "training"]
    wait_for(lambda: run.status()["ranks"][1]["state"] == "training")
    run.wait_for_step(status["step"] + 1)
    paceline("report", run.path, "-o", "report.html")
    assert "Rank 1 has caught up" in (paceline.folder / "report.html").read_text()


def test_a_rank_that_is_still_working_is_late_with_its_phase(paceline):
    ddp = {"policy": "cadence", "snapshot_timeout": 0.2, "anchor": 1, "partition_ratios": [1, 400]}
    run = paceline.train(run_file(idx.FASHION, models.CNN, ddp=ddp, steps=200, batch_size=64, eval_every=0))
    [incident] = run.status()["incidents"]
    assert (incident["kind"], incident["rank"]) == ("late", 1)
    assert any(
        f"its phase is {phase}." in incident["message"] for phase in ("data", "forward", "backward", "optimiser")
    )
    assert run.status()["state"] == "finished"
