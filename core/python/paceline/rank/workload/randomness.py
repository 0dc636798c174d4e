"""Seeds, saves and restores the global random generators of Python, NumPy and PyTorch together.

NumPy is optional, so its generator is included only once the process has imported it.
"""

from __future__ import annotations

import contextlib
import random
import sys
from collections.abc import Iterator
from typing import Any

import torch

from paceline.rank import gpu


def seed_everything(seed: int) -> None:
    """Seeds all three libraries, and this rank's GPU.

    This can run in every step, so it avoids torch.manual_seed(), which seeds every GPU and records a stack trace.
    """
    torch.default_generator.manual_seed(seed)
    if gpu.runtime().is_initialized():
        gpu.runtime().manual_seed(seed)
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def get_random_state() -> dict[str, Any]:
    """Returns the CPU generators' state, as checkpoints store it. The engine saves the GPU's state itself."""
    numpy = sys.modules.get("numpy")
    return {
        "python": random.getstate(),
        "torch": torch.get_rng_state(),
        "numpy": numpy.random.get_state() if numpy else None,
    }


def set_random_state(state: dict[str, Any]) -> None:
    random.setstate(state["python"])
    torch.set_rng_state(state["torch"])
    if state["numpy"]:
        sys.modules["numpy"].random.set_state(state["numpy"])


@contextlib.contextmanager
def preserve_random_state() -> Iterator[None]:
    """Restores all generators, including the GPU's, when the block ends."""
    state = get_random_state()
    gpu_state = gpu.runtime().get_rng_state() if gpu.runtime().is_initialized() else None
    try:
        yield
    finally:
        set_random_state(state)
        if gpu_state is not None:
            gpu.runtime().set_rng_state(gpu_state)
