"""Loads this interpreter's PyTorch, and tries the GPUs of CUDA_VISIBLE_DEVICES with it. Prints JSON.

python -m paceline.environment.inspection UUID...
"""

from __future__ import annotations

import json
import sys
from typing import Any

import torch


def trouble_with(index: int) -> str | None:
    """A build without kernels for the GPU fails only when it launches one."""
    try:
        values = torch.ones(8, 8, device=f"cuda:{index}")
        (values @ values).relu().sum().item()
    except Exception as error:
        return str(error).strip().splitlines()[0][:300].rstrip(".")
    return None


def inspect(gpus: list[str]) -> dict[str, Any]:
    distributed = torch.distributed.is_available()
    nccl = torch.cuda.nccl.version() if distributed and torch.distributed.is_nccl_available() else None
    return {
        "python": sys.executable,
        "distributed": distributed,
        "nccl": nccl and ".".join(map(str, nccl)),
        "troubles": {uuid: trouble_with(index) for index, uuid in enumerate(gpus)},
    }


if __name__ == "__main__":
    print(json.dumps(inspect(sys.argv[1:])))
