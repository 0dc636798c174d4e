"""Finds the host's PyTorch environments by looking at files.

It can't ask conda or the user's shell, because an SSH login without a terminal doesn't set those up.
"""

from __future__ import annotations

import contextlib
import glob
import os
import re
from pathlib import Path
from typing import NamedTuple

from paceline.agent import installer
from paceline.agent.context import Context
from paceline.common.contract import FindEnvironmentsReply, FindEnvironmentsRequest, FoundEnvironment

# Where conda, venv, pyenv, pipenv, pixi and Poetry usually put environments.
USUAL_PREFIXES = [
    "~/*",
    "~/.*",
    "~/*/envs/*",
    "~/.*/envs/*",
    "~/*/.venv",
    "~/*/venv",
    "~/*/env",
    "~/*envs/*",
    "~/.*envs/*",
    "~/.pyenv/versions/*",
    "~/.local/share/mamba/envs/*",
    "~/.local/share/virtualenvs/*",
    "~/*/.pixi/envs/*",
    "~/.cache/pypoetry/virtualenvs/*",
    "/opt/*",
    "/opt/*/envs/*",
]


class Installation(NamedTuple):
    """A PyTorch that was found in an environment."""

    python: str
    version: str
    has_cuda: bool


def parse_version(version: str) -> tuple[int, ...]:
    """Turns "2.8.1+cu128" into (2, 8, 1)."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3])


def find_torch_in(prefix: str) -> Installation | None:
    """Reads torch/version.py as text, which is much quicker than importing PyTorch."""
    python = os.path.join(prefix, "bin/python")
    if not os.access(python, os.X_OK):
        return None
    installation = None
    for file in glob.glob(glob.escape(prefix) + "/lib/python3*/site-packages/torch/version.py"):
        with contextlib.suppress(OSError, IndexError):
            text = Path(file).read_text()
            # The file has lines such as `__version__ = '2.8.1+cu128'` and `cuda: Optional[str] = '12.8'`.
            version = re.findall(r"__version__\b.*?['\"](.+?)['\"]\s*$", text, re.MULTILINE)[-1]
            has_cuda = bool(re.search(r"^cuda\b.*= *['\"]", text, re.MULTILINE))
            installation = Installation(python, version, has_cuda)
    return installation


def search_environments(*extra_prefixes: str) -> list[FoundEnvironment]:
    """Returns CUDA builds before CPU builds, and newer versions before older ones."""
    prefixes = list(extra_prefixes)
    for pattern in USUAL_PREFIXES:
        prefixes += sorted(glob.glob(os.path.expanduser(pattern)))
    with contextlib.suppress(OSError):
        prefixes += Path("~/.conda/environments.txt").expanduser().read_text().splitlines()
    by_real_path = {}  # Several patterns and symbolic links may lead to the same environment.
    for prefix in prefixes:
        if installation := find_torch_in(prefix):
            by_real_path[os.path.realpath(prefix)] = installation
    best_first = sorted(
        by_real_path.values(), key=lambda found: (found.has_cuda, parse_version(found.version)), reverse=True
    )
    return [{"python": found.python, "torch": found.version} for found in best_first]


def find_environments(context: Context, _request: FindEnvironmentsRequest) -> FindEnvironmentsReply:
    paceline_env = installer.torch_folder(context)
    extra_prefixes = [str(paceline_env)] if installer.is_installed(paceline_env) else []
    return {"environments": search_environments(*extra_prefixes)}
