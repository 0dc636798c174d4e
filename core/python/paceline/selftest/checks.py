"""The self-test's checks. Each raises if it fails, and otherwise returns a sentence with what it has measured."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from paceline.selftest import workloads
from paceline.selftest.bench import SGD, TRAINING, Bench, Ranks, python_workload, two_rank_plan
from paceline.selftest.launch import CheckFailed, Launch

STEPS = 12
BATCH = 48
SETTINGS: dict[str, Any] = {"steps": STEPS, "batch": BATCH, "shuffle": False, "tf32": False}
# These are the smallest and the largest error for each precision, as a share of how far training has moved the weights.
# An error below the smallest would mean that the precision wasn't used.
ERRORS = {"fp32": (0, 1e-4), "bf16": (5e-4, 5e-2), "fp16": (5e-5, 1e-2)}
FIRST_BF16_CAPABILITY = 80


class Check(NamedTuple):
    name: str
    ranks: Ranks
    run: Callable[[], str]


def workload(kind: type, **config: Any) -> dict[str, Any]:
    return python_workload(f"{kind.__module__}:{kind.__name__}", **config)


def distance(first: dict[str, Any], second: dict[str, Any]) -> float:
    return float(torch.cat([(first[name] - second[name]).flatten() for name in second]).norm())


@functools.lru_cache(maxsize=None)
def train_plainly(kind: type) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the weights before and after a plain training loop, in fp32 on the CPU."""
    plain = kind({})
    model = plain.model()
    initial = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    optimizer = torch.optim.SGD(model.parameters(), TRAINING["lr"], momentum=SGD["momentum"])
    for step in range(STEPS):
        optimizer.zero_grad()
        plain.loss(model, plain.collate(list(range(step * BATCH, (step + 1) * BATCH)))).backward()
        optimizer.step()
    return initial, model.state_dict()


def compare_weights(run: Launch, kind: type = workloads.Images, precision: str = "fp32") -> str:
    initial, expected = train_plainly(kind)
    error = distance(run.weights(), expected) / distance(initial, expected)
    summary = f"weights off by {error:.1e} of their change"
    smallest, largest = ERRORS[precision]
    if not smallest <= error < largest:
        raise CheckFailed(f"{summary}, and not by {smallest} to {largest}")
    return summary


def sync(bench: Bench, ranks: Ranks, precision: str = "fp32") -> str:
    shares = range(len(ranks), 0, -1)
    run = bench.train(ranks, workload(workloads.Images), precision=precision, shares=shares, **SETTINGS)
    return compare_weights(run, precision=precision)


def local_sgd(bench: Bench, ranks: Ranks, policy: str) -> str:
    settings = {**SETTINGS, "batch": BATCH * len(ranks)}
    run = bench.train(ranks, workload(workloads.SameBatch), ddp={"policy": policy}, **settings)
    return compare_weights(run, workloads.SameBatch)


def pipeline(bench: Bench, ranks: Ranks) -> str:
    plan = two_rank_plan([[0], [1]], first_layer_of_second_stage=5)
    return compare_weights(bench.train(ranks, workload(workloads.Images), parallel=plan, **SETTINGS))


def killed_rank(bench: Bench, ranks: Ranks) -> str:
    run = bench.train(ranks, workload(workloads.KillsLastRank), **SETTINGS)
    steps = [event["step"] for event in run.events("regrouped")]
    if steps != [workloads.KILLED_IN_STEP - 1]:
        raise run.failure(f"The ranks regrouped after the steps {steps}.")
    return compare_weights(run)


def resuming(bench: Bench, ranks: Ranks) -> str:
    noisy = workload(workloads.DrawsNoise)
    whole = bench.train(ranks, noisy, checkpoint_every_steps=STEPS // 2, **SETTINGS)
    resumed = bench.train(ranks, noisy, resume=min(whole.checkpoint().parent.glob("*.safetensors")), **SETTINGS)
    if difference := distance(resumed.weights(), whole.weights()):
        raise CheckFailed(f"weights off by {difference:.1e} from those of an unbroken run")
    return "the same bits as an unbroken run"


def out_of_memory(bench: Bench, ranks: Ranks) -> str:
    run = bench.train(ranks, workload(workloads.TooLarge, fitting=BATCH // 8), **SETTINGS)
    splits = [event["message"]["args"] for event in run.events("warning") if event["message"]["code"] == "chunks_split"]
    if len(splits) != 1:
        raise run.failure(f"The rank reported {len(splits)} splits of its batch.")
    return f"chunks of {splits[0][1]} samples; {compare_weights(run)}"


def bytes_per_parameter(bench: Bench, ranks: Ranks, ddp: dict[str, Any], layers: tuple[int, int] = (32, 64)) -> float:
    """Returns by how much the peak of fp32 AdamW grows with the model. That leaves out the fixed costs."""
    peaks = []
    parameters = []
    for count in layers:
        file = bench.new_folder() / "peak"
        deep = workload(workloads.Deep, layers=count, file=str(file))
        run = bench.train(
            ranks, deep, ddp=ddp, optimizer={**SGD, "type": "adamw"}, lr=1e-4, steps=3, batch=2 * len(ranks)
        )
        peaks.append(max(int(path.read_text()) for path in file.parent.glob("peak-*")))
        parameters.append(run.events("ready")[0]["parameters"])
        run.checkpoint().unlink()
    return float((peaks[1] - peaks[0]) / (parameters[1] - parameters[0]))


def memory(bench: Bench, ranks: Ranks, policy: str, expected_bytes: int) -> str:
    measured = bytes_per_parameter(bench, ranks, {"policy": policy})
    summary = f"{measured:.1f} bytes a parameter with AdamW"
    if abs(measured - expected_bytes) > 1:
        raise CheckFailed(f"{summary}, and not {expected_bytes}")
    return summary


def list_checks(bench: Bench, capabilities: list[int]) -> list[Check]:
    """`capabilities` has the compute capability of each of the bench's GPUs, or 0 where that is unknown."""
    checks = []

    def add(name: str, ranks: Ranks, check: Callable[..., str], *arguments: Any) -> None:
        checks.append(Check(name, ranks, functools.partial(check, bench, ranks, *arguments)))

    everything = bench.ranks(max(2, len(bench.gpus)))
    for index, uuid in enumerate(bench.gpus):
        add(f"GPU {index + 1} of {len(bench.gpus)} alone", Ranks([uuid], "nccl"), sync)
    add("sync in fp32", everything, sync)
    add("sync in fp16", everything, sync, "fp16")
    if all(capability >= FIRST_BF16_CAPABILITY for capability in capabilities):
        add("sync in bf16", everything, sync, "bf16")
    if everything.backend == "nccl":
        add("sync in fp32", Ranks([bench.gpus[0], ""], "cpu"), sync)
    add("cadence", everything, local_sgd, "cadence")
    add("async", everything, local_sgd, "async")
    add("a pipeline", bench.ranks(2), pipeline)
    add("a killed rank", bench.ranks(3), killed_rank)
    add("resuming", bench.ranks(1), resuming)
    add("running out of memory", bench.ranks(2), out_of_memory)
    if bench.gpus:
        add("memory under sync", bench.ranks(2), memory, "sync", 16)
        add("memory under cadence", bench.ranks(2), memory, "cadence", 20)
    return checks
