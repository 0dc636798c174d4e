"""Installs this machine's PyTorch environment and builds its engine, straight from a checkout.

python -m paceline.agent.local_setup CHECKOUT

packaging/setup.sh runs it while the C++ programs are still compiling. It does the same as `paceline runtime install`,
under the same locks, so that command then finds the work done. It stops when its standard input ends.
"""

from __future__ import annotations

import sys
from pathlib import Path

from paceline.agent import bootstrap, installer, runtime
from paceline.agent.context import Context
from paceline.common.contract import AgentProgress, BuildEngineRequest, Message, RuntimeRequest
from paceline.common.failure import Failure


class TerminalContext(Context):
    """Prints progress for a person to read, in place of the agent's protocol."""

    def send_progress(self, progress: AgentProgress) -> None:
        if "installing" in progress:
            line = f"Installing: {progress['installing']}"
        else:
            line = f"Building the engine: {progress['parts_built']} of {progress['parts_in_total']} parts are done"
        print(line, flush=True)

    def send_heartbeat(self) -> None:
        pass


def english_text(message: Message) -> str:
    text = message["text"]
    for number, argument in enumerate(message["args"], 1):
        text = text.replace(f"%{number}", argument)
    return text


def main(checkout: Path) -> None:
    context = TerminalContext(bootstrap.default_workdir(), checkout, ssh="")
    try:
        installer.install_torch(context, {"type": "install_torch", "torch_version": ""})
        request = RuntimeRequest(type="describe_runtime", python="", accepts_any_version=False, must_suit_gpus=False)
        facts = runtime.describe_runtime(context, request)
        build = BuildEngineRequest(
            type="build_engine", python=facts["python"], python_version=facts["python_version"], engine=facts["engine"]
        )
        runtime.build_engine(context, build)
    except Failure as failure:
        sys.exit(english_text(failure.message))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
