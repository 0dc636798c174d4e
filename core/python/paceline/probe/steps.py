"""Makes the run's steps out of the steps of a script's optimisers.

The first optimiser that steps is the leader, whose steps are counted. What another does between two of them is recorded
with them. If the leader stops stepping, as when fine-tuning follows pretraining, the one that goes on takes its place.
"""

from __future__ import annotations

from typing import Any

from paceline.probe.optimizers import Optimizer, Optimizers
from paceline.probe.weight_sample import WeightSample
from paceline.probe.wrappers import Wrappers
from paceline.probe.writer import OPTIMIZER, Step, Writer

FEWEST_STEPS_TO_LEAD = 25


class Steps:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.optimizers = Optimizers()
        self.wrappers = Wrappers()
        self.number = writer.first_step  # Of the last step that has ended.
        self.current = Step()
        self.leader: Optimizer | None = None
        self.is_leader_stepping = False
        self.sample: WeightSample | None = None
        self.between: list[tuple[Optimizer, Step]] = []  # Other optimisers' steps since the leader's last.
        self.most_between = 0
        self.curves = 0
        self.trainers = 0  # Calls of Hugging Face's Trainer.train that are under way.

    def begin(self, original: Any) -> None:
        """The step of an optimiser that isn't the leader."""
        if not self.leader or self.leader.original() is None:
            self.follow(self.optimizers.add(original), continues_curve=True)
            self.is_leader_stepping = True

    def follow(self, optimizer: Optimizer, continues_curve: bool) -> None:
        if self.leader and continues_curve:
            optimizer.curve = optimizer.curve or self.leader.curve
        self.leader, original = optimizer, optimizer.original()
        self.sample = original and WeightSample(original)
        if self.writer.may_resume and self.sample:
            states = (state for state in getattr(original, "state", {}).values() if isinstance(state, dict))
            counts = (int(state.get("step", 0)) for state in states)
            self.writer.correct_start(self.sample.digest(), max(counts, default=0))
            self.number = self.writer.first_step
        steps, self.between = self.between, []
        for other, step in steps:
            if other is optimizer:
                self.record(optimizer, step)
            else:
                self.between.append((other, step))

    def end(self, original: Any, stamp: Any) -> None:
        optimizer = self.optimizers.known.get(id(original)) or self.optimizers.add(original)
        # An optimiser that wraps another, or whose class extends another, comes here twice for one step.
        if (optimizer is self.leader) != self.is_leader_stepping:
            return
        self.is_leader_stepping = False
        self.current.marks.append((OPTIMIZER, stamp))
        pieces = self.optimizers.take_pieces(optimizer)
        if not pieces and optimizer is not self.leader:
            return
        step, self.current = self.current, Step()
        step.rate = original.param_groups[0].get("lr")
        step.losses = [piece.value for piece in pieces if piece.value is not None]
        if self.trainers:  # Trainer scales every loss so that the sum's mean over the ranks is the step's loss.
            step.has_equal_weight = True
        elif len(pieces) > 1 or (pieces and optimizer.accumulation.length):
            step.loss_factor = optimizer.accumulation.factor_for(pieces)
        if optimizer is self.leader:
            self.record(optimizer, step)
        else:
            self.between.append((optimizer, step))
            self.review_leader()

    def record(self, optimizer: Optimizer, step: Step) -> None:
        if optimizer.curve != 1:
            self.number_curve(optimizer, step)
        if self.between:
            self.add_between(step)
        self.number = step.number = self.number + 1
        if self.sample and self.writer.ranks > 1:
            step.weights = self.sample.take(step.number - self.writer.first_step)
            if step.weights:
                step.wrapping = self.wrappers.wrapping_of(optimizer)
        self.writer.steps.append(step)

    def number_curve(self, optimizer: Optimizer, step: Step) -> None:
        if step.losses and not optimizer.curve:
            optimizer.curve = self.curves = self.curves + 1
        step.curve = optimizer.curve

    def add_between(self, step: Step) -> None:
        self.most_between = max(self.most_between, len(self.between))
        for optimizer, other in self.between:
            optimizer.has_alternated = True
            self.number_curve(optimizer, other)
        step.others, self.between = [other for _, other in self.between], []

    def review_leader(self, is_last: bool = False) -> None:
        assert self.leader
        first = self.between[0][0]
        count = sum(optimizer is first for optimizer, _ in self.between)
        is_new = count > 1 and not first.has_alternated
        replaces = is_new and count == 2 and bool(first.parameter_ids() & self.leader.parameter_ids())
        if replaces or (is_new and is_last) or count > max(FEWEST_STEPS_TO_LEAD, 2 * self.most_between):
            self.follow(first, continues_curve=replaces)

    def close(self) -> None:
        """Hands over what other optimisers have done since the last step."""
        if self.between:
            self.review_leader(is_last=True)
        if self.between:
            rest = Step()
            rest.number = self.number
            self.add_between(rest)
            self.writer.rest = rest
