"""Fine-tunes the top blocks of a Hugging Face language model on the paragraphs of the text files in PACELINE_DATA."""

import os
from pathlib import Path
from typing import Any

from torch import Tensor, nn
from transformers import AutoModelForCausalLM, AutoTokenizer

IGNORED = -100  # The loss skips positions with this label.
MIN_PARAGRAPH_LENGTH = 81


class Workload:
    """run.yaml names this class as its workload_factory, and passes it its workload_config."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.tokenizer = AutoTokenizer.from_pretrained(config["model"])
        self.tokenizer.pad_token = self.tokenizer.eos_token

    def model(self) -> nn.Module:
        """Freezes everything but the last few transformer blocks."""
        model = AutoModelForCausalLM.from_pretrained(self.config["model"]).requires_grad_(False)
        model.transformer.h[-self.config["trained_blocks"] :].requires_grad_(True)
        return model

    def dataset(self, split: str) -> list[str]:
        """Every tenth paragraph is for validation. Duplicates are dropped, so that none is in both splits."""
        files = [path for path in sorted(Path(os.environ["PACELINE_DATA"]).iterdir()) if not path.is_symlink()]
        paragraphs = (" ".join(part.split()) for path in files for part in path.read_text().split("\n\n"))
        distinct = list(dict.fromkeys(paragraph for paragraph in paragraphs if len(paragraph) >= MIN_PARAGRAPH_LENGTH))
        if split == "validation":
            return distinct[::10]
        return [paragraph for index, paragraph in enumerate(distinct) if index % 10 != 0]

    def collate(self, samples: list[str]) -> Any:
        batch = self.tokenizer(
            samples, padding=True, truncation=True, max_length=self.config["tokens"], return_tensors="pt"
        )
        batch["labels"] = batch["input_ids"].masked_fill(batch["attention_mask"] == 0, IGNORED)
        return batch

    def loss(self, model: nn.Module, batch: Any) -> tuple[Tensor, dict[str, Tensor]]:
        # The loss is a mean over tokens. "weight" makes Paceline weight each batch by its tokens, not its paragraphs.
        predicted_tokens = (batch["labels"][:, 1:] != IGNORED).sum()
        return model(**batch).loss, {"weight": predicted_tokens}
