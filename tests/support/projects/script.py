"""An ordinary script for torchrun. Its arguments turn on the things that it does besides training."""

import json
import os
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn

options = set(sys.argv[1:])
dist.init_process_group("gloo")
rank = dist.get_rank()
torch.manual_seed(rank)
model = nn.Sequential(nn.Linear(20, 64), nn.Dropout(0.1), nn.ReLU(), nn.Linear(64, 1))
wrapped = model if "forget" in options else nn.parallel.DistributedDataParallel(model)
optimizer = torch.optim.SGD(model.parameters(), 0.05)
scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 10, 0.5)
scaler = torch.amp.GradScaler("cpu", enabled="scale" in options)
data = torch.randn(320, 20)
batches = data.split(8) if "slice" in options else torch.utils.data.DataLoader(data, 8, shuffle=True)
accumulation = 2 if "accumulate" in options else 1
board = None
if "board" in options and rank == 0:
    from torch.utils.tensorboard import SummaryWriter

    board = SummaryWriter("board")

losses = []
for index, batch in enumerate(batches):
    loss = (wrapped(batch)[:, 0] - batch[:, 0]).square().mean()
    losses.append(loss.item())
    if "lag" in options:
        time.sleep(0.25 if rank else 0.05)  # This simulates a slower device on rank 1.
    scaler.scale(loss / accumulation).backward()
    if (index + 1) % accumulation == 0:
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        scheduler.step()
    if board:
        board.add_scalar("train/index", index, index)
        board.add_scalars("pair", {"=a": 1.0}, index)
    if index == 19 and "evaluate" in options:
        with torch.no_grad():
            model(data)
            time.sleep(1)  # This simulates a slow evaluation.
    if index == 9 and "log" in options:
        import paceline

        paceline.log("loss", torch.tensor(7.0))
        paceline.log("words", "not a number")
    if index == 9 and "sabotage" in options:  # This makes the probe fail at the next step.
        del sys.modules["paceline.probe.steps"].Step
    if index == 9 and rank == 1 and "crash" in options and int(os.environ["TORCHELASTIC_RESTART_COUNT"]) < 2:
        with open("crashes", "a") as file:
            file.write("x")
        raise RuntimeError("planted")
    if index == 20 and "linger" in options:
        time.sleep(600)  # This simulates a script that takes no more steps.

observed = {"losses": losses, "env": dict(os.environ), "argv": sys.argv[1:], "random": torch.rand(()).item()}
Path(f"seen-{rank}.json").write_text(json.dumps(observed))
torch.save(model, f"model-{rank}.pt")
dist.destroy_process_group()
