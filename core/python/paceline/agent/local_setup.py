"""Makes this machine's PyTorch environment and its engine from a checkout, while the programs are still compiling.

python -m paceline.agent.local_setup CHECKOUT

It does what `paceline runtime install` does, under the same locks. That command then finds the work done.
"""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Any

from paceline.agent import bootstrap, installer, runtime
from paceline.agent.link import Link
from paceline.common.failure import Failure


class Terminal(Link):
    """Prints the progress that an agent would send. As with an agent, the end of standard input ends the work."""

    def send(self, reply: dict[str, Any]) -> None:
        progress = reply.get("progress") or {}
        if "line" in progress:
            print(f"Installing: {progress['line']}", flush=True)
        elif "done" in progress:
            print(f"Building the engine: {progress['done']} of {progress['total']} parts are done", flush=True)


def main(checkout: Path) -> None:
    link = Terminal(bootstrap.default_workdir(), checkout, ssh="")
    try:
        installer.install(link)
        found = runtime.describe(link)
        runtime.build(link, found["python"], found["python_version"], found["engine"])
    except Failure as failure:
        text = failure.message["text"]
        for number, argument in enumerate(failure.message["args"], 1):
            text = text.replace(f"%{number}", argument)
        sys.exit(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
