"""Tests that a run on this machine survives ranks that die, freeze or hang, and that it fails clearly when it can't."""

import os
import re
import signal
import subprocess

import pytest
import torch

from support.command_line import parent_of, run_file, wait_for
from support.ledger import assert_matches_uninterrupted_run, finish_run, has_valid_hash, ledger_file, local_cluster
from support.model_parallel import with_model_parallel
from support.models import FLATTEN, linear
from support.python_runs import project, workload_file
from support.reference import Reference, assert_same_weights

pytestmark = [pytest.mark.forked_ranks(restarts=False), pytest.mark.slow]


def kill(run, rank, signal_number=signal.SIGKILL):
    os.kill(run.status()["ranks"][rank]["pid"], signal_number)


def newest_saved_step(run):
    return int(run.checkpoints()[-1].stem.removeprefix("step-"))


@pytest.mark.fresh_ranks
def test_five_ranks_lose_the_first_and_a_frozen_one_and_get_both_back(paceline):
    run = paceline.start(ledger_file(paceline, local_cluster(5, dead_after=2), "OwnOptimizer"))
    pids = [rank["pid"] for rank in run.status()["ranks"]]
    paceline("patch", run.path, "training.eval_every=3")
    kill(run, 0)
    run.wait_for_ranks(1, 2, 3, 4)
    kill(run, 3, signal.SIGSTOP)
    wait_for(lambda: run.status()["ranks"][3]["restarts"])
    run.wait_for_ranks(0, 1, 2, 3, 4)
    finish_run(paceline, run)
    status = run.status()
    assert status["attempt"] == 1
    assert [rank["pid"] in pids for rank in status["ranks"]] == [False, True, True, False, True]
    assert run.incidents() == [("rank_killed", 0), ("rank_silent", 3)]
    assert run.diagnosed("hang", "cause", "rank", "setting", "past") == ("silent", 3, "cluster.dead_after", True)
    assert_matches_uninterrupted_run(run, "OwnOptimizer")
    for metric in ("loss", "val_loss"):
        steps = [int(row["step"]) for row in run.rows() if row["metric"] == metric]
        assert len(steps) == len(set(steps))
    assert len(run.metric("loss")) > 0.9 * status["step"]
    assert paceline.processes() == {}


def tcp_bytes_received(pid):
    listing = subprocess.check_output(["ss", "--tcp", "--info", "--processes", "--oneline", "--numeric"], text=True)
    return sum(map(int, re.findall(rf"pid={pid},.*bytes_received:(\d+)", listing)))


@pytest.mark.parametrize("builds_the_same", [False, True])
def test_the_model_goes_only_to_the_rank_that_is_behind_and_lacks_it(paceline, builds_the_same):
    """Nearly all of the model is frozen, so the steps send next to nothing."""
    (project(paceline) / "frozen.py").write_text(
        "import os, time, wide\n"
        "class Frozen(wide.Wide):\n"
        "    def model(self):\n"
        "        model = super().model().requires_grad_(False)\n"
        "        model[-1].bias.requires_grad_()\n"
        "        for weight in model.parameters():\n"
        f"            weight.data.view(-1)[0] = {0 if builds_the_same else 'os.getpid() / 1e9'}\n"
        "        return model\n"
        "    def loss(self, model, batch):\n"
        "        time.sleep(0.2)\n"
        "        return super().loss(model, batch)\n"
    )
    config = {"layers": 2, "own_optimizer": False}
    model_bytes = 2 * 2048 * 2048 * 4
    cluster = local_cluster(3, network="trusted")
    run = paceline.start(workload_file(paceline, "frozen:Frozen", config, cluster, steps=10**6))
    kill(run, 2)
    wait_for(lambda: run.status()["ranks"][2]["restarts"])
    ranks = run.wait_for_ranks(0, 1, 2)["ranks"]
    # Each generation has new connections.
    assert tcp_bytes_received(ranks[1]["pid"]) < model_bytes / 4
    if builds_the_same:
        assert tcp_bytes_received(ranks[2]["pid"]) < model_bytes / 4
    else:
        assert tcp_bytes_received(ranks[2]["pid"]) > model_bytes


@pytest.mark.parametrize(("policy", "victims"), [("cadence", (0, 2)), ("async", (1, 0))])
def test_local_sgd_keeps_the_survivors_work_and_requeues_the_lost_samples(paceline, policy, victims):
    ddp = {"policy": policy, "anchor": 40, "max_anchor": 40, "divergence_threshold": 100}
    cluster = local_cluster(4, max_restarts=1 if policy == "async" else 0)
    run = paceline.start(ledger_file(paceline, cluster, ddp=ddp, samples=64_000, pause=0.01, epochs=1))
    for victim in victims:
        kill(run, victim)
        run.wait_for_step(run.status()["step"] + 100)
    paceline("watch", run.path)
    status = run.status()
    assert (status["state"], status["attempt"], status["samples"]) == ("finished", 1, 64_000)
    # The sample count equals the dataset's size. So if every sample was trained, none was trained twice.
    assert (run.weights()["counts"] > 0).all()
    assert sum(rank["samples"] for rank in status["ranks"]) <= 64_000
    disconnected_at = run.events("stranded", 3)[0]["seconds"]
    before = [event for event in run.events("progress", 3) if event["seconds"] < disconnected_at]
    assert run.events("regrouped", 3)[0]["step"] >= before[-1]["step"]
    torch.testing.assert_close(run.weights()["fit"], torch.arange(8.0), atol=1, rtol=0)


def test_too_few_ranks_save_and_relaunch_until_the_limit(paceline):
    settings = ledger_file(paceline, local_cluster(2, min_ranks=2, max_restarts=1), ddp={"checkpoint_every": 0})
    run = paceline.start(settings)
    kill(run, 0)
    wait_for(lambda: run.status()["attempt"] == 2 and run.status()["state"] == "running")
    assert wait_for(lambda: run.events("ready", 0, 2))[0]["step"] == run.events("checkpoint", 1)[0]["step"] > 0
    run.wait_for_step(run.status()["step"] + 20)
    kill(run, 1, signal.SIGSEGV)
    stderr = paceline("watch", run.path, status=1).stderr
    assert "The run failed. Rank 1 on here: Its process ended on signal 11" in stderr
    assert "    Rank 1 on here, cpu, process" in stderr
    assert run.incidents() == [("restarted", 0), ("rank_killed", 1)]
    assert [rank["state"] for rank in run.status()["ranks"]] == ["stopped", "failed"]
    assert_matches_uninterrupted_run(run)
    assert paceline.processes() == {}


def test_a_dead_agent_takes_its_ranks_along_and_the_run_is_launched_again(paceline):
    run = paceline.start(ledger_file(paceline, local_cluster(2)), step=60)
    paceline("patch", run.path, "training.eval_every=2")
    os.kill(parent_of(run.status()["ranks"][0]["pid"]), signal.SIGKILL)
    wait_for(lambda: run.status()["attempt"] == 2 and run.status()["state"] == "running")
    assert "agent ended" in run.status()["incidents"][0]["message"]
    assert run.supervisor_events("attempt")[1]["settings"]["training"]["eval_every"] == 2
    paceline("stop", run.path)
    assert_matches_uninterrupted_run(run)


@pytest.mark.parametrize(
    ("trigger", "kind", "expected_text"),
    [("raise", "workload_error", "ValueError: planted"), ("crash", "rank_killed", "in obey_triggers")],
)
def test_a_failure_on_every_rank_ends_the_run_at_once(paceline, trigger, kind, expected_text):
    run = paceline.start(ledger_file(paceline, local_cluster(3)))
    (paceline.folder / f"{trigger}-all").touch()
    assert expected_text in paceline("watch", run.path, status=1).stderr
    status = run.status()
    assert status["attempt"] == 1
    assert status["incidents"][-1]["kind"] == kind
    assert paceline.processes() == {}


def test_a_long_evaluation_is_no_hang(paceline):
    settings = ledger_file(paceline, local_cluster(2, hang_after=3), pause=0.4, steps=1, global_batch_size=2)
    run = paceline.train(settings)
    assert run.incidents() == []
    assert "val_loss" in run.status()["metrics"]


def test_a_rank_that_hangs_on_joining_is_given_up(paceline):
    run = paceline.start(ledger_file(paceline, local_cluster(2, hang_after=3, max_restarts=1)))
    (paceline.folder / "hang-joining").touch()
    kill(run, 1)
    wait_for(lambda: run.incidents() == [("rank_killed", 1), ("stuck", 1), ("rank_hung", 1)])
    assert "in load_state_dict" in run.status()["incidents"][-1]["log"]
    run.wait_for_ranks(0)
    paceline("stop", run.path)
    assert_matches_uninterrupted_run(run)


def test_a_hang_is_reported_with_its_stack_and_the_rank_is_given_up(paceline):
    run = paceline.start(ledger_file(paceline, local_cluster(3, hang_after=6, max_restarts=0)))
    (paceline.folder / "hang-1").touch()
    status = wait_for(lambda: (status := run.status())["ranks"][1]["state"] == "stuck" and status)
    during = status["diagnosis"][0]
    assert during["kind"] == "hang"
    assert during["rank"] == 1
    assert during["severe"] is True
    assert during["step"] == status["step"]
    assert (status["seconds_left"], status["ranks"][0]["samples_per_second"]) == (None, None)
    assert status["seconds_without_progress"] > 2
    run.wait_for_ranks(0, 2)
    assert run.diagnosed("hang", "rank", "setting", "past") == (1, "cluster.hang_after", True)
    start, end, finding = run.diagnosed("hang", "from", "to", "finding")
    assert start < during["to"] - 2 < during["to"] < end
    assert float(re.search(r"hung for (\S+) s in its forward phase", finding)[1]) > 3
    stuck, hung = (incident for incident in run.status()["incidents"] if incident["kind"] != "late")
    assert stuck["kind"] == "stuck"
    assert stuck["rank"] == 1
    assert hung["kind"] == "rank_hung"
    assert hung["rank"] == 1
    assert "its phase is forward. These ranks wait for it: 0 (here), 2 (here)." in stuck["message"]
    assert stuck["log"].splitlines()[1].endswith("in obey_triggers")

    (paceline.folder / "hang-all").touch()
    assert "in obey_triggers" in paceline("watch", run.path, status=1).stderr
    assert run.status()["attempt"] == 1
    assert paceline.processes() == {}
    assert run.diagnosed("hang", "cause", "severe", "past") == ("stuck", True, False)


@pytest.mark.fresh_ranks
@pytest.mark.parametrize(("policy", "signal_number"), [("sync", signal.SIGKILL), ("cadence", signal.SIGSTOP)])
def test_ranks_without_peers_and_supervisor_save_and_end(paceline, policy, signal_number):
    ddp = {"policy": policy, "checkpoint_every": 0}
    run = paceline.start(ledger_file(paceline, local_cluster(3, alone_after=4), ddp=ddp, eval_every=0), step=50)
    status = run.status()
    os.kill(status["supervisor_pid"], signal.SIGKILL)
    kill(run, 0, signal_number)
    wait_for(lambda: not {rank["pid"] for rank in status["ranks"][1:]} & set(paceline.processes()))
    assert newest_saved_step(run) >= status["step"]
    paceline("stop", "--now", run.path)
    assert run.status()["state"] == "stopped"
    assert paceline.processes() == {}
    paceline("resume", run.path, "--set", f"training.epochs={run.status()['epoch'] + 3}")
    assert run.status()["samples"] == 640 * run.status()["epoch"]
    if policy == "sync":
        assert_matches_uninterrupted_run(run)


@pytest.fixture
def small_disk(paceline):
    folder = paceline.folder / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", folder], capture_output=True).returncode:
        pytest.skip("a small file system cannot be mounted here: that takes root")
    yield folder
    paceline.close()
    subprocess.run(["umount", "-l", folder], check=True)


@pytest.mark.parametrize("every", [20, 1_000_000])
def test_a_full_disk_is_named_and_leaves_the_last_checkpoint_good(paceline, fashion, small_disk, every):
    settings = run_file(fashion, epochs=100_000, eval_every=0, checkpoint_every_steps=20, ddp={"checkpoint_every": 0})
    path, run = paceline.write(settings)
    run.path = small_disk / "run"
    paceline("run", path, "--out", run.path, "--detach")
    run.wait_for_step(50)
    if every != 20:  # Without checkpoints, a journal is the first file to find the disk full.
        paceline("patch", run.path, f"training.checkpoint_every_steps={every}")
    while run.status()["state"] == "running":
        subprocess.run(["sh", "-c", 'cat /dev/zero >>"$1"', "sh", small_disk / "ballast"], capture_output=True)
    cause = run.status()["incidents"][-1]
    assert cause["kind"] == "cannot_write"
    assert cause["fatal"] is True
    assert str(small_disk) in cause["message"]
    assert {has_valid_hash(path.read_bytes()) for path in run.checkpoints()} == {True}
    (small_disk / "ballast").unlink()
    paceline("resume", run.path, "--set", f"training.steps={newest_saved_step(run) + 5}")


def test_a_model_parallel_replica_is_lost_and_restarted_whole_and_losing_the_last_relaunches(paceline, fashion):
    layers = [FLATTEN, linear(12), linear(10)]
    settings = run_file(fashion, layers, 4, {"checkpoint_every": 2}, epochs=100_000, global_batch_size=60, lr=0.0002)
    run = paceline.start(with_model_parallel(settings, stages=2, micro_batches=2))
    kill(run, 1)
    run.wait_for_ranks(2, 3)
    run.wait_for_ranks(0, 1, 2, 3)
    assert run.incidents() == [("rank_killed", 1)]
    assert run.status()["attempt"] == 1
    before = run.status()
    kill(run, 0)
    kill(run, 3)
    wait_for(lambda: run.status()["attempt"] > before["attempt"] and run.status()["state"] == "running")
    paceline("patch", run.path, "training.eval_every=5")
    paceline("stop", run.path)
    reference = Reference(fashion, layers)
    optimizer = torch.optim.SGD(reference.model.parameters(), 0.0002, momentum=0.9)
    assert_same_weights(run.weights(), reference.train(optimizer, 60, run.status()["step"]), 1e-4)
    assert paceline.processes() == {}
