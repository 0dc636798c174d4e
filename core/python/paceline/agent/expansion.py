"""Expands ~, $NAME, ${NAME} and ${NAME:-default} in the values of the run file's `env`. $$ is a dollar sign.

No shell is involved, so nothing else in a value has a special meaning.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import FrozenSet, Tuple

from paceline.common.failure import Failure

NAME = r"[A-Za-z_][A-Za-z_0-9]*"
# Matches $$, the ~ of ~/data, $HOME, ${HOME} and ${CACHE:-/tmp}.
TOKEN = re.compile(
    r"(?P<dollar>\$\$)"
    r"|(?P<home>(?<![^:])~(?![^/:]))"  # A ~ that is the first component of the value, or of an entry after a colon.
    rf"|\$(?P<bare>{NAME})"
    rf"|\$\{{(?P<braced>{NAME})(?::-(?P<default>[^}}]*))?\}}"
)
# It marks an entry of a colon-separated list that is to be dropped. No variable can contain this character.
DROPPED_ENTRY = "\0"

# The definitions that are being expanded, each as its layer's index and its name.
InProgress = FrozenSet[Tuple[int, str]]


class Expansion:
    """Expands layers of variables, of which a later layer overrides an earlier one.

    A value may use other variables of any layer. If it uses its own name, as in PATH=~/bin:$PATH, it gets the value
    from an earlier layer, or else the inherited one. The same rule ends any cycle.
    """

    def __init__(self, layers: list[dict[str, str]], inherited: Mapping[str, str]) -> None:
        self.layers = layers
        self.inherited = inherited

    def values(self) -> dict[str, str]:
        """Returns the value of each variable that a layer sets. Raises a Failure if one uses an unset variable."""
        return {name: self.look_up(name, frozenset()) or "" for layer in self.layers for name in layer}

    def look_up(self, name: str, in_progress: InProgress) -> str | None:
        for index in reversed(range(len(self.layers))):
            layer = self.layers[index]
            if name in layer and (index, name) not in in_progress:
                return self.expand(name, layer[name], in_progress | {(index, name)})
        return self.inherited.get(name)

    def expand(self, name: str, text: str, in_progress: InProgress) -> str:
        """Expands the variables in `text`, which is the value of the variable `name`, or a default within it."""

        def replace(token: re.Match[str]) -> str:
            if token["dollar"]:
                return "$"
            used_name = "HOME" if token["home"] else token["bare"] or token["braced"]
            value = self.look_up(used_name, in_progress)
            if token["default"] is not None:
                return value or self.expand(name, token["default"], in_progress)
            if not value and is_list_entry(token, text):
                return DROPPED_ENTRY  # In a search path, an empty entry would mean the current folder.
            if value is None:
                problem = (
                    "The value of %1 in env uses $%2, which isn't set on this host. Set it in the host's env, or "
                    "list it in workload.runtime.forward_env. For a dollar sign, write $$."
                )
                raise Failure("variable_unset", problem, name, used_name)
            return value

        entries = TOKEN.sub(replace, text).split(":")
        return ":".join(entry for entry in entries if entry != DROPPED_ENTRY)


def is_list_entry(token: re.Match[str], text: str) -> bool:
    """Whether the token is one whole entry of a colon-separated list that has other entries too."""
    starts_entry = token.start() == 0 or text[token.start() - 1] == ":"
    ends_entry = token.end() == len(text) or text[token.end()] == ":"
    return starts_entry and ends_entry and token[0] != text
