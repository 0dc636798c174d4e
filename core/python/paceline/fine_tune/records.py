"""Recognises a file's format by the columns of its first row, and parses each row into a record."""

from __future__ import annotations

import functools
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Union

from paceline.common.contract import FineTuneSettings
from paceline.common.failure import MAX_NAMES_LENGTH, Failure
from paceline.fine_tune.fields import as_text, optional_list, optional_text, required, required_text, show
from paceline.fine_tune.files import DataFile
from paceline.fine_tune.messages import ChatMessage, find_answers, parse_messages
from paceline.fine_tune.rows import Row, column_key, read_rows

CHAT_COLUMNS = {"messages": "messages", "conversations": "sharegpt", "conversation": "sharegpt"}
# Alpaca's own columns come first. The others are what other data calls a question and its answer.
ALPACA_COLUMNS = (
    ("instruction", "output"),
    ("instruction", "response"),
    ("prompt", "response"),
    ("question", "answer"),
    ("question", "response"),
    ("input", "output"),
)
SYSTEM_COLUMNS = ("system", "system_prompt")
CHAT_EXTRA_COLUMNS = (*SYSTEM_COLUMNS, "tools")
# Beside a text, one of these may be a label to learn, or only a fact about the text.
POSSIBLE_LABEL_COLUMNS = ("class", "target", "sentiment", "category", "intent", "topic", "emotion", "rating")


class Chat(NamedTuple):
    place: str
    messages: list[ChatMessage]
    answers: list[int]  # The indices of the messages to train.
    tools: list[Any]


class Completion(NamedTuple):
    """Text that goes through no chat template. Plain text has an empty prompt."""

    place: str
    prompt: str
    completion: str


class LabelledText(NamedTuple):
    place: str
    text: str
    label: str
    is_label_text: bool  # The file has the label as a text, not as a number.
    class_names: list[str]  # All classes in their order, if the file says so.


Record = Union[Chat, Completion, LabelledText]


def count_characters(record: Record) -> int:
    if isinstance(record, Chat):
        return sum(len(message["content"]) for message in record.messages)
    return len(record.text) if isinstance(record, LabelledText) else len(record.prompt) + len(record.completion)


class Format(NamedTuple):
    name: str  # As RecordsPreview spells it.
    parse: Callable[[Row], Record]
    columns: tuple[str, ...]  # Those that it reads, if they are there.


def make_chat(row: Row, messages: list[ChatMessage], first_answer: int = 0) -> Chat:
    system = next(filter(None, (optional_text(row, column) for column in SYSTEM_COLUMNS)), "")
    if system and messages and messages[0]["role"] != "system":
        messages = [{"role": "system", "content": system}, *messages]
        first_answer += 1
    answers = find_answers(messages, first_answer)
    if not answers:
        text = "%1 has no answer of the assistant to train on. Add one after the user's turn, or remove the record."
        raise Failure("bad_record", text, row.place)
    return Chat(row.place, messages, answers, optional_list(row, "tools"))


def parse_chat(column: str, row: Row) -> Chat:
    return make_chat(row, parse_messages(row.place, column, required(row, column)))


def parse_alpaca(question_column: str, answer_column: str, row: Row) -> Chat:
    messages = []
    for pair in optional_list(row, "history"):
        if not isinstance(pair, list) or len(pair) != 2:
            text = "%1: history must list pairs of a question and its answer, but has %2. Correct it."
            raise Failure("bad_record", text, row.place, show(pair))
        for role, content in zip(("user", "assistant"), pair):
            messages.append({"role": role, "content": as_text(row.place, "history", content)})
    columns = dict.fromkeys([question_column, "input", "context"])
    question = "\n\n".join(filter(None, (optional_text(row, column) for column in columns)))
    messages.append({"role": "user", "content": question or required_text(row, question_column)})
    messages.append({"role": "assistant", "content": required_text(row, answer_column)})
    return make_chat(row, messages)


def parse_chat_completion(row: Row) -> Chat:
    def side(column: str, role: str) -> list[ChatMessage]:
        value = required(row, column)
        return parse_messages(
            row.place, column, [{"role": role, "content": value}] if isinstance(value, str) else value
        )

    prompt = side("prompt", "user")
    return make_chat(row, prompt + side("completion", "assistant"), len(prompt))


def parse_completion(row: Row) -> Completion:
    prompt = "" if row.values.get("prompt") == "" else required_text(row, "prompt")
    return Completion(row.place, prompt, required_text(row, "completion"))


def parse_text(column: str, row: Row) -> Completion:
    return Completion(row.place, "", required_text(row, column))


def parse_labelled_text(text_column: str, label_column: str, row: Row) -> LabelledText:
    label = required(row, label_column)
    names = row.class_names.get(label_column, [])
    if isinstance(label, float) and label.is_integer():
        label = int(label)
    if not isinstance(label, (str, int)) or (names and label not in range(len(names))):
        text = "%1: %2 must be one class, as a text or a whole number, but is %3. Correct or remove the record."
        raise Failure("bad_record", text, row.place, label_column, show(label))
    if names:
        label = names[int(label)]
    name = as_text(row.place, label_column, label) if isinstance(label, str) else show(label)
    name = unicodedata.normalize("NFC", name.strip())
    return LabelledText(row.place, required_text(row, text_column), name, isinstance(label, str), names)


def list_columns(row: Row) -> str:
    return ", ".join(row.values)[:MAX_NAMES_LENGTH]


def require_column(row: Row, column: str, setting: str) -> None:
    if column not in row.values:
        text = "%1 has no column %2, only: %3. Name the right one in workload.fine_tune.%4."
        raise Failure("unknown_format", text, row.place, column, list_columns(row), setting)


def find_prompted_format(row: Row) -> Format | None:
    columns = row.values.keys()
    for column, name in CHAT_COLUMNS.items():
        if column in columns:
            return Format(name, functools.partial(parse_chat, column), (column, *CHAT_EXTRA_COLUMNS))
    if {"prompt", "completion"} <= columns:
        has_messages = isinstance(row.values["prompt"], list) or isinstance(row.values["completion"], list)
        if has_messages:
            return Format("prompt_completion", parse_chat_completion, ("prompt", "completion", *CHAT_EXTRA_COLUMNS))
        return Format("prompt_completion", parse_completion, ("prompt", "completion"))
    for pair in ALPACA_COLUMNS:
        if set(pair) <= columns:
            used = (*pair, "input", "context", "history", *CHAT_EXTRA_COLUMNS)
            return Format("alpaca", functools.partial(parse_alpaca, *pair), used)
    return None


def find_format(row: Row, settings: FineTuneSettings) -> Format:
    task = settings["task"]
    text_column = column_key(settings.get("text_column", "text"))
    has_labels_column = "label" not in row.values and isinstance(row.values.get("labels"), (str, int))
    label_column = column_key(settings.get("label_column", "labels" if has_labels_column else "label"))
    is_classification = task == "classification" or (task == "auto" and "label_column" in settings)
    if not is_classification and "text_column" not in settings:
        if prompted := find_prompted_format(row):
            return prompted
        if text_column not in row.values:
            text = (
                "%1 has the columns %2, which fit no format. A record needs messages, conversations, prompt and "
                "completion, instruction and output, or text. Rename the columns, or set "
                "workload.fine_tune.text_column. A table's first line must name its columns."
            )
            raise Failure("unknown_format", text, row.place, list_columns(row))
    require_column(row, text_column, "text_column")
    if is_classification or (task == "auto" and label_column in row.values):
        require_column(row, label_column, "label_column")
        columns = (text_column, label_column)
        return Format("classification", functools.partial(parse_labelled_text, *columns), columns)
    possible_label = next((column for column in POSSIBLE_LABEL_COLUMNS if column in row.values), None)
    if task == "auto" and possible_label:
        text = (
            "%1 has a text and the column %2, which may be its label. To classify, set workload.fine_tune.label_column "
            "to %2. To train on the text alone, set workload.fine_tune.task to causal_lm."
        )
        raise Failure("unknown_format", text, row.place, possible_label)
    return Format("text", functools.partial(parse_text, text_column), (text_column,))


def read_records(file: DataFile, settings: FineTuneSettings, ignored: dict[str, None]) -> Iterator[tuple[str, Record]]:
    """Yields each record of the file, with the name of its format. It adds the unused columns to `ignored`."""
    file_format = None
    for row in read_rows(file):
        if file_format is None:
            file_format = find_format(row, settings)
            ignored.update((column, None) for column in row.values if column not in file_format.columns)
        yield file_format.name, file_format.parse(row)
    if file_format is None:
        raise Failure("no_data", "%1 has no records. Add some, or remove the file.", file.name)
