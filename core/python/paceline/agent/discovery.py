"""Finds the host's PyTorch environments by looking at files.

It can't ask conda or the user's shell, because an SSH login without a terminal doesn't set those up.
"""

from __future__ import annotations

import contextlib
import glob
import os
from pathlib import Path

from paceline.agent import installer
from paceline.agent.context import Context
from paceline.agent.torch_builds import find_torch_in, parse_version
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
        by_real_path.values(), key=lambda found: (bool(found.cuda), parse_version(found.version)), reverse=True
    )
    return [{"python": found.python, "torch": found.version} for found in best_first]


def find_environments(context: Context, _request: FindEnvironmentsRequest) -> FindEnvironmentsReply:
    paceline_env = installer.torch_folder(context)
    extra_prefixes = [str(paceline_env)] if installer.is_installed(paceline_env) else []
    return {"environments": search_environments(*extra_prefixes)}
