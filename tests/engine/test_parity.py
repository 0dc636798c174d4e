"""Tests that the engine trains built-in models to the same weights as plain PyTorch in one process."""

import numpy as np
import pytest
import torch
from torch import nn, optim
from torch.nn import functional
from torch.optim import lr_scheduler

from support import idx, journals, models
from support.command_line import cpu_ranks, run_file
from support.models import FLATTEN, RELU, conv, linear, transformer_block
from support.reference import Reference, assert_same_weights, batches, tensors

pytestmark = pytest.mark.forked_ranks


def sgd(reference, lr=0.02):
    return optim.SGD(reference.model.parameters(), lr, momentum=0.9)


def train_and_compare(paceline, data, layers, ranks=2, batch=48, reference=None, **settings):
    """Trains 20 steps in the engine and in the reference, and asserts that the weights match."""
    run = paceline.train(run_file(data, layers, ranks, steps=20, global_batch_size=batch, **settings))
    reference = reference or Reference(data, layers)
    assert_same_weights(run.weights(), reference.train(sgd(reference, settings.get("lr", 0.02)), batch))
    return run, reference


@pytest.mark.parametrize("ranks", [1, 2, 3])
@pytest.mark.parametrize("layers", [models.MLP, models.CNN, models.TRANSFORMER], ids=["mlp", "cnn", "transformer"])
def test_weights_and_figures_match(paceline, fashion, layers, ranks):
    run, reference = train_and_compare(paceline, fashion, layers, ranks, lr=0.005)
    assert list(run.metric("loss").values()) == pytest.approx(reference.losses, abs=1e-4)
    assert list(run.metric("grad_norm").values()) == pytest.approx(reference.norms, rel=1e-3)
    inputs, labels = tensors(fashion, "t10k", layers)
    outputs = reference.model.eval()(inputs)
    status = run.status()
    assert status["metrics"]["val_loss"] == pytest.approx(functional.cross_entropy(outputs, labels).item(), abs=1e-4)
    assert status["metrics"]["val_accuracy"] == pytest.approx((outputs.argmax(1) == labels).double().mean().item())
    assert status["samples"] == sum(rank["samples"] for rank in status["ranks"]) == 601 + 7 * 48


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("SGD", {}),
        ("SGD", {"momentum": 0.8, "nesterov": True, "weight_decay": 0.1}),
        ("SGD", {"momentum": 0.9, "dampening": 0.5}),
        ("Adam", {"weight_decay": 0.01, "betas": (0.8, 0.9), "amsgrad": True, "eps": 1e-6}),
        ("Adam", {}),
        ("AdamW", {}),
    ],
)
def test_optimisers(paceline, fashion, kind, options):
    run = paceline.train(run_file(fashion, steps=20, batch_size=24, lr=1e-3, optimizer={"type": kind, **options}))
    reference = Reference(fashion, models.SMALL)
    expected = reference.train(getattr(optim, kind)(reference.model.parameters(), 1e-3, **options), 48)
    assert_same_weights(run.weights(), expected)


@pytest.mark.parametrize(
    ("schedule", "make_scheduler"),
    [
        ({"type": "linear"}, lambda optimizer: lr_scheduler.LinearLR(optimizer, 1, 0, 15)),
        ({"type": "cosine", "eta_min": 0.004}, lambda optimizer: lr_scheduler.CosineAnnealingLR(optimizer, 15, 0.004)),
        ({"type": "step", "step_size": 4, "gamma": 0.5}, lambda optimizer: lr_scheduler.StepLR(optimizer, 4, 0.5)),
    ],
    ids=["linear", "cosine", "step"],
)
def test_schedules_with_a_learning_rate_scaled_by_the_ranks(paceline, fashion, schedule, make_scheduler):
    scheduler = {**schedule, "warmup_steps": 5}
    run = paceline.train(run_file(fashion, steps=20, batch_size=24, scheduler=scheduler, ddp={"lr_scale_ratio": 0.5}))
    reference = Reference(fashion, models.SMALL)
    optimizer = sgd(reference, 0.03)
    phases = [lr_scheduler.LinearLR(optimizer, 1 / 5, 1, 4), make_scheduler(optimizer)]
    expected = reference.train(optimizer, 48, scheduler=lr_scheduler.SequentialLR(optimizer, phases, [5]))
    assert list(run.metric("lr").values()) == pytest.approx(reference.rates)
    assert_same_weights(run.weights(), expected)


def test_clipping_acts_on_the_averaged_gradient(paceline, fashion):
    run = paceline.train(run_file(fashion, steps=20, batch_size=24, ddp={"max_grad_norm": 1.5}))
    reference = Reference(fashion, models.SMALL)
    assert_same_weights(run.weights(), reference.train(sgd(reference), 48, clip=1.5))
    assert min(reference.norms) < 1.5 < max(reference.norms)


def test_uneven_shares_and_accumulation_chunks_change_nothing(paceline, fashion):
    cluster = cpu_ranks(3)
    cluster["hosts"][0]["max_batch_size"] = 7
    run, _ = train_and_compare(
        paceline, fashion, models.SMALL, cluster, grad_accumulation=2, ddp={"partition_ratios": [4, 1, 1]}
    )
    assert [round(rank["samples"] / 937, 2) for rank in run.status()["ranks"]] == [0.67, 0.17, 0.17]
    for rank, chunks in ((0, 5), (1, 2)):
        spans = journals.spans(run.path / f"attempts/1/rank-{rank}.journal")
        assert sum(span[:2] == ("forward", 1) for span in spans) == chunks


def test_a_last_batch_that_leaves_ranks_without_samples(paceline, fashion):
    train_and_compare(paceline, fashion, models.SMALL, ranks=3, batch=60, lr=0.005)


def test_several_buckets(paceline, fashion):
    layers = [FLATTEN, linear(600), RELU, linear(600), RELU, linear(10)]
    run, _ = train_and_compare(paceline, fashion, layers, grad_accumulation=2)
    assert journals.events(run.path / "attempts/1/rank-0.journal", "ready")[0]["buckets"] == 2


def test_layers_with_batch_statistics_on_one_rank(paceline, fashion):
    layers = [
        conv(4, padding="same", dilation=2),
        {"type": "batch_norm", "momentum": 0.2},
        {"type": "gelu"},
        conv(8, groups=2, stride=[2, 1], kernel_size=[3, 5], bias=False),
        {"type": "avg_pool", "kernel_size": 3, "stride": 2, "padding": 1},
        {"type": "batch_norm", "affine": False},
        {"type": "layer_norm", "normalized_shape": [7, 13]},
        FLATTEN,
        {"type": "batch_norm", "affine": False},
        linear(10),
    ]
    train_and_compare(paceline, fashion, layers, ranks=1, lr=0.002)


def test_residual_blocks(paceline, fashion):
    """This takes only two steps.

    Over many, rounding moves some value across a ReLU's kink, even between PyTorch's own kernels.
    """
    blocks = [{"type": "residual_block", "repeat": 2}, {"type": "residual_block", "out_channels": 12, "stride": 2}]
    layers = [conv(8, stride=3), *blocks, FLATTEN, linear(10)]
    run = paceline.train(run_file(fashion, layers, 1, steps=2, batch_size=48, lr=0.01))
    reference = Reference(fashion, layers)
    assert_same_weights(run.weights(), reference.train(sgd(reference, 0.01), 48, steps=2))


def test_branches_and_named_layers(paceline, fashion):
    class Branches(nn.Module):
        def __init__(self):
            super().__init__()
            self.stem = nn.Linear(784, 8)
            self.left = nn.Linear(8, 8)
            self.right = nn.Linear(8, 4)
            self.head = nn.Linear(12, 10)

        def forward(self, x):
            stem = self.stem(x.flatten(1))
            return self.head(torch.cat([self.left(stem) + stem, self.right(stem)], 1))

    layers = [
        FLATTEN,
        linear(8, name="stem"),
        linear(8, name="left"),
        {"type": "add", "inputs": ["left", "stem"], "name": "sum"},
        linear(4, name="right", inputs=["stem"]),
        {"type": "concat", "inputs": ["sum", "right"]},
        linear(10, name="head"),
    ]
    train_and_compare(paceline, fashion, layers, reference=Reference(fashion, layers, Branches), lr=0.005)


def test_tokens_through_a_causal_transformer(paceline, tmp_path):
    rows = (idx.read_split(idx.FASHION, "train")[0][:200, 14] // 16).astype(np.int32)
    data = idx.write_split(tmp_path / "tokens", "train", rows[:, :-1], rows[:, 1:])
    layers = [
        {"type": "embedding", "num_embeddings": 16, "embedding_dim": 16},
        {"type": "positional_embedding"},
        transformer_block(is_causal=True, norm_first=True, activation="gelu", repeat=2),
        linear(16),
    ]
    train_and_compare(paceline, data, layers)


@pytest.mark.parametrize("one_hot", [False, True])
def test_mse(paceline, fashion, tmp_path, one_hot):
    def loss(outputs, labels):
        return functional.mse_loss(outputs, functional.one_hot(labels, 10).float() if one_hot else labels[:, None])

    images = idx.read_split(fashion, "train")[0].astype(np.float32)
    data = fashion if one_hot else idx.write_split(tmp_path / "ink", "train", images, images.mean((1, 2)) / 100)
    layers = [*models.SMALL[:-1], linear(10 if one_hot else 1)]
    train_and_compare(paceline, data, layers, reference=Reference(data, layers, loss=loss), loss="mse", lr=0.002)


@pytest.mark.parametrize(("precision", "dtype"), [("bf16", torch.bfloat16), ("fp16", torch.float16)])
def test_mixed_precision_follows_autocast(paceline, fashion, precision, dtype):
    run = paceline.train(run_file(fashion, ranks=1, steps=20, batch_size=48, precision=precision))
    mixed = Reference(fashion, models.SMALL)
    full = Reference(fashion, models.SMALL)
    weights = run.weights()
    assert_same_weights(weights, mixed.train(sgd(mixed), 48, autocast=dtype))
    assert (weights["1.weight"] - full.train(sgd(full), 48)["1.weight"]).abs().max() > 2e-5


def test_fp16_skips_steps_that_overflow(paceline, fashion):
    def loss(outputs, labels):
        return functional.mse_loss(outputs, labels[:, None])

    images, labels = idx.read_split(fashion, "train")
    data = idx.write_split(paceline.folder / "large", "train", images, labels.astype(np.float32) * 10)
    layers = [FLATTEN, linear(1)]
    settings = run_file(
        data, layers, 1, loss="mse", steps=20, batch_size=48, lr=1e-4, precision="fp16", optimizer="adam"
    )
    run = paceline.train(settings)
    reference = Reference(data, layers, loss=loss)
    expected = reference.train(optim.Adam(reference.model.parameters(), 1e-4), 48, autocast=torch.float16)
    assert 3 < sum(not np.isfinite(norm) for norm in reference.norms) < 15
    assert_same_weights(run.weights(), expected)


@pytest.mark.parametrize(
    ("layers", "tolerance"),
    # The second model is too large to be compared exactly, and has several buckets.
    [(models.SMALL, 1e-3), ([models.FLATTEN, *[models.linear(900), {"type": "gelu"}] * 3, models.linear(10)], 5e-3)],
)
def test_divergence_of_the_first_step(paceline, fashion, layers, tolerance):
    run = paceline.train(run_file(fashion, layers, steps=1, global_batch_size=48, ddp={"partition_ratios": [3, 1]}))
    reference = Reference(fashion, layers)
    batch = batches(601, 48, 1)[0]
    average = reference.gradient(batch)
    expected = [
        ((reference.gradient(samples) - average).norm() / average.norm()).item() for samples in (batch[:36], batch[36:])
    ]
    assert [run.metric("divergence", rank)[1] for rank in (0, 1)] == pytest.approx(expected, rel=tolerance)
    assert run.metric("divergence")[1] == pytest.approx(max(expected), rel=tolerance)
