"""Injects slowdowns into real runs, and tests their diagnosis.

Hangs, drift and overflow are tested where other tests inject them.
"""

import html
import re

import pytest

from support import journals
from support.command_line import Paceline, wait_for
from support.model_parallel import with_model_parallel
from support.python_runs import script_file, workload_file

pytestmark = [pytest.mark.alone, pytest.mark.slow]


@pytest.fixture(scope="module", autouse=True)
def silent_script(tmp_path_factory):
    """Starts a script that stops taking steps. It idles during the other tests, so that its own test needn't wait."""
    paceline = Paceline(tmp_path_factory.mktemp("silent"))
    yield paceline.train(script_file(paceline, "linger"), "--detach")
    paceline.close()


def paced_file(paceline, ranks=2, ddp=None, name="Paced", **config):
    config["triggers"] = str(paceline.folder)
    training = {"steps": 100_000, "optimizer": "sgd", "lr": 0.002, "eval_every": 0}
    return workload_file(paceline, f"paced:{name}", config, ranks, ddp, **training)


def train_for(run, seconds):
    until = run.status()["train_seconds"] + seconds
    return wait_for(lambda: (status := run.status())["train_seconds"] > until and status)


def share_of_interval(run, diagnosis, rank, *kinds):
    """Returns the share of the diagnosis's time interval that the rank spent in spans of these kinds."""
    path = run.path / f"attempts/1/rank-{rank}.journal"
    spans = journals.spans(path)
    spans += [(span.kind, span.step, span.start, span.seconds) for span in journals.tagged_spans(path)]
    spans.sort(key=lambda span: span[2])
    inside = [
        (kind, step, seconds) for kind, step, start, seconds in spans if diagnosis["from"] <= start < diagnosis["to"]
    ]
    steps = [step for _, step, _ in inside]
    assert steps[0] <= diagnosis["step"] <= steps[-1] < steps[0] + 12
    return sum(seconds for kind, _, seconds in inside if kind in kinds) / (diagnosis["to"] - diagnosis["from"])


def test_a_rank_that_is_slow_to_start_is_not_late(paceline):
    run = paceline.start(paced_file(paceline, starting=[0, 8], computing=[0.003, 0.003]))
    assert train_for(run, 1)["incidents"] == []


def test_a_slower_device_is_reported_everywhere_and_its_remedy_works(paceline):
    run = paceline.start(paced_file(paceline, computing=[0.003, 0.012]))
    diagnosis = run.wait_for_diagnosis("straggler", "slower_device")
    assert (diagnosis["rank"], diagnosis["setting"], diagnosis["value"]) == (1, "ddp.progressive", "true")
    assert share_of_interval(run, diagnosis, 0, "wait") > 0.3
    paceline("stop", run.path)
    [diagnosis] = run.status()["diagnosis"]
    for command in ("status", "watch"):
        assert f"{diagnosis['finding']}\n    {diagnosis['remedy']}" in paceline(command, run.path).stdout
    paceline("report", run.path, "-o", "report.html")
    page = (paceline.folder / "report.html").read_text()
    assert diagnosis["finding"] in html.unescape(page)
    assert re.findall(r'(?:href="#|id=")diagnosis-0', page) == ['href="#diagnosis-0', 'id="diagnosis-0']

    paceline("resume", run.path, "--detach", "--set", f"{diagnosis['setting']}={diagnosis['value']}")
    assert train_for(run, 6)["diagnosis"] == []


def test_cadence_hides_a_mismatch_but_not_a_slowdown_or_a_loss_that_grows(paceline):
    ddp = {"policy": "cadence", "anchor": 6, "max_anchor": 6, "divergence_threshold": 1e9, "max_grad_norm": 1}
    run = paceline.start(paced_file(paceline, ddp=ddp, computing=[0.003, 0.009]))
    healthy = train_for(run, 6)
    assert healthy["diagnosis"] == []
    (paceline.folder / "slow-0").touch()
    diagnosis = run.wait_for_diagnosis("straggler", "slowed")
    assert diagnosis["rank"] == 0
    assert abs(diagnosis["step"] - healthy["step"]) < 60
    shares = r"its share went from [6-9]\d% to [1-5]\d%"
    wait_for(lambda: re.search(shares, run.wait_for_diagnosis("straggler", "slowed")["finding"]))

    (paceline.folder / "slow-0").unlink()
    paceline("patch", run.path, "training.lr=100")
    diagnosis = run.wait_for_diagnosis("blow_up", "growth")
    # The remedy is the learning rate of the launch, which worked.
    assert diagnosis["setting"] == "training.lr"
    assert diagnosis["value"] == "0.002"
    assert diagnosis["severe"] is True
    assert abs(diagnosis["step"] - run.status()["patches"][0]["step"]) < 10


def test_slow_loading_on_all_ranks_and_on_one(paceline):
    loading = {None: [0.08, 0.08], 1: [0, 0.08]}
    runs = {
        rank: paceline.train(paced_file(paceline, computing=[0.002] * 2, loading=seconds), "--detach")
        for rank, seconds in loading.items()
    }
    for rank, kind, cause in [(None, "data", "all_ranks"), (1, "straggler", "data_loading")]:
        diagnosis = runs[rank].wait_for_diagnosis(kind, cause)
        assert (diagnosis["rank"], diagnosis["setting"]) == (rank, "training.loader_workers")
        assert int(diagnosis["value"]) > 1
        assert share_of_interval(runs[rank], diagnosis, 1, "data") > 0.3
        assert len(runs[rank].status()["diagnosis"]) == 1


def test_a_slow_link(paceline, make_lab):
    lab = make_lab(2)
    run = paceline.start(paced_file(paceline, lab.cluster(), computing=[0.002] * 2, width=10_000))
    for endpoint in lab.endpoints:
        endpoint.limit_bandwidth("20mbit")
    diagnosis = run.wait_for_diagnosis("link", "network")
    assert (diagnosis["rank"], diagnosis["setting"], diagnosis["value"]) == (None, "ddp.policy", "cadence")
    assert share_of_interval(run, diagnosis, 0, "transfer") > 0.3


def test_a_pipeline_with_a_heavy_stage(paceline):
    settings = with_model_parallel(
        paced_file(paceline, name="Staged"), stages=2, micro_batches=3, placement={"0": {"stage": 0}, "1": {"stage": 1}}
    )
    run = paceline.start(settings)
    diagnosis = run.wait_for_diagnosis("straggler", "uneven_stages")
    assert (diagnosis["rank"], diagnosis["setting"]) == (1, "model_parallel.layer_placement")
    assert share_of_interval(run, diagnosis, 0, "bubble", "wait") > 0.3


def test_a_script_with_a_slow_rank(paceline):
    run = paceline.start(script_file(paceline, "lag"))
    diagnosis = run.wait_for_diagnosis("straggler", "slower_device")
    assert (diagnosis["rank"], diagnosis["setting"]) == (1, None)
    assert share_of_interval(run, diagnosis, 0, "wait") > 0.3


def test_a_script_that_takes_no_more_steps(silent_script):
    diagnosis = silent_script.wait_for_diagnosis("hang", "no_steps")
    assert (diagnosis["step"], diagnosis["rank"]) == (21, None)
    assert re.search(
        r"^step 21, loss \S+, no progress for ", silent_script.paceline("status", silent_script.path).stdout, re.M
    )
