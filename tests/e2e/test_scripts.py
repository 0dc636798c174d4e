"""Tests that scripts written for torchrun run unchanged, and are measured by the probe."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean

import pytest

from benchmarks.sides import ON_THIS_HOST, TORCHRUN, peer_env
from support import journals
from support.command_line import ROOT, cpu_ranks, open_files
from support.python_runs import PROJECTS, script_file

pytestmark = pytest.mark.slow


def observed_by(folder, rank):
    """Returns what projects/script.py wrote about its losses, arguments and environment."""
    return json.loads((folder / f"seen-{rank}.json").read_text())


def test_a_script_runs_as_under_torchrun_and_is_measured(paceline):
    # A script needs neither a compiler nor an engine.
    (paceline.data / "engines").unlink()
    paceline.env["CXX"] = "/nowhere"
    args = ["evaluate", "$(touch x) 'a', b", ""]
    run = paceline.train(script_file(paceline, *args))
    peer = paceline.folder / "peer"
    peer.mkdir()
    env = {name: value for name, value in peer_env().items() if name != "PYTHONPATH"}
    subprocess.run([*TORCHRUN, *ON_THIS_HOST, PROJECTS / "script.py", *args], cwd=peer, env=env, check=True)
    ours, theirs = ([observed_by(folder, rank) for rank in (0, 1)] for folder in (run.path / "work", peer))
    for rank in (0, 1):
        assert (run.path / f"work/model-{rank}.pt").stat().st_size == (peer / f"model-{rank}.pt").stat().st_size
        for key in ("losses", "argv", "random"):
            assert ours[rank][key] == theirs[rank][key]
        names = {
            name
            for name in theirs[rank]["env"]
            if name not in env and name.endswith(("RANK", "SIZE", "NAME", "COUNT", "ADDR"))
        }
        assert len(names) >= 11
        for name in names - {"MASTER_ADDR"}:
            assert ours[rank]["env"].get(name) == theirs[rank]["env"][name], name

    status = run.status()
    assert (status["state"], status["step"], status["samples"], status["incidents"]) == ("finished", 40, 640, [])
    expected = [mean(pair) for pair in zip(ours[0]["losses"], ours[1]["losses"], strict=True)]
    assert list(run.metric("loss").values()) == pytest.approx(expected)
    assert list(run.metric("lr").values()) == pytest.approx([0.05 * 0.5 ** (step // 10) for step in range(40)])
    assert set(run.metric("divergence").values()) == {0}
    assert run.metric("samples_per_second")
    spans = journals.spans(run.path / "attempts/1/rank-1.journal")
    assert {span[0] for span in spans} == {"data", "forward", "backward", "wait", "optimizer", "evaluation"}
    [(_, step, _, seconds)] = [span for span in spans if span[0] == "evaluation"]
    assert step == 21
    assert seconds > 1
    paceline("report", run.path, "-o", "report.html")
    assert "work" in paceline("export", run.path, "--as", "model", "-o", "x", status=2).stderr
    assert paceline.processes() == {}


@pytest.mark.forked_ranks
def test_a_forgotten_ddp_wrapper_is_reported_and_scalars_are_recorded(paceline):
    settings = script_file(paceline, "forget", "board", "log", "slice", "accumulate", "scale")
    settings["workload"]["runtime"] = {"env": {"PYTHONPATH": os.environ["PYTHONPATH"]}}
    run = paceline.train(settings)
    status = run.status()
    assert [incident["kind"] for incident in status["incidents"]] == ["replicas_differ"]
    assert status["metrics"]["divergence"] > 0.3
    assert run.diagnosed("drift", "cause", "step", "setting") == ("not_averaged", 1, None)
    assert (status["step"], status["samples"]) == (20, 640)
    losses = [observed_by(run.path / "work", rank)["losses"] for rank in (0, 1)]
    assert run.metric("loss")[1] == pytest.approx(mean(losses[0][:2] + losses[1][:2]))
    assert (status["metrics"]["train/index"], status["metrics"]["pair/=a"]) == (39, 1)
    assert run.metric("custom/loss") == {5: 7}
    assert list((run.path / "work/board").glob("events*"))


@pytest.mark.forked_ranks
def test_a_failure_in_the_probe_does_not_stop_the_script(paceline):
    run = paceline.train(script_file(paceline, "sabotage"))
    status = run.status()
    assert (status["state"], status["step"]) == ("finished", 10)
    assert {(incident["kind"], incident["rank"]) for incident in status["incidents"]} == {
        ("probe_failed", 0),
        ("probe_failed", 1),
    }
    assert len(observed_by(run.path / "work", 0)["losses"]) == 40


def test_compiled_code_and_threads_that_outlive_the_body(paceline):
    run = paceline.train({"workload": {"script": {"path": str(PROJECTS / "compiled_script.py")}}})
    status = run.status()
    assert (status["step"], status["samples"], status["incidents"]) == (3, 15, [])
    assert "global hooks" not in paceline("logs", run.path).stdout
    assert b"Net" in (run.path / "work/model.pt").read_bytes()


@pytest.mark.forked_ranks
def test_restarts_share_a_working_folder_and_have_a_limit(paceline):
    run = paceline.train(script_file(paceline, "crash"), "--set", "cluster.max_restarts=3")
    status = run.status()
    assert status["state"] == "finished"
    assert status["attempt"] == 3
    assert (run.path / "work/crashes").read_text() == "xx"
    assert [(incident["kind"], incident["rank"]) for incident in status["incidents"]] == [("restarted", 1)] * 2
    failed = paceline.train(script_file(paceline, "crash"), "--set", "cluster.max_restarts=1", status=1)
    assert "Rank 1 on here: RuntimeError: planted (script.py, line" in failed.output.stderr
    assert failed.status()["attempt"] == 2


@pytest.mark.parametrize(
    ("network", "addresses"), [("private", set()), ("trusted", {"0100007F"})]
)  # That is 127.0.0.1.
def test_a_script_listens_at_most_on_loopback_and_a_stop_leaves_no_process(paceline, network, addresses):
    run = paceline.start(script_file(paceline, "linger", ranks={**cpu_ranks(2), "network": network}), step=21)
    pid = run.status()["ranks"][0]["pid"]
    open_sockets = open_files(pid)
    rows = [line.split() for kind in ("tcp", "tcp6") for line in Path(f"/proc/net/{kind}").read_text().splitlines()]
    listening = [row for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in open_sockets]
    assert {row[1].partition(":")[0] for row in listening} == addresses
    assert "decides it for itself" in paceline("patch", run.path, "training.lr=0.1", status=2).stderr
    paceline("stop", run.path)
    assert run.status()["state"] == "stopped"
    assert run.status()["incidents"] == []
    assert paceline.processes() == {}


def test_validation_says_what_a_script_decides(paceline):
    path, _ = paceline.write(
        {**script_file(paceline), "training": {"lr": 0.1}, "ddp": {"policy": "async", "timeline": False}}
    )
    verdict = json.loads(paceline("validate", path, "--json").stdout)
    assert {(problem["key"], problem["severity"]) for problem in verdict["problems"]} == {
        ("training.lr", "warning"),
        ("ddp.policy", "warning"),
    }
    assert {"training", "ddp"} <= set(verdict["script_decides"])


def test_the_example_and_a_program_without_pytorch_calls(paceline):
    paceline(
        "run", ROOT / "resources/examples/script/run.yaml", "--out", "run", "--set", "workload.script.args=--epochs 1"
    )
    assert json.loads(paceline("status", "run", "--json").stdout)["samples"] == 60_000
    (paceline.folder / "bare").mkdir()
    (paceline.folder / "bare/quit.py").write_text("import sys; print(sys.executable); sys.exit(3)")
    settings = {"workload": {"script": {"path": "bare/quit.py"}}, "cluster": {"max_restarts": 0}}
    stderr = paceline.train(settings, status=1).output.stderr
    assert "with status 3" in stderr
    assert sys.executable in stderr
