"""Loads this interpreter's PyTorch, runs a small computation on each visible GPU, and prints a TorchInspection as JSON.

python -m paceline.environment.inspection UUID...

The arguments name the GPUs of CUDA_VISIBLE_DEVICES, in the same order.
"""

from __future__ import annotations

import json
import sys

import torch

from paceline.common.contract import TorchInspection

MAX_ERROR_LENGTH = 300


def try_gpu(index: int) -> str | None:
    """Returns the error, if there is one. A PyTorch without kernels for a GPU fails only when it launches a kernel."""
    accelerator = torch.accelerator.current_accelerator() if hasattr(torch, "accelerator") else None
    try:
        values = torch.ones(8, 8, device=torch.device(accelerator.type if accelerator else "cuda", index))
        (values @ values).relu().sum().item()
    except Exception as error:
        return str(error).strip().splitlines()[0][:MAX_ERROR_LENGTH].rstrip(".")
    return None


def nccl_version() -> str | None:
    """Returns the version of the library that is loaded. An old PyTorch knows only the one that it was built with."""
    backend = getattr(torch.distributed, "ProcessGroupNCCL", None)
    if backend is None:
        return None
    read_version = getattr(backend, "get_runtime_nccl_version", None) or torch.cuda.nccl.version
    return ".".join(map(str, read_version()))


def inspect(gpu_uuids: list[str]) -> TorchInspection:
    return {
        "python": sys.executable,  # The agent recognises the report by this first key.
        "distributed": torch.distributed.is_available(),
        "nccl": nccl_version(),
        "troubles": {uuid: try_gpu(index) for index, uuid in enumerate(gpu_uuids)},
    }


if __name__ == "__main__":
    print(json.dumps(inspect(sys.argv[1:])))
