"""Expands ~ and $NAME in the values of `env`. No shell is involved, so nothing else in a value has a meaning."""

from __future__ import annotations

import re
from collections.abc import Mapping

from paceline.common.failure import Failure

NAME = r"[A-Za-z_][A-Za-z_0-9]*"
TOKEN = re.compile(
    rf"(?P<dollar>\$\$)|(?P<home>(?<![^:])~(?![^/:]))|\$(?P<bare>{NAME})|\$\{{(?P<braced>{NAME})(?::-(?P<default>[^}}]*))?\}}"
)
# Stands for a folder of a list that is left out. No variable can hold it.
GAP = "\0"


class Expansion:
    def __init__(self, layers: list[dict[str, str]], inherited: Mapping[str, str]) -> None:
        """A later layer wins. Its value may use that of an earlier layer, or the inherited one, by the same name."""
        self.layers = layers
        self.inherited = inherited

    def values(self) -> dict[str, str]:
        return {name: self.value_of(name, frozenset()) or "" for layer in self.layers for name in layer}

    def value_of(self, name: str, underway: frozenset[tuple[int, str]]) -> str | None:
        for index, layer in reversed(list(enumerate(self.layers))):
            if name in layer and (index, name) not in underway:
                return self.expand(name, layer[name], underway | {(index, name)})
        return self.inherited.get(name)

    def expand(self, name: str, text: str, underway: frozenset[tuple[int, str]]) -> str:
        def replacement(token: re.Match[str]) -> str:
            if token["dollar"]:
                return "$"
            used = "HOME" if token["home"] else token["bare"] or token["braced"]
            value = self.value_of(used, underway)
            if token["default"] is not None:
                return value or self.expand(name, token["default"], underway)
            # An empty entry of a search path would mean the current folder.
            is_entry = f":{text}"[token.start()] == f"{text}:"[token.end()] == ":" and token[0] != text
            if not value and is_entry:
                return GAP
            if value is None:
                problem = (
                    "The value of %1 in env uses $%2, which isn't set on this host. Set it in the host's env, or "
                    "list it in workload.runtime.forward_env. For a dollar sign, write $$."
                )
                raise Failure("variable_unset", problem, name, used)
            return value

        return ":".join(entry for entry in TOKEN.sub(replacement, text).split(":") if entry != GAP)
