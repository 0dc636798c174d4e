"""The first thing that runs on a host, read from standard input: installs the package if need be, and serves."""

from __future__ import annotations

import importlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path


def install(package: Path, files: dict[str, str]) -> None:
    package.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=package.parent))
    for name, text in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(text.encode())
    try:
        scratch.rename(package)
    except OSError:
        shutil.rmtree(scratch)
        if not package.is_dir():  # Otherwise another launch was quicker.
            raise


def default_workdir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "paceline").expanduser().absolute()


def start() -> None:
    hello = json.loads(sys.stdin.buffer.readline())
    workdir = Path(hello["workdir"] or default_workdir()).expanduser().absolute()
    package = workdir / "packages" / hello["package"]
    if hello["looks"] and not any(package.parent.glob("*/core/python/paceline")):
        print("\npaceline-agent foreign", flush=True)
        return
    present = package.is_dir()
    # The newline ends anything that a login script left on the line.
    print("\npaceline-agent", "present" if present else "absent", flush=True)
    if not present:
        install(package, json.loads(sys.stdin.buffer.readline()))
    sys.path.insert(0, str(package / "core/python"))
    importlib.import_module("paceline.agent.server").serve(workdir, package, hello["ssh"])


if __name__ == "__main__":
    start()
