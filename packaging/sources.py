"""The project's C++ sources with their compiler flags, for the linters. It needs a configured build and PyTorch."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "paceline")


def reading_flags(command: str) -> list[str]:
    """Those of g++'s flags that say how to read the source."""
    words = shlex.split(command)
    flags = [word for word in words if word.startswith(("-D", "-I", "-std", "-fPIC"))]
    return flags + [f"-isystem{folder}" for word, folder in pairwise(words) if word == "-isystem"]


def flags_by_source() -> dict[Path, list[str]]:
    commands = json.loads((ROOT / "build/compile_commands.json").read_text())
    flags = {Path(entry["file"]): reading_flags(entry["command"]) for entry in commands}
    for unity in [path for path in flags if path.parent.name == "Unity"]:
        flags |= dict.fromkeys(map(Path, re.findall(r'#include "(.+)"', unity.read_text())), flags[unity])
    toolchain = [sys.executable, "-m", "paceline.environment.toolchain", "flags"]
    engine = subprocess.check_output(toolchain, cwd=ROOT / "core/python", text=True).splitlines()
    uses_torch = [path for folder in ("core/engine", "tests/gpu/fake") for path in (ROOT / folder).rglob("*.cpp")]
    flags |= {path: [f"-I{ROOT}", *reading_flags(shlex.join(engine))] for path in uses_torch}
    sources = [source for top in ("app", "core", "ui", "tests") for source in sorted((ROOT / top).rglob("*.cpp"))]
    return {source: flags[source] for source in sources}


def with_includes(sources: Iterable[Path]) -> list[Path]:
    """The sources, and all of the project's headers that they include."""
    waiting = list(sources)
    found = set(waiting)
    while waiting:
        named = {ROOT / name for name in re.findall(r'#include "(.+\.h)"', waiting.pop().read_text())} - found
        found |= named
        waiting += named
    return sorted(found)


def mark_of(linter: str, files: Iterable[Path], settings: str) -> Path:
    """A file whose presence says that the linter has passed these contents, with these settings."""
    digest = hashlib.sha256(settings.replace(str(ROOT), "").encode())
    for path in files:
        digest.update(path.read_bytes())
    (CACHE / linter).mkdir(parents=True, exist_ok=True)
    return CACHE / linter / digest.hexdigest()
