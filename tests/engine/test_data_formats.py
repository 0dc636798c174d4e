"""Tests that the same samples train the same weights, whichever format they are stored in."""

import hashlib
import json
import re
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.torch import save_file

from support import idx, models
from support.command_line import run_file
from support.reference import assert_same_weights

pytestmark = pytest.mark.forked_ranks

CONVOLVED = [models.conv(4), models.POOL, models.FLATTEN, models.linear(10)]


def settings_for(root, data_format, layers, dataset=None, **training):
    settings = run_file(root, layers, 1, **{"steps": 4, **training})
    settings["workload"]["dataset"].update(format=data_format, **dataset or {})
    return settings


def make_folder(paceline, name):
    (paceline.folder / name).mkdir()
    return paceline.folder / name


def test_npy_safetensors_and_cifar_read_as_idx_does(paceline, fashion):
    splits = {}
    for split in ("train", "t10k"):
        images, labels = idx.read_split(fashion, split)
        grey = np.pad(images, ((0, 0), (2, 2), (2, 2)))
        splits[split] = np.stack([grey, grey // 2, 255 - grey], 1), labels
    roots = {name: make_folder(paceline, name) for name in ("idx", "npy", "safetensors", "cifar")}
    for split, (images, labels) in splits.items():
        idx.write_split(roots["idx"], split, images, labels)
        channels_last = images.transpose(0, 2, 3, 1)
        array = np.asfortranarray(channels_last.astype(">f4")) if split == "train" else channels_last.astype("f2")
        np.save(roots["npy"] / f"X_{split}.npy", array)
        np.save(roots["npy"] / f"y_{split}.npy", labels.astype(np.int64))
        save_file(
            {"images": torch.tensor(images).bfloat16(), "labels": torch.tensor(labels).short()},
            roots["safetensors"] / f"{split}.safetensors",
        )
        records = np.concatenate([labels[:, None], images.reshape(len(images), -1)], 1)
        if split == "train":
            cifar_files = {"data_batch_1": records[:300], "data_batch_2": records[300:]}
        else:
            cifar_files = {"test_batch": records}
        for name, part in cifar_files.items():
            (roots["cifar"] / f"{name}.bin").write_bytes(part.tobytes())
    expected, *others = (
        paceline.train(settings_for(root, data_format, CONVOLVED)) for data_format, root in roots.items()
    )
    for run in others:
        assert_same_weights(run.weights(), expected.weights(), 0)
        assert run.values("val_loss") == expected.values("val_loss")


def test_a_table_from_a_spreadsheet_is_standardised_by_column(paceline):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=(90, 3)) * [1, 100, 0.01] + [0, 5000, 1]).round(4).astype(np.float32)
    labels = rng.integers(0, 3, 90)
    quoted_classes = ['"Ärger"', '"b; c"', '"zed"']
    rows = []
    for row, label in zip(values, labels, strict=True):
        cells = [str(value).replace(".", ",") for value in row]
        rows.append(";".join([quoted_classes[label], *cells]))
    table = paceline.folder / "table.csv"
    table.write_bytes("\r\n".join(["Survey;;;", "", "kind;a;b;c", *rows, ";;;", ""]).encode("utf-8-sig"))
    layers = [models.linear(3)]
    run = paceline.train(settings_for(table, "csv", layers, {"label": "kind"}))
    plain = ((values - values.mean(0, np.float64)) / values.std(0, np.float64)).astype(np.float32)
    clean = idx.write_split(paceline.folder / "clean", "train", plain, np.array([2, 0, 1], np.uint8)[labels])
    expected = paceline.train(settings_for(clean, "idx", layers, {"normalize": False})).weights()
    assert_same_weights(run.weights(), expected)
    with safe_open(run.path.with_suffix(".safetensors"), "pt") as file:
        assert json.loads(file.metadata()["classes"]) == ["b; c", "zed", "Ärger"]
        assert json.loads(file.metadata()["input_mean"]) == pytest.approx(values.mean(0, np.float64))
    assert run.status()["manifest_hash"] == hashlib.sha256(table.read_bytes()).hexdigest()
    stderr = paceline.train(settings_for(table, "csv", [models.linear(2)], {"label": "kind"}), status=2).output.stderr
    assert f"table.csv: row {4 + list(labels).index(0)} has the label 2" in stderr


def test_text_is_cut_into_sequences_of_bytes(paceline):
    text = Path("/usr/share/common-licenses/GPL-3").read_bytes()[:3300]
    (make_folder(paceline, "text") / "book.txt").write_bytes(text.decode().replace("\n", "\r\n").encode("utf-16"))
    tokens = np.frombuffer(text, np.uint8)
    clean = idx.write_split(
        paceline.folder / "clean", "train", tokens[:3296].reshape(-1, 16), tokens[1:3297].reshape(-1, 16)
    )
    layers = [{"type": "embedding", "num_embeddings": 256, "embedding_dim": 8}, models.linear(256)]
    run = paceline.train(settings_for(paceline.folder / "text", "text", layers, {"sequence_length": 16}))
    assert_same_weights(run.weights(), paceline.train(settings_for(clean, "idx", layers)).weights(), 0)


def test_ten_times_the_data_costs_no_more_private_memory(paceline):
    def private_megabytes(samples):
        root = make_folder(paceline, str(samples))
        np.save(root / "x.npy", np.ones((samples, 4096), np.float32))
        np.save(root / "y.npy", np.arange(samples) % 2)
        run = paceline.start(settings_for(root, "npy", [models.linear(2)], steps=10**8), step=200)
        status = Path(f"/proc/{run.status()['ranks'][0]['pid']}/status").read_text()
        paceline("stop", run.path, "--now")
        (root / "x.npy").unlink()
        return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1000

    # The datasets take 330 MB and 33 MB.
    assert private_megabytes(20_000) - private_megabytes(2_000) < 15


def test_the_manifest_hash_is_that_of_sha256sum(paceline, fashion):
    lines = "".join(
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in sorted(fashion.iterdir())
    )
    expected = hashlib.sha256(lines.encode()).hexdigest()
    paceline.train(settings_for(fashion, "idx", models.SMALL, {"manifest_hash": expected}))
    stderr = paceline.train(
        settings_for(fashion, "idx", models.SMALL, {"manifest_hash": "0" * 64}), status=1
    ).output.stderr
    assert expected in stderr


def test_a_truncated_array_names_file_and_sample(paceline):
    root = make_folder(paceline, "data")
    np.save(root / "x.npy", np.ones((10, 4), np.float32))
    np.save(root / "y.npy", np.zeros(10, np.uint8))
    (root / "x.npy").write_bytes((root / "x.npy").read_bytes()[:-20])
    stderr = paceline.train(settings_for(root, "npy", [models.linear(2)]), status=2).output.stderr
    assert "x.npy has 268 bytes, but its header calls for 288: it ends in sample 8" in stderr
