"""A torch.optim optimiser and scheduler, for a workload that brings its own or that the engine's can't train."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Any

import torch

from paceline.common.failure import Failure

TYPES = {"sgd": "SGD", "adam": "Adam", "adamw": "AdamW"}
OPTIONS = {"sgd": ("momentum", "dampening", "nesterov"), "adam": ("betas", "eps", "amsgrad")}
DEFAULT_RATE = 0.001
# After a failure, a checkpoint may be some steps behind the scheduler. It keeps the rates of this many.
SAVED_RATES = 4096
DEFAULT_OPTIONS: dict[str, Any] = {
    "weight_decay": (0, 0.01),
    "momentum": (0,),
    "betas": ([0.9, 0.999],),
    "eps": (1e-8,),
}
DEFAULT_OPTIONS.update(dampening=(0,), nesterov=(False,), amsgrad=(False,))


def is_needed(workload: Any, parameters: list[Any], training: dict[str, Any]) -> bool:
    """The engine's takes single precision alone, and starts all dampened momenta in the same step."""
    own = hasattr(workload, "optimizer") or hasattr(workload, "scheduler")
    return own or bool(training["optimizer"].get("dampening")) or any(one.dtype != torch.float32 for one in parameters)


def options_of(group: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in group.items() if key not in ("params", "param_names")}


def add_to_mean(mean: dict[str, Any], totals: dict[str, float], state: dict[str, Any], weight: float) -> None:
    """Averages each parameter's moments over the ranks that have them. `totals` has those ranks' weights so far."""
    for index, moments in state.items():
        totals[index] = totals.get(index, 0) + weight
        if index not in mean:
            mean[index] = moments
            continue
        for key, value in mean[index].items():
            if key != "step" and isinstance(value, torch.Tensor) and value.is_floating_point() and totals[index] > 0:
                value.lerp_(moments[key], weight / totals[index])


class OwnOptimizer:
    """The groups keep the rates that the workload and its scheduler give them. Ours are factors, applied for a step."""

    def __init__(
        self, workload: Any, model: Any, training: dict[str, Any], layout: dict[str, Any], changes: list[str]
    ) -> None:
        self.first_rate = layout["first_lr"]
        self.sources: dict[str, str] = layout.get("optimizer_sources", {})
        self.assigned = {key for key, source in self.sources.items() if source == "override"}
        self.rank_factor = layout["lr_factor"]
        self.users = hasattr(workload, "optimizer")
        if self.users:
            self.optimizer = workload.optimizer(model)
        else:
            given = training["optimizer"]
            options = {key: given[key] for key in OPTIONS["sgd" if given["type"] == "sgd" else "adam"]}
            trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
            frozen = [one for one in model.parameters() if not one.requires_grad and one.is_floating_point()]
            build = getattr(torch.optim, TYPES[given["type"]])
            self.optimizer = build(trained + frozen, lr=self.first_rate or 1.0, **options)
        if not isinstance(self.optimizer, torch.optim.Optimizer):
            text = "optimizer(model) must return a torch.optim.Optimizer, not %1."
            raise Failure("bad_workload", text, type(self.optimizer).__name__)
        self.parameters = dict(model.named_parameters())
        self.names = {id(parameter): name for name, parameter in self.parameters.items()}
        if any(
            id(parameter) not in self.names for group in self.optimizer.param_groups for parameter in group["params"]
        ):
            text = "The optimiser has a parameter that ranks would not average. Make it part of the model."
            raise Failure("bad_workload", text)
        self.base_rate = float(self.optimizer.param_groups[0]["lr"])
        self.built = [
            {key: value for key, value in group.items() if key != "params"} for group in self.optimizer.param_groups
        ]
        self.decays = [group.get("weight_decay", 0) for group in self.optimizer.param_groups]
        self.scheduler = workload.scheduler(self.optimizer) if hasattr(workload, "scheduler") else None
        if isinstance(self.scheduler, torch.optim.lr_scheduler.ReduceLROnPlateau):
            raise Failure(
                "bad_workload",
                "A scheduler is stepped without a metric, so ReduceLROnPlateau can't work. Patch training.lr instead.",
            )
        self.step_reached = 1
        # A window's rates are reported after later steps have been taken.
        self.history = deque([self.rates()], maxlen=100_000)
        self.take_settings(training, changes)
        self.add_new_group = self.optimizer.add_param_group
        self.optimizer.add_param_group = self.add_group

    def add_group(self, param_group: dict[str, Any]) -> None:
        """A resumed optimiser has the groups back that the workload had added, and the workload may add them again."""
        given = param_group["params"]
        parameters = [given] if isinstance(given, torch.Tensor) else list(given)
        wanted = set(map(id, parameters))
        if all(set(map(id, group["params"])) != wanted for group in self.optimizer.param_groups):
            self.add_new_group({**param_group, "params": parameters})

    def names_by_group(self) -> list[list[str]]:
        return [[self.names.get(id(one), "") for one in group["params"]] for group in self.optimizer.param_groups]

    def notes(self) -> list[Failure]:
        notes, unused = [], []
        training = self.training
        if self.users and "training.lr" not in self.assigned and self.first_rate != self.base_rate:
            if "training.lr" in self.sources or self.first_rate != DEFAULT_RATE:
                unused.append("training.lr")
        elif self.users and self.base_rate == 0 and "training.lr" in self.assigned:
            text = "training.lr can't scale the workload's own rate, which is 0. Give optimizer() a rate above 0."
            notes.append(Failure("no_use", text))
        kind = training["optimizer"]["type"]
        is_chosen = kind != "adamw" or self.sources.keys() & {"training.optimizer", "training.optimizer.type"}
        if self.users and is_chosen and kind != type(self.optimizer).__name__.lower():
            unused.append("training.optimizer")
        for key, defaults in DEFAULT_OPTIONS.items() if self.users else ():
            if training["optimizer"][key] not in defaults and f"training.optimizer.{key}" not in self.assigned:
                unused.append(f"training.optimizer.{key}")
        if self.scheduler and (training["scheduler"]["type"] != "constant" or training["scheduler"]["warmup_steps"]):
            unused.append("training.scheduler")
        text = (
            "The workload's own optimiser or scheduler decides, so these have no effect at launch: %1. Remove them "
            "from the run file. To replace the workload's rate, give training.lr with --set."
        )
        return [*notes, Failure("no_use", text, ", ".join(unused))] if unused else notes

    def take_settings(self, training: dict[str, Any], changes: list[str]) -> None:
        """A changed rate becomes the first group's, and the others follow in proportion."""
        self.training = training
        self.assigned |= {change.partition("=")[0] for change in changes}
        follows = (not self.users or "training.lr" in self.assigned) and self.base_rate > 0
        self.factor = self.rank_factor * (training["lr"] / self.base_rate if follows else 1)
        decay = training["optimizer"]["weight_decay"]
        changed = not self.users or "training.optimizer.weight_decay" in self.assigned
        for group, own in zip(self.optimizer.param_groups, self.decays):
            if "weight_decay" in group and changed and (own or not any(self.decays)):
                group["weight_decay"] = decay

    def rates(self) -> list[Any]:
        return [group["lr"] for group in self.optimizer.param_groups]

    def reach_step(self, step: int) -> None:
        """The scheduler steps before the next loss(), as in a plain loop, so that loss() can set a rate by hand."""
        while self.scheduler and self.step_reached < step:
            self.scheduler.step()
            self.step_reached += 1
            self.history.append(self.rates())

    def rates_at(self, step: int, shape: float) -> list[Any]:
        if not self.scheduler:
            return [rate * self.factor * shape for rate in self.rates()]
        self.reach_step(step)
        self.history[-1] = self.rates()
        earlier = self.history[max(step - self.step_reached - 1, -len(self.history))]
        return [rate * self.factor for rate in earlier + self.history[-1][len(earlier) :]]

    def step(self, step: int, shape: float) -> None:
        wanted = self.rates_at(step, shape)
        own = self.rates()
        for group, rate in zip(self.optimizer.param_groups, wanted):
            group["lr"] = rate
        self.optimizer.step()
        scale = self.factor * (1 if self.scheduler else shape)
        for group, given, rate in zip(self.optimizer.param_groups, wanted, own):
            # Some optimisers set their own rate as they step.
            group["lr"] = rate if group["lr"] is given or scale == 0 else group["lr"] / scale

    def state_dict(self) -> dict[str, Any]:
        schedule = self.scheduler.state_dict() if self.scheduler else None
        return {
            "optimizer": self.optimizer.state_dict(),
            "scheduler": schedule,
            "step": self.step_reached,
            "built": self.built,
            "names": self.names_by_group(),
            "rates": list(self.history)[-SAVED_RATES:],
        }

    def saved_names(self, state: dict[str, Any]) -> list[list[str]]:
        """Version 1 saved no names. Its groups had the same parameters as now, less any frozen ones at their ends."""
        if "names" in state:
            return list(state["names"])
        sizes = [len(group["params"]) for group in state["optimizer"]["param_groups"]]
        now = self.names_by_group()
        if not self.users:
            now = [[name for name in now[0] if self.parameters[name].requires_grad]]
        return now if list(map(len, now)) == sizes else []

    def moments_by_name(self, state: dict[str, Any]) -> dict[str, Any]:
        names = [name for group in self.saved_names(state) for name in group]
        return {names[number]: moments for number, moments in state["optimizer"]["state"].items()}

    def groups(self) -> list[tuple[dict[str, Any], list[str]]]:
        """Each group's options, and its parameters' names."""
        return list(zip(map(options_of, self.optimizer.param_groups), self.names_by_group()))

    def take_groups(self, groups: list[tuple[dict[str, Any], list[str]]], built: int) -> None:
        """Those after the first `built` were added during the run."""
        for options, names in groups[built:]:
            present = {name for group in self.names_by_group() for name in group}
            if lacking := [self.parameters[name] for name in names if name in self.parameters and name not in present]:
                self.add_new_group({**options, "params": lacking})
        for group, (options, _) in zip(self.optimizer.param_groups, groups):
            group.update(options)

    def load_groups(self, saved: dict[str, Any], moments: dict[str, Any]) -> None:
        """By name, since the code may since have frozen a layer."""
        options = map(options_of, saved["optimizer"]["param_groups"])
        self.take_groups(list(zip(options, self.saved_names(saved))), len(saved["built"]))
        groups = self.optimizer.state_dict()["param_groups"]
        names = [name for group in self.names_by_group() for name in group]
        state = {number: moments[name] for number, name in enumerate(names) if name in moments}
        self.optimizer.load_state_dict({"state": state, "param_groups": groups})

    def load(self, states: Iterable[dict[str, Any] | None], weights: list[float]) -> list[Failure]:
        """Takes the ranks' states one at a time, and their mean. A rank that saved no optimiser has None."""
        first: dict[str, Any] = {}
        mean: dict[str, Any] = {}
        totals: dict[str, float] = {}
        for state, weight in zip(states, weights):
            if state and self.saved_names(state):
                first = first or state
                add_to_mean(mean, totals, self.moments_by_name(state), weight)
        if not first:
            text = "The checkpoint has no state for the optimiser that the workload now builds, so that starts afresh."
            return [Failure("optimizer_afresh", text)]
        self.load_groups(first, mean)
        if self.scheduler and first["scheduler"]:
            self.scheduler.load_state_dict(first["scheduler"])
        self.step_reached = first["step"]
        self.history.extend(first.get("rates", [])[:-1] if self.built == first["built"] else [])
        # What the workload now builds otherwise, as after a change of its settings, wins over what was saved.
        for index, (group, now, then) in enumerate(zip(self.optimizer.param_groups, self.built, first["built"])):
            group.update({key: value for key, value in now.items() if key != "lr" and value != then.get(key)})
            if now["lr"] != then["lr"]:
                group["lr"] = group["lr"] * now["lr"] / then["lr"] if then["lr"] else now["lr"]
                group["initial_lr"] = now["lr"]
                if self.scheduler and hasattr(self.scheduler, "base_lrs"):
                    self.scheduler.base_lrs[index] = now["lr"]
        self.history.append(self.rates())
        self.take_settings(self.training, [])
        return []
