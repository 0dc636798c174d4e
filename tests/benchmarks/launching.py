"""Times a launch from the command to the end of the first step, on hosts that have had a launch before and locally."""

import time
from statistics import median

from support import idx, journals, models
from support.command_line import run_file
from support.lab import lab_for


def first_step(paceline, cluster):
    """Returns the seconds to the end of the first step, and whether anything was copied to a host."""
    started = time.time()
    run = paceline.train(run_file(idx.FASHION, models.MLP, cluster, steps=2, eval_every=0))
    [start, seconds] = next(
        span[2:] for span in journals.spans(run.path / "attempts/1/rank-0.journal") if span[0] == "optimizer"
    )
    copied = any(event["message"]["code"].startswith("copying") for event in run.supervisor_events("activity"))
    return run.supervisor_events("attempt")[0]["clock_origin"] + start + seconds - started, copied


def compare(paceline, repeats):
    print(f"\nlaunch: seconds to the first step, medians of {repeats}")
    with lab_for(paceline, 16) as lab:
        for hosts in (2, 16):
            cluster = lab.cluster(*[1] * hosts)
            first, _ = first_step(paceline, cluster)
            pairs = [(first_step(paceline, cluster), first_step(paceline, hosts)) for _ in range(repeats)]
            assert not any(copied for (_, copied), _ in pairs)
            remote, local = (median(seconds for seconds, _ in side) for side in zip(*pairs, strict=True))
            line = f"  {hosts:2} hosts: {remote:.2f}, and the same ranks locally {local:.2f}: {remote - local:+.2f} s, "
            print(f"{line}{remote / local:.2f}x; with the data to copy {first:.2f}", flush=True)
