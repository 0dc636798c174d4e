"""A workload that logs texts and images. Run as a script, it does the same in a loop of its own."""

import os

import torch
from torch import nn

import paceline

HOSTILE = "<script>alert(1)</script> **b** [x](http://a) | `c`\n  second \x1b[31mline \u202eabc\\"


def stripes(step):
    """Returns an image whose first `step` columns are red."""
    image = torch.zeros(3, 8, 16)
    image[0, :, :step] = 1
    return image


def log_everything(step):
    paceline.log_text("who", f"rank {os.environ['RANK']} at {step}")
    paceline.log_text("<b>odd</b> | name", HOSTILE)
    paceline.log_image("stripes", stripes(step))
    paceline.log_image("no image", torch.zeros(5, 5, 5))


class Showing:
    def __init__(self, config):
        paceline.log_text("who", "before the first step")

    def model(self):
        return nn.Linear(2, 1)

    def dataset(self, split):
        return torch.ones(48, 2) if split == "train" else None

    def loss(self, model, batch):
        log_everything(paceline.current_step())
        return model(batch).square().mean(), {"tokens_per_second": 7}


if __name__ == "__main__":
    torch.distributed.init_process_group("gloo")
    model = nn.parallel.DistributedDataParallel(nn.Linear(2, 1))
    optimizer = torch.optim.SGD(model.parameters(), 0.01)
    paceline.log_text("who", "before the first step")
    for step in range(1, 5):
        model(torch.ones(4, 2)).square().mean().backward()
        optimizer.step()
        log_everything(step)
