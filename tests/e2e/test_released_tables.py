"""Tests that a run of Paceline 0.1 goes on reading its table as that release did.

That release kept columns that count the rows, and took a header such as 0,1,2 for a sample.
"""

import json
import shutil
from pathlib import Path

import pytest
from safetensors import safe_open

from support import releases
from support.command_line import Paceline, Run

pytestmark = pytest.mark.forked_ranks


@pytest.fixture
def released(paceline: Paceline) -> Run:
    """Gives a copy of the release's run on a table with two inputs, and makes a folder for another table."""
    (paceline.folder / "data").mkdir()
    paceline.runs.append(Run(paceline, shutil.copytree(releases.FOLDER / "0.1.0/windows", paceline.folder / "windows")))
    return paceline.runs[-1]


def write_table(folder: Path, header: str) -> None:
    rows = [f"{row + 1},{row * 7 % 11}.5,{row % 3}\n" for row in range(40)]
    (folder / "data/train.csv").write_text(header + "\n" + "".join(rows))


@pytest.mark.parametrize(("header", "removed", "samples"), [("Id,x,y", "artifacts", 40), ("0,1,2", "checkpoints", 41)])
def test_a_released_run_resumes_and_exports_with_the_old_reader(
    paceline: Paceline, released: Run, header: str, removed: str, samples: int
) -> None:
    write_table(paceline.folder, header)
    shutil.rmtree(released.path / removed)
    data = f"cluster.hosts[0].data_root={paceline.folder}/data"
    paceline("resume", released.path, "--set", data, "--set", "training.epochs=3", "--accept-changed-data")
    assert released.weights()["0.weight"].shape == (8, 2)
    with safe_open(released.checkpoints()[-1], "pt") as file:
        assert int(file.metadata()["dataset_samples"]) == samples
        assert [column["name"] for column in json.loads(file.metadata()["input_columns"])] == header.split(",")[:2]


def test_starting_from_its_weights_names_the_remedy(paceline: Paceline, released: Run) -> None:
    write_table(paceline.folder, "Id,x,y")
    paceline("export", released.path, "--as", "model", "-o", "first.pt")
    settings = (releases.FOLDER / "0.1.0/project/windows.yaml").read_text()
    start = ["--set", "training.init_from=first.pt", "--set", "cluster.hosts[0].devices=cpu", "--set", "ddp=null"]
    stderr = paceline.train(settings, *start, status=1).output.stderr
    assert "The column Id counts the rows" in stderr
    assert "workload.dataset.reader_version to 1" in stderr
    paceline.train(settings, *start, "--set", "workload.dataset.reader_version=1")
