"""A workload, and as a program a DDP script, whose tensors hold a marker that an eavesdropper would recognise.

Each rank also prints the TCP sockets that it has while it trains.
"""

import contextlib
import json
import os
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn

MARKER = "a-marker-in-a-tensor"


def make_model():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(8, 256), nn.Tanh(), nn.Linear(256, 1))
    model.register_buffer("marker", torch.tensor(list(MARKER.encode() * 100), dtype=torch.uint8))
    return model


def make_data():
    inputs = torch.randn(600, 9, generator=torch.Generator().manual_seed(1))
    return torch.utils.data.TensorDataset(inputs[:, :8], inputs[:, 8:])


def report_tcp_sockets():
    """A rank reports its own, since under the tests' fork server the run knows only a stand-in's process ID."""
    open_files = set()
    for link in Path("/proc/self/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            open_files.add(os.readlink(link))
    rows = [line.split() for path in Path("/proc/self/net").glob("tcp*") for line in path.read_text().splitlines()]
    addresses = [row[1] for row in rows if f"socket:[{row[9]}]" in open_files]
    print("SEEN", json.dumps(addresses))


class Marked:
    def __init__(self, _config):
        self.calls = 0

    def model(self):
        return make_model()

    def dataset(self, split):
        return make_data() if split == "train" else None

    def loss(self, model, batch):
        self.calls += 1
        if self.calls == 5:
            report_tcp_sockets()
        return (model(batch[0]) - batch[1]).square().mean()


def train(steps=20, pause=0):
    dist.init_process_group("gloo")
    rank = dist.get_rank()
    dist.distributed_c10d._get_default_store().set(f"marker-{rank}", MARKER)
    model = nn.parallel.DistributedDataParallel(make_model())
    optimizer = torch.optim.SGD(model.parameters(), 0.01)
    data = make_data()
    for step in range(int(steps)):
        inputs, targets = data[(step * dist.get_world_size() + rank) % len(data)]
        optimizer.zero_grad()
        (model(inputs) - targets).square().mean().backward()
        optimizer.step()
        time.sleep(float(pause))
    greetings = [None] * dist.get_world_size()
    dist.all_gather_object(greetings, {"rank": rank})
    assert greetings == [{"rank": peer} for peer in range(len(greetings))]
    report_tcp_sockets()
    if rank == 0:
        torch.save(model.module.state_dict(), "weights.pt")
    dist.destroy_process_group()


if __name__ == "__main__":
    train(*sys.argv[1:])
