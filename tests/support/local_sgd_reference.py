"""Replays a Local SGD run (`cadence` or `async`) in one process of plain PyTorch.

The length of each round depends on the ranks' speeds, so it is read from the run's journals. All else is computed anew.
"""

import copy
import itertools
import math
from typing import NamedTuple

import torch
from torch.nn.utils import clip_grad_norm_, parameters_to_vector, vector_to_parameters

from support import journals
from support.reference import Reference, epoch_order


class Work(NamedTuple):
    """What one rank did in one round."""

    samples: int
    batches: int
    # Under async, the number of batches of the next round after which this round's average arrived.
    correction_delay: int | None


class Correction(NamedTuple):
    """An average that a replica applies late, under async."""

    delay: int
    towards_average: torch.Tensor
    outer_step: torch.Tensor
    buffers: dict


def rank_work(run, rank):
    """Returns the rank's Work in each round."""
    progress = run.events("progress", rank)
    totals = [0] + [event["own_samples"] for event in progress]
    points = journals.points(run.path / f"attempts/1/rank-{rank}.journal", "correction_delay", rank)
    delays = {step: int(value) for step, _, value in points}
    rows = zip(itertools.pairwise(totals), run.values("batches", rank), progress, strict=True)
    return [Work(end - start, int(batches), delays.get(event["step"])) for (start, end), batches, event in rows]


def rounds_of(run):
    """Returns, for each round, the Work of each rank."""
    by_rank = [rank_work(run, rank) for rank in range(len(run.status()["ranks"]))]
    return list(zip(*by_rank, strict=True))


class Replica:
    """One rank's copy of the model, with its own optimiser."""

    def __init__(self, model, make_optimizer):
        self.model = copy.deepcopy(model)
        self.optimizer = make_optimizer(self.model.parameters())
        self.residual = 0  # What compression rounded off in the last round. It is sent with the next.
        self.correction = None

    def weights(self):
        return parameters_to_vector(self.model.parameters()).detach()

    def load(self, weights, buffers):
        vector_to_parameters(weights.clone(), self.model.parameters())
        self.model.load_state_dict(buffers, strict=False)

    def apply_due_correction(self, batches_done, batches):
        correction = self.correction
        if correction and correction.delay == batches_done:
            pull = 1 - batches_done / max(1, batches) / 2
            self.load(self.weights() + pull * correction.towards_average + correction.outer_step, correction.buffers)
            self.correction = None


class LocalSgdReference(Reference):
    """After a replay, `divergences` holds each replica's divergence in each round."""

    def replay(self, run, make_optimizer, clip=math.inf, outer=None, compression=None):
        """Returns the final state dict.

        `outer` holds the options of SGD as the outer optimiser. `compression` is the dtype in which changes are sent.
        """
        rounds = rounds_of(run)
        self.replicas = [Replica(self.model, make_optimizer) for _ in rounds[0]]
        self.average = self.replicas[0].weights().requires_grad_()
        self.outer = torch.optim.SGD([self.average], **(outer or {"lr": 1}))
        self.divergences = []
        order = itertools.chain.from_iterable(epoch_order(len(self.inputs), 42, epoch) for epoch in itertools.count())
        saved_steps = [event["step"] for event in run.events("checkpoint")]
        for round_work, progress in zip(rounds, run.events("progress"), strict=True):
            for replica, work in zip(self.replicas, round_work, strict=True):
                samples = torch.tensor(list(itertools.islice(order, work.samples)))
                self.train_locally(replica, samples, work.batches, clip)
            self.end_round(round_work, compression, saves=progress["step"] in saved_steps)
        return self.replicas[0].model.state_dict()

    def train_locally(self, replica, samples, batches, clip):
        if batches:
            for batches_done, batch in enumerate(samples.tensor_split(batches)):
                replica.apply_due_correction(batches_done, batches)
                replica.optimizer.zero_grad()
                self.loss(replica.model(self.inputs[batch]), self.labels[batch]).backward()
                clip_grad_norm_(replica.model.parameters(), clip)
                replica.optimizer.step()
        replica.apply_due_correction(batches, batches)

    def mean_change(self, shares, compression):
        change = 0
        for replica, share in zip(self.replicas, shares, strict=True):
            exact = (replica.weights() - self.average) * share + replica.residual
            sent = exact.to(compression or exact.dtype)
            replica.residual = exact - sent
            change = change + sent
        return change

    def mean_buffers(self, shares, saves):
        """Floating-point buffers are averaged in every round. Counters take their maximum, but only before a save."""
        buffers = {}
        for replica, share in zip(self.replicas, shares, strict=True):
            for name, buffer in replica.model.named_buffers():
                if buffer.is_floating_point():
                    buffers[name] = buffers.get(name, 0) + buffer * share
                elif saves:
                    buffers[name] = buffer.maximum(buffers.get(name, buffer))
        return buffers

    def replicas_agree_on(self, buffer_name):
        values = [replica.model.get_buffer(buffer_name) for replica in self.replicas]
        return all(value.equal(values[0]) for value in values)

    @torch.no_grad()
    def end_round(self, round_work, compression, saves):
        total_samples = sum(work.samples for work in round_work)
        shares = [work.samples / total_samples for work in round_work]
        change = self.mean_change(shares, compression)
        buffers = self.mean_buffers(shares, saves)
        mean = self.average + change
        self.divergences.append([((replica.weights() - mean).norm() / mean.norm()).item() for replica in self.replicas])
        self.average.grad = -change.float()
        self.outer.step()
        # Under async, a replica keeps what it has since done to a buffer on which all replicas agreed.
        late_buffers = {name: value for name, value in buffers.items() if not self.replicas_agree_on(name)}
        for replica, work in zip(self.replicas, round_work, strict=True):
            if work.correction_delay is None:
                replica.load(self.average, buffers)
            else:
                replica.correction = Correction(
                    delay=work.correction_delay,
                    towards_average=mean - replica.weights(),
                    outer_step=self.average - mean,
                    buffers=late_buffers,
                )
