"""Trains with Accelerate, alone and then as a GAN, and logs each step's losses."""

import json
from pathlib import Path

import torch
from accelerate import Accelerator
from torch import nn
from torch.utils.data import DataLoader

accelerator = Accelerator(cpu=True, gradient_accumulation_steps=3)
torch.manual_seed(0)
models = [nn.Linear(6, 6), nn.Linear(6, 1)]
# Each of two ranks has seven batches, so an epoch's last step has only one.
model, critic, for_model, for_critic, training, validation = accelerator.prepare(
    *models,
    *(torch.optim.AdamW(one.parameters()) for one in models),
    DataLoader(torch.randn(56, 6), 4),
    DataLoader(torch.randn(20, 6), 5),
)
log = {"model": [], "critic": [], "samples": 0}
pieces = {"model": [], "critic": []}


def update(name, optimizer, loss):
    accelerator.backward(loss)
    optimizer.step()
    optimizer.zero_grad()
    pieces[name].append(accelerator.reduce(loss.detach(), "mean").item())
    if accelerator.sync_gradients:
        log[name].append(sum(pieces[name]) / len(pieces[name]))
        pieces[name].clear()


for epoch in range(3):
    for batch in accelerator.skip_first_batches(training, 3) if epoch == 1 else training:
        with accelerator.accumulate(model, critic):
            update("model", for_model, (model(batch) - batch).square().mean())
            if epoch == 2:
                update("critic", for_critic, (critic(batch) - 3).square().mean())
        log["samples"] += len(accelerator.gather(batch))
    for batch in validation:
        with torch.no_grad():
            model(batch)
if accelerator.is_main_process:
    Path("logs.json").write_text(json.dumps(log))
accelerator.end_training()
