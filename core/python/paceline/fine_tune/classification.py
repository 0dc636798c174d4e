"""The batches, the loss and the metrics of a text classifier."""

from __future__ import annotations

from typing import Any

import torch

from paceline.fine_tune.data import Data
from paceline.fine_tune.padding import pad
from paceline.fine_tune.pretrained import Pretrained


def macro_f1(predicted: Any, labels: Any, class_count: int) -> Any:
    """Returns the mean F1 of the classes that occur among the labels or the predictions, as scikit-learn does."""
    hits = torch.bincount(labels[predicted == labels], minlength=class_count)
    totals = torch.bincount(labels, minlength=class_count) + torch.bincount(predicted, minlength=class_count)
    return (2 * hits / totals)[totals > 0].mean()


class Classification:
    def __init__(self, pretrained: Pretrained, data: Data) -> None:
        self.pretrained = pretrained
        self.classes = data.classes
        self.pad_id = pretrained.provide_pad_token()
        self.pads_on_left = getattr(pretrained.config, "summary_type", None) == "last"  # XLNet reads the last position.
        self.options = {"use_cache": False} if getattr(pretrained.config, "use_cache", False) else {}

    def collate(self, samples: list[dict[str, Any]]) -> dict[str, Any]:
        input_ids, mask = pad([sample["input_ids"] for sample in samples], self.pad_id, self.pads_on_left)
        labels = torch.tensor([sample["labels"] for sample in samples])
        return {"input_ids": input_ids, "attention_mask": mask, "labels": labels}

    def logits(self, model: Any, input_ids: Any, mask: Any) -> Any:
        return model(input_ids=input_ids, attention_mask=mask, **self.options).logits.float()

    def score(self, model: Any, batch: dict[str, Any]) -> tuple[Any, Any, Any]:
        """Returns the loss, the accuracy and the predicted classes."""
        logits = self.logits(model, batch["input_ids"], batch["attention_mask"])
        predicted = logits.detach().argmax(-1)
        accuracy = (predicted == batch["labels"]).float().mean()
        return torch.nn.functional.cross_entropy(logits, batch["labels"]), accuracy, predicted

    def loss(self, model: Any, batch: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        loss, accuracy, _ = self.score(model, batch)
        return loss, {"accuracy": accuracy}

    def evaluate(self, model: Any, batch: dict[str, Any]) -> dict[str, Any]:
        loss, accuracy, predicted = self.score(model, batch)
        return {"loss": loss, "accuracy": accuracy, "predicted": predicted, "labels": batch["labels"]}

    def evaluate_split(self, outputs: dict[str, Any]) -> dict[str, Any]:
        return {"macro_f1": macro_f1(outputs["predicted"], outputs["labels"], len(self.classes))}

    def encode_prompt(self, prompt: str) -> list[int]:
        options = {"truncation": True, "max_length": self.pretrained.max_length}
        return list(self.pretrained.tokenizer(prompt, **options)["input_ids"])

    def prompt_in(self, ids: Any, is_trained: Any, has_prompt: bool) -> list[int]:
        return list(ids.tolist())

    def answer(self, model: Any, prompts: list[list[int]], max_new_tokens: int) -> list[str]:
        """Returns the class of each prompt, with its probability."""
        device = next(model.parameters()).device
        input_ids, mask = pad(prompts, self.pad_id, self.pads_on_left)
        best = self.logits(model, input_ids.to(device), mask.to(device)).softmax(-1).max(-1)
        return [f"{self.classes[index]} ({p:.0%})" for p, index in zip(best.values.tolist(), best.indices.tolist())]
