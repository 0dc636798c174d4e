"""Runs nvidia-smi, and tells a host without NVIDIA's driver from one whose driver fails."""

from __future__ import annotations

import os
import shutil
import subprocess

from paceline.common.failure import MAX_CAUSE_LENGTH

TIMEOUT_SECONDS = 20
WSL_FOLDER = "/usr/lib/wsl/lib"  # WSL2 has the program there, and puts that in PATH only for an interactive shell.
DRIVER_DEVICE = "/dev/nvidia0"


class NvidiaSmiError(Exception):
    """Its text is what nvidia-smi has printed, or says why it gave no answer."""


def find_program() -> str | None:
    """Returns None on a host without NVIDIA's GPUs."""
    program = shutil.which("nvidia-smi") or shutil.which("nvidia-smi", path=WSL_FOLDER)
    if not program and os.path.exists(DRIVER_DEVICE):
        raise NvidiaSmiError(f"it is not in PATH, although the host has {DRIVER_DEVICE}")
    return program


def quote(output: str) -> str:
    return " ".join(output.split())[:MAX_CAUSE_LENGTH].rstrip(".")


def run(*command: str) -> str:
    """Returns the command's output. Raises an NvidiaSmiError if it fails or hangs."""
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, errors="replace"
        )
    except OSError as error:
        raise NvidiaSmiError(str(error)) from error
    try:
        output, errors = process.communicate(timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired as error:
        process.kill()  # It is not waited for, since a process that hangs in the driver can't be ended.
        raise NvidiaSmiError(f"no answer in {TIMEOUT_SECONDS} s") from error
    if process.returncode != 0:
        raise NvidiaSmiError(f"{quote(output + errors)} (exit status {process.returncode})".lstrip())
    return output


def query(program: str, subject: str, fields: list[str]) -> list[dict[str, str]]:
    """Returns a row for each GPU or program. Only the last field may hold commas."""
    output = run(program, f"--query-{subject}={','.join(fields)}", "--format=csv,noheader,nounits")
    rows = [line.split(",", len(fields) - 1) for line in output.splitlines() if line.strip()]
    return [dict(zip(fields, map(str.strip, row))) for row in rows]
