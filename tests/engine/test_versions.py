"""Tests which versions of PyTorch are refused, and that this one has the calls that ranks need."""

import subprocess
import sys

import pytest
import torch

from support.command_line import ROOT, run_file

SCRIPT = ROOT / "packaging/test_engine.sh"


def fake_environment(folder, version=None):
    """Makes an interpreter without packages. With `version`, it has a `torch` that holds only that version."""
    (folder / "bin").mkdir(parents=True)
    if version:
        (folder / "torch").mkdir()
        (folder / "torch/__init__.py").touch()
        (folder / "torch/version.py").write_text(f"__version__ = '{version}'\ncuda = None\n")
    python = folder / "bin/python"
    python.write_text(f'#!/bin/sh\nPYTHONPATH="$PYTHONPATH:{folder}" exec "{sys.executable}" -S "$@"\n')
    python.chmod(0o755)
    return python


def test_a_run_is_refused_a_pytorch_before_2_8(paceline, fashion):
    python = fake_environment(paceline.folder / "old", "2.7.1+cu126")
    run = paceline.train(run_file(fashion, ranks={"hosts": [{"devices": ["cpu"], "python": str(python)}]}), status=1)
    assert run.incidents()[0][0] == "old_torch"
    assert f"{python} has PyTorch 2.7.1+cu126. Upgrade it to 2.8 or newer." in run.output.stderr


@pytest.mark.parametrize("version", ["2.8.0a0+git1234", "2.10.0", "3.0"])
def test_later_versions_are_compared_as_numbers(paceline, version):
    python = fake_environment(paceline.folder / "new", version)
    assert paceline("runtime", "path", "--python", python).stdout == f"{python}\n"


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        ([], "Usage: "),
        (["-k", "parity"], "Usage: "),
        (["/nowhere/python"], "There is no interpreter at /nowhere/python."),
        (["bare env/bin/python"], "bare env/bin/python has no PyTorch."),
        (["old env"], "old env/bin/python has PyTorch 1.13.1. Upgrade it to 2.8 or newer."),
    ],
)
def test_the_script_says_why_it_cannot_test_an_interpreter(paceline, arguments, expected_text):
    fake_environment(paceline.folder / "bare env")
    fake_environment(paceline.folder / "old env", "1.13.1")
    result = subprocess.run([SCRIPT, *arguments], env=paceline.env, cwd=paceline.folder, capture_output=True, text=True)
    assert result.returncode == 2, result.stdout + result.stderr
    assert expected_text in result.stderr, result.stdout + result.stderr
    assert not (paceline.data / "tools").exists()


def test_pytorch_has_the_calls_that_only_gpu_ranks_make():
    backend = getattr(torch.distributed, "ProcessGroupNCCL", torch._C._distributed_c10d.Backend)
    assert callable(backend.abort)
    assert callable(backend.eager_connect_single_device)
    if torch.distributed.is_nccl_available() and not torch.cuda.is_available():
        # PyTorch has accepted the options and the arguments by the time that it looks for a GPU. Version 2.16 aborts at
        # that point, so this needs a process of its own.
        code = "import torch, paceline.rank.nccl as nccl; nccl.make_backend(torch.distributed.HashStore(), 0, 1)"
        folder = ROOT / "core/python"
        stderr = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True).stderr
        assert "no GPUs found" in stderr or "Found no NVIDIA driver" in stderr, stderr
