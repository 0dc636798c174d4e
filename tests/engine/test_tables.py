"""Tests that tables with text, missing values and row counters train as they would in plain PyTorch."""

import csv
import json
import random
import re
import statistics
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from safetensors import safe_open

from support import models
from support.command_line import ROOT, Paceline, run_file
from support.reference import epoch_order

pytestmark = pytest.mark.forked_ranks

Row = dict[str, str]


def table_file(root: Path, outputs: int, loss: str = "cross_entropy", **dataset: Any) -> dict[str, Any]:
    settings: dict[str, Any] = run_file(root, [models.linear(outputs)], 1, loss=loss, epochs=2, batch_size=16)
    settings["workload"]["dataset"].update({"format": "csv", **dataset})
    return settings


def passengers(count: int, seed: int) -> list[Row]:
    rng = random.Random(seed)
    return [
        {
            "PassengerId": str(number + 1),
            "Survived": rng.choice(["no", "yes", "yes\u00a0", "\u202fno"]),
            "Name": f"Doe, Mx. {number}x{seed}",
            "Sex": rng.choice(["male", "male", "female", "female", "MALE"]),
            "Age": rng.choice(["", "NA", *(str(rng.randint(1, 80)) for _ in range(6))]),
            "Ticket": rng.choice(["", "", "PC "]) + str(rng.randint(1000, 400000)),
            "Fare": f"{rng.random() * 90:.2f}",
            "Embarked": rng.choice(["S", "C", "Q", "?"]),
        }
        for number in range(count)
    ]


def write_rows(path: Path, rows: list[Row]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def documented_prepare_function() -> Any:
    """Returns the function prepare(row, metadata), exactly as docs/artifacts.md gives it."""
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/artifacts.md").read_text(), re.DOTALL)
    [code] = [block for block in blocks if "def prepare" in block]
    names: dict[str, Any] = {}
    exec(code, names)
    return names["prepare"]


def test_exported_weights_prepare_new_rows_as_the_run_did(paceline: Paceline) -> None:
    rows = passengers(120, 1)
    held_out = sorted(int(row) for row in epoch_order(120, 0, 2**64 - 1)[:30])
    rows[held_out[0]].update(Embarked="Elsewhere", Age="5000")
    path = write_rows(paceline.folder / "passengers.csv", [*rows, {**rows[0], "PassengerId": "121", "Survived": ""}])
    run = paceline.train(table_file(path, 2, label="Survived", validation_fraction=0.25))

    notes = json.loads(paceline("validate", "run0.yaml", "--json").stdout)["data_notes"]
    assert notes[:3] == [
        "Dropped as row counters: PassengerId.",
        "Dropped as text that is nearly unique: Name, Ticket.",
        "One-hot encoded, with the number of categories: Sex (2), Embarked (3).",
    ]
    for output in (run.output.stdout + run.output.stderr, paceline("validate", "run0.yaml").stdout):
        assert [note for note in notes if note not in output] == []
    assert run.incidents() == []

    paceline("export", run.path, "--as", "model", "-o", "model.pt")
    model = torch.nn.Sequential(torch.nn.Linear(7, 2))
    model.load_state_dict(torch.load(paceline.folder / "model.pt", weights_only=True))
    with zipfile.ZipFile(paceline.folder / "model.pt") as archive:
        metadata = json.loads(archive.read("archive/metadata.json"))
    run.weights()  # This writes the export that is opened next.
    with safe_open(run.path.with_suffix(".safetensors"), "pt") as file:
        assert file.metadata() == metadata
    prepare = documented_prepare_function()
    classes = json.loads(metadata["classes"])
    assert metadata["label_column"] == "Survived"
    assert classes == ["no", "yes"]
    inputs = torch.stack([prepare(row, metadata) for row in rows])
    labels = torch.tensor([classes.index(row["Survived"].strip()) for row in rows])
    loss = torch.nn.functional.cross_entropy(model(inputs[held_out]), labels[held_out])
    assert run.values("val_loss")[-1] == pytest.approx(loss.item(), rel=1e-5)

    trained = [number for number in range(120) if number not in held_out]
    ages = [int(rows[number]["Age"]) for number in trained if rows[number]["Age"].isdigit()]
    assert json.loads(metadata["input_columns"])[1] == {"name": "Age", "index": 4, "fill": statistics.median(ages)}
    assert inputs[trained, 2].mean().item() == pytest.approx(0, abs=1e-5)
    assert set(inputs[:, :2].flatten().tolist()) == {0, 1}

    # A table that lacks a category still gives these weights the inputs that they were trained on.
    fewer = write_rows(paceline.folder / "fewer.csv", [row for row in passengers(60, 2) if row["Embarked"] != "C"])
    tuned = paceline.train(table_file(fewer, 2, label="Survived"), "--set", "training.init_from=model.pt")
    tuned.weights()
    with safe_open(tuned.path.with_suffix(".safetensors"), "pt") as file:
        assert file.metadata()["input_columns"] == metadata["input_columns"]


def test_the_ranks_obey_the_header_and_column_settings(paceline: Paceline) -> None:
    path = paceline.folder / "frame.csv"
    path.write_text("0,1,2,3\n5.1,350,7,0\n4.9,300,8,1\n6.2,280,7,2\n5.9,310,8,1\n")
    run = paceline.train(table_file(path, 3, drop_columns=[1], categorical_columns=[2]))
    with safe_open(run.checkpoints()[-1], "pt") as file:
        assert file.metadata()["dataset_samples"] == "4"
        assert json.loads(file.metadata()["input_columns"]) == [
            {"name": "0", "index": 0, "fill": pytest.approx(5.5)},
            {"name": "2", "index": 2, "categories": ["7", "8"]},
        ]


@pytest.mark.parametrize(("value", "loss"), [("0", "cross_entropy"), ("cat", "cross_entropy"), ("2.5", "mse")])
def test_a_constant_column_is_no_label(paceline: Paceline, value: str, loss: str) -> None:
    path = paceline.folder / "pixels.csv"
    path.write_text("".join(f"{row % 3},0,{row * 7 % 11},{value}\n" for row in range(30)))
    stderr = paceline.train(table_file(path, 1 if loss == "mse" else 3, loss), status=2).output.stderr
    assert f"every label is {value}" in stderr
    assert "column 3. Name the right one in workload.dataset.label" in stderr


@pytest.mark.parametrize(("samples", "status"), [(8, 2), (300_000, 1)], ids=["by validate", "by the ranks"])
def test_constant_labels_are_refused_in_arrays(paceline: Paceline, samples: int, status: int) -> None:
    np.save(paceline.folder / "x.npy", np.ones((samples, 4), np.float32))
    np.save(paceline.folder / "y.npy", np.tile(np.float32([1.5, 2]), (samples, 1)))
    stderr = paceline.train(table_file(paceline.folder, 2, "mse", format="npy"), status=status).output.stderr
    assert "y.npy have the same label" in stderr
