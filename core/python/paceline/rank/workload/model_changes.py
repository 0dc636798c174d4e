"""Follows what a workload's code does to its model after model() has returned it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Dict, Optional

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.randomness import random_state_kept, seed_everything

SCALARS = (bool, int, float, str, type(None))
# By a module's name, its attributes. The workload's own are under None.
Attributes = Dict[Optional[str], Dict[str, Any]]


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

    def __init__(self, workload: Any, model: Any) -> None:
        self.model = model
        self.owners: dict[str | None, Any] = {None: workload, **dict(model.named_modules())}
        self.built_settings = self.layer_settings()
        self.built_names = set(model.state_dict())
        self.marked: Attributes = {}
        self.parameters: dict[str, Any] = dict(model.named_parameters())
        self.built_flags = self.flags()
        self.built_hooks = {name: hook_count(parameter) for name, parameter in self.parameters.items()}
        self.hooks_before_resume: dict[str, int] = {}

    def flags(self) -> list[bool]:
        return [parameter.requires_grad for parameter in self.parameters.values()]

    def set_flags(self, flags: Iterable[float]) -> None:
        for parameter, flag in zip(self.parameters.values(), flags):
            parameter.requires_grad = bool(flag)

    def layer_settings(self) -> dict[tuple[str, str], Any]:
        """Each module's mode, and the plain attributes of PyTorch's own layers, such as a dropout's p."""
        return {
            (name, key): value
            for name, module in self.owners.items()
            if name is not None
            for key, value in vars(module).items()
            if key == "training" or (type(module).__module__.startswith("torch.nn") and type(value) in SCALARS)
        }

    def mark(self) -> None:
        self.marked = {name: dict(getattr(owner, "__dict__", {})) for name, owner in self.owners.items()}

    def since_mark(self) -> Attributes:
        """The plain attributes that have changed, each as its old and its new value."""
        changes: Attributes = {}
        marked, self.marked = self.marked, {}
        for name, before in marked.items():
            now = getattr(self.owners[name], "__dict__", {})
            changed = {key: (before.get(key), value) for key, value in now.items() if before.get(key) is not value}
            # An object that has been built on first use can't be sent, and then neither may the flag that says so.
            if not any(old is None and type(new) not in SCALARS for old, new in changed.values()):
                changes[name] = {key: pair for key, pair in changed.items() if set(map(type, pair)) <= set(SCALARS)}
        return changes

    def repeat(self, changes: Attributes) -> None:
        """What was another value here, such as a count of this rank's samples, is left alone."""
        for name, pairs in changes.items():
            for key, (old, new) in pairs.items():
                own = vars(self.owners[name])
                if type(own.get(key)) is type(old) and own.get(key) == old:
                    own[key] = new

    def check(self) -> list[Failure]:
        """Raises a Failure for a change that the engine can't follow. Returns a warning of one that a resume can't."""
        known = set(map(id, self.parameters.values()))
        for name, parameter in self.model.named_parameters():
            if parameter.requires_grad and id(parameter) not in known:
                text = (
                    "The workload added %1 to the model during the run, or put a new Parameter in its place. No "
                    "optimiser trains that. Build it in model(), frozen if need be, and assign new values to its data."
                )
                raise Failure("parameter_replaced", text, name)
        names = set(self.model.state_dict())
        changed, self.built_names = sorted(names ^ self.built_names), names
        text = (
            "These entries of the state dict have come or gone during the run: %1. To resume it, model() must build "
            "the model as it is now. For pruning, call torch.nn.utils.prune.identity there."
        )
        return [Failure("state_dict_changed", text, ", ".join(changed)[:200])] if changed else []

    def state_dict(self) -> dict[str, Any]:
        """Only the changes, so that a model() that freezes other layers has its way on a resume."""
        rows = zip(self.parameters, self.flags(), self.built_flags)
        hooks = {name: hook_count(parameter) - self.built_hooks[name] for name, parameter in self.parameters.items()}
        return {
            "requires_grad": {name: now for name, now, built in rows if now != built},
            "settings": {
                place: value
                for place, value in self.layer_settings().items()
                if value != self.built_settings.get(place)
            },
            "hooks": {name: count for name, count in hooks.items() if count > 0},
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, flag in state["requires_grad"].items():
            self.parameters[name].requires_grad = flag
        for (name, key), value in state["settings"].items():
            if name in self.owners:
                vars(self.owners[name])[key] = value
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
