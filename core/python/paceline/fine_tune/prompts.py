"""Chooses the prompts that the model answers at each validation, and gives each a name."""

from __future__ import annotations

from typing import Union

from paceline.fine_tune.causal_lm import CausalLm
from paceline.fine_tune.classification import Classification
from paceline.fine_tune.data import Data
from paceline.fine_tune.encoding import make_title

Task = Union[CausalLm, Classification]

DEFAULT_PROMPTS = 3
CANDIDATES = 24


def prompts_in_data(task: Task, data: Data) -> list[tuple[str, list[int]]]:
    """Of the first few records, it takes those with the shortest prompts, which are quick to answer and to read."""
    found = {}
    for record in (data.validation.records or data.train.records)[:CANDIDATES]:
        ids = task.prompt_in(*data.store.read(record.samples[0]), has_prompt=bool(record.title))
        found[record.title or make_title(data.pretrained.tokenizer.decode(ids, skip_special_tokens=True))] = ids
    return sorted(found.items(), key=lambda prompt: len(prompt[1]))[:DEFAULT_PROMPTS]


def choose_prompts(task: Task, data: Data, given: list[str]) -> dict[str, list[int]]:
    """Returns the tokens of each prompt by its name, which is the start of its text."""
    prompts = [(make_title(text), task.encode_prompt(text)) for text in dict.fromkeys(given) if text.strip()]
    named: dict[str, list[int]] = {}
    for number, (title, ids) in enumerate(prompts or prompts_in_data(task, data), 1):
        if ids:
            named[f"{title} ({number})" if title in named or not title else title] = ids
    return named
