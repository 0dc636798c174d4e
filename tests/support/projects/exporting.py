"""Workloads with an export() method. The variable EXPORT_FAULT makes it misbehave."""

import json
import os
import time
from pathlib import Path

import torch
from torch import nn
from workloads import Plain


class Exporting(Plain):
    """Its model's size follows from its data, as that of a model with a vocabulary does."""

    def dataset(self, split):
        self.words = Path("data/words.txt").read_text().split()
        Path("log.txt").write_text(f"Process {os.getpid()} has read the words.")
        return super().dataset(split)

    def model(self):
        return nn.Sequential(nn.Linear(6, len(self.words)), nn.Tanh(), nn.Linear(len(self.words), 3))

    def export(self, model, folder):
        fault = os.environ.get("EXPORT_FAULT")
        if fault == "nothing":
            return
        print("A line without an end", end="")
        torch.save(model.state_dict(), folder / "weights.pt")
        if fault == "error":
            raise ValueError("no such format")
        if fault == "hang":
            Path(os.environ["HOME"], "exporting").touch()
            time.sleep(600)
        facts = {"config": self.config, "greeting": os.environ.get("GREETING"), "training": model.training}
        (folder / "more").mkdir()
        (folder / "more" / os.environ.get("EXPORT_NAME", "facts.json")).write_text(json.dumps(facts))
        (folder / "words.txt").symlink_to(Path("data/words.txt").absolute())


class Frozen(Plain):
    """Nearly all of its weights are frozen."""

    def model(self):
        backbone = nn.Sequential(nn.Linear(6, 1000), nn.Tanh(), nn.Linear(1000, 1000)).requires_grad_(False)
        return nn.Sequential(backbone, nn.Linear(1000, 3))

    def export(self, model, folder):
        torch.save(model.state_dict(), folder / "weights.pt")
