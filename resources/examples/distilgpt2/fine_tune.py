"""Fine-tunes the top blocks of a Hugging Face language model on the paragraphs of the text files in PACELINE_DATA."""

import os
from pathlib import Path
from typing import Any

from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoTokenizer

IGNORED = -100


class Workload:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.tokenizer = AutoTokenizer.from_pretrained(config["model"])
        self.tokenizer.pad_token = self.tokenizer.eos_token

    def model(self) -> nn.Module:
        model = AutoModelForCausalLM.from_pretrained(self.config["model"]).requires_grad_(False)
        model.transformer.h[-self.config["trained_blocks"] :].requires_grad_(True)
        return model

    def dataset(self, split: str) -> list[str]:
        files = [path for path in sorted(Path(os.environ["PACELINE_DATA"]).iterdir()) if not path.is_symlink()]
        paragraphs = (" ".join(part.split()) for path in files for part in path.read_text().split("\n\n"))
        distinct = dict.fromkeys(paragraph for paragraph in paragraphs if len(paragraph) > 80)
        return [text for index, text in enumerate(distinct) if (index % 10 == 0) == (split == "validation")]

    def collate(self, samples: list[str]) -> Any:
        batch = self.tokenizer(
            samples, padding=True, truncation=True, max_length=self.config["tokens"], return_tensors="pt"
        )
        batch["labels"] = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, IGNORED)
        return batch

    def loss(self, model: nn.Module, batch: Any) -> tuple[Tensor, dict[str, Tensor]]:
        # The loss is a mean over tokens, so batches count by their tokens and not by their paragraphs.
        return model(**batch).loss, {"weight": (batch["labels"][:, 1:] != IGNORED).sum()}
