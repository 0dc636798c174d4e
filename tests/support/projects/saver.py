"""This script saves every ten steps, and resumes only with --resume. With --die, rank 1 dies once, at step 25."""

import os
import re
import signal
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist

BATCH_SIZE = 8


def save_on_the_way_out(*_):
    time.sleep(2)  # This simulates a slow save.
    Path(f"farewell-{rank}").write_text(str(step))
    sys.exit(1)


def wait_until_all_ranks_have_journaled(samples):
    """A rank's standard output is its log file, and the journals lie beside that."""
    folder = Path(os.readlink("/proc/self/fd/1")).parent
    for peer in range(dist.get_world_size()):
        while not re.search(rb'"own_samples": ?%d\b' % samples, (folder / f"rank-{peer}.journal").read_bytes()):
            time.sleep(0.05)


dist.init_process_group("gloo")
rank = dist.get_rank()
step = 0
signal.signal(signal.SIGTERM, save_on_the_way_out)
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(8, 1))
optimizer = torch.optim.SGD(model.parameters(), 0.05)
dies = "--die" in sys.argv and not Path("died").exists()
if "--resume" in sys.argv:
    saved = torch.load("checkpoint.pt")
    model.load_state_dict(saved["model"])
    step = saved["step"]
dist.barrier()
last_step = 30 if dies or "--resume" in sys.argv else 15
while step < last_step:
    step += 1
    optimizer.zero_grad()
    model(torch.randn(BATCH_SIZE, 8)).square().mean().backward()
    optimizer.step()
    if step % 10 == 0 and rank == 0:
        torch.save({"model": model.state_dict(), "step": step}, "checkpoint.pt")
    if dies and step == 25:
        if rank == 1:
            wait_until_all_ranks_have_journaled(step * BATCH_SIZE)
            Path("died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(600)  # This simulates a long step, which SIGTERM interrupts.
dist.destroy_process_group()
