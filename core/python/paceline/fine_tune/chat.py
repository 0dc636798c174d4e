"""Renders chats with the model's chat template, and finds the assistant's part of the text.

An answer is what the template adds to the prompt that the model would be given for it. So no template needs
{% generation %} marks. Some templates write a turn differently once another follows, for example without its reasoning.
Such a chat becomes several texts, so that each answer is trained after the very prompt that it would follow in use.
"""

from __future__ import annotations

import datetime
import functools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from paceline.common.failure import Failure, summarize_error
from paceline.fine_tune.fields import check_characters
from paceline.fine_tune.messages import ChatMessage
from paceline.fine_tune.pretrained import Pretrained
from paceline.fine_tune.records import Chat

# What a template gets as today's date, so that all hosts and every resume see the same tokens.
FIXED_DATE = datetime.datetime(2025, 1, 15, 12)
DATE_CODES = [*"aAbBcCdDeFGhHIjmMpRSTuUVwWxXyYzZ", "-d", "-m", "-H", "-I"]
PROBE_ANSWER = "The answer ends here"


@dataclass
class MarkedText:
    text: str
    spans: list[tuple[int, int]]  # The ranges of characters that are trained, in order.


class RenderedChat(NamedTuple):
    texts: list[MarkedText]
    loses_content: bool  # The template has left out a part of an answer.


@functools.lru_cache(maxsize=None)
def with_fixed_date(template: str) -> str:
    """Hides transformers' strftime_now behind a macro, since a template can't be passed a function."""
    if "strftime_now" not in template:
        return template
    filters = "".join(f' | replace("%{code}", {json.dumps(FIXED_DATE.strftime("%" + code))})' for code in DATE_CODES)
    return "{% macro strftime_now(format) %}{{ format" + filters + " }}{% endmacro %}\n" + template


def common_length(first: Sequence[Any], second: Sequence[Any]) -> int:
    """Returns the length of the start that both have."""
    differences = (index for index, (one, other) in enumerate(zip(first, second)) if one != other)
    return next(differences, min(len(first), len(second)))


def shows_whole_answer(turn: str, message: ChatMessage) -> bool:
    """Whether the turn has the message's text, apart from whitespace, and the name of each tool that it calls."""
    functions = [call.get("function", call) for call in message.get("tool_calls", ()) if isinstance(call, dict)]
    parts = [message["content"], *(str(item.get("name", "")) for item in functions if isinstance(item, dict))]
    return all(part in turn or "".join(part.split()) in "".join(turn.split()) for part in parts)


class ChatTemplate:
    def __init__(self, pretrained: Pretrained) -> None:
        self.tokenizer = pretrained.tokenizer
        if not self.tokenizer.chat_template:
            text = (
                "%1 has no chat template, which these records need. Choose its instruction-tuned version, set "
                "workload.fine_tune.chat_template, or give the records as prompt and completion texts."
            )
            raise Failure("no_chat_template", text, pretrained.name)
        own_end = self.find_end_of_turn()
        self.lacks_end_of_turn = own_end is None  # The EOS token is then added to each answer.
        self.end_of_turn = own_end or pretrained.require_eos_token()

    def apply(self, messages: list[ChatMessage], tools: list[Any], as_prompt: bool) -> str:
        template = with_fixed_date(self.tokenizer.get_chat_template(tools=tools or None))
        options = {"tools": tools or None, "chat_template": template, "add_generation_prompt": as_prompt}
        return str(self.tokenizer.apply_chat_template(messages, tokenize=False, **options))

    def text_after_answer(self, messages: list[ChatMessage], as_prompt: bool) -> str:
        try:
            _, answer, rest = self.apply(messages, [], as_prompt).rpartition(PROBE_ANSWER)
        except Exception as error:
            text = "The chat template fails on a plain chat: %1. Set workload.fine_tune.chat_template."
            raise Failure("bad_chat_template", text, summarize_error(str(error))) from error
        if not answer:
            text = "The chat template doesn't write the assistant's answer. Set workload.fine_tune.chat_template."
            raise Failure("bad_chat_template", text)
        return rest

    def find_end_of_turn(self) -> str | None:
        """Returns the last of the tokeniser's added tokens that follows an answer whether or not the chat goes on."""
        question = {"role": "user", "content": "Hello"}
        messages = [question, {"role": "assistant", "content": PROBE_ANSWER}]
        ending = self.text_after_answer(messages, as_prompt=False)
        added = [token.content for token in self.tokenizer.added_tokens_decoder.values() if token.content.strip()]
        present = sorted((token for token in added if token in ending), key=lambda t: (ending.index(t), -len(t)))
        # An ending that is the same with and without a prompt for the next answer may have that prompt in it.
        if len(present) > 1 and ending != self.text_after_answer(messages, as_prompt=True):
            lasting = ending[: common_length(ending, self.text_after_answer([*messages, question], as_prompt=True))]
            return str(max(present, key=lasting.rfind))
        return str(present[0]) if present else None

    def prompt_for(self, question: str) -> str:
        return self.apply([{"role": "user", "content": question}], [], as_prompt=True)

    def render_start(self, chat: Chat, count: int, as_prompt: bool = False) -> str:
        """Renders the chat's first `count` messages."""
        try:
            return self.apply(chat.messages[:count], chat.tools, as_prompt)
        except Exception as error:
            text = "%1: the chat template fails on this record: %2. Correct the record, or use another chat_template."
            raise Failure("bad_record", text, chat.place, summarize_error(str(error))) from error

    def render_through_answer(self, chat: Chat, index: int) -> tuple[str, int]:
        """Returns the text that ends with the answer at `index`, and where that answer begins."""
        prompt = self.render_start(chat, index, as_prompt=True)
        text = self.render_start(chat, index + 1)
        if text.startswith(prompt):
            return text, len(prompt)
        history_end = common_length(prompt, self.render_start(chat, index))
        start = common_length(prompt, text)
        if start >= history_end:
            # The prompt ends with an opening that this answer doesn't have, such as that of a block of reasoning.
            content = chat.messages[index]["content"].strip()
            content_start = text.rfind(content, history_end) if content else -1
            return text, content_start if 0 <= content_start < start else start
        # The earlier turns have changed, as when a template puts the system message into the last turn if that is the
        # user's. The answer is then what follows the prompt's last turn, provided that this turn has stayed the same.
        _, question, closing = prompt.rpartition(chat.messages[index - 1]["content"].strip() or prompt)
        if question and closing.strip() and question + closing in text:
            return prompt + text.rpartition(question + closing)[2], len(prompt)
        message = (
            "%1: the chat template rewrites the turn before an answer once that answer follows, so there is no telling "
            "where the answer begins. Set workload.fine_tune.chat_template."
        )
        raise Failure("bad_record", message, chat.place)

    def end_after_answer(self, text: str, start: int) -> str:
        """Cuts the text after the end-of-turn token and the whitespace behind it, which TRL trains too."""
        if self.lacks_end_of_turn:
            return text + self.end_of_turn
        token_start = text.rfind(self.end_of_turn, start)
        if token_start < 0:  # A tool call may end with a token of its own.
            return text
        rest = text[token_start + len(self.end_of_turn) :]
        return text[: len(text) - len(rest.lstrip())]

    def render(self, chat: Chat) -> RenderedChat:
        texts: list[MarkedText] = []
        loses_content = False
        for index in chat.answers:
            text, start = self.render_through_answer(chat, index)
            text = self.end_after_answer(text, start)
            loses_content = loses_content or not shows_whole_answer(text, chat.messages[index])
            earlier_spans = texts.pop().spans if texts and text.startswith(texts[-1].text) else []
            texts.append(MarkedText(text, [*earlier_spans, (start, len(text))]))
        for marked in texts:
            check_characters(chat.place, marked.text)
        return RenderedChat(texts, loses_content)
