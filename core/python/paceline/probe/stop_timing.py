"""Chooses the moment at which a script gets the SIGTERM of a stop.

torch.save writes into the file that is there, and a checkpoint is often several files. A signal in the middle would
destroy the script's only checkpoint, or leave half of a new one. So the keeper only asks, through a pipe. The signal
comes as the next backward pass begins, or else after some seconds in which the script has saved nothing.
"""

from __future__ import annotations

import io
import os
import signal
import threading
import time
from collections.abc import Callable
from typing import Any

QUIET_SECONDS = 5.0  # The supervisor adds as many to the time that a script has to end.
MOST_FILES_IN_CHECKPOINT = 32  # A script that saves more, with no step between them, is writing something else.


class StopTiming:
    def __init__(self) -> None:
        self.has_trained = False
        self.is_requested = False
        self.process = os.getpid()
        self.open_saves: list[None] = []  # An entry for each, since append and pop need no lock.
        self.last_saved_at = -QUIET_SECONDS
        self.saves_since_request = 0
        self.delivery = threading.Lock()  # Whoever takes it sends the signal.

    def listen(self, pipe: int) -> None:
        os.set_inheritable(pipe, False)
        threading.Thread(target=self.await_request, args=[pipe], daemon=True).start()

    def await_request(self, pipe: int) -> None:
        if not os.read(pipe, 1):
            return
        self.is_requested = True
        time.sleep(QUIET_SECONDS if self.has_trained else 0)
        while self.open_saves or time.monotonic() - self.last_saved_at < QUIET_SECONDS:
            time.sleep(0.05)
        self.deliver()

    def before_backward(self) -> None:
        self.has_trained = True
        self.deliver_if_requested()

    def deliver_if_requested(self) -> None:
        if self.is_requested and not self.open_saves and os.getpid() == self.process:
            self.deliver()

    def deliver(self) -> None:
        if self.delivery.acquire(blocking=False):
            os.kill(self.process, signal.SIGTERM)

    def around_save(self, save: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        if len(args) > 1 and isinstance(args[1], io.BytesIO):  # As whenever a tensor is pickled.
            return save(*args, **kwargs)
        self.saves_since_request += self.is_requested
        if not self.has_trained or self.saves_since_request > MOST_FILES_IN_CHECKPOINT:
            self.deliver_if_requested()
        self.open_saves.append(None)
        try:
            return save(*args, **kwargs)
        finally:
            self.last_saved_at = time.monotonic()
            self.open_saves.pop()
