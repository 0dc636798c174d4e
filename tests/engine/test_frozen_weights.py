"""Tests that frozen weights are stored once for a run, or not at all, and that nothing is lost by that."""

import hashlib
import random
import shutil
import struct

import pytest
import torch

from paceline.rank.workload import frozen
from support.model_parallel import with_model_parallel
from support.projects import loops
from support.python_runs import InOneProcess, workload_file
from support.reference import assert_same_weights

pytestmark = pytest.mark.forked_ranks

FROZEN_BYTES = 2 * 256 * 256 * 4


def backbone_file(paceline, config=None, ddp=None, **training):
    pretrained = paceline.folder / "pretrained"
    pretrained.write_text("1")
    config = {"pretrained": str(pretrained), **(config or {})}
    training = {"steps": 6, "lr": 0.01, "optimizer": "sgd", "checkpoint_every_steps": 2, **training}
    return workload_file(paceline, "loops:Backbone", config, 2, ddp, **training)


def plain_weights(paceline, steps, config=None):
    (paceline.folder / "original").write_text("1")
    plain = InOneProcess("Backbone", {"pretrained": str(paceline.folder / "original"), **(config or {})}, loops)
    optimizer = torch.optim.SGD(plain.model.parameters(), 0.01)
    try:
        return plain.train(optimizer, steps, before_step=lambda step: setattr(loops.paceline, "_step", step))
    finally:
        loops.paceline._step = 0


def stored_bytes(run):
    files = [path for folder in ("checkpoints", "artifacts") for path in (run.path / folder).rglob("*")]
    return sum(path.stat().st_size for path in files if path.is_file())


def exported(paceline, run, *flags):
    path = paceline.folder / "exported.pt"
    paceline("export", run.path, "--as", "model", "-o", path, *flags)
    return torch.load(path)


def frozen_files(run):
    return list(run.path.glob("checkpoints/frozen-*"))


def test_the_checksum_is_the_one_that_the_manual_specifies():
    tensor = torch.arange(300_001, dtype=torch.int16)
    data = tensor.numpy().tobytes() * 2
    keys = struct.unpack("<262144q", hashlib.shake_256(b"paceline").digest(8 << 18))
    words = struct.unpack(f"<{len(data) // 4}i", data)
    sums = [sum(map(int.__mul__, words[start:], keys)) for start in (0, 1 << 18)]
    text = " ".join(str((total + 2**63) % 2**64 - 2**63) for total in sums)
    assert frozen.checksum(torch.cat([tensor, tensor])) == hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float64, torch.int8, torch.bool])
def test_the_checksum_sees_any_change_and_no_layout(dtype):
    draws = random.Random(1)
    for _ in range(30):
        shape = (draws.randint(2, 9), draws.randint(1, 9))
        tensor = torch.tensor([draws.randint(0, 1) for _ in range(shape[0] * shape[1] + 1)]).to(dtype)[1:].view(shape)
        assert (
            frozen.checksum(tensor) == frozen.checksum(tensor.t().contiguous().t()) == frozen.checksum(tensor.clone())
        )
        flipped = tensor.flip(0)
        for view in (tensor[:, 0], tensor[:1, 0].expand(5), tensor[1:2, 0], tensor[1, 0]):
            assert frozen.checksum(view) == frozen.checksum(torch.tensor(view.tolist(), dtype=dtype))
        assert (frozen.checksum(flipped) == frozen.checksum(tensor)) == flipped.equal(tensor)


@pytest.mark.parametrize("stages", [None, 2])
def test_they_are_stored_once_and_outlive_the_pretrained_model(paceline, stages):
    settings = backbone_file(paceline)
    run = paceline.train(with_model_parallel(settings, stages=stages) if stages else settings)
    (paceline.folder / "pretrained").write_text("2")
    paceline("resume", run.path, "--set", "training.steps=10")
    assert len(frozen_files(run)) == 1
    assert len(run.checkpoints()) >= 3
    assert FROZEN_BYTES < stored_bytes(run) < 1.5 * FROZEN_BYTES
    assert_same_weights(exported(paceline, run), plain_weights(paceline, 10))


def test_a_run_goes_on_from_an_artifact_and_another_from_a_checkpoint(paceline):
    settings = backbone_file(paceline)
    run = paceline.train(settings)
    (paceline.folder / "pretrained").write_text("2")
    settings["training"].update(init_from=str(run.checkpoints()[-1]), lr=0)
    assert_same_weights(exported(paceline, paceline.train(settings)), plain_weights(paceline, 6))
    for checkpoint in run.checkpoints():
        checkpoint.unlink()
    paceline("resume", run.path, "--set", "training.steps=8")
    assert_same_weights(exported(paceline, run), plain_weights(paceline, 8))
    assert len(frozen_files(run)) == 1


@pytest.mark.parametrize("mode", ["store", "rebuild"])
def test_one_that_is_unfrozen_or_changed_by_hand_is_saved(paceline, mode):
    config = {"unfreeze_from": 5, "sort_from": 3}
    run = paceline.train(backbone_file(paceline, config, frozen_weights=mode))
    paceline("resume", run.path, "--set", "training.steps=8")
    expected = plain_weights(paceline, 8, config)
    if mode == "rebuild":
        del expected["1.bias"]
    assert_same_weights(exported(paceline, run), expected)


@pytest.mark.parametrize("policy", ["sync", "cadence"])
def test_rebuilt_ones_are_not_stored_but_confirmed(paceline, policy):
    settings = backbone_file(paceline, ddp={"policy": policy, "anchor": 1} if policy != "sync" else None)
    settings["training"]["frozen_weights"] = "rebuild"
    run = paceline.train(settings)
    assert stored_bytes(run) < FROZEN_BYTES / 2
    result = paceline("export", run.path, "--as", "model", "-o", paceline.folder / "trained.pt")
    assert "load the file with strict=False" in result.stderr
    assert sorted(torch.load(paceline.folder / "trained.pt")) == ["0.bias", "0.weight", "3.bias", "3.weight"]

    (paceline.folder / "pretrained").write_text("2")
    paceline("resume", run.path, "--set", "training.steps=8", status=1)
    assert "The frozen weight 1.weight is not the one" in run.status()["incidents"][-1]["message"]
    settings["training"]["init_from"] = str(paceline.folder / "trained.pt")
    assert "The frozen weight 1.weight" in paceline.train(settings, status=1).status()["incidents"][-1]["message"]

    (paceline.folder / "pretrained").write_text("1")
    paceline.train(settings)
    paceline("resume", run.path, "--set", "training.steps=8", "--set", "training.frozen_weights=store")
    if policy == "sync":
        assert_same_weights(exported(paceline, run), plain_weights(paceline, 8))
    assert len(frozen_files(run)) == 1


def test_a_lost_file_is_named_and_a_resume_writes_it_again(paceline):
    run = paceline.train(backbone_file(paceline))
    (file,) = frozen_files(run)
    shutil.move(file, paceline.folder)
    assert file.name in paceline("export", run.path, "--as", "model", "-o", paceline.folder / "x.pt", status=2).stderr
    paceline("resume", run.path, "--set", "training.steps=8")
    assert frozen_files(run) == [file]
