"""This process's GPU. A rank sees only its own, since CUDA_VISIBLE_DEVICES holds no other.

Nothing here names CUDA where PyTorch has a general form. So the tests can run a GPU rank's code on a fake device.
"""

from __future__ import annotations

import functools
from typing import Any

import torch

from paceline.common.contract import TrainingSettings


@functools.lru_cache(maxsize=None)
def device() -> torch.device:
    accelerator = torch.accelerator.current_accelerator()
    return torch.device(accelerator.type if accelerator else "cuda", 0)


@functools.lru_cache(maxsize=None)
def runtime() -> Any:
    """Returns torch.cuda, or its counterpart for the device."""
    return torch.get_device_module(device())


def take_peak_bytes() -> int:
    """Returns the most memory that has been allocated at once since the last call."""
    peak = int(runtime().max_memory_allocated())
    runtime().reset_peak_memory_stats()
    return peak


def apply_backend_settings(training: TrainingSettings) -> None:
    """Sets PyTorch's flags for TF32 and cuDNN. It runs before the workload's code, which may still change them."""
    tf32 = training.get("tf32")
    if isinstance(tf32, bool):
        torch.backends.cuda.matmul.allow_tf32 = tf32
        torch.backends.cudnn.allow_tf32 = tf32
    if training.get("cudnn_benchmark"):
        torch.backends.cudnn.benchmark = True
