"""Workloads that use what a training loop of one's own would have: early stopping, frozen weights, sample lengths."""

import os
import random
import time

import torch
from torch import nn

import paceline

if __package__:  # A test imports it to train in one process.
    from . import workloads
else:
    import workloads


class Scripted(workloads.Plain):
    """Its val_loss is taken from the config's list, which has a value for every second step."""

    def evaluate(self, model, batch):
        model(batch[0])
        step = paceline.current_step()
        if step == self.config.get("finish_in_validation"):
            paceline.finish_run("good enough")
        return {"loss": self.config["values"][min(step // 2, len(self.config["values"])) - 1]}

    def loss(self, model, batch):
        if paceline.current_step() >= self.config.get("finish_from", 10**9) and os.environ["RANK"] == "1":
            paceline.finish_run()
        return super().loss(model, batch)


class Plateau(Scripted):
    def optimizer(self, model):
        return torch.optim.SGD(model.parameters(), 0.1)

    def scheduler(self, optimizer):
        return torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, self.config.get("mode", "min"), 0.5, patience=1)


class Showing(workloads.Plain):
    def log_samples(self, model):
        torch.rand(5)
        with open("shown", "a") as file:
            print(paceline.current_step(), model.training, torch.is_grad_enabled(), file=file)

    def model(self):
        return nn.Sequential(nn.Linear(6, 16), nn.Dropout(), nn.Linear(16, 3))


class NotShowing(workloads.Plain):
    model = Showing.model


class Backbone(workloads.Plain):
    """Nearly all of its weights are frozen. The file `pretrained` of the config has their seed."""

    def model(self):
        model = nn.Sequential(nn.Linear(6, 256), nn.Linear(256, 256), nn.Linear(256, 256), nn.Linear(256, 3))
        with open(self.config["pretrained"]) as file:
            generator = torch.Generator().manual_seed(int(file.read()))
        for layer in model[1:3].requires_grad_(False):
            layer.weight.copy_(torch.randn(256, 256, generator=generator) / 16)
        return model

    def loss(self, model, batch):
        step = paceline.current_step()
        if step >= self.config.get("unfreeze_from", 10**9):
            model[2].requires_grad_(True)
        if step >= self.config.get("sort_from", 10**9):
            # This keeps the sum of the bits, and `data` hides it from autograd's version counter.
            model[1].weight.data.copy_(model[1].weight.flatten().sort().values.view(256, 256))
        return super().loss(model, batch)


class Sentences:
    """Its samples have 2 to 120 tokens. Rank 1 takes `slowdown` times as long for each padded token."""

    def __init__(self, config):
        self.config = config

    def model(self):
        return nn.Sequential(nn.Embedding(20, 8), nn.Linear(8, 20))

    def dataset(self, split):
        draws = random.Random(split)
        lengths = [min(120, 2 + int(draws.expovariate(1 / 30))) for _ in range(400 if split == "train" else 30)]
        return [torch.tensor(draws.choices(range(1, 20), k=length)) for length in lengths]

    def sample_lengths(self, dataset):
        return [len(sample) for sample in dataset]

    def collate(self, samples):
        return nn.utils.rnn.pad_sequence(samples, batch_first=True)

    def loss(self, model, batch):
        rank = os.environ.get("RANK")
        if batch.numel() > self.config.get("fitting", 10**9):
            torch.empty(1 << 50, device=batch.device)
        if rank and model.training:
            slowdown = self.config.get("slowdown", 1) if rank == "1" else 1
            time.sleep((batch.numel() + 32) * self.config.get("pause", 0) * slowdown)
            with open(f"chunks-{rank}", "a") as file:
                print(paceline.current_step(), int((batch > 0).sum()), batch.numel(), file=file)
        loss = nn.functional.cross_entropy(model(batch[:, :-1]).flatten(0, 1), batch[:, 1:].flatten(), ignore_index=0)
        return loss, {"weight": (batch[:, 1:] > 0).sum()}


class MeasuredSentences(Sentences):
    """Records the padding of its validation."""

    def evaluate(self, model, batch):
        return {"length": (batch > 0).sum() / len(batch), "width": batch.shape[1]}


class StreamedValidation(Sentences):
    def dataset(self, split):
        samples = super().dataset(split)
        return samples if split == "train" else iter(samples)


class ScoredSentences(Sentences):
    """Gives a value for each token, which only the dataset's order can assign to a sample."""

    def evaluate(self, model, batch):
        return {"words": batch[batch > 0]}

    def evaluate_split(self, outputs):
        return {"in_order": float(torch.equal(outputs["words"], torch.cat(self.dataset("validation"))))}
