"""Tests the reports and charts of two real runs. One is healthy, and the other prints its secret and then fails."""

import json
import re
import subprocess
from itertools import groupby
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from support import reports
from support.command_line import PROGRAM, Paceline, Run, run_file, wait_for
from support.ledger import ledger_file, local_cluster
from support.reports import FORMATS, SECTIONS, markup, opened, output_of, text_of

pytestmark = [pytest.mark.xdist_group("reports"), pytest.mark.slow]

each_format = pytest.mark.parametrize("suffix", FORMATS)

NAME = "<script>alert('%1')</script> *a* [b](c) | $(touch x)"
SECRET = "hf_0123456789abcdef"
PASSWORD = 'hunter"2'
ODD_METRIC = '<b>"größe"</b> \\ &amp;'


@pytest.fixture(scope="module")
def reported_runs(tmp_path_factory, fashion, forking_python):
    """Gives a Paceline whose folder has the reports `live`, `failed`, `healthy` and `both`, in each format.

    DISPLAY names a display that doesn't exist, since reports must not need one.
    """
    paceline = Paceline(tmp_path_factory.mktemp("the reports"))
    paceline.env.update(DISPLAY=":9999", QT_QPA_PLATFORM="xcb", PACELINE_PYTHON=forking_python())

    def report(name, *runs):
        for suffix in FORMATS:
            assert paceline("report", *(run.path for run in runs), "-o", f"{name}.{suffix}").stderr == ""

    try:
        settings = ledger_file(paceline, local_cluster(2, max_restarts=0))
        settings["workload"]["runtime"].update(workload_factory="odd_names:Leaky", env={"HF_TOKEN": SECRET})
        settings["workload"]["runtime"]["workload_config"]["login"] = {"password": PASSWORD}
        failed = paceline.start({**settings, "name": NAME}, step=100)
        report("live", failed)
        (paceline.folder / "leak").touch()
        wait_for(lambda: failed.status()["state"] == "failed")
        healthy = paceline.train(run_file(fashion, ddp={"policy": "cadence"}, epochs=3, global_batch_size=24))
        paceline("note", healthy.path, "# no heading\n<u>nor this</u>")
        report("failed", failed)
        report("healthy", healthy)
        report("both", failed, healthy)
        yield paceline
    finally:
        paceline.close()


@pytest.fixture(scope="module")
def browser():
    with reports.chromium() as chromium:
        yield chromium


def figure(page, title):
    element = page.locator("figure").filter(has=page.locator("figcaption b").get_by_text(title, exact=True)).first
    element.scroll_into_view_if_needed()
    return element


def axis_of(drawing):
    """Returns the labels of a chart's x axis."""
    return drawing.locator('.plot text[text-anchor="middle"]').all_text_contents()


@each_format
@pytest.mark.parametrize("name", ["live", "failed", "healthy", "both"])
def test_sections_come_in_order_and_hold_no_secret(reported_runs, name, suffix):
    path = reported_runs.folder / f"{name}.{suffix}"
    if suffix == "pdf":
        lines = output_of("pdftotext", "-raw", path, "-").replace("\f", "\n").splitlines()
        assert list(dict.fromkeys(line for line in lines if line in SECTIONS)) == SECTIONS
    else:
        assert markup(path).within("h2") == SECTIONS
    assert SECRET not in text_of(path)
    assert SECRET.encode() not in path.read_bytes()
    assert "hunter" not in text_of(path)
    assert ("workload.runtime.env.HF_TOKEN •••" in text_of(path)) == (name in ("live", "failed"))


@each_format
def test_reports_agree_with_status(reported_runs, suffix):
    status = reported_runs.runs[1].status()
    text = text_of(reported_runs.folder / f"healthy.{suffix}")
    [host] = status["hosts"]
    facts = [f"{status['metrics']['val_accuracy']:.2%}", host["torch"], host["python_version"], host["fingerprint"]]
    facts += [status["model_schema_hash"], "ddp.policy cadence", "training.lr 0.02", "# no heading <u>nor this</u>"]
    assert [fact for fact in facts if fact not in text] == []
    sections = re.findall(r"\b(workload|training|ddp|model_parallel|cluster|output)\.\w", text.split("Settings")[-1])
    assert [section for section, _ in groupby(sections)] == ["workload", "training", "ddp", "cluster", "output"]
    assert "was not over" not in text
    assert "was not over" in text_of(reported_runs.folder / f"live.{suffix}")


@each_format
def test_a_failure_comes_first_and_users_text_stays_text(reported_runs, suffix):
    text = text_of(reported_runs.folder / f"failed.{suffix}")
    outcome = text.split("Outcome")[-1].split("Charts")[0]
    assert "••• was <i>refused</i>" in outcome
    assert "``` </pre><img src=x onerror=alert(1)> •••" in outcome
    assert NAME in text


def test_html_and_markdown_contain_no_markup_from_the_user(reported_runs):
    for name in ("failed.html", "both.html", "failed.md", "both.md", "healthy.md"):
        elements = markup(reported_runs.folder / name).elements
        assert {"i", "u", "em"}.isdisjoint(tag for tag, _ in elements)
        assert all(attributes["href"].startswith("#") for _, attributes in elements if "href" in attributes)
        images = [
            reported_runs.folder / unquote(attributes["src"]) for _, attributes in elements if "src" in attributes
        ]
        assert set(images) == set((reported_runs.folder / name.replace(".md", "_files")).glob("*"))
        assert all(image.read_bytes().startswith(b"\x89PNG") for image in images)
        assert len(images) > 5 or name.endswith(".html")


def test_a_pdf_has_numbered_pages_and_vector_charts(reported_runs):
    path = reported_runs.folder / "failed.pdf"
    pages = output_of("pdftotext", path, "-").split("\f")[:-1]
    assert len(pages) > 2
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    assert output_of("pdfimages", "-list", path).splitlines()[2:] == []
    assert ODD_METRIC in text_of(path)


@each_format
def test_a_comparison_has_each_outcome_and_what_differs(reported_runs, suffix):
    text = text_of(reported_runs.folder / f"both.{suffix}")
    assert "Comparison of 2 runs" in text
    assert "••• was <i>refused</i>" in text
    assert "ddp.policy sync cadence" in text.split("Settings that differ")[1].split("Settings that they share")[0]
    assert text.count("paceline clone") == 2
    assert suffix == "md" or "trial, weights" in text


def test_a_trace_holds_no_secret(reported_runs):
    reported_runs("export", "run0", "--as", "trace", "-o", "trace.json")
    names = [event["name"] for event in json.loads((reported_runs.folder / "trace.json").read_text())["traceEvents"]]
    assert any("••• was <i>refused</i>" in name for name in names)
    assert not any(SECRET in name for name in names)


def test_a_markdown_report_takes_the_place_of_an_earlier_ones_images(reported_runs):
    reported_runs("report", "run0", "-o", "again.md")
    mine = reported_runs.folder / "again_files/mine.png"
    mine.touch()
    reported_runs("report", "run1", "-o", "again.md")
    shown = {
        reported_runs.folder / attributes["src"]
        for _, attributes in markup(reported_runs.folder / "again.md").elements
        if "src" in attributes
    }
    assert set(mine.parent.iterdir()) == shown | {mine}


def test_a_nan_is_marked_on_the_loss_alone_and_a_short_run_is_not_called_healthy(paceline, fashion):
    paceline.train(run_file(fashion, steps=5))
    paceline("report", "run0", "-o", "short.html")
    assert "too briefly for a diagnosis" in text_of(paceline.folder / "short.html")
    paceline.train(run_file(fashion, lr=1e30), status=1)
    for name, marked in (("loss", True), ("lr", False)):
        paceline("chart", "run1", "--of", name, "-o", "chart.svg")
        assert ("not finite" in (paceline.folder / "chart.svg").read_text()) == marked


def test_a_reports_commands_export_the_weights_and_repeat_the_run(reported_runs):
    commands = markup(reported_runs.folder / "healthy.html").within("pre")
    env = {**reported_runs.env, "PATH": f"{PROGRAM.parent}:{reported_runs.env['PATH']}"}
    subprocess.run(
        ["bash", "-ec", "\n".join(commands)], env=env, cwd=reported_runs.folder, check=True, capture_output=True
    )
    assert (reported_runs.folder / "weights.safetensors").exists()
    [again] = (Run(reported_runs, path) for path in (reported_runs.folder / "runs").iterdir())
    assert again.status()["samples"] == 3 * 601
    assert '"differences": {}' in re.sub(r"{\s+}", "{}", reported_runs("compare", again.path, "run1", "--json").stdout)


def test_hovering_finds_a_spike_of_one_step(reported_runs, browser):
    run = reported_runs.runs[0]
    assert run.metric("spiky")[37] == 700
    with opened(browser, reported_runs.folder / "failed.html") as page:
        assert page.locator("h1").inner_text() == NAME
        assert figure(page, ODD_METRIC).is_visible()
        picture = figure(page, "spiky").locator("> svg")
        box = picture.bounding_box()
        # The plot spans x = 52 to 512 of a picture that is 528 wide.
        left, right = (box["width"] * edge / 528 for edge in (52, 512))
        picture.hover(position={"x": left + (right - left) * 37 / run.status()["step"], "y": 10})
        assert re.match(r"Step 37\n.*\b700\b", page.locator(".tip").inner_text())


def test_charts_zoom_together_by_mouse_and_by_keys(reported_runs, browser):
    with opened(browser, reported_runs.folder / "healthy.html") as page:
        other = figure(page, "Throughput")
        loss = figure(page, "Loss")
        whole = axis_of(loss)
        box = loss.locator("> svg").bounding_box()
        page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 50)
        page.mouse.down()
        page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 50)
        page.mouse.up()
        assert axis_of(loss) == axis_of(other) != whole
        assert all(20 < int(label) < 50 for label in axis_of(loss))
        loss.get_by_role("button").click()
        assert axis_of(loss) == axis_of(other) == whole
        for drawing in (loss, figure(page, "The last steps")):
            whole = axis_of(drawing)
            drawing.locator("> svg").press("+")
            assert axis_of(drawing) != whole
            drawing.locator("> svg").press("ArrowRight")
            assert page.locator(".tip").is_visible()
            drawing.locator("> svg").press("Home")
            assert axis_of(drawing) == whole


@pytest.mark.parametrize("name", ["live", "failed", "both"])
def test_every_drawing_takes_any_zoom_and_the_page_fits_a_phone(reported_runs, browser, name):
    with opened(browser, reported_runs.folder / f"{name}.html", viewport={"width": 390, "height": 800}) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for picture in page.locator("figure > svg[tabindex]").all():
            for key in ["+"] * 3 + ["ArrowLeft", "Home"]:
                picture.press(key)
                assert "NaN" not in picture.inner_html()


def test_without_scripts_the_charts_are_still_there(reported_runs, browser):
    with opened(browser, reported_runs.folder / "healthy.html", java_script_enabled=False) as page:
        assert len(axis_of(figure(page, "Loss"))) > 2


def test_a_chart_in_each_format(reported_runs):
    for suffix in ("png", "svg", "pdf"):
        reported_runs("chart", "run0", "--of", ODD_METRIC, "--by", "time", "-o", f"odd.{suffix}")
    assert (reported_runs.folder / "odd.png").read_bytes().startswith(b"\x89PNG")
    assert ODD_METRIC in ElementTree.parse(reported_runs.folder / "odd.svg").getroot().itertext()
    assert ODD_METRIC in text_of(reported_runs.folder / "odd.pdf")
    reported_runs("chart", "run1", "--of", "timeline", "-o", "timeline.pdf")
    assert "1 here · cpu" in text_of(reported_runs.folder / "timeline.pdf")
    for metric in ("val_loss", "batches", "total_samples_per_second"):
        reported_runs("chart", "run1", "--of", metric, "-o", "other.svg")
        assert "trial · " in (reported_runs.folder / "other.svg").read_text()
    reported_runs("chart", "run0", "run1", "--log", "-o", "both.svg")
    assert {NAME, "trial"} <= set(ElementTree.parse(reported_runs.folder / "both.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        (["report", "run1", "-o", "r.docx"], ".html, .pdf or .md"),
        (["report", "run1", "-o", "nowhere/r.html"], "Cannot write nowhere/r.html"),
        (["report", "run1", "run7", "-o", "r.html"], "run7"),
        (["chart", "run1", "-o", "r.gif"], ".png, .svg or .pdf"),
        (["chart", "run1", "--of", "los", "-o", "r.png"], "These have data: loss, "),
        (["chart", "run1", "--by", "epoch", "-o", "r.png"], "step, time or samples"),
        (["chart", "run1", "--of", "timeline", "--log", "-o", "r.png"], "Leave out --by and --log"),
        (["export", "run1", "--as", "csv", "-o", "-"], "standard output"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(reported_runs, arguments, expected_text):
    assert expected_text in reported_runs(*arguments, status=2).stderr
    assert list(reported_runs.folder.glob("r.*")) == []
