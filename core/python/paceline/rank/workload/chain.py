"""An nn.Sequential as a chain that can be cut, and the way into it from the workload's own loss()."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.batches import cloned, mapped, on_device

ONE_CALL = "To be divided, a model must be called exactly once in loss() and evaluate(), as model(inputs)."


class Reached(BaseException):
    """Ends the workload's code where it calls the model. It is no Exception, so that the workload doesn't catch it."""


@dataclass
class Link:
    """Children that stay together: a cut needs one tensor, with the samples along its first dimension."""

    children: list[tuple[str, Any]] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    shape: list[int] = field(default_factory=list)
    has_gradient: bool = True
    kept_bytes: int = 0
    tensors: list[tuple[str, int, int, bool]] = field(default_factory=list)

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
def forward_replaced(model: Any, forward: Callable[..., Any]) -> Iterator[None]:
    model.forward = forward
    try:
        yield
    finally:
        del model.forward


def input_of(model: Any, use: Callable[[], Any]) -> Any:
    """What `use` calls the model with."""

    def stop(input: Any) -> None:
        raise Reached(input)

    try:
        with forward_replaced(model, stop):
            use()
    except Reached as reached:
        return reached.args[0]
    raise Failure("bad_chain", ONE_CALL)


def witness_of(value: Any) -> Any:
    """A sum over a few values of each tensor, which tells one batch from another."""
    sums = [torch.zeros(())]

    def note(item: Any) -> Any:
        if isinstance(item, torch.Tensor) and item.layout == torch.strided and not item.is_complex():
            few = item.detach().flatten()[:: item.numel() // 61 + 1].float().nan_to_num(0, 0, 0).abs().clamp_max(1e6)
            sums.append((few * torch.arange(1, len(few) + 1, device=few.device)).sum())
        return item

    mapped(value, "detach", note)
    return sum(sums)


def answering(model: Any, answer: Callable[[Any], Any], use: Callable[[], Any]) -> Any:
    """What `use` returns if `answer` stands in for its one call of the model."""
    answers = [answer]

    def answer_once(input: Any) -> Any:
        if not answers:
            raise Failure("bad_chain", ONE_CALL)
        return answers.pop()(input)

    with forward_replaced(model, answer_once):
        result = use()
    if answers:
        raise Failure("bad_chain", ONE_CALL)
    return result


@contextlib.contextmanager
def on_loan(modules: list[Any], device: Any) -> Iterator[None]:
    """Has the modules on the device, and then leaves them as they were."""
    buffers = [(part, dict(part._buffers)) for module in modules for part in module.modules()]
    for part, own in buffers:
        part._buffers.update({name: buffer.clone() for name, buffer in own.items() if buffer is not None})
    try:
        for module in modules:
            module.to(device)
        yield
    finally:
        for module in modules:
            module.zero_grad()
            module.to("cpu")
        for part, own in buffers:
            part._buffers.update(own)


@contextlib.contextmanager
def counting_saved(link: Link, samples: int, child: Any) -> Iterator[None]:
    seen: set[int] = set()

    def note(tensor: Any) -> Any:
        if tensor.layout == torch.strided and tensor.data_ptr() not in seen:
            seen.add(tensor.data_ptr())
            is_weight = any(tensor.data_ptr() == weight.data_ptr() for weight in child.parameters())
            link.kept_bytes += 0 if is_weight else tensor.nbytes // samples
        return tensor.detach()

    with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
        yield


def list_tensors(model: Any, links: list[Link]) -> None:
    """Each under its first name in the model, so that a tied one is the same in every link."""
    named = [*model.named_parameters(), *model.named_buffers()]
    own = [*model.parameters(recurse=False), *model.buffers(recurse=False)]
    for link in links:
        own += [tensor for _, child in link.children for tensor in (*child.parameters(), *child.buffers())]
        ids, own = set(map(id, own)), []
        link.tensors = [(name, one.numel(), one.nbytes, one.requires_grad) for name, one in named if id(one) in ids]


def detached(value: Any) -> Any:
    return mapped(value, "detach", lambda item: item.detach().requires_grad_(item.requires_grad))


def through(child: Any, value: Any, device: Any) -> Any:
    """With only this child on the device; or in host memory, if it is too large for this rank's."""
    try:
        with on_loan([child], device):
            return detached(child(cloned(on_device(value, device))))
    except torch.OutOfMemoryError:
        return detached(child(cloned(mapped(value, "cpu", lambda item: item.cpu()))))
    finally:
        torch.clear_autocast_cache()


def trace(model: Any, loss: Callable[[], Any], samples: int, device: Any) -> list[Link]:
    """Takes a batch through the children."""
    if not isinstance(model, torch.nn.Sequential) or type(model).forward is not torch.nn.Sequential.forward:
        text = "To be divided, model() must return an nn.Sequential with no forward() of its own, not a %1."
        raise Failure("bad_chain", text, type(model).__name__)
    links = [Link()]
    value = input_of(model, loss)
    follows_frozen = False  # Then a gradient will come back to here, once the workload unfreezes that layer.
    for index, (name, child) in enumerate(model._modules.items()):
        link = links[-1]
        link.children.append((name, child))
        link.keys[:0] = [str(index), name]
        with counting_saved(link, samples, child):
            value = through(child, value, device)
        is_frozen = any(not parameter.requires_grad for parameter in child.parameters())
        follows_frozen = (follows_frozen or is_frozen) and not getattr(value, "requires_grad", False)
        if isinstance(value, torch.Tensor) and value.dim() > 0 and len(value) == samples:
            link.shape = list(value.shape[1:])
            link.has_gradient = value.requires_grad or (follows_frozen and value.is_floating_point())
            links.append(Link())
    links = [link for link in links if link.children]
    result = answering(model, lambda _: cloned(on_device(value, device)), loss)
    refuse_other_uses(model, result[0] if isinstance(result, (tuple, list)) else result)
    list_tensors(model, links)
    return links


def rehearse(model: Any, use: Callable[[], Any], device: Any) -> None:
    """Finds out now, and not after an epoch, whether an evaluation can go through the chain."""
    with torch.no_grad():
        value = input_of(model, use)
        for child in model:
            value = through(child, value, device)
        answering(model, lambda _: on_device(value, device), use)


def refuse_other_uses(model: Any, loss: Any) -> None:
    trained = {name: tensor for name, tensor in model.named_parameters() if tensor.requires_grad}
    if isinstance(loss, torch.Tensor) and loss.requires_grad:
        for name, gradient in zip(trained, torch.autograd.grad(loss.sum(), list(trained.values()), allow_unused=True)):
            if gradient is not None:
                text = (
                    "The loss depends on %1 by another way than the model's output, but another rank may hold that. "
                    "Hand such a term on with the children's outputs, or use weight_decay."
                )
                raise Failure("bad_chain", text, name)


def as_one_link(model: Any) -> list[Link]:
    links = [Link([("model", model)], ["0", "model"])]
    list_tensors(model, links)
    return links
