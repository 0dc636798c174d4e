"""This script trains with Lightning, first with accumulation and then with two manual optimisers.

It keeps their logs.
"""

import gc
import json
from pathlib import Path

import lightning
import torch
from torch import nn
from torch.nn.functional import softplus
from torch.utils.data import DataLoader

logs = {"automatic": [], "generator": [], "critic": []}


class Recorded(lightning.Callback):
    def on_train_batch_end(self, trainer, *_):
        for name, value in trainer.callback_metrics.items():
            if name in logs:
                logs[name].append(value.item())


class Automatic(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = nn.Linear(6, 6)

    def training_step(self, batch):
        loss = (self.layer(batch) - batch).square().mean()
        self.log("automatic", loss, sync_dist=True)
        return loss

    def validation_step(self, batch):
        self.layer(batch)

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters())


class Manual(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.automatic_optimization = False
        self.generator = nn.Linear(6, 6)
        self.critic = nn.Linear(6, 1)

    def training_step(self, batch):
        for name, optimizer in zip(("generator", "critic"), self.optimizers(), strict=True):
            self.toggle_optimizer(optimizer)
            fake = self.critic(self.generator(torch.randn_like(batch)))
            loss = (softplus(-fake) if name == "generator" else softplus(fake) + softplus(-self.critic(batch))).mean()
            optimizer.zero_grad()
            self.manual_backward(loss)
            optimizer.step()
            self.untoggle_optimizer(optimizer)
            self.log(name, loss, sync_dist=True)

    def configure_optimizers(self):
        return [torch.optim.Adam(part.parameters()) for part in (self.generator, self.critic)]


def fit(module, *loaders, **options):
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    ranks = {"accelerator": "cpu", "devices": 2, "strategy": "ddp_find_unused_parameters_true"}
    trainer = lightning.Trainer(max_epochs=2, callbacks=[Recorded()], **quiet, **ranks, **options)
    trainer.fit(module, *loaders)
    return trainer.is_global_zero


torch.manual_seed(0)
# Each of two ranks has seven batches, so an epoch's last step has only one.
training = DataLoader(torch.randn(56, 6), 4)
validation = DataLoader(torch.randn(20, 6), 5)
fit(Automatic(), training, validation, accumulate_grad_batches=3, val_check_interval=2)
gc.collect()
if fit(Manual(), training):
    Path("logs.json").write_text(json.dumps(logs))
