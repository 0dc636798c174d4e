"""The Python half of the engine's Workload interface, which core/engine/common/workload.h describes.

The training loop and all communication between ranks are in C++. core/engine/bindings/python_workload.cpp calls
WorkloadAdapter's methods by name, so a method can't be renamed here alone.
"""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import json
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, Dict, Tuple

import torch

import paceline
from paceline.common.contract import HotPatch, LaunchSpec, Message
from paceline.common.failure import MAX_NAMES_LENGTH, Failure
from paceline.common.metrics import metric_name, scalar
from paceline.rank.workload import (
    checks,
    frozen,
    model_changes,
    notes,
    rollback,
    saved_state,
    torch_optimizer,
)
from paceline.rank.workload.config import changed_entries, read_workload_config
from paceline.rank.workload.data_adapter import DataAdapter
from paceline.rank.workload.factory import WorkloadFactory, factory_for, one_rank_first
from paceline.rank.workload.loader import Loader
from paceline.rank.workload.randomness import get_random_state, preserve_random_state, seed_everything, set_random_state
from paceline.rank.workload.rollback import dry_run
from paceline.rank.workload.splits import Splits
from paceline.rank.workload.splitting import SplitTest
from paceline.rank.workload.validation import Means, Validation, ValidationResults

EXTRA_STATE_FORMAT = 2
MAX_REASON_LENGTH = 500

# The loss, the weight that it is a mean over (None stands for the number of samples), and the other metrics.
ForwardResult = Tuple[Any, Any, Dict[str, Any]]
# One rank's extra state as it was saved: a pickle, and the tensors that the pickle refers to.
SavedExtraState = Tuple[memoryview, Dict[str, Any]]

open_loaders: list[Loader] = []  # The rank's entry point closes them before it exits.


def detach_if_needed(tensor: Any) -> Any:
    """Detaches only a tensor that requires gradients.

    The engine asks for the buffers in every step, and nearly all of them can do without a new view.
    """
    return tensor.detach() if tensor.requires_grad else tensor


def compile_in_place(model: Any) -> None:
    """Does what Module.compile() does, so the model keeps its type, its attributes and the names in its state dict.

    That method compiles nothing of a model that consists only of PyTorch's own layers, such as an nn.Sequential. The
    compiler has to start in a function outside PyTorch.
    """

    def call_model(*args: Any, **kwargs: Any) -> Any:
        return model._call_impl(*args, **kwargs)

    model._compiled_call_impl = torch.compile(call_model)


class WorkloadAdapter:
    """Builds the user's workload, model, data loader and optimiser on one rank, and runs them for the engine."""

    def __init__(self, launch: LaunchSpec, rank: int) -> None:
        settings = launch["settings"]
        self.launch = launch
        self.rank = rank
        self.layout = launch["layout"]
        self.training = settings["training"]
        self.device = torch.device(launch["device"])
        self.logged: dict[str, Any] = {}  # What the workload has passed to paceline.log().
        paceline._sink = self.log
        factory = factory_for(launch)
        self.build(factory)
        self.place_model()
        seed_everything(factory.seed + rank + 1)  # All ranks have built the same, and from here on they differ.

    def build(self, factory: WorkloadFactory) -> None:
        """Builds the workload, its datasets and its model. The model stays where model() has put it."""
        with one_rank_first(self.launch["file"]) if factory.may_write_caches() else contextlib.nullcontext():
            self.workload = factory.build_workload()
            self.hooks = checks.find_hooks(self.workload)
            unsupported = self.drop_unsupported_hooks()
            self.splits = Splits(factory, self.workload, self.hooks)
            self.loader = Loader(factory, self.workload, self.splits, self.training["loader_workers"], self.device)
        open_loaders.append(self.loader)
        self.workload_config = read_workload_config(self.launch["settings"])  # Hot patches change it.
        self.data = DataAdapter(self.launch, self.splits, self.loader.batches_ahead)
        self.notes = checks.check_methods(self.workload, self.splits.datasets["train"])  # Warnings for the user.
        if "sample_lengths" in self.hooks and not self.splits.lengths:
            text = "sample_lengths() has no effect with iterable training data or a batch sampler."
            self.notes.append(Failure("no_use", text))
        self.notes += unsupported
        seed_everything(factory.seed)
        self.model = checks.prepare_model(self.workload.model(), self.replica_count())
        self.training_metric_names: set[str] = set()
        self.start_tracking_model()
        self.dry_run = contextlib.ExitStack()
        self.batch: Any = None
        self.chunk_samples = 0
        self.backward_passes = 0
        self.has_reported_loss_failure = False
        self.optimizer: torch_optimizer.TorchOptimizer | None = None  # None if the engine's optimiser is used.

    def drop_unsupported_hooks(self) -> list[Failure]:
        """Removes from `hooks` the methods that this kind of run has no use for, and returns a warning of each."""
        return []

    def replica_count(self) -> int:
        if "model_parallel" in self.layout:
            return len(self.layout["model_parallel"]["replicas"])
        return len(self.layout["ranks"])

    def start_tracking_model(self) -> None:
        self.model_changes = model_changes.ModelChanges(self.workload, self.model)
        self.validation = Validation(self.workload, self.model, self.take_logged, self.training_metric_names)

    def place_model(self) -> None:
        self.model.to(self.device)
        if self.training.get("compile"):
            compile_in_place(self.model)
        self.finish_setup()

    def finish_setup(self) -> None:
        """Builds the optimiser and finds the buffers. The model's tensors must be on their device by then."""
        trainable = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        if torch_optimizer.is_needed(self.workload, trainable, self.training):
            self.optimizer = torch_optimizer.TorchOptimizer(
                self.workload, self.model, self.training, self.layout, self.launch["changes"]
            )
            self.optimizer.set_up_plateau(self.launch["best_metric"])
            if self.optimizer.plateau and not self.splits.sizes["validation"]:
                self.notes.append(Failure("no_use", "There is no validation data, so ReduceLROnPlateau has no effect."))
            self.notes += self.optimizer.launch_warnings()
        self.start_tracking_model()  # What moving the model and optimizer() did is part of the build, and no change.
        if self.optimizer:
            self.validation.optimizer = self.optimizer.optimizer
        if non_tensors := self.non_tensor_state():
            text = "%1 is no tensor. Checkpoints keep it, but exported weights don't: load those with strict=False."
            self.notes.append(Failure("extra_state", text, ", ".join(non_tensors)[:MAX_NAMES_LENGTH]))
        # A forward pass may assign a new tensor to a buffer, so each is looked up in its module every time.
        self.buffer_owners: list[tuple[str, Any, str]] = []
        state = self.state()
        for name, _ in self.model.named_buffers():
            if name in state:
                module_name, _, attribute = name.rpartition(".")
                self.buffer_owners.append((name, self.model.get_submodule(module_name), attribute))

    def take_notes(self) -> list[Message]:
        """Returns the warnings that the user hasn't seen yet."""
        taken = self.notes + notes.pending
        self.notes = []
        notes.pending.clear()
        if self.backward_passes:
            taken += self.model_changes.take_lost_hook_warnings()
        if self.validation.loss_failure and not self.has_reported_loss_failure:
            self.has_reported_loss_failure = True
            taken.append(self.validation.loss_failure)
        return [note.message for note in taken]

    def offer_patch(self, patch_json: str) -> bool:
        """Applies a hot patch. Returns False, with nothing changed, if the workload declines its new config."""
        patch: HotPatch = json.loads(patch_json)
        config = read_workload_config(patch["settings"])
        if changed := changed_entries(self.workload_config, config):
            is_accepted = hasattr(self.workload, "apply_patch") and self.workload.apply_patch(changed)
            if not is_accepted:
                return False
            self.workload_config = config
            self.loader.change_factory(dataclasses.replace(self.loader.factory, config=config))
        if self.optimizer:
            self.optimizer.apply_settings(patch["settings"]["training"], patch["changes"])
        return True

    # The model's tensors, and changes to them

    def parameters(self) -> list[tuple[str, Any]]:
        return list(self.model_changes.parameters.items())

    def buffers(self) -> dict[str, Any]:
        return {name: detach_if_needed(module._buffers[attribute]) for name, module, attribute in self.buffer_owners}

    def state(self) -> dict[str, Any]:
        """Returns the tensors of the state dict that this rank holds. Only a pipeline's rank holds less than all."""
        return self.whole_state()

    def whole_state(self) -> dict[str, Any]:
        return {name: value for name, value in self.model.state_dict().items() if isinstance(value, torch.Tensor)}

    def non_tensor_state(self) -> dict[str, Any]:
        """Returns the rest of the state dict, which comes from a module's get_extra_state()."""
        return {name: value for name, value in self.model.state_dict().items() if not isinstance(value, torch.Tensor)}

    def checksums_of(self, tensors: dict[str, Any]) -> dict[str, str]:
        return {name: frozen.checksum(tensor) for name, tensor in tensors.items()}

    def check_model(self) -> None:
        self.notes += self.model_changes.check()

    def mark_changes(self) -> None:
        self.model_changes.mark()

    def pack_changes(self) -> bytes:
        """Pickles what loss() has changed since mark_changes(), for a rank that had no samples to call it with."""
        groups = self.optimizer.named_groups() if self.optimizer else []
        flags = self.model_changes.requires_grad_flags()
        return saved_state.dumps((flags, self.model_changes.take_changes_since_mark(), groups))

    def repeat_changes(self, packed: memoryview) -> None:
        flags, attribute_changes, groups = saved_state.loads(packed)
        self.model_changes.set_requires_grad_flags(flags)
        self.model_changes.replay(attribute_changes)
        if self.optimizer:
            self.optimizer.adopt_groups(groups, len(self.optimizer.initial_groups))

    # Batches

    def request_batch(self, places: list[int], chunk_sizes: list[int], epoch: int) -> None:
        """Asks for a training batch, which is loaded as separate accumulation chunks or micro-batches."""
        for size, end in zip(chunk_sizes, itertools.accumulate(chunk_sizes)):
            self.loader.request("train", places[end - size : end], epoch)

    def cancel_requests(self) -> None:
        self.loader.cancel("train")

    def load_chunk(self) -> None:
        self.batch, self.chunk_samples = self.loader.take("train")

    def preload_chunk(self, step: int) -> None:
        """Prepares the first chunk of `step` early. The dataset sees that step as the current one."""
        current_step = paceline._step
        paceline._step = step
        self.loader.preload("train")
        paceline._step = current_step

    def find_obstacle_to_splitting(self, places: list[int], epoch: int, chunk_size: int) -> Message | None:
        """Returns why this batch would give another result in chunks of that size, or None if it wouldn't."""
        self.batch = None
        precision = self.layout.get("precision") or self.training["precision"]
        test = SplitTest(self.workload, self.model, self.device, self.validation.find_workload_state(), precision)
        samples = self.splits.samples_at("train", places, epoch)
        with dry_run():
            obstacle = test.run(samples.dataset, samples.indices, chunk_size)
        self.logged = {}
        return obstacle.message if obstacle else None

    # Training

    def set_current_step(self, step: int) -> None:
        paceline._step = step
        if self.optimizer:
            self.optimizer.advance_scheduler(step)

    def log(self, name: str, value: Any) -> None:
        self.logged[metric_name(name)] = scalar(name, value)

    def take_logged(self) -> dict[str, Any]:
        logged = self.logged
        self.logged = {}
        return logged

    def forward(self) -> ForwardResult:
        """Runs the workload's loss() on the chunk that load_chunk() has loaded."""
        batch = self.batch
        self.batch = None
        return self.to_forward_result(self.workload.loss(self.model, batch))

    def to_forward_result(self, loss_result: Any) -> ForwardResult:
        loss, returned_metrics = checks.parse_loss_result(loss_result)
        weight = scalar("weight", returned_metrics.pop("weight")).float() if "weight" in returned_metrics else None
        if weight is None and "batch_sampler" in self.hooks:
            weight = torch.tensor(float(self.chunk_samples))  # The engine counts each batch as one sample.
        # A constant loss is a mistake only at the start, and only if the batch counts for something.
        if not loss.requires_grad and not self.backward_passes and (weight is None or weight > 0):
            text = "The loss doesn't depend on the model's parameters. Don't detach it, or call item()."
            raise Failure("bad_loss", text)
        metrics = {metric_name(name): scalar(name, value) for name, value in returned_metrics.items()}
        logged = self.take_logged()
        self.training_metric_names.update(logged)
        metrics = {**logged, **metrics}
        if self.splits.lengths and "tokens_per_second" in metrics:  # The engine then records that name itself.
            metrics["custom/tokens_per_second"] = metrics.pop("tokens_per_second")
        return loss, weight, metrics

    def backward(self, loss: Any, loss_gradient: Any) -> None:
        self.backward_passes += 1
        torch.autograd.backward(loss, loss_gradient.to(loss.device))

    def run_gradient_hooks(self, parameters: list[Any], gradients: list[Any], seed: int) -> None:
        model_changes.run_gradient_hooks(parameters, gradients, seed)

    def reason_to_finish(self) -> str | None:
        reason = paceline._finish_reason
        return None if reason is None else reason[:MAX_REASON_LENGTH].encode(errors="replace").decode()

    def has_optimizer(self) -> bool:
        return self.optimizer is not None

    def step_optimizer(self, step: int, schedule_factor: float) -> None:
        assert self.optimizer
        self.optimizer.step(step, schedule_factor)

    def learning_rate_at(self, step: int, schedule_factor: float) -> float:
        """Returns the learning rate of the first parameter group."""
        assert self.optimizer
        return float(self.optimizer.effective_lrs(step, schedule_factor)[0])

    # Validation

    @contextlib.contextmanager
    def evaluation_mode(self) -> Iterator[None]:
        """Puts the model in evaluation mode. Afterwards each module's mode and the random state are as before."""
        modes = [(module, module.training) for module in self.model.modules()]
        self.model.eval()
        try:
            with preserve_random_state():
                yield
        finally:
            for module, training in modes:
                module.training = training

    def evaluate(self, first_sample: int, batch_sizes: list[int], should_continue: Callable[[], bool]) -> None:
        """Validates consecutive batches, until `should_continue` says no. take_validation() returns the results."""
        ends = [first_sample + end for end in itertools.accumulate(batch_sizes)]
        unrequested = deque(list(range(end - size, end)) for size, end in zip(batch_sizes, ends))
        try:
            with self.evaluation_mode():
                for _ in batch_sizes:
                    while unrequested and len(self.loader.requests["validation"]) <= self.loader.batches_ahead:
                        self.loader.request("validation", unrequested.popleft(), epoch=0)
                    self.validation.add_batch(*self.loader.take("validation"))
                    if not should_continue():
                        break
        finally:
            self.loader.cancel("validation")

    def take_validation(self) -> ValidationResults:
        return self.validation.take_results()

    def evaluate_split(self, outputs_by_replica: list[memoryview]) -> Means:
        with self.evaluation_mode():
            return self.validation.evaluate_split(outputs_by_replica)

    def on_validated(self, step: int, best_metric_value: float) -> None:
        if self.optimizer:
            self.optimizer.step_plateau(step, best_metric_value)

    def logs_samples(self) -> bool:
        return "log_samples" in self.hooks

    def log_samples(self, show_progress: Callable[[], None]) -> None:
        """Generating may take long, so each call of any module counts as progress."""
        hook = torch.nn.modules.module.register_module_forward_pre_hook(lambda *_: show_progress())
        # Each new length of a generated text would be compiled anew.
        eager = torch.compiler.set_stance("force_eager") if self.training.get("compile") else contextlib.nullcontext()
        with hook, eager, self.evaluation_mode():
            self.hooks["log_samples"](self.model)

    def begin_dry_run(self) -> None:
        """Saves the workload's state and the weights, so that end_dry_run() can restore them."""
        self.dry_run.enter_context(dry_run())
        self.dry_run.enter_context(self.validation.find_workload_state().preserve())
        self.dry_run.enter_context(rollback.preserve_weights([parameter for _, parameter in self.parameters()]))

    def end_dry_run(self) -> None:
        self.dry_run.close()

    # Extra state is all that a rank needs to resume, apart from the model's tensors, which the engine saves itself.

    def collect_extra_state(self, with_optimizer: bool, with_workload: bool = True) -> dict[str, Any]:
        """Checkpoints store these keys, so they must not change."""
        state = {
            "format": EXTRA_STATE_FORMAT,
            "random": get_random_state(),
            "extra_state": self.non_tensor_state(),
            "model_changes": self.model_changes.state_dict(),
            "data": {"samples": self.data.describe_samples(), "config": self.data.initial_config},
        }
        if with_workload and hasattr(self.workload, "state_dict"):
            state["workload"] = self.workload.state_dict()
        if with_optimizer and self.optimizer:
            state["optimizer"] = self.optimizer.state_dict()
        return state

    def save_extra_state(self, with_optimizer: bool, after_failure: bool) -> tuple[bytes, dict[str, Any]]:
        """Returns a pickle for a checkpoint, and the tensors that it refers to."""
        try:
            return saved_state.dumps_with_references(
                {**self.collect_extra_state(with_optimizer), "after_failure": after_failure}, self.rank
            )
        except Exception:
            if not after_failure:
                raise
            traceback.print_exc()
        # The run may be failing because the workload's state_dict() does. The weights are still worth saving.
        print("The checkpoint is saved without what the workload's state_dict() returns.")
        state = self.collect_extra_state(with_optimizer, with_workload=False)
        return saved_state.dumps_with_references(state, self.rank)

    def pack_extra_state(self, with_optimizer: bool) -> bytes:
        """Returns a pickle for another rank, which holds all its tensors itself."""
        return saved_state.dumps(self.collect_extra_state(with_optimizer))

    def unpickle_extra_state(self, pickle: memoryview) -> Any:
        return saved_state.loads(pickle)

    def restore_extra_state(
        self, states: list[SavedExtraState], samples: list[float], step: int, own_index: int
    ) -> None:
        """Restores this rank from the states of all ranks, each of which had trained on its number of `samples`.

        `own_index` is -1 if none of the states is this rank's, as after a resume on other ranks. It then takes the
        first rank's state, the mean of all optimiser states, and a new seed.
        """
        has_own_state = own_index >= 0
        pickle, tensors = states[own_index if has_own_state else 0]
        state = self.unpickle_extra_state(pickle)
        # The checkpoints of older releases may lack "data" and "model_changes".
        if "data" in state and not self.backward_passes:
            self.data.check_saved_samples(state["data"]["samples"], state["data"]["config"])
        if "model_changes" in state:
            self.model_changes.load_state_dict(state["model_changes"])
        paceline._step = step
        if state["extra_state"]:
            self.model.load_state_dict(saved_state.resolve_references(state["extra_state"], tensors), strict=False)
        if "workload" in state and hasattr(self.workload, "load_state_dict"):
            workload_state = saved_state.resolve_references(state["workload"], tensors)
            if state.get("after_failure"):
                workload_state = self.reset_non_finite_values(workload_state)
            self.workload.load_state_dict(workload_state)
        if self.optimizer:
            sources = [states[own_index]] if has_own_state and "optimizer" in state else states
            self.notes += self.optimizer.load_mean_state(map(self.read_optimizer_state, sources), samples)
        if has_own_state:
            set_random_state(saved_state.resolve_references(state["random"], tensors))
        else:
            seed_everything(self.loader.factory.seed + (step << 16) + self.rank + 1)

    def read_optimizer_state(self, saved: SavedExtraState) -> Any:
        pickle, tensors = saved
        return saved_state.resolve_references(self.unpickle_extra_state(pickle).get("optimizer"), tensors)

    def reset_non_finite_values(self, workload_state: Any) -> Any:
        """Replaces NaN and infinity in a saved state with fresh values.

        The workload saw the step that failed, so a value such as a running mean of the loss may be NaN for good.
        """
        paths: list[str] = []
        repaired = saved_state.replace_non_finite(workload_state, self.workload.state_dict(), "state_dict()", paths)
        if paths:
            text = "The step that failed left values that are not finite in %1. They start afresh."
            self.notes.append(Failure("state_not_finite", text, ", ".join(sorted(paths))[:MAX_NAMES_LENGTH]))
        return repaired
