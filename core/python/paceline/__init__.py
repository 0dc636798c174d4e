"""Paceline's Python package. A user's workload or script may import it, to call the functions of this file.

The subpackages are internal. `agent` serves the application on each host, `rank` is a process that the engine trains
in, and `probe` runs a torchrun script and records its steps.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from paceline.common.media import MediaLog

__all__ = ["current_step", "finish_run", "log", "log_image", "log_text"]

# A rank sets these. `_sink` receives the calls of log().
_sink: Callable[[str, Any], None] | None = None
_media: MediaLog | None = None
_step = 0
_is_dry_run = False  # The workload's code is only being tried, so what it asks of this module must have no effect.
_finish_reason: str | None = None


def current_step() -> int:
    """Returns the step that loss() is training, counted from 1. In a validation, it is the last step that was trained.

    All accumulation chunks of a step see the same number, and the count goes on after a resume. Outside a Python
    workload it is 0.
    """
    return _step


def log(name: str, value: Any) -> None:
    """Records a metric at the current step. `value` is a number or a tensor of one element.

    It doesn't wait for the GPU. Outside a Paceline run it does nothing.
    """
    if _sink is not None:
        _sink(name, value)


def log_text(name: str, text: str) -> None:
    """Records a text at the current step, such as a generated sample. Monitor and reports show it as plain text.

    Any rank may call it. It never raises, and outside a Paceline run it does nothing.
    """
    if _media is not None and not _is_dry_run:
        _media.log_text(name, text)


def log_image(name: str, image: Any) -> None:
    """Records an image at the current step, as log_text() records a text.

    `image` is a PIL image, a Matplotlib figure, or a tensor or array as HW, CHW or HWC. Floats range from 0 to 1, and
    integers from 0 to 255. For a tensor on a GPU, the call waits for that GPU.
    """
    if _media is not None and not _is_dry_run:
        _media.log_image(name, image)


def finish_run(reason: str = "") -> None:
    """Ends the run of a Python workload as finished, after a last validation and checkpoint. One rank's call is enough.

    It returns at once, and the ranks may train a few more steps until all have heard. `reason` goes into the run's log.
    """
    global _finish_reason
    if not _is_dry_run and _finish_reason is None:
        _finish_reason = str(reason)
