"""Compares Paceline's speed and memory with DistributedDataParallel under torchrun, on the same model, data, batch size
and cores.
"""

import json
import re
import subprocess
import time
from pathlib import Path
from statistics import median

from benchmarks.sides import ON_THIS_HOST, PEER, TORCHRUN, in_turn, peer_env
from support import idx, models
from support.command_line import PROGRAM, ROOT, run_file
from support.cpu_load import pinned_ranks

SGD = {"lr": 0.02, "optimizer": {"type": "SGD", "momentum": 0.9}}
CASES = {
    "mlp": (models.MLP, {"steps": 1400, **SGD}),
    "cnn": (models.CNN, {"steps": 400, **SGD}),
    "transformer": (models.TRANSFORMER, {"steps": 250, "lr": 0.001, "optimizer": {"type": "AdamW"}}),
}
SIDES = ["built-in", "python", "stock", "tuned"]
PEERS = SIDES[2:]


def settings_for(case):
    layers, training = CASES[case]
    return run_file(
        idx.FASHION, layers, pinned_ranks(), {"checkpoint_every": 0}, batch_size=64, eval_every=0, **training
    )


def descendants(pid):
    children = [
        int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    return [pid, *(descendant for child in children for descendant in descendants(child))]


def peak_memory(paceline, command, env):
    """Runs the command. Returns the peak resident set of the largest process, and the sum over all, in MB."""
    peaks = {}
    with (paceline.folder / "output").open("w+") as output:
        process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
        while process.poll() is None:
            time.sleep(0.5)  # This is the interval at which memory is sampled.
            for root in [process.pid, *paceline.processes()]:
                try:
                    for pid in descendants(root):
                        status = Path(f"/proc/{pid}/status").read_text()
                        peaks[pid] = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024e-6
                except (OSError, IndexError):
                    continue
        output.seek(0)
        assert process.returncode == 0, output.read()
    return max(peaks.values()), sum(peaks.values())


def measure(paceline, case, side):
    settings = settings_for(case)
    if side == "python":
        runtime = {
            "workload_factory": "benchmarks.python_model:Workload",
            "workload_config": {"layers": CASES[case][0]},
        }
        runtime["module_search_roots"] = [str(ROOT / "tests")]
        settings["workload"] = {"runtime": runtime, "dataset": settings["workload"]["dataset"]}
    path, run = paceline.write(settings)
    if side not in PEERS:
        memory = peak_memory(paceline, [PROGRAM, "run", path, "--out", run.path], paceline.env)
        return run.status()["samples_per_second"], *memory
    result = paceline.folder / "result.json"
    memory = peak_memory(paceline, [*TORCHRUN, *ON_THIS_HOST, PEER, path, side, result], peer_env())
    return json.loads(result.read_text())["samples_per_second"], *memory


def compare(paceline, case, repeats):
    results = {side: [] for side in SIDES}
    for repeat in range(repeats):
        for side in in_turn(SIDES, repeat):
            results[side].append(measure(paceline, case, side))
    medians = {side: [median(column) for column in zip(*rows, strict=True)] for side, rows in results.items()}
    print(f"\n{case}: medians of {repeats} runs; ratios are Paceline's over the peer's")
    for side, (speed, rank, total) in medians.items():
        speeds = [row[0] for row in results[side]]
        line = f"  {side:9}{speed:7,.0f} samples/s ({min(speeds):,.0f} to {max(speeds):,.0f})"
        line += f", {rank:.0f} MB a rank, {total:.0f} MB in all"
        if side not in PEERS:
            for peer in PEERS:
                ratios = [ours / theirs for ours, theirs in zip(medians[side], medians[peer], strict=True)]
                line += "\n    over {}: speed {:.2f}x, memory {:.2f}x a rank and {:.2f}x in all".format(peer, *ratios)
        print(line, flush=True)
