"""Times recovery from a killed rank against torchrun --max-restarts, and takes one run through many random faults."""

import os
import random
import signal
import subprocess
import time
from pathlib import Path
from statistics import median

from benchmarks.against_ddp import SGD
from benchmarks.chaos import HOSTS, Chaos
from benchmarks.sides import ON_THIS_HOST, TORCHRUN, peer_env
from support import idx, journals, models
from support.command_line import cpu_ranks, run_file, wait_for
from support.lab import lab_for

RANKS = 5


def regroupings(paceline, policy, victims):
    """Yields, for each killed rank, the seconds until Paceline has finished its next step."""
    cluster = {**cpu_ranks(RANKS), "max_restarts": len(victims)}
    ddp = {"policy": policy, "checkpoint_every": 0}
    settings = run_file(idx.FASHION, models.MLP, cluster, ddp, epochs=10_000, batch_size=64, eval_every=0, **SGD)
    run = paceline.start(settings)
    kills = []
    for victim in victims:
        pid = run.wait_for_ranks(*range(RANKS))["ranks"][victim]["pid"]
        kills.append(time.time())
        os.kill(pid, signal.SIGKILL)
        time.sleep(2)  # The recovery is being timed, and polling the run meanwhile would take a core from it.
    paceline("stop", run.path)
    origin = run.supervisor_events("attempt")[0]["clock_origin"]
    for victim, killed in zip(victims, kills, strict=True):
        survivor = (victim + 1) % RANKS
        regrouped = next(
            event["seconds"] for event in run.events("regrouped", survivor) if event["seconds"] > killed - origin
        )
        spans = journals.spans(run.path / f"attempts/1/rank-{survivor}.journal")
        step_end = min(start + length for kind, _, start, length in spans if kind == "optimizer" and start > regrouped)
        yield origin - killed + step_end


def restarts(paceline, victims):
    """Yields, for each killed rank, the seconds until the script under torchrun has finished its next step."""
    folder = paceline.folder / "restarts"
    folder.mkdir()
    options = [f"--nproc-per-node={RANKS}", *ON_THIS_HOST[1:], f"--max-restarts={len(victims)}"]
    command = [*TORCHRUN, *options, Path(__file__).with_name("restarting_peer.py"), folder]
    launcher = subprocess.Popen(command, env=peer_env(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def first_step(restart):
        return float(wait_for(lambda: (path := folder / f"stepped-{restart}").exists() and path.read_text()))

    try:
        for restart, victim in enumerate(victims):
            first_step(restart)
            time.sleep(1)  # The script trains for this long before each kill, so that start-up isn't timed.
            killed = time.time()
            os.kill(int((folder / f"pid-{restart}-{victim}").read_text()), signal.SIGKILL)
            yield first_step(restart + 1) - killed
    finally:
        launcher.terminate()
        launcher.wait()


def compare_recovery(paceline, kills=10):
    victims = [0, *random.Random(1).choices(range(RANKS), k=kills - 1)]
    seconds_by_side = {"torchrun": list(restarts(paceline, victims))}
    seconds_by_side.update(
        {policy: list(regroupings(paceline, policy, victims)) for policy in ("sync", "cadence", "async")}
    )
    print(f"\nrecovery: the MLP on {RANKS} ranks; seconds from a kill to the end of the next step, over {kills} kills")
    for side, times in seconds_by_side.items():
        line = f"  {side:9} median {median(times):.3f} ({min(times):.3f} to {max(times):.3f})"
        print(f"{line}, {median(seconds_by_side['torchrun']) / median(times):.1f}x sooner", flush=True)


def survive(paceline, kills, seed):
    with lab_for(paceline, HOSTS) as lab:
        chaos = Chaos(paceline, lab, seed)
        distance = chaos.inject_many(kills)
        status = chaos.run.status()
    print(f"\nfaults: seed {seed}, {kills} in one run on {HOSTS} hosts: {dict(chaos.done)}")
    print(
        f"  {status['step']} steps, {chaos.recorded} of them with their loss, in {status['generation'] + 1} generations"
    )
    print(f"  {len(chaos.checked)} checkpoints verified, none corrupt; no process left; attempts: {status['attempt']}")
    print(f"  every sample trained once in each of {status['epoch']} epochs")
    print(f"  weights within {distance:.1e} of one process's", flush=True)
