"""Tests which weights, code and data a resumed run uses."""

import os
import shutil
import signal

import pytest

from support.command_line import parent_of, wait_for
from support.fragile_runs import exported, fragile_file, plain_weights, saved_steps
from support.python_runs import project, workload_file
from support.reference import assert_same_weights

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_resuming_from_an_earlier_step_keeps_the_later_weights(paceline):
    run = paceline.train(fragile_file(paceline, ranks=1, epochs=3, best_metric="none", keep_checkpoints=3))
    first_end = run.weights()
    changes = ["--set", "training.lr=0.001", "--set", "training.keep_checkpoints=1"]
    assert "stay in attempts/1" in paceline("resume", run.path, "--checkpoint", 20, *changes).stdout
    assert saved_steps(run.path) == [[60], [60]]
    assert saved_steps(run.path / "attempts/1") == [[40, 60], [40, 60]]
    second_end = run.weights()
    assert not second_end["0.weight"].equal(first_end["0.weight"])
    assert "40, 60, 60@1." in paceline("status", run.path).stdout
    assert_same_weights(exported(run, "60@1"), first_end, 0)
    assert_same_weights(exported(run, 60), second_end, 0)
    shutil.rmtree(run.path / "attempts/1/checkpoints", ignore_errors=True)
    assert_same_weights(exported(run, 40), plain_weights(40), 1e-4)


def test_a_checkpoint_that_was_set_aside_resumes_with_its_optimiser(paceline):
    run = paceline.train(fragile_file(paceline, ranks=1, epochs=3))
    first_end = run.weights()
    paceline("resume", run.path, "--checkpoint", 20, "--set", "training.steps=30")
    paceline("resume", run.path, "--checkpoint", 40, "--set", "training.steps=60")
    assert_same_weights(run.weights(), first_end, 0)
    assert "Choose one of these" in paceline("resume", run.path, "--checkpoint", 7, status=2).stderr
    assert "best, last or a step" in paceline("resume", run.path, "--checkpoint", "bets", status=2).stderr


@pytest.mark.parametrize("damage", ["removed", "cut short"])
def test_without_checkpoints_a_run_goes_on_from_its_artifact(paceline, damage):
    run = paceline.train(fragile_file(paceline, optimizer="sgd", steps=27))
    for path in run.checkpoints():
        if damage == "removed":
            path.unlink()
        else:
            os.truncate(path, 1000)
    longer = ["--set", "training.steps=40"]
    paceline("resume", run.path, *longer, "--set", "cluster.hosts[0].python=/nonexistent", status=1)
    assert saved_steps(run.path)[1] == [20, 27]
    stdout = paceline("resume", run.path, *longer, "--set", "cluster.hosts[0].python=null").stdout
    assert "The optimiser starts afresh" in stdout
    # Plain SGD has no state, so nothing is lost.
    assert_same_weights(run.weights(), paceline.train(fragile_file(paceline, optimizer="sgd", steps=40)).weights(), 0)
    assert run.status()["samples"] == 480


def test_resume_takes_the_corrected_code_on_every_host_and_names_the_files(paceline, sshd):
    sshd.preinstall()
    run = paceline.train(fragile_file(paceline, {"validation_fails_at": 2}, sshd.cluster()), status=1)
    edit(project(paceline) / "fragile.py", 'raise KeyError("labels")', "import helper")
    (project(paceline) / "helper.py").write_text("print('helped')")
    (project(paceline) / "paced.py").unlink()
    assert "KeyError" in paceline("resume", run.path, "--keep-code", status=1).stderr
    stdout = paceline("resume", run.path).stdout
    assert "These files have changed: fragile.py, helper.py, paced.py." in stdout
    assert all("helped" in (run.path / f"attempts/3/rank-{rank}.log").read_text() for rank in (0, 1))
    assert not (run.path / "work/paced.py").exists()
    assert (run.path / "attempts/2/code/paced.py").exists()
    assert (run.status()["state"], run.events("ready", attempt=3)[0]["step"]) == ("finished", 20)


@pytest.mark.parametrize(("change", "best"), [("code", 20), ("data", 60)])
def test_the_best_before_a_change_and_the_best_after_it_are_both_kept(paceline, change, best):
    data = paceline.folder / "data"
    data.mkdir()
    (data / "rows.txt").write_text("a\n" * 240)
    settings = fragile_file(paceline, {"scores": [1, 2]}, 1, epochs=2, keep_checkpoints=1)
    settings["workload"]["dataset"] = {"root": str(data)}
    run = paceline.train(settings)
    more = ["--set", "training.epochs=5", "--set", "workload.runtime.workload_config={scores: [7, 8, 9]}"]
    if change == "code":
        (project(paceline) / "helper.py").write_text("")
    else:
        (data / "rows.txt").write_text("b\n" * 240)
        more.append("--accept-changed-data")
    paceline("resume", run.path, *more)
    assert (saved_steps(run.path)[0], saved_steps(run.path / "attempts/1")[0]) == ([60, 100], [20])
    assert run.status()["best"]["step"] == best
    caveat = "from before the code changed. Since then step 60 is the best"
    assert (caveat in paceline("status", run.path).stdout) == (change == "code")
    assert_same_weights(exported(run, 20), plain_weights(20), 1e-4)


def test_keep_code_goes_back_to_what_last_trained(paceline):
    run = paceline.train(fragile_file(paceline, ranks=1, steps=5))
    edit(project(paceline) / "fragile.py", "nn.Linear(32, 1)", "nn.Linear(32, 1, bias=False)")
    assert "--keep-code" in paceline("resume", run.path, "--set", "training.steps=10", status=1).stderr
    paceline("resume", run.path, "--keep-code")
    assert_same_weights(run.weights(), plain_weights(10))


def test_after_a_failed_return_to_the_best_the_later_weights_are_still_named(paceline):
    run = paceline.train(fragile_file(paceline, {"scores": [1, 2]}, 1, epochs=2))
    edit(project(paceline) / "fragile.py", "nn.Linear(32, 1)", "nn.Linear(32, 1, bias=False)")
    assert "Step 20 has the best" in paceline("resume", run.path, "--checkpoint", "best", status=1).stdout
    assert "--checkpoint 40" in paceline("export", run.path, "--as", "model", "-o", "m.pt").stderr


def test_a_renamed_module_is_named(paceline):
    run = paceline.train(fragile_file(paceline, ranks=1, steps=5))
    (project(paceline) / "fragile.py").rename(project(paceline) / "model.py")
    assert "fragile is no longer in" in paceline("resume", run.path, "--set", "training.steps=10").stdout


def test_a_correction_in_the_working_folder_stays_and_a_lost_project_is_no_obstacle(paceline):
    run = paceline.train(fragile_file(paceline, {"validation_fails_at": 2}, 1), status=1)
    edit(run.path / "work/fragile.py", 'raise KeyError("labels")', "pass")
    (project(paceline) / "other.py").write_text("")
    paceline("resume", run.path)
    shutil.rmtree(project(paceline))
    assert "keeps its own copy" in paceline("resume", run.path, "--set", "training.epochs=2").stdout


@pytest.mark.parametrize("change", ["content", "length", "large"])
def test_changed_data_is_refused_until_it_is_accepted(paceline, change):
    data = paceline.folder / "data"
    data.mkdir()
    (data / "rows.txt").write_text("a\n" * 240)
    if change == "large":  # This is above the size up to which data is hashed at every launch.
        with (data / "bulk").open("wb") as file:
            file.truncate(300 << 20)
    settings = fragile_file(paceline, ranks=1, steps=5)
    settings["workload"]["dataset"] = {"root": str(data)}
    run = paceline.train(settings)
    paceline("resume", run.path, "--set", "training.steps=6")
    (data / "rows.txt").write_text("b\n" * (250 if change == "length" else 240))
    for _ in range(2):
        refusal = paceline("resume", run.path, "--set", "training.steps=8", status=1)
        assert "--accept-changed-data" in refusal.stderr
        assert "To go on" not in refusal.stdout
    paceline("resume", run.path, "--accept-changed-data")
    paceline("resume", run.path, "--set", "training.steps=9")
    assert run.status()["step"] == 9


def test_a_run_directory_within_the_data_is_no_change_of_the_data(paceline):
    (paceline.folder / "rows.txt").write_text("a\n" * 240)
    data = paceline.folder / "data"
    data.mkdir()
    shutil.move(paceline.folder / "rows.txt", data)
    settings = fragile_file(paceline, ranks=1, steps=2)
    settings["workload"]["dataset"] = {"root": str(data)}
    paceline("run", paceline.write(settings)[0], "--out", data / "runs/a")
    paceline("resume", data / "runs/a", "--set", "training.steps=3")


@pytest.mark.parametrize("flags", [[], ["--detach"]], ids=["following", "detached"])
def test_the_first_resume_after_a_crash_resumes(paceline, flags):
    """The checkpoint is large and its chunks are small, so the new supervisor takes seconds to publish it."""
    hold = paceline.folder / "hold"
    hold.touch()
    config = {"layers": 1, "own_optimizer": False, "hold": str(hold)}
    settings = workload_file(paceline, "wide:Wide", config, 1, steps=3, checkpoint_every_steps=2)
    settings["workload"]["artifact_chunking"] = {"chunk_size_bytes": 4096}
    run = paceline.train(settings, "--detach")
    wait_for(run.checkpoints)
    status = run.status()
    os.kill(status["supervisor_pid"], signal.SIGKILL)
    os.kill(parent_of(status["ranks"][0]["pid"]), signal.SIGKILL)
    wait_for(lambda: not paceline.processes())
    hold.unlink()
    assert "still running" not in paceline("resume", run.path, *flags).stderr
    wait_for(lambda: run.status()["state"] == "finished")
    assert run.events("ready", attempt=2)[0]["step"] == 2
