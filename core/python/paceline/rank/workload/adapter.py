"""The calls that core/engine/bindings/python_workload.cpp makes. The step loop and all averaging stay there."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import json
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import torch

import paceline
from paceline.common.failure import Failure
from paceline.common.metrics import metric_name, scalar
from paceline.rank.workload import contract, model_changes, own_optimizer, rehearsal, sample_check, saved_state
from paceline.rank.workload.config import changed_entries, config_of
from paceline.rank.workload.loader import Loader, one_rank_first
from paceline.rank.workload.randomness import random_state, random_state_kept, seed_everything, set_random_state
from paceline.rank.workload.recipe import Recipe
from paceline.rank.workload.validation import Means, Validation

open_loaders: list[Loader] = []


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
        self.start, self.launch_file = launch.get("start") or {}, launch["file"]
        self.build(recipe, device)
        self.place_model()
        seed_everything(recipe.seed + rank + 1)

    def build(self, recipe: Recipe, device: Any) -> None:
        with one_rank_first(self.launch_file):
            self.workload = recipe.build()
            self.loader = Loader(recipe, self.workload, self.training["loader_workers"], device)
        open_loaders.append(self.loader)
        self.built_config = repr(recipe.config)
        self.notes = contract.check_methods(self.workload, self.loader.datasets["train"])
        seed_everything(recipe.seed)
        replicas = (
            self.layout["model_parallel"]["replicas"] if "model_parallel" in self.layout else self.layout["ranks"]
        )
        self.model = contract.checked_model(self.workload.model(), len(replicas))
        self.trained_names: set[str] = set()
        self.follow_model()
        self.rehearsal = contextlib.ExitStack()
        self.batch: Any = None
        self.backward_passes = 0
        self.has_told_of_loss = False
        self.optimizer: own_optimizer.OwnOptimizer | None = None

    def follow_model(self) -> None:
        self.model_changes = model_changes.ModelChanges(self.workload, self.model)
        self.validation = Validation(self.workload, self.model, self.take_logged, self.trained_names)

    def place_model(self) -> None:
        self.model.to(self.loader.device)
        self.prepare()

    def prepare(self) -> None:
        trained = [tensor for tensor in self.model.parameters() if tensor.requires_grad]
        if own_optimizer.is_needed(self.workload, trained, self.training):
            self.optimizer = own_optimizer.OwnOptimizer(
                self.workload, self.model, self.training, self.layout, self.changes
            )
            self.notes += self.optimizer.notes()
        self.follow_model()  # Moving it, and optimizer(), are part of how it was built.
        self.validation.optimizer = self.optimizer and self.optimizer.optimizer
        if extra := self.extra_state():
            text = "%1 is no tensor. Checkpoints keep it, but exported weights don't: load those with strict=False."
            self.notes.append(Failure("extra_state", text, ", ".join(extra)[:200]))
        saved = self.state()
        self.buffer_places = [
            (name, self.model.get_submodule(name.rpartition(".")[0]), name.rpartition(".")[2])
            for name, _ in self.model.named_buffers()
            if name in saved
        ]

    def take_notes(self) -> list[dict[str, Any]]:
        notes, self.notes = self.notes, []
        if self.backward_passes:
            notes += self.model_changes.lost_hooks()
        if self.validation.loss_failure and not self.has_told_of_loss:
            self.has_told_of_loss = True
            notes.append(self.validation.loss_failure)
        return [note.message for note in notes]

    def parameters(self) -> list[tuple[str, Any]]:
        return list(self.model_changes.parameters.items())

    def mark_changes(self) -> None:
        self.model_changes.mark()

    def pack_changes(self) -> bytes:
        groups = self.optimizer.groups() if self.optimizer else []
        return saved_state.pickled((self.model_changes.flags(), self.model_changes.since_mark(), groups))

    def repeat_changes(self, packed: memoryview) -> None:
        flags, attributes, groups = saved_state.unpickled(packed)
        self.model_changes.set_flags(flags)
        self.model_changes.repeat(attributes)
        if self.optimizer:
            self.optimizer.take_groups(groups, len(self.optimizer.built))

    def check_model(self) -> None:
        self.notes += self.model_changes.check()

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

    def describe_samples(self) -> str:
        return sample_check.to_json(self.loader.described)

    def check_samples(self, description: str, rank: int) -> None:
        if found := self.loader.difference(sample_check.from_json(description)):
            text = (
                "%1 is %2 on this rank, but %3 on rank %4. dataset() must give the same on every rank: sort what you "
                "list, and don't shard it yourself. If a host has a data_root, compare its files."
            )
            raise Failure("data_differs", text, found.place, found.here, found.there, rank)

    def check_saved_samples(self, saved: dict[str, str]) -> None:
        """New code or settings may well change the samples, as with another augmentation."""
        if self.start.get("accepts_changed_data"):
            return
        if not (found := self.loader.difference(sample_check.from_json(saved["samples"]))):
            return
        if self.start.get("has_changed_code") or saved["config"] != self.built_config:
            text = "With the new code or settings, %1 is %2. It was %3 when the checkpoint was saved."
            self.notes.append(Failure("data_changed", text, found.place, found.here, found.there))
            return
        text = (
            "%1 is now %2, but was %3 when the checkpoint was saved. Put the data back, or resume with "
            "--accept-changed-data."
        )
        raise Failure("data_changed", text, found.place, found.here, found.there)

    def reach_step(self, step: int) -> None:
        paceline._step = step
        if self.optimizer:
            self.optimizer.reach_step(step)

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
        loss, given = contract.scored(result)
        weight = scalar("weight", given.pop("weight")).float() if "weight" in given else None
        if not loss.requires_grad and not self.backward_passes and (weight is None or weight > 0):
            raise Failure(
                "bad_loss", "The loss doesn't depend on the model's parameters. Don't detach it, or call item()."
            )
        metrics = {metric_name(name): scalar(name, value) for name, value in given.items()}
        logged = self.take_logged()
        self.trained_names.update(logged)
        return loss, weight, {**logged, **metrics}

    def backward(self, loss: Any, seed: Any) -> None:
        self.backward_passes += 1
        torch.autograd.backward(loss, seed.to(loss.device))

    def run_gradient_hooks(self, parameters: list[Any], gradients: list[Any], seed: int) -> None:
        model_changes.run_gradient_hooks(parameters, gradients, seed)

    @contextlib.contextmanager
    def evaluating(self) -> Iterator[None]:
        """It leaves modes and the random state as they were."""
        modes = [(module, module.training) for module in self.model.modules()]
        self.model.eval()
        try:
            with random_state_kept():
                yield
        finally:
            for module, training in modes:
                module.training = training

    def evaluate(self, first: int, pieces: list[int], goes_on: Callable[[], bool]) -> None:
        waiting = [
            list(range(first + end - count, first + end)) for count, end in zip(pieces, itertools.accumulate(pieces))
        ][::-1]
        with self.evaluating():
            for _ in pieces:
                while waiting and len(self.loader.orders["validation"]) <= self.loader.ahead:
                    self.loader.order("validation", waiting.pop(), 0)
                self.validation.add_batch(*self.loader.take("validation"))
                if not goes_on():
                    break
        self.loader.drop("validation")

    def take_validation(self) -> tuple[Means, bool, bytes]:
        return self.validation.take()

    def evaluate_split(self, outputs: list[memoryview]) -> Means:
        with self.evaluating():
            return self.validation.score_split(outputs)

    def begin_rehearsal(self) -> None:
        self.rehearsal.enter_context(self.validation.find_state().kept())
        self.rehearsal.enter_context(rehearsal.weights_kept([parameter for _, parameter in self.parameters()]))

    def end_rehearsal(self) -> None:
        self.rehearsal.close()

    def has_optimizer(self) -> bool:
        return self.optimizer is not None

    def step_optimizer(self, step: int, shape: float) -> None:
        assert self.optimizer
        self.optimizer.step(step, shape)

    def rate_at(self, step: int, shape: float) -> float:
        assert self.optimizer
        return float(self.optimizer.rates_at(step, shape)[0])

    def saved(self, with_optimizer: bool, with_workload: bool = True) -> dict[str, Any]:
        saved = {
            "format": 2,
            "random": random_state(),
            "extra_state": self.extra_state(),
            "model_changes": self.model_changes.state_dict(),
            "data": {"samples": self.describe_samples(), "config": self.built_config},
        }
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
        if "data" in own and not self.backward_passes:
            self.check_saved_samples(own["data"])
        if "model_changes" in own:
            self.model_changes.load_state_dict(own["model_changes"])
        paceline._step = step
        if own["extra_state"]:
            self.model.load_state_dict(saved_state.with_tensors(own["extra_state"], tensors), strict=False)
        if "workload" in own and hasattr(self.workload, "load_state_dict"):
            state = saved_state.with_tensors(own["workload"], tensors)
            self.workload.load_state_dict(self.without_bad_step(state) if own.get("after_failure") else state)
        if self.optimizer:
            sources = [ranks[place]] if same_ranks and "optimizer" in own else ranks
            states = (saved_state.with_tensors(self.unpack(data).get("optimizer"), named) for data, named in sources)
            self.notes += self.optimizer.load(states, samples)
        if same_ranks:
            set_random_state(saved_state.with_tensors(own["random"], tensors))
        else:
            seed_everything(self.loader.recipe.seed + (step << 16) + self.rank + 1)

    def without_bad_step(self, state: Any) -> Any:
        """The workload has seen the step that failed, so a running mean of the loss, say, may be NaN for good."""
        changed: list[str] = []
        state = saved_state.made_finite(state, self.workload.state_dict(), "state_dict()", changed)
        if changed:
            text = "The step that failed left values that are not finite in %1. They start afresh."
            self.notes.append(Failure("state_not_finite", text, ", ".join(sorted(changed))[:200]))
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
