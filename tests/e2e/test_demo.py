"""Trains the demo on all of Fashion-MNIST, and tests its accuracy and what the other commands make of its run."""

import itertools
import json
import re

import pytest

from support import journals, reports
from support.command_line import ROOT, Paceline
from support.cpu_load import CORES

pytestmark = [pytest.mark.alone, pytest.mark.slow]

DEMO = ROOT / "resources/examples/fashion-cnn.yaml"
NAME = "<script>alert('%1')</script> & $(touch x)"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    paceline = Paceline(tmp_path_factory.mktemp("demo"))
    devices = f"cluster.hosts[0].devices=cpu:{CORES[0]},cpu:{CORES[-1]},cpu:{CORES[-1]}"
    changes = [f"name={NAME}", "workload.runtime.env={TOKEN: hunter2}", devices]
    yield paceline.train(DEMO.read_text(), *(word for change in changes for word in ("--set", change)))
    paceline.close()


def test_the_demo_reaches_87_percent(demo):
    status = demo.status()
    assert (status["state"], status["incidents"], status["name"]) == ("finished", [], NAME)
    assert status["metrics"]["val_accuracy"] >= 0.87
    assert {"blow_up", "drift", "hang"}.isdisjoint(diagnosis["kind"] for diagnosis in status["diagnosis"])
    assert status["samples"] == 60_000 * status["epoch"]
    assert status["samples_per_second"] == pytest.approx(status["samples"] / status["train_seconds"])
    assert re.fullmatch("[0-9a-f]{64}", status["model_schema_hash"])
    assert [(rank["rank"], rank["host"], rank["state"]) for rank in status["ranks"]] == [
        (rank, "here", "finished") for rank in range(3)
    ]
    assert demo.paceline.processes() == {}


@pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")
def test_the_rank_with_a_core_to_itself_does_the_most(demo):
    alone, *sharing = (rank["share"] for rank in demo.status()["ranks"])
    assert alone > 1.2 * max(sharing)


def test_output_to_a_pipe_has_no_control_characters(demo):
    assert not re.search("[\r\033]", demo.output.stdout)
    assert re.search(r"^step \d+/\d+, .*samples/s, ETA", demo.output.stdout, re.MULTILINE)


def test_spans_account_for_the_training_time(demo):
    for rank in range(3):
        spans = journals.spans(demo.path / f"attempts/1/rank-{rank}.journal")
        assert {span[0] for span in spans} == set(journals.SPAN_KINDS) - {"bubble"}
        for (_, _, start, seconds), (_, _, next_start, _) in itertools.pairwise(spans):
            assert start + seconds <= next_start + 1e-6
    seconds = sum(span[3] for span in spans if span[0] != "evaluation")
    assert seconds == pytest.approx(demo.status()["train_seconds"], rel=0.1)


def test_the_csv_export_has_every_metric_and_step(demo):
    rows = demo.rows()
    assert list(rows[0]) == ["attempt", "rank", "step", "seconds", "metric", "value"]
    metrics = {row["metric"] for row in rows}
    assert {"loss", "samples_per_second", "divergence", "lr", "grad_norm", "val_accuracy"} <= metrics
    assert {"anchor", "share", "overhead"} <= metrics
    assert list(demo.metric("loss")) == list(range(1, demo.status()["step"] + 1))
    assert demo.metric("samples_per_second", 1)


def test_the_report_has_the_local_sgd_sections_and_no_secret(demo):
    path = demo.path.with_suffix(".html")
    demo.paceline("report", demo.path, "-o", path)
    text = reports.text_of(path)
    assert all(word in text for word in ("Local steps", "Shares", "Overhead", "Guard", "threshold", NAME, "TOKEN"))
    assert f"{demo.status()['metrics']['val_accuracy']:.2%}" in text
    assert "hunter2" not in path.read_text()


def test_list_logs_and_watch_find_the_run_by_name(demo):
    paceline = demo.paceline
    assert [(run["run"], run["state"]) for run in json.loads(paceline("list", "--json").stdout)] == [
        ("run0", "finished")
    ]
    assert str(demo.path) in paceline("list").stdout
    paceline.folder = paceline.folder / "home"
    assert "Finished at step" in paceline("watch", "run0").stdout
    assert paceline("logs", "run0", "--rank", 1).stdout.startswith("Rank 1 on here")
    assert "[rank 0] Joined 3 ranks" in paceline("logs", "run0").stdout
    assert "from 0 to 2" in paceline("logs", "run0", "--rank", 3, status=2).stderr
    assert "Did you mean run0?" in paceline("status", "run9", status=2).stderr
    paceline.folder = paceline.folder.parent


def test_unusable_output_paths_are_refused(demo):
    paceline = demo.paceline
    stderr = paceline("export", demo.path, "--as", "csv", "-o", "nowhere/m.csv", status=2).stderr
    assert "Cannot write nowhere/m.csv" in stderr
    assert "not empty" in paceline("run", DEMO, "--out", demo.path, status=2).stderr
