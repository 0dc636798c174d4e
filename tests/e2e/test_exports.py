"""Reads exports with the tools that they are made for.

One run has been through several faults, and one is a pipeline.
"""

import csv
import gzip
import json
import math
import os
import shutil
import signal
import struct
import time
from collections import defaultdict

import pytest
from safetensors import safe_open
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from support import journals
from support.command_line import Paceline, run_file, wait_for
from support.ledger import ledger_file, local_cluster
from support.model_parallel import with_model_parallel
from support.models import FLATTEN, linear

pytestmark = pytest.mark.xdist_group("exports")


NAME = '</script>"\\ =1+1'
SPREADSHEET_CELLS = ['\'=HYPERLINK("x","y")', "a;'@SUM(1)\n'+2"]
OUTPUTS = {"csv": "live.csv", "trace": "live.json", "tensorboard": "live", "model": "live.safetensors"}


@pytest.fixture(scope="module")
def eventful_run(tmp_path_factory, forking_python):
    """Makes a run in which rank 1 takes the lead and gives it back.

    Then all ranks are killed, and the run resumes under async from an earlier step.
    """
    paceline = Paceline(tmp_path_factory.mktemp("exports"))
    paceline.env["PACELINE_PYTHON"] = forking_python(restarts=False)
    try:
        began = time.time()
        settings = ledger_file(paceline, local_cluster(2), ddp={"checkpoint_every": 2}, keep_checkpoints=1)
        settings["workload"]["runtime"]["workload_factory"] = "odd_names:OddNames"
        run = paceline.start({**settings, "name": NAME}, step=25)
        os.kill(run.status()["ranks"][0]["pid"], signal.SIGKILL)
        wait_for(lambda: run.status()["ranks"][0]["restarts"])
        run.wait_for_ranks(0, 1)
        for kind, path in OUTPUTS.items():
            paceline("export", run.path, "--as", kind, "-o", path)
        paceline("patch", run.path, "ddp.checkpoint_every=0")
        os.kill(run.status()["ranks"][1]["pid"], signal.SIGKILL)
        run.wait_for_step(run.status()["step"] + 60)
        shutil.copytree(run.path / "checkpoints", paceline.folder / "earlier")
        run.wait_for_step(run.status()["step"] + 30)
        paceline("stop", "--now", run.path)
        shutil.rmtree(run.path / "checkpoints")
        shutil.move(paceline.folder / "earlier", run.path / "checkpoints")
        paceline("resume", run.path, "--detach", "--set", "ddp.policy=async")
        wait_for(lambda: (run.path / "attempts/2/rank-0.journal").exists() and len(run.events("progress", 0, 2)) > 3)
        paceline("stop", run.path)
        run.period = began, time.time()
        run.resumed_from = run.events("ready", 0, 2)[0]["step"]
        yield run
    finally:
        paceline.close()


def export(run, kind, name, *flags, status=0):
    path = run.paceline.folder / name
    run.output = run.paceline("export", run.path, "--as", kind, "-o", path, *flags, status=status)
    return path


def refuse_constant(word):
    raise ValueError(f"{word} is not JSON")


def trace_in(data):
    return json.loads(data, parse_constant=refuse_constant)


def slices_of(trace):
    """Returns the trace's slices, and asserts that they nest.

    Each gets its track's name as `track`, and the names of the slices around it as `within`.
    """
    events = trace["traceEvents"]
    names = {(event["pid"], event["tid"]): event["args"]["name"] for event in events if event["name"] == "thread_name"}
    assert len({thread for _, thread in names}) == len(names)
    slices = [event for event in events if event["ph"] == "X"]
    stacks = defaultdict(list)
    for event in sorted(slices, key=lambda event: event["ts"]):
        assert type(event["ts"]) is int
        assert type(event["dur"]) is int
        assert event["dur"] > 0
        stack = stacks[event["tid"]]
        while stack and stack[-1]["ts"] + stack[-1]["dur"] <= event["ts"]:
            stack.pop()
        assert not stack or event["ts"] + event["dur"] <= stack[-1]["ts"] + stack[-1]["dur"]
        event.update(track=names[event["pid"], event["tid"]], within=tuple(outer["name"] for outer in stack))
        assert (event["name"] == "transfer") == event["track"].startswith("communication")
        stack.append(event)
    return slices


def assert_same_spans(slices, path, attempt, rank):
    stored = [(span.kind, span.step, span.start, span.seconds) for span in journals.tagged_spans(path)]
    expected = defaultdict(float)
    for kind, step, _, seconds in stored + journals.spans(path):
        expected[kind.replace("optimizer", "optimiser"), step] += seconds * 1e6
    exported = dict.fromkeys(expected, 0)
    for event in slices:
        if (event["pid"], event["args"]["attempt"]) == (rank, attempt) and event["name"] not in ("step", "window"):
            exported[event["name"], event["args"]["step"]] += event["dur"]
    assert exported == pytest.approx(expected, abs=30)


def scalars_in(folder):
    """Returns the scalars by rank and tag, as TensorBoard reads them, including any whose steps run backwards."""
    scalars = {}
    for subfolder in (folder, *folder.glob("rank-*")):
        reader = EventAccumulator(str(subfolder), {"scalars": 0}, purge_orphaned_data=False).Reload()
        rank = "" if subfolder == folder else subfolder.name.removeprefix("rank-")
        scalars |= {(rank, tag): reader.Scalars(tag) for tag in reader.Tags()["scalars"]}
    return scalars


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_csv_is_in_step_order_and_keeps_text_as_text(eventful_run):
    by_leader = [journals.points(eventful_run.path / f"attempts/1/rank-{rank}.journal", "loss") for rank in (0, 1)]
    assert by_leader[0][0][0] < by_leader[1][0][0] < by_leader[0][-1][0]
    series = defaultdict(list)
    for row in eventful_run.rows():
        series[row["attempt"], row["rank"], row["metric"]].append((int(row["step"]), float(row["value"])))
    assert series["1", "", "loss"] == sorted(
        (step, value) for points_of_leader in by_leader for step, _, value in points_of_leader
    )
    for points in series.values():
        assert [step for step, _ in points] == sorted(step for step, _ in points)
    assert {metric for _, _, metric in series} >= {*SPREADSHEET_CELLS, '<b>"größe"</b> \\ &amp;'}
    path = eventful_run.path.with_suffix(".csv")
    for separator in ",;\t":
        with path.open(newline="") as file:
            cells = {cell for row in csv.reader(file, delimiter=separator) for cell in row}
        assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]
    assert gzip.decompress(export(eventful_run, "csv", "all.csv.gz").read_bytes()) == path.read_bytes()


def test_the_trace_has_every_span_nested_and_the_runs_events(eventful_run):
    trace = trace_in(export(eventful_run, "trace", "trace.json").read_bytes())
    events = trace["traceEvents"]
    slices = slices_of(trace)
    assert trace["otherData"]["name"] == NAME
    assert {event["pid"] for event in events} == {0, 1}
    assert {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"} == {
        rank: f"rank {rank} (here, cpu)" for rank in (0, 1)
    }
    for attempt in (1, 2):
        for rank in (0, 1):
            assert_same_spans(slices, eventful_run.path / f"attempts/{attempt}/rank-{rank}.journal", attempt, rank)
    places = defaultdict(set)
    for event in slices:
        places[event["args"]["attempt"], event["name"]].add(event["within"])
        redone = event["args"]["attempt"] == 1 and event["args"]["step"] > eventful_run.resumed_from
        assert event["args"].get("abandoned", False) == redone
    assert (places[1, "forward"], places[1, "checkpoint"]) == ({("step",)}, {()})
    assert (places[2, "forward"], places[2, "wait"]) == ({("window", "step")}, {("window",)})
    assert sum(event["name"] == "window" and event["pid"] == 0 for event in slices) == len(
        eventful_run.events("progress", 0, 2)
    )

    by_category = defaultdict(list)
    for event in events:
        by_category[event.get("cat") if event["ph"] == "i" else None].append(event)
    killed = next(event for event in eventful_run.supervisor_events("incident") if event["kind"] == "rank_killed")
    at_the_kill = [event for event in by_category["incident"] if abs(event["ts"] - killed["seconds"] * 1e6) <= 1]
    assert [event["name"][:14] for event in at_the_kill] == ["Rank 0 on here"]
    assert sorted("checkpoint_every" in event["name"] for event in by_category["patch"]) == [False, True]
    assert f"Saved a checkpoint at step {eventful_run.resumed_from:,}" in [
        event["name"] for event in by_category["checkpoint"]
    ]
    losses = [event["args"]["loss"] for event in events if event["ph"] == "C" and "loss" in event["args"]]
    assert sorted(losses) == sorted(float(row["value"]) for row in eventful_run.rows() if row["metric"] == "loss")


def test_a_range_of_steps(eventful_run):
    trace = trace_in(gzip.decompress(export(eventful_run, "trace", "some.json.gz", "--steps", "3-5").read_bytes()))
    assert {event["args"]["step"] for event in slices_of(trace)} == {3, 4, 5}
    assert not [event for event in trace["traceEvents"] if event.get("cat") in ("patch", "checkpoint")]
    with export(eventful_run, "csv", "some.csv", "--steps=-4").open(newline="") as file:
        assert {int(row["step"]) for row in csv.DictReader(file)} == {1, 2, 3, 4}
    before = contents(eventful_run.paceline.folder / "live")
    for kind, name, steps, expected_text in [
        ("trace", "none.json", "900000000-", "recorded nothing in those steps"),
        ("tensorboard", "none", "900000000-", "recorded nothing in those steps"),
        ("tensorboard", "live", "900000000-", "recorded nothing in those steps"),
        ("csv", "none.csv", "5-3", "not a range of steps"),
        ("model", "none.pt", "3", "doesn't apply to the model"),
    ]:
        export(eventful_run, kind, name, "--steps", steps, status=2)
        assert expected_text in eventful_run.output.stderr
    assert not list(eventful_run.paceline.folder.glob("*none*"))
    assert contents(eventful_run.paceline.folder / "live") == before


def test_tensorboard_reads_what_the_csv_has_without_the_abandoned_steps(eventful_run):
    rows = eventful_run.rows()
    kept = [row for row in rows if row["attempt"] == "2" or int(row["step"]) <= eventful_run.resumed_from]
    assert len(kept) < len(rows)
    origins = {str(event["number"]): event["clock_origin"] for event in eventful_run.supervisor_events("attempt")}
    expected = defaultdict(list)
    for row in kept:
        name = row["metric"].replace("'", "")
        expected[row["rank"], f"by_rank/{name}" if row["rank"] else name].append(row)

    folder = export(eventful_run, "tensorboard", "logs/deep/board")
    scalars = scalars_in(folder)
    assert scalars.keys() == expected.keys()
    for key, series in expected.items():
        steps = [point.step for point in scalars[key]]
        assert steps == [int(row["step"]) for row in series] == sorted(steps)
        as_float32 = [struct.unpack("f", struct.pack("f", float(row["value"])))[0] for row in series]
        assert [point.value for point in scalars[key]] == pytest.approx(as_float32, rel=0, abs=0, nan_ok=True)
        times = [origins[row["attempt"]] + float(row["seconds"]) for row in series]
        assert [point.wall_time for point in scalars[key]] == pytest.approx(times, rel=0, abs=1e-5)
        assert eventful_run.period[0] < min(times) <= max(times) < eventful_run.period[1]
    unknown, rising, falling = (scalars["", name][0].value for name in ("unknown", "rising", "falling"))
    assert math.isnan(unknown)
    assert rising == math.inf
    assert falling == -math.inf
    assert scalars["", "../../escaped"][0].value == 3
    assert sorted(str(path.parent.relative_to(folder)) for path in contents(folder.parents[1])) == [
        ".",
        "rank-0",
        "rank-1",
    ]


def test_exporting_again_replaces_only_its_own_event_files(eventful_run):
    folder = export(eventful_run, "tensorboard", "again", "--steps", "1-9")
    exported_files = contents(folder).keys()
    others = {folder / "notes.txt": b"mine", folder / "rank-0/events.out.tfevents.1.mine": b""}
    for path, data in others.items():
        path.write_bytes(data)
    first = contents(export(eventful_run, "tensorboard", "again"))
    assert first.keys() == exported_files | others.keys()
    assert contents(export(eventful_run, "tensorboard", "again")) == first
    assert eventful_run.output.stderr == ""
    (folder / "events.out.tfevents.1.mine").touch()
    export(eventful_run, "tensorboard", "again")
    assert "other event files" in eventful_run.output.stderr
    assert others.items() <= contents(folder).items()


def test_what_was_exported_while_it_ran_is_whole(eventful_run):
    folder = eventful_run.paceline.folder
    with (folder / "live.csv").open(newline="") as file:
        early = [row for row in csv.DictReader(file) if row["metric"] == "loss"]
    assert len(early) > 25
    assert early == [row for row in eventful_run.rows() if row["metric"] == "loss"][: len(early)]
    assert len(scalars_in(folder / "live")["", "loss"]) >= len(early)
    assert {event["pid"] for event in slices_of(trace_in((folder / "live.json").read_bytes()))} == {0, 1}
    with safe_open(folder / "live.safetensors", "numpy") as weights:
        assert sorted(weights.keys()) == ["counts", "fit"]


def test_the_runs_own_files_are_never_written_over(eventful_run):
    paceline = eventful_run.paceline
    (paceline.folder / "link.csv").symlink_to(eventful_run.path / "supervisor.journal")
    (paceline.folder / "inside").symlink_to(eventful_run.path / "attempts")
    before = contents(eventful_run.path)
    for kind, path in [
        ("csv", "link.csv"),
        ("csv", "run0.yaml"),
        ("trace", "run0/run.json"),
        ("trace", "run0/../run0/notes.json"),
        ("trace", "inside/1/rank-0.journal"),
        ("model", eventful_run.checkpoints()[-1]),
        ("tensorboard", "run0/artifacts/chunks/board"),
    ]:
        assert "a run's own files" in paceline("export", "run0", "--as", kind, "-o", path, status=2).stderr
    assert contents(eventful_run.path) == before
    assert "not a folder" in paceline("export", "run0", "--as", "tensorboard", "-o", "live.csv", status=2).stderr
    assert "not a regular file" in paceline("export", "run0", "--as", "trace", "-o", "live", status=2).stderr
    paceline("export", "run0", "--as", "trace", "-o", "run0/trace.json")


def test_a_pipelines_trace_has_micro_batches_stages_and_peers(paceline, fashion):
    layers = [FLATTEN, linear(2048), linear(10)]
    settings = run_file(fashion, layers, steps=6, global_batch_size=96, eval_every=0)
    # An automatic placement might give one rank all the weights, and then no gradient would be sent back.
    placement = {"0": {"device": 0}, "1": {"device": 0}, "2": {"device": 1}}
    run = paceline.train(with_model_parallel(settings, micro_batches=4, placement=placement))
    slices = slices_of(trace_in(export(run, "trace", "trace.json").read_bytes()))
    for rank in (0, 1):
        assert_same_spans(slices, run.path / f"attempts/1/rank-{rank}.journal", 1, rank)
        rank_slices = [event for event in slices if event["pid"] == rank]
        assert [event["args"]["step"] for event in rank_slices if event["name"] == "step"] == [1, 2, 3, 4, 5, 6]
        passes = [event["args"] for event in rank_slices if event["name"] == "forward"]
        assert {(args["stage"], args["micro_batch"]) for args in passes} == {(rank, number) for number in (1, 2, 3, 4)}
        assert {event["args"]["peer"] for event in rank_slices if event["name"] == "transfer"} == {1 - rank}
