"""The adapter of a rank that runs a part of the model: the Python side of core/engine/common/partitionable.h.

The last stage runs all of loss(), and its own layers within the call of the model. Every earlier stage runs loss() up
to that call, before its layers. So what loss() does to the model first, such as unfreezing a layer, reaches each stage
in the same step.
"""

from __future__ import annotations

import contextlib
import copy
import gc
import io
from collections.abc import Callable, Iterator
from typing import Any, Tuple

import torch

from paceline.common.failure import Failure
from paceline.rank.workload import chain, saved_state
from paceline.rank.workload.adapter import Adapter, open_loaders
from paceline.rank.workload.batches import cloned, collated, on_device
from paceline.rank.workload.hollow import buffers_copied, hollow, unchangeable
from paceline.rank.workload.last_stage import LastStage
from paceline.rank.workload.randomness import seed_everything
from paceline.rank.workload.validation import call_directly
from paceline.rank.workload.witness import Witness

Pass = Tuple[int, int, int, int]  # Its purpose, first sample, count of samples, and key.
TRAINING, EVALUATION, SURVEY = range(3)


def modules_of(links: list[chain.Link]) -> list[Any]:
    return [module for link in links for _, child in link.children for module in child.modules()]


class Stages(Adapter):
    def place_model(self) -> None:
        """The model stays in host memory until the plan says which part is this rank's."""
        self.links: list[chain.Link] = []
        self.is_chain = True
        self.held: list[bool] = []
        self.loan = contextlib.ExitStack()
        self.batches: dict[int, Any] = {}
        self.modes: list[tuple[Any, bool]] = []
        # The chain's ends may be any object, so they stay here; the executor gets this in their place.
        self.token = torch.zeros(())
        self.end: Any = None
        self.given: Any = None
        self.last_stage_from = 0
        self.early_workload: Any = None
        self.buffer_copies: dict[Any, dict[str, Any]] = {}
        self.witness = Witness(self.loader.device)
        self.deferred: list[tuple[int, int]] = []  # The last stage's links, each with its key.

    def first_samples(self, split: str, samples: int) -> Any:
        data = self.loader.datasets[split]
        seed_everything(self.loader.recipe.seed)
        return on_device(collated(self.workload, data, [n % len(data) for n in range(samples)]), self.loader.device)

    def outline(self, samples: int) -> list[chain.Link]:
        self.batch, device = self.first_samples("train", samples), self.loader.device
        # What belongs to no child is there for loss(), which finds its batch on the device.
        for tensor in [*self.model.parameters(recurse=False), *self.model.buffers(recurse=False)]:
            tensor.data = tensor.data.to(device)
        try:
            self.links = chain.trace(self.model, self.survey_loss, samples, device)
            if self.sizes()[1] and self.training["eval_every"]:
                batch = self.first_samples("validation", samples)
                self.set_evaluating(True)
                chain.rehearse(self.model, lambda: self.validation.run(cloned(batch)), device)
        except Failure:
            if len(self.layout["model_parallel"]["replicas"][0]) > 1:
                raise
            self.links, self.is_chain = chain.as_one_link(self.model), False
        self.set_evaluating(False)
        return self.links

    def lend(self, node: int) -> None:
        self.loan.close()
        if node >= 0:
            self.loan.enter_context(
                chain.on_loan([child for _, child in self.links[node].children], self.loader.device)
            )

    def start_afresh(self) -> None:
        """The survey has run loss() and the layers an unknown number of times, and any of them may keep count."""
        recipe, device = self.loader.recipe, self.loader.device
        names = [[name for name, _ in link.children] for link in self.links]
        for link in self.links:
            link.children = []
        open_loaders.pop().close()
        self.end, self.modes = None, []
        del self.workload, self.loader, self.model, self.model_changes, self.validation
        gc.collect()
        self.build(recipe, device)
        for link, own in zip(self.links, names):
            link.children = [(name, self.model._modules[name]) for name in own]
        self.take_logged()

    def keep(self, held: list[bool], last_stage_from: int) -> None:
        self.start_afresh()
        self.held, self.last_stage_from, device = held, last_stage_from, self.loader.device
        own = [link for link, holds in zip(self.links, held) if holds]
        early = [link for link, holds in zip(self.links[:last_stage_from], held) if holds]
        self.has_early_stage = bool(early) or held[0]
        self.own_names = {name for link in own for name, *_ in link.tensors}
        self.other_children = set(self.model._modules) - {n for link in own for n, _ in link.children}
        for name, tensor in [*self.model.named_parameters(), *self.model.named_buffers()]:
            stays = name in self.own_names or self.is_own(name) or "." not in name
            tensor.data = tensor.data.to(device) if stays else hollow(tensor, device)
        self.prepare()
        early_names = {name for link in early for name, *_ in link.tensors}
        parameters = self.model_changes.parameters.items()
        self.foreign = [one for name, one in parameters if name not in self.own_names]
        self.early = [one for name, one in parameters if name in early_names]
        self.late = [one for name, one in parameters if name in self.own_names - early_names]
        self.early_modules = modules_of(early) if held[-1] else []
        self.late_modules = [self.model, *modules_of(self.links[last_stage_from:])] if held[-1] else []

    def is_own(self, name: str) -> bool:
        """What belongs to no child is there for loss(), which both ends run."""
        first, dot, _ = name.partition(".")
        return first not in self.other_children if dot else self.held[0] or self.held[-1]

    def parameters(self) -> list[tuple[str, Any]]:
        return [(name, tensor) for name, tensor in super().parameters() if name in self.own_names]

    def restore(
        self, ranks: list[tuple[memoryview, dict[str, Any]]], samples: list[float], step: int, place: int
    ) -> None:
        super().restore(ranks, samples, step, place)
        hooks = self.model_changes.hooks_before_resume
        self.model_changes.hooks_before_resume = {name: hooks[name] for name in hooks.keys() & self.own_names}

    def state(self) -> dict[str, Any]:
        return {name: tensor for name, tensor in self.whole_state().items() if self.is_own(name)}

    def reach_step(self, step: int) -> None:
        super().reach_step(step)
        self.early_workload, self.buffer_copies = None, {}

    def survey_loss(self) -> Any:
        with contextlib.redirect_stdout(io.StringIO()):
            return self.workload.loss(self.model, cloned(self.batch))

    def load(self, current: Pass) -> Any:
        """All stages load the batch and run loss() on it, and must draw the same numbers in both."""
        purpose, first, samples, key = current
        seed_everything(key)
        if purpose == EVALUATION:
            self.loader.order("validation", list(range(first, first + samples)), 0)
        return self.loader.take("train" if purpose == TRAINING else "validation")[0]

    def begin_pass(self, current: Pass) -> None:
        """Runs the workload's code up to its call of the model, for this rank's stages before the last."""
        purpose, first, _, key = current
        if not (self.has_early_stage and self.is_chain):
            return
        batch, workload = self.load(current), self.workload
        if self.held[-1]:
            # This rank runs that code again for the last stage. It must find its batch and its counts unchanged then.
            self.batches[first] = cloned(batch)
            self.early_workload = workload = self.early_workload or copy.copy(self.workload)
        use = workload.evaluate if purpose == EVALUATION and self.validation.has_evaluate else workload.loss
        logged = dict(self.logged)
        seed_everything(key + 1)
        with unchangeable(self.foreign + self.late), buffers_copied(self.late_modules, self.buffer_copies):
            given = chain.input_of(self.model, lambda: use(self.model, batch))
        self.logged = logged
        self.given = on_device(given, self.loader.device) if self.held[0] else None
        if purpose == TRAINING:
            self.witness.note_early_stage(given if self.held[0] else None, self.model_changes.flags())

    @contextlib.contextmanager
    def early_stages_guarded(self) -> Iterator[None]:
        """begin_pass() has already run the code before the model's call for them."""
        with unchangeable(self.early), buffers_copied(self.early_modules, self.buffer_copies):
            yield

    def take_input(self, current: Pass) -> Any:
        if current[0] == SURVEY and self.is_chain:
            self.given = on_device(chain.input_of(self.model, self.survey_loss), self.loader.device)
        self.end, self.given = self.given, None
        return self.token

    def take_witness(self) -> Any:
        return self.witness.take(self.model_changes.flags(), self.held[-1])

    def check_witnesses(self, sums: Any) -> None:
        self.model_changes.set_flags(self.witness.check(sums, list(self.model_changes.parameters)))

    def drop_orders(self) -> None:
        """Also after a step that broke off."""
        super().drop_orders()
        self.witness, self.deferred = Witness(self.loader.device), []

    def is_trainable_before(self, node: int) -> bool:
        parameters = self.model_changes.parameters
        names = (name for link in self.links[:node] for name, *_ in link.tensors)
        return any(name in parameters and parameters[name].requires_grad for name in names)

    def run(self, node: int, value: Any, key: int) -> Any:
        if not self.is_chain:
            return self.token
        if node > 0 and not self.deferred:
            self.end = value
        if self.held and node >= self.last_stage_from:
            self.deferred.append((node, key))
            return self.token
        self.end = self.run_link(node, key, self.end)
        if node == len(self.links) - 1:
            return self.token
        result, self.end = self.end, None
        return result

    def run_link(self, node: int, key: int, value: Any) -> Any:
        if node > 0 and value.is_leaf:
            # A child may work in place, which autograd forbids on a leaf. Frozen stages need no gradient.
            value = value.clone() if self.is_trainable_before(node) else value.detach().clone()
        seed_everything(key)
        return self.links[node](value)

    def score(self, current: Pass) -> tuple[Any, Any, dict[str, Any]]:
        purpose, first, samples, key = current
        value, self.end = self.end, None
        if purpose == SURVEY:
            use = self.survey_loss
            return self.weighed(chain.answering(self.model, lambda _: value, use) if self.is_chain else use())
        batch = self.batches.pop(first) if first in self.batches else self.load(current)
        deferred, self.deferred = self.deferred, []

        def run_layers(given: Any) -> Any:
            if purpose == TRAINING:
                self.witness.note_last_stage(given, self.model_changes.flags())
            output = value
            for node, own_key in deferred:
                output = self.run_link(node, own_key, output)
            seed_everything(key + 2)
            return output

        seed_everything(key + 1)
        call: Callable[[Callable[[], Any]], Any] = call_directly
        if self.is_chain:
            call = LastStage(self.model, run_layers, self.foreign, self.early_stages_guarded, self.loader.device).call
        if purpose == EVALUATION:
            self.validation.add_batch(batch, samples, call)
            return self.token, None, {}
        return self.weighed(call(lambda: self.workload.loss(self.model, batch)))

    def run_backward(self, outputs: list[Any], gradients: list[Any]) -> None:
        self.backward_passes += 1
        torch.autograd.backward(outputs, [seed.to(output.device) for output, seed in zip(outputs, gradients)])
        if self.held and not self.held[-1]:
            self.take_logged()

    def set_evaluating(self, evaluating: bool) -> None:
        self.batches.clear()
        self.early_workload, self.buffer_copies = None, {}
        if evaluating:
            self.modes = [(module, module.training) for module in self.model.modules()]
        for module, training in self.modes:
            module.training = training and not evaluating

    def saved(self, with_optimizer: bool, with_workload: bool = True) -> dict[str, Any]:
        saved = self.own_part(super().saved(with_optimizer, with_workload))
        saved["extra_state"] = {name: value for name, value in saved["extra_state"].items() if self.is_own(name)}
        return {**saved, "scores": self.held[-1]}

    def save(self, with_optimizer: bool, lenient: bool) -> tuple[bytes, dict[str, Any]]:
        """A checkpoint keeps the workload's own state from the last stage alone."""
        if self.held[-1]:
            return super().save(with_optimizer, lenient)
        return saved_state.split(self.saved(with_optimizer, with_workload=False), self.rank)

    def own_part(self, saved: dict[str, Any]) -> dict[str, Any]:
        """Every rank's optimiser numbers the whole model's parameters, so the parts' states fit together."""
        if self.optimizer and "optimizer" in saved:
            names = [name for group in self.optimizer.saved_names(saved["optimizer"]) for name in group]
            state = saved["optimizer"]["optimizer"]
            own = {number for number, name in enumerate(names) if name in self.own_names}
            state["state"] = {number: moments for number, moments in state["state"].items() if number in own}
        return saved

    def unpack(self, saved: memoryview) -> Any:
        return self.own_part(super().unpack(saved))

    def join(self, members: list[memoryview]) -> bytes:
        """The workload's own state is that of the rank which runs all of loss()."""
        parts = [Adapter.unpack(self, member) for member in members]
        whole = max(parts, key=lambda part: part.pop("scores"))
        for part in parts:
            whole["extra_state"].update(part["extra_state"])
            whole["model_changes"]["hooks"].update(part["model_changes"]["hooks"])
            if "optimizer" in part:
                whole["optimizer"]["optimizer"]["state"].update(part["optimizer"]["optimizer"]["state"])
        return saved_state.pickled(whole)
