"""A convex workload whose weights also count how often each sample has been trained.

A test injects a fault by creating a trigger file, such as hang-1 for rank 1 or crash-all for every rank, in the folder
that the config names.
"""

import os
import time
from pathlib import Path

import torch


class Ledger:
    """`fit` is a linear regression.

    Each sample has an entry in `counts`, whose gradient is constant, and which doesn't affect the loss.
    """

    def __init__(self, config):
        self.samples = config.get("samples", 640)
        self.pause = config.get("pause", 0.005)
        self.triggers = Path(config.get("triggers", "/nonexistent"))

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
        indices, inputs, targets = batch
        time.sleep(self.pause)  # This simulates a slow step.
        self.obey_triggers()
        counted = model["counts"][indices].mean()
        return (inputs @ model["fit"] - targets).square().mean() - (counted - counted.detach())

    def state_dict(self):
        return {}

    def load_state_dict(self, state):
        self.hang_while("hang-joining")

    def hang_while(self, trigger):
        while (self.triggers / trigger).exists():
            time.sleep(0.05)

    def obey_triggers(self):
        for target in (os.environ.get("RANK"), "all"):
            while (self.triggers / f"hang-{target}").exists():
                time.sleep(0.05)
            if (self.triggers / f"crash-{target}").exists():
                os.abort()
            if (self.triggers / f"raise-{target}").exists():
                raise ValueError("planted")


class OwnOptimizer(Ledger):
    def optimizer(self, model):
        groups = [{"params": [model["fit"]], "momentum": 0.9, "lr": 0.001}, {"params": [model["counts"]]}]
        return torch.optim.SGD(groups, 2**-6)
