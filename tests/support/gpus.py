"""Moves the tests' CPU ranks to this machine's first GPU, where PACELINE_TEST_GPU asks for that.

shared  All ranks share the GPU, over Gloo. A run with a single rank uses NCCL.
mixed   The first rank has the GPU, and the others stay on the CPU.
nccl    Each rank believes that it has a GPU and a host of its own, so they use NCCL, through sockets on loopback.
"""

import copy
import os
import shutil
import sys

MODE = os.environ.get("PACELINE_TEST_GPU")
# CUDA accepts any unique prefix of a UUID, so this lists one GPU under eight UUIDs.
FAKE_NVIDIA_SMI = """#!{python}
import subprocess, sys
if sys.argv[1].startswith("--query-gpu"):
    _, uuid, name = subprocess.check_output([{real!r}, *sys.argv[1:]], text=True).splitlines()[0].split(", ", 2)
    for index in range(8):
        print(index, uuid[: len(uuid) - index], name, sep=", ")
"""
# NCCL refuses two ranks on one GPU only if their hosts are the same, so this gives each rank its own host ID.
SITECUSTOMIZE = """import os
os.environ["NCCL_HOSTID"] = "host-" + os.environ.get("RANK", "")
"""


def variables(folder):
    """Returns the environment variables for the mode, and writes the files that they refer to into `folder`."""
    if not MODE:
        return {}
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
    settings["cluster"]["hosts"][0]["devices"] = {
        "shared": ["cuda:0"] * count,
        "mixed": ["cuda:0"] + ["cpu"] * (count - 1),
        "nccl": [f"cuda:{index}" for index in range(count)],
    }[MODE]
    if MODE == "shared" and count > 1 and "mode" not in (settings.get("ddp") or {}):
        settings["ddp"] = {**(settings.get("ddp") or {}), "backend": "cpu"}
    return settings
