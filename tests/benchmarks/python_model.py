"""Wraps the model and the data of ddp_peer.py as a Python workload."""

import os

import torch
from torch.nn.functional import cross_entropy

from benchmarks.ddp_peer import Data
from support import models


class Workload:
    def __init__(self, config):
        self.layers = config["layers"]
        self.data = Data(os.environ["PACELINE_DATA"], self.layers)

    def model(self):
        return models.sequential(self.layers, self.data.images[:2].float()).to(memory_format=torch.channels_last)

    def dataset(self, split):
        return range(len(self.data.labels)) if split == "train" else None

    def collate(self, samples):
        indices = torch.tensor(samples)
        return self.data.inputs(self.data.images[indices]), self.data.labels[indices]

    def loss(self, model, batch):
        return cross_entropy(model(batch[0]), batch[1])
