"""Tokenises records, and marks the tokens that the loss counts."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paceline.fine_tune.chat import ChatTemplate, MarkedText, common_length
from paceline.fine_tune.pretrained import Pretrained
from paceline.fine_tune.records import Chat, Completion, LabelledText, Record

MAX_TITLE_LENGTH = 80


@dataclass
class Tokens:
    """One sequence, before any of it is cut off. The arrays have a value for each token."""

    ids: Any
    is_trained: Any
    is_kept: Any


@dataclass
class EncodedRecord:
    place: str
    title: str  # The start of its first prompt, which names the model's answers to it.
    sequences: list[Tokens] = field(default_factory=list)  # Only a chat can have several.
    label: str | None = None
    loses_content: bool = False


def make_title(prompt: str) -> str:
    title = " ".join(prompt[: 4 * MAX_TITLE_LENGTH].split())
    return title if len(title) <= MAX_TITLE_LENGTH else title[: MAX_TITLE_LENGTH - 1] + "…"


class Encoder:
    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained = pretrained
        self.tokenizer = pretrained.tokenizer

    @functools.cached_property
    def template(self) -> ChatTemplate:
        return ChatTemplate(self.pretrained)

    def encode(self, records: list[Record]) -> list[EncodedRecord]:
        """The records are of one kind. The tokeniser works through them on all cores."""
        same_kind: Any = records
        if isinstance(records[0], Chat):
            return self.encode_chats(same_kind)
        if isinstance(records[0], Completion):
            return self.encode_completions(same_kind)
        return self.encode_labelled_texts(same_kind)

    def encode_chats(self, chats: list[Chat]) -> list[EncodedRecord]:
        rendered = [self.template.render(chat) for chat in chats]
        marked = iter(self.tokenize([text for item in rendered for text in item.texts], add_special_tokens=False))
        encoded = []
        for chat, item in zip(chats, rendered):
            title = make_title(chat.messages[chat.answers[0] - 1]["content"])
            sequences = [self.cut(*next(marked)) for _ in item.texts]
            encoded.append(EncodedRecord(chat.place, title, sequences, loses_content=item.loses_content))
        return encoded

    def encode_completions(self, records: list[Completion]) -> list[EncodedRecord]:
        self.pretrained.require_eos_token()
        eos_id = self.tokenizer.eos_token_id
        joined = [(record.prompt + record.completion, len(record.prompt)) for record in records]
        texts = [MarkedText(text, [(start, len(text))]) for text, start in joined]
        encoded = []
        for record, (ids, is_trained) in zip(records, self.tokenize(texts, add_special_tokens=True)):
            first = 1 if ids[:2] == [self.tokenizer.bos_token_id] * 2 else 0  # The text has brought its own.
            ends = [] if ids[-1:] == [eos_id] else [eos_id]
            is_trained = np.append(is_trained, [True] * len(ends)).astype(bool)
            is_trained[-1] = True
            tokens = self.cut((ids + ends)[first:], is_trained[first:])
            encoded.append(EncodedRecord(record.place, make_title(record.prompt), [tokens]))
        return encoded

    def encode_labelled_texts(self, records: list[LabelledText]) -> list[EncodedRecord]:
        batch = self.tokenizer([record.text for record in records], return_special_tokens_mask=True)
        encoded = []
        for record, ids, is_special in zip(records, batch["input_ids"], batch["special_tokens_mask"]):
            # A long text loses its end, and keeps the tokens that the tokeniser puts around it.
            is_kept = np.array(is_special, bool)
            room = max(self.pretrained.max_length - int(is_kept.sum()), 0)
            is_kept[np.flatnonzero(~is_kept)[:room]] = True
            tokens = Tokens(np.array(ids, np.int32), np.zeros(len(ids), bool), is_kept)
            encoded.append(EncodedRecord(record.place, make_title(record.text), [tokens], record.label))
        return encoded

    def tokenize(self, texts: list[MarkedText], add_special_tokens: bool) -> list[tuple[list[int], Any]]:
        """Returns the ids of each text, and which of them are trained: those that have a character of a span."""
        has_offsets = self.tokenizer.is_fast
        options = {"add_special_tokens": add_special_tokens, "return_attention_mask": False}
        batch = self.tokenizer([marked.text for marked in texts], **options)
        results = []
        for index, (marked, ids) in enumerate(zip(texts, batch["input_ids"])):
            is_trained = np.zeros(len(ids), bool)
            if has_offsets:
                starts, ends = np.array(batch.encodings[index].offsets).reshape(-1, 2).T
                for start, end in marked.spans:
                    is_trained |= (ends > start) & (starts < end)
            else:
                for span in marked.spans:
                    prefixes = self.tokenizer([marked.text[:position] for position in span], **options)["input_ids"]
                    first, last = (common_length(prefix, ids) for prefix in prefixes)
                    is_trained[first:last] = True
            results.append((ids, is_trained))
        return results

    def cut(self, ids: list[int], is_trained: Any) -> Tokens:
        is_trained[:1] = False  # Nothing comes before the first token to predict it from.
        return Tokens(np.array(ids, np.int32), is_trained, np.arange(len(ids)) < self.pretrained.max_length)
