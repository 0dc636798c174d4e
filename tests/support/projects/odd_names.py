"""Workloads whose metrics have names and values that a spreadsheet, a browser or a file system could misread."""

import math
import os
import time

from ledger import Ledger

METRICS = {
    '=HYPERLINK("x","y")': 1.0,
    "a;@SUM(1)\n+2": 2.0,
    "../../escaped": 3.0,
    '<b>"größe"</b> \\ &amp;': 4.0,
    "unknown": math.nan,
    "rising": math.inf,
    "falling": -math.inf,
}


class OddNames(Ledger):
    def loss(self, model, batch):
        return super().loss(model, batch), METRICS


class Leaky(OddNames):
    """It has a metric with one spike. The trigger file `leak` makes it print markup and its secret, and then fail."""

    def __init__(self, config):
        super().__init__(config)
        self.batches = 0

    def loss(self, model, batch):
        if (self.triggers / "leak").exists():
            print("```\n</pre><img src=x onerror=alert(1)>", os.environ["HF_TOKEN"], flush=True)
            raise PermissionError(f"{os.environ['HF_TOKEN']} was <i>refused</i>")
        self.batches += model.training
        if self.batches > 100:  # The run stays so short that each step has its own pixel in a chart.
            time.sleep(0.25)
        loss, metrics = super().loss(model, batch)
        return loss, {**metrics, "spiky": 700.0 if self.batches == 37 else 1.0}
