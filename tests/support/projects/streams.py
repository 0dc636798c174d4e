"""Workloads with an iterable dataset or a sampler. Their weights count how often each sample has been trained."""

import itertools
import os
import random
import time

import torch
from torch.utils.data import BatchSampler, IterableDataset, RandomSampler, WeightedRandomSampler

MAX_EPOCHS = 4


def epoch_length(config, epoch):
    return config["samples"] + config.get("growth", 0) * epoch


class Numbers(IterableDataset):
    """Gives each sample of each epoch a number of its own, shuffled with the global generator."""

    def __init__(self, config):
        self.config = config
        self.epoch = 0

    def set_epoch(self, epoch):
        self.epoch = epoch

    def __iter__(self):
        first = sum(epoch_length(self.config, epoch) for epoch in range(self.epoch))
        left = list(range(first, first + epoch_length(self.config, self.epoch)))
        while left:
            yield left.pop(random.randrange(len(left)))


class SizedNumbers(Numbers):
    def __len__(self):
        return self.config["samples"]


class Counting:
    """Each call of loss() appends its samples to a file of its rank."""

    def __init__(self, config):
        self.config = config

    def model(self):
        size = sum(epoch_length(self.config, epoch) for epoch in range(MAX_EPOCHS))
        return torch.nn.ParameterDict({"counts": torch.nn.Parameter(torch.zeros(size))})

    def dataset(self, split):
        if split == "validation":
            return (number for number in range(self.config.get("validation_samples", 7)))
        return (SizedNumbers if self.config.get("sized") else Numbers)(self.config)

    def loss(self, model, batch):
        if model.training:
            if not os.path.exists(self.config.get("hurry", "")):
                time.sleep(self.config.get("pause", 0) * (1 + int(os.environ.get("RANK", 0))))
            with open(f"trained-{os.environ.get('RANK')}", "a") as file:
                print(*batch.tolist(), file=file)
        counted = model["counts"][batch].mean()
        return batch.float().mean() - (counted - counted.detach())


class CutStream(IterableDataset):
    """While the config's file `cut` exists, it names ranks, an epoch, and the samples after which that ends there."""

    def __init__(self, samples, config):
        self.samples = samples
        self.config = config
        self.epoch = 0

    def set_epoch(self, epoch):
        self.epoch = epoch

    def __iter__(self):
        if os.path.exists(self.config["cut"]):
            with open(self.config["cut"]) as file:
                ranks, epoch, length = file.read().split()
            if os.environ["RANK"] in ranks.split(",") and self.epoch == int(epoch):
                return itertools.islice(self.samples, int(length))
        return iter(self.samples)


class Cut(Counting):
    def dataset(self, split):
        data = super().dataset(split)
        return CutStream(data, self.config) if split == self.config.get("split", "train") else data


class CutInStages(Counting):
    def model(self):
        return torch.nn.Sequential(torch.nn.Linear(2, 8), torch.nn.Linear(8, 1))

    def dataset(self, split):
        rows = (torch.randn(2) for _ in range(self.config["samples"]))
        return CutStream(rows, self.config) if split == "train" else None

    def loss(self, model, batch):
        return model(batch).square().mean()


class Large(Counting):
    """Its samples have 4 MiB. It records how many the rank has read, from the first of the batch on."""

    def dataset(self, split):
        for number in range(self.config["samples"] if split == "train" else 0):
            self.last_read = number
            yield number, torch.zeros((1 << 20) - 1024)

    def loss(self, model, batch):
        return super().loss(model, batch[0]), {"ahead": self.last_read + 1 - int(batch[0].min())}


class Endless(Counting):
    def dataset(self, split):
        while True:
            yield random.randrange(self.config["samples"])


class EndlessTraining(Endless):
    def dataset(self, split):
        return super().dataset(split) if split == "train" else None


class Unseeded(Counting):
    def dataset(self, split):
        return (random.SystemRandom().randrange(10**9) for _ in range(50))


class Sharded(Counting):
    def dataset(self, split):
        return iter(range(int(os.environ["RANK"]), 50, 2))


class Loader(Counting):
    def dataset(self, split):
        return torch.utils.data.DataLoader(range(50))


class Indexed(Counting):
    def dataset(self, split):
        return range(self.config["samples"])


class Weighted(Indexed):
    """Draws only odd samples."""

    def sampler(self, dataset, epoch):
        generator = torch.Generator().manual_seed(epoch)
        return WeightedRandomSampler([index % 2 for index in dataset], 30, generator=generator)


class Buckets(Indexed):
    """Its batches have 1 to 5 samples."""

    def batch_sampler(self, dataset, epoch):
        draws = random.Random(epoch)
        left = draws.sample(dataset, len(dataset))
        while left:
            size = draws.randint(1, 5)
            yield left[:size]
            del left[:size]


class Batches(Indexed):
    def batch_sampler(self, dataset, epoch):
        return BatchSampler(RandomSampler(dataset), 4, drop_last=False)


class OutOfRange(Indexed):
    def sampler(self, dataset, epoch):
        return [0, 1, len(dataset)]


class SamplerIsHelper(Indexed):
    def sampler(self, first, second):
        raise AssertionError("Only the workload may call this")

    def collate(self, samples):
        return torch.tensor(samples or self.sampler(1, 2))


class Wrapping(Indexed):
    """Its sampler and its lengths are also used by its other methods."""

    def dataset(self, split):
        data = super().dataset(split)
        assert self.sample_lengths(data)
        return data

    def sample_lengths(self, dataset):
        return [1] * len(dataset)

    def sampler(self, dataset, epoch):
        return [3, 1]


class WrappingInBatches(Wrapping):
    def batch_sampler(self, dataset, epoch):
        return [self.sampler(dataset, epoch)]
