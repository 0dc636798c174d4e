"""The Python half of the engine's Partitionable interface, which core/engine/common/partitionable.h describes.

The user's loss() is written for a whole model in one process, and runs unchanged on every stage of a pipeline:

- The last stage runs all of loss(), with its own layers in place of the model's call.
- Every other stage, called an early stage here, runs loss() only up to that call, and then its own layers.

So whatever loss() does before it calls the model, such as unfreezing a layer, reaches all stages in the same step.
Under an interleaved schedule, one rank may hold both early stages and the last.

core/engine/bindings/python_workload.cpp calls PipelineAdapter's methods by name.
"""

from __future__ import annotations

import contextlib
import copy
import gc
import io
from collections.abc import Iterator
from typing import Any, Tuple

import torch

from paceline.common.contract import LaunchSpec
from paceline.common.failure import Failure
from paceline.rank.workload import saved_state, sequential
from paceline.rank.workload.adapter import ForwardResult, SavedExtraState, WorkloadAdapter, open_loaders
from paceline.rank.workload.batches import clone_batch, fetch_batch, to_device
from paceline.rank.workload.last_stage import LastStage
from paceline.rank.workload.model_call import capture_model_input, run_with_forward
from paceline.rank.workload.randomness import seed_everything
from paceline.rank.workload.read_only import placeholder_like, read_only, use_buffer_copies
from paceline.rank.workload.sequential import Segment
from paceline.rank.workload.stage_check import StageCheck
from paceline.rank.workload.validation import Runner, run_directly

# The engine's Pass, which is one micro-batch: its purpose, its first sample, its number of samples, and its seed.
Pass = Tuple[int, int, int, int]
TRAINING, EVALUATION, PROFILING = range(3)  # The values of Pass::Purpose.
# These are added to a pass's seed, so that each part of loss() draws the same random numbers on every stage.
SEED_BEFORE_MODEL = 1
SEED_AFTER_MODEL = 2


def modules_in(segments: list[Segment]) -> list[Any]:
    modules: list[Any] = []
    for segment in segments:
        for _, child in segment.children:
            modules += child.modules()
    return modules


def tensor_names_in(segments: list[Segment]) -> set[str]:
    return {tensor.name for segment in segments for tensor in segment.tensors}


class PipelineAdapter(WorkloadAdapter):
    """The adapter of a rank that holds only some layers of the model.

    The engine first calls outline() and profiles each segment, which it calls a node. From the timings it plans the
    stages, and calls load_model_part(). For each micro-batch it then calls begin_pass(), take_input() on the first
    stage, run() for each node, and compute_loss() on the last stage.
    """

    def __init__(self, launch: LaunchSpec, rank: int) -> None:
        super().__init__(launch, rank)
        self.segments: list[Segment] = []
        self.is_cuttable = True  # A model that can't be cut still runs, if each replica has only one rank.
        self.profiled_layer = contextlib.ExitStack()
        self.is_part_loaded = False
        self.modes_before_evaluation: list[tuple[Any, bool]] = []
        self.stage_check = StageCheck(self.device)
        # The model's input and output may be any object, but the engine passes on only tensors. So they stay in
        # `carried_value`, and the engine gets this dummy.
        self.dummy = torch.zeros(())
        self.carried_value: Any = None
        self.model_input: Any = None  # It waits here between begin_pass() and take_input().
        self.deferred_nodes: list[tuple[int, int]] = []  # The last stage's nodes, each with its seed.
        # A rank with early stages and the last runs the start of loss() twice. The first time uses these copies.
        self.batch_copies: dict[int, Any] = {}  # By the pass's first sample.
        self.workload_copy: Any = None
        self.buffer_copies: dict[Any, dict[str, Any]] = {}

    def drop_unsupported_hooks(self) -> list[Failure]:
        if "batch_sampler" in self.hooks:
            text = (
                "A divided model needs micro-batches of a fixed size, so it can't use batch_sampler(). Use sampler()."
            )
            raise Failure("bad_sampler", text)
        unsupported = [name for name in ("sample_lengths", "log_samples") if self.hooks.pop(name, None)]
        return [Failure("no_use", "%1() has no effect under model_parallel.", name) for name in unsupported]

    def place_model(self) -> None:
        """Does nothing. The model stays in host memory until load_model_part() says which part is this rank's."""

    # Profiling

    def first_batch(self, split: str, samples: int) -> Any:
        dataset = self.splits.datasets[split]
        seed_everything(self.loader.factory.seed)
        indices = [index % len(dataset) for index in range(samples)]
        return to_device(fetch_batch(self.workload, dataset, indices), self.device)

    def profiling_loss(self) -> Any:
        with contextlib.redirect_stdout(io.StringIO()):
            return self.workload.loss(self.model, clone_batch(self.batch))

    def outline(self, samples: int) -> list[Segment]:
        """Cuts the model into segments, with a batch of `samples` samples that the profiling goes on to use."""
        self.batch = self.first_batch("train", samples)
        # loss() may combine the tensors that belong to no child with its batch, which is on the device.
        for tensor in [*self.model.parameters(recurse=False), *self.model.buffers(recurse=False)]:
            tensor.data = tensor.data.to(self.device)
        try:
            self.segments = sequential.trace_segments(self.model, self.profiling_loss, samples, self.device)
            validates = self.training["eval_every"] or "eval_every_steps" in self.training
            if self.splits.sizes["validation"] and validates:
                batch = self.first_batch("validation", samples)
                self.set_evaluating(True)
                sequential.check_evaluation(
                    self.model, lambda: self.validation.evaluate(clone_batch(batch)), self.device
                )
        except Failure:
            ranks_per_replica = len(self.layout["model_parallel"]["replicas"][0])
            if ranks_per_replica > 1:
                raise
            self.segments = sequential.single_segment(self.model)
            self.is_cuttable = False
        self.set_evaluating(False)
        return self.segments

    def load_layer_for_profiling(self, node: int) -> None:
        """Moves a segment to the device, in place of the one before. A `node` of -1 only removes that one."""
        self.profiled_layer.close()
        if node >= 0:
            children = [child for _, child in self.segments[node].children]
            self.profiled_layer.enter_context(sequential.temporarily_on_device(children, self.device))

    # This rank's part of the model

    def rebuild(self) -> None:
        """Builds the workload and its model afresh.

        Profiling has run loss() and the layers an unknown number of times, and any of them may have kept count.
        """
        factory = self.loader.factory
        child_names = [[name for name, _ in segment.children] for segment in self.segments]
        # Every reference to the old model goes first, as host memory may not hold two.
        for segment in self.segments:
            segment.children = []
        open_loaders.pop().close()
        self.carried_value = None
        self.modes_before_evaluation = []
        del (
            self.workload,
            self.hooks,
            self.splits,
            self.data,
            self.loader,
            self.model,
            self.model_changes,
            self.validation,
        )
        gc.collect()
        self.build(factory)
        for segment, names in zip(self.segments, child_names):
            segment.children = [(name, self.model._modules[name]) for name in names]
        self.take_logged()

    def load_model_part(self, is_held: list[bool], last_stage_start: int) -> None:
        """Moves this rank's segments to the device, and frees the others.

        `is_held` has an entry for each segment. `last_stage_start` is the first segment of the last stage.
        """
        self.rebuild()
        held = [segment for segment, holds in zip(self.segments, is_held) if holds]
        held_early = [segment for segment, holds in zip(self.segments[:last_stage_start], is_held) if holds]
        self.is_part_loaded = True
        self.last_stage_start = last_stage_start
        self.holds_first_stage = is_held[0]
        self.holds_last_stage = is_held[-1]
        self.holds_early_stage = bool(held_early) or self.holds_first_stage
        self.held_names = tensor_names_in(held)
        self.remote_children = set(self.model._modules) - {name for segment in held for name, _ in segment.children}
        for name, tensor in [*self.model.named_parameters(), *self.model.named_buffers()]:
            belongs_to_no_child = "." not in name
            if name in self.held_names or self.holds_state_entry(name) or belongs_to_no_child:
                tensor.data = tensor.data.to(self.device)
            else:
                tensor.data = placeholder_like(tensor, self.device)
        self.finish_setup()
        early_names = tensor_names_in(held_early)
        last_stage_names = self.held_names - early_names
        parameters = self.model_changes.parameters.items()
        self.remote_parameters = [parameter for name, parameter in parameters if name not in self.held_names]
        self.early_parameters = [parameter for name, parameter in parameters if name in early_names]
        self.last_stage_parameters = [parameter for name, parameter in parameters if name in last_stage_names]
        # Only a rank that runs the start of loss() twice must keep its buffers from being changed twice.
        self.early_modules: list[Any] = []
        self.last_stage_modules: list[Any] = []
        if self.holds_last_stage:
            self.early_modules = modules_in(held_early)
            self.last_stage_modules = [self.model, *modules_in(self.segments[last_stage_start:])]

    def holds_state_entry(self, name: str) -> bool:
        """Whether this rank holds an entry of the state dict.

        One that belongs to no child is held by the first stage and by the last.
        """
        if "." not in name:
            return self.holds_first_stage or self.holds_last_stage
        return name.partition(".")[0] not in self.remote_children

    def parameters(self) -> list[tuple[str, Any]]:
        return [(name, parameter) for name, parameter in super().parameters() if name in self.held_names]

    def state(self) -> dict[str, Any]:
        return {name: tensor for name, tensor in self.whole_state().items() if self.holds_state_entry(name)}

    # Passes

    def set_current_step(self, step: int) -> None:
        super().set_current_step(step)
        self.drop_workload_copy()

    def set_evaluating(self, evaluating: bool) -> None:
        self.batch_copies.clear()
        self.drop_workload_copy()
        if evaluating:
            self.modes_before_evaluation = [(module, module.training) for module in self.model.modules()]
        for module, training in self.modes_before_evaluation:
            module.training = training and not evaluating

    def drop_workload_copy(self) -> None:
        self.workload_copy = None
        self.buffer_copies = {}

    def cancel_requests(self) -> None:
        """Also drops what a step has left, as the engine calls this after a step that broke off."""
        super().cancel_requests()
        self.stage_check = StageCheck(self.device)
        self.deferred_nodes = []

    def load_micro_batch(self, current_pass: Pass) -> Any:
        """Loads the pass's micro-batch. Every stage does so itself, under the same seed."""
        purpose, first_sample, samples, seed = current_pass
        seed_everything(seed)
        if purpose == EVALUATION:
            self.loader.request("validation", list(range(first_sample, first_sample + samples)), epoch=0)
        batch, _ = self.loader.take("train" if purpose == TRAINING else "validation")
        return batch

    def begin_pass(self, current_pass: Pass) -> None:
        """For this rank's early stages, runs the workload's code up to its call of the model."""
        purpose, first_sample, _, seed = current_pass
        if not (self.holds_early_stage and self.is_cuttable):
            return
        batch = self.load_micro_batch(current_pass)
        workload = self.workload
        if self.holds_last_stage:
            # This rank runs the same code again for the last stage, and must find the batch and any counts unchanged.
            self.batch_copies[first_sample] = clone_batch(batch)
            if not self.workload_copy:
                self.workload_copy = copy.copy(self.workload)
            workload = self.workload_copy
        method = workload.evaluate if purpose == EVALUATION and self.validation.has_evaluate else workload.loss
        logged = dict(self.logged)
        seed_everything(seed + SEED_BEFORE_MODEL)
        other_parameters = self.remote_parameters + self.last_stage_parameters
        with read_only(other_parameters), use_buffer_copies(self.last_stage_modules, self.buffer_copies):
            model_input = capture_model_input(self.model, lambda: method(self.model, batch))
        self.logged = logged  # Only what the last stage logs is recorded.
        self.model_input = to_device(model_input, self.device) if self.holds_first_stage else None
        if purpose == TRAINING:
            checked_input = model_input if self.holds_first_stage else None
            self.stage_check.record_early_stage(checked_input, self.model_changes.requires_grad_flags())

    def take_input(self, current_pass: Pass) -> Any:
        """Hands the model's input to the first segment."""
        purpose = current_pass[0]
        if purpose == PROFILING and self.is_cuttable:
            self.model_input = to_device(capture_model_input(self.model, self.profiling_loss), self.device)
        self.carried_value = self.model_input
        self.model_input = None
        return self.dummy

    def run(self, node: int, value: Any, seed: int) -> Any:
        """Runs a segment on the previous one's output.

        The last stage's segments are only noted here. They run in compute_loss(), when loss() calls the model.
        """
        if not self.is_cuttable:
            return self.dummy
        if node > 0 and not self.deferred_nodes:
            self.carried_value = value
        if self.is_part_loaded and node >= self.last_stage_start:
            self.deferred_nodes.append((node, seed))
            return self.dummy
        self.carried_value = self.run_segment(node, seed, self.carried_value)
        if node == len(self.segments) - 1:
            return self.dummy
        output = self.carried_value
        self.carried_value = None
        return output

    def run_segment(self, node: int, seed: int, value: Any) -> Any:
        if node > 0 and value.is_leaf:
            # A child may work in place, which autograd forbids on a leaf. Frozen stages before it need no gradient.
            value = value.clone() if self.has_trainable_parameter_before(node) else value.detach().clone()
        seed_everything(seed)
        return self.segments[node](value)

    def has_trainable_parameter_before(self, node: int) -> bool:
        parameters = self.model_changes.parameters
        names = (tensor.name for segment in self.segments[:node] for tensor in segment.tensors)
        return any(name in parameters and parameters[name].requires_grad for name in names)

    def compute_loss(self, current_pass: Pass) -> ForwardResult:
        """Runs all of loss(), or of evaluate(), on the last stage."""
        purpose, first_sample, samples, seed = current_pass
        value = self.carried_value
        self.carried_value = None
        if purpose == PROFILING:
            if not self.is_cuttable:
                return self.to_forward_result(self.profiling_loss())
            return self.to_forward_result(run_with_forward(self.model, lambda _: value, self.profiling_loss))
        if first_sample in self.batch_copies:
            batch = self.batch_copies.pop(first_sample)
        else:
            batch = self.load_micro_batch(current_pass)
        nodes = self.deferred_nodes
        self.deferred_nodes = []

        def run_layers(model_input: Any) -> Any:
            if purpose == TRAINING:
                self.stage_check.record_last_stage(model_input, self.model_changes.requires_grad_flags())
            output = value
            for node, node_seed in nodes:
                output = self.run_segment(node, node_seed, output)
            seed_everything(seed + SEED_AFTER_MODEL)
            return output

        seed_everything(seed + SEED_BEFORE_MODEL)
        run: Runner = run_directly
        if self.is_cuttable:
            run = LastStage(self.model, run_layers, self.remote_parameters, self.guard_early_stages, self.device).run
        if purpose == EVALUATION:
            self.validation.add_batch(batch, samples, run)
            return self.dummy, None, {}
        return self.to_forward_result(run(lambda: self.workload.loss(self.model, batch)))

    @contextlib.contextmanager
    def guard_early_stages(self) -> Iterator[None]:
        """Shields this rank's early stages from the start of loss(), which begin_pass() has already run for them."""
        with read_only(self.early_parameters), use_buffer_copies(self.early_modules, self.buffer_copies):
            yield

    def run_backward(self, outputs: list[Any], gradients: list[Any]) -> None:
        self.backward_passes += 1
        torch.autograd.backward(outputs, [gradient.to(output.device) for output, gradient in zip(outputs, gradients)])
        if self.is_part_loaded and not self.holds_last_stage:
            self.take_logged()  # Only what the last stage logs is recorded.

    def take_stage_checksums(self) -> Any:
        return self.stage_check.take(self.model_changes.requires_grad_flags(), self.holds_last_stage)

    def verify_stage_checksums(self, sums: Any) -> None:
        flags = self.stage_check.verify(sums, list(self.model_changes.parameters))
        self.model_changes.set_requires_grad_flags(flags)

    # Each rank saves the extra state of its own part, and a checkpoint holds the parts merged into one.

    def collect_extra_state(self, with_optimizer: bool, with_workload: bool = True) -> dict[str, Any]:
        state = super().collect_extra_state(with_optimizer, with_workload)
        self.drop_remote_moments(state)
        non_tensors = state["extra_state"]
        state["extra_state"] = {name: value for name, value in non_tensors.items() if self.holds_state_entry(name)}
        state["scores"] = self.holds_last_stage  # It tells merge_extra_state() which rank computes the loss.
        return state

    def save_extra_state(self, with_optimizer: bool, after_failure: bool) -> tuple[bytes, dict[str, Any]]:
        """Saves the extra state.

        Only the last stage saves the workload's state_dict(), because only that stage runs all of loss().
        """
        if self.holds_last_stage:
            return super().save_extra_state(with_optimizer, after_failure)
        state = self.collect_extra_state(with_optimizer, with_workload=False)
        return saved_state.dumps_with_references(state, self.rank)

    def merge_extra_state(self, pickles: list[memoryview]) -> bytes:
        """Adds the other stages' parts to the last stage's state."""
        parts = [saved_state.loads(pickle) for pickle in pickles]
        holds_last_stage = [part.pop("scores") for part in parts]
        merged = parts[holds_last_stage.index(max(holds_last_stage))]
        for part in parts:
            merged["extra_state"].update(part["extra_state"])
            merged["model_changes"]["hooks"].update(part["model_changes"]["hooks"])
            if "optimizer" in part:
                # Every rank's optimiser numbers the whole model's parameters, so the indices don't collide.
                merged["optimizer"]["optimizer"]["state"].update(part["optimizer"]["optimizer"]["state"])
        return saved_state.dumps(merged)

    def unpickle_extra_state(self, pickle: memoryview) -> Any:
        state = super().unpickle_extra_state(pickle)
        self.drop_remote_moments(state)
        return state

    def drop_remote_moments(self, state: dict[str, Any]) -> None:
        """Removes the optimiser's state for the parameters that other ranks hold."""
        if not self.optimizer or "optimizer" not in state:
            return
        names = self.optimizer.saved_names(state["optimizer"])
        held_indices = {index for index, name in enumerate(names) if name in self.held_names}
        torch_state = state["optimizer"]["optimizer"]
        torch_state["state"] = {
            index: moments for index, moments in torch_state["state"].items() if index in held_indices
        }

    def restore_extra_state(
        self, states: list[SavedExtraState], samples: list[float], step: int, own_index: int
    ) -> None:
        super().restore_extra_state(states, samples, step, own_index)
        hooks = self.model_changes.hooks_before_resume
        self.model_changes.hooks_before_resume = {name: hooks[name] for name in hooks.keys() & self.held_names}
