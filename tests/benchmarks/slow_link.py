"""Measures the training time until the MLP reaches 85%, with its two ranks at the ends of a 100 Mbit/s link.

Every side is evaluated every 100 steps, and evaluating is not timed. Paceline evaluates at the end of a run, so it
makes runs of 100 steps, 200 and so on. Each of those includes its last, blocking all-reduce.
"""

import contextlib
from statistics import mean, median

from benchmarks.against_ddp import SGD
from benchmarks.sides import TORCHRUN, in_turn, peer_env, run_paceline, run_peer
from support import idx, models
from support.command_line import run_file
from support.cpu_load import CORES
from support.network import shaped_link
from support.sshd import Sshd

GOAL = 0.85
MAX_STEPS = 3000
PEERS = ["tuned", "local-10", "local-100"]
POLICIES = {
    "cadence": {"policy": "cadence"},
    "async": {"policy": "async"},
    "cadence, bf16": {"policy": "cadence", "compression": "bf16"},
    "async, bf16": {"policy": "async", "compression": "bf16"},
}


def settings_for(cluster, seed, steps, ddp):
    training = {"steps": steps, "batch_size": 64, "seed": seed, "eval_every": 99}
    return run_file(idx.FASHION, models.MLP, cluster, {**ddp, "checkpoint_every": 0}, **training, **SGD)


def measure(paceline, endpoints, cluster, side, seed):
    if side in PEERS:
        rendezvous_flags = ["--nnodes=2", f"--master-addr={endpoints[0].address}", "--master-port=29500"]
        launchers = [
            ([*endpoint.prefix, *TORCHRUN, *rendezvous_flags, f"--node-rank={node}"], peer_env(endpoint.interface))
            for node, endpoint in enumerate(endpoints)
        ]
        return run_peer(paceline, settings_for(cluster, seed, MAX_STEPS, {}), side, str(GOAL), launchers=launchers)
    for steps in range(100, MAX_STEPS + 1, 100):
        figures = run_paceline(paceline, settings_for(cluster, seed, steps, POLICIES[side]))
        if figures["accuracy"] >= GOAL:
            break
    return figures


@contextlib.contextmanager
def linked_cluster(paceline, name, rate="100mbit"):
    with shaped_link(rate) as endpoints, contextlib.ExitStack() as cleanup:
        sshd = Sshd(paceline.folder / name, endpoints[1])
        cleanup.callback(sshd.stop)
        cleanup.callback(setattr, paceline, "prefix", [])
        paceline.prefix = endpoints[0].prefix
        cluster = sshd.cluster(devices=[f"cpu:{CORES[1]}"], data_root=str(idx.FASHION))
        cluster["hosts"][0]["devices"] = [f"cpu:{CORES[0]}"]
        yield endpoints, cluster


def compare(paceline, seeds):
    results = {side: [] for side in [*POLICIES, *PEERS]}
    with linked_cluster(paceline, "far") as (endpoints, cluster):
        for seed in range(1, seeds + 1):
            for side in in_turn(results, seed):
                results[side].append(measure(paceline, endpoints, cluster, side, seed))
    seconds = {side: median(row["seconds"] for row in rows) for side, rows in results.items()}
    print(f"\nslow-link: median seconds to {GOAL:.0%} over {seeds} seeds; how many times sooner than each peer")
    for side, rows in results.items():
        each = ", ".join(f"{row['seconds']:.2f} s at step {row['steps']}" for row in rows)
        line = f"  {side:14}{seconds[side]:6.2f} s ({each}), accuracy {mean(row['accuracy'] for row in rows):.2%}"
        line += "".join(f", {seconds[peer] / seconds[side]:.2f}x {peer}" for peer in PEERS if side not in PEERS)
        print(line + ("" if all(row["accuracy"] >= GOAL for row in rows) else "; NOT REACHED"), flush=True)
