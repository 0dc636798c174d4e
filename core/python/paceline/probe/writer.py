"""Writes a script's steps and metrics to the rank's journal.

The script's thread only queues them, with their values and timestamps still on the GPU. A thread of the writer's own
waits for the device and writes the file, so that recording doesn't slow the script down.
"""

from __future__ import annotations

import base64
import contextlib
import os
import struct
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Tuple

from paceline.common import journal
from paceline.common.contract import LaunchSpec, ReadyEvent, ScriptProgress, ScriptStepsEvent, WarningEvent
from paceline.common.failure import MAX_ERROR_LENGTH, Failure
from paceline.probe.step_record import EVALUATION, WAIT, Step

FLUSH_INTERVAL_SECONDS = 0.25
CLOSE_TIMEOUT_SECONDS = 10

Span = Tuple[float, float, int, int]  # Its start, its duration in seconds, its step and its kind.
ROW_END, ROW_SECONDS, ROW_SAMPLES = range(3)  # The first columns of a step's row.


def encode_weights(weights: Sequence[Any]) -> str:
    """Returns the tensors' values as base64 of little-endian float32."""
    values = [value for tensor in weights for value in tensor.float().tolist()]
    return base64.b64encode(struct.pack(f"<{len(values)}f", *values)).decode()


def move_to_cpu(lists: list[Any]) -> None:
    """Replaces each GPU tensor in the lists with a flat copy on the CPU, in one transfer per device and dtype.

    A transfer waits for all the work that the script has queued, which may be several steps. With a transfer for each
    value, the journal would fall ever further behind.
    """
    slots_by_kind = defaultdict(list)
    for values in lists:
        for index, value in enumerate(values):
            if not getattr(value, "is_cpu", True):
                slots_by_kind[value.device, value.dtype].append((values, index))
    for slots in slots_by_kind.values():
        tensors = [values[index].reshape(-1) for values, index in slots]
        copies = sys.modules["torch"].cat(tensors).cpu().split([len(tensor) for tensor in tensors])
        for (values, index), copy in zip(slots, copies):
            values[index] = copy


def ready_event(progress: ScriptProgress) -> ReadyEvent:
    return ReadyEvent(
        type="ready",
        step=progress["step"],
        samples=progress.get("samples", 0),
        train_seconds=progress.get("train_seconds", 0),
    )


class Writer:
    """The journal of a script's rank. Once `has_failed` is set, nothing more is recorded, but the script goes on."""

    def __init__(self, path: Path, launch: LaunchSpec, rank: int) -> None:
        self.path = path
        self.rank = rank
        self.world_size = len(launch["layout"]["ranks"])
        self.clock_origin = launch["clock_origin"]
        # Adding it to time.perf_counter() gives seconds on the run's clock.
        self.clock_offset = time.time() - time.perf_counter() - self.clock_origin
        progress = launch["progress"]
        self.earlier_saves = progress.get("saves", {})  # Where earlier attempts saved, by the digest of the weights.
        self.first_step = int(progress["step"])  # The number of steps that came before this attempt.
        self.may_be_resuming = bool(self.first_step or self.earlier_saves)
        self.records_spans = launch["settings"]["ddp"]["timeline"]
        self.steps: deque[Step] = deque()
        self.remainder: Step | None = None  # It holds the other optimisers' steps that followed the last step.
        self.scalars: deque[tuple[str, int, float, Any]] = deque()  # Each has a name, a step, a time and a value.
        self.device: Any = None  # The GPU that has the parameters. It need not be the current device.
        self.device_module: Any = None  # It is torch.cuda.
        self.last_cuda_event: tuple[Any, float] | None = None  # An event, and its time on the run's clock.
        self.last_span_end: float | None = None
        self.total_samples = 0
        self.has_failed = False
        self.pid = os.getpid()  # Forked loader processes inherit this object, and must not record anything.
        self.file_lock = threading.Lock()
        # A wait for the device, on any thread, breaks the capture of a CUDA graph. So a capture holds this lock too.
        self.device_lock = threading.Lock()
        self.closing = threading.Event()
        self.write_event(ready_event(progress))
        self.thread = threading.Thread(target=self.flush_periodically, name="paceline-probe", daemon=True)
        self.thread.start()

    # The script's thread calls these.

    def write_event(self, event: journal.Event) -> None:
        with contextlib.suppress(OSError), self.file_lock:
            journal.append_event(self.path, self.clock_origin, event)

    def correct_first_step(self, weights_digest: str | None, optimizer_steps: int) -> None:
        """At the first step after a restart, finds out which checkpoint the script has loaded, if any."""
        self.may_be_resuming = False
        progress = self.find_loaded_save(weights_digest, optimizer_steps)
        self.first_step = int(progress["step"])
        if self.rank == 0:
            event = ready_event(progress)
            event["corrects"] = True
            self.write_event(event)

    def find_loaded_save(self, weights_digest: str | None, optimizer_steps: int) -> ScriptProgress:
        """Goes by the script's weights, or else by the number of steps in its optimiser's state."""
        if save := self.earlier_saves.get(weights_digest or ""):
            return save
        for save in self.earlier_saves.values():
            if save["step"] == optimizer_steps:
                return save
        return ScriptProgress(step=optimizer_steps, samples=0, train_seconds=0)

    def add_scalar(self, name: str, step: int, value: Any) -> None:
        if not self.has_failed and os.getpid() == self.pid:
            self.scalars.append((name, step, time.perf_counter() + self.clock_offset, value))

    def start_device_clock(self, torch: Any, device: Any) -> bool:
        """Ties the device's events to the run's clock. Returns False if it has none, as the CPU hasn't.

        It is the only time that the probe's timing makes the script wait.
        """
        self.device = device
        self.device_module = getattr(torch, device.type, None)
        if device.type == "cpu" or not hasattr(self.device_module, "Event"):
            return False
        event = self.record_device_event()
        event.synchronize()
        self.last_cuda_event = event, time.perf_counter() + self.clock_offset
        return True

    def record_device_event(self) -> Any:
        event = self.device_module.Event(enable_timing=True)
        event.record(self.device_module.current_stream(self.device))
        return event

    def give_up(self, error: Exception) -> None:
        """Stops recording, with one warning. Either thread may call it."""
        if not self.has_failed and os.getpid() == self.pid:
            text = "Paceline's probe failed, so no more is recorded of this rank. The script goes on. %1"
            message = Failure("probe_failed", text, repr(error)[:MAX_ERROR_LENGTH]).message
            self.write_event(WarningEvent(type="warning", message=message))
        self.has_failed = True

    def close(self) -> None:
        if os.getpid() == self.pid:
            self.closing.set()
            self.thread.join(CLOSE_TIMEOUT_SECONDS)

    # The writer's thread runs these.

    def flush_periodically(self) -> None:
        last_event = ScriptStepsEvent(type="steps", last=True)
        try:
            while not self.closing.wait(FLUSH_INTERVAL_SECONDS) and not self.has_failed:
                with self.device_lock:
                    self.flush()
            with self.device_lock:
                self.flush()
                if self.remainder:
                    move_to_cpu([other.losses for other in self.remainder.other_steps])
                    last_event["rest"] = self.make_row(self.remainder, spans=[])
                    last_event["own_samples"] = self.total_samples
        except Exception as error:
            self.give_up(error)
        self.write_event(last_event)

    def flush(self) -> None:
        # The script's thread may append meanwhile, so only what is there already is taken.
        steps = [self.steps.popleft() for _ in range(len(self.steps))]
        scalars: list[list[Any]] = [list(self.scalars.popleft()) for _ in range(len(self.scalars))]
        losses = [each.losses for step in steps for each in (step, *step.other_steps)]
        weights = [step.weights for step in steps]
        move_to_cpu([*scalars, *losses, *weights])
        frames = self.encode_steps(steps) if steps else []
        points_by_name = defaultdict(list)
        for name, step, seconds, value in scalars:
            points_by_name[name].append((step, seconds, float(value)))
        owner = journal.WHOLE_RUN if self.rank == 0 else self.rank  # Rank 0's scalars stand for the whole run.
        frames += [journal.encode_points(name, owner, points) for name, points in points_by_name.items()]
        if frames:
            with self.file_lock:
                journal.append(self.path, frames)

    def encode_steps(self, steps: list[Step]) -> list[bytes]:
        """Returns the journal frames for the steps' spans, their mean throughput, and their rows."""
        spans: list[Span] = []
        rows = [self.make_row(step, spans) for step in steps]
        samples = sum(row[ROW_SAMPLES] for row in rows)
        seconds = sum(row[ROW_SECONDS] for row in rows)
        waited_seconds = sum(duration for _, duration, _, kind in spans if kind == WAIT)
        frames = [journal.encode_spans(spans)] if self.records_spans else []
        if seconds > waited_seconds:
            metrics = {
                "samples_per_second": samples / seconds,
                "solo_samples_per_second": samples / (seconds - waited_seconds),
                "waiting": waited_seconds / seconds,
            }
            for name, value in metrics.items():
                frames.append(journal.encode_points(name, self.rank, [(steps[-1].number, rows[-1][ROW_END], value)]))
        event = ScriptStepsEvent(type="steps", rows=rows, own_samples=self.total_samples)
        return [*frames, journal.encode_event(self.clock_origin, event)]

    def make_row(self, step: Step, spans: list[Span]) -> list[Any]:
        """Returns the step's row, as docs/formats.md describes it, and appends the step's spans to `spans`."""
        train_seconds = self.append_spans(step, spans)
        samples = step.samples()
        details = step.details()
        self.total_samples += samples
        weights = encode_weights(step.weights) if step.weights else ""
        row = [self.last_span_end, train_seconds, samples, *step.loss_and_learning_rate(), weights]
        return [*row, details] if details else row

    def append_spans(self, step: Step, spans: list[Span]) -> float:
        """Returns the spans' total duration in seconds, without any evaluation."""
        start = self.last_span_end
        train_seconds = 0.0
        for each in (*step.other_steps, step):
            for kind, timestamp in each.span_ends:
                end = timestamp + self.clock_offset if type(timestamp) is float else self.cuda_event_time(timestamp)
                if start is None:  # The very first timestamp only starts the timeline.
                    start = end
                elif end > start:
                    spans.append((start, end - start, step.number, kind))
                    if kind != EVALUATION:
                        train_seconds += end - start
                    start = end
        self.last_span_end = start
        return train_seconds

    def cuda_event_time(self, event: Any) -> float:
        """Waits for the event, and returns its time on the run's clock."""
        assert self.last_cuda_event
        event.synchronize()
        # elapsed_time() has only single precision, so each event is measured from the one before it.
        previous_event, previous_seconds = self.last_cuda_event
        seconds: float = previous_seconds + previous_event.elapsed_time(event) / 1000
        self.last_cuda_event = event, seconds
        return seconds
