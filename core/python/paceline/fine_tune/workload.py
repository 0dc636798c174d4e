"""The Python workload that `workload.fine_tune` runs. docs/python-workloads.md explains its methods."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import Any

import torch

import paceline
from paceline.common.contract import FineTuneConfig
from paceline.fine_tune.causal_lm import CausalLm
from paceline.fine_tune.classification import Classification
from paceline.fine_tune.data import Data
from paceline.fine_tune.export import write_folder
from paceline.fine_tune.model import build_model, classes_in, frozen_dtype
from paceline.fine_tune.pretrained import Pretrained
from paceline.fine_tune.prompts import Task, choose_prompts
from paceline.fine_tune.samples import Samples
from paceline.rank.weights import load_exported_weights, load_state_dict
from paceline.rank.workload import notes


class FineTune:
    def __init__(self, config: FineTuneConfig) -> None:
        self.config = config
        self.pretrained = Pretrained(config)

    @classmethod
    def for_export(cls, config: FineTuneConfig, weights_path: str) -> tuple[FineTune, Any]:
        """Returns the workload, and its model with the weights of `export --as model`. It doesn't read the data."""
        workload = cls(config)
        model = build_model(config, workload.pretrained, classes_in(load_state_dict(weights_path)), notes=[])
        load_exported_weights(model, weights_path)
        return workload, model.eval()

    @functools.cached_property
    def data(self) -> Data:
        data = Data(self.config, self.pretrained)
        notes.pending.extend(data.notes())
        return data

    @functools.cached_property
    def task(self) -> Task:
        return (Classification if self.data.classes else CausalLm)(self.pretrained, self.data)

    @functools.cached_property
    def prompts(self) -> dict[str, list[int]]:
        return choose_prompts(self.task, self.data, self.config["settings"].get("prompts", []))

    def dataset(self, split: str) -> Samples | None:
        return self.data.train if split == "train" else self.data.validation or None

    def sample_lengths(self, dataset: Samples) -> list[int]:
        return dataset.lengths()

    def collate(self, samples: list[dict[str, Any]]) -> dict[str, Any]:
        return self.task.collate(samples)

    def model(self) -> Any:
        return build_model(self.config, self.pretrained, self.data.classes, notes.pending)

    def mixing_types(self, model: Any) -> Any:
        """Frozen weights of 16 bits meet trained ones of 32. That takes autocast, whatever the run's precision."""
        dtype = frozen_dtype(self.config)
        if dtype == torch.float32:
            return contextlib.nullcontext()
        device = next(model.parameters()).device.type
        return contextlib.nullcontext() if torch.is_autocast_enabled(device) else torch.autocast(device, dtype)

    def loss(self, model: Any, batch: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        with self.mixing_types(model):
            return self.task.loss(model, batch)

    def evaluate(self, model: Any, batch: dict[str, Any]) -> dict[str, Any]:
        with self.mixing_types(model):
            return self.task.evaluate(model, batch)

    def evaluate_split(self, outputs: dict[str, Any]) -> dict[str, Any]:
        return self.task.evaluate_split(outputs)

    def log_samples(self, model: Any) -> None:
        max_new_tokens = self.config["settings"]["max_new_tokens"]
        if not max_new_tokens or not self.prompts:
            return
        with self.mixing_types(model):
            answers = self.task.answer(model, list(self.prompts.values()), max_new_tokens)
        for name, answer in zip(self.prompts, answers):
            paceline.log_text(name, answer)

    def export(self, model: Any, folder: str | os.PathLike[str], merge: bool = False) -> None:
        write_folder(model, self.pretrained, os.fspath(folder), merge)
