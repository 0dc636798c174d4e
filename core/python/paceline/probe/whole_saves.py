"""Holds SIGTERM back while a script is in the middle of a save.

torch.save writes into the file that is there. A stop in that moment would destroy the script's only checkpoint.
"""

from __future__ import annotations

import functools
import os
import signal
import threading
from collections.abc import Callable
from typing import Any

from paceline.probe.imports import after_import

SAVE_FUNCTIONS = {"torch": "save", "safetensors.torch": "save_file"}


def with_sigterm_held_back(save: Callable[..., Any]) -> Callable[..., Any]:
    rank_process = os.getpid()

    @functools.wraps(save)
    def call(*args: Any, **kwargs: Any) -> Any:
        handler = signal.getsignal(signal.SIGTERM)
        # Python sets handlers only in the main thread. It cannot put back one set from C, as a loader process has.
        is_main = threading.current_thread() is threading.main_thread() and os.getpid() == rank_process
        if handler is None or not is_main:
            return save(*args, **kwargs)
        received = []
        signal.signal(signal.SIGTERM, lambda number, _: received.append(number))
        try:
            return save(*args, **kwargs)
        finally:
            signal.signal(signal.SIGTERM, handler)
            if received:
                signal.raise_signal(signal.SIGTERM)

    return call


def protect_function(name: str, module: Any) -> None:
    if hasattr(module, name):
        setattr(module, name, with_sigterm_held_back(getattr(module, name)))


def protect_saves() -> None:
    for module, name in SAVE_FUNCTIONS.items():
        after_import(module, functools.partial(protect_function, name))
