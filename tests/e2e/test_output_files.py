"""Tests that -o replaces an earlier export of the same kind, and any other file only with --force."""

import pytest
import torch
from safetensors.torch import save

from support.command_line import run_file

pytestmark = [pytest.mark.forked_ranks, pytest.mark.slow]


def test_only_a_file_of_the_same_kind_is_replaced(paceline, fashion):
    run = paceline.train(run_file(fashion, ranks=1, steps=3))
    torch.save({"weight": torch.ones(2)}, paceline.folder / "theirs.pt")
    source = b"import torch\n"
    cases = [
        (["export", run.path, "--as", "model"], "model.py", source),
        (["export", run.path, "--as", "model"], "m.pt", (paceline.folder / "theirs.pt").read_bytes()),
        (["export", run.path, "--as", "model"], "m.safetensors", save({"weight": torch.ones(2)})),
        (["export", run.path, "--as", "model"], "copy.safetensors", run.checkpoints()[0].read_bytes()),
        (["export", run.path, "--as", "csv"], "data.csv", b"a,b\n1,2\n"),
        (["export", run.path, "--as", "csv"], "data.csv.gz", source),
        (["export", run.path, "--as", "trace"], "config.json", b'{"hidden_size": 8}'),
        (["report", run.path], "README.md", b"# Mine\n\nTrained with Paceline 0.1.0.\n"),
        (["report", run.path], "index.html", b"<!DOCTYPE html>\n<html><title>Paceline</title></html>"),
        (["report", run.path], "paper.pdf", b"%PDF-1.4\n/Creator (TeX)"),
        (["chart", run.path], "logo.svg", b'<svg xmlns="http://www.w3.org/2000/svg"/>'),
        (["chart", run.path], "loss.png", source),
        (["schema"], "run.yaml", b"workload: {}\n"),
    ]
    for command, name, users_content in cases:
        path = paceline.folder / name
        path.write_bytes(users_content)
        assert "--force" in paceline(*command, "-o", name, status=2).stderr
        assert path.read_bytes() == users_content
        paceline(*command, "-o", name, "--force")
        assert path.read_bytes() != users_content
        paceline(*command, "-o", name)
        path.write_bytes(b"")
        paceline(*command, "-o", name)


def test_a_markdown_report_leaves_the_users_own_images_alone(paceline, fashion):
    run = paceline.train(run_file(fashion, ranks=1, steps=3))
    (paceline.folder / "paper_files").mkdir()
    for name in ("figure-1.png", "figure-99.png"):
        users_image = paceline.folder / "paper_files" / name
        users_image.write_bytes(b"\x89PNG of their own")
        assert name in paceline("report", run.path, "-o", "paper.md", status=2).stderr
        assert users_image.read_bytes() == b"\x89PNG of their own"
        users_image.unlink()
    for _ in range(2):
        paceline("report", run.path, "-o", "paper.md")
        (paceline.folder / "paper.md").unlink()


def test_a_report_in_another_language_is_of_the_same_kind(paceline, fashion):
    run = paceline.train(run_file(fashion, ranks=1, steps=3))
    for language in ("de", "zh_CN", "en"):
        paceline.env["LANGUAGE"] = language
        for name in ("r.md", "r.html"):
            assert name in paceline("report", run.path, "-o", name).stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("model.py", "class Model:\n    pass\n"),
        ("package.json", '{"name": "site"}'),
        ("compose.yaml", "services: {}\n"),
    ],
)
def test_import_does_not_write_into_another_file_that_reads_as_yaml(paceline, name, text):
    (paceline.folder / "hostfile").write_text("attic slots=1\n")
    path = paceline.folder / name
    path.write_text(text)
    assert "--force" in paceline("import", "hostfile", "-o", path, status=2).stderr
    assert path.read_text() == text
