"""Reports and pictures of real runs: one that fails and tells its secret, and a sound one."""

import json
import re
import subprocess
from itertools import groupby
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from support import reports
from support.command_line import PROGRAM, Paceline, Run, run_file, wait_for
from support.ledger import ledger_file, on_this_machine
from support.reports import FORMATS, SECTIONS, markup, opened, output_of, text_of

pytestmark = pytest.mark.alone
each_format = pytest.mark.parametrize("ending", FORMATS)

NAME = "<script>alert('%1')</script> *a* [b](c) | $(touch x)"
SECRET = "hf_0123456789abcdef"
PASSWORD = 'hunter"2'
ODD_METRIC = '<b>"größe"</b> \\ &amp;'


@pytest.fixture(scope="module")
def folder(tmp_path_factory, fashion):
    """With the reports live, failed, sound and both, in each format. The display that is named doesn't exist."""
    paceline = Paceline(tmp_path_factory.mktemp("the reports"))
    paceline.env.update(DISPLAY=":9999", QT_QPA_PLATFORM="xcb")

    def report(name, *runs):
        for ending in FORMATS:
            assert paceline("report", *(run.path for run in runs), "-o", f"{name}.{ending}").stderr == ""

    try:
        settings = ledger_file(paceline, on_this_machine(2, max_restarts=0))
        settings["workload"]["runtime"].update(workload_factory="odd_names:Telling", env={"HF_TOKEN": SECRET})
        settings["workload"]["runtime"]["workload_config"]["login"] = {"password": PASSWORD}
        failed = paceline.start({**settings, "name": NAME}, step=100)
        report("live", failed)
        (paceline.folder / "tell").touch()
        wait_for(lambda: failed.status()["state"] == "failed")
        sound = paceline.train(run_file(fashion, ddp={"policy": "cadence"}, epochs=3, global_batch_size=24))
        paceline("note", sound.path, "# no heading\n<u>nor this</u>")
        report("failed", failed)
        report("sound", sound)
        report("both", failed, sound)
        yield paceline
    finally:
        paceline.close()


@pytest.fixture(scope="module")
def browser():
    with reports.chromium() as own:
        yield own


def figure(page, title):
    found = page.locator("figure").filter(has=page.locator("figcaption b").get_by_text(title, exact=True)).first
    found.scroll_into_view_if_needed()
    return found


def axis_of(drawing):
    return drawing.locator('.plot text[text-anchor="middle"]').all_text_contents()


@each_format
@pytest.mark.parametrize("name", ["live", "failed", "sound", "both"])
def test_sections_come_in_order_and_hold_no_secret(folder, name, ending):
    path = folder.folder / f"{name}.{ending}"
    if ending == "pdf":
        lines = output_of("pdftotext", "-raw", path, "-").replace("\f", "\n").splitlines()
        assert list(dict.fromkeys(line for line in lines if line in SECTIONS)) == SECTIONS
    else:
        assert markup(path).within("h2") == SECTIONS
    assert SECRET not in text_of(path)
    assert SECRET.encode() not in path.read_bytes()
    assert "hunter" not in text_of(path)
    assert ("workload.runtime.env.HF_TOKEN •••" in text_of(path)) == (name in ("live", "failed"))


@each_format
def test_they_say_what_status_says(folder, ending):
    status = folder.runs[1].status()
    text = text_of(folder.folder / f"sound.{ending}")
    [host] = status["hosts"]
    facts = [f"{status['metrics']['val_accuracy']:.2%}", host["torch"], host["python_version"], host["fingerprint"]]
    facts += [status["model_schema_hash"], "ddp.policy cadence", "training.lr 0.02", "# no heading <u>nor this</u>"]
    assert [fact for fact in facts if fact not in text] == []
    sections = re.findall(r"\b(workload|training|ddp|model_parallel|cluster|output)\.\w", text.split("Settings")[-1])
    assert [section for section, _ in groupby(sections)] == ["workload", "training", "ddp", "cluster", "output"]
    assert "was not over" not in text
    assert "was not over" in text_of(folder.folder / f"live.{ending}")


@each_format
def test_a_failure_comes_first_and_users_text_stays_text(folder, ending):
    text = text_of(folder.folder / f"failed.{ending}")
    outcome = text.split("Outcome")[-1].split("Charts")[0]
    assert "••• was <i>refused</i>" in outcome
    assert "``` </pre><img src=x onerror=alert(1)> •••" in outcome
    assert NAME in text


def test_html_and_markdown_hold_no_markup_of_a_users(folder):
    for name in ("failed.html", "both.html", "failed.md", "both.md", "sound.md"):
        elements = markup(folder.folder / name).elements
        assert {"i", "u", "em"}.isdisjoint(tag for tag, _ in elements)
        assert all(own["href"].startswith("#") for _, own in elements if "href" in own)
        images = [folder.folder / unquote(own["src"]) for _, own in elements if "src" in own]
        assert set(images) == set((folder.folder / name.replace(".md", "_files")).glob("*"))
        assert all(image.read_bytes().startswith(b"\x89PNG") for image in images)
        assert len(images) > 5 or name.endswith(".html")


def test_a_pdf_has_numbered_pages_and_vector_charts(folder):
    path = folder.folder / "failed.pdf"
    pages = output_of("pdftotext", path, "-").split("\f")[:-1]
    assert len(pages) > 2
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    assert output_of("pdfimages", "-list", path).splitlines()[2:] == []
    assert ODD_METRIC in text_of(path)


@each_format
def test_a_comparison_has_each_outcome_and_what_differs(folder, ending):
    text = text_of(folder.folder / f"both.{ending}")
    assert "Comparison of 2 runs" in text
    assert "••• was <i>refused</i>" in text
    assert "ddp.policy sync cadence" in text.split("Settings that differ")[1].split("Settings that they share")[0]
    assert text.count("paceline clone") == 2
    assert ending == "md" or "trial, weights" in text


def test_a_trace_holds_no_secret(folder):
    folder("export", "run0", "--as", "trace", "-o", "trace.json")
    names = [event["name"] for event in json.loads((folder.folder / "trace.json").read_text())["traceEvents"]]
    assert any("••• was <i>refused</i>" in name for name in names)
    assert not any(SECRET in name for name in names)


def test_a_markdown_report_takes_the_place_of_an_earlier_ones_images(folder):
    folder("report", "run0", "-o", "again.md")
    (mine := folder.folder / "again_files/mine.png").touch()
    folder("report", "run1", "-o", "again.md")
    shown = {folder.folder / own["src"] for _, own in markup(folder.folder / "again.md").elements if "src" in own}
    assert set(mine.parent.iterdir()) == shown | {mine}


def test_a_nan_is_marked_on_the_loss_alone_and_a_short_run_is_not_called_healthy(paceline, fashion):
    paceline.train(run_file(fashion, steps=5))
    paceline("report", "run0", "-o", "short.html")
    assert "too briefly for a diagnosis" in text_of(paceline.folder / "short.html")
    paceline.train(run_file(fashion, lr=1e30), status=1)
    for name, marked in (("loss", True), ("lr", False)):
        paceline("chart", "run1", "--of", name, "-o", "chart.svg")
        assert ("not finite" in (paceline.folder / "chart.svg").read_text()) == marked


def test_its_commands_export_the_weights_and_repeat_the_run(folder):
    commands = markup(folder.folder / "sound.html").within("pre")
    env = {**folder.env, "PATH": f"{PROGRAM.parent}:{folder.env['PATH']}"}
    subprocess.run(["bash", "-ec", "\n".join(commands)], env=env, cwd=folder.folder, check=True, capture_output=True)
    assert (folder.folder / "weights.safetensors").exists()
    [again] = (Run(folder, path) for path in (folder.folder / "runs").iterdir())
    assert again.status()["samples"] == 3 * 601
    assert '"differences": {}' in re.sub(r"{\s+}", "{}", folder("compare", again.path, "run1", "--json").stdout)


def test_hovering_finds_a_spike_of_one_step(folder, browser):
    steps = folder.runs[0].metric("spiky")
    assert steps[37] == 700
    with opened(browser, folder.folder / "failed.html") as page:
        assert page.locator("h1").inner_text() == NAME
        assert figure(page, ODD_METRIC).is_visible()
        picture = figure(page, "spiky").locator("> svg")
        box = picture.bounding_box()
        left, right = (box["width"] * edge / 528 for edge in (52, 512))
        picture.hover(position={"x": left + (right - left) * 37 / max(steps), "y": 10})
        assert re.match(r"Step 37\n.*\b700\b", page.locator(".tip").inner_text())


def test_charts_zoom_together_by_mouse_and_by_keys(folder, browser):
    with opened(browser, folder.folder / "sound.html") as page:
        other, loss = figure(page, "Throughput"), figure(page, "Loss")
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
def test_every_drawing_takes_any_zoom_and_the_page_fits_a_phone(folder, browser, name):
    with opened(browser, folder.folder / f"{name}.html", viewport={"width": 390, "height": 800}) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for picture in page.locator("figure > svg[tabindex]").all():
            for key in ["+"] * 3 + ["ArrowLeft", "Home"]:
                picture.press(key)
                assert "NaN" not in picture.inner_html()


def test_without_scripts_the_charts_are_still_there(folder, browser):
    with opened(browser, folder.folder / "sound.html", java_script_enabled=False) as page:
        assert len(axis_of(figure(page, "Loss"))) > 2


def test_a_chart_in_each_format(folder):
    for ending in ("png", "svg", "pdf"):
        folder("chart", "run0", "--of", ODD_METRIC, "--by", "time", "-o", f"odd.{ending}")
    assert (folder.folder / "odd.png").read_bytes().startswith(b"\x89PNG")
    assert ODD_METRIC in ElementTree.parse(folder.folder / "odd.svg").getroot().itertext()
    assert ODD_METRIC in text_of(folder.folder / "odd.pdf")
    folder("chart", "run1", "--of", "timeline", "-o", "timeline.pdf")
    assert "1 here · cpu" in text_of(folder.folder / "timeline.pdf")
    for metric in ("val_loss", "batches", "total_samples_per_second"):
        folder("chart", "run1", "--of", metric, "-o", "other.svg")
        assert "trial · " in (folder.folder / "other.svg").read_text()
    folder("chart", "run0", "run1", "--log", "-o", "both.svg")
    assert {NAME, "trial"} <= set(ElementTree.parse(folder.folder / "both.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("words", "said"),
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
def test_what_cannot_be_written(folder, words, said):
    assert said in folder(*words, status=2).stderr
    assert list(folder.folder.glob("r.*")) == []
