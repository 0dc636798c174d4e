"""An error as a value, in the form that the application stores and translates."""

from __future__ import annotations

import importlib
import os
import re
import traceback
from types import TracebackType
from typing import Any


class Failure(Exception):
    """`text` is English, with %1 to %9 in place of `args`."""

    def __init__(self, code: str, text: str, *args: object) -> None:
        super().__init__(code, text, *args)
        self.message: dict[str, Any] = {"code": code, "text": text, "args": [str(arg) for arg in args]}


def explain(error: BaseException, trace: TracebackType | None) -> dict[str, Any]:
    """Prints the user's part of the traceback to the rank's log, and returns a message that says where it ends."""
    if isinstance(error, Failure):
        return error.message
    hidden = (os.path.dirname(os.path.dirname(__file__)), "<frozen ", importlib.__file__)
    while trace and trace.tb_frame.f_code.co_filename.startswith(hidden):
        trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    cause = f"{type(error).__name__}: {error}".strip().splitlines()[0][:500].rstrip(".")
    if "OutOfMemory" in cause or "can't allocate memory" in cause:
        text = "Out of memory. Use smaller batches, training.grad_accumulation or the host's max_batch_size. %1"
        return Failure("out_of_memory", text, cause).message
    if "CUDA error" in cause:
        return Failure("device_failed", "Its GPU failed: %1", cause).message
    if "Expected more than 1 value per channel when training" in cause:
        text = (
            "Batch norm can't train on a single sample. If that is an epoch's last batch, set training.drop_last. "
            "Otherwise raise the batch size, or lower training.grad_accumulation."
        )
        return Failure("single_sample", text).message
    # A loader process hands its traceback over as the text of a cause.
    places = re.findall(r'File "(.+)", line (\d+), in (.+)', "".join(traceback.format_tb(trace)) + str(error.__cause__))
    own = [place for place in places if place[0].startswith(os.getcwd() + "/")]
    if not own:
        return Failure("workload_error", "%1. The rank's log has the traceback.", cause).message
    text = "%1 (%2, line %3, in %4). The rank's log has the traceback."
    return Failure("workload_error", text, cause, os.path.relpath(own[-1][0]), *own[-1][1:]).message
