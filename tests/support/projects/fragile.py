"""A small regression workload whose config injects faults.

A key such as `raise_at` holds the number of the batch, counted in this process, at which the fault strikes the rank
`rank`. Such faults stop once the file that `cure` names exists.
"""

import os
import signal
import time
from pathlib import Path

import torch
from torch import nn

SAMPLES = 240


class FailingAdam(torch.optim.Adam):
    """It raises in step `fails_at`. With `half_way`, it has already changed a weight by then."""

    def step(self):
        self.steps = getattr(self, "steps", 0) + 1
        if self.steps == self.fails_at:
            if self.half_way:
                with torch.no_grad():
                    self.param_groups[0]["params"][0].add_(1)
            raise RuntimeError("planted in the optimiser")
        return super().step()


class Fragile:
    def __init__(self, config):
        self.config = config
        self.batches = 0
        self.validated = 0
        self.mean_loss = 0.0
        if config.get("own_optimizer"):
            self.optimizer = self.adam
            self.scheduler = lambda optimizer: torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.95)

    def adam(self, model):
        optimizer = FailingAdam(model.parameters(), 0.01)
        optimizer.fails_at = self.config.get("optimizer_fails_at")
        optimizer.half_way = self.config.get("half_way")
        return optimizer

    def model(self):
        middle = nn.BatchNorm1d(32) if self.config.get("batch_norm") else nn.Tanh()
        return nn.Sequential(nn.Linear(8, 32, bias=False), middle, nn.Linear(32, 32), nn.Tanh(), nn.Linear(32, 1))

    def dataset(self, split):
        count = self.config.get("samples", SAMPLES) if split == "train" else self.config.get("validation_samples", 24)
        if "PACELINE_DATA" in os.environ and split == "train":
            count = len(Path(os.environ["PACELINE_DATA"], "rows.txt").read_text().splitlines())
        inputs = torch.randn(count, 8, generator=torch.Generator().manual_seed(len(split)))
        return torch.utils.data.TensorDataset(inputs, inputs.sum(1, keepdim=True))

    def is_due(self, fault):
        is_faulty_rank = self.config.get("rank", 0) == int(os.environ.get("RANK", 0))
        is_cured = "cure" in self.config and Path(self.config["cure"]).exists()
        return is_faulty_rank and self.config.get(fault) == self.batches and not is_cured

    def loss(self, model, batch):
        assert model.training or not self.config.get("loss_only_trains")
        inputs, targets = batch
        self.batches += 1
        time.sleep(self.config.get("step_seconds", 0))  # This simulates a slow step.
        if self.is_due("huge_input_at"):
            inputs = inputs * 1e19
        if self.is_due("nan_input_at"):
            inputs = inputs * torch.nan
        outputs = model(inputs)
        loss = (outputs - targets).square().mean()
        self.mean_loss += 0.1 * (loss.item() - self.mean_loss)
        if self.is_due("raise_at"):
            raise OSError("planted in a step")
        if self.is_due("kill_at"):
            os.kill(os.getpid(), signal.SIGKILL)
        if self.is_due("nan_at"):
            return loss * torch.nan, {}
        return loss + (torch.inf if self.is_due("infinity_at") else 0), {}

    def evaluate(self, model, batch):
        """The config's `scores` replace the metrics' values, with one score for each epoch of 20 steps."""
        self.validated += 1
        if self.validated >= self.config.get("validation_fails_at", torch.inf):
            raise KeyError("labels")
        if self.batches and self.config.get("validation_kills"):
            os.kill(os.getpid(), signal.SIGKILL)
        if self.batches:
            time.sleep(self.config.get("validation_seconds", 0))  # This simulates a slow validation.
        loss = (model(batch[0]) - batch[1]).square().mean()
        if scores := self.config.get("scores"):
            loss = scores[max(0, self.batches // 20 - 1)]
        return dict.fromkeys(self.config.get("metrics", ["loss", "accuracy"]), loss)

    def state_dict(self):
        if self.config.get("unpicklable"):
            return {"function": lambda: None}
        if self.batches:
            time.sleep(self.config.get("save_seconds", 0))  # This simulates a slow save.
        return {"mean_loss": self.mean_loss}

    def load_state_dict(self, state):
        self.mean_loss = state["mean_loss"]
        print("mean_loss", self.mean_loss)
