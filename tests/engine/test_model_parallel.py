"""Tests pipeline and tensor parallelism against plain PyTorch in one process."""

import json

import pytest
import torch
from safetensors.torch import load_file
from torch import nn, optim
from torch.nn import functional

from support import journals, models
from support.command_line import run_file
from support.model_parallel import model_parallel_section, with_model_parallel
from support.models import FLATTEN, linear, transformer_block
from support.projects import chains
from support.python_runs import InOneProcess, workload_file
from support.reference import Reference, assert_same_weights, tensors

pytestmark = pytest.mark.forked_ranks

GELU = {"type": "gelu"}
BLOCKS = [
    linear(32),
    {"type": "positional_embedding"},
    transformer_block(dim_feedforward=48, activation="gelu"),
    transformer_block(dim_feedforward=48, activation="gelu", norm_first=True, is_causal=True),
    FLATTEN,
    linear(24),
    GELU,
    linear(10),
]
MLP = [FLATTEN, linear(48), GELU, linear(24), {"type": "layer_norm"}, linear(10)]
CLIP = 1.0


def clipped_run_file(fashion, layers, ranks, **settings):
    """Returns settings with gradient clipping.

    With 601 samples in batches of 60, each epoch ends with a single sample.
    """
    return run_file(
        fashion, layers, ranks, {"max_grad_norm": CLIP}, **{"steps": 20, "global_batch_size": 60, **settings}
    )


def assert_matches_reference(run, fashion, layers, build=None):
    reference = Reference(fashion, layers, build)
    expected = reference.train(optim.SGD(reference.model.parameters(), 0.02, momentum=0.9), 60, clip=CLIP)
    assert max(reference.norms) > CLIP
    assert_same_weights(run.weights(), expected, 1e-5)
    assert list(run.metric("loss").values()) == pytest.approx(reference.losses, abs=1e-5)
    assert list(run.metric("grad_norm").values()) == pytest.approx(reference.norms, rel=1e-4)
    inputs, labels = tensors(fashion, "t10k", layers)
    outputs = reference.model.eval()(inputs)
    metrics = run.status()["metrics"]
    assert metrics["val_loss"] == pytest.approx(functional.cross_entropy(outputs, labels).item(), abs=1e-5)
    assert metrics["val_accuracy"] == pytest.approx((outputs.argmax(1) == labels).double().mean().item())


@pytest.mark.parametrize(
    ("schedule", "stages", "passes"),
    [
        ("gpipe", 2, "F1 F2 F3 F4 B1 B2 B3 B4"),
        ("1f1b", 2, "F1 F2 B1 F3 B2 F4 B3 B4"),
        ("interleaved", 4, "F1 F2 F1 F2 F3 B1"),
    ],
)
def test_pipeline_schedules(paceline, fashion, schedule, stages, passes):
    run = paceline.train(
        with_model_parallel(clipped_run_file(fashion, BLOCKS, 2), stages=stages, micro_batches=4, schedule=schedule)
    )
    assert_matches_reference(run, fashion, BLOCKS)
    spans = [span for span in journals.tagged_spans(run.path / "attempts/1/rank-0.journal") if span.step == 2]
    order = [f"{span.kind[0].upper()}{span.micro_batch}" for span in spans if span.kind in ("forward", "backward")]
    assert " ".join(order).startswith(passes)
    assert [span.peer for span in spans if span.kind == "transfer"] == [1] * 4 * (stages - 1)
    assert "bubble" in {span.kind for span in spans}
    ready = [run.events("ready", rank)[0] for rank in range(2)]
    assert sum(event["held_bytes"] for event in ready) == 8 * ready[0]["parameters"]
    assert len(run.status()["plan"]["stages"]) == stages


@pytest.mark.parametrize(("layers", "split"), [(BLOCKS, "auto"), (MLP, "column"), (MLP, "row")])
def test_tensor_parallel_layers(paceline, fashion, layers, split):
    run = paceline.train(with_model_parallel(clipped_run_file(fashion, layers, 2), tp=2, split=split))
    assert_matches_reference(run, fashion, layers)
    ready = run.events("ready")[0]
    assert ready["held_bytes"] < 0.53 * 8 * ready["parameters"]


def test_data_pipeline_and_tensor_parallelism_together(paceline, fashion):
    settings = with_model_parallel(
        clipped_run_file(fashion, BLOCKS, 8, grad_accumulation=2), stages=2, micro_batches=3, tp=2
    )
    settings["ddp"]["partition_ratios"] = [2, 1]
    run = paceline.train(settings)
    assert_matches_reference(run, fashion, BLOCKS)
    assert [rank["samples"] for rank in run.status()["ranks"]] == [19 * 40 + 1] * 4 + [19 * 20] * 4


class Skips(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Linear(784, 16)
        self.second = nn.Linear(16, 16)
        self.third = nn.Linear(16, 16)
        self.head = nn.Linear(32, 10)

    def forward(self, x):
        first = self.first(x.flatten(1))
        second = self.second(first)
        return self.head(torch.cat([first + self.third(functional.gelu(second)), second], 1))


def test_manual_placement_with_skips_and_a_rank_without_weights(paceline, fashion):
    layers = [FLATTEN, linear(16, name="first"), linear(16, name="second"), GELU, linear(16, name="third")]
    layers += [{"type": "add", "name": "sum", "inputs": ["first", "third"]}]
    layers += [{"type": "concat", "inputs": ["sum", "second"]}, linear(10, name="head")]
    placement = {"0": {"device": 2}, "first": {"device": 1}, "second": {"split": [0, 1]}, "3": {"device": 2}}
    placement |= {"third": {"device": 0}, "sum": "auto", "head": {"device": 1}}
    assert_matches_reference(
        paceline.train(with_model_parallel(clipped_run_file(fashion, layers, 3), placement=placement)),
        fashion,
        layers,
        Skips,
    )


def test_a_checkpoint_goes_from_layout_to_layout_and_to_an_ssh_host(paceline, fashion, sshd):
    settings = run_file(fashion, MLP, sshd.cluster(), steps=5, global_batch_size=60, optimizer="adamw", lr=0.001)
    run = paceline.train(settings)
    over_ssh = {"pipeline_config": {"stage_devices": ["box", "here"], "micro_batch_size": 16}}
    for steps, layout in ((10, over_ssh), (15, model_parallel_section(tp=2)), (20, None)):
        paceline(
            "resume", run.path, "--set", f"training.steps={steps}", "--set", f"model_parallel={json.dumps(layout)}"
        )
    reference = Reference(fashion, MLP)
    assert_same_weights(run.weights(), reference.train(optim.AdamW(reference.model.parameters(), 0.001), 60), 1e-4)
    assert list(run.metric("loss").values()) == pytest.approx(reference.losses, abs=1e-4)
    assert [stage["ranks"] for stage in run.events("planned", attempt=2)[0]["stages"]] == [[1], [0]]


def test_dropout_is_alike_on_the_ranks_of_a_layer_and_resumes_bit_for_bit(paceline, fashion):
    layers = [linear(16), transformer_block(dim_feedforward=16, dropout=0.3), {"type": "dropout"}, FLATTEN, linear(10)]
    settings = with_model_parallel(run_file(fashion, layers, steps=12, lr=0.005, precision="bf16"), tp=2)
    whole = paceline.train(settings)
    resumed = paceline.train(settings, "--set", "training.steps=5")
    paceline("resume", resumed.path, "--set", "training.steps=12")
    # A save makes the replicated weights equal. If the ranks' dropout masks differed, that would change the run.
    assert_same_weights(resumed.weights(), whole.weights(), 0)
    assert whole.status()["metrics"]["val_loss"] < whole.metric("loss")[1]


@pytest.mark.parametrize(("policy", "layout"), [("cadence", {"stages": 2}), ("async", {"tp": 2})])
def test_local_sgd_between_model_parallel_replicas(paceline, fashion, policy, layout):
    ddp = {"policy": policy, "anchor": 2, "max_anchor": 2, "partition_ratios": [2, 1], "outer": "slowmo"}
    settings = run_file(fashion, MLP, 2, ddp, steps=20, batch_size=24)
    run = paceline.train(with_model_parallel({**settings, "cluster": {"hosts": [{"devices": ["cpu"] * 4}]}}, **layout))
    whole = paceline.train(settings)
    assert run.status()["samples"] == whole.status()["samples"]
    assert load_file(run.checkpoints()[-1]).keys() == load_file(whole.checkpoints()[-1]).keys()
    if policy == "cadence":
        assert_same_weights(run.weights(), whole.weights())
    else:  # When a correction arrives is a matter of timing.
        assert run.values("correction_delay", 0) == run.values("correction_delay", 1) != []
        assert run.status()["metrics"]["val_loss"] == pytest.approx(whole.status()["metrics"]["val_loss"], rel=0.3)


def chain_file(paceline, name, config=None, ranks=2, **training):
    return workload_file(paceline, f"chains:{name}", config, ranks, **training)


def test_a_python_model_with_tied_weights_tokens_and_its_own_optimiser(paceline):
    settings = chain_file(paceline, "Language", ranks=3, steps=8, ddp={"max_grad_norm": 2})
    placement = {"2": {"stage": 0}, "3": {"stage": 1}, "4": {"stage": 1}, "6": {"stage": 2}}
    run = paceline.train(with_model_parallel(settings, micro_batches=6, placement=placement))
    other = model_parallel_section(
        placement={"0": {"device": 2}, "1": {"device": 0}, "2": {"device": 1}, "7": {"device": 2}}
    )
    paceline("resume", run.path, "--set", "training.steps=20", "--set", f"model_parallel={json.dumps(other)}")
    reference = InOneProcess("Language", module=chains)
    assert_same_weights(run.weights(), reference.train(reference.workload.optimizer(reference.model), 20, clip=2), 1e-4)
    assert list(run.metric("loss").values()) == pytest.approx(reference.losses, abs=1e-4)
    expected_values = [float(row["guessed"]) for row in reference.metrics]
    assert list(run.metric("guessed").values()) == pytest.approx(expected_values, abs=1e-6)
    expected = reference.loss_on("validation", range(chains.SAMPLES))[0].item()
    assert run.status()["metrics"]["val_loss"] == pytest.approx(expected, abs=1e-4)


def test_both_ends_of_a_python_pipeline_draw_the_same_batch_from_a_fresh_workload(paceline):
    optimizer = {"type": "sgd", "weight_decay": 1e-4}
    settings = with_model_parallel(
        chain_file(paceline, "RandomInputs", ranks=3, epochs=2, optimizer=optimizer, lr=0.1), stages=3
    )
    run = paceline.train(settings)
    assert run.status()["metrics"]["val_loss"] < 1e-6
    # It is the mean of 1 to 6, as there are six micro-batches. None has a single sample.
    assert run.metric("calls")[1] == pytest.approx(3.5)
    assert run.weights()["0.weight"] == 1  # No gradient reaches it, so it doesn't decay.


@pytest.mark.parametrize(
    ("name", "fault", "expected_text"),
    [
        ("Language", "penalty", "The loss depends on 2.weight by another way"),
        ("Language", "ragged", "pad all batches to one length"),
        ("RandomInputs", "generator", "another input on the last stage"),
    ],
)
def test_what_cannot_be_pipelined_says_why(paceline, name, fault, expected_text):
    settings = with_model_parallel(chain_file(paceline, name, {"fault": fault}), stages=2, micro_batches=6)
    assert expected_text in paceline.train(settings, status=1).output.stderr


def test_plans_with_and_without_measuring(paceline, fashion):
    path, _ = paceline.write(
        with_model_parallel(run_file(fashion, models.TRANSFORMER, 8), stages=2, tp=2, micro_batches=4)
    )
    plan = json.loads(paceline("plan", path, "--json").stdout)
    assert plan["measured"] is False
    assert plan["predicted_step_seconds"] is None
    assert len(plan["partitions"]) == 8
    assert plan["predicted_idle_share"] == pytest.approx(1 / 5, abs=0.02)
    queues = [entry["ops"] for entry in plan["comm_schedule"]]
    # Carry the schedule out. If it could deadlock, no operation would be ready at some point, and next() would fail.
    while any(queues):
        heads = {rank: ops[0] for rank, ops in enumerate(queues) if ops}
        participants = {rank: sorted(op.get("group") or [rank, op["peer"]]) for rank, op in heads.items()}
        next_ranks = next(
            ranks for ranks in participants.values() if all(participants.get(rank) == ranks for rank in ranks)
        )
        ops = [queues[rank].pop(0) for rank in next_ranks]
        assert all((op["tensor"], op["shape"]) == (ops[0]["tensor"], ops[0]["shape"]) for op in ops)
        assert "group" in ops[0] or {op["op"] for op in ops} == {"send", "receive"}
    assert "2 replicas of 4 ranks · 2 stages · 4 micro-batches of 8" in paceline("plan", path).stdout

    path, _ = paceline.write(with_model_parallel(chain_file(paceline, "Language"), stages=2))
    plan = json.loads(paceline("plan", path, "--json").stdout)
    assert [node["name"] for node in plan["device_mapping"]["nodes"]] == ["0", "1", "2", "3", "4+5", "6", "7"]
    assert plan["predicted_samples_per_second"] == pytest.approx(12 / plan["predicted_step_seconds"])
    assert (
        json.loads(paceline("check", path, "--json").stdout)["predictions"]["model_parallel"]["samples_per_second"] > 0
    )
