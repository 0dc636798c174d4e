"""Tests the arithmetic of Local SGD (`cadence` and `async`), compression and balanced `sync` against plain PyTorch."""

from functools import partial

import pytest
import torch
from safetensors.torch import load_file
from torch import optim

from support import idx, models
from support.command_line import run_file
from support.local_sgd_reference import LocalSgdReference
from support.models import FLATTEN, SMOOTH, linear
from support.reference import Reference, assert_same_weights, batches, distance

pytestmark = pytest.mark.forked_ranks

WITH_BATCH_NORM = [FLATTEN, linear(32), {"type": "batch_norm"}, {"type": "gelu"}, linear(10)]
SGD = partial(optim.SGD, lr=0.02, momentum=0.9)
FIXED_ROUNDS = {"anchor": 2, "max_anchor": 2, "partition_ratios": [2, 1], "divergence_threshold": 9}
both_policies = pytest.mark.parametrize("policy", ["cadence", "async"])


def test_cadence_with_one_batch_per_round_equals_sync(paceline, fashion):
    settings = {"ranks": 3, "steps": 20, "global_batch_size": 47, "optimizer": "sgd", "lr": 0.05}
    settings["scheduler"] = {"type": "cosine", "warmup_steps": 3}
    sync = paceline.train(run_file(fashion, **settings))
    ddp = {"mode": "cpu-cadence", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0}
    cadence = paceline.train(run_file(fashion, ddp=ddp, **settings))
    assert_same_weights(cadence.weights(), sync.weights(), 1e-6)
    for metric in ("loss", "lr", "val_loss"):
        assert cadence.metric(metric) == pytest.approx(sync.metric(metric), abs=1e-5)


@both_policies
def test_weights_buffers_and_divergence_with_self_tuning_rounds(paceline, fashion, policy):
    ddp = {"policy": policy, "max_anchor": 3, "speed_hint": {"slow_rank": 1, "ratio": 2}}
    run = paceline.train(run_file(fashion, WITH_BATCH_NORM, 3, ddp, epochs=2, batch_size=16, lr=0.005))
    reference = LocalSgdReference(fashion, WITH_BATCH_NORM)
    assert_same_weights(run.weights(), reference.replay(run, partial(SGD, lr=0.005)), 5e-5)
    assert [run.values("batches", rank)[0] for rank in range(3)] == [6, 3, 6]
    for rank in range(3):
        assert run.values("divergence", rank) == pytest.approx([row[rank] for row in reference.divergences], rel=1e-3)
    assert run.values("divergence") == pytest.approx([max(row) for row in reference.divergences], rel=1e-3)
    status = run.status()
    assert status["step"] == 26
    assert status["samples"] == 1202
    assert sum(rank["samples"] for rank in status["ranks"]) == 1202

    # The ranks compare their weights before saving, and would have recorded a note of any difference.
    assert not any(run.events("note", rank) for rank in range(3))
    saved = load_file(run.checkpoints()[-1])
    for name in ("2.running_mean", "2.running_var", "2.num_batches_tracked"):
        assert all(saved[f"replica/{rank}/buffer/{name}"].equal(saved[f"model/{name}"]) for rank in range(3))


@both_policies
@pytest.mark.parametrize(
    ("outer", "options"),
    [
        ({"type": "slowmo", "lr": 0.9}, {"lr": 0.9, "momentum": 0.5}),
        ("diloco", {"lr": 0.7, "momentum": 0.9, "nesterov": True}),
    ],
    ids=["slowmo", "diloco"],
)
def test_outer_optimisers(paceline, fashion, policy, outer, options):
    ddp = {"policy": policy, "outer": outer, **FIXED_ROUNDS}
    run = paceline.train(run_file(fashion, SMOOTH, ddp=ddp, steps=20, batch_size=24, optimizer="adam", lr=3e-4))
    adam = partial(optim.Adam, lr=3e-4)
    assert_same_weights(run.weights(), LocalSgdReference(fashion, SMOOTH).replay(run, adam, outer=options))
    assert (
        run.weights()["1.weight"] - LocalSgdReference(fashion, SMOOTH).replay(run, adam)["1.weight"]
    ).abs().max() > 1e-3


def test_each_replica_clips_its_own_gradient_at_the_scaled_learning_rate(paceline, fashion):
    ddp = {"policy": "cadence", "max_grad_norm": 1.5, "lr_scale_ratio": 0.5, **FIXED_ROUNDS}
    run = paceline.train(run_file(fashion, SMOOTH, ddp=ddp, steps=20, batch_size=24, grad_accumulation=2))
    assert_same_weights(run.weights(), LocalSgdReference(fashion, SMOOTH).replay(run, partial(SGD, lr=0.03), clip=1.5))
    assert max(run.values("grad_norm")) > 1.5


@pytest.mark.parametrize(
    ("policy", "name", "dtype"), [("cadence", "bf16", torch.bfloat16), ("async", "fp16", torch.half)]
)
def test_compressed_changes(paceline, fashion, policy, name, dtype):
    ddp = {"policy": policy, "compression": name, **FIXED_ROUNDS}
    run = paceline.train(run_file(fashion, SMOOTH, ddp=ddp, steps=12, batch_size=24))
    rounded, exact = (LocalSgdReference(fashion, SMOOTH).replay(run, SGD, compression=kind) for kind in (dtype, None))
    # A value that lies between two 16-bit numbers may go either way, so the two are not the same bit for bit.
    assert distance(run.weights(), rounded) < 0.5 * distance(exact, rounded)
    assert_same_weights(run.weights(), exact, 1e-3)


@pytest.mark.parametrize(("name", "dtype"), [("bf16", torch.bfloat16), ("fp16", torch.half)])
def test_compressed_gradients_carry_their_rounding_over(paceline, fashion, name, dtype):
    ddp = {"compression": name, "partition_ratios": [3, 1]}
    run = paceline.train(run_file(fashion, SMOOTH, ddp=ddp, steps=8, global_batch_size=48, optimizer="sgd"))

    def expected(carries_residual):
        reference = Reference(fashion, SMOOTH)
        residuals = [0, 0]
        for batch in batches(601, 48, 8):
            gradients = [reference.gradient(samples) * len(samples) / 48 for samples in (batch[:36], batch[36:])]
            if carries_residual:
                gradients = [gradient + residual for gradient, residual in zip(gradients, residuals, strict=True)]
            residuals = [gradient - gradient.to(dtype) for gradient in gradients]
            weights = torch.nn.utils.parameters_to_vector(reference.model.parameters()).detach()
            weights -= 0.02 * (gradients[0].to(dtype) + gradients[1].to(dtype)).float()
            torch.nn.utils.vector_to_parameters(weights, reference.model.parameters())
        return reference.model.state_dict()

    assert distance(run.weights(), expected(True)) < 0.5 * distance(expected(False), expected(True))


@both_policies
def test_fewer_samples_than_ranks(paceline, policy):
    data = idx.fashion_part(paceline.folder / "two", 2, 0)
    run = paceline.train(run_file(data, SMOOTH, 3, {"policy": policy}, epochs=4, global_batch_size=2, lr=0.001))
    assert_same_weights(run.weights(), LocalSgdReference(data, SMOOTH).replay(run, partial(SGD, lr=0.001)))
    assert run.status()["samples"] == 8


def test_a_resumed_run_has_the_same_bits_and_opens_on_other_ranks_and_policies(paceline, fashion):
    ddp = {"policy": "cadence", "outer": "diloco", "compression": "bf16", **FIXED_ROUNDS}
    layers = [*WITH_BATCH_NORM[:-1], {"type": "dropout", "p": 0.2}, linear(10)]
    settings = {"layers": layers, "ddp": ddp, "batch_size": 24, "optimizer": "adamw", "lr": 0.001}
    uninterrupted = paceline.train(run_file(fashion, steps=20, checkpoint_every_steps=7, **settings))
    resumed = paceline.train(run_file(fashion, steps=7, checkpoint_every_steps=7, **settings))
    paceline("resume", resumed.path, "--set", "training.steps=20")
    assert_same_weights(resumed.weights(), uninterrupted.weights(), 0)

    saved = load_file(resumed.checkpoints()[-1])
    moments = [saved[f"replica/{rank}/optimizer/exp_avg/1.weight"] for rank in (0, 1)]
    assert not torch.allclose(*moments)
    torch.testing.assert_close(saved["optimizer/exp_avg/1.weight"], (2 * moments[0] + moments[1]) / 3)
    three_ranks = ["--set", "cluster.hosts[0].devices=cpu,cpu,cpu", "--set", "ddp.partition_ratios=null"]
    paceline("resume", resumed.path, "--set", "training.steps=26", "--set", "ddp.policy=async", *three_ranks)
    paceline("resume", resumed.path, "--set", "training.steps=39", "--set", "ddp.policy=sync")
    status = resumed.status()
    assert (status["samples"], status["incidents"]) == (3 * 601, [])
    # Each attempt goes on from trained weights. How much it adds depends on the ranks' timing.
    assert max(resumed.values("loss", attempt=attempt)[0] for attempt in (3, 4)) < 0.75 * resumed.values("loss")[0]
    assert status["metrics"]["val_loss"] < 0.6 * resumed.values("loss")[0]
    assert not any(resumed.events("note", rank, attempt=4) for rank in range(3))


@both_policies
def test_a_rank_that_blows_up_is_named_and_never_averaged(paceline, fashion, policy):
    # Only rank 1 takes enough steps in a round to overflow.
    ddp = {"policy": policy, "anchor": 1, "max_anchor": 1, "partition_ratios": [1, 40]}
    settings = run_file(fashion, [FLATTEN, linear(10)], ddp=ddp, loss="mse", epochs=3, batch_size=4, lr=5)
    run = paceline.train(settings, status=1)
    [incident] = [incident for incident in run.status()["incidents"] if incident["fatal"]]
    assert incident["kind"] == "not_finite"
    assert incident["rank"] == 1
    assert run.checkpoints() == []
    step = int(incident["message"].partition("at step ")[2].partition(".")[0])
    assert 2 < step < 20
    assert run.diagnosed("blow_up", "cause", "step", "setting") == ("not_finite", step, "training.lr")


def test_balanced_sync_still_equals_one_process(paceline, fashion):
    ddp = {"progressive": True, "speed_hint": {"slow_rank": 0, "ratio": 3}}
    run = paceline.train(run_file(fashion, models.SMALL, ddp=ddp, steps=20, global_batch_size=48, lr=0.005))
    reference = Reference(fashion, models.SMALL)
    assert_same_weights(run.weights(), reference.train(SGD(reference.model.parameters(), lr=0.005), 48))
    first, *later = run.values("share", 0)
    assert first == 0.25
    assert set(later) != {0.25}
