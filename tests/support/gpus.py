"""Gives the tests GPUs: a stand-in for nvidia-smi, the fake GPU, or this machine's first real one.

PACELINE_TEST_GPU moves the CPU ranks of all tests to a GPU:

shared  All ranks share the GPU, over Gloo. A run with a single rank uses NCCL.
mixed   The first rank has the GPU, and the others stay on the CPU.
nccl    Each rank believes that it has a GPU and a host of its own, so they use NCCL, through sockets on loopback.
fake    Each rank has a fake GPU of its own.
"""

import copy
import os
import shlex
import shutil
import sys
from pathlib import Path

from gpu.fake import build

TRANSCRIPTS = Path(__file__).parents[1] / "gpu/nvidia_smi"
MODE = os.environ.get("PACELINE_TEST_GPU")
# CUDA accepts any unique prefix of a UUID, so this lists one GPU under eight UUIDs.
FAKE_NVIDIA_SMI = """#!{python}
import subprocess, sys
if sys.argv[1] == "--query-gpu=index,uuid,name":
    _, uuid, name = subprocess.check_output([{real!r}, *sys.argv[1:]], text=True).splitlines()[0].split(", ", 2)
    for index in range(8):
        print(index, uuid[: len(uuid) - index], name, sep=", ")
"""
# NCCL refuses two ranks on one GPU only if their hosts are the same, so this gives each rank its own host ID.
SITECUSTOMIZE = """import os
os.environ["NCCL_HOSTID"] = "host-" + os.environ.get("RANK", "")
"""


def write_program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def write_nvidia_smi(folder, host):
    """Writes an nvidia-smi that replays one of the transcripts. Returns its folder, for PATH."""
    command = [sys.executable, "-IS", str(TRANSCRIPTS / "replay.py"), str(TRANSCRIPTS / f"{host}.txt")]
    write_program(folder / "nvidia-smi", f'exec {shlex.join(command)} "$@"')
    return folder


def write_fake_python(path, nccl_version="0.0.0"):
    """Writes an interpreter whose PyTorch has the fake GPU, and passes for a CUDA build. Returns its path."""
    fake = shlex.quote(str(build.build_once(Path(os.environ["PACELINE_TEST_ENGINES"]))))
    python = shlex.quote(sys.executable)
    return write_program(
        path,
        f'export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}"{fake} FAKE_GPU_NCCL_VERSION={nccl_version}\n'
        f"""case "$*" in *toolchain\\ describe*) {python} "$@" | sed 's/"cuda": null/"cuda": "13.0"/'; exit;; esac\n"""
        f'exec {python} "$@"',
    )


def variables(folder):
    """Returns the environment variables for the mode, and writes the files that they refer to into `folder`."""
    if not MODE:
        return {}
    if MODE == "fake":
        return {"PATH": f"{write_nvidia_smi(folder, 'server')}:{os.environ['PATH']}"}
    without_tf32 = {"NVIDIA_TF32_OVERRIDE": "0"}
    if MODE != "nccl":
        return without_tf32
    folder.mkdir()
    (folder / "nvidia-smi").write_text(FAKE_NVIDIA_SMI.format(python=sys.executable, real=shutil.which("nvidia-smi")))
    (folder / "nvidia-smi").chmod(0o755)
    (folder / "sitecustomize.py").write_text(SITECUSTOMIZE)
    return {**without_tf32, "PATH": f"{folder}:{os.environ['PATH']}", "PYTHONPATH": str(folder)}


def move_ranks_to_gpu(settings):
    """Returns the settings with GPU devices, if they have only CPU ranks on one host.

    Other settings stay as they are.
    """
    hosts = (settings.get("cluster") or {}).get("hosts", [])
    if not MODE or len(hosts) != 1 or set(hosts[0].get("devices", [])) != {"cpu"}:
        return settings
    settings = copy.deepcopy(settings)
    count = len(hosts[0]["devices"])
    if MODE == "fake" and count > 4:
        return settings
    settings["cluster"]["hosts"][0]["devices"] = {
        "shared": ["cuda:0"] * count,
        "mixed": ["cuda:0"] + ["cpu"] * (count - 1),
        "nccl": [f"cuda:{index}" for index in range(count)],
        "fake": [f"cuda:{index}" for index in range(count)],
    }[MODE]
    if MODE == "shared" and count > 1 and "mode" not in (settings.get("ddp") or {}):
        settings["ddp"] = {**(settings.get("ddp") or {}), "backend": "cpu"}
    return settings
