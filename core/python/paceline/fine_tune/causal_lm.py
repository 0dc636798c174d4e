"""The batches, the loss and the answers of a causal language model."""

from __future__ import annotations

from typing import Any

import numpy as np

from paceline.fine_tune.data import Data
from paceline.fine_tune.model import base_of
from paceline.fine_tune.padding import pad
from paceline.fine_tune.pretrained import Pretrained
from paceline.fine_tune.samples import IGNORED

TOKENS_OF_TEXT_PROMPT = 16


def stop_ids(model: Any, pretrained: Pretrained, end_of_turn: str | None) -> list[int]:
    """Returns the tokens that end an answer: the model's own first."""
    own = base_of(model).generation_config.eos_token_id
    ids = list(own) if isinstance(own, (list, tuple)) else [own]
    ids.append(pretrained.tokenizer.eos_token_id)
    if end_of_turn:
        ids.append(pretrained.tokenizer.convert_tokens_to_ids(end_of_turn))
    return [token for token in dict.fromkeys(ids) if token is not None]


class CausalLm:
    def __init__(self, pretrained: Pretrained, data: Data) -> None:
        self.pretrained = pretrained
        self.tokenizer = pretrained.tokenizer
        self.template = data.encoder.template if data.is_chat else None

    def collate(self, samples: list[dict[str, Any]]) -> dict[str, Any]:
        """The positions are found here, as finding them on a GPU would make the host wait for it."""
        input_ids, _ = pad([sample["input_ids"] for sample in samples], 0)
        labels, _ = pad([sample["labels"] for sample in samples], IGNORED)
        next_tokens = labels.roll(-1, 1).flatten()  # A sample's first token is never trained.
        positions = (next_tokens != IGNORED).nonzero().flatten()
        return {"input_ids": input_ids, "positions": positions, "targets": next_tokens[positions]}

    def loss(self, model: Any, batch: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        loss, accuracy = model.token_loss.compute(model, batch["input_ids"], batch["positions"], batch["targets"])
        return loss, {"weight": len(batch["targets"]), "token_accuracy": accuracy}

    def evaluate(self, model: Any, batch: dict[str, Any]) -> dict[str, Any]:
        loss, metrics = self.loss(model, batch)
        return {"loss": loss, **metrics}

    def evaluate_split(self, outputs: dict[str, Any]) -> dict[str, Any]:
        return {}

    def encode_prompt(self, prompt: str) -> list[int]:
        if self.template:
            return list(self.tokenizer(self.template.prompt_for(prompt), add_special_tokens=False)["input_ids"])
        ids = list(self.tokenizer(prompt)["input_ids"])
        return ids[:-1] if len(ids) > 1 and ids[-1] == self.tokenizer.eos_token_id else ids

    def prompt_in(self, ids: Any, is_trained: Any, has_prompt: bool) -> list[int]:
        """Returns a sample's tokens before its first answer. Of plain text, it returns the first few."""
        count = int(np.argmax(is_trained)) if has_prompt else min(TOKENS_OF_TEXT_PROMPT, len(ids) // 2)
        return list(ids[:count].tolist())

    def answer(self, model: Any, prompts: list[list[int]], max_new_tokens: int) -> list[str]:
        """Continues all prompts greedily, in one batch. A prompt that leaves no room loses its start."""
        max_new_tokens = min(max_new_tokens, self.pretrained.context_length // 2)
        room = self.pretrained.context_length - max_new_tokens
        stops = stop_ids(model, self.pretrained, self.template.end_of_turn if self.template else None)
        input_ids, mask = pad([prompt[-room:] for prompt in prompts], stops[0], on_left=True)
        device = next(model.parameters()).device
        output = model.generate(
            input_ids=input_ids.to(device),
            attention_mask=mask.to(device),
            max_new_tokens=max_new_tokens,
            do_sample=False,
            num_beams=1,
            repetition_penalty=1.0,
            eos_token_id=stops,
            pad_token_id=stops[0],
            use_cache=True,
        )
        answers = []
        for ids in output[:, input_ids.shape[1] :].tolist():
            end = next((index for index, token in enumerate(ids) if token in stops), len(ids))
            answers.append(self.tokenizer.decode(ids[:end]) + ("…" if end == len(ids) else ""))
        return answers
