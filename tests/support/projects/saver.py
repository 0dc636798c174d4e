"""A script that saves every ten steps, and resumes only if told to. With --die, rank 1 dies once, at step 25."""

import os
import signal
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist


def save_on_the_way_out(*_):
    time.sleep(2)
    Path(f"farewell-{rank}").write_text(str(step))
    sys.exit(1)


dist.init_process_group("gloo")
rank, step = dist.get_rank(), 0
signal.signal(signal.SIGTERM, save_on_the_way_out)
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(8, 1))
optimizer = torch.optim.SGD(model.parameters(), 0.05)
dies = "--die" in sys.argv and not Path("died").exists()
if "--resume" in sys.argv:
    saved = torch.load("checkpoint.pt")
    model.load_state_dict(saved["model"])
    step = saved["step"]
dist.barrier()
last = 30 if dies or "--resume" in sys.argv else 15
while step < last:
    step += 1
    optimizer.zero_grad()
    model(torch.randn(8, 8)).square().mean().backward()
    optimizer.step()
    if step % 10 == 0 and rank == 0:
        torch.save({"model": model.state_dict(), "step": step}, "checkpoint.pt")
    if dies and step == 25:
        time.sleep(1)
        if rank == 1:
            Path("died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(600)
dist.destroy_process_group()
