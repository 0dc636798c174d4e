"""Reads the workload_config that a launch or a patch carries.

It is JSON. A text that begins with YAML's tag stands for what JSON lacks: "!!int 0" as a key, or "!!float .inf".
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any

TAGGED: dict[str, Callable[[str], Any]] = {
    r"!!int (-?(?:0|[1-9][0-9]*|0x[0-9a-f]+|0o[0-7]+|0b[01]+))": lambda text: int(text, 0),
    r"!!float (-?[0-9](?:\.[0-9]+)?e[-+][0-9]+)": float,
    r"!!float (-?\.inf|\.nan)": lambda text: float(text.replace(".", "")),
    r"!!bool (true|false)": json.loads,
    r"!!null (null)": json.loads,
}


def untagged(value: Any) -> Any:
    if isinstance(value, dict):
        return {untagged(key): untagged(item) for key, item in value.items()}
    if isinstance(value, list):
        return [untagged(item) for item in value]
    if isinstance(value, str) and value.startswith("!!"):
        for pattern, read in TAGGED.items():
            if found := re.fullmatch(pattern, value):
                return read(found[1])
    return value


def config_of(settings: dict[str, Any]) -> dict[Any, Any]:
    return dict(untagged(json.loads(settings["workload"]["runtime"].get("workload_config", "{}"))))


def changed_entries(before: dict[Any, Any], now: dict[Any, Any]) -> dict[Any, Any]:
    """A removed key has None. Values compare as they are written, since == takes 1 for 1.0, and no NaN for itself."""
    old, new = ({repr(key): repr(value) for key, value in config.items()} for config in (before, now))
    return {key: now.get(key) for key in {**before, **now} if old.get(repr(key)) != new.get(repr(key))}
