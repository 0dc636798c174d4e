"""Tests the artifacts that a run publishes: their precisions, formats, chunks and lineage, and starting from one."""

import hashlib
import io
import json
import zipfile

import pytest
import torch
from safetensors.torch import load, load_file, save_file

from support import idx, models
from support.command_line import run_file
from support.python_runs import InOneProcess, workload_file
from support.reference import assert_same_weights, tensors

pytestmark = pytest.mark.forked_ranks


def descriptors(run):
    return [json.loads(path.read_text()) for path in sorted(run.path.glob("artifacts/step-*.json"))]


def join_chunks(run, descriptor):
    chunks = [(run.path / "artifacts/chunks" / name).read_bytes() for name in descriptor["chunks"]]
    assert [hashlib.sha256(chunk).hexdigest() for chunk in chunks] == descriptor["chunks"]
    assert {len(chunk) for chunk in chunks[:-1]} <= {descriptor["chunk_size"]}
    whole = b"".join(chunks)
    assert len(whole) == descriptor["size"]
    assert hashlib.sha256(whole).hexdigest() == descriptor["sha256"]
    return whole


def load_weights(data, record_format):
    if record_format == "safetensors":
        return load(data)
    assert zipfile.ZipFile(io.BytesIO(data)).testzip() is None
    return torch.load(io.BytesIO(data), weights_only=True)


def test_each_precision_is_really_converted_and_keeps_the_accuracy(paceline):
    layers = [*models.MLP[:2], {"type": "batch_norm"}, *models.MLP[2:]]
    settings = run_file(idx.FASHION, layers, 1, steps=300, batch_size=64)
    run = paceline.train(settings)
    exact = run.weights()
    accuracy = run.status()["metrics"]["val_accuracy"]
    inputs, labels = tensors(idx.FASHION, "t10k", layers)
    model = models.sequential(layers, inputs[:2]).eval()
    save_file(exact, paceline.folder / "start.safetensors")
    cases = [
        ("fp32", "torch", torch.float32),
        ("fp16", "safetensors", torch.half),
        ("bf16", "torch", torch.bfloat16),
        ("int8", "torch", torch.int8),
    ]
    for precision, record_format, dtype in cases:
        settings["workload"].update(artifact_precision=precision, artifact_record_format=record_format)
        settings["training"].update(steps=1, lr=0, eval_every=0, init_from="start.safetensors")
        other = paceline.train(settings)
        [descriptor] = descriptors(other)
        stored = load_weights(join_chunks(other, descriptor), record_format)["1.weight"]
        assert stored.dtype == dtype
        assert descriptor["parent"]["file"] == str(paceline.folder / "start.safetensors")
        paceline("export", other.path, "--as", "model", "-o", "weights")
        exported = load_weights((paceline.folder / "weights").read_bytes(), record_format)
        if dtype == torch.int8:
            scale = exact["1.weight"].abs().amax(1, keepdim=True) / 127
            assert ((exported["1.weight"] - exact["1.weight"]).abs() <= 0.5001 * scale).all()
        else:
            assert exported["1.weight"].equal(exact["1.weight"].to(dtype))
        model.load_state_dict(exported)
        assert (model(inputs).argmax(1) == labels).float().mean().item() == pytest.approx(accuracy, abs=0.005)
        assert load_file(other.checkpoints()[-1])["model/1.weight"].equal(exact["1.weight"])


def test_lineage_shared_chunks_pruning_and_damage(paceline):
    settings = workload_file(
        paceline, "Tokens", {"type": "bfloat16"}, 1, steps=8, checkpoint_every_steps=2, keep_checkpoints=2
    )
    identity = {"workload_id": "tokens-1", "workload_name": "Tokens"}
    settings["workload"].update(artifact_chunking={"chunk_size_bytes": 256 * 64}, supported_workload=identity)
    settings["training"]["lr"] = 0
    run = paceline.train(settings)
    before, last = descriptors(run)
    assert (last["step"], last["parent"]) == (8, {"step": 6, "sha256": before["sha256"]})
    assert last["metadata"]["workload_id"] == "tokens-1"
    assert last["model_schema_hash"] == run.status()["model_schema_hash"]
    assert {path.name for path in (run.path / "artifacts/chunks").iterdir()} == {*before["chunks"], *last["chunks"]}
    # Nothing was learnt, so only the header differs.
    assert before["chunks"][1:] == last["chunks"][1:]
    assert [entry["run"] for entry in json.loads(paceline("list", "--json", "--workload", "tokens-1").stdout)] == [
        "run0"
    ]

    paceline("export", run.path, "--as", "model", "-o", "weights.pt")
    model = InOneProcess("Tokens", {"type": "bfloat16"}).model
    expected = {name: value.clone() for name, value in model.state_dict().items()}
    model.load_state_dict(torch.load(paceline.folder / "weights.pt", weights_only=True, mmap=True))
    assert_same_weights(model.state_dict(), expected, 0)

    (run.path / "artifacts/chunks" / last["chunks"][0]).write_bytes(b"damaged")
    result = paceline("export", run.path, "--as", "model", "-o", "weights.pt")
    assert last["chunks"][0] in result.stderr
    assert "step 8" in result.stdout
    for path in run.checkpoints():
        path.unlink()
    assert "step 6" in paceline("export", run.path, "--as", "model", "-o", "weights.pt").stdout


def test_a_wrong_schema_is_refused_with_the_tensors_that_differ(paceline, fashion):
    first = paceline.train(run_file(fashion, ranks=1, steps=1))
    paceline("export", first.path, "--as", "model", "-o", "first.pt")
    known = f"workload.model_schema_hash={first.status()['model_schema_hash'].upper()}"
    again = paceline.train(run_file(fashion, steps=1, lr=0, init_from="first.pt"), "--set", known)
    assert_same_weights(again.weights(), first.weights(), 0)

    other = run_file(fashion, [*models.SMALL[:-1], models.linear(11, bias=False)], 1)
    stderr = paceline.train(other, "--set", known, status=1).output.stderr
    assert "3.bias absent -> [10] F32; 3.weight [11,32] F32 -> [10,32] F32" in stderr
    stderr = paceline.train(other, "--set", "training.init_from=first.pt", status=1).output.stderr
    assert "3.bias [10] F32 -> absent; 3.weight [10,32] F32 -> [11,32] F32" in stderr
    stderr = paceline.train(other, "--set", "training.init_from=run0.yaml", status=1).output.stderr
    assert "not a whole safetensors" in stderr
