"""A torch.optim optimiser and scheduler, for a workload that brings its own or that the engine's can't train."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from typing import Any

import torch

from paceline.failure import Failure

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


def add_to_mean(mean: dict[int, Any], totals: dict[int, float], state: dict[int, Any], weight: float) -> None:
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
        self.assigned: set[str] = set()
        self.rank_factor = layout["lr_factor"]
        self.users = hasattr(workload, "optimizer")
        if self.users:
            self.optimizer = workload.optimizer(model)
        else:
            given = training["optimizer"]
            options = {key: given[key] for key in OPTIONS["sgd" if given["type"] == "sgd" else "adam"]}
            trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
            self.optimizer = getattr(torch.optim, TYPES[given["type"]])(trained, lr=self.first_rate or 1.0, **options)
        if not isinstance(self.optimizer, torch.optim.Optimizer):
            text = "optimizer(model) must return a torch.optim.Optimizer, not %1."
            raise Failure("bad_workload", text, type(self.optimizer).__name__)
        known = set(map(id, model.parameters()))
        if any(id(parameter) not in known for group in self.optimizer.param_groups for parameter in group["params"]):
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

    def notes(self) -> list[dict[str, Any]]:
        unused = []
        training = self.training
        if self.users and self.first_rate not in (DEFAULT_RATE, self.base_rate):
            unused.append("training.lr")
        if self.users and training["optimizer"]["type"] not in ("adamw", type(self.optimizer).__name__.lower()):
            unused.append("training.optimizer")
        for key, defaults in DEFAULT_OPTIONS.items() if self.users else ():
            if training["optimizer"][key] not in defaults and f"training.optimizer.{key}" not in self.assigned:
                unused.append(f"training.optimizer.{key}")
        if self.scheduler and (training["scheduler"]["type"] != "constant" or training["scheduler"]["warmup_steps"]):
            unused.append("training.scheduler")
        text = "The workload's own optimiser or scheduler decides, so these have no effect at launch: %1."
        return [Failure("no_use", text, ", ".join(unused)).message] if unused else []

    def take_settings(self, training: dict[str, Any], changes: list[str]) -> None:
        """A changed rate becomes the first group's, and the others follow in proportion."""
        self.training = training
        self.assigned |= {change.partition("=")[0] for change in changes}
        follows = (not self.users or "training.lr" in self.assigned) and self.base_rate > 0
        self.factor = self.rank_factor * (training["lr"] / self.base_rate if follows else 1)
        decay = training["optimizer"]["weight_decay"]
        changed = not self.users or "training.optimizer.weight_decay" in self.assigned
        for group, own in zip(self.optimizer.param_groups, self.decays):
            if "weight_decay" in group:
                group["weight_decay"] = decay if changed and (own or not any(self.decays)) else own

    def rates(self) -> list[Any]:
        return [group["lr"] for group in self.optimizer.param_groups]

    def rates_at(self, step: int, shape: float) -> list[Any]:
        if not self.scheduler:
            return [rate * self.factor * shape for rate in self.rates()]
        while self.step_reached < step:
            self.scheduler.step()
            self.step_reached += 1
            self.history.append(self.rates())
        return [rate * self.factor for rate in self.history[max(step - self.step_reached - 1, -len(self.history))]]

    def step(self, step: int, shape: float) -> None:
        wanted = self.rates_at(step, shape)
        own = self.rates()
        for group, rate in zip(self.optimizer.param_groups, wanted):
            group["lr"] = rate
        self.optimizer.step()
        for group, rate in zip(self.optimizer.param_groups, own):
            group["lr"] = rate

    def state_dict(self) -> dict[str, Any]:
        schedule = self.scheduler.state_dict() if self.scheduler else None
        return {
            "optimizer": self.optimizer.state_dict(),
            "scheduler": schedule,
            "step": self.step_reached,
            "built": self.built,
            "rates": list(self.history)[-SAVED_RATES:],
        }

    def load(self, states: Iterable[dict[str, Any] | None], weights: list[float]) -> None:
        """Takes the ranks' states one at a time, and their mean. A rank that saved no optimiser has None."""
        first: dict[str, Any] = {}
        mean: dict[int, Any] = {}
        totals: dict[int, float] = {}
        for state, weight in zip(states, weights):
            if state:
                first = first or state
                add_to_mean(mean, totals, state["optimizer"]["state"], weight)
        self.optimizer.load_state_dict({**first["optimizer"], "state": mean})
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
