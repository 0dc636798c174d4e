"""The adapter of a rank that runs a part of the model: the Python side of core/engine/divisible.h."""

from __future__ import annotations

import contextlib
import gc
import io
import random
import sys
from typing import Any, Tuple

import torch

from paceline.failure import Failure
from paceline.workload import chain, saved_state
from paceline.workload.adapter import Adapter, open_loaders
from paceline.workload.batches import cloned, collated, on_device

Pass = Tuple[int, int, int, int]  # Its purpose, first sample, count of samples, and key.
TRAINING, EVALUATION, SURVEY = range(3)


def reseed(key: int) -> None:
    """The first and the last stage each load the batch and run loss(), and must draw the same numbers in both."""
    torch.default_generator.manual_seed(key)
    random.seed(key)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(key % 2**32)


def hollow(tensor: Any, device: Any) -> Any:
    """The same shape, for the schema and for optimisers that group by it, with one value in memory. It is NaN, so that
    reading it doesn't go unnoticed."""
    value = torch.nan if tensor.is_floating_point() else 0
    return torch.full((), value, dtype=tensor.dtype, device=device).expand(tensor.shape)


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
        self.witnesses = torch.zeros(2, device=self.loader.device)

    def first_samples(self, split: str, samples: int) -> Any:
        data = self.loader.datasets[split]
        reseed(self.loader.recipe.seed)
        return on_device(collated(self.workload, data, [n % len(data) for n in range(samples)]), self.loader.device)

    def outline(self, samples: int) -> list[chain.Link]:
        self.batch, device = self.first_samples("train", samples), self.loader.device
        # What belongs to no child is there for loss(), which finds its batch on the device.
        for tensor in [*self.model.parameters(recurse=False), *self.model.buffers(recurse=False)]:
            tensor.data = tensor.data.to(device)
        try:
            self.links = chain.trace(self.model, lambda: self.use(self.batch, SURVEY), samples, device)
            if self.sizes()[1] and self.training["eval_every"]:
                batch = self.first_samples("validation", samples)
                self.set_evaluating(True)
                chain.rehearse(self.model, lambda: self.evaluate_batch(cloned(batch)), device)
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
        del self.workload, self.loader, self.model
        gc.collect()
        self.build(recipe, device)
        for link, own in zip(self.links, names):
            link.children = [(name, self.model._modules[name]) for name in own]
        self.take_logged()

    def keep(self, held: list[bool]) -> None:
        self.start_afresh()
        self.held, device = held, self.loader.device
        own = [link for link, holds in zip(self.links, held) if holds]
        self.own_names = {name for link in own for name, *_ in link.tensors}
        self.other_children = set(self.model._modules) - {n for link in own for n, _ in link.children}
        for name, tensor in [*self.model.named_parameters(), *self.model.named_buffers()]:
            stays = name in self.own_names or self.is_own(name)
            tensor.data = tensor.data.to(device) if stays else hollow(tensor, device)
        self.prepare()

    def is_own(self, name: str) -> bool:
        """What belongs to no child is there for loss(), which both ends run."""
        first, dot, _ = name.partition(".")
        return first not in self.other_children if dot else self.held[0] or self.held[-1]

    def parameters(self) -> list[tuple[str, Any]]:
        return [(name, tensor) for name, tensor in super().parameters() if name in self.own_names]

    def state(self) -> dict[str, Any]:
        return {name: tensor for name, tensor in self.whole_state().items() if self.is_own(name)}

    def order(self, samples: list[int], pieces: list[int], epoch: int) -> None:
        if self.held[0] or self.held[-1]:
            super().order(samples, pieces, epoch)

    def use(self, batch: Any, purpose: int) -> Any:
        if purpose == SURVEY:
            with contextlib.redirect_stdout(io.StringIO()):
                return self.workload.loss(self.model, cloned(batch))
        return self.evaluate_batch(batch) if purpose == EVALUATION else self.workload.loss(self.model, batch)

    def load(self, current: Pass) -> Any:
        purpose, first, samples, key = current
        if purpose == SURVEY:
            return self.batch
        reseed(key)
        if purpose == EVALUATION:
            self.loader.order("validation", list(range(first, first + samples)), 0)
        return self.loader.take("train" if purpose == TRAINING else "validation")[0]

    def take_input(self, current: Pass) -> Any:
        purpose, first, _, key = current
        batch = self.load(current)
        if purpose != SURVEY and self.held[-1]:
            # A copy, since loss() may change its batch before it calls the model.
            self.batches[first] = cloned(batch)
        if self.is_chain:
            reseed(key + 1)
            logged = dict(self.logged)
            given = chain.input_of(self.model, lambda: self.use(batch, purpose))
            self.end = on_device(given, self.loader.device)
            self.note_witness(0, purpose, chain.witness_of(given))
            self.logged = logged
        return self.token

    def note_witness(self, end: int, purpose: int, witness: Any) -> None:
        if purpose == TRAINING:
            self.witnesses[end] += witness

    def take_witness(self) -> Any:
        witnesses, self.witnesses = self.witnesses, torch.zeros(2, device=self.loader.device)
        return witnesses

    def drop_orders(self) -> None:
        """Also after a step that broke off."""
        super().drop_orders()
        self.take_witness()

    def run(self, node: int, value: Any, key: int) -> Any:
        if not self.is_chain:
            return self.token
        reseed(key)
        # A child may work in place, which autograd forbids on a leaf.
        given = self.end if node == 0 else value.clone() if value.is_leaf else value
        self.end = self.links[node](given)
        if node == len(self.links) - 1:
            return self.token
        result, self.end = self.end, None
        return result

    def score(self, current: Pass) -> tuple[Any, Any, dict[str, Any]]:
        purpose, first, samples, key = current
        batch = self.batches.pop(first) if purpose != SURVEY and self.held[0] else self.load(current)
        output, self.end = self.end, None
        reseed(key + 1)
        if self.is_chain:
            result, witness = chain.given_output(self.model, output, lambda: self.use(batch, purpose))
            self.note_witness(1, purpose, witness)
        else:
            result = self.use(batch, purpose)
        return (
            (self.token, *self.validation_metrics(result, samples)) if purpose == EVALUATION else self.weighed(result)
        )

    def run_backward(self, outputs: list[Any], gradients: list[Any]) -> None:
        self.backward_passes += 1
        torch.autograd.backward(outputs, [seed.to(output.device) for output, seed in zip(outputs, gradients)])
        if self.held and not self.held[-1]:
            self.take_logged()

    def set_evaluating(self, evaluating: bool) -> None:
        self.batches.clear()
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
            own = {id(tensor) for _, tensor in self.parameters()}
            numbered = [id(tensor) for group in self.optimizer.optimizer.param_groups for tensor in group["params"]]
            state = saved["optimizer"]["optimizer"]
            state["state"] = {number: value for number, value in state["state"].items() if numbered[number] in own}
        return saved

    def unpack(self, saved: memoryview) -> Any:
        return self.own_part(super().unpack(saved))

    def join(self, members: list[memoryview]) -> bytes:
        """The workload's own state is that of the rank which runs all of loss()."""
        parts = [Adapter.unpack(self, member) for member in members]
        whole = max(parts, key=lambda part: part.pop("scores"))
        for part in parts:
            whole["extra_state"].update(part["extra_state"])
            if "optimizer" in part:
                whole["optimizer"]["optimizer"]["state"].update(part["optimizer"]["optimizer"]["state"])
        return saved_state.pickled(whole)
