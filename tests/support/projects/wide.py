"""A workload that is nearly all weights. Before each batch, it prints its peak memory since the batch before."""

import ctypes
import time
from pathlib import Path

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile


def take_peak():
    """Returns the process's peak resident memory in bytes, and resets the peak."""
    fields = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    Path("/proc/self/clear_refs").write_text("5")
    return int(fields["VmHWM"].split()[0]) * 1024


class Wide:
    def __init__(self, config):
        self.config = config
        self.has_saved = False
        torch.optim.AdamW([nn.Parameter(torch.zeros(1))])  # What it imports belongs to the baseline.
        print("baseline", take_peak())
        if config["own_optimizer"]:
            self.optimizer = lambda model: torch.optim.AdamW(model.parameters(), 1e-5)

    def model(self):
        return nn.Sequential(*[nn.Linear(2048, 2048) for _ in range(self.config["layers"])])

    def dataset(self, split):
        return torch.utils.data.TensorDataset(torch.randn(256, 2048)) if split == "train" else None

    def loss(self, model, batch):
        print("peak", take_peak())
        while self.has_saved and Path(self.config.get("hold", "/-")).exists():
            time.sleep(0.1)
        return (model(batch[0]) - batch[0]).square().mean()

    def state_dict(self):
        """Each save begins with this, so the next peak is the save's."""
        print("peak", take_peak())
        print("saving")
        self.has_saved = True
        return {}


class SteadyWide(Wide):
    """Has the same peak in every step, because malloc returns each freed gradient to the system.

    A CPU rank normally keeps that memory. A save could then hide in it, or be blamed for the last step's growth.
    """

    def model(self):
        mmap_threshold_option = -3
        # This is less than a weight matrix, and more than a block of a save.
        assert ctypes.CDLL(None).mallopt(mmap_threshold_option, 8 << 20)
        return super().model()


class ProfiledWide(Wide):
    """Prints how many tensors of a megabyte or more the rank allocates in its first save."""

    profiler = None

    def loss(self, model, batch):
        if self.profiler:
            self.profiler.stop()
            events = self.profiler.profiler.kineto_results.events()
            print("large allocations", sum(event.name() == "[memory]" and event.nbytes() >= 2**20 for event in events))
            self.profiler = None
        return super().loss(model, batch)

    def state_dict(self):
        if not self.has_saved:
            self.profiler = profile(activities=[ProfilerActivity.CPU], profile_memory=True)
            self.profiler.start()
        return super().state_dict()
