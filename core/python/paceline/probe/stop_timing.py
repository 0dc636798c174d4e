"""Chooses a safe moment to send a script the SIGTERM that stops it.

torch.save() overwrites its file in place, and a checkpoint is often several files. A signal in the middle would destroy
the script's only checkpoint, or leave half of a new one. So the process manager only asks for the stop, through a pipe,
and the probe signals its own process. It does so when the next backward pass begins, or else after some seconds in
which the script has saved nothing.
"""

from __future__ import annotations

import io
import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

QUIET_SECONDS = 5.0  # The supervisor adds the same number to the time that it gives a script to exit.
POLL_SECONDS = 0.05
MAX_FILES_PER_CHECKPOINT = 32  # A script that saves more, with no step between them, is writing something else.


class StopTiming:
    """Waits for the request to stop on a thread of its own. Either that thread or the script's sends the signal."""

    def __init__(self) -> None:
        self.has_trained = False
        self.is_requested = False
        self.pid = os.getpid()  # Forked loader processes inherit this object, and must not send the signal.
        self.saves_in_progress: list[None] = []  # A list serves as the counter, since append and pop need no lock.
        self.last_saved_at = -QUIET_SECONDS
        self.saves_since_request = 0
        self.signal_once = threading.Lock()  # Whoever acquires it sends the signal. It is never released.

    def listen(self, pipe: int) -> None:
        os.set_inheritable(pipe, False)
        threading.Thread(target=self.wait_for_request, args=[pipe], daemon=True).start()

    def wait_for_request(self, pipe: int) -> None:
        if not os.read(pipe, 1):  # The pipe was closed without a request.
            return
        self.is_requested = True
        if self.has_trained:
            time.sleep(QUIET_SECONDS)  # Usually the next backward pass sends the signal meanwhile.
        while self.saves_in_progress or time.monotonic() - self.last_saved_at < QUIET_SECONDS:
            time.sleep(POLL_SECONDS)
        self.send_signal()

    def before_backward(self) -> None:
        self.has_trained = True
        self.send_signal_if_requested()

    def send_signal_if_requested(self) -> None:
        if self.is_requested and not self.saves_in_progress and os.getpid() == self.pid:
            self.send_signal()

    def send_signal(self) -> None:
        if self.signal_once.acquire(blocking=False):
            os.kill(self.pid, signal.SIGTERM)

    def around_save(self, save: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Calls torch.save() or safetensors' save_file(), and holds the signal back while that runs."""
        is_to_memory = len(args) > 1 and isinstance(args[1], io.BytesIO)  # This happens whenever a tensor is pickled.
        if is_to_memory:
            return save(*args, **kwargs)
        if self.is_requested:
            self.saves_since_request += 1
        may_be_checkpoint = self.has_trained and self.saves_since_request <= MAX_FILES_PER_CHECKPOINT
        if not may_be_checkpoint:
            self.send_signal_if_requested()
        self.saves_in_progress.append(None)
        try:
            return save(*args, **kwargs)
        finally:
            self.last_saved_at = time.monotonic()
            self.saves_in_progress.pop()
