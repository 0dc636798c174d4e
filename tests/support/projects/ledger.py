"""A convex model whose weights also count how often each sample has been trained."""

import os
import time
from pathlib import Path

import torch


class Ledger:
    def __init__(self, config):
        self.samples, self.pause = config.get("samples", 640), config.get("pause", 0.005)
        self.signs = Path(config.get("signs", "/nonexistent"))

    def model(self):
        self.hang_while("hang-loading")
        sizes = {"fit": 8, "counts": self.samples}
        return torch.nn.ParameterDict({name: torch.nn.Parameter(torch.zeros(size)) for name, size in sizes.items()})

    def dataset(self, split):
        inputs = torch.randn(self.samples, 9, generator=torch.Generator().manual_seed(1))
        targets = inputs @ torch.arange(9.0)
        data = torch.utils.data.TensorDataset(torch.arange(self.samples), inputs[:, :8], targets)
        return data if split == "train" else torch.utils.data.Subset(data, range(20))

    def loss(self, model, batch):
        numbers, inputs, targets = batch
        time.sleep(self.pause)
        self.obey_signs()
        counted = model["counts"][numbers].mean()
        return (inputs @ model["fit"] - targets).square().mean() - (counted - counted.detach())

    def state_dict(self):
        return {}

    def load_state_dict(self, state):
        self.hang_while("hang-joining")

    def hang_while(self, sign):
        while (self.signs / sign).exists():
            time.sleep(0.05)

    def obey_signs(self):
        """A test plants faults by making files."""
        for name in (f"-{os.environ.get('RANK')}", "-all"):
            while (self.signs / f"hang{name}").exists():
                time.sleep(0.05)
            if (self.signs / f"crash{name}").exists():
                os.abort()
            if (self.signs / f"raise{name}").exists():
                raise ValueError("planted")


class OwnOptimizer(Ledger):
    def optimizer(self, model):
        groups = [{"params": [model["fit"]], "momentum": 0.9, "lr": 0.001}, {"params": [model["counts"]]}]
        return torch.optim.SGD(groups, 2**-6)
