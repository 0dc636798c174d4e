"""Checks in each step that the stages of a pipeline agree with each other.

Every stage runs the workload's loss() for itself. The result is that of one process only if all stages compute the same
input for the model, and freeze the same parameters. If they don't, the run fails.
"""

from __future__ import annotations

from typing import Any

import torch

from paceline.common.failure import Failure
from paceline.rank.workload.batches import map_tensors

CHECKSUM_VALUES_PER_TENSOR = 61
CHECKSUM_MAX_VALUE = 1e6
# The stages may run on different hardware, which rounds the code before the model's call differently.
CHECKSUM_RELATIVE_TOLERANCE = 1e-3


def input_checksum(value: Any) -> Any:
    """Returns a weighted sum over a few values of each tensor, which is enough to tell one batch from another."""
    sums = [torch.zeros(())]

    def add_tensor(item: Any) -> Any:
        if isinstance(item, torch.Tensor) and item.layout == torch.strided and not item.is_complex():
            stride = item.numel() // CHECKSUM_VALUES_PER_TENSOR + 1
            values = item.detach().flatten()[::stride].float()
            magnitudes = values.nan_to_num(0, 0, 0).abs().clamp_max(CHECKSUM_MAX_VALUE)
            sums.append((magnitudes * torch.arange(1, len(magnitudes) + 1, device=magnitudes.device)).sum())
        return item

    map_tensors(value, "detach", add_tensor)
    return sum(sums)


class StageCheck:
    """What one rank has seen in the current step.

    The engine all-reduces every rank's take() and passes the sum to verify(). Each element is non-zero on one rank at
    most, so the sum gives every rank the first and the last stage's values. `flags` always means the requires_grad of
    each of the whole model's parameters.
    """

    def __init__(self, device: Any) -> None:
        self.device = device
        self.checksums = torch.zeros(2, device=device)  # The model's input on the first stage, and on the last.
        # The flags at the step's first call of the model.
        self.early_stage_flags: list[bool] = []
        self.last_stage_flags: list[bool] = []

    def record_early_stage(self, model_input: Any, flags: list[bool]) -> None:
        """Notes what an early stage saw. `model_input` is None on a rank that doesn't hold the first stage."""
        self.checksums[0] += input_checksum(model_input)
        if not self.early_stage_flags:
            self.early_stage_flags = flags

    def record_last_stage(self, model_input: Any, flags: list[bool]) -> None:
        self.checksums[1] += input_checksum(model_input)
        if not self.last_stage_flags:
            self.last_stage_flags = flags

    def take(self, final_flags: list[bool], is_last_stage: bool) -> Any:
        """Returns the two checksums, and then the last stage's flags at the model's call and at the step's end."""
        if is_last_stage:
            flags_at_call = self.last_stage_flags or final_flags
            flags = flags_at_call + final_flags
        else:
            flags = [False] * (2 * len(final_flags))
        checksums = self.checksums
        self.checksums = torch.zeros(2, device=self.device)
        return torch.cat([checksums, torch.tensor(flags, dtype=checksums.dtype, device=self.device)])

    def verify(self, sums: Any, parameter_names: list[str]) -> list[float]:
        """Raises a Failure if the stages disagree. Returns the last stage's final flags, which all stages adopt."""
        first_checksum, last_checksum, *flags = sums.tolist()
        flags_at_call = flags[: len(parameter_names)]
        final_flags: list[float] = flags[len(parameter_names) :]
        early_stage_flags = self.early_stage_flags
        self.early_stage_flags = []
        self.last_stage_flags = []
        if abs(first_checksum - last_checksum) > CHECKSUM_RELATIVE_TOLERANCE * abs(first_checksum):
            text = (
                "loss() gave the model another input on the last stage than on the first. Draw random numbers with "
                "torch, random or numpy.random on the CPU, and change the workload's state before it calls the model."
            )
            raise Failure("ends_differ", text)
        for name, early_flag, last_flag in zip(parameter_names, early_stage_flags, flags_at_call):
            if early_flag != bool(last_flag):
                text = (
                    "%1 is frozen on one stage and not on another. Only the last stage runs the code after the model's "
                    "call, so change the workload's state before it, or use paceline.current_step()."
                )
                raise Failure("ends_differ", text, name)
        return final_flags
