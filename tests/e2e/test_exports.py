"""What other tools read of real runs: one that met with much trouble, and a pipeline."""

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
from support.divided import divided
from support.ledger import ledger_file, on_this_machine
from support.models import FLATTEN, linear

pytestmark = pytest.mark.alone

NAME = '</script>"\\ =1+1'
SPREADSHEET_CELLS = ['\'=HYPERLINK("x","y")', "a;'@SUM(1)\n'+2"]
OUTPUTS = {"csv": "live.csv", "trace": "live.json", "tensorboard": "live", "model": "live.safetensors"}


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """The lead passes to rank 1 and back. Then all are killed, and it goes on under async from an earlier step."""
    paceline = Paceline(tmp_path_factory.mktemp("exports"))
    try:
        began = time.time()
        settings = ledger_file(paceline, on_this_machine(2), ddp={"checkpoint_every": 2}, keep_checkpoints=1)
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
    """Asserts that they nest, and gives each its track's name and the names of those that hold it."""
    events = trace["traceEvents"]
    names = {(one["pid"], one["tid"]): one["args"]["name"] for one in events if one["name"] == "thread_name"}
    assert len({thread for _, thread in names}) == len(names)
    slices = [one for one in events if one["ph"] == "X"]
    stacks = defaultdict(list)
    for one in sorted(slices, key=lambda one: one["ts"]):
        assert (type(one["ts"]), type(one["dur"]), one["dur"] > 0) == (int, int, True)
        stack = stacks[one["tid"]]
        while stack and stack[-1]["ts"] + stack[-1]["dur"] <= one["ts"]:
            stack.pop()
        assert not stack or one["ts"] + one["dur"] <= stack[-1]["ts"] + stack[-1]["dur"]
        one.update(track=names[one["pid"], one["tid"]], within=tuple(outer["name"] for outer in stack))
        assert (one["name"] == "transfer") == one["track"].startswith("communication")
        stack.append(one)
    return slices


def assert_same_spans(slices, path, attempt, rank):
    stored = [(span.kind, span.step, span.start, span.seconds) for span in journals.tagged_spans(path)]
    expected = defaultdict(float)
    for kind, step, _, seconds in stored + journals.spans(path):
        expected[kind.replace("optimizer", "optimiser"), step] += seconds * 1e6
    found = dict.fromkeys(expected, 0)
    for one in slices:
        if (one["pid"], one["args"]["attempt"]) == (rank, attempt) and one["name"] not in ("step", "window"):
            found[one["name"], one["args"]["step"]] += one["dur"]
    assert found == pytest.approx(expected, abs=30)


def scalars_in(folder):
    """By rank and tag, as TensorBoard reads them. It is told to hide nothing that runs backwards."""
    found = {}
    for place in (folder, *folder.glob("rank-*")):
        reader = EventAccumulator(str(place), {"scalars": 0}, purge_orphaned_data=False).Reload()
        rank = "" if place == folder else place.name.removeprefix("rank-")
        found |= {(rank, tag): reader.Scalars(tag) for tag in reader.Tags()["scalars"]}
    return found


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_csv_is_in_step_order_and_keeps_text_as_text(troubled):
    by_leader = [journals.points(troubled.path / f"attempts/1/rank-{rank}.journal", "loss") for rank in (0, 1)]
    assert by_leader[0][0][0] < by_leader[1][0][0] < by_leader[0][-1][0]
    series = defaultdict(list)
    for row in troubled.rows():
        series[row["attempt"], row["rank"], row["metric"]].append((int(row["step"]), float(row["value"])))
    assert series["1", "", "loss"] == sorted((step, value) for own in by_leader for step, _, value in own)
    for points in series.values():
        assert [step for step, _ in points] == sorted(step for step, _ in points)
    assert {metric for _, _, metric in series} >= {*SPREADSHEET_CELLS, '<b>"größe"</b> \\ &amp;'}
    path = troubled.path.with_suffix(".csv")
    for separator in ",;\t":
        with path.open(newline="") as file:
            cells = {cell for row in csv.reader(file, delimiter=separator) for cell in row}
        assert not [cell for cell in cells if cell.startswith(("=", "@", "+"))]
    assert gzip.decompress(export(troubled, "csv", "all.csv.gz").read_bytes()) == path.read_bytes()


def test_the_trace_has_every_span_nested_and_what_happened(troubled):
    trace = trace_in(export(troubled, "trace", "trace.json").read_bytes())
    events, slices = trace["traceEvents"], slices_of(trace)
    assert trace["otherData"]["name"] == NAME
    assert {one["pid"] for one in events} == {0, 1}
    assert {one["pid"]: one["args"]["name"] for one in events if one["name"] == "process_name"} == {
        rank: f"rank {rank} (here, cpu)" for rank in (0, 1)
    }
    for attempt in (1, 2):
        for rank in (0, 1):
            assert_same_spans(slices, troubled.path / f"attempts/{attempt}/rank-{rank}.journal", attempt, rank)
    places = defaultdict(set)
    for one in slices:
        places[one["args"]["attempt"], one["name"]].add(one["within"])
        redone = one["args"]["attempt"] == 1 and one["args"]["step"] > troubled.resumed_from
        assert one["args"].get("abandoned", False) == redone
    assert (places[1, "forward"], places[1, "checkpoint"]) == ({("step",)}, {()})
    assert (places[2, "forward"], places[2, "wait"]) == ({("window", "step")}, {("window",)})
    assert sum(one["name"] == "window" and one["pid"] == 0 for one in slices) == len(troubled.events("progress", 0, 2))

    told = defaultdict(list)
    for one in events:
        told[one.get("cat") if one["ph"] == "i" else None].append(one)
    killed = next(one for one in troubled.supervisor_events("incident") if one["kind"] == "rank_killed")
    assert [one["name"][:14] for one in told["incident"] if abs(one["ts"] - killed["seconds"] * 1e6) <= 1] == [
        "Rank 0 on here"
    ]
    assert sorted("checkpoint_every" in one["name"] for one in told["patch"]) == [False, True]
    assert f"Saved a checkpoint at step {troubled.resumed_from:,}" in [one["name"] for one in told["checkpoint"]]
    losses = [one["args"]["loss"] for one in events if one["ph"] == "C" and "loss" in one["args"]]
    assert sorted(losses) == sorted(float(row["value"]) for row in troubled.rows() if row["metric"] == "loss")


def test_a_range_of_steps(troubled):
    trace = trace_in(gzip.decompress(export(troubled, "trace", "some.json.gz", "--steps", "3-5").read_bytes()))
    assert {one["args"]["step"] for one in slices_of(trace)} == {3, 4, 5}
    assert not [one for one in trace["traceEvents"] if one.get("cat") in ("patch", "checkpoint")]
    with export(troubled, "csv", "some.csv", "--steps=-4").open(newline="") as file:
        assert {int(row["step"]) for row in csv.DictReader(file)} == {1, 2, 3, 4}
    before = contents(troubled.paceline.folder / "live")
    for kind, name, steps, said in [
        ("trace", "none.json", "900000000-", "recorded nothing in those steps"),
        ("tensorboard", "none", "900000000-", "recorded nothing in those steps"),
        ("tensorboard", "live", "900000000-", "recorded nothing in those steps"),
        ("csv", "none.csv", "5-3", "not a range of steps"),
        ("model", "none.pt", "3", "doesn't apply to the model"),
    ]:
        export(troubled, kind, name, "--steps", steps, status=2)
        assert said in troubled.output.stderr
    assert not list(troubled.paceline.folder.glob("*none*"))
    assert contents(troubled.paceline.folder / "live") == before


def test_tensorboard_reads_what_the_csv_has_without_the_abandoned_steps(troubled):
    rows = troubled.rows()
    kept = [row for row in rows if row["attempt"] == "2" or int(row["step"]) <= troubled.resumed_from]
    assert len(kept) < len(rows)
    origins = {str(one["number"]): one["clock_origin"] for one in troubled.supervisor_events("attempt")}
    expected = defaultdict(list)
    for row in kept:
        name = row["metric"].replace("'", "")
        expected[row["rank"], f"by_rank/{name}" if row["rank"] else name].append(row)

    folder = export(troubled, "tensorboard", "logs/deep/board")
    found = scalars_in(folder)
    assert found.keys() == expected.keys()
    for key, own in expected.items():
        steps = [point.step for point in found[key]]
        assert steps == [int(row["step"]) for row in own] == sorted(steps)
        single = [struct.unpack("f", struct.pack("f", float(row["value"])))[0] for row in own]
        assert [point.value for point in found[key]] == pytest.approx(single, rel=0, abs=0, nan_ok=True)
        times = [origins[row["attempt"]] + float(row["seconds"]) for row in own]
        assert [point.wall_time for point in found[key]] == pytest.approx(times, rel=0, abs=1e-5)
        assert troubled.period[0] < min(times) <= max(times) < troubled.period[1]
    unknown, rising, falling = (found["", name][0].value for name in ("unknown", "rising", "falling"))
    assert (math.isnan(unknown), rising, falling) == (True, math.inf, -math.inf)
    assert found["", "../../escaped"][0].value == 3
    assert sorted(str(path.parent.relative_to(folder)) for path in contents(folder.parents[1])) == [
        ".",
        "rank-0",
        "rank-1",
    ]


def test_exporting_again_replaces_only_its_own_event_files(troubled):
    folder = export(troubled, "tensorboard", "again", "--steps", "1-9")
    own = contents(folder).keys()
    others = {folder / "notes.txt": b"mine", folder / "rank-0/events.out.tfevents.1.mine": b""}
    for path, data in others.items():
        path.write_bytes(data)
    first = contents(export(troubled, "tensorboard", "again"))
    assert first.keys() == own | others.keys()
    assert contents(export(troubled, "tensorboard", "again")) == first
    assert troubled.output.stderr == ""
    (folder / "events.out.tfevents.1.mine").touch()
    export(troubled, "tensorboard", "again")
    assert "other event files" in troubled.output.stderr
    assert others.items() <= contents(folder).items()


def test_what_was_exported_while_it_ran_is_whole(troubled):
    folder = troubled.paceline.folder
    with (folder / "live.csv").open(newline="") as file:
        early = [row for row in csv.DictReader(file) if row["metric"] == "loss"]
    assert len(early) > 25
    assert early == [row for row in troubled.rows() if row["metric"] == "loss"][: len(early)]
    assert len(scalars_in(folder / "live")["", "loss"]) >= len(early)
    assert {one["pid"] for one in slices_of(trace_in((folder / "live.json").read_bytes()))} == {0, 1}
    with safe_open(folder / "live.safetensors", "numpy") as weights:
        assert sorted(weights.keys()) == ["counts", "fit"]


def test_the_runs_own_files_are_never_written_over(troubled):
    paceline = troubled.paceline
    (paceline.folder / "link.csv").symlink_to(troubled.path / "supervisor.journal")
    (paceline.folder / "inside").symlink_to(troubled.path / "attempts")
    before = contents(troubled.path)
    for kind, path in [
        ("csv", "link.csv"),
        ("csv", "run0.yaml"),
        ("trace", "run0/run.json"),
        ("trace", "run0/../run0/notes.json"),
        ("trace", "inside/1/rank-0.journal"),
        ("model", troubled.checkpoints()[-1]),
        ("tensorboard", "run0/artifacts/chunks/board"),
    ]:
        assert "a run's own files" in paceline("export", "run0", "--as", kind, "-o", path, status=2).stderr
    assert contents(troubled.path) == before
    assert "not a folder" in paceline("export", "run0", "--as", "tensorboard", "-o", "live.csv", status=2).stderr
    assert "not a regular file" in paceline("export", "run0", "--as", "trace", "-o", "live", status=2).stderr
    paceline("export", "run0", "--as", "trace", "-o", "run0/trace.json")


def test_a_pipelines_trace_tells_micro_batches_stages_and_peers(paceline, fashion):
    layers = [FLATTEN, linear(2048), linear(10)]
    settings = run_file(fashion, layers, steps=6, global_batch_size=96, eval_every=0)
    # Left to its timings, the plan may give one rank all weights, and no gradient then travels back.
    places = {"0": {"device": 0}, "1": {"device": 0}, "2": {"device": 1}}
    run = paceline.train(divided(settings, micro=4, placement=places))
    slices = slices_of(trace_in(export(run, "trace", "trace.json").read_bytes()))
    for rank in (0, 1):
        assert_same_spans(slices, run.path / f"attempts/1/rank-{rank}.journal", 1, rank)
        own = [one for one in slices if one["pid"] == rank]
        assert [one["args"]["step"] for one in own if one["name"] == "step"] == [1, 2, 3, 4, 5, 6]
        passes = [one["args"] for one in own if one["name"] == "forward"]
        assert {(args["stage"], args["micro_batch"]) for args in passes} == {(rank, micro) for micro in (1, 2, 3, 4)}
        assert {one["args"]["peer"] for one in own if one["name"] == "transfer"} == {1 - rank}
