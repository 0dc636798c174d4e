"""Each check returns what it measured, or raises. The reference is plain PyTorch in one process, in fp32 on the CPU."""

import itertools
import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median

import torch

from gpu.bench import PATIENCE_SECONDS, SGD, Ranks, graph, python
from gpu.workloads import OneClass
from paceline.agent import variables
from paceline.common import network
from support import journals
from support.local_training import LocalTraining
from support.models import FLATTEN, SMOOTH, linear
from support.reference import Reference, distance

# Two buckets, so that one leaves during the backward pass.
WIDE = [FLATTEN, linear(600), {"type": "gelu"}, linear(600), {"type": "gelu"}, linear(10)]
DROPPING = [FLATTEN, linear(32), {"type": "batch_norm"}, {"type": "dropout", "p": 0.2}, linear(10)]
NORMED = [FLATTEN, linear(32), {"type": "batch_norm"}, {"type": "gelu"}, linear(10)]
POLICIES = ("sync", "cadence", "async")
# The error that each precision leaves, as a share of how far training has moved the weights. Less than the least
# would mean that it wasn't used.
ERRORS = {"fp32": (0, 5e-5), "bf16": (5e-4, 3e-2), "fp16": (5e-5, 5e-3)}
MOMENTUM = partial(torch.optim.SGD, lr=0.02, momentum=0.9)


def compared(run, reference, train=None, errors=ERRORS["fp32"]):
    first = {name: tensor.clone() for name, tensor in reference.model.state_dict().items()}
    expected = train() if train else reference.train(MOMENTUM(reference.model.parameters()), 48)
    error = distance(run.weights(), expected) / distance(first, expected)
    assert errors[0] <= error < errors[1], error
    return f"weights off by {error:.1e} of their change"


def policy_in_precision(bench, ranks, policy, precision):
    shares = range(len(ranks), 0, -1)
    run = bench.train(ranks, graph(SMOOTH), ddp={"policy": policy}, precision=precision, shares=shares)
    reference = LocalTraining(bench.data, SMOOTH)
    replay = None if policy == "sync" else partial(reference.replay, run, MOMENTUM)
    return compared(run, reference, replay, ERRORS[precision])


def buckets_and_adam(bench, ranks, workload):
    optimizer = {**SGD, "type": "adamw", "weight_decay": 0.01, "eps": 1e-4}
    run = bench.train(ranks, workload, lr=1e-3, optimizer=optimizer, grad_accumulation=2, ddp={"max_grad_norm": 0.5})
    assert run.events("ready")[0]["buckets"] == 2
    reference = Reference(bench.data, WIDE)
    adam = torch.optim.AdamW(reference.model.parameters(), 1e-3, eps=1e-4)
    return compared(run, reference, partial(reference.train, adam, 48, clip=0.5))


def divided_model(bench, ranks, stages):
    parallel = {"replicas": [[0, 1]], "stages": stages, "lanes": len(stages), "schedule": 0, "split_dim": 0}
    # The cut is pinned, since an automatic one follows the timings of the moment.
    rules = [{"layer": "2", "stage": 0, "devices": []}, {"layer": "3", "stage": 1, "devices": []}]
    parallel |= {"rules": rules if len(stages) > 1 else [], "micro_batches": 4, "micro_samples": 12}
    run = bench.train(ranks, graph(WIDE), parallel=parallel)
    ready = [run.events("ready", rank)[0] for rank in range(2)]
    assert all(own["held_bytes"] < 0.7 * 8 * own["parameters"] for own in ready), ready
    return compared(run, Reference(bench.data, WIDE))


def killed_rank(bench, ranks):
    run = bench.train(ranks, python("Mortal", layers=WIDE))
    assert [event["step"] for event in run.events("regrouped")] == [7]
    return compared(run, Reference(bench.data, WIDE))


def last_good_step(bench, ranks, layers, own):
    with bench.start(ranks, python("Spoilt", layers=layers, own=own)) as run:
        for process in run.processes:
            process.join(PATIENCE_SECONDS)
    assert run.checkpoint().name == "step-00000007.safetensors"
    reference = Reference(bench.data, layers)

    def train():
        weights = reference.train(MOMENTUM(reference.model.parameters()), 48, 7)
        return {name: tensor for name, tensor in weights.items() if tensor.is_floating_point()}

    return compared(run, reference, train)


def weightless_pieces(bench, ranks):
    run = bench.train(ranks, python("OneClass", layers=SMOOTH), grad_accumulation=6, steps=8, lr=0.002)
    reference = Reference(bench.data, SMOOTH, loss=OneClass.mean)
    return compared(run, reference, partial(reference.train, MOMENTUM(reference.model.parameters(), lr=0.002), 48, 8))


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
    ratios = [span / own for span, own in zip(spans, device, strict=True)]
    assert min(ratios) > 0.999, ratios
    # A CPU rank's spans hold whatever else its core does meanwhile.
    assert min(ratios) < 1.5 if not bench.gpus else median(ratios) < 1.1, ratios
    times = [1000 * median(values) for values in (spans, device, host)]
    return "forward spans of {:.2f} ms, around work that took {:.2f} ms and was queued in {:.2f} ms".format(*times)


def probed_script(bench, ranks):
    folder = bench.new_folder()
    journal, result = folder / "rank-0.journal", folder / "result.json"
    plan = bench.plan(folder, ranks, {"script": {"args": [str(journal), str(result)]}})
    with network.listen("127.0.0.1") as store:
        plan.update(store_address="127.0.0.1", store_port=store.getsockname()[1], store_fd=store.fileno())
        plan.update(script=str(Path(__file__).with_name("script.py")), progress={"step": 0})
        plan.update(restarts=0, max_restarts=0, run_id="check")
        (folder / "host-0.json").write_text(json.dumps(plan))
        members = plan["layout"]["ranks"]
        env = variables.rank_variables(plan, members[0], members, os.environ, {})
        command = [sys.executable, "-m", "paceline.probe", folder / "host-0.json"]
        subprocess.run(command, env=env, pass_fds=[store.fileno()], check=True, timeout=600)
    seen = json.loads(result.read_text())
    rows = [row for event in journals.events(journal, "steps") for row in event.get("rows", [])]
    assert journals.events(journal, "warning") == []
    assert [row[3] for row in rows] == seen["losses"]
    assert seen["journaled"] > len(rows) / 3, seen["journaled"]
    return f"all {len(rows)} losses, {seen['journaled']} of them before its loop ended"


def all_for(bench):
    """Pairs of a name and a check."""
    one, pair = bench.ranks(1), bench.ranks(max(2, len(bench.gpus)))
    shared = Ranks(one.gpus * 2, "cpu")
    cases = []

    def add(name, ranks, check, *arguments):
        cpus = ranks.gpus.count("")
        where = " + ".join(filter(None, [bench.gpus and f"{len(set(ranks.gpus) - {''})} GPU", cpus and f"{cpus} CPU"]))
        label = f"{name}; {len(ranks)} on {where} over {'NCCL' if ranks.backend == 'nccl' else 'Gloo'}"
        cases.append((label, partial(check, bench, ranks, *arguments)))

    for policy, precision in itertools.product(POLICIES, ERRORS):
        for ranks in (one, pair) if bench.gpus else (pair,):
            add(f"{policy} in {precision}", ranks, policy_in_precision, policy, precision)
    for policy in POLICIES if bench.gpus else ():
        for ranks in (shared, Ranks([bench.gpus[0], ""], "cpu")):
            add(f"{policy} in fp32", ranks, policy_in_precision, policy, "fp32")
    add("buckets and Adam", pair, buckets_and_adam, graph(WIDE))
    add("buckets and Adam in Python", shared, buckets_and_adam, python("Layers", layers=WIDE))
    add("pieces without weight", one, weightless_pieces)
    add("the last good step", one, last_good_step, NORMED, False)
    add("the last good step, with its own optimiser", pair, last_good_step, SMOOTH, True)
    add("resuming", one, resuming, graph(DROPPING))
    add("resuming in Python", one, resuming, python("Drawing", layers=DROPPING))
    for backend in ("nccl", "cpu") if bench.gpus else ("cpu",):
        add("a pipeline", bench.ranks(2, backend), divided_model, [[0], [1]])
        add("split layers", bench.ranks(2, backend), divided_model, [[0, 1]])
        add("a killed rank", bench.ranks(3, backend), killed_rank)
    add("span times", one, span_times)
    if bench.gpus:
        add("a probed script", one, probed_script)
    return cases
