"""This script trains a GAN whose critic steps twice as often as its generator.

With the argument `inner` it bypasses the critic's DDP wrapper, and with `rates` the ranks' learning rates differ.
"""

import json
import sys
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.functional import softplus

dist.init_process_group("gloo")
rank = dist.get_rank()
torch.manual_seed(rank)
generator, wrapper = (nn.parallel.DistributedDataParallel(nn.Linear(5, width)) for width in (5, 1))
critic = wrapper.module if "inner" in sys.argv else wrapper
generator_optimizer = torch.optim.Adam(generator.parameters(), 0.01)
critic_lr = 0.02 * (1 + rank) if "rates" in sys.argv else 0.02
critic_optimizer = torch.optim.Adam(critic.parameters(), critic_lr)
log = {"critic": {}, "generator": {}}


def update(name, step, optimizer, loss):
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    log[name][step] = loss.item()


for step, real in enumerate(torch.utils.data.DataLoader(torch.randn(48, 5) + 2, 8), 1):
    with torch.no_grad():
        fake = generator(torch.randn(8, 5))
    on_real, on_fake = critic(torch.cat([real, fake])).chunk(2)
    update("critic", step, critic_optimizer, softplus(-on_real).mean() + softplus(on_fake).mean())
    if step % 2 == 0:
        update("generator", step, generator_optimizer, softplus(-critic(generator(torch.randn(8, 5)))).mean())
Path(f"log-{rank}.json").write_text(json.dumps(log))
dist.destroy_process_group()
