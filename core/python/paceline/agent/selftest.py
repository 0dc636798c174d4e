"""Runs paceline.selftest in the host's PyTorch environment, and passes its results on."""

from __future__ import annotations

import contextlib
import json

from paceline.agent import variables
from paceline.agent.context import Context, find_report, try_lock
from paceline.common.contract import SelfTestReply, SelfTestRequest, SelfTestRow
from paceline.common.failure import Failure


def run_self_test(context: Context, request: SelfTestRequest) -> SelfTestReply:
    rows: list[SelfTestRow] = []

    def collect_row(line: str) -> None:
        if row := find_report(line, "check"):
            rows.append(row)
            context.send_progress({"checked": row["check"]})

    python = request["python"]
    env = {**context.python_env(), **variables.activation_variables(python, context.python_env(), None)}
    command = [python, "-u", "-m", "paceline.selftest", request["engine"], json.dumps(request["gpus"])]
    with contextlib.ExitStack() as locks:
        for gpu in request["gpus"]:
            if not try_lock(locks.enter_context(context.open_lock_file(gpu["uuid"]))):
                text = "%1 is in use by another run. Stop that run, or choose another device."
                raise Failure("device_busy", text, f"cuda:{gpu['index']}")
        context.run(command, env, collect_row)
    return {"rows": rows}
