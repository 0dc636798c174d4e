"""Small workloads, each with one habit or mistake that is common in users' code."""

import os
import random
import time
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils import prune

import paceline


def rank():
    return int(os.environ.get("RANK", "0"))


class Small:
    """The base of the others: a small classifier with nothing unusual about it."""

    def __init__(self, config):
        self.config = config

    def model(self):
        return nn.Sequential(nn.Linear(8, 8), nn.Tanh(), nn.Linear(8, 2))

    def dataset(self, split):
        inputs = torch.randn(self.config.get("samples", 48), 8, generator=torch.Generator().manual_seed(len(split)))
        return torch.utils.data.TensorDataset(inputs, (inputs[:, 0] > 0).long())

    def loss(self, model, batch):
        return functional.cross_entropy(model(batch[0]), batch[1])


class CountsToUnfreeze(Small):
    """It unfreezes its first layer at call `at` of loss(). Each further rank does so `lag` calls later."""

    calls = 0

    def model(self):
        model = super().model()
        model[0].requires_grad_(False)
        return model

    def loss(self, model, batch):
        self.calls += model.training
        if self.calls == self.config.get("at", 3) + rank() * self.config.get("lag", 0):
            model[0].requires_grad_(True)
        return super().loss(model, batch)


class CountsWithEvaluate(CountsToUnfreeze):
    """Its loss() counts every call and assumes training mode. Its evaluate() counts its calls too."""

    evaluated = 0

    def loss(self, model, batch):
        model.train()
        self.calls += 1
        return Small.loss(self, model, batch), {"calls": self.calls}

    def evaluate(self, model, batch):
        self.evaluated += 1
        return {"evaluated": self.evaluated, "training": model.training}


class EvaluatesApart(Small):
    """Its loss() sets modes, and updates a buffer and a frozen weight, as if it were never called in a validation."""

    def model(self):
        model = nn.Sequential(nn.Linear(8, 8), nn.BatchNorm1d(8), nn.Linear(8, 2))
        model.register_buffer("centre", torch.zeros(8))
        model.teacher = nn.Parameter(torch.zeros(8), requires_grad=False)
        return model

    def loss(self, model, batch):
        model[1].train()
        model.centre.lerp_(batch[0].mean(0), 0.5)
        torch._foreach_lerp_([model.teacher.data], [model[0].bias.data], 0.5)
        return super().loss(model, (batch[0] - model.centre - model.teacher, batch[1]))

    def evaluate(self, model, batch):
        return {"output": model(batch[0]).mean()}


class Clipper:
    def __init__(self):
        self.handles = []

    def attach(self, model):
        if not self.handles:
            self.handles = [
                parameter.register_hook(lambda grad: grad.clamp(-0.01, 0.01)) for parameter in model.parameters()
            ]


FROZEN = []


class SetsUpOnce(Small):
    """Its first call of loss() changes the model.

    The flags for that live in a helper object, a global and the class.
    """

    has_scaled = False

    def __init__(self, config):
        super().__init__(config)
        self.clipper = Clipper()

    def loss(self, model, batch):
        self.clipper.attach(model)
        if not FROZEN:
            FROZEN.append(model[0].bias.requires_grad_(False))
        if not SetsUpOnce.has_scaled:
            SetsUpOnce.has_scaled = True
            model[2].weight.data *= 2
        return super().loss(model, batch)


class AtOneStep(Small):
    """At step 3 it freezes its batch norm, sets a weight of its loss, and perhaps prunes."""

    factor = 1

    def model(self):
        return nn.Sequential(nn.Linear(8, 8), nn.BatchNorm1d(8) if self.config["norm"] else nn.Tanh(), nn.Linear(8, 2))

    def loss(self, model, batch):
        if model.training and paceline.current_step() == 3:
            model[1].requires_grad_(False).eval()
            model[0].requires_grad_(False)
            self.factor = self.config.get("factor", 1)
            if self.config.get("prunes"):
                prune.l1_unstructured(model[2], "weight", 0.5)
        return self.factor * super().loss(model, batch)


class Hooked(Small):
    """It registers the kind of gradient hook that the config names."""

    def model(self):
        model = super().model()
        for parameter in model.parameters():
            if self.config["hook"] == "zero":
                parameter.register_post_accumulate_grad_hook(self.zero)
            elif self.config["hook"] == "noise":
                parameter.register_hook(lambda gradient: gradient + torch.randn_like(gradient) * random.random())
            elif self.config["hook"] == "finite":
                parameter.register_hook(lambda gradient: gradient.nan_to_num(0, 0, 0))
        return model

    @staticmethod
    def zero(parameter):
        parameter.grad.zero_()

    def loss(self, model, batch):
        loss = super().loss(model, batch)
        if self.config["hook"] == "once" and model.training and paceline.current_step() == 1:
            model[0].bias.register_hook(lambda gradient: 2 * gradient)
        if self.config["hook"] == "finite":  # Its value is 0, and its gradient NaN.
            loss = loss + (model[2].bias * 0).sqrt().sum()
        if self.config.get("backward") and model.training:
            loss.backward(retain_graph=True)
        return loss


class Discriminator(Small):
    """It steps a second optimiser from within loss(), which Paceline cannot follow."""

    def model(self):
        return nn.ModuleDict({"generator": nn.Linear(8, 8), "critic": nn.Linear(8, 1)})

    def dataset(self, split):
        return super().dataset(split) if split == "train" else None

    def optimizer(self, model):
        self.second = torch.optim.SGD(model.critic.parameters(), 0.1)
        return torch.optim.SGD(model.generator.parameters(), 0.1)

    def loss(self, model, batch):
        fake = model.generator(batch[0].flip(1))
        self.second.zero_grad()
        (model.critic(fake.detach()) - model.critic(batch[0])).mean().backward()
        self.second.step()
        return -model.critic(fake).mean()


class Changes(Small):
    """At step 2 it changes its model in the way that the config names."""

    def model(self):
        model = super().model()
        model[0].seen = nn.Parameter(torch.zeros(8), requires_grad=False)
        return model

    def loss(self, model, batch):
        change = self.config["change"] if model.training and paceline.current_step() == 2 else None
        if change == "replace":
            model[2] = nn.Linear(8, 2)
        elif change == "double":
            model[0].seen.data = model[0].seen.data.double()
        elif change == "last_bit" and rank() == 1:
            model[0].weight.data = model[0].weight.data.nextafter(torch.tensor(9.0))
        elif change == "statistic":
            model[0].seen += batch[0].mean(0)
        loss = super().loss(model, batch)
        if change == "after_call":
            model[0].weight.data.clamp_(-0.1, 0.1)
        elif change == "freeze_after_call":
            model[0].requires_grad_(False)
        elif change == "backward":
            loss.backward(retain_graph=True)
        return loss


class Sizes(Small):
    """It prints a line with the samples of each batch."""

    def model(self):
        return nn.Sequential(nn.Linear(1, 4), getattr(nn, self.config.get("norm", "BatchNorm1d"))(4))

    def dataset(self, split):
        return torch.arange(float(self.config["samples"] if split == "train" else 7)).view(-1, 1)

    def loss(self, model, batch):
        print(
            "batch",
            "train" if model.training else "validation",
            paceline.current_step(),
            *batch.int().flatten().tolist(),
        )
        return model(batch).square().mean()


class Virtual:
    """A dataset of two billion samples that takes no memory."""

    def __len__(self):
        return 2_000_000_000

    def __getitem__(self, index):
        return torch.tensor([index])


class Huge(Small):
    """It prints each batch of the huge dataset, and reports its process's peak memory."""

    def model(self):
        return nn.Linear(1, 1)

    def dataset(self, split):
        return Virtual() if split == "train" else None

    def loss(self, model, batch):
        print("batch train", paceline.current_step(), *batch.flatten().tolist())
        peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
        return model(batch / 1e9).square().mean(), {"peak_kilobytes": int(peak.split()[1])}


def f1_score(labels, predicted):
    hits = (labels * predicted).sum()
    return 2 * hits / (labels.sum() + predicted.sum())


class WholeSplit(Small):
    """It computes F1 over the whole validation split, in evaluate_split()."""

    def evaluate(self, model, batch):
        predicted = model(batch[0]).argmax(1)
        return {
            "predicted": predicted,
            "labels": batch[1].cpu().numpy(),
            "texts": [f"{value:.3f}" for value in batch[0][:, 0]],
            "accuracy": (predicted == batch[1]).float().mean(),
        }

    def evaluate_split(self, outputs):
        texts = [f"{value:.3f}" for value in self.dataset("validation").tensors[0][:, 0]]
        return {"f1": f1_score(outputs["labels"], outputs["predicted"]), "in_order": outputs["texts"] == texts}


class PerSampleOnly(Small):
    """Its evaluate() returns values for each sample, but it lacks evaluate_split()."""

    evaluate = WholeSplit.evaluate


class LossNeedsGradients(Small):
    """Its loss() has a gradient penalty, and so fails under no_grad()."""

    def loss(self, model, batch):
        inputs = batch[0].requires_grad_()
        loss = super().loss(model, (inputs, batch[1]))
        return loss + torch.autograd.grad(loss, inputs, create_graph=True)[0].norm()

    def evaluate(self, model, batch):
        return {"accuracy": (model(batch[0]).argmax(1) == batch[1]).float().mean()}


class Logs(Small):
    def loss(self, model, batch):
        paceline.log("mode", model.training)
        return super().loss(model, batch)


class Named(Small):
    """It has one more method, with the name that the config gives."""

    def __init__(self, config):
        super().__init__(config)
        setattr(self, config["name"], lambda *arguments: None)


class Helper(Small):
    """It has helper methods whose names resemble those that Paceline calls, and it calls them itself."""

    def build_optimizer(self, model):
        return torch.optim.SGD(model.parameters(), 0.25)

    def validate(self, batch):
        assert len(batch) == 2

    def optimizer(self, model):
        return self.build_optimizer(model)

    def loss(self, model, batch):
        self.validate(batch)
        return super().loss(model, batch)


class FreezesByConfig(Small):
    def model(self):
        model = super().model()
        model[0].requires_grad_(not self.config["frozen"])
        return model


class FreezesWithOptimizer(FreezesByConfig):
    def optimizer(self, model):
        return torch.optim.AdamW(
            [parameter for parameter in model.parameters() if parameter.requires_grad], 0.01, eps=1e-3
        )


class Classes(Small):
    """Its training data differs between ranks, loader workers or attempts, in the way that the config names."""

    def dataset(self, split):
        inputs, labels = super().dataset(split).tensors
        in_worker = torch.multiprocessing.current_process().name != "MainProcess"
        is_triggered = Path(self.config.get("trigger", "none")).exists()
        swaps_classes = {"rank": rank() == 1, "worker": in_worker, "trigger": is_triggered}
        if self.config["differs"] == "shard":
            return torch.utils.data.TensorDataset(inputs[rank() :: 2], labels[rank() :: 2])
        if self.config["differs"] == "length":
            return torch.utils.data.TensorDataset(inputs[rank() :], labels[rank() :])
        if self.config["differs"] == "rounding":
            return torch.utils.data.TensorDataset(inputs * (1 + 1e-6 * rank()), labels)
        return torch.utils.data.TensorDataset(inputs, 1 - labels if swaps_classes[self.config["differs"]] else labels)


class OwnGenerator:
    """A dataset that augments with a generator of its own, which is seeded differently in each process."""

    def __init__(self, data):
        self.data = data
        self.rng = random.Random(os.getpid())

    def __len__(self):
        return len(self.data)

    def __getitem__(self, index):
        inputs, label = self.data[index]
        if self.rng.random() < 0.3:
            inputs = inputs.flip(0)
        return inputs, label, os.path.abspath(f"{index}.png")


class Augments(Small):
    def dataset(self, split):
        return OwnGenerator(super().dataset(split))


class Sample:
    def __init__(self, inputs, label):
        self.inputs = inputs
        self.label = label


class Objects(Classes):
    """Its samples are objects instead of tuples."""

    def dataset(self, split):
        return [Sample(*row) for row in super().dataset(split)]


class FitsOnTraining(Small):
    """Its validation split needs a statistic that building the training split computes."""

    def dataset(self, split):
        inputs, labels = super().dataset(split).tensors
        if split == "train":
            self.mean = inputs.mean(0)
        return torch.utils.data.TensorDataset(inputs - self.mean, labels)


class Caches(Small):
    """It writes a cache file if there is none, and then reads it."""

    def dataset(self, split):
        cache = Path("prepared.txt")
        if not cache.exists():
            with cache.open("w") as file:
                for row in range(48):
                    print(row, file=file, flush=True)
                    time.sleep(0.05)  # This simulates slow preprocessing, during which the file is incomplete.
        return torch.utils.data.Subset(super().dataset(split), list(map(int, cache.read_text().split())))
