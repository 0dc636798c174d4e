"""`cadence` and `async` in one process of plain PyTorch.

A run's windows depend on its ranks' speeds. So this takes their sizes from the run's journals, and does the rest anew.
"""

import copy
import itertools
import math

import torch
from torch.nn.utils import clip_grad_norm_, parameters_to_vector, vector_to_parameters

from support import journals
from support.reference import Reference, epoch_order


def windows_of(run):
    """For each window and rank: its samples, its batches, and under async the batches that its correction took."""
    ranks = []
    for rank in range(len(run.status()["ranks"])):
        progress = run.events("progress", rank)
        totals = [0] + [event["own_samples"] for event in progress]
        delays = journals.points(run.path / f"attempts/1/rank-{rank}.journal", "correction_delay", rank)
        delays = {step: int(value) for step, _, value in delays}
        rows = zip(itertools.pairwise(totals), run.values("batches", rank), progress, strict=True)
        ranks.append([(end - start, int(count), delays.get(event["step"])) for (start, end), count, event in rows])
    return list(zip(*ranks, strict=True))


class Replica:
    def __init__(self, model, make_optimizer):
        self.model = copy.deepcopy(model)
        self.optimizer = make_optimizer(self.model.parameters())
        self.owed = 0
        self.pending = None

    def weights(self):
        return parameters_to_vector(self.model.parameters()).detach()

    def take(self, weights, statistics):
        vector_to_parameters(weights.clone(), self.model.parameters())
        self.model.load_state_dict(statistics, strict=False)

    def correct(self, batches_done, batches):
        if self.pending and self.pending[0] == batches_done:
            _, towards_average, outer_step, statistics = self.pending
            pull = 1 - batches_done / max(1, batches) / 2
            self.take(self.weights() + pull * towards_average + outer_step, statistics)
            self.pending = None


class LocalTraining(Reference):
    def replay(self, run, make_optimizer, clip=math.inf, outer=None, wire=None):
        """`outer` holds the options of SGD as the outer optimiser; `wire` is the type that changes are sent in."""
        windows = windows_of(run)
        self.replicas = [Replica(self.model, make_optimizer) for _ in windows[0]]
        self.average = self.replicas[0].weights().requires_grad_()
        self.outer = torch.optim.SGD([self.average], **(outer or {"lr": 1}))
        self.divergences = []
        order = itertools.chain.from_iterable(epoch_order(len(self.inputs), 42, epoch) for epoch in itertools.count())
        pauses = [event["step"] for event in run.events("checkpoint")]
        for window, progress in zip(windows, run.events("progress"), strict=True):
            for replica, (samples, batches, _) in zip(self.replicas, window, strict=True):
                own = torch.tensor(list(itertools.islice(order, samples)))
                for done, batch in enumerate(own.tensor_split(batches) if batches else []):
                    replica.correct(done, batches)
                    replica.optimizer.zero_grad()
                    self.loss(replica.model(self.inputs[batch]), self.labels[batch]).backward()
                    clip_grad_norm_(replica.model.parameters(), clip)
                    replica.optimizer.step()
                replica.correct(batches, batches)
            self.average_after(window, wire, progress["step"] in pauses)
        return self.replicas[0].model.state_dict()

    @torch.no_grad()
    def average_after(self, window, wire, pauses):
        total = sum(samples for samples, _, _ in window)
        change, statistics = 0, {}
        for replica, (samples, _, _) in zip(self.replicas, window, strict=True):
            wanted = (replica.weights() - self.average) * (samples / total) + replica.owed
            sent = wanted.to(wire or wanted.dtype)
            replica.owed, change = wanted - sent, change + sent
            for name, buffer in replica.model.named_buffers():
                if buffer.is_floating_point():
                    statistics[name] = statistics.get(name, 0) + buffer * (samples / total)
                elif pauses:
                    statistics[name] = buffer.maximum(statistics.get(name, buffer))
        mean = self.average + change
        self.divergences.append([((replica.weights() - mean).norm() / mean.norm()).item() for replica in self.replicas])
        self.average.grad = -change.float()
        self.outer.step()
        # Under async, a replica keeps what it has since done to a buffer on which all replicas agreed.
        sent = [dict(replica.model.named_buffers()) for replica in self.replicas]
        late = {
            name: value for name, value in statistics.items() if any(not one[name].equal(sent[0][name]) for one in sent)
        }
        for replica, (_, _, delay) in zip(self.replicas, window, strict=True):
            if delay is None:
                replica.take(self.average, statistics)
            else:
                replica.pending = (delay, mean - replica.weights(), self.average - mean, late)
