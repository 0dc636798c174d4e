"""Workloads that run out of memory for more than `fitting` samples. Some give the same result in smaller chunks."""

import random

import torch
import workloads
from torch import nn
from torch.nn import functional

import paceline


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


def contrastive_loss(features):
    return functional.cross_entropy(features @ features.T, torch.arange(len(features), device=features.device))


class Losses(workloads.Plain):
    """`loss` in the config names one of the methods."""

    calls = 0

    def model(self):
        model = nn.ModuleDict({"student": super().model(), "teacher": super().model().requires_grad_(False)})
        model["attention"] = nn.TransformerEncoderLayer(2, 1, 4, dropout=0.5, batch_first=True)
        model["recurrent"] = nn.GRU(2, 2, num_layers=2, dropout=0.5, batch_first=True)
        if self.config.get("zero_head"):
            for parameter in model["student"][-1].parameters():
                nn.init.zeros_(parameter)
        return model

    def loss(self, model, batch):
        return getattr(self, self.config["loss"])(model, *batch)

    def plain(self, model, inputs, labels):
        return functional.cross_entropy(model["student"](inputs), labels)

    def noisy(self, model, inputs, labels):
        scales = torch.randint(1, 4, (len(inputs), 1)) * torch.rand(len(inputs), 1)
        tokens = (inputs + scales.to(inputs.device) * torch.randn_like(inputs)).view(-1, 3, 2)
        return self.plain(model, model["recurrent"](model["attention"](tokens))[0].flatten(1), labels)

    def needs_autocast(self, model, inputs, labels):
        return self.plain(model, inputs.bfloat16(), labels)

    def cached(self, model, inputs, labels):
        self.width = inputs.size(1)
        self.last_scores = model["student"](inputs).detach()
        return self.plain(model, inputs, labels)

    def contrastive_in_training(self, model, inputs, labels):
        return contrastive_loss(model["student"](inputs)) if model.training else self.plain(model, inputs, labels)

    def contrastive_later(self, model, inputs, labels):
        is_warm = paceline.current_step() >= 4
        return self.plain(model, inputs, labels) + is_warm * contrastive_loss(model["student"](inputs))

    def mixup(self, model, inputs, labels):
        return self.plain(model, 0.6 * inputs + 0.4 * inputs[torch.randperm(len(inputs))], labels)

    def unweighted(self, model, inputs, labels):
        """It is a mean over something else than samples, and doesn't say over how much."""
        weights = 1 + 5 * inputs[:, 0].abs()
        losses = functional.cross_entropy(model["student"](inputs), labels, reduction="none")
        return (losses * weights).sum() / weights.sum()

    def moving_average(self, model, inputs, labels):
        for teacher, student in zip(model["teacher"].parameters(), model["student"].parameters(), strict=True):
            teacher.data.lerp_(student.data, 0.05)
        return self.plain(model, inputs, labels)

    def counting(self, model, inputs, labels):
        self.calls += 1
        return self.plain(model, inputs, labels)

    def python_noise(self, model, inputs, labels):
        return self.plain(model, inputs + inputs.new_tensor([[random.random()] for _ in inputs]), labels)


class AnyLoss(Hungry, Losses):
    pass


class InValidation(workloads.Plain):
    """Training fits. From the sample `from_sample` on, only validation batches of three do."""

    def dataset(self, split):
        return [(*sample, index) for index, sample in enumerate(super().dataset(split))]

    def loss(self, model, batch):
        return super().loss(model, batch[:2])

    def evaluate(self, model, batch):
        indices = batch[2]
        if len(indices) > 3 and indices[0] >= self.config["from_sample"]:
            torch.empty(1 << 50)
        return {"index": indices.double().mean(), "loss": self.loss(model, batch)[0]}
