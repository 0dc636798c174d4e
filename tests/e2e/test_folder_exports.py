"""Tests `export --as hf` with a Python workload's own export(). test_pretrained_models.py exports fine-tunes."""

import json
import shutil
import signal
import subprocess

import pytest
import torch
from safetensors.torch import load_file

from support.command_line import Paceline, cpu_ranks, run_file, wait_for
from support.python_runs import project, script_file, workload_file
from support.wheels import offer_tiny_package

pytestmark = pytest.mark.xdist_group("folder_exports")

KINDS = ("bias", "weight")
WORDS = "ahoy matey yo ho rum"


def exporting_file(paceline, ranks, **training):
    data = project(paceline) / "data"
    data.mkdir()
    (data / "words.txt").write_text(WORDS)
    settings = workload_file(paceline, "exporting:Exporting", {"scale": 2}, ranks, **training)
    settings["workload"].update(dataset={"root": str(data)}, artifact_precision="int8")
    settings["workload"]["runtime"]["env"] = {"GREETING": "hello $RANK"}
    return settings


def only_box(sshd):
    sshd.preinstall()
    cluster = sshd.cluster(remote_first=True)
    return {**cluster, "hosts": cluster["hosts"][:1]}


def export(run, folder, *flags, status=0):
    return run.paceline("export", run.path, "--as", "hf", "-o", folder, *flags, status=status)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_is_export_of(folder, checkpoint):
    saved = load_file(checkpoint)
    weights = torch.load(folder / "weights.pt")
    assert len(weights) == 4
    for name, tensor in weights.items():
        assert torch.equal(tensor, saved[f"model/{name}"])
    facts = json.loads((folder / "more/facts.json").read_text())
    assert facts == {"config": {"scale": 2}, "greeting": "hello 0", "training": False}
    assert (folder / "words.txt").read_text() == WORDS
    assert not (folder / "words.txt").is_symlink()


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    paceline = Paceline(tmp_path_factory.mktemp("folder_exports"))
    try:
        yield paceline.train(exporting_file(paceline, 1, epochs=2))
    finally:
        paceline.close()


@pytest.fixture
def run(finished_run, monkeypatch):
    monkeypatch.setattr(finished_run.paceline, "env", dict(finished_run.paceline.env))
    return finished_run


def test_the_runs_code_exports_the_unrounded_weights_of_the_chosen_step(run, tmp_path):
    (project(run.paceline) / "exporting.py").write_text("raise SystemExit('The project has moved on')")
    written_by_run = contents(run.path / "work")
    first, last = run.checkpoints()
    assert "of step 18" in export(run, tmp_path / "new/last").stdout
    assert_is_export_of(tmp_path / "new/last", last)
    export(run, tmp_path / "first", "--checkpoint", 9)
    assert_is_export_of(tmp_path / "first", first)
    assert contents(run.path / "work") == written_by_run
    assert sorted(path.name for path in tmp_path.iterdir()) == ["first", "new"]
    assert list((run.paceline.data / "exports").iterdir()) == []


def test_only_an_earlier_exports_files_are_replaced(run, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "notes.txt").write_text("mine")
    assert "holds files that no export wrote" in export(run, folder, status=2).stderr
    assert "is a file" in export(run, folder / "notes.txt", "--force", status=2).stderr
    export(run, folder, "--force")

    run.paceline.env["EXPORT_NAME"] = "renamed.json"
    export(run, folder)
    expected = {"notes.txt", "weights.pt", "words.txt", "more/renamed.json", ".paceline-export.json"}
    assert set(contents(folder)) == expected

    del run.paceline.env["EXPORT_NAME"]
    (folder / "more/facts.json").write_text("mine too")
    before = contents(folder)
    assert "more/facts.json in" in export(run, folder, status=2).stderr
    assert contents(folder) == before
    (folder / "words.txt").write_text("edited")
    assert "words.txt in" in export(run, folder, status=2).stderr
    assert (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("fault", "text"),
    [("error", "ValueError: no such format (exporting.py, line 31, in export)"), ("nothing", "wrote no file")],
)
def test_a_failed_export_leaves_nothing(run, tmp_path, fault, text):
    run.paceline.env["EXPORT_FAULT"] = fault
    assert text in export(run, tmp_path / "out", status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_cancelled_export_leaves_nothing(run, tmp_path):
    paceline = run.paceline
    command = [paceline.program, "export", run.path, "--as", "hf", "-o", tmp_path / "out"]
    with subprocess.Popen(command, env={**paceline.env, "EXPORT_FAULT": "hang"}) as process:
        wait_for(lambda: (paceline.folder / "home/exporting").exists() or process.poll() is not None)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert list(tmp_path.iterdir()) == []
    assert list((paceline.data / "exports").iterdir()) == []


def test_options_and_places_that_make_no_sense_are_refused(run, tmp_path):
    assert "--merge is for the adapter" in export(run, tmp_path / "out", "--merge", status=2).stderr
    assert "A range of steps" in export(run, tmp_path / "out", "--steps", "1-5", status=2).stderr
    for place in ("checkpoints", "work/out"):
        assert "among a run's own files" in export(run, run.path / place, "--force", status=2).stderr
    refused = run.paceline("export", run.path, "--as", "model", "-o", tmp_path / "out.pt", "--merge", status=2)
    assert "--merge goes only with --as hf" in refused.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_runs_without_an_export_method_say_what_to_do(paceline, fashion):
    assert "with --as model" in export(paceline.train(run_file(fashion, ranks=1, steps=1)), "out", status=2).stderr
    script = paceline.train(script_file(paceline, ranks=1))
    assert "A script saves its weights itself" in export(script, "out", status=2).stderr

    run = paceline.train(workload_file(paceline, "Plain", ranks=cpu_ranks(1), steps=2))
    assert "has no method export(model, folder)" in export(run, "out", status=2).stderr
    with (project(paceline) / "workloads.py").open("a") as code:
        code.write("Plain.export = lambda self, model, folder: (folder / 'done').touch()\n")
    assert "your project's present code was used" in export(run, "out").stderr
    assert (paceline.folder / "out/done").exists()


@pytest.mark.slow
def test_an_export_installs_missing_packages_only_on_request(paceline):
    settings = exporting_file(paceline, 1, steps=1)
    settings["workload"]["runtime"]["requirements"] = ["tiny"]
    settings["workload"]["runtime"]["env"].update(offer_tiny_package(paceline.folder / "wheels"))
    run = paceline.train(settings, "--install")
    shutil.rmtree(paceline.data / "requirements")
    assert "lacks these packages: tiny" in export(run, "out", status=2).stderr
    export(run, "out", "--install")
    assert_is_export_of(paceline.folder / "out", run.checkpoints()[-1])


@pytest.mark.slow
def test_a_live_run_on_an_ssh_host_is_exported_there(sshd, paceline):
    settings = exporting_file(paceline, only_box(sshd), epochs=100_000, keep_checkpoints=1000)
    run = paceline.start(settings)
    first = wait_for(run.checkpoints)[0]
    paceline.env["PACELINE_PYTHON"] = "/no/such/python"
    export(run, "out", "--checkpoint", int(first.stem.partition("-")[2]))
    assert_is_export_of(paceline.folder / "out", first)
    assert run.status()["state"] == "running"
    assert list((sshd.home / ".local/share/paceline/exports").iterdir()) == []

    paceline("stop", run.path)
    (project(paceline) / "data/words.txt").write_text("one two three four fifty")
    assert "have other names or sizes" in export(run, "out").stderr
    (project(paceline) / "data/words.txt").write_text("one two")
    assert "builds another model than the run trained" in export(run, "out", status=2).stderr
    sshd.stop()
    assert "Host box:" in export(run, "out", status=2).stderr


@pytest.mark.slow
def test_frozen_weights_of_a_remote_leader_are_stored_once_and_exported_whole(sshd, paceline):
    frozen_bytes = 4_000_000
    box = only_box(sshd)
    run = paceline.train(workload_file(paceline, "exporting:Frozen", ranks=box, epochs=2))
    [frozen] = (run.path / "checkpoints").glob("frozen-*")
    written = frozen.stat()
    paceline("resume", run.path, "--set", "training.epochs=3")
    assert run.status()["step"] == 27
    assert run.incidents() == []
    assert [path for path in run.path.rglob("*") if path.stat().st_size > frozen_bytes / 10] == [frozen]
    assert (frozen.stat().st_ino, frozen.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)
    assert written.st_size > frozen_bytes

    whole = run.weights()
    export(run, "out")
    exported = torch.load(paceline.folder / "out/weights.pt")
    assert sorted(whole) == sorted(exported) == [f"{layer}.{kind}" for layer in ("0.0", "0.2", "1") for kind in KINDS]
    assert all(torch.equal(whole[name], exported[name]) for name in whole)
    assert torch.equal(whole["0.2.weight"], load_file(frozen)["model/0.2.weight"])
    assert torch.equal(whole["1.weight"], load_file(run.checkpoints()[-1])["model/1.weight"])

    # With another seed, the model builds other frozen weights than the checkpoint has left out.
    start = {"init_from": str(run.checkpoints()[-1]), "seed": 7, "steps": 1}
    second = paceline.train(workload_file(paceline, "exporting:Frozen", ranks=box, **start))
    assert torch.equal(second.weights()["0.2.weight"], whole["0.2.weight"])
