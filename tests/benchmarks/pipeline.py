"""Compares a transformer in two pipeline stages with one rank, with PyTorch's own pipeline, and with its predicted
speed.
"""

import json
import time
from pathlib import Path
from statistics import median

from benchmarks.sides import in_turn, run_paceline, run_peer
from support import idx, journals
from support.command_line import run_file
from support.cpu_load import CORES, busy_loops, pinned_ranks
from support.model_parallel import with_model_parallel
from support.models import FLATTEN, linear, transformer_block

LAYERS = [
    linear(128),
    {"type": "positional_embedding"},
    transformer_block(dim_feedforward=512, repeat=8),
    FLATTEN,
    linear(10),
]
MIDDLE = 6
EVEN = {str(MIDDLE - 1): {"stage": 0}, str(MIDDLE): {"stage": 1}}
BATCH = 128
MICRO_BATCHES = 8
PEER = Path(__file__).with_name("pipeline_peer.py")


def settings_for(side, steps):
    ddp = {"checkpoint_every": 0, "mode": "solo-0" if side.startswith("one rank") else None}
    training = {"steps": steps, "batch_size": BATCH, "eval_every": 0, "optimizer": "adamw", "lr": 0.001}
    settings = run_file(idx.FASHION, LAYERS, pinned_ranks(), ddp, **training)
    if side == "two whole copies":  # This shows what two cores give without any pipeline bubble.
        settings["training"].update(batch_size=BATCH // 2, grad_accumulation=MICRO_BATCHES // 2)
        return settings
    if side.startswith("one rank"):
        settings["training"]["grad_accumulation"] = MICRO_BATCHES if side.endswith("chunks") else 1
        return settings
    return with_model_parallel(
        settings, stages=2, micro_batches=MICRO_BATCHES, placement=EVEN if side == "even" else None
    )


def measure(paceline, side, steps):
    settings = settings_for(side, steps)
    if side == "pipelining":
        return run_peer(paceline, settings, str(MIDDLE), peer=PEER)
    figures = {}
    if side == "automatic":
        plan = json.loads(paceline("plan", paceline.write(settings)[0], "--measure", "--json").stdout)
        figures["predicted"] = plan["predicted_step_seconds"]
    figures |= run_paceline(paceline, settings)
    run = paceline.runs[-1]
    figures["held"] = max(run.events("ready", rank["rank"])[0]["held_bytes"] for rank in run.status()["ranks"])
    spans = [span for path in run.path.glob("attempts/1/rank-*.journal") for span in journals.tagged_spans(path)]
    figures["computing"] = sum(span.seconds for span in spans if span.kind in ("forward", "backward")) / 2 / steps
    return {**figures, "plan": run.status()["plan"]}


def take_turns(paceline, sides, steps, repeats):
    results = {side: [] for side in sides}
    for repeat in range(repeats):
        for side in in_turn(sides, repeat):
            results[side].append(measure(paceline, side, steps))
    speeds = {side: [row["samples_per_second"] for row in rows] for side, rows in results.items()}
    for side, values in speeds.items():
        ratios = [value / other for value, other in zip(speeds["automatic"], values, strict=True)]
        line = f"  {side:19}{median(values):5.0f} samples/s ({min(values):.0f} to {max(values):.0f})"
        if side != "automatic":
            line += f"; automatic is {median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
        print(line)
    runs = results["automatic"]
    print("  stage 1 began at layer", ", ".join(row["plan"]["stages"][1]["first_layer"] for row in runs))
    predictions = {
        "plan --measure": [row["predicted"] for row in runs],
        "the launch": [row["plan"]["predicted_step_seconds"] for row in runs],
        # This is the error that would remain if the machine's speed had stayed as it was timed.
        "the launch's idle share, given the run's own computing": [
            row["computing"] / (1 - row["plan"]["predicted_idle_share"]) for row in runs
        ],
    }
    for name, seconds in predictions.items():
        errors = [value * row["steps"] / row["seconds"] - 1 for value, row in zip(seconds, runs, strict=True)]
        each = ", ".join(f"{error:+.1%}" for error in errors)
        print(f"  step time by {name}: median {median(errors):+.1%} ({each})", flush=True)
    return results


def compare(paceline, repeats):
    print(f"\npipeline: 1F1B, {MICRO_BATCHES} micro-batches; medians of {repeats} turns")
    results = take_turns(
        paceline, ["automatic", "one rank", "one rank in chunks", "two whole copies", "pipelining"], 16, repeats
    )
    shares = (row["held"] / results["one rank"][0]["held"] for row in results["automatic"])
    print("  weights and optimiser on the fuller rank, of one rank's:", ", ".join(f"{share:.1%}" for share in shares))
    print("with the second rank's core shared with two busy loops")
    with busy_loops(CORES[1], 2):
        take_turns(paceline, ["automatic", "even"], 10, repeats)


def time_planning(paceline):
    print("\nplanning: `paceline plan`, from start to end, for 512 ranks and 200 layers")
    layers = [linear(64), transformer_block(nhead=8, repeat=197), FLATTEN, linear(10)]
    hosts = [{"ssh": f"box{host}", "devices": [f"cuda:{gpu}" for gpu in range(8)]} for host in range(64)]
    for stages, tp, micro_batches in ((8, 1, 32), (8, 8, 32), (64, 8, 256), (128, 4, 512)):
        settings = run_file(idx.FASHION, layers, {"hosts": hosts}, batch_size=512)
        path, _ = paceline.write(with_model_parallel(settings, stages=stages, tp=tp, micro_batches=micro_batches))
        start = time.perf_counter()
        paceline("plan", path)
        seconds = time.perf_counter() - start
        print(f"  {512 // stages // tp} x {stages} stages x {tp}, {micro_batches} micro-batches: {seconds:.2f} s")
