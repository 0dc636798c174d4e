"""Python workloads with the features of real models. Tests run each in the engine and in plain PyTorch."""

import os
import random
import time
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

import paceline

SAMPLES = 101
WORDS = 20


class Plain:
    """The base of the others: a small classifier that logs a value and accepts one hot patch."""

    def __init__(self, config):
        self.config = config

    def model(self):
        return nn.Sequential(nn.Linear(6, 16), nn.Tanh(), nn.Linear(16, 3))

    def dataset(self, split):
        inputs = torch.randn(SAMPLES, 6, generator=torch.Generator().manual_seed(len(split)))
        return torch.utils.data.TensorDataset(inputs, inputs[:, :3].argmax(1))

    def loss(self, model, batch):
        scores = model(batch[0])
        paceline.log("scale", self.config.get("scale", 1))
        loss = self.config.get("scale", 1) * functional.cross_entropy(scores, batch[1])
        return loss, {"accuracy": (scores.argmax(1) == batch[1]).float().mean()}

    def apply_patch(self, values):
        if set(values) == {"scale"}:
            self.config.update(values)
        return set(values) == {"scale"}


class Text(NamedTuple):
    words: torch.Tensor
    targets: torch.Tensor


class Awkward(nn.Module):
    """A model with tied, frozen, reused, rarely used and unused parameters, and with odd buffers."""

    def __init__(self, config):
        super().__init__()
        self.reentrant = config.get("reentrant")
        self.embedding = nn.Embedding(WORDS, 8)
        self.frozen = nn.Linear(8, 8).requires_grad_(False)
        # These two are large enough to fill gradient buckets of their own.
        self.first = nn.Sequential(nn.Linear(8, 4000), nn.Tanh(), nn.Linear(4000, 8))
        self.shared = nn.Sequential(nn.Linear(8, 20000), nn.Tanh(), nn.Linear(20000, 8))
        self.sometimes = nn.Linear(8, 8).to(getattr(torch, config.get("type", "float32")))
        self.never = nn.Linear(8, 8)
        self.head = nn.Linear(8, WORDS, bias=False)
        self.head.weight = self.embedding.weight
        self.register_buffer("mask", torch.tensor([-torch.inf] + [0.0] * (WORDS - 1)))
        self.register_buffer("flags", torch.tensor([True, False, True]))
        self.register_buffer("nothing", torch.empty(0))

    def forward(self, words, rare):
        x = self.first(self.frozen(self.embedding(words)))
        for _ in range(2):
            if self.reentrant is None:
                x = x + self.shared(x)
            else:
                x = x + checkpoint(self.shared, x, use_reentrant=self.reentrant)
        if rare.any():
            x = x + rare[:, None, None] * self.sometimes(x.to(self.sometimes.weight.dtype)).float()
        return self.head(x) + self.mask


class Tokens(Plain):
    """It trains on padded text in nested batches. Some samples have no token to predict."""

    def model(self):
        return Awkward(self.config)

    def dataset(self, split):
        rng = random.Random(split)
        return [
            {"words": [rng.randrange(1, WORDS) for _ in range(rng.choice([1, 1, 3, 6]))], "rare": index % 29 == 0}
            for index in range(SAMPLES)
        ]

    def collate(self, samples):
        words = torch.tensor([sample["words"] + [0] * (6 - len(sample["words"])) for sample in samples])
        return {
            "text": Text(words[:, :-1], words[:, 1:]),
            "more": [{"rare": torch.tensor([sample["rare"] for sample in samples])}],
        }

    def loss(self, model, batch):
        words, targets = batch["text"]
        scores = model(words, batch["more"][0]["rare"])
        loss = functional.cross_entropy(scores.transpose(1, 2), targets, ignore_index=0)
        return loss, {"weight": (targets != 0).sum()}


class Groups(Plain):
    """It has its own optimiser with two parameter groups, and its own scheduler."""

    def optimizer(self, model):
        groups = [
            {"params": model[0].parameters()},
            {"params": model[2].parameters(), "lr": 0.001, "weight_decay": 0.1},
        ]
        return torch.optim.RMSprop(groups, lr=self.config.get("lr", 0.004), momentum=0.5)

    def scheduler(self, optimizer):
        return torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.9)


class Adversarial(Plain):
    """It runs a backward pass of its own, and its loss is a mean over very many tokens."""

    def loss(self, model, batch):
        inputs = batch[0].clone().requires_grad_()
        functional.cross_entropy(model(inputs), batch[1]).backward()
        model.zero_grad()
        loss = functional.cross_entropy(model(batch[0] + 0.1 * inputs.grad.sign()), batch[1])
        return loss, {"weight": 10**7 * len(inputs)}


class Noisy:
    """A dataset that adds random noise, and says which process loaded each sample."""

    def __init__(self, data):
        self.data = data

    def __len__(self):
        return len(self.data)

    def __getitem__(self, index):
        inputs, label = self.data[index]
        return inputs + 0.1 * torch.randn(6) + 0.1 * random.random(), label, os.getpid()


class Stateful(Groups):
    """It has all kinds of state that a checkpoint must keep: random draws, batch statistics and its own counter."""

    calls = 0

    def model(self):
        return nn.Sequential(nn.Linear(6, 16), nn.Sequential(nn.BatchNorm1d(16), nn.Dropout(0.2)), nn.Linear(16, 3))

    def optimizer(self, model):
        return torch.optim.Adam(model.parameters(), 0.01)

    def dataset(self, split):
        return Noisy(super().dataset(split))

    def loss(self, model, batch):
        self.calls += model.training
        loss = functional.cross_entropy(model(batch[0]), batch[1]) * (1 + self.calls / 10)
        return loss, {"elsewhere": float(batch[2][0] != os.getpid())}

    def state_dict(self):
        return {"calls": self.calls}

    def load_state_dict(self, state):
        self.calls = state["calls"]


class Slow(Plain):
    def collate(self, samples):
        time.sleep(0.005)  # This simulates slow loading.
        return torch.utils.data.default_collate(samples)

    def evaluate(self, model, batch):
        return {"data": float(os.path.getsize(os.environ.get("PACELINE_DATA", __file__))), "weight": 2}


class Faulty(Plain):
    """It fails, or breaks the workload contract, in the place that the config names."""

    def fail_at(self, place):
        if self.config["fault"] == place and os.environ["RANK"] == "1":
            print("about to fail")
            raise ValueError(f"broken {place}")

    def model(self):
        wide = self.config["fault"] == "shape" and os.environ["RANK"] == "1"
        return nn.Linear(6, 4 if wide else 3)

    def dataset(self, split):
        return iter(()) if self.config["fault"] == "iterable" else super().dataset(split)

    def collate(self, samples):
        self.fail_at("collate")
        return torch.utils.data.default_collate(samples)

    def loss(self, model, batch):
        self.fail_at("loss")
        loss = super().loss(model, batch)[0]
        if model.training:
            loss.register_hook(lambda _: self.fail_at("backward"))
        return loss.item() if self.config["fault"] == "number" else loss
