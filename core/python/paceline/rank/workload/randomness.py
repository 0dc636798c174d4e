"""The global random generators of Python, NumPy and PyTorch, taken together."""

from __future__ import annotations

import contextlib
import random
import sys
from collections.abc import Iterator
from typing import Any

import torch


def seed_everything(seed: int) -> None:
    """It seeds the rank's own GPU alone. torch.manual_seed() would also walk the stack, which is slow for each step."""
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_initialized():
        torch.cuda.manual_seed(seed)
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def random_state() -> dict[str, Any]:
    """Without the GPU's, which the engine saves."""
    numpy = sys.modules.get("numpy")
    return {"python": random.getstate(), "torch": torch.get_rng_state(), "numpy": numpy and numpy.random.get_state()}


def set_random_state(state: dict[str, Any]) -> None:
    random.setstate(state["python"])
    torch.set_rng_state(state["torch"])
    if state["numpy"]:
        sys.modules["numpy"].random.set_state(state["numpy"])


@contextlib.contextmanager
def random_state_kept() -> Iterator[None]:
    state = random_state()
    gpu_state = torch.cuda.get_rng_state() if torch.cuda.is_initialized() else None
    try:
        yield
    finally:
        set_random_state(state)
        if gpu_state is not None:
            torch.cuda.set_rng_state(gpu_state)
