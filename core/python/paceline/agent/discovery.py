"""Finds the PyTorch environments of a host by looking at files: a login without a terminal lacks the user's conda."""

from __future__ import annotations

import contextlib
import glob
import os
import re
from pathlib import Path

from paceline.agent.installer import FINISHED

OLDEST_TORCH = (2, 8)
PLACES = ["~/*", "~/.*", "~/*/envs/*", "~/.*/envs/*", "~/*/.venv", "~/*/venv", "~/*/env", "~/*envs/*", "~/.*envs/*"]
PLACES += ["~/.pyenv/versions/*", "~/.local/share/mamba/envs/*", "~/.local/share/virtualenvs/*"]
PLACES += ["~/*/.pixi/envs/*", "~/.cache/pypoetry/virtualenvs/*", "/opt/*", "/opt/*/envs/*"]


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.findall(r"\d+", version)[:3])


def environments(*more: Path) -> list[dict[str, str]]:
    """Each with its `python` and its `torch`: builds for a GPU first, then the newest."""
    prefixes = [str(prefix) for prefix in more if (prefix / FINISHED).exists()]
    prefixes += [prefix for place in PLACES for prefix in sorted(glob.glob(os.path.expanduser(place)))]
    with contextlib.suppress(OSError):
        prefixes += Path("~/.conda/environments.txt").expanduser().read_text().splitlines()
    found = {}
    for prefix in prefixes:
        python = os.path.join(prefix, "bin/python")
        if not os.access(python, os.X_OK):
            continue
        for file in glob.glob(glob.escape(prefix) + "/lib/python3*/site-packages/torch/version.py"):
            with contextlib.suppress(OSError, IndexError):
                text = Path(file).read_text()
                version = re.findall(r"__version__\b.*?['\"](.+?)['\"]\s*$", text, re.MULTILINE)[-1]
                for_gpu = bool(re.search(r"^cuda\b.*= *['\"]", text, re.MULTILINE))
                found[os.path.realpath(prefix)] = (for_gpu, numbers(version)), {"python": python, "torch": version}
    return [entry for _, entry in sorted(found.values(), key=lambda one: one[0], reverse=True)]
