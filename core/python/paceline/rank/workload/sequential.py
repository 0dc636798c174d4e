"""Finds where an nn.Sequential can be cut into pipeline stages, by tracing one batch through its children.

The whole model may not fit on the device, so it stays in host memory, and the children go to the device one at a time.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.batches import clone_batch, map_tensors, to_device
from paceline.rank.workload.model_call import capture_model_input, run_with_forward


class TensorInfo(NamedTuple):
    """A parameter or a buffer, as the engine's planner needs to know it."""

    name: str
    numel: int
    nbytes: int
    requires_grad: bool


@dataclass
class Segment:
    """Consecutive children of the model that must stay in one stage.

    A stage can end only after a child that returns one tensor with the batch dimension first. The engine reads each
    segment's attributes by name, and makes a node of its plan from them.
    """

    children: list[tuple[str, Any]] = field(default_factory=list)  # Each child's name and module.
    keys: list[str] = field(default_factory=list)  # The indices and names by which layer_placement can refer to it.
    shape: list[int] = field(default_factory=list)  # The output's shape, without the batch dimension.
    has_gradient: bool = True  # Whether a gradient comes back for the output.
    kept_bytes: int = 0  # The activations that autograd saves for the backward pass, per sample.
    tensors: list[TensorInfo] = field(default_factory=list)

    @property
    def name(self) -> str:
        return "+".join(name for name, _ in self.children)

    @property
    def kind(self) -> str:
        return "+".join(type(child).__name__ for _, child in self.children)

    def __call__(self, value: Any) -> Any:
        for _, child in self.children:
            value = child(value)
        return value


@contextlib.contextmanager
def temporarily_on_device(modules: list[Any], device: Any) -> Iterator[None]:
    """Moves the modules to the device. Afterwards they are on the CPU, with their old buffers and no gradients."""
    original_buffers = [(submodule, dict(submodule._buffers)) for module in modules for submodule in module.modules()]
    for submodule, buffers in original_buffers:
        submodule._buffers.update({name: buffer.clone() for name, buffer in buffers.items() if buffer is not None})
    try:
        for module in modules:
            module.to(device)
        yield
    finally:
        for module in modules:
            module.zero_grad()
            module.to("cpu")
        for submodule, buffers in original_buffers:
            submodule._buffers.update(buffers)


@contextlib.contextmanager
def count_saved_activations(segment: Segment, samples: int, child: Any) -> Iterator[None]:
    """Adds to `segment.kept_bytes` what autograd saves within the block, apart from the child's weights."""
    seen_addresses: set[int] = set()

    def pack(tensor: Any) -> Any:
        if tensor.layout == torch.strided and tensor.data_ptr() not in seen_addresses:
            seen_addresses.add(tensor.data_ptr())
            is_weight = any(tensor.data_ptr() == weight.data_ptr() for weight in child.parameters())
            if not is_weight:
                segment.kept_bytes += tensor.nbytes // samples
        return tensor.detach()

    with torch.autograd.graph.saved_tensors_hooks(pack, lambda tensor: tensor):
        yield


def assign_tensors(model: Any, segments: list[Segment]) -> None:
    """Fills in each segment's `tensors`. Those that belong to the model itself, and to no child, go to the first.

    A tied tensor is listed under its first name in the model, so that it has the same name in every segment.
    """
    named_tensors = [*model.named_parameters(), *model.named_buffers()]
    for index, segment in enumerate(segments):
        tensors = []
        if index == 0:
            tensors += [*model.parameters(recurse=False), *model.buffers(recurse=False)]
        for _, child in segment.children:
            tensors += [*child.parameters(), *child.buffers()]
        ids = {id(tensor) for tensor in tensors}
        segment.tensors = [
            TensorInfo(name, tensor.numel(), tensor.nbytes, tensor.requires_grad)
            for name, tensor in named_tensors
            if id(tensor) in ids
        ]


def cut_autograd_graph(value: Any) -> Any:
    """Detaches every tensor, but keeps its requires_grad."""
    return map_tensors(value, "detach", lambda item: item.detach().requires_grad_(item.requires_grad))


def run_child(child: Any, value: Any, device: Any) -> Any:
    """Runs a child while it is the only one on the device. A child that is too large for it runs on the CPU."""
    try:
        with temporarily_on_device([child], device):
            return cut_autograd_graph(child(clone_batch(to_device(value, device))))
    except torch.OutOfMemoryError:
        return cut_autograd_graph(child(clone_batch(map_tensors(value, "cpu", lambda item: item.cpu()))))
    finally:
        torch.clear_autocast_cache()


def trace_segments(model: Any, compute_loss: Callable[[], Any], samples: int, device: Any) -> list[Segment]:
    """Cuts the model into segments. `compute_loss` runs the workload's loss() on a batch of `samples` samples.

    Raises a Failure if the model or the loss can't be run as a pipeline.
    """
    if not isinstance(model, torch.nn.Sequential) or type(model).forward is not torch.nn.Sequential.forward:
        text = "For model parallelism, model() must return an nn.Sequential with no forward() of its own, not a %1."
        raise Failure("bad_chain", text, type(model).__name__)
    segments = [Segment()]
    value = capture_model_input(model, compute_loss)
    # An output that needs no gradient only because a layer is frozen will need one once the workload unfreezes it.
    may_need_gradient_later = False
    for index, (name, child) in enumerate(model._modules.items()):
        segment = segments[-1]
        segment.children.append((name, child))
        segment.keys = [str(index), name, *segment.keys]
        with count_saved_activations(segment, samples, child):
            value = run_child(child, value, device)
        if getattr(value, "requires_grad", False):
            may_need_gradient_later = False
        elif any(not parameter.requires_grad for parameter in child.parameters()):
            may_need_gradient_later = True
        can_cut_here = isinstance(value, torch.Tensor) and value.dim() > 0 and len(value) == samples
        if can_cut_here:
            segment.shape = list(value.shape[1:])
            segment.has_gradient = value.requires_grad or (may_need_gradient_later and value.is_floating_point())
            segments.append(Segment())
    segments = [segment for segment in segments if segment.children]
    result = run_with_forward(model, lambda _: clone_batch(to_device(value, device)), compute_loss)
    loss = result[0] if isinstance(result, (tuple, list)) else result
    check_no_direct_parameter_use(model, loss)
    assign_tensors(model, segments)
    return segments


def check_no_direct_parameter_use(model: Any, loss: Any) -> None:
    """Fails if loss() uses a parameter outside the call of the model.

    `loss` was computed from a detached output, so a gradient means that loss() has used a parameter directly.
    """
    if not (isinstance(loss, torch.Tensor) and loss.requires_grad):
        return
    trainable = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
    gradients = torch.autograd.grad(loss.sum(), list(trainable.values()), allow_unused=True)
    for name, gradient in zip(trainable, gradients):
        if gradient is not None:
            text = (
                "The loss depends on %1 by another way than the model's output, but another rank may hold that. "
                "Hand such a term on with the children's outputs, or use weight_decay."
            )
            raise Failure("bad_chain", text, name)


def check_evaluation(model: Any, evaluate: Callable[[], Any], device: Any) -> None:
    """Runs an evaluation as a pipeline would, so that one which can't work fails at launch and not after an epoch."""
    with torch.no_grad():
        value = capture_model_input(model, evaluate)
        for child in model:
            value = run_child(child, value, device)
        run_with_forward(model, lambda _: to_device(value, device), evaluate)


def single_segment(model: Any) -> list[Segment]:
    """Describes a model that can't be cut."""
    segments = [Segment(children=[("model", model)], keys=["0", "model"])]
    assign_tensors(model, segments)
    return segments
