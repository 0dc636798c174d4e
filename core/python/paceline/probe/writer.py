"""Journals a script's steps from a thread of its own, which alone waits for the device."""

from __future__ import annotations

import base64
import contextlib
import math
import os
import struct
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from paceline.common import journal
from paceline.common.failure import Failure

DATA, FORWARD, BACKWARD, OPTIMIZER, WAIT, _, EVALUATION = range(7)
ROUND_SECONDS = 0.25


class Step:
    """One step of an optimiser, with all that the script has done since the step before."""

    number = 0
    losses: Sequence[Any] = ()
    loss_factor = 1.0
    has_equal_weight = False  # In the mean over the ranks, which otherwise goes by their samples.
    curve = 1
    loader_samples = 0
    input_samples = 0  # Of modules' inputs, where no DataLoader gave a batch.
    rate: Any = None
    weights: Sequence[Any] = ()
    wrapping = ""
    others: Sequence[Step] = ()  # Other optimisers' steps that came before it.

    def __init__(self) -> None:
        self.marks: list[tuple[int, Any]] = []  # A span's kind, and the time or event at its end.

    def loss(self) -> float | None:
        return sum(map(float, self.losses)) * self.loss_factor if self.losses else None

    def samples(self) -> int:
        """Without a loader, nothing shows whether another optimiser had new samples or the same again."""
        of_others = sum(other.loader_samples for other in self.others) if self.others else 0
        return self.loader_samples + (of_others or self.input_samples)

    def figures(self) -> list[Any]:
        return [json_number(self.loss()), json_number(None if self.rate is None else float(self.rate))]

    def details(self) -> dict[str, Any]:
        details: dict[str, Any] = {}
        if self.curve > 1:
            details["optimizer"] = self.curve
        if self.has_equal_weight:
            details["weight"] = 1
        if self.wrapping:
            details["wrapping"] = self.wrapping
        if self.others:
            details["others"] = [[one.curve, one.samples(), *one.figures()] for one in self.others if one.losses]
        return details


def packed(weights: Sequence[Any]) -> str:
    values = [value for part in weights for value in part.float().tolist()]
    return base64.b64encode(struct.pack(f"<{len(values)}f", *values)).decode()


def bring_to_host(lists: list[Any]) -> None:
    """Replaces the lists' GPU tensors with flat copies. A read waits for all that the script has queued, which may be
    several steps: with a read for each value, the journal would fall ever further behind."""
    places = defaultdict(list)
    for values in lists:
        for index, value in enumerate(values):
            if getattr(value, "is_cuda", False):
                places[value.device, value.dtype].append((values, index))
    for alike in places.values():
        parts = [values[index].reshape(-1) for values, index in alike]
        copies = sys.modules["torch"].cat(parts).cpu().split([len(part) for part in parts])
        for (values, index), copy in zip(alike, copies):
            values[index] = copy


def json_number(value: Any) -> Any:
    return value if value is None or math.isfinite(value) else str(value)


class Writer:
    def __init__(self, path: Path, launch: dict[str, Any], rank: int) -> None:
        self.path, self.rank, self.ranks = path, rank, len(launch["layout"]["ranks"])
        self.origin = launch["clock_origin"]
        self.offset = time.time() - time.perf_counter() - self.origin
        progress = dict(launch["progress"])
        self.saves: dict[str, dict[str, Any]] = progress.pop("saves", {})  # By the digest of the saved weights.
        self.first_step = int(progress["step"])
        self.may_resume = bool(self.first_step or self.saves)
        self.keeps_spans = launch["settings"]["ddp"]["timeline"]
        self.steps: deque[Step] = deque()
        self.rest: Step | None = None  # Holds the other optimisers' steps that came after the last step.
        self.scalars: deque[tuple[str, int, float, Any]] = deque()
        self.last_event: tuple[Any, float] | None = None
        self.clock: float | None = None
        self.samples = 0
        self.failed = False
        self.process = os.getpid()
        self.lock = threading.Lock()
        self.device_lock = threading.Lock()  # A wait for the device on any thread breaks a CUDA graph's capture.
        self.closing = threading.Event()
        self.event("ready", **progress)
        self.thread = threading.Thread(target=self.run, name="paceline-probe", daemon=True)
        self.thread.start()

    def event(self, kind: str, **fields: object) -> None:
        with contextlib.suppress(OSError), self.lock:
            journal.append_event(self.path, self.origin, kind, **fields)

    def correct_start(self, digest: str | None, optimizer_steps: int) -> None:
        """At the first step after a restart. The script's weights, or else its optimiser, say where it goes on."""
        self.may_resume = False
        fallback = {"step": optimizer_steps, "samples": 0, "train_seconds": 0}
        same_step = (save for save in self.saves.values() if save["step"] == optimizer_steps)
        progress = self.saves.get(digest or "") or next(same_step, fallback)
        self.first_step = int(progress["step"])
        if self.rank == 0:
            self.event("ready", corrects=True, **progress)

    def give_up(self, error: Exception) -> None:
        if not self.failed and os.getpid() == self.process:
            text = "Paceline's probe failed, so no more is recorded of this rank. The script goes on. %1"
            self.event("warning", message=Failure("probe_failed", text, repr(error)[:300]).message)
        self.failed = True

    def add_scalar(self, name: str, step: int, value: Any) -> None:
        if not self.failed and os.getpid() == self.process:
            self.scalars.append((name, step, time.perf_counter() + self.offset, value))

    def start_device_clock(self, torch: Any) -> None:
        """The one time that the script's thread waits for its GPU."""
        event = torch.cuda.Event(enable_timing=True)
        event.record()
        event.synchronize()
        self.last_event = event, time.perf_counter() + self.offset

    def time_of(self, stamp: Any) -> float:
        """Of a device's event."""
        # From the event before it, since differences have single precision.
        assert self.last_event
        stamp.synchronize()
        self.last_event = stamp, self.last_event[1] + self.last_event[0].elapsed_time(stamp) / 1000
        return self.last_event[1]

    def run(self) -> None:
        ending: dict[str, Any] = {}
        try:
            while not self.closing.wait(ROUND_SECONDS) and not self.failed:
                with self.device_lock:
                    self.flush()
            with self.device_lock:
                self.flush()
                if self.rest:
                    bring_to_host([other.losses for other in self.rest.others])
                    ending = {"rest": self.row_of(self.rest, []), "own_samples": self.samples}
        except Exception as error:
            self.give_up(error)
        self.event("steps", last=True, **ending)

    def close(self) -> None:
        if os.getpid() == self.process:
            self.closing.set()
            self.thread.join(10)

    def flush(self) -> None:
        steps = [self.steps.popleft() for _ in range(len(self.steps))]
        scalars: list[list[Any]] = [list(self.scalars.popleft()) for _ in range(len(self.scalars))]
        losses = [one.losses for step in steps for one in (step, *step.others)]
        bring_to_host([*scalars, *losses, *(step.weights for step in steps)])
        frames = self.step_frames(steps) if steps else []
        points = defaultdict(list)
        for name, step, seconds, value in scalars:
            points[name].append((step, seconds, float(value)))
        frames += [journal.points(name, self.rank or journal.WHOLE_RUN, own) for name, own in points.items()]
        if frames:
            with self.lock:
                journal.append(self.path, frames)

    def row_of(self, step: Step, spans: list[tuple[float, float, int, int]]) -> list[Any]:
        """Adds the step's spans to `spans`."""
        clock, offset, trained = self.clock, self.offset, 0.0
        for part in (*step.others, step):
            for kind, stamp in part.marks:
                end = stamp + offset if type(stamp) is float else self.time_of(stamp)
                if clock is None:
                    clock = end
                elif (seconds := end - clock) > 0:
                    spans.append((clock, seconds, step.number, kind))
                    trained += seconds * (kind != EVALUATION)
                    clock = end
        self.clock, samples, details = clock, step.samples(), step.details()
        self.samples += samples
        row = [clock, trained, samples, *step.figures(), packed(step.weights) if step.weights else ""]
        return [*row, details] if details else row

    def step_frames(self, steps: list[Step]) -> list[bytes]:
        spans: list[tuple[float, float, int, int]] = []
        rows = [self.row_of(step, spans) for step in steps]
        waited = sum(span[1] for span in spans if span[3] == WAIT)
        samples, seconds = sum(row[2] for row in rows), sum(row[1] for row in rows)
        frames = [journal.spans(spans)] if self.keeps_spans else []
        if seconds > waited:
            speeds = {"samples_per_second": samples / seconds, "solo_samples_per_second": samples / (seconds - waited)}
            for name, value in {**speeds, "waiting": waited / seconds}.items():
                frames.append(journal.points(name, self.rank, [(steps[-1].number, rows[-1][0], value)]))
        return [*frames, journal.event(self.origin, "steps", rows=rows, own_samples=self.samples)]
