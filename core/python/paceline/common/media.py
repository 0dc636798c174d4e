"""Turns the calls of paceline.log_text() and paceline.log_image() into events of the rank's journal, within limits.

Nothing that the user's code passes can fail the run. What is cut or left out causes one warning for each reason.
docs/monitor.md states the limits.
"""

from __future__ import annotations

import base64
import os
import re
import threading
from collections.abc import Callable
from typing import Any

from paceline.common import images, journal
from paceline.common.contract import MediaEvent, WarningEvent
from paceline.common.failure import MAX_ERROR_LENGTH, Failure
from paceline.common.metrics import MAX_NAME_LENGTH

MAX_TEXT_LENGTH = 20_000
MAX_NAMES = 64
FULL_RATE_BYTES = 64 << 20  # Up to here every call is recorded. All ranks of an attempt share it.
MAX_BYTES = 512 << 20
THINNED_BYTES = 16 << 20  # Beyond the full rate, about this much is recorded while the step number doubles.
MIN_GAP = 0.01  # Beyond the full rate, a name's steps are at least this fraction of the step number apart.
MIN_ENTRY_BYTES = 1 << 10  # What a short text counts as. It bounds the number of entries, which a viewer has to index.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")  # A name may be quoted in a terminal.


def share_of_rank(rank: int, ranks: int) -> float:
    """Rank 0 gets half of the bytes, because it is the one that most code logs on."""
    if ranks == 1:
        return 1
    return 0.5 if rank == 0 else 0.5 / max(1, ranks - 1)


def printable(value: object) -> str:
    """Replaces lone surrogates, which a tokeniser or a file name may produce and which UTF-8 can't hold."""
    return str(value).encode(errors="replace").decode()


class Budget:
    """Decides which calls are recorded, so that the journal stays small and still covers the whole run.

    Once the full rate's bytes are spent, the gaps between a name's steps grow in proportion to the step number. So the
    bytes grow only with its logarithm, and a name that is logged rarely loses nothing to one that is logged often.
    """

    def __init__(self, share: float) -> None:
        self.share = share
        self.spent_bytes = 0
        self.last_entries: dict[str, tuple[int, int]] = {}  # By name, the step and the bytes.
        self.step: int | None = None
        self.gap = 0.0  # It changes only between steps, so that names which are logged together are kept together.

    def admits(self, name: str, step: int) -> bool:
        is_thinning = self.spent_bytes >= FULL_RATE_BYTES * self.share
        if step != self.step and is_thinning:
            step_bytes = sum(size for _, size in self.last_entries.values())
            self.gap = max(MIN_GAP, step_bytes / (THINNED_BYTES * self.share))
        self.step = step
        if name not in self.last_entries:
            return True
        last_step, _ = self.last_entries[name]
        if step == last_step:
            return not is_thinning
        return step < last_step or step >= last_step * (1 + self.gap)

    def spend(self, name: str, step: int, size: int) -> bool:
        """Returns False if the entry doesn't fit. No later one does then, so that no call is encoded in vain."""
        size = max(size, MIN_ENTRY_BYTES)
        self.spent_bytes += size
        self.last_entries[name] = step, size
        return not self.is_exhausted()

    def is_exhausted(self) -> bool:
        return self.spent_bytes > MAX_BYTES * self.share


class MediaLog:
    """One rank's texts and images. Any thread may call it. A forked process, such as a loader's, records nothing."""

    def __init__(
        self, record: Callable[[journal.Event], None], current_step: Callable[[], int], rank: int, ranks: int
    ) -> None:
        self.record = record
        self.current_step = current_step
        self.budget = Budget(share_of_rank(rank, ranks))
        self.warned_codes: set[str] = set()
        self.pid = os.getpid()
        self.lock = threading.RLock()

    def log_text(self, name: object, text: object) -> None:
        self.log(name, text, self.add_text)

    def log_image(self, name: object, image: Any) -> None:
        self.log(name, image, self.add_image)

    def log(self, name: object, value: Any, add_value: Callable[[MediaEvent, Any], None]) -> None:
        if os.getpid() != self.pid:
            return
        event = MediaEvent(type="media", name="unnamed", step=self.current_step())
        with self.lock:
            try:
                event["name"] = CONTROLS.sub(" ", printable(name)[:MAX_NAME_LENGTH]) or "unnamed"
                if self.admits(event["name"], event["step"]):
                    add_value(event, value)
                    self.record_if_it_fits(event)
            except Exception as error:
                text = "The text or image '%1' is left out: %2."
                self.warn(Failure("media_unreadable", text, event["name"], printable(error)[:MAX_ERROR_LENGTH]))

    def admits(self, name: str, step: int) -> bool:
        if self.budget.is_exhausted():
            return False
        if name not in self.budget.last_entries and len(self.budget.last_entries) >= MAX_NAMES:
            text = (
                "Texts and images may have %1 names, so '%2' and further ones are left out. Keep the step out of the "
                "name, as it is recorded anyway."
            )
            self.warn(Failure("media_names", text, MAX_NAMES, name))
            return False
        if not self.budget.admits(name, step):
            text = (
                "From step %1 on, only some steps' texts and images are kept, to bound the run's size. Log less often, "
                "or smaller images."
            )
            self.warn(Failure("media_thinned", text, step))
            return False
        return True

    def add_text(self, event: MediaEvent, value: object) -> None:
        content = printable(value)
        if len(content) > MAX_TEXT_LENGTH:
            content = content[: MAX_TEXT_LENGTH - 1] + "…"
            text = "The text '%1' is cut off after %2 characters, as any other that is longer."
            self.warn(Failure("media_text_cut", text, event["name"], MAX_TEXT_LENGTH))
        event["text"] = content

    def add_image(self, event: MediaEvent, image: Any) -> None:
        png, is_scaled = images.to_png(image)
        if is_scaled:
            text = "The image '%1' is scaled down, as any other of over %2 pixels a side, or over %3 MB as a PNG."
            self.warn(Failure("media_image_scaled", text, event["name"], images.MAX_SIDE, images.MAX_PNG_BYTES >> 20))
        event["png"] = base64.b64encode(png).decode()

    def record_if_it_fits(self, event: MediaEvent) -> None:
        if self.budget.spend(event["name"], event["step"], len(journal.event_json(0, event))):
            self.record(event)
        else:
            text = "From step %1 on, no texts or images are kept, as they have filled their space. Log smaller images."
            self.warn(Failure("media_full", text, event["step"]))

    def warn(self, failure: Failure) -> None:
        if failure.message["code"] not in self.warned_codes:
            self.warned_codes.add(failure.message["code"])
            self.record(WarningEvent(type="warning", message=failure.message))
