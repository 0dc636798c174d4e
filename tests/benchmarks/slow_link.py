"""Training time until the MLP reaches 85%, with its two ranks at the ends of a 100 Mbit/s link.

Every side is judged each 100 steps, and evaluating is left out of the time. Paceline evaluates at the end of a run, so
it makes runs of 100 steps, 200 and so on; each includes its last, blocking round.
"""

import contextlib
from statistics import mean, median

from benchmarks.against_ddp import SGD
from benchmarks.sides import TORCHRUN, in_turn, peer_env, run_paceline, run_peer
from support import idx, models
from support.command_line import run_file
from support.load import CORES
from support.network import shaped_link
from support.sshd import Sshd

GOAL = 0.85
MOST_STEPS = 3000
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


def measure(paceline, ends, cluster, side, seed):
    if side in PEERS:
        meeting = ["--nnodes=2", f"--master-addr={ends[0].address}", "--master-port=29500"]
        launchers = [
            ([*end.prefix, *TORCHRUN, *meeting, f"--node-rank={node}"], peer_env(end.interface))
            for node, end in enumerate(ends)
        ]
        return run_peer(paceline, settings_for(cluster, seed, MOST_STEPS, {}), side, str(GOAL), launchers=launchers)
    for steps in range(100, MOST_STEPS + 1, 100):
        if (found := run_paceline(paceline, settings_for(cluster, seed, steps, POLICIES[side])))["accuracy"] >= GOAL:
            break
    return found


@contextlib.contextmanager
def linked_cluster(paceline, name):
    with shaped_link("100mbit") as ends, contextlib.ExitStack() as cleanup:
        sshd = Sshd(paceline.folder / name, ends[1])
        cleanup.callback(sshd.stop)
        cleanup.callback(setattr, paceline, "prefix", [])
        paceline.prefix = ends[0].prefix
        cluster = sshd.cluster(devices=[f"cpu:{CORES[1]}"], data_root=str(idx.FASHION))
        cluster["hosts"][0]["devices"] = [f"cpu:{CORES[0]}"]
        yield ends, cluster


def compare(paceline, seeds):
    found = {side: [] for side in [*POLICIES, *PEERS]}
    with linked_cluster(paceline, "far") as (ends, cluster):
        for seed in range(1, seeds + 1):
            for side in in_turn(found, seed):
                found[side].append(measure(paceline, ends, cluster, side, seed))
    seconds = {side: median(row["seconds"] for row in rows) for side, rows in found.items()}
    print(f"\nslow-link: median seconds to {GOAL:.0%} over {seeds} seeds; how many times sooner than each peer")
    for side, rows in found.items():
        each = ", ".join(f"{row['seconds']:.2f} s at step {row['steps']}" for row in rows)
        line = f"  {side:14}{seconds[side]:6.2f} s ({each}), accuracy {mean(row['accuracy'] for row in rows):.2%}"
        line += "".join(f", {seconds[peer] / seconds[side]:.2f}x {peer}" for peer in PEERS if side not in PEERS)
        print(line + ("" if all(row["accuracy"] >= GOAL for row in rows) else "; NOT REACHED"), flush=True)
