"""Tracks what a workload's code does to its model during the run, such as freezing a layer or adding a gradient hook.

The changes are needed in two places. A checkpoint must restore them. And a rank that has no samples in a step doesn't
call loss(), so it must replay what that call changed on another rank.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Dict, Optional, Tuple

import torch

from paceline.common.failure import MAX_NAMES_LENGTH, Failure
from paceline.rank.workload.randomness import preserve_random_state, seed_everything

SCALAR_TYPES = (bool, int, float, str, type(None))
# Maps a module's name, or None for the workload itself, to the old and the new value of each changed attribute.
AttributeChanges = Dict[Optional[str], Dict[str, Tuple[Any, Any]]]


def hook_tables(parameter: Any) -> list[dict[int, Any]]:
    """Returns the dicts in which PyTorch keeps the parameter's two kinds of gradient hook."""
    tables = parameter._backward_hooks, parameter._post_accumulate_grad_hooks
    return [table for table in tables if table is not None]


def hook_count(parameter: Any) -> int:
    return sum(len(table) for table in hook_tables(parameter))


def run_gradient_hooks(parameters: list[Any], gradients: list[Any], seed: int) -> None:
    """Runs the parameters' hooks on the all-reduced gradients, and leaves the results in each parameter's `grad`.

    A backward pass that starts at the parameters themselves does just that, for both kinds of hook. All ranks pass the
    same `seed`, so that a hook which adds noise keeps their weights equal.
    """
    frozen = [parameter for parameter in parameters if not parameter.requires_grad]
    for parameter in frozen:
        parameter.requires_grad = True
    with preserve_random_state():
        seed_everything(seed)
        torch.autograd.backward(parameters, gradients)
    for parameter in frozen:
        parameter.requires_grad = False


def is_scalar(value: Any) -> bool:
    return type(value) in SCALAR_TYPES


class ModelChanges:
    """Remembers the model as it was built, and finds what has changed since."""

    def __init__(self, workload: Any, model: Any) -> None:
        self.model = model
        self.owners: dict[str | None, Any] = {None: workload, **dict(model.named_modules())}
        self.initial_settings = self.layer_settings()
        self.state_dict_keys = set(model.state_dict())
        self.marked_attributes: dict[str | None, dict[str, Any]] = {}
        self.parameters: dict[str, Any] = dict(model.named_parameters())
        self.initial_flags = self.requires_grad_flags()
        self.initial_hook_counts = {name: hook_count(parameter) for name, parameter in self.parameters.items()}
        self.hooks_before_resume: dict[str, int] = {}  # How many hooks each parameter had gained, by its name.

    def requires_grad_flags(self) -> list[bool]:
        return [parameter.requires_grad for parameter in self.parameters.values()]

    def set_requires_grad_flags(self, flags: Iterable[float]) -> None:
        for parameter, flag in zip(self.parameters.values(), flags):
            parameter.requires_grad = bool(flag)

    def layer_settings(self) -> dict[tuple[str, str], Any]:
        """Returns each module's training mode, and the scalar attributes of PyTorch's layers, such as a dropout's p."""
        settings = {}
        for name, module in self.owners.items():
            if name is None:
                continue
            is_torch_layer = type(module).__module__.startswith("torch.nn")
            for key, value in vars(module).items():
                if key == "training" or (is_torch_layer and is_scalar(value)):
                    settings[name, key] = value
        return settings

    def mark(self) -> None:
        """Notes the attributes of the workload and of all modules, for take_changes_since_mark()."""
        self.marked_attributes = {name: dict(getattr(owner, "__dict__", {})) for name, owner in self.owners.items()}

    def take_changes_since_mark(self) -> AttributeChanges:
        """Returns the changes of scalar attributes, which another rank can replay()."""
        marked = self.marked_attributes
        self.marked_attributes = {}
        changes: AttributeChanges = {}
        for name, before in marked.items():
            now = getattr(self.owners[name], "__dict__", {})
            changed = {key: (before.get(key), value) for key, value in now.items() if before.get(key) is not value}
            # An object that was built on first use can't be sent. A flag that says it exists then mustn't be either.
            has_new_object = any(old is None and not is_scalar(new) for old, new in changed.values())
            if has_new_object:
                continue
            changes[name] = {
                key: (old, new) for key, (old, new) in changed.items() if is_scalar(old) and is_scalar(new)
            }
        return changes

    def replay(self, changes: AttributeChanges) -> None:
        """Applies another rank's changes, except where the old value differs here, as a count of samples would."""
        for name, changed in changes.items():
            for key, (old, new) in changed.items():
                attributes = vars(self.owners[name])
                current = attributes.get(key)
                if type(current) is type(old) and current == old:
                    attributes[key] = new

    def check(self) -> list[Failure]:
        """Raises a Failure for a change that the engine can't follow. Returns a warning of one that a resume can't."""
        known_ids = {id(parameter) for parameter in self.parameters.values()}
        for name, parameter in self.model.named_parameters():
            if parameter.requires_grad and id(parameter) not in known_ids:
                text = (
                    "The workload added %1 to the model during the run, or put a new Parameter in its place. No "
                    "optimiser trains that. Build it in model(), frozen if need be, and assign new values to its data."
                )
                raise Failure("parameter_replaced", text, name)
        keys = set(self.model.state_dict())
        changed_keys = sorted(keys ^ self.state_dict_keys)
        self.state_dict_keys = keys
        if not changed_keys:
            return []
        text = (
            "These entries of the state dict have come or gone during the run: %1. To resume it, model() must build "
            "the model as it is now. For pruning, call torch.nn.utils.prune.identity there."
        )
        return [Failure("state_dict_changed", text, ", ".join(changed_keys)[:MAX_NAMES_LENGTH])]

    def state_dict(self) -> dict[str, Any]:
        """Stores only the changes. So if the user edits model() to freeze other layers, that holds after a resume."""
        flags = zip(self.parameters, self.requires_grad_flags(), self.initial_flags)
        settings = self.layer_settings()
        added_hooks = {
            name: hook_count(parameter) - self.initial_hook_counts[name] for name, parameter in self.parameters.items()
        }
        return {
            "requires_grad": {name: flag for name, flag, initial in flags if flag != initial},
            "settings": {key: value for key, value in settings.items() if value != self.initial_settings.get(key)},
            "hooks": {name: count for name, count in added_hooks.items() if count > 0},
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, flag in state["requires_grad"].items():
            self.parameters[name].requires_grad = flag
        for (name, key), value in state["settings"].items():
            if name in self.owners:
                vars(self.owners[name])[key] = value
        self.hooks_before_resume = state["hooks"]

    def take_lost_hook_warnings(self) -> list[Failure]:
        """Warns of hooks that a resume has lost. Call it after the first step, in which loss() may add them again."""
        expected = self.hooks_before_resume
        self.hooks_before_resume = {}
        lost = [name for name in expected if hook_count(self.parameters[name]) <= self.initial_hook_counts[name]]
        if not lost:
            return []
        text = (
            "Before the resume, %1 had a gradient hook that is now missing. A checkpoint can't hold a hook: register "
            "it in model(), or again in load_state_dict()."
        )
        return [Failure("hook_lost", text, ", ".join(lost)[:MAX_NAMES_LENGTH])]
