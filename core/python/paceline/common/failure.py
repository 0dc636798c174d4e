"""Errors that are shown to the user. Each carries a Message, which the application stores and translates."""

from __future__ import annotations

import importlib
import os
import re
import traceback
from types import TracebackType

from paceline.common.contract import Message

# How many characters a message quotes of an exception in the user's code, another error, a list of names, or a value.
MAX_CAUSE_LENGTH = 500
MAX_ERROR_LENGTH = 300
MAX_NAMES_LENGTH = 200
MAX_VALUE_LENGTH = 80


class Failure(Exception):
    """An error with a stable `code` and an English `text`, in which %1 to %9 stand for the `args`."""

    def __init__(self, code: str, text: str, *args: object) -> None:
        super().__init__(code, text, *args)
        self.message: Message = {"code": code, "text": text, "args": [str(arg) for arg in args]}

    @classmethod
    def of(cls, message: Message) -> Failure:
        """Rebuilds a Failure that another process has reported."""
        return cls(message["code"], message["text"], *message["args"])


def explain(error: BaseException, trace: TracebackType | None) -> Message:
    """Turns an exception from the user's code into a message that names its cause, and where it was raised.

    It also prints the user's part of the traceback to the rank's log. A Failure has its message already.
    """
    if isinstance(error, Failure):
        return error.message
    trace = _skip_paceline_frames(trace)
    traceback.print_exception(type(error), error, trace)
    cause = summarize_error(f"{type(error).__name__}: {error}")
    failure = known_failure(cause) or _locate_in_user_code(cause, error, trace)
    return failure.message


def explain_torch_error(text: bytes) -> Message:
    """Describes an error that PyTorch has raised in the engine's own code."""
    cause = summarize_error(text.decode(errors="replace"))
    return (known_failure(cause) or Failure("torch_error", "PyTorch failed: %1", cause)).message


def summarize_error(text: str) -> str:
    """Returns an error's first line. NCCL's own cause is further down, in the line after "Last error:"."""
    summary = text.strip().partition("\n")[0].rstrip(".")
    if nccl_cause := re.search(r"Last error:\n(?!Exception raised from)(.+)", text):
        summary += f": {nccl_cause[1]}"
    return summary[:MAX_CAUSE_LENGTH].rstrip(".")


def is_out_of_memory(cause: str) -> bool:
    """The allocators for the CPU and for CUDA, the driver, cuBLAS and cuDNN each have their own words for it."""
    return bool(re.search(r"OutOfMemory|can't allocate memory|CUDA (error: )?out of memory|STATUS_ALLOC_FAILED", cause))


def _skip_paceline_frames(trace: TracebackType | None) -> TracebackType | None:
    """Drops the outermost frames, which belong to this package and to Python's import machinery."""
    hidden = (os.path.dirname(os.path.dirname(__file__)), "<frozen ", importlib.__file__)
    while trace and trace.tb_frame.f_code.co_filename.startswith(hidden):
        trace = trace.tb_next
    return trace


def known_failure(cause: str) -> Failure | None:
    """Recognises the PyTorch errors for which there is better advice than a traceback."""
    if is_out_of_memory(cause):
        text = (
            "Out of memory. Use smaller batches, training.grad_accumulation or the host's max_batch_size, or divide "
            "the model under model_parallel. %1"
        )
        return Failure("out_of_memory", text, cause)
    if "device-side assert" in cause:
        text = (
            "A kernel's assertion failed on the GPU. Most often a label or a token ID is out of range. The rank's log "
            "names the kernel. To find the line, set CUDA_LAUNCH_BLOCKING to 1 in workload.runtime.env."
        )
        return Failure("device_assert", text)
    if re.search(r"no kernel image|driver on your system is too old|driver version is insufficient", cause):
        text = (
            "This PyTorch doesn't support the GPU or its driver: %1. Set the host's python to a build that does; "
            "'paceline runtime install' makes one."
        )
        return Failure("gpu_unsupported", text, cause)
    if "CUDA error" in cause:
        return Failure("device_failed", "Its GPU failed: %1", cause)
    if "Expected more than 1 value per channel when training" in cause:
        text = (
            "Batch norm can't train on a single sample. If that is an epoch's last batch, set training.drop_last. "
            "Otherwise raise the batch size, or lower training.grad_accumulation."
        )
        return Failure("single_sample", text)
    return None


def _locate_in_user_code(cause: str, error: BaseException, trace: TracebackType | None) -> Failure:
    """Names the innermost frame whose file is in the working folder, which holds the user's code."""
    # A DataLoader worker's traceback arrives only as the text of the exception's cause, so text is what is searched.
    printed = "".join(traceback.format_tb(trace)) + str(error.__cause__)
    frames = re.findall(r'File "(.+)", line (\d+), in (.+)', printed)  # File "model.py", line 12, in loss
    user_frames = [frame for frame in frames if frame[0].startswith(os.getcwd() + "/")]
    if not user_frames:
        return Failure("workload_error", "%1. The rank's log has the traceback.", cause)
    file, line, function = user_frames[-1]
    text = "%1 (%2, line %3, in %4). The rank's log has the traceback."
    return Failure("workload_error", text, cause, os.path.relpath(file), line, function)
