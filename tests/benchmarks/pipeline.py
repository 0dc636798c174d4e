"""A transformer in two stages: against one rank, against PyTorch's own pipeline, and against its prediction."""

import json
import time
from pathlib import Path
from statistics import median

from benchmarks.sides import in_turn, run_paceline, run_peer
from support import idx, journals
from support.command_line import run_file
from support.divided import divided
from support.load import CORES, busy_loops, pinned_ranks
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
BATCH, MICRO_BATCHES = 128, 8
PEER = Path(__file__).with_name("pipeline_peer.py")


def settings_for(side, steps):
    ddp = {"checkpoint_every": 0, "mode": "solo-0" if side.startswith("one rank") else None}
    training = {"steps": steps, "batch_size": BATCH, "eval_every": 0, "optimizer": "adamw", "lr": 0.001}
    settings = run_file(idx.FASHION, LAYERS, pinned_ranks(), ddp, **training)
    if side == "two whole copies":  # What two cores give here, with no pipeline to fill.
        settings["training"].update(batch_size=BATCH // 2, grad_accumulation=MICRO_BATCHES // 2)
        return settings
    if side.startswith("one rank"):
        settings["training"]["grad_accumulation"] = MICRO_BATCHES if side.endswith("pieces") else 1
        return settings
    return divided(settings, stages=2, micro=MICRO_BATCHES, placement=EVEN if side == "even" else None)


def measure(paceline, side, steps):
    settings = settings_for(side, steps)
    if side == "pipelining":
        return run_peer(paceline, settings, str(MIDDLE), peer=PEER)
    found = {}
    if side == "automatic":
        plan = json.loads(paceline("plan", paceline.write(settings)[0], "--measure", "--json").stdout)
        found["predicted"] = plan["predicted_step_seconds"]
    found |= run_paceline(paceline, settings)
    run = paceline.runs[-1]
    found["held"] = max(run.events("ready", rank["rank"])[0]["held_bytes"] for rank in run.status()["ranks"])
    spans = [span for path in run.path.glob("attempts/1/rank-*.journal") for span in journals.tagged_spans(path)]
    found["computing"] = sum(span.seconds for span in spans if span.kind in ("forward", "backward")) / 2 / steps
    return {**found, "plan": run.status()["plan"]}


def take_turns(paceline, sides, steps, repeats):
    found = {side: [] for side in sides}
    for repeat in range(repeats):
        for side in in_turn(sides, repeat):
            found[side].append(measure(paceline, side, steps))
    speeds = {side: [row["samples_per_second"] for row in rows] for side, rows in found.items()}
    for side, values in speeds.items():
        ratios = [own / other for own, other in zip(speeds["automatic"], values, strict=True)]
        line = f"  {side:19}{median(values):5.0f} samples/s ({min(values):.0f} to {max(values):.0f})"
        print(
            line
            + f"; automatic is {median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})" * (side != "automatic")
        )
    runs = found["automatic"]
    print("  stage 1 began at layer", ", ".join(row["plan"]["stages"][1]["first_layer"] for row in runs))
    predictions = {
        "plan --measure": [row["predicted"] for row in runs],
        "the launch": [row["plan"]["predicted_step_seconds"] for row in runs],
        # What is left of the error if the machine's speed had stayed as it was timed.
        "the launch's idle share, given the run's own computing": [
            row["computing"] / (1 - row["plan"]["predicted_idle_share"]) for row in runs
        ],
    }
    for name, seconds in predictions.items():
        errors = [own * row["steps"] / row["seconds"] - 1 for own, row in zip(seconds, runs, strict=True)]
        each = ", ".join(f"{error:+.1%}" for error in errors)
        print(f"  step time by {name}: median {median(errors):+.1%} ({each})", flush=True)
    return found


def compare(paceline, repeats):
    print(f"\npipeline: 1F1B, {MICRO_BATCHES} micro-batches; medians of {repeats} turns")
    found = take_turns(
        paceline, ["automatic", "one rank", "one rank in pieces", "two whole copies", "pipelining"], 16, repeats
    )
    shares = (row["held"] / found["one rank"][0]["held"] for row in found["automatic"])
    print("  weights and optimiser on the fuller rank, of one rank's:", ", ".join(f"{share:.1%}" for share in shares))
    print("with the second rank's core shared with two busy loops")
    with busy_loops(CORES[1], 2):
        take_turns(paceline, ["automatic", "even"], 10, repeats)


def time_planning(paceline):
    print("\nplanning: `paceline plan`, from start to end, for 512 ranks and 200 layers")
    layers = [linear(64), transformer_block(nhead=8, repeat=197), FLATTEN, linear(10)]
    hosts = [{"ssh": f"box{host}", "devices": [f"cuda:{gpu}" for gpu in range(8)]} for host in range(64)]
    for stages, tp, micro in ((8, 1, 32), (8, 8, 32), (64, 8, 256), (128, 4, 512)):
        settings = run_file(idx.FASHION, layers, {"hosts": hosts}, batch_size=512)
        path, _ = paceline.write(divided(settings, stages=stages, tp=tp, micro=micro))
        start = time.perf_counter()
        paceline("plan", path)
        seconds = time.perf_counter() - start
        print(f"  {512 // stages // tp} x {stages} stages x {tp}, {micro} micro-batches: {seconds:.2f} s")
