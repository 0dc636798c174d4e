"""Workloads that run out of memory for more than `fitting` samples. Some give the same result in smaller chunks."""

import torch
import workloads
from torch import nn
from torch.nn import functional


class Hungry:
    """With `fitting`, it asks for more memory than any machine has. Without gradients, three times as many fit."""

    def loss(self, model, batch):
        samples = len(batch["text"].words if isinstance(batch, dict) else batch[0])
        fitting = self.config.get("fitting", samples) * (1 if torch.is_grad_enabled() else 3)
        if samples > fitting:
            torch.empty(1 << 50, device=next(model.parameters()).device)
        return super().loss(model, batch)


class Tokens(Hungry, workloads.Tokens):
    pass


class WithDropout(Hungry, workloads.Plain):
    def model(self):
        return nn.Sequential(nn.Linear(6, 16), nn.Dropout(), nn.Linear(16, 3))


class WithBatchNorm(Hungry, workloads.Plain):
    def model(self):
        return nn.Sequential(nn.Linear(6, 16), nn.BatchNorm1d(16), nn.Linear(16, 3))


class InBatchNegatives(workloads.Plain):
    def loss(self, model, batch):
        features = model(batch[0])
        return functional.cross_entropy(features @ features.T, torch.arange(len(features), device=features.device))


class Contrastive(Hungry, InBatchNegatives):
    pass


class UnweightedMean(workloads.Plain):
    """Its loss is a mean over some of the samples, and doesn't say over how many."""

    def loss(self, model, batch):
        weights = 1 + batch[0][:, 0].abs()
        return (functional.cross_entropy(model(batch[0]), batch[1], reduction="none") * weights).sum() / weights.sum()


class Unweighted(Hungry, UnweightedMean):
    pass
