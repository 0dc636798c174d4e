"""This script queues work far ahead of its GPU, and captures a CUDA graph on the way. The probe must keep up with it.

Usage: script.py JOURNAL RESULT
"""

import json
import sys
import time
from pathlib import Path

import torch
from torch import nn

from support import journals

device = torch.accelerator.current_accelerator()
is_cuda = device.type == "cuda"
width = 4096 if is_cuda else 192
model = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, width)).to(device)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
inputs = torch.randn(width, width, device=device)
losses = []
for step in range(400):
    optimizer.zero_grad()
    loss = (model(inputs) - inputs).square().mean()
    loss.backward()
    optimizer.step()
    losses.append(loss.detach())
    if step == 3 and is_cuda:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            inputs.mul_(1)
            time.sleep(0.6)  # The capture must last longer than the interval at which the probe flushes.
        graph.replay()
journaled = sum(len(event.get("rows", [])) for event in journals.events(Path(sys.argv[1]), "steps"))
Path(sys.argv[2]).write_text(json.dumps({"losses": torch.stack(losses).tolist(), "journaled": journaled}))
