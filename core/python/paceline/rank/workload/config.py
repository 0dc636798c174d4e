"""Decodes workload_config, the dict that the run file passes to the user's workload.

The run file is YAML, but the config reaches a rank as JSON, which has only text keys and no infinity. Such keys and
values travel as texts that begin with their YAML tag, such as "!!int 0" or "!!float .inf".
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

from paceline.common.contract import Settings

# Each pattern of a tagged text, such as "!!int 0x1f", and the function that parses the pattern's group.
TAG_PARSERS: dict[str, Callable[[str], Any]] = {
    r"!!int (-?(?:0|[1-9][0-9]*|0x[0-9a-f]+|0o[0-7]+|0b[01]+))": lambda text: int(text, 0),
    r"!!float (-?[0-9](?:\.[0-9]+)?e[-+][0-9]+)": float,
    r"!!float (-?\.inf|\.nan)": lambda text: float(text.replace(".", "")),
    r"!!bool (true|false)": json.loads,
    r"!!null (null)": json.loads,
}


def decode_tags(value: Any) -> Any:
    if isinstance(value, dict):
        return {decode_tags(key): decode_tags(item) for key, item in value.items()}
    if isinstance(value, list):
        return [decode_tags(item) for item in value]
    if isinstance(value, str) and value.startswith("!!"):
        for pattern, parse in TAG_PARSERS.items():
            if match := re.fullmatch(pattern, value):
                return parse(match[1])
    return value


def read_workload_config(settings: Settings) -> dict[Any, Any]:
    text = settings["workload"].get("runtime", {}).get("workload_config", "{}")
    return dict(decode_tags(json.loads(text)))


def changed_entries(old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any]:
    """Returns the new value of each key that differs, which is None for a key that was removed.

    Keys and values are compared by repr(), because == finds 1 equal to 1.0, and NaN unequal to itself.
    """
    old_texts = {repr(key): repr(value) for key, value in old.items()}
    new_texts = {repr(key): repr(value) for key, value in new.items()}
    return {key: new.get(key) for key in {**old, **new} if old_texts.get(repr(key)) != new_texts.get(repr(key))}
