"""Follows what a workload's code does to its model after model() has returned it."""

from __future__ import annotations

import copy
from collections import OrderedDict
from collections.abc import Iterable
from typing import Any

import torch

from paceline.failure import Failure
from paceline.workload.randomness import random_state_kept, seed_everything

CONTAINERS = (list, dict, set, OrderedDict)


def hook_tables(parameter: Any) -> list[dict[int, Any]]:
    tables = parameter._backward_hooks, parameter._post_accumulate_grad_hooks
    return [table for table in tables if table is not None]


def hook_count(parameter: Any) -> int:
    return sum(map(len, hook_tables(parameter)))


def run_gradient_hooks(parameters: list[Any], gradients: list[Any], seed: int) -> None:
    """A backward pass that starts at a parameter runs its hooks of both kinds, and leaves the result in its grad."""
    frozen = [parameter for parameter in parameters if not parameter.requires_grad]
    for parameter in frozen:
        parameter.requires_grad = True
    with random_state_kept():
        seed_everything(seed)
        torch.autograd.backward(parameters, gradients)
    for parameter in frozen:
        parameter.requires_grad = False


class ModelChanges:
    """Knows how the model was built, so that checkpoints can keep what has changed since."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.parameters: dict[str, Any] = dict(model.named_parameters())
        self.built_flags = self.flags()
        self.built_hooks = {name: hook_count(parameter) for name, parameter in self.parameters.items()}
        self.hooks_before_resume: dict[str, int] = {}

    def flags(self) -> list[bool]:
        return [parameter.requires_grad for parameter in self.parameters.values()]

    def set_flags(self, flags: Iterable[float]) -> None:
        for parameter, flag in zip(self.parameters.values(), flags):
            parameter.requires_grad = bool(flag)

    def check(self) -> None:
        known = set(map(id, self.parameters.values()))
        for name, parameter in self.model.named_parameters():
            if parameter.requires_grad and id(parameter) not in known:
                text = (
                    "The workload added %1 to the model during the run, or put a new Parameter in its place. No "
                    "optimiser trains that. Build it in model(), frozen if need be, and assign new values to its data."
                )
                raise Failure("parameter_replaced", text, name)

    def state_dict(self) -> dict[str, Any]:
        """Only the changes, so that a model() that freezes other layers has its way on a resume."""
        rows = zip(self.parameters, self.flags(), self.built_flags)
        hooks = {name: hook_count(parameter) - self.built_hooks[name] for name, parameter in self.parameters.items()}
        return {
            "requires_grad": {name: now for name, now, built in rows if now != built},
            "hooks": {name: count for name, count in hooks.items() if count > 0},
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, flag in state["requires_grad"].items():
            self.parameters[name].requires_grad = flag
        self.hooks_before_resume = state["hooks"]

    def lost_hooks(self) -> list[Failure]:
        """A checkpoint can't hold a hook. Ask after a step, in which loss() may have registered it again."""
        wanted, self.hooks_before_resume = self.hooks_before_resume, {}
        lost = [name for name in wanted if hook_count(self.parameters[name]) <= self.built_hooks[name]]
        text = (
            "Before the resume, %1 had a gradient hook that is now missing. A checkpoint can't hold a hook: register "
            "it in model(), or again in load_state_dict()."
        )
        return [Failure("hook_lost", text, ", ".join(lost)[:200])] if lost else []


class Rehearsal:
    """Notes the state of a workload and its model, and puts it back.

    That covers their attributes, the lists, dicts and sets among those, and the parameters' values, hooks and flags.
    Of frozen parameters it keeps no values, as they may be most of a large model.
    """

    def __init__(self, workload: Any, model: Any, own_parameters: list[Any], groups: list[dict[str, Any]]) -> None:
        tables = [vars(owner) for owner in (workload, *model.modules()) if hasattr(owner, "__dict__")]
        inner = [value for table in tables for value in table.values() if type(value) in CONTAINERS]
        hooks = [table for parameter in model.parameters() for table in hook_tables(parameter)]
        self.containers: list[tuple[Any, Any]] = [
            (one, copy.copy(one)) for one in (*tables, *inner, *hooks, groups, *groups)
        ]
        self.flags = [(parameter, parameter.requires_grad) for parameter in model.parameters()]
        self.values = [
            (
                parameter,
                parameter.detach(),
                parameter.detach().to("cpu", copy=True) if parameter.requires_grad else None,
            )
            for parameter in own_parameters
        ]

    def undo(self) -> None:
        for parameter, flag in self.flags:
            parameter.requires_grad = flag
            for table in hook_tables(parameter):
                table.clear()
        for container, before in self.containers:
            container.clear()
            (container.extend if isinstance(container, list) else container.update)(before)
        for parameter, storage, values in self.values:
            parameter.data = storage
            if values is not None and not torch.equal(storage.cpu(), values):
                storage.copy_(values)
