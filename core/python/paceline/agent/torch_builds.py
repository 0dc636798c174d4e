"""Tells which build of PyTorch an environment has, and chooses the builds that suit a host's driver and GPUs.

CUDA 13 needs driver 580, and has dropped the GPUs before Turing. Any CUDA 12 runs on driver 525. Which GPUs a build has
kernels for comes from PYTORCH_RELEASES_CODE_CC in torch/cuda/__init__.py, and from conda-forge's recipe.
"""

from __future__ import annotations

import contextlib
import glob
import os
import re
from pathlib import Path
from typing import NamedTuple

from paceline.agent import gpus
from paceline.agent.context import Context
from paceline.agent.nvidia_smi import NvidiaSmiError
from paceline.common.failure import Failure

OLDEST_CAPABILITY = 50
FIRST_TORCH_WITH_CUDA_13 = (2, 11)  # From this version on, pip's default wheel is built for CUDA 13.


class Build(NamedTuple):
    """A CUDA build of PyTorch, and what it runs on. A compute capability of 8.6 is written 86."""

    source: str  # It is "conda", "pip" for the default wheel, or "uv" for one of PyTorch's other wheels.
    variant: str  # The source's name for the build.
    oldest_driver: int
    oldest_capability: int
    newest_capability: int = 1000


CONDA_13 = Build("conda", "cuda13", oldest_driver=580, oldest_capability=75)
CONDA_12 = Build("conda", "cuda12", oldest_driver=525, oldest_capability=OLDEST_CAPABILITY)
DEFAULT_WHEEL_13 = Build("pip", "", oldest_driver=580, oldest_capability=75)
DEFAULT_WHEEL_12 = Build("pip", "", oldest_driver=525, oldest_capability=70)
WHEEL_12_6 = Build("uv", "cu126", oldest_driver=525, oldest_capability=OLDEST_CAPABILITY, newest_capability=90)
CONDA_CPU = Build("conda", "cpu", oldest_driver=0, oldest_capability=0)


class Installation(NamedTuple):
    """A PyTorch that was found in an environment."""

    python: str
    version: str
    cuda: str | None  # The CUDA version that it was built for.


def parse_version(version: str) -> tuple[int, ...]:
    """Turns "2.8.1+cu128" into (2, 8, 1)."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:3])


def find_torch_in(prefix: str) -> Installation | None:
    """Reads torch/version.py as text, which is much quicker than importing PyTorch."""
    python = os.path.join(prefix, "bin/python")
    if not os.access(python, os.X_OK):
        return None
    installation = None
    for file in glob.glob(glob.escape(prefix) + "/lib/python3*/site-packages/torch/version.py"):
        with contextlib.suppress(OSError, IndexError):
            text = Path(file).read_text()
            # The file has lines such as `__version__ = '2.8.1+cu128'` and `cuda: Optional[str] = '12.8'`.
            version = re.findall(r"__version__\b.*?['\"](.+?)['\"]\s*$", text, re.MULTILINE)[-1]
            cuda = re.search(r"^cuda\b.*= *['\"](\d+[.\d]*)", text, re.MULTILINE)
            installation = Installation(python, version, cuda[1] if cuda else None)
    return installation


class Hardware(NamedTuple):
    """What decides the build for a host that has GPUs."""

    driver: str
    capabilities: list[int]  # Of the GPUs that report one.

    def runs(self, build: Build) -> bool:
        major = self.driver.partition(".")[0]
        has_driver = not major.isdecimal() or int(major) >= build.oldest_driver
        # A GPU that no build supports, such as one that only drives a screen, doesn't decide for the others.
        supported = [capability for capability in self.capabilities if capability >= OLDEST_CAPABILITY]
        return has_driver and all(
            build.oldest_capability <= capability <= build.newest_capability
            for capability in supported or self.capabilities
        )


def read_hardware(context: Context) -> Hardware | None:
    """Returns None for a host without a GPU. Raises a Failure if nvidia-smi fails."""
    try:
        inventory = gpus.take_inventory(context, os.environ.get(gpus.VISIBLE_DEVICES))
    except NvidiaSmiError as error:
        text = (
            "nvidia-smi failed, so no build of PyTorch can be chosen: %1. Repair the driver. For a CPU build, set "
            "CUDA_VISIBLE_DEVICES to an empty text."
        )
        raise Failure("nvidia_smi_failed", text, error) from error
    capabilities = [gpu["capability"] for gpu in inventory.gpus if "capability" in gpu]
    return Hardware(inventory.driver, capabilities) if inventory.gpus else None


def suits(hardware: Hardware | None, cuda_version: str | None) -> bool:
    """Whether a PyTorch that is installed already may use the GPUs, as far as its CUDA version tells."""
    if hardware is None or not cuda_version:
        return hardware is None
    return int(cuda_version.partition(".")[0]) < 13 or hardware.runs(CONDA_13)


def choose_builds(hardware: Hardware | None, torch_version: tuple[int, ...], has_conda: bool) -> list[Build]:
    """Returns the builds in the order in which to try them. Raises a Failure if none suits the host."""
    default_wheel = DEFAULT_WHEEL_13 if torch_version >= FIRST_TORCH_WITH_CUDA_13 else DEFAULT_WHEEL_12
    if hardware is None:
        builds = [CONDA_CPU, default_wheel]  # The default wheel also runs on the CPU.
    else:
        # Before Turing, PyTorch's own wheel comes first, because it brings a cuDNN that still has those GPUs.
        builds = [build for build in (CONDA_13, default_wheel, WHEEL_12_6, CONDA_12) if hardware.runs(build)]
    builds = [build for build in builds if has_conda or build.source != "conda"]
    if hardware is not None and not builds:
        text = (
            "No build of PyTorch suits driver %1 with GPUs of compute capability %2. CUDA 12 needs driver 525 and "
            "capability 5.0, and CUDA 13 needs driver 580 and capability 7.5. Update the driver, or choose the GPUs "
            "with CUDA_VISIBLE_DEVICES. If that is empty, the CPU build is installed."
        )
        capabilities = ", ".join(str(capability / 10) for capability in sorted(set(hardware.capabilities)))
        raise Failure("gpu_unsupported", text, hardware.driver, capabilities or "?")
    return builds
