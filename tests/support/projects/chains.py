"""Python workloads whose models can be pipelined, or nearly."""

import random

import torch
from torch import nn
from torch.nn import functional

SAMPLES = 101
WORDS = 20


class Fork(nn.Module):
    def forward(self, x):
        return x, x.tanh()


class Join(nn.Module):
    def forward(self, pair):
        return pair[0] + pair[1]


class Language:
    """Padded text with a frozen first layer, tied weights, work in place, a pair between children, and its own
    optimiser."""

    def __init__(self, config):
        self.config = config

    def model(self):
        layers = [
            nn.Embedding(WORDS, 8),
            nn.Linear(8, 8).requires_grad_(False),
            nn.Linear(8, 16),
            nn.ReLU(inplace=True),
        ]
        model = nn.Sequential(*layers, Fork(), Join(), nn.Linear(16, 8), nn.Linear(8, WORDS, bias=False))
        model[-1].weight = model[0].weight
        return model

    def dataset(self, split):
        chance = random.Random(split)
        return [[chance.randrange(1, WORDS) for _ in range(chance.choice([1, 1, 3, 6]))] for _ in range(SAMPLES)]

    def collate(self, samples):
        length = max(2, *map(len, samples)) if self.config.get("fault") == "ragged" else 6
        return {"words": torch.tensor([words + [0] * (length - len(words)) for words in samples])}

    def loss(self, model, batch):
        targets = batch["words"][:, 1:]
        scores = model(batch["words"][:, :-1])
        loss = functional.cross_entropy(scores.transpose(1, 2), targets, ignore_index=0)
        if self.config.get("fault") == "penalty":
            loss = loss + model[2].weight.square().sum()
        return loss, {
            "weight": (targets != 0).sum(),
            "guessed": (scores.argmax(2) == targets)[targets != 0].float().mean(),
        }

    def optimizer(self, model):
        trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
        groups = [[one for one in trained if (one.dim() > 1) == decays] for decays in (True, False)]
        return torch.optim.AdamW(
            [{"params": groups[0]}, {"params": groups[1], "weight_decay": 0}], 0.01, weight_decay=0.1
        )


class Stop(nn.Module):
    def forward(self, x):
        return x.detach()


class Chance:
    """Its target follows from a draw in the data and one in loss(), which also counts its calls and reads a buffer."""

    def __init__(self, config):
        self.calls = 0
        self.generator = torch.Generator() if config.get("fault") == "generator" else None

    def model(self):
        model = nn.Sequential(nn.BatchNorm1d(1, track_running_stats=False), Stop(), nn.Linear(1, 1))
        model.register_buffer("factor", torch.tensor([2.0]))
        return model

    def __len__(self):
        return 12 * 30 + 5

    def __getitem__(self, index):
        return torch.tensor([random.gauss(0, 1)])

    def dataset(self, split):
        return self

    def loss(self, model, batch):
        given = batch + torch.randn(batch.shape, generator=self.generator).to(batch.device)
        output = model(given)
        torch.rand(1, generator=self.generator)
        self.calls += model.training
        target = model.factor * functional.batch_norm(given, None, None, training=True)
        return functional.mse_loss(output, target), {"calls": self.calls}
