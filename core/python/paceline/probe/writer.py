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
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paceline import journal
from paceline.failure import Failure

DATA, FORWARD, BACKWARD, OPTIMIZER, WAIT, _, EVALUATION = range(7)
ROUND_SECONDS = 0.25


@dataclass
class Step:
    number: int
    marks: list[tuple[int, Any]] = field(default_factory=list)  # A span's kind, and the time or event at its end.
    losses: list[Any] = field(default_factory=list)
    divisor: float = 0  # What the script divided its last loss by.
    samples: int = 0
    from_loader: bool = False
    rate: Any = None
    weights: list[Any] = field(default_factory=list)

    def loss(self) -> float | None:
        """Pieces that were divided by their number add up to the step's loss."""
        total = sum(map(float, self.losses))
        return total / (1 if self.divisor == len(self.losses) else len(self.losses)) if self.losses else None


def packed(weights: list[Any]) -> str:
    values = [value for part in weights for value in part.float().tolist()]
    return base64.b64encode(struct.pack(f"<{len(values)}f", *values)).decode()


def bring_to_host(lists: list[list[Any]]) -> None:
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
        try:
            while not self.closing.wait(ROUND_SECONDS) and not self.failed:
                with self.device_lock:
                    self.flush()
            with self.device_lock:
                self.flush()
        except Exception as error:
            self.give_up(error)
        self.event("steps", last=True)

    def close(self) -> None:
        if os.getpid() == self.process:
            self.closing.set()
            self.thread.join(10)

    def flush(self) -> None:
        steps = [self.steps.popleft() for _ in range(len(self.steps))]
        scalars: list[list[Any]] = [list(self.scalars.popleft()) for _ in range(len(self.scalars))]
        bring_to_host([*scalars, *(step.losses for step in steps), *(step.weights for step in steps)])
        frames = self.step_frames(steps) if steps else []
        points = defaultdict(list)
        for name, step, seconds, value in scalars:
            points[name].append((step, seconds, float(value)))
        frames += [journal.points(name, self.rank or journal.WHOLE_RUN, own) for name, own in points.items()]
        if frames:
            with self.lock:
                journal.append(self.path, frames)

    def step_frames(self, steps: list[Step]) -> list[bytes]:
        rows: list[list[Any]] = []
        spans, waited = [], 0.0
        clock, offset = self.clock, self.offset
        for step in steps:
            trained = 0.0
            for kind, stamp in step.marks:
                end = stamp + offset if type(stamp) is float else self.time_of(stamp)
                if clock is None:
                    clock = end
                elif (seconds := end - clock) > 0:
                    spans.append((clock, seconds, step.number, kind))
                    trained += seconds * (kind != EVALUATION)
                    waited += seconds * (kind == WAIT)
                    clock = end
            self.clock = clock
            weights = packed(step.weights) if step.weights else ""
            rate = None if step.rate is None else float(step.rate)
            rows.append([self.clock, trained, step.samples, json_number(step.loss()), json_number(rate), weights])
        samples, seconds = sum(step.samples for step in steps), sum(row[1] for row in rows)
        self.samples += samples
        frames = [journal.spans(spans)] if self.keeps_spans else []
        if seconds > waited:
            speeds = {"samples_per_second": samples / seconds, "solo_samples_per_second": samples / (seconds - waited)}
            for name, value in {**speeds, "waiting": waited / seconds}.items():
                frames.append(journal.points(name, self.rank, [(steps[-1].number, rows[-1][0], value)]))
        return [*frames, journal.event(self.origin, "steps", rows=rows, own_samples=self.samples)]
