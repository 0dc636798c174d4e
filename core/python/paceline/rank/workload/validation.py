"""Adds up what a workload's evaluate() and loss() give on validation batches."""

from __future__ import annotations

import contextlib
import io
import sys
import traceback
from collections.abc import Iterator, Mapping
from typing import Any, Callable, Dict, Tuple

import torch

from paceline.common.failure import Failure
from paceline.common.metrics import metric_name, scalar
from paceline.rank.workload import saved_state
from paceline.rank.workload.batches import cloned
from paceline.rank.workload.contract import scored
from paceline.rank.workload.hollow import unchangeable
from paceline.rank.workload.rehearsal import WorkloadState, modes_fixed

Means = Dict[str, Tuple[float, float]]
# Calls the workload's code. A pipeline stands in for the model meanwhile.
Caller = Callable[[Callable[[], Any]], Any]


def call_directly(use: Callable[[], Any]) -> Any:
    return use()


def validation_name(name: object) -> str:
    text = str(name)
    return metric_name(text if text.startswith("val_") else f"val_{text}")


def is_numpy(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


def is_per_sample(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) > 0


def portable(values: Any) -> Any:
    """As tensors in host memory, and plain Python values, which another rank can load without running code."""

    def convert(value: Any) -> Any:
        if isinstance(value, torch.Tensor):
            return value.detach().to("cpu", copy=True)
        return torch.tensor(value.copy()) if value.ndim and value.dtype.kind in "biuf" else value.tolist()

    return saved_state.replaced(values, lambda value: isinstance(value, torch.Tensor) or is_numpy(value), convert)


def joined(batches: list[Any]) -> Any:
    """One tensor where the batches fit together, as they don't if each is padded to its own length. Else a list."""
    if all(isinstance(batch, torch.Tensor) and batch.shape[1:] == batches[0].shape[1:] for batch in batches):
        return torch.cat(batches)
    return [sample for batch in batches for sample in batch]


class Validation:
    """`take_logged` gives what paceline.log() has been told, and `trained_names` has the metrics of training steps."""

    def __init__(
        self, workload: Any, model: Any, take_logged: Callable[[], dict[str, Any]], trained_names: set[str]
    ) -> None:
        self.workload, self.model = workload, model
        self.optimizer: Any = None
        self.state: WorkloadState | None = None  # Found once in each validation.
        self.take_logged, self.trained_names = take_logged, trained_names
        self.has_evaluate = hasattr(workload, "evaluate")
        self.scores_split = hasattr(workload, "evaluate_split")
        self.evaluate_gives_loss = False
        self.loss_failure: Failure | None = None
        self.sums: dict[str, tuple[Any, Any]] = {}
        self.outputs: dict[str, list[Any]] = {}

    def run(self, batch: Any) -> dict[str, Any]:
        """What evaluate() gives, or without it loss()."""
        if not self.has_evaluate:
            return self.run_loss(batch)
        result = self.workload.evaluate(self.model, batch)
        if not isinstance(result, Mapping):
            raise Failure("bad_metric", "evaluate() must return a dict of numbers, not %1.", type(result).__name__)
        return {str(name): value for name, value in result.items()}

    def run_loss(self, batch: Any) -> dict[str, Any]:
        loss, given = scored(self.workload.loss(self.model, batch))
        return {**given, "loss": loss}

    def add_batch(self, batch: Any, samples: int, call: Caller = call_directly) -> None:
        wants_loss = self.has_evaluate and not self.evaluate_gives_loss and not self.loss_failure
        unchanged = cloned(batch) if wants_loss else None
        self.leave_training_mode()
        given = call(lambda: self.run(batch))
        self.set_outputs_aside(given)
        self.evaluate_gives_loss = "loss" in given or "val_loss" in given
        # A name that training steps log too gets the prefix, or its validation figure would land on their curve.
        logged = {
            validation_name(name) if name in self.trained_names else name: value
            for name, value in self.take_logged().items()
        }
        added = self.add_means(given, samples, logged)
        if wants_loss and not self.evaluate_gives_loss:
            self.add_loss(unchanged, samples, call, added)

    def leave_training_mode(self) -> None:
        """Many an evaluate() ends with model.train()."""
        if any(module.training for module in self.model.modules()) and self.has_evaluate:
            self.model.eval()

    def set_outputs_aside(self, given: dict[str, Any]) -> None:
        for name in [name for name, value in given.items() if is_per_sample(value)]:
            value = given[name]
            if self.scores_split:
                self.outputs.setdefault(name, []).append(portable(given.pop(name)))
            elif len(value) > 1:
                text = (
                    "The metric %1 must be one number. To score the whole split from values for each sample, add a "
                    "method evaluate_split(outputs) to the workload."
                )
                raise Failure("bad_metric", text, name)

    def add_means(self, given: dict[str, Any], samples: int, logged: dict[str, Any]) -> set[str]:
        weight = scalar("weight", given.pop("weight", samples)).double()
        metrics = {**logged, **{validation_name(name): value for name, value in given.items()}}
        for name, value in metrics.items():
            total, weights = self.sums.get(name, (0, 0))
            self.sums[name] = total + torch.where(weight > 0, scalar(name, value) * weight, 0), weights + weight
        return set(metrics)

    def add_loss(self, batch: Any, samples: int, call: Caller, added: set[str]) -> None:
        """A workload with evaluate() may have a loss() that was never meant for validation, so it may fail here."""
        self.leave_training_mode()
        try:
            with self.as_if_not_called():
                given = call(lambda: self.run_loss(batch))
        except Exception as error:
            traceback.print_exc()
            cause = error.message["text"] if isinstance(error, Failure) else f"{type(error).__name__}: {error}"
            text = "There is no val_loss, because loss() fails on a validation batch. Return a loss from evaluate(). %1"
            self.loss_failure = Failure("no_val_loss", text, cause.splitlines()[0][:300])
            return
        self.add_means(
            {name: value for name, value in given.items() if validation_name(name) not in added}, samples, {}
        )

    @contextlib.contextmanager
    def as_if_not_called(self) -> Iterator[None]:
        """Such a loss() may count its calls, call train() or update a moving average, whatever the model's mode."""
        self.state = self.state or self.find_state()
        try:
            with self.state.kept(), unchangeable(self.state.parameters), modes_fixed():
                yield
        finally:
            self.take_logged()

    def find_state(self) -> WorkloadState:
        return WorkloadState(self.workload, self.model, self.optimizer.param_groups if self.optimizer else [])

    def take(self) -> tuple[Means, bool, bytes]:
        """Each metric's mean and weight, whether val_loss is incomplete, and the outputs for evaluate_split()."""
        self.state = None
        sums, self.sums = self.sums, {}
        outputs, self.outputs = self.outputs, {}
        means = {name: (float(total / weights), float(weights)) for name, (total, weights) in sums.items()}
        return means, self.loss_failure is not None, saved_state.pickled(outputs) if self.scores_split else b""

    def score_split(self, replicas: list[memoryview]) -> Means:
        batches: dict[str, list[Any]] = {}
        for part in replicas:
            for name, values in torch.load(io.BytesIO(part), weights_only=True).items():
                batches.setdefault(name, []).extend(values)
        with torch.no_grad():
            result = self.workload.evaluate_split({name: joined(values) for name, values in batches.items()})
        if not isinstance(result, Mapping):
            raise Failure(
                "bad_metric", "evaluate_split() must return a dict of numbers, not %1.", type(result).__name__
            )
        metrics = {**self.take_logged(), **{validation_name(name): value for name, value in result.items()}}
        return {name: (float(scalar(name, value)), 1.0) for name, value in metrics.items()}
