"""Checks of what only goes wrong on a GPU: aborted collectives, failed kernels, and memory that runs out."""

import signal
import time
from functools import partial

import torch

from gpu.bench import python
from paceline.selftest import checks, workloads
from paceline.selftest.bench import two_rank_plan
from paceline.selftest.checks import SETTINGS, compare_weights

# With fp32 AdamW and two ranks. tests/runfile/parallel_test.cpp holds the plans to the same figures.
BYTES_PER_PARAMETER = [
    ("async", {"policy": "async"}, 28),
    ("cadence with DiLoCo", {"policy": "cadence", "outer": {"type": "diloco", "lr": 0.7, "momentum": 0.9}}, 24),
    ("sync with compression", {"policy": "sync", "compression": "bf16"}, 22),
]


def early_abort(bench, ranks):
    """Rank 2 freezes. Rank 0 hears of that first and aborts, while rank 1 still waits in the same all-reduce."""
    with bench.start(ranks, python("FreezesLastRank"), **SETTINGS) as run:
        run.wait_for(lambda: "Freezing" in (run.folder / "rank-2.log").read_text())
        time.sleep(0.5)
        run.lost = {2}
        run.announce(1, to_ranks=[0])
        run.wait_for(lambda: run.events("stranded", 0))
        time.sleep(1)
        run.send(signal.SIGKILL, [2])
        run.announce(1)
        run.finish()
    assert [event["step"] for event in run.events("regrouped")] == [workloads.KILLED_IN_STEP - 1]
    return compare_weights(run)


def nccl_cause(bench, ranks):
    with bench.start(ranks, checks.workload(workloads.KillsLastRank), **SETTINGS) as run:
        run.lost = {1}  # No new generation is announced, so rank 0 learns of the loss from NCCL.
        run.wait_for(lambda: run.events("stranded"))
    [cause] = run.events("stranded")[0]["message"]["args"]
    assert "NCCL error" in cause, cause
    assert "Connection" in cause, cause
    return cause.rpartition(": ")[2]


def bad_label(bench, ranks):
    with bench.start(ranks, python("BadLabel"), **SETTINGS) as run:
        message = run.await_error(len(ranks) - 1)
    assert message["code"] == "device_assert", message
    return "reported as the workload's error"


def divided_async(bench, ranks):
    plan = {**two_rank_plan([[0], [1]], first_layer_of_second_stage=5), "replicas": [[0, 1], [2, 3]]}
    plan.update(micro_batches=1, micro_samples=24)
    settings = {**SETTINGS, "ddp": {"policy": "async"}, "parallel": plan}
    return compare_weights(bench.train(ranks, checks.workload(workloads.SameBatch), **settings), workloads.SameBatch)


def splits_of(run, rank):
    return [event["message"]["args"] for event in run.events("warning", rank)]


def out_of_memory_after_a_bucket(bench, ranks):
    """The last rank's memory runs out in the backward pass of step 3, when its first bucket has been sent."""
    run = bench.train(ranks, python("TooLargeInBackward"), **SETTINGS)
    assert [splits_of(run, rank) for rank in range(2)] == [[], [["3", "12"]]]
    return compare_weights(run)


def capped_memory(bench, ranks):
    run = bench.train(ranks, python("CappedMemory"), **SETTINGS)
    [(step, samples)] = splits_of(run, 0)
    assert (step, samples) == ("1", "12")
    return f"chunks of {samples} samples; {compare_weights(run)}"


def odd_batches(bench, ranks, loader_workers):
    return compare_weights(bench.train(ranks, python("OddBatches"), loader_workers=loader_workers, **SETTINGS))


def early_loading(bench, ranks, draws_in_step):
    """Each batch but the first is loaded before the optimiser's step. That changes no random draw."""
    run = bench.train(ranks, python("LogsOrder", draws_in_step=draws_in_step), **SETTINGS)
    calls = [line.split() for line in (run.folder / "rank-0.log").read_text().splitlines() if line.startswith("call ")]
    order = [f"{what} {step}" for _, what, step, _ in calls]
    assert order[:4] == ["collate 1", "loss 1", "collate 2", "optimizer 1"], order
    torch.manual_seed(42 + 1)
    drawn = [int(number) for _, what, _, number in calls if what == "loss"]
    expected = [int(torch.randint(1 << 30, ())) for _ in range(checks.STEPS * (2 if draws_in_step else 1))]
    assert drawn == expected[:: 2 if draws_in_step else 1], (drawn, expected)
    return "the draws of a plain loop"


def memory(bench, ranks, ddp, expected):
    measured = checks.bytes_per_parameter(bench, ranks, ddp)
    # Under compression, a small model has its peak before all of its 16-bit buckets exist.
    assert expected - (2 if "compression" in ddp else 0.5) < measured < expected + 0.5, measured
    return f"{measured:.1f} bytes a parameter with AdamW"


def list_checks(bench):
    cases = []

    def add(name, ranks, check, *arguments):
        cases.append(checks.Check(name, ranks, partial(check, bench, ranks, *arguments)))

    single = bench.ranks(1)
    pair = bench.ranks(2)
    add("running out of memory after a bucket was sent", pair, out_of_memory_after_a_bucket)
    add("a divided model under async", bench.ranks(4), divided_async)
    if not bench.gpus:
        return cases
    add("an abort that reaches one rank first", bench.ranks(3), early_abort)
    if len(bench.gpus) == 1:  # Only over sockets does NCCL notice that a peer has gone.
        add("NCCL's own cause", pair, nccl_cause)
    for ranks in (single, pair):
        add("a label out of range", ranks, bad_label)
    add("a cap on the device's memory", single, capped_memory)
    add("batches that can't be pinned", single, odd_batches, 0)
    add("batches from a loader process", single, odd_batches, 1)
    add("loading early", single, early_loading, False)
    add("loading early, beside other draws", single, early_loading, True)
    for name, ddp, expected in BYTES_PER_PARAMETER:
        add(f"memory under {name}", pair, memory, ddp, expected)
    return cases
