"""Tests how the engine reads IDX files, and what it reports about bad ones."""

import gzip

import numpy as np
import pytest
from safetensors import safe_open

from support import idx, models
from support.command_line import run_file
from support.reference import assert_same_weights

pytestmark = pytest.mark.forked_ranks


def failure_of(paceline, data, **settings):
    [incident] = paceline.train(run_file(data, ranks=1, **settings), status=1).status()["incidents"]
    return incident["message"]


def test_every_element_type_reads_the_same(paceline, fashion):
    images, labels = idx.read_split(fashion, "train")
    weights = []
    for kind, label_kind in ((np.uint8, np.uint8), (np.int16, np.int8), (np.float64, np.int32)):
        data = idx.write_split(paceline.folder / kind.__name__, "train", images.astype(kind), labels.astype(label_kind))
        weights.append(paceline.train(run_file(data, ranks=1, steps=3)).weights())
    assert_same_weights(weights[1], weights[0], 0)
    assert_same_weights(weights[2], weights[0], 0)


def test_a_held_out_share_without_shuffling_or_standardising(paceline):
    settings = run_file(
        idx.fashion_part(paceline.folder / "data", 200, 0), shuffle=False, lr=0, batch_size=40, epochs=2
    )
    settings["workload"]["dataset"].update(validation_fraction=0.2, normalize=False)
    run = paceline.train(settings)
    assert run.status()["samples"] == 2 * 160
    correct_samples = run.status()["metrics"]["val_accuracy"] * 40  # A whole number shows that 40 were held out.
    assert correct_samples == pytest.approx(round(correct_samples))
    losses = run.metric("loss")
    assert (losses[1], losses[2]) == (losses[3], losses[4])
    with safe_open(run.checkpoints()[-1], "pt") as file:
        assert (file.metadata()["input_mean"], file.metadata()["input_std"]) == ("0", "255")


def test_a_label_out_of_range_names_file_and_sample(paceline, fashion):
    message = failure_of(paceline, fashion, layers=[models.FLATTEN, models.linear(9)])
    assert "train-labels-idx1-ubyte.gz: sample 0 has the label 9" in message


def test_a_value_that_is_not_finite_names_its_sample(paceline):
    inputs = np.ones((8, 3), np.float32)
    inputs[5, 1] = np.nan
    data = idx.write_split(paceline.folder / "data", "train", inputs, np.zeros(8, np.uint8), ".gz")
    assert "sample 5 holds nan" in failure_of(paceline, data)


@pytest.mark.parametrize(("cut", "expected"), [("packed", "cannot be unpacked"), ("unpacked", "header calls for")])
def test_a_truncated_file(paceline, cut, expected):
    path = idx.fashion_part(paceline.folder / "data", 100, 0) / "train-images-idx3-ubyte.gz"
    whole = path.read_bytes()
    path.write_bytes(whole[:-500] if cut == "packed" else gzip.compress(gzip.decompress(whole)[:-500]))
    message = failure_of(paceline, path.parent)
    assert str(path) in message
    assert expected in message
