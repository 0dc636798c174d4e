"""The first code that runs on a host. It installs the `paceline` package if the host lacks it, and starts the agent.

Paceline sends this file's text to Python's standard input, followed by an AgentHello. The answer is a line
"paceline-agent WORD". After `absent`, Paceline sends the package's files. After `present`, it need not. `foreign` means
that the workdir is not Paceline's, and ends the connection.
"""

from __future__ import annotations

import base64
import contextlib
import importlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The package can't be imported before it has been installed.
    from paceline.common.contract import AgentHello


def install_package(package: Path, files: dict[str, str]) -> None:
    """Writes the files to a temporary folder and renames that, so the package appears whole or not at all."""
    package.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=package.parent))
    for name, text in files.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(base64.b64decode(text) if name.endswith(".so") else text.encode())
    try:
        scratch.rename(package)
    except OSError:
        shutil.rmtree(scratch)
        if not package.is_dir():  # If it exists, another launch has installed it in the meantime.
            raise


def default_workdir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "paceline").expanduser().absolute()


def greet(word: str) -> None:
    # The newline ends any line that a login script has left unfinished.
    print("\npaceline-agent", word, flush=True)


def main() -> None:
    hello: AgentHello = json.loads(sys.stdin.buffer.readline())
    workdir = Path(hello["workdir"] or default_workdir()).expanduser().absolute()
    package = workdir / "packages" / hello["package"]
    if hello["requires_existing_workdir"] and not any(package.parent.glob("*/core/python/paceline")):
        greet("foreign")
        return
    workdir.mkdir(0o700, parents=True, exist_ok=True)
    if workdir == default_workdir():
        with contextlib.suppress(OSError):
            workdir.chmod(0o700)
    if package.is_dir():
        greet("present")
    else:
        greet("absent")
        install_package(package, json.loads(sys.stdin.buffer.readline()))
    sys.path.insert(0, str(package / "core/python"))
    importlib.import_module("paceline.agent.server").serve(workdir, package, hello["ssh"])


if __name__ == "__main__":
    main()
