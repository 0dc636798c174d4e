"""A workload whose metrics have names and values that other tools could take amiss."""

import math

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
