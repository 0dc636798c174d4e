"""Checks the engine's results on GPU ranks against plain PyTorch in one process, in fp32 on the CPU.

Each check raises if it fails, and otherwise returns a sentence with what it measured.
"""

import itertools
import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median

import torch

from gpu import fault_checks
from gpu.bench import graph, python
from gpu.workloads import OneClass
from paceline.agent import variables
from paceline.common import network
from paceline.selftest import checks as self_test
from paceline.selftest.bench import SGD, Ranks, two_rank_plan
from paceline.selftest.launch import TIMEOUT_SECONDS
from support import journals
from support.local_sgd_reference import LocalSgdReference
from support.models import FLATTEN, SMOOTH, linear
from support.reference import Reference, distance

# This model has two gradient buckets, so one all-reduce starts during the backward pass.
WIDE = [FLATTEN, linear(600), {"type": "gelu"}, linear(600), {"type": "gelu"}, linear(10)]
WITH_DROPOUT = [FLATTEN, linear(32), {"type": "batch_norm"}, {"type": "dropout", "p": 0.2}, linear(10)]
WITH_BATCH_NORM = [FLATTEN, linear(32), {"type": "batch_norm"}, {"type": "gelu"}, linear(10)]
POLICIES = ("sync", "cadence", "async")
# These are the smallest and the largest error for each precision, as a share of how far training has moved the weights.
# An error below the smallest would mean that the precision wasn't used.
ERRORS = {"fp32": (0, 5e-5), "bf16": (5e-4, 3e-2), "fp16": (5e-5, 5e-3)}
MOMENTUM_SGD = partial(torch.optim.SGD, lr=0.02, momentum=0.9)


def compare_weights(run, reference, train=None, errors=ERRORS["fp32"]):
    """Asserts that the run's error is within `errors`. `train` trains the reference, by default with momentum SGD."""
    initial = {name: tensor.clone() for name, tensor in reference.model.state_dict().items()}
    expected = train() if train else reference.train(MOMENTUM_SGD(reference.model.parameters()), 48)
    error = distance(run.weights(), expected) / distance(initial, expected)
    assert errors[0] <= error < errors[1], error
    return f"weights off by {error:.1e} of their change"


def policy_in_precision(bench, ranks, policy, precision):
    shares = range(len(ranks), 0, -1)
    run = bench.train(ranks, graph(SMOOTH), ddp={"policy": policy}, precision=precision, shares=shares)
    reference = LocalSgdReference(bench.data, SMOOTH)
    replay = None if policy == "sync" else partial(reference.replay, run, MOMENTUM_SGD)
    return compare_weights(run, reference, replay, ERRORS[precision])


def buckets_and_adam(bench, ranks, workload):
    optimizer = {**SGD, "type": "adamw", "weight_decay": 0.01, "eps": 1e-4}
    run = bench.train(ranks, workload, lr=1e-3, optimizer=optimizer, grad_accumulation=2, ddp={"max_grad_norm": 0.5})
    assert run.events("ready")[0]["buckets"] == 2
    reference = Reference(bench.data, WIDE)
    adam = torch.optim.AdamW(reference.model.parameters(), 1e-3, eps=1e-4)
    return compare_weights(run, reference, partial(reference.train, adam, 48, clip=0.5))


def model_parallel(bench, ranks, stages):
    run = bench.train(ranks, graph(WIDE), parallel=two_rank_plan(stages, first_layer_of_second_stage=3))
    ready = [run.events("ready", rank)[0] for rank in range(2)]
    assert all(event["held_bytes"] < 0.7 * 8 * event["parameters"] for event in ready), ready
    return compare_weights(run, Reference(bench.data, WIDE))


def last_good_step(bench, ranks, layers, own_optimizer):
    with bench.start(ranks, python("NanBatch", layers=layers, own_optimizer=own_optimizer)) as run:
        for process in run.processes:
            process.join(TIMEOUT_SECONDS)
    assert run.checkpoint().name == "step-00000007.safetensors"
    reference = Reference(bench.data, layers)

    def train():
        weights = reference.train(MOMENTUM_SGD(reference.model.parameters()), 48, 7)
        return {name: tensor for name, tensor in weights.items() if tensor.is_floating_point()}

    return compare_weights(run, reference, train)


def chunks_with_zero_weight(bench, ranks):
    run = bench.train(ranks, python("OneClass", layers=SMOOTH), grad_accumulation=6, steps=8, lr=0.002)
    reference = Reference(bench.data, SMOOTH, loss=OneClass.mean)
    return compare_weights(
        run, reference, partial(reference.train, MOMENTUM_SGD(reference.model.parameters(), lr=0.002), 48, 8)
    )


def resuming(bench, ranks, workload):
    whole = bench.train(ranks, workload)
    first = bench.train(ranks, workload, steps=7, eval_every=1)
    second = bench.train(ranks, workload, resume=first.checkpoint())
    assert distance(second.weights(), whole.weights()) == 0
    assert second.values("loss") == whole.values("loss")[7:]
    return "the same bits as an unbroken run"


def span_times(bench, ranks):
    file = bench.folder / "times.json"
    run = bench.train(ranks, python("Timed", layers=SMOOTH, file=str(file)))
    spans = [seconds for kind, _, _, seconds in journals.spans(run.journal()) if kind == "forward"]
    device, host = zip(*json.loads(file.read_text()), strict=True)
    ratios = [span / work_seconds for span, work_seconds in zip(spans, device, strict=True)]
    assert min(ratios) > 0.999, ratios
    if bench.gpus and not bench.is_fake:
        assert median(ratios) < 1.1, ratios
    else:
        # The spans of a CPU rank or a fake GPU include whatever else the core does meanwhile.
        assert min(ratios) < 1.5, ratios
    times = [1000 * median(values) for values in (spans, device, host)]
    return "forward spans of {:.2f} ms, around work that took {:.2f} ms and was queued in {:.2f} ms".format(*times)


def probed_script(bench, ranks):
    folder = bench.new_folder()
    journal = folder / "rank-0.journal"
    result = folder / "result.json"
    launch_spec = bench.launch_spec(folder, ranks, {"script": {"args": [str(journal), str(result)]}})
    with network.listen("127.0.0.1") as store:
        launch_spec.update(store_address="127.0.0.1", store_port=store.getsockname()[1], store_fd=store.fileno())
        launch_spec.update(script=str(Path(__file__).with_name("script.py")), progress={"step": 0})
        launch_spec.update(restarts=0, max_restarts=0, run_id="check")
        (folder / "host-0.json").write_text(json.dumps(launch_spec))
        members = launch_spec["layout"]["ranks"]
        env = variables.rank_variables(launch_spec, members[0], members, os.environ, {})
        command = [sys.executable, "-m", "paceline.probe", folder / "host-0.json"]
        subprocess.run(command, env=env, pass_fds=[store.fileno()], check=True, timeout=600)
    script_result = json.loads(result.read_text())
    rows = [row for event in journals.events(journal, "steps") for row in event.get("rows", [])]
    assert journals.events(journal, "warning") == []
    assert [row[3] for row in rows] == script_result["losses"]
    assert script_result["journaled"] > len(rows) / 3, script_result["journaled"]
    return f"all {len(rows)} losses, {script_result['journaled']} of them before its loop ended"


def list_checks(bench, capabilities):
    """Returns each check that suits the bench's devices, beginning with those of `paceline selftest`."""
    single = bench.ranks(1)
    pair = bench.ranks(max(2, len(bench.gpus)))
    shared = Ranks(single.gpus * 2, "cpu")
    cases = self_test.list_checks(bench, capabilities)

    def add(name, ranks, check, *arguments):
        cases.append(self_test.Check(name, ranks, partial(check, bench, ranks, *arguments)))

    layouts = (single, pair) if bench.gpus else (pair,)
    has_bf16 = all(capability >= self_test.FIRST_BF16_CAPABILITY for capability in capabilities)
    precisions = [precision for precision in ERRORS if has_bf16 or precision != "bf16"]
    for policy, precision, ranks in itertools.product(POLICIES, precisions, layouts):
        add(f"built-in {policy} in {precision}", ranks, policy_in_precision, policy, precision)
    if bench.gpus:
        gpu_and_cpu = Ranks([bench.gpus[0], ""], "cpu")
        for policy, ranks in itertools.product(POLICIES, (shared, gpu_and_cpu)):
            add(f"built-in {policy} in fp32", ranks, policy_in_precision, policy, "fp32")
    add("buckets and Adam", pair, buckets_and_adam, graph(WIDE))
    add("buckets and Adam in Python", shared, buckets_and_adam, python("Layers", layers=WIDE))
    add("accumulation chunks with zero weight", single, chunks_with_zero_weight)
    add("the last good step", single, last_good_step, WITH_BATCH_NORM, False)
    add("the last good step, with its own optimiser", pair, last_good_step, SMOOTH, True)
    add("resuming a built-in model", single, resuming, graph(WITH_DROPOUT))
    add("resuming in Python", single, resuming, python("DrawsNoise", layers=WITH_DROPOUT))
    backends = ("nccl", "cpu") if bench.gpus else ("cpu",)
    for backend in backends:
        add("a built-in pipeline", bench.ranks(2, backend), model_parallel, [[0], [1]])
        add("split layers", bench.ranks(2, backend), model_parallel, [[0, 1]])
    if bench.gpus:
        add("a killed rank", bench.ranks(3, "cpu"), self_test.killed_rank)
    add("span times", single, span_times)
    if bench.gpus:
        add("a probed script", single, probed_script)
    return cases + fault_checks.list_checks(bench)
