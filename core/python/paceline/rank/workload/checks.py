"""Checks a workload, its model and its loss against what the manual asks of them, so that nothing is silently ignored.

Most of this module finds methods that Paceline would never call, such as a `collate_fn` that should be `collate`.
"""

from __future__ import annotations

import difflib
import dis
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType
from typing import Any

import torch

from paceline.common.failure import MAX_VALUE_LENGTH, Failure
from paceline.rank.workload.factory import REQUIRED_METHODS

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
# Optional methods whose names a workload may as well use for helpers of its own, each with its arguments.
HOOK_ARGUMENTS = {
    "sampler": ("dataset", "epoch"),
    "batch_sampler": ("dataset", "epoch"),
    "sample_lengths": ("dataset",),
    "log_samples": ("model",),
    "export": ("model", "folder"),
}
# The names that other libraries give to these methods, without the prefixes and suffixes below.
SYNONYMS = {
    "collate": ("collator", "data_collator"),
    "optimizer": ("optim", "optimiser"),
    "scheduler": ("lr_scheduler", "schedule", "lr_schedule"),
    "evaluate": ("eval", "val", "valid", "validate", "validation", "evaluation"),
    "evaluate_split": ("compute_metrics", "validation_epoch_end", "on_validation_epoch_end"),
    "load_state_dict": ("load_state",),
}
# What users add to a method's name by mistake, as in build_model and loss_fn.
PREFIX = re.compile(r"^(get|make|build|create|configure|setup|init)_")
SUFFIX = re.compile(r"(_fn|_func|_function|_step|_batch|s)$")
MIN_TYPO_SIMILARITY = 0.85
# Methods that other frameworks call, and for which Paceline has no equivalent, such as on_epoch_end.
FOREIGN_CALLBACKS = re.compile(
    r"(on|before|after)_\w+|\w+_(dataset|loader|dataloader|collate|collate_fn|epoch_start|epoch_end)|dataloader"
    r"|\w*sampler|(train|training|optimizer)_step|set_epoch|get_lr"
)
# Methods that a workload inherits from these packages are not the user's, so they may go unused.
FRAMEWORK_PACKAGES = ("builtins", "torch", "lightning", "pytorch_lightning")


def referenced_names(code: CodeType) -> Iterator[str]:
    """Yields the attributes and globals that a function's bytecode reads, including its nested functions."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR", "LOAD_GLOBAL"):
            yield instruction.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from referenced_names(constant)


def collect_members(workload: Any) -> dict[str, list[Any]]:
    """Maps each attribute name to its definitions in the workload and the user's classes, the overriding one first."""
    classes = [cls for cls in type(workload).__mro__ if cls.__module__.partition(".")[0] not in FRAMEWORK_PACKAGES]
    members: dict[str, list[Any]] = {}
    for owner in (workload, *classes):
        for name, member in getattr(owner, "__dict__", {}).items():
            members.setdefault(name, []).append(member)
    return members


def underlying_function(member: Any) -> Any:
    """Unwraps a static method, a class method or a bound method."""
    return getattr(member, "__func__", member)


def find_unused_methods(workload: Any, hooks: Iterable[str] = ()) -> list[str]:
    """Returns the public methods that can't be reached from those that Paceline calls, by a search of the bytecode."""
    members = collect_members(workload)
    special_methods = [name for name in members if name.startswith("__")]
    to_visit = [*REQUIRED_METHODS, *OPTIONAL_METHODS, *hooks, "forward", *special_methods]
    reached: set[str] = set()
    while to_visit:
        name = to_visit.pop()
        if name in reached:
            continue
        reached.add(name)
        for member in members.get(name, ()):
            function = member.fget if isinstance(member, property) else underlying_function(member)
            if inspect.isfunction(function):
                to_visit += referenced_names(inspect.unwrap(function).__code__)
    methods = [name for name, definitions in members.items() if callable(underlying_function(definitions[0]))]
    return [name for name in methods if not name.startswith("_") and name not in reached]


def takes_hook_arguments(workload: Any, name: str) -> bool:
    try:
        inspect.signature(getattr(workload, name)).bind(*HOOK_ARGUMENTS[name])
    except (TypeError, ValueError):
        return False
    return True


def is_helper(workload: Any, name: str) -> bool:
    """Whether a method with the name and the arguments of a hook is for the workload's own use."""
    if name == "sample_lengths" or list(inspect.signature(getattr(workload, name)).parameters)[1:2] == ["epoch"]:
        return False
    return name not in find_unused_methods(workload)


def find_hooks(workload: Any) -> dict[str, Callable[..., Any]]:
    """Returns the methods of HOOK_ARGUMENTS that Paceline is to call."""
    members = collect_members(workload)
    defined = [name for name in HOOK_ARGUMENTS if name in members and callable(underlying_function(members[name][0]))]
    names = [name for name in defined if takes_hook_arguments(workload, name) and not is_helper(workload, name)]
    is_sampler_wrapped = "batch_sampler" in names and "sampler" not in find_unused_methods(workload, ["batch_sampler"])
    return {name: getattr(workload, name) for name in names if not (name == "sampler" and is_sampler_wrapped)}


def intended_method(name: str) -> str | None:
    """Returns the optional method of which `name` is a synonym or a misspelling, if there is one."""
    name = PREFIX.sub("", name.lower())
    for spelling in (name, SUFFIX.sub("", name)):
        for method in OPTIONAL_METHODS:
            if spelling == method or spelling in SYNONYMS.get(method, ()):
                return method
    similar = difflib.get_close_matches(name, OPTIONAL_METHODS, n=1, cutoff=MIN_TYPO_SIMILARITY)
    return similar[0] if similar else None


def check_methods(workload: Any, train_dataset: Any) -> list[Failure]:
    """Raises a Failure for a misnamed method that would change the training. Returns warnings of lesser mistakes."""
    warnings = []
    for name in find_unused_methods(workload, find_hooks(workload)):
        intended = intended_method(name)
        if name in HOOK_ARGUMENTS:
            text = "Paceline never calls the workload's %1(), since it doesn't take the arguments (%2)."
            warnings.append(Failure("unused_method", text, name, ", ".join(HOOK_ARGUMENTS[name])))
        elif intended and not hasattr(workload, intended):
            text = "Paceline never calls the workload's %1(). Name it %2(), or _%1() if it is meant to go unused."
            failure = Failure("unused_method", text, name, intended)
            if not intended.startswith("evaluate"):
                raise failure
            warnings.append(failure)
        elif FOREIGN_CALLBACKS.fullmatch(name):
            text = "Paceline never calls the workload's %1(). The manual's page Python workloads lists what it calls."
            warnings.append(Failure("unused_method", text, name))
    for present, missing in (("state_dict", "load_state_dict"), ("load_state_dict", "state_dict")):
        if hasattr(workload, present) and not hasattr(workload, missing):
            text = "The workload has %1() but no %2(), so a resumed run won't get its state back. Add that method."
            warnings.append(Failure("unused_method", text, present, missing))
    if hasattr(train_dataset, "collate_fn") and not hasattr(workload, "collate"):
        text = (
            "The dataset's collate_fn is not used. To use it, call it from a method collate(samples) of the workload."
        )
        warnings.append(Failure("unused_method", text))
    if hasattr(workload, "evaluate_split") and not hasattr(workload, "evaluate"):
        raise Failure("bad_workload", "evaluate_split() scores what evaluate() returns. Add that method too.")
    return warnings


def prepare_model(model: Any, replica_count: int) -> Any:
    """Clears the model's gradients and puts it in training mode. Raises a Failure if the engine can't train it."""
    if not isinstance(model, torch.nn.Module):
        raise Failure("bad_workload", "model() must return a torch.nn.Module, not %1.", type(model).__name__)
    for name, parameter in model.named_parameters():
        if torch.nn.parameter.is_lazy(parameter) or parameter.is_complex():
            text = "The parameter %1 is lazy or complex. Run a first batch in model(), or keep pairs of reals."
            raise Failure("bad_workload", text, name)
        parameter.grad = None
    if not any(parameter.requires_grad for parameter in model.parameters()):
        raise Failure("bad_workload", "The model has no parameter to train. Leave requires_grad on for at least one.")
    # If only some submodules are in evaluation mode, the user put them there on purpose, and they stay there.
    if not model.training:
        model.train()
    for name, module in model.named_modules():
        if isinstance(module, torch.nn.SyncBatchNorm) and module.training and replica_count > 1:
            text = (
                "%1 is a SyncBatchNorm, which can't share its statistics here: ranks have different numbers of "
                "batches. Use BatchNorm, which takes the same weights and normalises each rank's batch, or GroupNorm."
            )
            raise Failure("sync_batch_norm", text, name)
    return model


def parse_loss_result(result: Any) -> tuple[Any, dict[str, Any]]:
    """Splits what the workload's loss() returned into a tensor without dimensions and a dict of metrics."""
    if isinstance(result, (tuple, list)) and len(result) == 2:
        loss, metrics = result
    else:
        loss = result
        metrics = {}
    if not (isinstance(loss, torch.Tensor) and loss.numel() == 1 and isinstance(metrics, Mapping)):
        text = "loss() must return the batch's mean as a tensor of one value, or that and a dict of numbers; not %1."
        raise Failure("bad_loss", text, repr(result)[:MAX_VALUE_LENGTH])
    if loss.dim():
        loss = loss.reshape(())
    return loss, dict(metrics)
