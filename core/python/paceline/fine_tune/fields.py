"""Takes checked values out of a row. A wrong one raises a Failure that names the row's place."""

from __future__ import annotations

import json
from typing import Any

from paceline.common.failure import MAX_VALUE_LENGTH, Failure
from paceline.fine_tune.rows import Row, check_depth, check_size


def show(value: Any) -> str:
    return json.dumps(value, default=str)[:MAX_VALUE_LENGTH]


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def required(row: Row, column: str) -> Any:
    value = row.values.get(column)
    if is_blank(value):
        raise Failure("bad_record", "%1 has no value for %2. Fill it in, or remove the record.", row.place, column)
    return value


def as_text(place: str, name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise Failure("bad_record", "%1: %2 must be a text, but is %3. Write it as a text.", place, name, show(value))
    check_size(place, len(value))
    check_characters(place, value)
    return value


def check_characters(place: str, text: str) -> None:
    """JSON can spell half of a surrogate pair, as when an emoji was cut in two. No tokeniser takes that."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        half = show(text[error.start])
        raise Failure("bad_record", "%1 has %2, which is half of a character. Remove it.", place, half) from error


def required_text(row: Row, column: str) -> str:
    return as_text(row.place, column, required(row, column))


def optional_text(row: Row, column: str) -> str:
    value = row.values.get(column)
    return "" if is_blank(value) else as_text(row.place, column, value)


def as_list(place: str, name: str, value: Any) -> list[Any]:
    """A table's cell can hold a list only as JSON, so that counts too."""
    items = value
    if isinstance(value, str):
        try:
            items = json.loads(value)
        except (ValueError, RecursionError):
            items = None
        if isinstance(items, list):
            check_depth(place, items)
    if not isinstance(items, list):
        raise Failure("bad_record", "%1: %2 must be a list, but is %3. Write it as JSON.", place, name, show(value))
    return items


def optional_list(row: Row, column: str) -> list[Any]:
    value = row.values.get(column)
    return [] if is_blank(value) else as_list(row.place, column, value)
