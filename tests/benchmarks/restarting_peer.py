"""This script trains under torchrun --max-restarts. It has no checkpoint to load, which favours it.

Usage: restarting_peer.py FOLDER

Each rank writes its process ID into FOLDER, and rank 0 also writes the time of its first step.
"""

import os
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist

from support import models


def main(folder):
    restart = os.environ["TORCHELASTIC_RESTART_COUNT"]
    # The agent's store outlasts a restart, and would hand out the addresses of the ranks before.
    store = dist.TCPStore(os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"]))
    place = {"rank": int(os.environ["RANK"]), "world_size": int(os.environ["WORLD_SIZE"])}
    dist.init_process_group("gloo", store=dist.PrefixStore(f"restart-{restart}", store), **place)
    (folder / f"pid-{restart}-{dist.get_rank()}").write_text(str(os.getpid()))
    images = torch.rand(64, 28, 28)
    labels = torch.zeros(64).long()
    model = torch.nn.parallel.DistributedDataParallel(models.sequential(models.MLP, images))
    optimizer = torch.optim.SGD(model.parameters(), 0.02, 0.9)
    for step in range(10**9):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(images), labels).backward()
        optimizer.step()
        if step == 0 and dist.get_rank() == 0:
            (folder / f"stepped-{restart}").write_text(str(time.time()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
