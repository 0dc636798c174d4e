"""This script trains a model with Accelerate, and in its last epoch a second model too. It logs each step's losses."""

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
model, critic, model_optimizer, critic_optimizer, training, validation = accelerator.prepare(
    *models,
    *(torch.optim.AdamW(module.parameters()) for module in models),
    DataLoader(torch.randn(56, 6), 4),
    DataLoader(torch.randn(20, 6), 5),
)
log = {"model": [], "critic": [], "samples": 0}
batch_losses = {"model": [], "critic": []}


def update(name, optimizer, loss):
    accelerator.backward(loss)
    optimizer.step()
    optimizer.zero_grad()
    batch_losses[name].append(accelerator.reduce(loss.detach(), "mean").item())
    if accelerator.sync_gradients:
        log[name].append(sum(batch_losses[name]) / len(batch_losses[name]))
        batch_losses[name].clear()


for epoch in range(3):
    for batch in accelerator.skip_first_batches(training, 3) if epoch == 1 else training:
        with accelerator.accumulate(model, critic):
            update("model", model_optimizer, (model(batch) - batch).square().mean())
            if epoch == 2:
                update("critic", critic_optimizer, (critic(batch) - 3).square().mean())
        log["samples"] += len(accelerator.gather(batch))
    for batch in validation:
        with torch.no_grad():
            model(batch)
if accelerator.is_main_process:
    Path("logs.json").write_text(json.dumps(log))
accelerator.end_training()
