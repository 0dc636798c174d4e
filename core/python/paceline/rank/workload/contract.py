"""Checks a workload and its model against what the manual asks of them, so that nothing is ignored in silence."""

from __future__ import annotations

import difflib
import dis
import inspect
import re
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.recipe import NEEDED

OPTIONAL_METHODS = (
    "collate",
    "optimizer",
    "scheduler",
    "evaluate",
    "evaluate_split",
    "apply_patch",
    "state_dict",
    "load_state_dict",
)
# What other libraries call these methods, without the prefixes and suffixes below.
OTHER_NAMES = {
    "collate": ("collator", "data_collator"),
    "optimizer": ("optim", "optimiser"),
    "scheduler": ("lr_scheduler", "schedule", "lr_schedule"),
    "evaluate": ("eval", "val", "valid", "validate", "validation", "evaluation"),
    "evaluate_split": ("compute_metrics", "validation_epoch_end", "on_validation_epoch_end"),
    "load_state_dict": ("load_state",),
}
PREFIX = re.compile(r"^(get|make|build|create|configure|setup|init)_")
SUFFIX = re.compile(r"(_fn|_func|_function|_step|_batch|s)$")
CALLBACKS = re.compile(
    r"(on|before|after)_\w+|\w+_(dataset|loader|dataloader|collate|collate_fn|epoch_start|epoch_end)|dataloader"
    r"|\w*sampler|(train|training|optimizer)_step|set_epoch|get_lr"
)


def names_read_by(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "LOAD_GLOBAL"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_read_by(constant)


def unused_methods(workload: Any) -> list[str]:
    """The workload's public methods that nothing reaches from those that Paceline calls, apart from a framework's."""
    members: dict[str, list[Any]] = {}
    frameworks = ("builtins", "torch", "lightning", "pytorch_lightning")
    bases = [base for base in type(workload).__mro__ if base.__module__.partition(".")[0] not in frameworks]
    for owner in (workload, *bases):
        for name, member in getattr(owner, "__dict__", {}).items():
            members.setdefault(name, []).append(member)
    waiting = [*NEEDED, *OPTIONAL_METHODS, "forward", *(name for name in members if name.startswith("__"))]
    reached: set[str] = set()
    while waiting:
        if (name := waiting.pop()) in reached:
            continue
        reached.add(name)
        for member in members.get(name, ()):
            function = member.fget if isinstance(member, property) else getattr(member, "__func__", member)
            if inspect.isfunction(function):
                waiting += names_read_by(inspect.unwrap(function).__code__)
    methods = [name for name, [member, *_] in members.items() if callable(getattr(member, "__func__", member))]
    return [name for name in methods if name[0] != "_" and name not in reached]


def meant_by(name: str) -> str | None:
    """The optional method that `name` is nearly."""
    name = PREFIX.sub("", name.lower())
    spellings = {other: ours for ours in OPTIONAL_METHODS for other in (ours, *OTHER_NAMES.get(ours, ()))}
    if found := spellings.get(name) or spellings.get(SUFFIX.sub("", name)):
        return found
    return next(iter(difflib.get_close_matches(name, OPTIONAL_METHODS, 1, 0.85)), None)


def check_methods(workload: Any, dataset: Any) -> list[Failure]:
    """Raises a Failure for a method that would change the training under its right name. Returns warnings of others."""
    warnings = []
    for name in unused_methods(workload):
        meant = meant_by(name)
        if meant and not hasattr(workload, meant):
            text = "Paceline never calls the workload's %1(). Name it %2(), or _%1() if it is meant to go unused."
            if not meant.startswith("evaluate"):
                raise Failure("unused_method", text, name, meant)
            warnings.append(Failure("unused_method", text, name, meant))
        elif CALLBACKS.fullmatch(name):
            text = "Paceline never calls the workload's %1(). The manual's page Your own code lists what it calls."
            warnings.append(Failure("unused_method", text, name))
    for present, lacking in (("state_dict", "load_state_dict"), ("load_state_dict", "state_dict")):
        if hasattr(workload, present) and not hasattr(workload, lacking):
            text = "The workload has %1() but no %2(), so a resumed run won't get its state back. Add that method."
            warnings.append(Failure("unused_method", text, present, lacking))
    if hasattr(dataset, "collate_fn") and not hasattr(workload, "collate"):
        text = (
            "The dataset's collate_fn is not used. To use it, call it from a method collate(samples) of the workload."
        )
        warnings.append(Failure("unused_method", text))
    if hasattr(workload, "evaluate_split") and not hasattr(workload, "evaluate"):
        raise Failure("bad_workload", "evaluate_split() scores what evaluate() returns. Add that method too.")
    return warnings


def checked_model(model: Any, replicas: int) -> Any:
    if not isinstance(model, torch.nn.Module):
        raise Failure("bad_workload", "model() must return a torch.nn.Module, not %1.", type(model).__name__)
    for name, parameter in model.named_parameters():
        if torch.nn.parameter.is_lazy(parameter) or parameter.is_complex():
            text = "The parameter %1 is lazy or complex. Run a first batch in model(), or keep pairs of reals."
            raise Failure("bad_workload", text, name)
        parameter.grad = None
    if not any(parameter.requires_grad for parameter in model.parameters()):
        raise Failure("bad_workload", "The model has no parameter to train. Leave requires_grad on for at least one.")
    # A model whose parts were put in evaluation mode on purpose keeps them there.
    if not model.training:
        model.train()
    for name, module in model.named_modules():
        if isinstance(module, torch.nn.SyncBatchNorm) and module.training and replicas > 1:
            text = (
                "%1 is a SyncBatchNorm, which can't share its statistics here: ranks have different numbers of "
                "batches. Use BatchNorm, which takes the same weights and normalises each rank's batch, or GroupNorm."
            )
            raise Failure("sync_batch_norm", text, name)
    return model


def scored(result: Any) -> tuple[Any, dict[str, Any]]:
    """The loss and the metrics in what loss() returned."""
    loss, metrics = result if isinstance(result, (tuple, list)) and len(result) == 2 else (result, {})
    if not (isinstance(loss, torch.Tensor) and loss.numel() == 1 and isinstance(metrics, Mapping)):
        text = "loss() must return the batch's mean as a tensor of one value, or that and a dict of numbers; not %1."
        raise Failure("bad_loss", text, repr(result)[:80])
    return loss.reshape(()) if loss.dim() else loss, dict(metrics)
