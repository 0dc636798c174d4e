"""Tests paceline.log_text and paceline.log_image in real runs, from the ranks' journals to the reports."""

import pytest

from support import reports
from support.command_line import cpu_ranks
from support.python_runs import project, workload_file
from support.reports import FORMATS, markup, opened, output_of, text_of

pytestmark = [pytest.mark.slow, pytest.mark.forked_ranks]


def assert_all_was_recorded(run):
    for rank in (0, 1):
        events = run.events("media", rank)
        texts = [(event["step"], event["text"]) for event in events if event["name"] == "who"]
        assert texts == [(0, "before the first step"), *((step, f"rank {rank} at {step}") for step in range(1, 5))]
        assert [event["step"] for event in events if "png" in event] == [1, 2, 3, 4]
    # Both ranks have passed something that is no image in every step.
    assert run.incidents() == [("media_unreadable", None)]
    assert run.status()["state"] == "finished"


@pytest.mark.fresh_ranks
def test_a_script_logs_texts_and_images(paceline):
    script = {"path": str(project(paceline) / "showing.py")}
    run = paceline.train({"workload": {"script": script}, "cluster": cpu_ranks(2)})
    assert_all_was_recorded(run)
    paceline("report", run.path, "-o", "report.md")
    assert "rank 0 at 4" in text_of(paceline.folder / "report.md")


def test_a_workload_logs_texts_and_images_and_reports_show_them_as_they_are(paceline):
    run = paceline.train(workload_file(paceline, "showing:Showing", steps=4))
    assert_all_was_recorded(run)
    assert set(run.metric("tokens_per_second").values()) == {7}

    for suffix in FORMATS:
        path = paceline.folder / f"report.{suffix}"
        paceline("report", run.path, "-o", path)
        text = text_of(path)
        for expected in ("Texts and images", "before the first step", "rank 0 at 4", "<b>odd</b> | name"):
            assert expected in text
        assert "<script>alert(1)</script> **b** [x](http://a) | `c` second line abc\\" in text
        assert "rank 1 at" not in text
        assert "tokens/s" not in text  # The metric is the workload's own, so it has only a chart.

    tags = [tag for tag, _ in markup(paceline.folder / "report.md").elements]
    assert not {"script", "b", "a"} & set(tags)
    assert len(output_of("pdfimages", "-list", paceline.folder / "report.pdf").splitlines()[2:]) == 4
    with reports.chromium() as browser, opened(browser, paceline.folder / "report.html") as page:
        assert page.locator("#media img").evaluate_all("all => all.map(image => image.naturalWidth)") == [96] * 4
        assert page.locator("#media script, #media b, #media a").count() == 0
        assert page.locator("figcaption", has_text="tokens_per_second").count() == 1
