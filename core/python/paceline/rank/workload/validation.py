"""Runs a workload's evaluate() and loss() on validation batches, and accumulates their metrics.

Single numbers are averaged over the batches. Values for each sample are collected instead, so that the workload's
evaluate_split() can compute a metric such as F1 over the whole split.
"""

from __future__ import annotations

import contextlib
import io
import sys
import traceback
from collections.abc import Iterator, Mapping
from typing import Any, Callable, Dict, NamedTuple, Tuple

import torch

from paceline.common.failure import MAX_ERROR_LENGTH, Failure
from paceline.common.metrics import metric_name, scalar
from paceline.rank.workload import saved_state
from paceline.rank.workload.batches import clone_batch
from paceline.rank.workload.checks import parse_loss_result
from paceline.rank.workload.read_only import read_only
from paceline.rank.workload.rollback import WorkloadState, dry_run, ignore_mode_changes

# Maps a metric's name to its mean, and to the total weight that the mean was taken over.
Means = Dict[str, Tuple[float, float]]
# Runs the workload's code and returns its result. A pipeline passes a runner that routes the model's call
# through its stages.
Runner = Callable[[Callable[[], Any]], Any]


class ValidationResults(NamedTuple):
    """One rank's results of a validation. The engine reads them by position."""

    means: Means
    lacks_loss: bool  # val_loss is incomplete, as loss() has failed.
    pickled_outputs: bytes  # The values for each sample, for evaluate_split().


def run_directly(user_code: Callable[[], Any]) -> Any:
    return user_code()


def validation_name(name: object) -> str:
    text = str(name)
    return metric_name(text if text.startswith("val_") else f"val_{text}")


def is_tensor_or_numpy(value: Any) -> bool:
    if isinstance(value, torch.Tensor):
        return True
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.ndarray, numpy.generic))


def is_per_sample(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) > 0


def make_portable(values: Any) -> Any:
    """Converts to CPU tensors and plain Python values, which another rank can load with weights_only=True."""

    def convert(value: Any) -> Any:
        if isinstance(value, torch.Tensor):
            return value.detach().to("cpu", copy=True)
        is_numeric_array = value.ndim and value.dtype.kind in "biuf"  # Bool, int, unsigned or float.
        return torch.tensor(value.copy()) if is_numeric_array else value.tolist()

    return saved_state.replace_nested(values, is_tensor_or_numpy, convert)


def concatenate(batches: list[Any]) -> Any:
    """Returns one tensor, or a list of samples if the shapes differ, as when each batch is padded to its own length."""
    if all(isinstance(batch, torch.Tensor) and batch.shape[1:] == batches[0].shape[1:] for batch in batches):
        return torch.cat(batches)
    return [sample for batch in batches for sample in batch]


class Validation:
    """Accumulates one rank's validation batches: call add_batch() for each, and then take_results().

    `take_logged` returns and clears what the workload has passed to paceline.log(). `training_metric_names` has the
    names that training steps have logged; its owner keeps adding to it.
    """

    def __init__(
        self, workload: Any, model: Any, take_logged: Callable[[], dict[str, Any]], training_metric_names: set[str]
    ) -> None:
        self.workload = workload
        self.model = model
        self.take_logged = take_logged
        self.training_metric_names = training_metric_names
        self.optimizer: Any = None  # The adapter sets it to the torch.optim optimiser, if there is one.
        self.workload_state: WorkloadState | None = None  # The search for it is slow, so it runs once per validation.
        self.has_evaluate = hasattr(workload, "evaluate")
        self.has_evaluate_split = hasattr(workload, "evaluate_split")
        self.evaluate_returns_loss = False
        self.loss_failure: Failure | None = None  # Once loss() has failed on a validation batch, it isn't tried again.
        self.sums: dict[str, tuple[Any, Any]] = {}  # Each metric's weighted sum, and the sum of its weights.
        self.per_sample_outputs: dict[str, list[Any]] = {}

    def evaluate(self, batch: Any) -> dict[str, Any]:
        """Returns the metrics from the workload's evaluate(), or from loss() if it has no such method."""
        if not self.has_evaluate:
            return self.evaluate_loss(batch)
        result = self.workload.evaluate(self.model, batch)
        if not isinstance(result, Mapping):
            raise Failure("bad_metric", "evaluate() must return a dict of numbers, not %1.", type(result).__name__)
        return {str(name): value for name, value in result.items()}

    def evaluate_loss(self, batch: Any) -> dict[str, Any]:
        loss, metrics = parse_loss_result(self.workload.loss(self.model, batch))
        return {**metrics, "loss": loss}

    def add_batch(self, batch: Any, samples: int, run: Runner = run_directly) -> None:
        """Runs evaluate() on the batch. Unless that returns a loss, it also runs loss(), to get val_loss."""
        may_need_loss = self.has_evaluate and not self.evaluate_returns_loss and not self.loss_failure
        batch_for_loss = clone_batch(batch) if may_need_loss else None  # evaluate() may change its batch in place.
        self.restore_evaluation_mode()
        metrics = run(lambda: self.evaluate(batch))
        self.extract_per_sample_outputs(metrics)
        self.evaluate_returns_loss = "loss" in metrics or "val_loss" in metrics
        # A name that training steps log too gets the prefix, or its validation value would land on their curve.
        logged = {
            validation_name(name) if name in self.training_metric_names else name: value
            for name, value in self.take_logged().items()
        }
        recorded_names = self.accumulate(metrics, samples, logged)
        if may_need_loss and not self.evaluate_returns_loss:
            self.add_loss(batch_for_loss, samples, run, recorded_names)

    def restore_evaluation_mode(self) -> None:
        """Puts the model back in eval mode, as users often end their evaluate() with model.train()."""
        if self.has_evaluate and any(module.training for module in self.model.modules()):
            self.model.eval()

    def extract_per_sample_outputs(self, metrics: dict[str, Any]) -> None:
        """Moves the entries that have a value for each sample out of `metrics`, to keep them for evaluate_split()."""
        per_sample_names = [name for name, value in metrics.items() if is_per_sample(value)]
        for name in per_sample_names:
            if self.has_evaluate_split:
                self.per_sample_outputs.setdefault(name, []).append(make_portable(metrics.pop(name)))
            elif len(metrics[name]) > 1:
                text = (
                    "The metric %1 must be one number. To score the whole split from values for each sample, add a "
                    "method evaluate_split(outputs) to the workload."
                )
                raise Failure("bad_metric", text, name)

    def accumulate(self, metrics: dict[str, Any], samples: int, logged: dict[str, Any]) -> set[str]:
        """Adds one batch's values to the sums, without waiting for the device. Returns their recorded names.

        The batch counts by its number of samples, unless the metric "weight" gives another number, such as its tokens.
        """
        weight = scalar("weight", metrics.pop("weight", samples)).double()
        values = {**logged, **{validation_name(name): value for name, value in metrics.items()}}
        for name, value in values.items():
            weighted_sum, total_weight = self.sums.get(name, (0, 0))
            term = torch.where(weight > 0, scalar(name, value) * weight, 0)  # A mean over no tokens is NaN.
            self.sums[name] = weighted_sum + term, total_weight + weight
        return set(values)

    def add_loss(self, batch: Any, samples: int, run: Runner, recorded_names: set[str]) -> None:
        """Runs loss() on the batch, and accumulates the metrics that evaluate() has not given.

        A workload with evaluate() may never have meant loss() for validation, so an error is only a warning.
        """
        self.restore_evaluation_mode()
        try:
            with self.without_side_effects():
                metrics = run(lambda: self.evaluate_loss(batch))
        except Exception as error:
            traceback.print_exc()
            cause = error.message["text"] if isinstance(error, Failure) else f"{type(error).__name__}: {error}"
            text = "There is no val_loss, because loss() fails on a validation batch. Return a loss from evaluate(). %1"
            self.loss_failure = Failure("no_val_loss", text, cause.splitlines()[0][:MAX_ERROR_LENGTH])
            return
        new_metrics = {name: value for name, value in metrics.items() if validation_name(name) not in recorded_names}
        self.accumulate(new_metrics, samples, logged={})

    @contextlib.contextmanager
    def without_side_effects(self) -> Iterator[None]:
        """Undoes what the block changes, and discards what it logs.

        A loss() that is written for training may count its calls, call train() or update a moving average.
        """
        if not self.workload_state:
            self.workload_state = self.find_workload_state()
        try:
            state = self.workload_state
            with dry_run(), state.preserve(), read_only(state.parameters), ignore_mode_changes():
                yield
        finally:
            self.take_logged()

    def find_workload_state(self) -> WorkloadState:
        return WorkloadState(self.workload, self.model, self.optimizer.param_groups if self.optimizer else [])

    def take_results(self) -> ValidationResults:
        """Returns the results so far, and starts afresh."""
        sums = self.sums
        outputs = self.per_sample_outputs
        self.sums = {}
        self.per_sample_outputs = {}
        self.workload_state = None
        means = {name: (float(weighted_sum / weight), float(weight)) for name, (weighted_sum, weight) in sums.items()}
        pickled_outputs = saved_state.dumps(outputs) if self.has_evaluate_split else b""
        return ValidationResults(means, self.loss_failure is not None, pickled_outputs)

    def evaluate_split(self, outputs_by_replica: list[memoryview]) -> Means:
        """Calls the workload's evaluate_split() on the pickled outputs of all replicas."""
        batches: dict[str, list[Any]] = {}
        for pickled_outputs in outputs_by_replica:
            for name, values in torch.load(io.BytesIO(pickled_outputs), weights_only=True).items():
                batches.setdefault(name, []).extend(values)
        with torch.no_grad():
            result = self.workload.evaluate_split({name: concatenate(values) for name, values in batches.items()})
        if not isinstance(result, Mapping):
            text = "evaluate_split() must return a dict of numbers, not %1."
            raise Failure("bad_metric", text, type(result).__name__)
        metrics = {**self.take_logged(), **{validation_name(name): value for name, value in result.items()}}
        return {name: (float(scalar(name, value)), 1.0) for name, value in metrics.items()}
