"""The mathematics of `cadence` and `async`, against plain PyTorch."""

from functools import partial

import pytest
import torch
from safetensors.torch import load_file
from torch import optim

from support import idx, models
from support.command_line import run_file
from support.local_training import LocalTraining
from support.models import FLATTEN, SMOOTH, linear
from support.reference import Reference, assert_same_weights, batches, distance

NORMED = [FLATTEN, linear(32), {"type": "batch_norm"}, {"type": "gelu"}, linear(10)]
SGD = partial(optim.SGD, lr=0.02, momentum=0.9)
FIXED = {"anchor": 2, "max_anchor": 2, "partition_ratios": [2, 1], "divergence_threshold": 9}
both_policies = pytest.mark.parametrize("policy", ["cadence", "async"])


def test_cadence_with_a_batch_a_window_is_sync(paceline, fashion):
    settings = {"ranks": 3, "steps": 20, "global_batch_size": 47, "optimizer": "sgd", "lr": 0.05}
    settings["scheduler"] = {"type": "cosine", "warmup_steps": 3}
    sync = paceline.train(run_file(fashion, **settings))
    ddp = {"mode": "cpu-cadence", "anchor": 1, "max_anchor": 1, "max_batch_diff": 0}
    cadence = paceline.train(run_file(fashion, ddp=ddp, **settings))
    assert_same_weights(cadence.weights(), sync.weights(), 1e-6)
    for metric in ("loss", "lr", "val_loss"):
        assert cadence.metric(metric) == pytest.approx(sync.metric(metric), abs=1e-5)


@both_policies
def test_weights_statistics_and_divergence_of_windows_that_tune_themselves(paceline, fashion, policy):
    ddp = {"policy": policy, "max_anchor": 3, "speed_hint": {"slow_rank": 1, "ratio": 2}}
    run = paceline.train(run_file(fashion, NORMED, 3, ddp, epochs=2, batch_size=16, lr=0.005))
    reference = LocalTraining(fashion, NORMED)
    assert_same_weights(run.weights(), reference.replay(run, partial(SGD, lr=0.005)), 5e-5)
    assert [run.values("batches", rank)[0] for rank in range(3)] == [6, 3, 6]
    for rank in range(3):
        assert run.values("divergence", rank) == pytest.approx([row[rank] for row in reference.divergences], rel=1e-3)
    assert run.values("divergence") == pytest.approx([max(row) for row in reference.divergences], rel=1e-3)
    status = run.status()
    assert (status["step"], status["samples"], sum(rank["samples"] for rank in status["ranks"])) == (26, 1202, 1202)

    # The ranks compare their weights before saving, and would have said so.
    assert not any(run.events("note", rank) for rank in range(3))
    saved = load_file(run.checkpoints()[-1])
    for name in ("2.running_mean", "2.running_var", "2.num_batches_tracked"):
        assert all(saved[f"replica/{rank}/buffer/{name}"].equal(saved[f"model/{name}"]) for rank in range(3))


@both_policies
@pytest.mark.parametrize(
    ("given", "options"),
    [
        ({"type": "slowmo", "lr": 0.9}, {"lr": 0.9, "momentum": 0.5}),
        ("diloco", {"lr": 0.7, "momentum": 0.9, "nesterov": True}),
    ],
    ids=["slowmo", "diloco"],
)
def test_outer_optimisers(paceline, fashion, policy, given, options):
    ddp = {"policy": policy, "outer": given, **FIXED}
    run = paceline.train(run_file(fashion, SMOOTH, ddp=ddp, steps=20, batch_size=24, optimizer="adam", lr=3e-4))
    adam = partial(optim.Adam, lr=3e-4)
    assert_same_weights(run.weights(), LocalTraining(fashion, SMOOTH).replay(run, adam, outer=options))
    assert (run.weights()["1.weight"] - LocalTraining(fashion, SMOOTH).replay(run, adam)["1.weight"]).abs().max() > 1e-3


def test_each_replica_clips_its_own_gradient_at_the_scaled_rate(paceline, fashion):
    ddp = {"policy": "cadence", "max_grad_norm": 1.5, "lr_scale_ratio": 0.5, **FIXED}
    run = paceline.train(run_file(fashion, SMOOTH, ddp=ddp, steps=20, batch_size=24, grad_accumulation=2))
    assert_same_weights(run.weights(), LocalTraining(fashion, SMOOTH).replay(run, partial(SGD, lr=0.03), clip=1.5))
    assert max(run.values("grad_norm")) > 1.5


@pytest.mark.parametrize(
    ("policy", "name", "wire"), [("cadence", "bf16", torch.bfloat16), ("async", "fp16", torch.half)]
)
def test_compressed_changes(paceline, fashion, policy, name, wire):
    ddp = {"policy": policy, "compression": name, **FIXED}
    run = paceline.train(run_file(fashion, SMOOTH, ddp=ddp, steps=12, batch_size=24))
    rounded, exact = (LocalTraining(fashion, SMOOTH).replay(run, SGD, wire=kind) for kind in (wire, None))
    # A value that lies between two 16-bit numbers may go either way, so the two are not the same bit for bit.
    assert distance(run.weights(), rounded) < 0.5 * distance(exact, rounded)
    assert_same_weights(run.weights(), exact, 1e-3)


@pytest.mark.parametrize(("name", "wire"), [("bf16", torch.bfloat16), ("fp16", torch.half)])
def test_compressed_gradients_carry_their_rounding_over(paceline, fashion, name, wire):
    ddp = {"compression": name, "partition_ratios": [3, 1]}
    run = paceline.train(run_file(fashion, SMOOTH, ddp=ddp, steps=8, global_batch_size=48, optimizer="sgd"))

    def expected(carried):
        reference, owed = Reference(fashion, SMOOTH), [0, 0]
        for batch in batches(601, 48, 8):
            wanted = [reference.gradient(own) * len(own) / 48 for own in (batch[:36], batch[36:])]
            wanted = [own + rest * carried for own, rest in zip(wanted, owed, strict=True)]
            owed = [own - own.to(wire) for own in wanted]
            weights = torch.nn.utils.parameters_to_vector(reference.model.parameters()).detach()
            weights -= 0.02 * (wanted[0].to(wire) + wanted[1].to(wire)).float()
            torch.nn.utils.vector_to_parameters(weights, reference.model.parameters())
        return reference.model.state_dict()

    assert distance(run.weights(), expected(True)) < 0.5 * distance(expected(False), expected(True))


@both_policies
def test_fewer_samples_than_ranks(paceline, policy):
    data = idx.fashion_part(paceline.folder / "two", 2, 0)
    run = paceline.train(run_file(data, SMOOTH, 3, {"policy": policy}, epochs=4, global_batch_size=2, lr=0.001))
    assert_same_weights(run.weights(), LocalTraining(data, SMOOTH).replay(run, partial(SGD, lr=0.001)))
    assert run.status()["samples"] == 8


def test_a_resumed_run_has_the_same_bits_and_opens_on_other_ranks_and_policies(paceline, fashion):
    ddp = {"policy": "cadence", "outer": "diloco", "compression": "bf16", **FIXED}
    layers = [*NORMED[:-1], {"type": "dropout", "p": 0.2}, linear(10)]
    settings = {"layers": layers, "ddp": ddp, "batch_size": 24, "optimizer": "adamw", "lr": 0.001}
    unbroken = paceline.train(run_file(fashion, steps=20, checkpoint_every_steps=7, **settings))
    broken = paceline.train(run_file(fashion, steps=7, checkpoint_every_steps=7, **settings))
    paceline("resume", broken.path, "--set", "training.steps=20")
    assert_same_weights(broken.weights(), unbroken.weights(), 0)

    saved = load_file(broken.checkpoints()[-1])
    own = [saved[f"replica/{rank}/optimizer/exp_avg/1.weight"] for rank in (0, 1)]
    assert not torch.allclose(*own)
    torch.testing.assert_close(saved["optimizer/exp_avg/1.weight"], (2 * own[0] + own[1]) / 3)
    three = ["--set", "cluster.hosts[0].devices=cpu,cpu,cpu", "--set", "ddp.partition_ratios=null"]
    paceline("resume", broken.path, "--set", "training.steps=26", "--set", "ddp.policy=async", *three)
    paceline("resume", broken.path, "--set", "training.steps=39", "--set", "ddp.policy=sync")
    status = broken.status()
    assert (status["samples"], status["incidents"]) == (3 * 601, [])
    # Each attempt goes on from trained weights. How much it adds depends on the ranks' timing.
    assert max(broken.values("loss", attempt=attempt)[0] for attempt in (3, 4)) < 0.75 * broken.values("loss")[0]
    assert status["metrics"]["val_loss"] < 0.6 * broken.values("loss")[0]
    assert not any(broken.events("note", rank, attempt=4) for rank in range(3))


@both_policies
def test_a_rank_that_blows_up_is_named_and_never_averaged(paceline, fashion, policy):
    # Only rank 1 does enough steps in a window to overflow.
    ddp = {"policy": policy, "anchor": 1, "max_anchor": 1, "partition_ratios": [1, 40]}
    settings = run_file(fashion, [FLATTEN, linear(10)], ddp=ddp, loss="mse", epochs=3, batch_size=4, lr=5)
    run = paceline.train(settings, status=1)
    [incident] = [incident for incident in run.status()["incidents"] if incident["fatal"]]
    assert (incident["kind"], incident["rank"], run.checkpoints()) == ("not_finite", 1, [])
    step = int(incident["message"].partition("at step ")[2].partition(".")[0])
    assert 2 < step < 20
    assert run.diagnosed("blow_up", "cause", "step", "setting") == ("not_finite", step, "training.lr")


def test_balanced_sync_is_still_one_process(paceline, fashion):
    ddp = {"progressive": True, "speed_hint": {"slow_rank": 0, "ratio": 3}}
    run = paceline.train(run_file(fashion, models.SMALL, ddp=ddp, steps=20, global_batch_size=48, lr=0.005))
    reference = Reference(fashion, models.SMALL)
    assert_same_weights(run.weights(), reference.train(SGD(reference.model.parameters(), lr=0.005), 48))
    first, *later = run.values("share", 0)
    assert first == 0.25
    assert set(later) != {0.25}
