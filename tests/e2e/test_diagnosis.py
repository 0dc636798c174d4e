"""Faults that are planted in real runs. Hangs, drift and overflow are diagnosed where other tests plant them."""

import html
import re

import pytest

from support import journals
from support.command_line import Paceline, wait_for
from support.divided import divided
from support.python_runs import script_file, workload_file

pytestmark = pytest.mark.alone


@pytest.fixture(scope="module", autouse=True)
def silent_script(tmp_path_factory):
    """It sleeps through the other tests, which saves waiting for it."""
    paceline = Paceline(tmp_path_factory.mktemp("silent"))
    yield paceline.train(script_file(paceline, "linger"), "--detach")
    paceline.close()


def paced(paceline, ranks=2, ddp=None, name="Paced", **config):
    config["signs"] = str(paceline.folder)
    settings = workload_file(paceline, name, config, ranks, ddp, steps=100_000, optimizer="sgd", lr=0.002, eval_every=0)
    settings["workload"]["runtime"]["workload_factory"] = f"paced:{name}"
    return settings


def train_for(run, seconds):
    until = run.status()["train_seconds"] + seconds
    return wait_for(lambda: (status := run.status())["train_seconds"] > until and status)


def part_shown(run, found, rank, *kinds):
    """The part of the diagnosis's place that a rank spent in these spans."""
    path = run.path / f"attempts/1/rank-{rank}.journal"
    spans = journals.spans(path) + [(one.kind, one.step, one.start, one.seconds) for one in journals.tagged_spans(path)]
    spans.sort(key=lambda span: span[2])
    inside = [span for span in spans if found["from"] <= span[2] < found["to"]]
    assert inside[0][1] <= found["step"] <= inside[-1][1] < inside[0][1] + 12
    return sum(span[3] for span in inside if span[0] in kinds) / (found["to"] - found["from"])


def test_a_rank_that_is_slow_to_start_is_not_late(paceline):
    run = paceline.start(paced(paceline, starting=[0, 8], computing=[0.003, 0.003]))
    assert train_for(run, 1)["incidents"] == []


def test_a_slower_device_is_told_everywhere_and_its_remedy_works(paceline):
    run = paceline.start(paced(paceline, computing=[0.003, 0.012]))
    found = run.wait_for_diagnosis("straggler", "slower_device")
    assert (found["rank"], found["setting"], found["value"]) == (1, "ddp.progressive", "true")
    assert part_shown(run, found, 0, "wait") > 0.3
    paceline("stop", run.path)
    [found] = run.status()["diagnosis"]
    for command in ("status", "watch"):
        assert f"{found['finding']}\n    {found['remedy']}" in paceline(command, run.path).stdout
    paceline("report", run.path, "-o", "report.html")
    page = (paceline.folder / "report.html").read_text()
    assert found["finding"] in html.unescape(page)
    assert re.findall(r'(?:href="#|id=")diagnosis-0', page) == ['href="#diagnosis-0', 'id="diagnosis-0']

    paceline("resume", run.path, "--detach", "--set", f"{found['setting']}={found['value']}")
    assert train_for(run, 6)["diagnosis"] == []


def test_cadence_hides_a_mismatch_but_not_a_slowdown_or_a_loss_that_grows(paceline):
    ddp = {"policy": "cadence", "anchor": 6, "max_anchor": 6, "divergence_threshold": 1e9, "max_grad_norm": 1}
    run = paceline.start(paced(paceline, ddp=ddp, computing=[0.003, 0.009]))
    healthy = train_for(run, 6)
    assert healthy["diagnosis"] == []
    (paceline.folder / "slow-0").touch()
    found = run.wait_for_diagnosis("straggler", "slowed")
    assert found["rank"] == 0
    assert abs(found["step"] - healthy["step"]) < 60
    shares = r"its share went from [6-9]\d% to [1-5]\d%"
    wait_for(lambda: re.search(shares, run.wait_for_diagnosis("straggler", "slowed")["finding"]))

    (paceline.folder / "slow-0").unlink()
    paceline("patch", run.path, "training.lr=100")
    found = run.wait_for_diagnosis("blow_up", "growth")
    # Back to the rate of the launch, which worked.
    assert (found["setting"], found["value"], found["severe"]) == ("training.lr", "0.002", True)
    assert abs(found["step"] - run.status()["patches"][0]["step"]) < 10


def test_slow_loading_on_all_ranks_and_on_one(paceline):
    loading = {None: [0.08, 0.08], 1: [0, 0.08]}
    runs = {
        rank: paceline.train(paced(paceline, computing=[0.002] * 2, loading=own), "--detach")
        for rank, own in loading.items()
    }
    for rank, kind, cause in [(None, "data", "all_ranks"), (1, "straggler", "data_loading")]:
        found = runs[rank].wait_for_diagnosis(kind, cause)
        assert (found["rank"], found["setting"]) == (rank, "training.loader_workers")
        assert int(found["value"]) > 1
        assert part_shown(runs[rank], found, 1, "data") > 0.3
        assert len(runs[rank].status()["diagnosis"]) == 1


def test_a_slow_link(paceline, make_lab):
    lab = make_lab(2)
    run = paceline.start(paced(paceline, lab.cluster(), computing=[0.002] * 2, width=10_000))
    for end in lab.ends:
        end.shape("20mbit")
    found = run.wait_for_diagnosis("link", "network")
    assert (found["rank"], found["setting"], found["value"]) == (None, "ddp.policy", "cadence")
    assert part_shown(run, found, 0, "transfer") > 0.3


def test_a_pipeline_with_a_heavy_stage(paceline):
    settings = divided(
        paced(paceline, name="Staged"), stages=2, micro=3, placement={"0": {"stage": 0}, "1": {"stage": 1}}
    )
    run = paceline.start(settings)
    found = run.wait_for_diagnosis("straggler", "uneven_stages")
    assert (found["rank"], found["setting"]) == (1, "model_parallel.layer_placement")
    assert part_shown(run, found, 0, "bubble", "wait") > 0.3


def test_a_script_with_a_slow_rank(paceline):
    run = paceline.start(script_file(paceline, "lag"))
    found = run.wait_for_diagnosis("straggler", "slower_device")
    assert (found["rank"], found["setting"]) == (1, None)
    assert part_shown(run, found, 0, "wait") > 0.3


def test_a_script_that_takes_no_more_steps(silent_script):
    found = silent_script.wait_for_diagnosis("hang", "no_steps")
    assert (found["step"], found["rank"]) == (21, None)
    assert re.search(
        r"^step 21, loss \S+, no progress for ", silent_script.paceline("status", silent_script.path).stdout, re.M
    )
