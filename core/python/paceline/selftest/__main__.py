"""Runs the self-test, and prints a SelfTestRow as JSON after each check.

python -m paceline.selftest ENGINE_FOLDER GPUS

GPUS is a JSON list of GpuFacts.
"""

from __future__ import annotations

import json
import sys
import tempfile
import traceback
from pathlib import Path

import torch

from paceline.common.contract import GpuFacts, SelfTestRow
from paceline.environment.inspection import nccl_version
from paceline.selftest.bench import Bench
from paceline.selftest.checks import Check, list_checks
from paceline.selftest.launch import CheckFailed


def run_check(check: Check) -> SelfTestRow:
    ranks = check.ranks.describe().replace("NCCL", f"NCCL {nccl_version()}")
    row = SelfTestRow(check=check.name, ranks=ranks, passed=False, summary="", log="")
    try:
        row["summary"] = check.run()
        row["passed"] = True
    except CheckFailed as failure:
        row["summary"] = failure.args[0]
        row["log"] = failure.log
    except Exception as error:
        row["summary"] = type(error).__name__
        row["log"] = traceback.format_exc()
    return row


def main(engine: str, gpus: list[GpuFacts]) -> None:
    torch.set_num_threads(1)
    can_share_gpus = not any(gpu.get("exclusive") for gpu in gpus)
    # The checkpoints take some hundred megabytes, for which /tmp may have no room.
    with tempfile.TemporaryDirectory(prefix="selftest-", dir=Path(engine).parent.parent) as folder:
        bench = Bench(Path(folder), Path(engine), [gpu["uuid"] for gpu in gpus], can_share_gpus)
        for check in list_checks(bench, [gpu.get("capability", 0) for gpu in gpus]):
            print(json.dumps(run_check(check)))


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))
