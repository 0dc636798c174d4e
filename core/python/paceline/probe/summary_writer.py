"""Records the scalars that a script writes to TensorBoard as metrics of the run too."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from paceline.common.patching import wrap


def patch_summary_writer(module: Any, log: Callable[[str, Any], None]) -> None:
    """Wraps add_scalar() and add_scalars() of the module's SummaryWriter, so that they call `log` too.

    The wrappers keep the arguments' names, as callers may use keywords.
    """

    def add_scalar(original: Any, writer: Any, tag: Any, scalar_value: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(writer, tag, scalar_value, *args, **kwargs)
        log(tag, scalar_value)
        return result

    def add_scalars(original: Any, writer: Any, main_tag: Any, tag_scalar_dict: Any, *args: Any, **kwargs: Any) -> Any:
        result = original(writer, main_tag, tag_scalar_dict, *args, **kwargs)
        for tag, value in tag_scalar_dict.items():
            log(f"{main_tag}/{tag}", value)
        return result

    wrap(module.SummaryWriter, "add_scalar", add_scalar)
    wrap(module.SummaryWriter, "add_scalars", add_scalars)
