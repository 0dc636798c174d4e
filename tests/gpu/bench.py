"""Adds to the self-test's bench what only the tests need: a dataset for built-in models, and the runs' metrics."""

import numpy as np

from paceline.selftest import bench, launch
from support import idx, journals


def write_images(folder, samples):
    """Writes a dataset of ten noisy patterns, in the shape of Fashion-MNIST."""
    rng = np.random.default_rng(1)
    labels = rng.integers(0, 10, samples).astype(np.uint8)
    values = rng.integers(0, 56, (10, 28, 28))[labels] + rng.integers(0, 200, (samples, 28, 28))
    return idx.write_split(folder, "train", values.astype(np.uint8), labels)


def graph(layers):
    """Returns the `workload` section for a built-in model."""
    return {"model": {"layers": layers, "loss": "cross_entropy"}, "dataset": {"format": "idx", "normalize": True}}


def python(name, **config):
    """Returns the `workload` section for a class of gpu/workloads.py."""
    return bench.python_workload(f"gpu.workloads:{name}", **config)


class Launch(launch.Launch):
    """It is read like support.command_line.Run."""

    @property
    def path(self):
        return self.folder.parents[1]

    def values(self, metric, rank=None):
        return [point[2] for point in journals.points(self.journal(rank or 0), metric, -1 if rank is None else rank)]

    def status(self):
        return {"ranks": self.members}

    def await_error(self, rank=0):
        """Returns the message with which the rank fails."""
        self.processes[rank].join(launch.TIMEOUT_SECONDS)
        [error] = self.events("error", rank)
        return error["message"]


class Bench(bench.Bench):
    launch_type = Launch

    def __init__(self, folder, engine, gpus, is_fake=False):
        super().__init__(folder, engine, gpus)
        self.data = write_images(folder / "data", 601)
        self.is_fake = is_fake
