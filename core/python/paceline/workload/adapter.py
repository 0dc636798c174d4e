"""The calls that core/engine/python_workload.cpp makes. The step loop and all averaging stay there."""

from __future__ import annotations

import dataclasses
import itertools
import json
import random
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import torch

import paceline
from paceline.failure import Failure
from paceline.metrics import metric_name, scalar
from paceline.workload import own_optimizer, saved_state
from paceline.workload.config import changed_entries, config_of
from paceline.workload.loader import Loader
from paceline.workload.recipe import Recipe, seed_everything

open_loaders: list[Loader] = []


def checked_model(model: Any) -> Any:
    if not isinstance(model, torch.nn.Module):
        raise Failure("bad_workload", "model() must return a torch.nn.Module, not %1.", type(model).__name__)
    for name, parameter in model.named_parameters():
        if torch.nn.parameter.is_lazy(parameter) or parameter.is_complex():
            text = "The parameter %1 is lazy or complex. Run a first batch in model(), or keep pairs of reals."
            raise Failure("bad_workload", text, name)
        if not (parameter.is_contiguous() or parameter.is_contiguous(memory_format=torch.channels_last)):
            parameter.data = parameter.data.contiguous()
        parameter.grad = None
    if not any(parameter.requires_grad for parameter in model.parameters()):
        raise Failure("bad_workload", "The model has no parameter to train. Leave requires_grad on for at least one.")
    return model


def scored(result: Any) -> tuple[Any, dict[str, Any]]:
    loss, metrics = result if isinstance(result, (tuple, list)) and len(result) == 2 else (result, {})
    if not (isinstance(loss, torch.Tensor) and loss.numel() == 1 and isinstance(metrics, Mapping)):
        text = "loss() must return the batch's mean as a tensor of one value, or that and a dict of numbers; not %1."
        raise Failure("bad_loss", text, repr(result)[:80])
    return loss.reshape(()) if loss.dim() else loss, dict(metrics)


def detached(tensor: Any) -> Any:
    """Buffers are asked for in every step, and this spares nearly all of them a new view."""
    return tensor.detach() if tensor.requires_grad else tensor


class Adapter:
    def __init__(self, launch: dict[str, Any], rank: int) -> None:
        settings, self.layout, self.rank = launch["settings"], launch["layout"], rank
        training = settings["training"]
        self.logged: dict[str, Any] = {}
        paceline._sink = lambda name, value: self.logged.__setitem__(metric_name(name), scalar(name, value))
        device = torch.device("cuda:0" if self.layout["ranks"][rank]["gpu"] else "cpu")
        recipe = Recipe(settings["workload"]["runtime"]["workload_factory"], config_of(settings), int(training["seed"]))
        self.training, self.changes = training, launch["changes"]
        self.build(recipe, device)
        self.place_model()
        seed_everything(recipe.seed + rank + 1)

    def build(self, recipe: Recipe, device: Any) -> None:
        self.workload = recipe.build()
        self.loader = Loader(recipe, self.workload, self.training["loader_workers"], device)
        open_loaders.append(self.loader)
        seed_everything(recipe.seed)
        self.model = checked_model(self.workload.model())
        # A model whose parts were put in evaluation mode on purpose keeps them there.
        if not self.model.training:
            self.model.train()
        self.batch: Any = None
        self.backward_passes = 0
        self.optimizer: own_optimizer.OwnOptimizer | None = None

    def place_model(self) -> None:
        self.model.to(self.loader.device)
        self.prepare()

    def prepare(self) -> None:
        trained = [tensor for tensor in self.model.parameters() if tensor.requires_grad]
        if own_optimizer.is_needed(self.workload, trained, self.training):
            self.optimizer = own_optimizer.OwnOptimizer(
                self.workload, self.model, self.training, self.layout, self.changes
            )
        self.notes = self.optimizer.notes() if self.optimizer else []
        if extra := self.extra_state():
            text = "%1 is no tensor. Checkpoints keep it, but exported weights don't: load those with strict=False."
            self.notes.append(Failure("extra_state", text, ", ".join(extra)[:200]).message)
        saved = self.state()
        self.buffer_places = [
            (name, self.model.get_submodule(name.rpartition(".")[0]), name.rpartition(".")[2])
            for name, _ in self.model.named_buffers()
            if name in saved
        ]

    def parameters(self) -> list[tuple[str, Any]]:
        return [(name, tensor) for name, tensor in self.model.named_parameters() if tensor.requires_grad]

    def buffers(self) -> dict[str, Any]:
        return {name: detached(module._buffers[own]) for name, module, own in self.buffer_places}

    def state(self) -> dict[str, Any]:
        return self.whole_state()

    def whole_state(self) -> dict[str, Any]:
        return {name: value for name, value in self.model.state_dict().items() if isinstance(value, torch.Tensor)}

    def extra_state(self) -> dict[str, Any]:
        return {name: value for name, value in self.model.state_dict().items() if not isinstance(value, torch.Tensor)}

    def sizes(self) -> tuple[int, int]:
        return len(self.loader.datasets["train"]), len(self.loader.datasets["validation"])

    def batches_ahead(self) -> int:
        return self.loader.ahead

    def order(self, samples: list[int], pieces: list[int], epoch: int) -> None:
        for count, end in zip(pieces, itertools.accumulate(pieces)):
            self.loader.order("train", samples[end - count : end], epoch)

    def drop_orders(self) -> None:
        self.loader.drop()

    def load_piece(self) -> None:
        self.batch = self.loader.take("train")[0]

    def take_logged(self) -> dict[str, Any]:
        logged, self.logged = self.logged, {}
        return logged

    def forward(self) -> tuple[Any, Any, dict[str, Any]]:
        batch, self.batch = self.batch, None
        return self.weighed(self.workload.loss(self.model, batch))

    def weighed(self, result: Any) -> tuple[Any, Any, dict[str, Any]]:
        loss, given = scored(result)
        weight = scalar("weight", given.pop("weight")).float() if "weight" in given else None
        if not loss.requires_grad and not self.backward_passes and (weight is None or weight > 0):
            raise Failure(
                "bad_loss", "The loss doesn't depend on the model's parameters. Don't detach it, or call item()."
            )
        metrics = {metric_name(name): scalar(name, value) for name, value in given.items()}
        return loss, weight, {**self.take_logged(), **metrics}

    def backward(self, loss: Any, seed: Any) -> None:
        self.backward_passes += 1
        torch.autograd.backward(loss, seed.to(loss.device))

    def evaluate(self, first: int, pieces: list[int], goes_on: Callable[[], bool]) -> dict[str, tuple[float, float]]:
        """Each metric's mean and its weight. It leaves modes and the random state as they were."""
        modes = [(module, module.training) for module in self.model.modules()]
        chance = self.random_state()
        gpu_chance = None if self.loader.device.type == "cpu" else torch.cuda.get_rng_state()
        self.model.eval()
        waiting = [
            list(range(first + end - count, first + end)) for count, end in zip(pieces, itertools.accumulate(pieces))
        ][::-1]
        sums: dict[str, tuple[Any, Any]] = {}
        for _ in pieces:
            while waiting and len(self.loader.orders["validation"]) <= self.loader.ahead:
                self.loader.order("validation", waiting.pop(), 0)
            batch, count = self.loader.take("validation")
            given = self.evaluate_batch(batch)
            weight, metrics = self.validation_metrics(given, count)
            for name, value in metrics.items():
                total, weights = sums.get(name, (0, 0))
                sums[name] = total + torch.where(weight > 0, value * weight, 0), weights + weight
            if not goes_on():
                break
        self.loader.drop("validation")
        for module, training in modes:
            module.training = training
        self.set_random_state(chance)
        if gpu_chance is not None:
            torch.cuda.set_rng_state(gpu_chance)
        return {name: (float(total / weights), float(weights)) for name, (total, weights) in sums.items()}

    def validation_metrics(self, given: dict[str, Any], samples: int) -> tuple[Any, dict[str, Any]]:
        weight = scalar("weight", given.pop("weight", samples)).double()
        named = {name if name.startswith("val_") else f"val_{name}": value for name, value in given.items()}
        metrics = {**self.take_logged(), **named}
        return weight, {metric_name(name): scalar(name, value) for name, value in metrics.items()}

    def evaluate_batch(self, batch: Any) -> dict[str, Any]:
        if not hasattr(self.workload, "evaluate"):
            loss, given = scored(self.workload.loss(self.model, batch))
            return {**given, "loss": loss}
        result = self.workload.evaluate(self.model, batch)
        if not isinstance(result, Mapping):
            raise Failure("bad_metric", "evaluate() must return a dict of numbers, not %1.", type(result).__name__)
        return {str(name): value for name, value in result.items()}

    def has_optimizer(self) -> bool:
        return self.optimizer is not None

    def step_optimizer(self, step: int, shape: float) -> None:
        assert self.optimizer
        self.optimizer.step(step, shape)

    def rate_at(self, step: int, shape: float) -> float:
        assert self.optimizer
        return float(self.optimizer.rates_at(step, shape)[0])

    @staticmethod
    def random_state() -> dict[str, Any]:
        numpy = sys.modules.get("numpy")
        return {
            "python": random.getstate(),
            "torch": torch.get_rng_state(),
            "numpy": numpy and numpy.random.get_state(),
        }

    @staticmethod
    def set_random_state(state: dict[str, Any]) -> None:
        random.setstate(state["python"])
        torch.set_rng_state(state["torch"])
        if state["numpy"]:
            sys.modules["numpy"].random.set_state(state["numpy"])

    def saved(self, with_optimizer: bool, with_workload: bool = True) -> dict[str, Any]:
        saved = {"format": 2, "random": self.random_state(), "extra_state": self.extra_state()}
        if with_workload and hasattr(self.workload, "state_dict"):
            saved["workload"] = self.workload.state_dict()
        if self.optimizer and with_optimizer:
            saved["optimizer"] = self.optimizer.state_dict()
        return saved

    def save(self, with_optimizer: bool, lenient: bool) -> tuple[bytes, dict[str, Any]]:
        """If the run is failing because state_dict() does, the weights are still worth saving."""
        try:
            return saved_state.split({**self.saved(with_optimizer), "after_failure": lenient}, self.rank)
        except Exception:
            if not lenient:
                raise
            traceback.print_exc()
        print("The checkpoint is saved without what the workload's state_dict() returns.")
        return saved_state.split(self.saved(with_optimizer, with_workload=False), self.rank)

    def pack(self, with_optimizer: bool) -> bytes:
        return saved_state.pickled(self.saved(with_optimizer))

    def unpack(self, saved: memoryview) -> Any:
        return saved_state.unpickled(saved)

    def restore(
        self, ranks: list[tuple[memoryview, dict[str, Any]]], samples: list[float], step: int, place: int
    ) -> None:
        """Each rank has a pickle, and the tensors that it names."""
        same_ranks = place >= 0
        pickle, tensors = ranks[max(place, 0)]
        own = self.unpack(pickle)
        if own["extra_state"]:
            self.model.load_state_dict(saved_state.with_tensors(own["extra_state"], tensors), strict=False)
        if "workload" in own and hasattr(self.workload, "load_state_dict"):
            state = saved_state.with_tensors(own["workload"], tensors)
            self.workload.load_state_dict(self.without_bad_step(state) if own.get("after_failure") else state)
        if self.optimizer:
            sources = [ranks[place]] if same_ranks and "optimizer" in own else ranks
            states = (saved_state.with_tensors(self.unpack(data).get("optimizer"), named) for data, named in sources)
            self.optimizer.load(states, samples)
        if same_ranks:
            self.set_random_state(saved_state.with_tensors(own["random"], tensors))
        else:
            seed_everything(self.loader.recipe.seed + (step << 16) + self.rank + 1)

    def without_bad_step(self, state: Any) -> Any:
        """The workload has seen the step that failed, so a running mean of the loss, say, may be NaN for good."""
        changed: list[str] = []
        state = saved_state.made_finite(state, self.workload.state_dict(), "state_dict()", changed)
        if changed:
            text = "The step that failed left values that are not finite in %1. They start afresh."
            self.notes.append(Failure("state_not_finite", text, ", ".join(sorted(changed))[:200]).message)
        return state

    def take_patch(self, patch: str) -> bool:
        settings, recipe = json.loads(patch)["settings"], self.loader.recipe
        config = config_of(settings)
        if changed := changed_entries(recipe.config, config):
            if not (hasattr(self.workload, "apply_patch") and self.workload.apply_patch(changed)):
                return False
            self.loader.change_recipe(dataclasses.replace(recipe, config=config))
        if self.optimizer:
            self.optimizer.take_settings(settings["training"], json.loads(patch)["changes"])
        return True
