"""Trains built-in models in one process of plain PyTorch, on the engine's batches.

The engine is checked against this.
"""

import itertools

import torch
from torch.nn import functional

from support import idx, models

MASK = 2**64 - 1


def split_mix(state):
    """Yields the outputs of the SplitMix64 generator."""
    while True:
        state = (state + 0x9E3779B97F4A7C15) & MASK
        value = ((state ^ (state >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        value = ((value ^ (value >> 27)) * 0x94D049BB133111EB) & MASK
        yield value ^ (value >> 31)


def epoch_order(samples, seed, epoch):
    """Returns the order of an epoch's samples: the Fisher-Yates shuffle that docs/formats.md specifies."""
    order = list(range(samples))
    draws = split_mix(next(split_mix(seed)) ^ epoch)
    for left in range(samples, 1, -1):
        other = next(draws) % left
        order[left - 1], order[other] = order[other], order[left - 1]
    return order


def shuffled_sample(samples, seed, epoch, place):
    """Returns the sample at one place of a large dataset's epoch, by the Feistel network that docs/formats.md
    specifies.
    """
    keys = list(itertools.islice(split_mix(next(split_mix(seed)) ^ epoch), 8))
    half = 2 ** (((samples - 1).bit_length() + 1) // 2)
    while True:
        high, low = divmod(place, half)
        for key in keys:
            high, low = low, high ^ next(split_mix(key ^ low)) % half
        place = high * half + low
        if place < samples:
            return place


def tensors(folder, split, layers):
    """Returns a split's inputs and labels as the model gets them. Inputs are standardised by the training split."""
    inputs, labels = (torch.from_numpy(part.copy()) for part in idx.read_split(folder, split))
    labels = labels.float() if labels.is_floating_point() else labels.long()
    if layers[0]["type"] == "embedding":
        return inputs.long(), labels
    train = idx.read_split(folder, "train")[0]
    inputs = (inputs.float() - float(train.mean(dtype=float))) / float(train.std(dtype=float))
    if layers[0]["type"] == "conv2d":
        inputs = inputs[:, None]
    return inputs, labels


def batches(samples, size, steps, seed=42):
    """Returns the sample numbers of each step's global batch."""
    all_batches = []
    for epoch in range(steps):
        order = epoch_order(samples, seed, epoch)
        all_batches += [order[start : start + size] for start in range(0, samples, size)]
        if len(all_batches) >= steps:
            break
    return all_batches[:steps]


def cross_entropy(outputs, labels):
    return functional.cross_entropy(outputs.flatten(0, -2), labels.flatten())


class Reference:
    """A model with its training data. train() keeps each step's loss, gradient norm and learning rate."""

    def __init__(self, folder, layers, build=None, loss=cross_entropy, seed=42):
        self.inputs, self.labels = tensors(folder, "train", layers)
        self.loss = loss
        torch.manual_seed(seed)
        self.model = build() if build else models.sequential(layers, self.inputs[:2])
        self.losses = []
        self.norms = []
        self.rates = []

    def gradient(self, batch):
        """Returns the batch's gradient as one vector."""
        loss = self.loss(self.model(self.inputs[batch]), self.labels[batch])
        return torch.cat([part.flatten() for part in torch.autograd.grad(loss, list(self.model.parameters()))])

    def train(self, optimizer, batch_size, steps=20, scheduler=None, clip=float("inf"), autocast=None):
        scaler = torch.amp.GradScaler("cpu", enabled=autocast == torch.float16)
        for batch in batches(len(self.inputs), batch_size, steps):
            optimizer.zero_grad()
            with torch.autocast("cpu", autocast, enabled=autocast is not None):
                loss = self.loss(self.model(self.inputs[batch]), self.labels[batch])
            scaler.scale(loss).backward()
            scaler.unscale_(optimizer)
            self.norms.append(torch.nn.utils.clip_grad_norm_(self.model.parameters(), clip).item())
            self.losses.append(loss.item())
            self.rates.append(optimizer.param_groups[0]["lr"])
            scaler.step(optimizer)
            scaler.update()
            if scheduler:
                scheduler.step()
        return self.model.state_dict()


def distance(weights, other):
    """Returns the Euclidean distance between two state dicts, over the tensors of `other`."""
    return torch.cat([(weights[name] - other[name]).flatten() for name in other]).norm().item()


def assert_same_weights(actual, expected, tolerance=1e-5):
    torch.testing.assert_close(dict(actual), dict(expected), atol=tolerance, rtol=0)
