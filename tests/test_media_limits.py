"""Tests what paceline.log_text and paceline.log_image record, and their limits. Pillow decodes the images."""

import base64
import io
import json
import random
import subprocess
import sys

import numpy
import pytest
import torch
from PIL import Image

import paceline
from paceline.common import images, media
from support.command_line import ROOT


class Recorded:
    """A rank's MediaLog, with the events that it has recorded."""

    def __init__(self, rank=0, ranks=1):
        self.step = 0
        self.events = []
        self.log = media.MediaLog(self.events.append, lambda: self.step, rank, ranks)

    def steps(self, name):
        return [event["step"] for event in self.events if event.get("name") == name]

    def warnings(self):
        return [event["message"]["code"] for event in self.events if event["type"] == "warning"]

    def pixels_of(self, image):
        self.log.log_image("image", image)
        return numpy.asarray(Image.open(io.BytesIO(base64.b64decode(self.events[-1]["png"]))))


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_every_form_of_an_image_gives_the_same_pixels(channels):
    draw = numpy.random.default_rng(channels)
    for _ in range(10):
        hwc = draw.integers(0, 256, (*draw.integers(5, 40, 2), channels), dtype=numpy.uint8)
        expected = hwc[..., 0] if channels == 1 else hwc
        chw = torch.from_numpy(hwc).permute(2, 0, 1)
        forms = [expected, hwc, hwc / 255, hwc[::-1].copy()[::-1], chw.numpy(), torch.from_numpy(hwc)]
        forms += [chw, chw[None], chw.long(), (chw / 255).requires_grad_(), (chw / 255).half()]
        for form in forms:
            assert numpy.array_equal(Recorded().pixels_of(form), expected)
        if channels > 1:
            assert numpy.array_equal(Recorded().pixels_of(Image.fromarray(hwc)), expected)


def test_values_out_of_range_are_clamped_and_the_image_is_left_alone():
    image = torch.tensor([[-1, 2, torch.nan, torch.inf, 0.5]])
    before = image.clone()
    assert Recorded().pixels_of(image).tolist() == [[0, 255, 0, 255, 128]]
    torch.testing.assert_close(image, before, equal_nan=True)
    assert Recorded().pixels_of(torch.tensor([[True, False]])).tolist() == [[255, 0]]


def test_a_large_image_is_scaled_down_with_one_warning():
    recorded = Recorded()
    assert recorded.pixels_of(torch.ones(3000, 1500)).shape == (1024, 512)
    assert recorded.pixels_of(torch.ones(1, 5000)).shape == (1, 1024)
    noise = torch.rand(3, 900, 900, generator=torch.Generator().manual_seed(0))
    assert 300 < len(recorded.pixels_of(noise)) < 900
    assert len(base64.b64decode(recorded.events[-1]["png"])) <= images.MAX_PNG_BYTES
    assert recorded.warnings() == ["media_image_scaled"]


def test_an_image_needs_neither_numpy_nor_pillow():
    code = (
        "import sys; sys.modules.update(numpy=None, PIL=None); import torch; from paceline.common import images; "
        "sys.stdout.buffer.write(images.to_png(torch.ones(3, 2, 5))[0])"
    )
    result = subprocess.run([sys.executable, "-Bc", code], cwd=ROOT / "core/python", capture_output=True, check=True)
    assert Image.open(io.BytesIO(result.stdout)).size == (5, 2)


def test_nothing_that_is_passed_raises():
    class Unprintable:
        def __str__(self):
            raise RuntimeError("no text")

    recorded = Recorded()
    for wrong in (None, "cat.png", torch.zeros(0, 3), torch.zeros(2, 3, 8, 8), torch.zeros(7), numpy.array([["a"]])):
        recorded.log.log_image("image", wrong)
    recorded.log.log_text(Unprintable(), Unprintable())
    assert [event["type"] for event in recorded.events] == ["warning"]
    assert "NoneType is no tensor" in recorded.events[0]["message"]["args"][1]


def test_texts_and_names_are_bounded():
    recorded = Recorded()
    recorded.log.log_text("a\x1b\n" + "n" * 500, "\ud800" + "x" * 30_000)
    event = recorded.events[-1]
    assert (event["name"][:3], event["text"][:2], event["text"][-1]) == ("a n", "?x", "…")
    assert len(event["name"]) <= 200
    assert len(event["text"]) == 20_000
    for index in range(100):
        recorded.log.log_text(f"name {index}", index)
    assert sum(event["type"] == "media" for event in recorded.events) == 64
    assert recorded.warnings() == ["media_text_cut", "media_names"]


@pytest.fixture
def small_budget(monkeypatch):
    for name in ("FULL_RATE_BYTES", "MAX_BYTES", "THINNED_BYTES"):
        monkeypatch.setattr(media, name, getattr(media, name) // 64)


@pytest.mark.usefixtures("small_budget")
def test_a_call_in_every_step_of_a_long_run_stays_small_and_still_shows_late_steps():
    draw = random.Random(0)
    recorded = Recorded()
    last_step = 50_000
    for recorded.step in range(last_step + 1):
        recorded.log.log_text("first", "x" * draw.randrange(3000))
        recorded.log.log_text("second", "y" * draw.randrange(3000))
        if recorded.step % 5000 == 0:
            recorded.log.log_text("rare", "z")
    assert len(json.dumps(recorded.events)) < media.MAX_BYTES / 2
    assert recorded.steps("first") == recorded.steps("second")
    assert recorded.steps("first")[:100] == list(range(100))
    assert recorded.steps("first")[-1] > 0.95 * last_step
    assert recorded.steps("rare") == list(range(0, last_step + 1, 5000))
    assert recorded.warnings() == ["media_thinned"]


@pytest.mark.usefixtures("small_budget")
@pytest.mark.parametrize("steps", [[7] * 2000, [0, 1] * 1000], ids=["one step", "to and fro"])
def test_all_ranks_together_keep_to_the_limit_whatever_the_steps(steps):
    total_bytes = 0
    for rank in range(3):
        recorded = Recorded(rank, ranks=3)
        for recorded.step in steps:
            recorded.log.log_text("text", "x" * 10_000)
        total_bytes += len(json.dumps(recorded.events))
        assert len(recorded.warnings()) == len(set(recorded.warnings())) > 0
    assert media.FULL_RATE_BYTES * 0.9 < total_bytes < media.MAX_BYTES


def test_nothing_is_recorded_outside_a_run_or_in_a_dry_run(monkeypatch):
    def log_both():
        paceline.log_text("text", "a")
        paceline.log_image("image", torch.ones(2, 2))

    log_both()
    recorded = Recorded()
    monkeypatch.setattr(paceline, "_media", recorded.log)
    monkeypatch.setattr(paceline, "_is_dry_run", True)
    log_both()
    assert recorded.events == []
    monkeypatch.setattr(paceline, "_is_dry_run", False)
    log_both()
    assert [event["name"] for event in recorded.events] == ["text", "image"]
