"""Steps a torch.optim optimiser and scheduler for the engine, where the engine's own fused optimiser won't do."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping
from typing import Any, Dict, List, Tuple

import torch

from paceline.common.contract import BestMetric, Layout, TrainingSettings
from paceline.common.failure import Failure

CLASS_NAMES = {"sgd": "SGD", "adam": "Adam", "adamw": "AdamW"}
# The run file's defaults. A setting with any other value was written by the user.
DEFAULT_LR = 0.001
DEFAULT_TYPE = "adamw"
DEFAULT_OPTIONS: dict[str, tuple[Any, ...]] = {
    "weight_decay": (0, 0.01),  # The default depends on the optimiser's type.
    "momentum": (0,),
    "betas": ([0.9, 0.999],),
    "eps": (1e-8,),
    "dampening": (0,),
    "nesterov": (False,),
    "amsgrad": (False,),
}
MAX_LR_HISTORY_STEPS = 100_000
# After a failure, a checkpoint's weights may be some steps behind its scheduler, so it stores the latest rates too.
SAVED_LR_HISTORY_STEPS = 4096
# What ReduceLROnPlateau has seen, as opposed to its options, which a resume may change.
PLATEAU_PROGRESS = ("best", "num_bad_epochs", "cooldown_counter", "last_epoch")

# A parameter group without its tensors: its options, and the names of its parameters.
NamedGroup = Tuple[Dict[str, Any], List[str]]


def is_needed(workload: Any, trainable: list[Any], training: TrainingSettings) -> bool:
    """Whether the workload needs torch.optim."""
    if hasattr(workload, "optimizer") or hasattr(workload, "scheduler") or training["scheduler"]["type"] == "plateau":
        return True
    # The engine's optimiser starts the dampened momenta of all parameters in the same step, and handles only fp32.
    has_dampening = bool(training["optimizer"].get("dampening"))
    return has_dampening or any(parameter.dtype != torch.float32 for parameter in trainable)


def build_from_settings(model: Any, training: TrainingSettings, lr: float) -> Any:
    """Builds the run file's optimiser. It gets the frozen parameters too, since the workload may unfreeze them."""
    settings = training["optimizer"]
    options: dict[str, Any]
    if settings["type"] == "sgd":
        options = {
            "momentum": settings["momentum"],
            "dampening": settings["dampening"],
            "nesterov": settings["nesterov"],
        }
    else:
        options = {"betas": settings["betas"], "eps": settings["eps"], "amsgrad": settings["amsgrad"]}
    trainable = [parameter for parameter in model.parameters() if parameter.requires_grad]
    frozen = [tensor for tensor in model.parameters() if not tensor.requires_grad and tensor.is_floating_point()]
    optimizer_class = getattr(torch.optim, CLASS_NAMES[settings["type"]])
    return optimizer_class(trainable + frozen, lr=lr, **options)


def group_options(group: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in group.items() if key not in ("params", "param_names")}


def add_to_mean(mean: dict[str, Any], total_weights: dict[str, float], moments: dict[str, Any], weight: float) -> None:
    """Adds one rank's optimiser state to a running weighted mean. All three dicts are keyed by the parameter's name."""
    for name, state in moments.items():
        total_weights[name] = total_weights.get(name, 0) + weight
        if name not in mean:
            mean[name] = state
            continue
        for key, value in mean[name].items():
            is_moment = key != "step" and isinstance(value, torch.Tensor) and value.is_floating_point()
            if is_moment and total_weights[name] > 0:
                value.lerp_(state[key], weight / total_weights[name])


class TorchOptimizer:
    """Wraps the workload's own optimiser and scheduler, or an optimiser that is built from the run file.

    The parameter groups always hold the learning rates that the workload and its scheduler gave them. Paceline's own
    adjustments, such as a patched training.lr or the scaling for the number of ranks, are factors that it applies only
    for the duration of each step(). `schedule_factor` is the value of the run file's schedule at a step, and is ignored
    if the workload has a scheduler.
    """

    def __init__(
        self, workload: Any, model: Any, training: TrainingSettings, layout: Layout, changes: list[str]
    ) -> None:
        """`changes` are the settings that have been patched since the run's first launch, each as KEY or KEY=VALUE."""
        self.first_launch_lr = layout["first_lr"]
        self.rank_count_factor = layout["lr_factor"]
        self.setting_sources = layout.get("optimizer_sources", {})
        # Settings from --set, a sweep or a patch win over the workload's optimiser. Those in the run file don't.
        self.overridden = {key for key, source in self.setting_sources.items() if source == "override"}
        self.is_from_workload = hasattr(workload, "optimizer")
        if self.is_from_workload:
            self.optimizer = workload.optimizer(model)
        else:
            # Later rates are factors of this one, so it must not be 0.
            self.optimizer = build_from_settings(model, training, lr=self.first_launch_lr or 1.0)
        self.parameters = dict(model.named_parameters())
        self.names_by_id = {id(parameter): name for name, parameter in self.parameters.items()}
        self.check_optimizer()
        groups = self.optimizer.param_groups
        self.base_lr = float(groups[0]["lr"])
        self.initial_groups = [{key: value for key, value in group.items() if key != "params"} for group in groups]
        self.initial_weight_decays = [group.get("weight_decay", 0) for group in groups]
        self.scheduler = workload.scheduler(self.optimizer) if hasattr(workload, "scheduler") else None
        self.plateau: Any = None  # A ReduceLROnPlateau is stepped after each validation, and not after each step.
        self.plateau_step = 0  # The step of the last validation that it has seen.
        self.plateau_metric: BestMetric | None = None
        if isinstance(self.scheduler, torch.optim.lr_scheduler.ReduceLROnPlateau):
            self.plateau = self.scheduler
            self.scheduler = None
        self.scheduler_step = 1  # The step that the scheduler's current rates are for.
        # The engine reports a round's learning rates only after later steps have been taken.
        self.lr_history = deque([self.group_lrs()], maxlen=MAX_LR_HISTORY_STEPS)
        self.apply_settings(training, changes)
        self.original_add_param_group = self.optimizer.add_param_group
        self.optimizer.add_param_group = self.add_param_group_once

    def check_optimizer(self) -> None:
        if not isinstance(self.optimizer, torch.optim.Optimizer):
            text = "optimizer(model) must return a torch.optim.Optimizer, not %1."
            raise Failure("bad_workload", text, type(self.optimizer).__name__)
        for group in self.optimizer.param_groups:
            if any(id(parameter) not in self.names_by_id for parameter in group["params"]):
                text = "The optimiser has a parameter that ranks would not average. Make it part of the model."
                raise Failure("bad_workload", text)

    # ReduceLROnPlateau

    def set_up_plateau(self, metric: BestMetric) -> None:
        """Builds the run file's plateau schedule, or checks that the workload's own suits the metric that it gets."""
        self.plateau_metric = metric
        mode = "max" if metric["higher_is_better"] else "min"
        schedule = self.training["scheduler"]
        if self.plateau and (self.plateau.mode != mode or not metric["name"]):
            text = (
                "ReduceLROnPlateau has the mode %1, which doesn't suit training.best_metric (%2), the metric that "
                "it is given. Change one of the two."
            )
            raise Failure("bad_workload", text, self.plateau.mode, metric["name"] or "none")
        if schedule["type"] == "plateau" and not self.plateau and not self.scheduler:
            self.plateau = torch.optim.lr_scheduler.ReduceLROnPlateau(
                self.optimizer, mode, factor=schedule["gamma"], patience=schedule["patience"]
            )

    def step_plateau(self, step: int, value: float) -> None:
        """A step may be validated twice, after a regrouping or a resume, but it counts only once."""
        if self.plateau and step > self.plateau_step:
            self.plateau_step = step
            self.plateau.step(value)

    # Settings

    def apply_settings(self, training: TrainingSettings, changes: list[str]) -> None:
        """Makes training.lr the first group's base rate, where it applies. The other groups follow in proportion."""
        self.training = training
        self.overridden |= {change.partition("=")[0] for change in changes}
        lr_ratio = training["lr"] / self.base_lr if self.obeys("training.lr") and self.base_lr > 0 else 1
        self.lr_factor = self.rank_count_factor * lr_ratio
        if not self.obeys("training.optimizer.weight_decay"):
            return
        for group, initial_decay in zip(self.optimizer.param_groups, self.initial_weight_decays):
            # A group without decay, next to one with, was exempted on purpose.
            is_exempt = not initial_decay and any(self.initial_weight_decays)
            if "weight_decay" in group and not is_exempt:
                group["weight_decay"] = training["optimizer"]["weight_decay"]

    def obeys(self, setting: str) -> bool:
        return not self.is_from_workload or setting in self.overridden

    def launch_warnings(self) -> list[Failure]:
        """Warns of settings that have no effect, because the workload has its own optimiser or scheduler."""
        warnings = []
        if self.is_from_workload and self.base_lr == 0 and "training.lr" in self.overridden:
            text = "training.lr can't scale the workload's own rate, which is 0. Give optimizer() a rate above 0."
            warnings.append(Failure("no_use", text))
        ignored = self.ignored_optimizer_settings() if self.is_from_workload else []
        schedule = self.training["scheduler"]
        if self.scheduler and (schedule["type"] != "constant" or schedule["warmup_steps"]):
            ignored.append("training.scheduler")
        if ignored:
            text = (
                "The workload's own optimiser or scheduler decides, so these have no effect at launch: %1. Remove them "
                "from the run file. To replace the workload's rate, give training.lr with --set."
            )
            warnings.append(Failure("no_use", text, ", ".join(ignored)))
        return warnings

    def ignored_optimizer_settings(self) -> list[str]:
        ignored = []
        has_lr = "training.lr" in self.setting_sources or self.first_launch_lr != DEFAULT_LR
        if has_lr and "training.lr" not in self.overridden and self.first_launch_lr != self.base_lr:
            ignored.append("training.lr")
        options: Mapping[str, object] = self.training["optimizer"]
        names_type = self.setting_sources.keys() & {"training.optimizer", "training.optimizer.type"}
        has_type = options["type"] != DEFAULT_TYPE or names_type
        if has_type and options["type"] != type(self.optimizer).__name__.lower():
            ignored.append("training.optimizer")
        for key, defaults in DEFAULT_OPTIONS.items():
            setting = f"training.optimizer.{key}"
            if options[key] not in defaults and setting not in self.overridden:
                ignored.append(setting)
        return ignored

    # Stepping

    def group_lrs(self) -> list[Any]:
        return [group["lr"] for group in self.optimizer.param_groups]

    def advance_scheduler(self, step: int) -> None:
        """Steps the scheduler up to `step`.

        It steps before the next loss(), as in a plain loop, so that loss() can set a learning rate by hand.
        """
        while self.scheduler and self.scheduler_step < step:
            self.scheduler.step()
            self.scheduler_step += 1
            self.lr_history.append(self.group_lrs())

    def effective_lrs(self, step: int, schedule_factor: float) -> list[Any]:
        """Returns each group's learning rate at `step`, which may be in the past, with Paceline's factors applied."""
        if not self.scheduler:
            return [lr * self.lr_factor * schedule_factor for lr in self.group_lrs()]
        self.advance_scheduler(step)
        current_lrs = self.group_lrs()
        self.lr_history[-1] = current_lrs  # loss() may have changed them.
        steps_ago = min(self.scheduler_step - step, len(self.lr_history) - 1)
        lrs_at_step = self.lr_history[-1 - steps_ago]
        lrs_of_newer_groups = current_lrs[len(lrs_at_step) :]
        return [lr * self.lr_factor for lr in lrs_at_step + lrs_of_newer_groups]

    def step(self, step: int, schedule_factor: float) -> None:
        effective_lrs = self.effective_lrs(step, schedule_factor)
        original_lrs = self.group_lrs()
        for group, lr in zip(self.optimizer.param_groups, effective_lrs):
            group["lr"] = lr
        self.optimizer.step()
        applied_factor = self.lr_factor * (1 if self.scheduler else schedule_factor)
        for group, effective_lr, original_lr in zip(self.optimizer.param_groups, effective_lrs, original_lrs):
            if group["lr"] is effective_lr or applied_factor == 0:
                group["lr"] = original_lr
            else:  # Some optimisers set their own rate as they step.
                group["lr"] = group["lr"] / applied_factor

    # Parameter groups

    def add_param_group_once(self, param_group: dict[str, Any]) -> None:
        """Replaces add_param_group(), since the workload may add a group that a resume has already restored."""
        params = param_group["params"]
        parameters = [params] if isinstance(params, torch.Tensor) else list(params)
        ids = set(map(id, parameters))
        if all(set(map(id, group["params"])) != ids for group in self.optimizer.param_groups):
            self.original_add_param_group({**param_group, "params": parameters})

    def names_by_group(self) -> list[list[str]]:
        return [
            [self.names_by_id.get(id(parameter), "") for parameter in group["params"]]
            for group in self.optimizer.param_groups
        ]

    def named_groups(self) -> list[NamedGroup]:
        return list(zip(map(group_options, self.optimizer.param_groups), self.names_by_group()))

    def adopt_groups(self, groups: list[NamedGroup], initial_count: int) -> None:
        """Takes on another rank's or a checkpoint's groups. Those after `initial_count` were added during the run."""
        for options, names in groups[initial_count:]:
            present = {name for group in self.names_by_group() for name in group}
            missing = [self.parameters[name] for name in names if name in self.parameters and name not in present]
            if missing:
                self.original_add_param_group({**options, "params": missing})
        for group, (options, _) in zip(self.optimizer.param_groups, groups):
            group.update(options)

    # Checkpoints

    def state_dict(self) -> dict[str, Any]:
        """Checkpoints store these keys, so they must not change."""
        scheduler_state = self.scheduler.state_dict() if self.scheduler else None
        return {
            "optimizer": self.optimizer.state_dict(),
            "scheduler": scheduler_state,
            "plateau": {key: getattr(self.plateau, key) for key in PLATEAU_PROGRESS} if self.plateau else {},
            "plateau_step": self.plateau_step,
            "plateau_metric": self.plateau_metric,
            "step": self.scheduler_step,
            "built": self.initial_groups,
            "names": self.names_by_group(),
            "rates": list(self.lr_history)[-SAVED_LR_HISTORY_STEPS:],
        }

    def saved_names_by_group(self, saved: dict[str, Any]) -> list[list[str]]:
        """Returns the names of the parameters in a saved state_dict(), or an empty list if they can't be told."""
        if "names" in saved:
            return list(saved["names"])
        # Format 1 stored no names. Its groups had the same parameters as today's, less the frozen ones at the end.
        names = self.names_by_group()
        if not self.is_from_workload:
            names = [[name for name in names[0] if self.parameters[name].requires_grad]]
        saved_sizes = [len(group["params"]) for group in saved["optimizer"]["param_groups"]]
        return names if [len(group) for group in names] == saved_sizes else []

    def saved_names(self, saved: dict[str, Any]) -> list[str]:
        """Returns the name for each parameter index of PyTorch's state dict."""
        return [name for group in self.saved_names_by_group(saved) for name in group]

    def load_mean_state(self, states: Iterable[dict[str, Any] | None], weights: list[float]) -> list[Failure]:
        """Loads the weighted mean of several ranks' state_dict()s, and returns any warning.

        It reads `states` one at a time, to save memory. A rank that saved no optimiser has None there. Only the moments
        are averaged; the groups and the scheduler come from the first rank.
        """
        first: dict[str, Any] = {}
        mean_moments: dict[str, Any] = {}
        total_weights: dict[str, float] = {}
        for saved, weight in zip(states, weights):
            if not saved or not self.saved_names_by_group(saved):
                continue
            if not first:
                first = saved
            add_to_mean(mean_moments, total_weights, self.saved_moments(saved), weight)
        if not first:
            text = "The checkpoint has no state for the optimiser that the workload now builds, so that starts afresh."
            return [Failure("optimizer_afresh", text)]
        self.load_groups_and_moments(first, mean_moments)
        if self.scheduler and first["scheduler"]:
            self.scheduler.load_state_dict(first["scheduler"])
        if self.plateau and first.get("plateau_metric") == self.plateau_metric:
            vars(self.plateau).update(first["plateau"])
        self.plateau_step = first.get("plateau_step", 0)
        self.scheduler_step = first["step"]
        if self.initial_groups == first["built"]:
            self.lr_history.extend(first.get("rates", [])[:-1])
        self.apply_changed_initial_options(first["built"])
        self.lr_history.append(self.group_lrs())
        self.apply_settings(self.training, changes=[])
        return []

    def saved_moments(self, saved: dict[str, Any]) -> dict[str, Any]:
        names = self.saved_names(saved)
        return {names[index]: state for index, state in saved["optimizer"]["state"].items()}

    def load_groups_and_moments(self, saved: dict[str, Any], moments: dict[str, Any]) -> None:
        """Matches parameters by name. Their indices may have moved, if the user's code has since frozen a layer."""
        options = map(group_options, saved["optimizer"]["param_groups"])
        self.adopt_groups(list(zip(options, self.saved_names_by_group(saved))), len(saved["built"]))
        groups = self.optimizer.state_dict()["param_groups"]
        names = [name for group in self.names_by_group() for name in group]
        state = {index: moments[name] for index, name in enumerate(names) if name in moments}
        self.optimizer.load_state_dict({"state": state, "param_groups": groups})

    def apply_changed_initial_options(self, saved_initial_groups: list[dict[str, Any]]) -> None:
        """Applies the optimiser's options that the workload has changed since before the resume."""
        rows = zip(self.optimizer.param_groups, self.initial_groups, saved_initial_groups)
        for index, (group, new, old) in enumerate(rows):
            group.update({key: value for key, value in new.items() if key != "lr" and value != old.get(key)})
            if new["lr"] != old["lr"]:
                # The rate keeps the progress that the scheduler has made.
                group["lr"] = group["lr"] * new["lr"] / old["lr"] if old["lr"] else new["lr"]
                group["initial_lr"] = new["lr"]
                if self.scheduler and hasattr(self.scheduler, "base_lrs"):
                    self.scheduler.base_lrs[index] = new["lr"]
