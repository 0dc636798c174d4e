"""Turns the steps of a script's optimisers into the run's one sequence of steps.

The first optimiser that steps is the leader, and its steps are the run's. What other optimisers do between two of them
is recorded with the later one. If the leader stops stepping, as when fine-tuning follows pretraining, the optimiser
that goes on takes its place.
"""

from __future__ import annotations

from typing import Any

from paceline.probe.ddp_usage import DdpUsage
from paceline.probe.optimizers import OptimizerTracker, TrackedOptimizer
from paceline.probe.step_record import OPTIMIZER, Step
from paceline.probe.weight_sample import WeightSample
from paceline.probe.writer import Writer

MIN_STEPS_TO_TAKE_LEAD = 25


def own_step_count(torch_optimizer: Any) -> int:
    """Returns the number of steps that the optimiser's state shows, as Adam's does, or 0."""
    states = [state for state in getattr(torch_optimizer, "state", {}).values() if isinstance(state, dict)]
    return max((int(state.get("step", 0)) for state in states), default=0)


class StepCounter:
    """Completes a Step whenever an optimiser has stepped, numbers it, and hands it to the writer."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.optimizers = OptimizerTracker()
        self.ddp_usage = DdpUsage()
        self.number = writer.first_step  # The number of the last step that has ended.
        self.current = Step()
        self.leader: TrackedOptimizer | None = None
        self.is_leader_stepping = False
        self.weight_sample: WeightSample | None = None  # It samples the leader's parameters.
        self.other_steps: list[tuple[TrackedOptimizer, Step]] = []  # Other optimisers' steps since the leader's last.
        self.max_other_steps = 0  # The most there have been between two of the leader's steps.
        self.curve_count = 0
        self.active_trainers = 0  # The number of calls of Hugging Face's Trainer.train() that are under way.

    def begin_non_leader_step(self, torch_optimizer: Any) -> None:
        """Makes the optimiser the leader, if there is none yet or the script has dropped it."""
        if not self.leader or self.leader.reference() is None:
            self.make_leader(self.optimizers.track(torch_optimizer), continues_curve=True)
            self.is_leader_stepping = True

    def make_leader(self, optimizer: TrackedOptimizer, continues_curve: bool) -> None:
        """Makes this the leading optimiser.

        With `continues_curve`, its losses go on the old leader's curve, unless it has a curve of its own already.
        """
        if self.leader and continues_curve and not optimizer.curve:
            optimizer.curve = self.leader.curve
        self.leader = optimizer
        torch_optimizer = optimizer.reference()
        self.weight_sample = WeightSample(torch_optimizer) if torch_optimizer else None
        if self.writer.may_be_resuming and self.weight_sample:
            self.writer.correct_first_step(self.weight_sample.digest(), own_step_count(torch_optimizer))
            self.number = self.writer.first_step
        # The steps that it took while it wasn't the leader become steps of the run.
        earlier_steps = self.other_steps
        self.other_steps = []
        for other, step in earlier_steps:
            if other is optimizer:
                self.record(optimizer, step)
            else:
                self.other_steps.append((other, step))

    def end_step(self, torch_optimizer: Any, timestamp: Any) -> None:
        optimizer = self.optimizers.by_id.get(id(torch_optimizer)) or self.optimizers.track(torch_optimizer)
        is_leader = optimizer is self.leader
        # An optimiser that wraps another, or whose class extends another, comes here twice for one step.
        if is_leader != self.is_leader_stepping:
            return
        self.is_leader_stepping = False
        self.current.span_ends.append((OPTIMIZER, timestamp))
        passes = self.optimizers.take_passes(optimizer)
        if not passes and not is_leader:
            return
        step = self.current
        self.current = Step()
        step.learning_rate = torch_optimizer.param_groups[0].get("lr")
        step.losses = [backward_pass.loss for backward_pass in passes if backward_pass.loss is not None]
        if self.active_trainers:
            # Trainer scales its losses so that the step's loss is their sum, averaged evenly over the ranks.
            step.has_equal_weight = True
        elif len(passes) > 1 or (passes and optimizer.accumulation.full_length):
            step.loss_factor = optimizer.accumulation.loss_factor(passes)
        if is_leader:
            self.record(optimizer, step)
        else:
            self.other_steps.append((optimizer, step))
            self.reconsider_leader(has_script_ended=False)

    def record(self, leader: TrackedOptimizer, step: Step) -> None:
        if leader.curve != 1:  # A Step has curve 1 by default.
            self.assign_curve(leader, step)
        if self.other_steps:
            self.attach_other_steps(step)
        self.number += 1
        step.number = self.number
        if self.weight_sample and self.writer.world_size > 1:
            step.weights = self.weight_sample.read_if_due(step.number - self.writer.first_step)
            if step.weights:
                step.wrapping = self.ddp_usage.classify(leader)
        self.writer.steps.append(step)

    def assign_curve(self, optimizer: TrackedOptimizer, step: Step) -> None:
        """Optimisers are numbered from 1, in the order in which they first have a loss of their own."""
        if step.losses and not optimizer.curve:
            self.curve_count += 1
            optimizer.curve = self.curve_count
        step.curve = optimizer.curve

    def attach_other_steps(self, step: Step) -> None:
        self.max_other_steps = max(self.max_other_steps, len(self.other_steps))
        for optimizer, other_step in self.other_steps:
            optimizer.has_alternated = True
            self.assign_curve(optimizer, other_step)
        step.other_steps = [other_step for _, other_step in self.other_steps]
        self.other_steps = []

    def reconsider_leader(self, has_script_ended: bool) -> None:
        """Hands the lead to the first optimiser that has stepped since the leader, if the leader seems to be done."""
        assert self.leader
        candidate = self.other_steps[0][0]
        count = sum(optimizer is candidate for optimizer, _ in self.other_steps)
        is_new_phase = count > 1 and not candidate.has_alternated
        # A new optimiser of the same parameters replaces the leader as soon as it has stepped twice in a row.
        is_replacement = is_new_phase and count == 2 and bool(candidate.parameter_ids() & self.leader.parameter_ids())
        is_leader_overdue = count > max(MIN_STEPS_TO_TAKE_LEAD, 2 * self.max_other_steps)
        if is_replacement or is_leader_overdue or (is_new_phase and has_script_ended):
            self.make_leader(candidate, continues_curve=is_replacement)

    def close(self) -> None:
        """Hands the writer what other optimisers have done since the leader's last step."""
        if self.other_steps:
            self.reconsider_leader(has_script_ended=True)
        if self.other_steps:
            remainder = Step()
            remainder.number = self.number
            self.attach_other_steps(remainder)
            self.writer.remainder = remainder
