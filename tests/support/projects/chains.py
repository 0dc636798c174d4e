"""Python workloads whose models are an nn.Sequential, for the pipeline tests. A `fault` in the config spoils that."""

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
    """A language model on padded text.

    It has a frozen layer, tied weights, an in-place ReLU, a tuple between two children, and its own optimiser.
    """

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
        rng = random.Random(split)
        return [[rng.randrange(1, WORDS) for _ in range(rng.choice([1, 1, 3, 6]))] for _ in range(SAMPLES)]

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
        matrices = [parameter for parameter in trained if parameter.dim() > 1]
        biases = [parameter for parameter in trained if parameter.dim() <= 1]
        return torch.optim.AdamW([{"params": matrices}, {"params": biases, "weight_decay": 0}], 0.01, weight_decay=0.1)


class Detach(nn.Module):
    def forward(self, x):
        return x.detach()


class RandomInputs:
    """Its target depends on a random draw in the dataset and one in loss(), so all stages must draw the same values.

    Its loss() also counts its calls, and reads a buffer of the model.
    """

    def __init__(self, config):
        self.calls = 0
        self.generator = torch.Generator() if config.get("fault") == "generator" else None

    def model(self):
        model = nn.Sequential(nn.BatchNorm1d(1, track_running_stats=False), Detach(), nn.Linear(1, 1))
        model.register_buffer("factor", torch.tensor([2.0]))
        return model

    def __len__(self):
        return 12 * 30 + 5

    def __getitem__(self, index):
        return torch.tensor([random.gauss(0, 1)])

    def dataset(self, split):
        return self

    def loss(self, model, batch):
        inputs = batch + torch.randn(batch.shape, generator=self.generator).to(batch.device)
        output = model(inputs)
        torch.rand(1, generator=self.generator)
        self.calls += model.training
        target = model.factor * functional.batch_norm(inputs, None, None, training=True)
        return functional.mse_loss(output, target), {"calls": self.calls}
