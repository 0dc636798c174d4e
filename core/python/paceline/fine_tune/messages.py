"""Turns the turns of a record, in OpenAI's or ShareGPT's spelling, into the messages that chat templates take."""

from __future__ import annotations

import contextlib
import json
from typing import Any, Dict

from paceline.common.failure import Failure
from paceline.fine_tune.fields import as_list, as_text, is_blank, show

ChatMessage = Dict[str, Any]

MAX_MESSAGES = 1000
ROLES = {
    "system": "system",
    "developer": "developer",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "gpt": "assistant",
    "model": "assistant",
    "bot": "assistant",
    "function_call": "assistant",
    "tool": "tool",
    "function": "tool",
    "ipython": "tool",
    "observation": "tool",
}


def parse_messages(place: str, column: str, value: Any) -> list[ChatMessage]:
    turns = as_list(place, column, value)
    if len(turns) > MAX_MESSAGES:
        raise Failure(
            "bad_record", "%1 has more than %2 messages. Divide it into several records.", place, MAX_MESSAGES
        )
    return [parse_message(place, f"{column}[{index}]", turn) for index, turn in enumerate(turns)]


def parse_message(place: str, name: str, turn: Any) -> ChatMessage:
    """Other keys, such as a tool call's, stay as they are. Null ones go, since templates ask whether a key exists."""
    if not isinstance(turn, dict) or turn.get("role", turn.get("from")) is None:
        text = '%1: %2 must be a message with a role, but is %3. Write it as {"role": "user", "content": "Hi"}.'
        raise Failure("bad_record", text, place, name, show(turn))
    message = {key: value for key, value in turn.items() if value is not None}
    role = message.pop("role" if "role" in message else "from")
    spelling = str(role).strip().lower()
    if spelling not in ROLES:
        text = "%1: %2 has the unknown role %3. Use system, user, assistant or tool."
        raise Failure("bad_record", text, place, name, show(role))
    content = message.pop("content" if "content" in message else "value", None)
    if spelling == "function_call":
        message["tool_calls"] = parse_function_call(place, name, content)
        content = None
    if calls := as_list(place, f"{name}.tool_calls", message.pop("tool_calls", [])):
        message["tool_calls"] = [with_parsed_arguments(call) for call in calls]
        content = content or ""
    if content is None or (ROLES[spelling] == "assistant" and not calls and is_blank(content)):
        raise Failure("bad_record", "%1: %2 has no content. Fill it in, or remove the message.", place, name)
    return {"role": ROLES[spelling], "content": parse_content(place, f"{name}.content", content), **message}


def parse_content(place: str, name: str, content: Any) -> str:
    """The content is a text, or a list of parts of which each is a text."""
    if not isinstance(content, list):
        return as_text(place, name, content)
    if not all(isinstance(part, dict) and part.get("type") == "text" for part in content):
        raise Failure("bad_record", "%1: %2 has a part that is no text. Only text can be trained.", place, name)
    return "".join(as_text(place, name, part.get("text")) for part in content)


def parse_function_call(place: str, name: str, content: Any) -> list[Any]:
    """ShareGPT writes a call, or a list of calls, as JSON in the turn's text."""
    written = as_text(place, name, content).strip()
    functions = as_list(place, name, written if written.startswith("[") else f"[{written}]")
    return [{"type": "function", "function": function} for function in functions]


def with_parsed_arguments(call: Any) -> Any:
    """OpenAI's files hold a call's arguments as a JSON text, which a chat template would quote a second time."""
    with contextlib.suppress(TypeError, KeyError, ValueError, RecursionError):
        return {**call, "function": {**call["function"], "arguments": json.loads(call["function"]["arguments"])}}
    return call


def find_answers(messages: list[ChatMessage], first: int = 0) -> list[int]:
    """Returns the indices of the assistant's turns to train, from `first` on.

    A greeting that comes before the user has spoken answers nothing. A `weight` of 0 is OpenAI's mark for a turn that
    is only context.
    """
    first_user = next((index for index, message in enumerate(messages) if message["role"] == "user"), 0)
    indices = range(max(first, first_user + 1), len(messages))
    return [index for index in indices if messages[index]["role"] == "assistant" and messages[index].get("weight") != 0]
