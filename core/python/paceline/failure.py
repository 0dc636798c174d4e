"""An error as a value, in the form that the application stores and translates."""

from __future__ import annotations

from typing import Any


class Failure(Exception):
    """`text` is English, with %1 to %9 in place of `args`."""

    def __init__(self, code: str, text: str, *args: object) -> None:
        super().__init__(code, text, *args)
        self.message: dict[str, Any] = {"code": code, "text": text, "args": [str(arg) for arg in args]}
