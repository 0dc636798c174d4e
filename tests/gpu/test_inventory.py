"""Tests which GPUs the agent finds, and which PyTorch it would install, on the hosts of nvidia_smi/."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from paceline.agent import installer, machine, nvidia_smi
from paceline.agent.context import Context, try_lock
from paceline.common.failure import Failure
from support import gpus


class QuietContext(Context):
    """Records the commands that it is to run. Those with `failing` in them fail."""

    failing = "nothing"

    def __init__(self, workdir):
        super().__init__(workdir, workdir, ssh="")
        self.commands = []

    def send_progress(self, progress):
        pass

    def send_heartbeat(self):
        pass

    def run(self, command, env, on_line=None):
        self.commands.append(" ".join(command))
        if self.failing in self.commands[-1]:
            raise Failure("command_failed", "%1", "no such package")
        self.path("env").mkdir(exist_ok=True)


@pytest.fixture
def on_host(tmp_path, monkeypatch):
    def become(name, visible=None, conda=False):
        monkeypatch.setenv("PATH", f"{gpus.write_nvidia_smi(tmp_path / 'bin', name)}:{os.defpath}")
        for variable in ("CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "PACELINE_PYTHON"):
            monkeypatch.delenv(variable, raising=False)
        if visible is not None:
            monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
        monkeypatch.setattr(installer, "which_conda", lambda _: "conda" if conda else None)
        return QuietContext(tmp_path)

    return become


def describe(context):
    return machine.describe_machine(context, {})


def letters(facts):
    """The UUIDs of a transcript's GPUs begin with aaaa, bbbb and so on."""
    assert [gpu["index"] for gpu in facts["gpus"]] == list(range(len(facts["gpus"])))
    return "".join(gpu["uuid"][4] for gpu in facts["gpus"])


@pytest.mark.parametrize(
    ("host", "visible", "expected"),
    [
        ("server", None, "abcd"),
        ("server", "", ""),
        ("server", "-1", ""),
        ("server", "NoDevFiles", ""),
        ("server", "2", "c"),
        ("server", "3, 1", "db"),
        ("server", "0,2,-1,1", "ac"),
        ("server", "1,7,0", "b"),
        ("server", "1,1", ""),
        ("server", "GPU-dddd,GPU-aa", "da"),
        ("server", "GPU-", ""),
        ("mixed", "GPU-bbbb", "b"),
        ("mig", None, "cdb"),
        ("mig", "MIG-dddd", "d"),
        ("mig", "1,0", "bc"),
        ("old_driver", "0", "a"),
        ("driver_mismatch", "", ""),
    ],
)
def test_visible_devices_are_obeyed(on_host, host, visible, expected):
    facts = describe(on_host(host, visible))
    assert (letters(facts), facts.get("gpu_failure")) == (expected, None)


def test_any_order_of_numbers_and_uuids_is_kept(on_host):
    rng = random.Random(1)
    for _ in range(5):
        chosen = rng.sample(range(4), rng.randint(1, 4))
        visible = ",".join(rng.choice([str(number), "GPU-" + 3 * "abcd"[number]]) for number in chosen)
        assert letters(describe(on_host("server", visible))) == "".join("abcd"[number] for number in chosen)


def test_numbers_of_unlike_gpus_are_those_of_cuda(on_host, tmp_path, monkeypatch):
    slowest, fastest = (gpu["uuid"][4:].replace("-", "") for gpu in describe(on_host("mixed"))["gpus"])
    uuids = [f'-DFASTEST_UUID="{fastest}"', f'-DSLOWEST_UUID="{slowest}"']
    source = Path(__file__).with_name("cuda_stand_in.c")
    subprocess.run(["cc", "-shared", "-fPIC", *uuids, source, "-o", tmp_path / "libcuda.so.1"], check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert [letters(describe(on_host("mixed", visible))) for visible in ("0", "1", "1,0", "2")] == ["b", "a", "ab", ""]
    context = on_host("mixed", "0")
    monkeypatch.setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
    assert letters(describe(context)) == "a"


@pytest.mark.parametrize(
    ("host", "busy"),
    [
        ("desktop", [False]),
        ("small_desktop", [False]),
        ("wsl2", [False]),
        ("shared", [True, True, False]),
        ("mig", [False] * 3),
    ],
)
def test_only_real_work_makes_a_gpu_busy(on_host, host, busy):
    assert [gpu["busy"] for gpu in describe(on_host(host))["gpus"]] == busy


def test_a_gpu_of_another_run_is_busy_however_light_that_is(on_host):
    context = on_host("server")
    with context.open_lock_file(describe(context)["gpus"][1]["uuid"]) as lock:
        assert try_lock(lock)
        assert [gpu["busy"] for gpu in describe(context)["gpus"]] == [False, True, False, False]
    assert not any(gpu["busy"] for gpu in describe(context)["gpus"])


@pytest.mark.parametrize(
    ("host", "words"),
    [
        ("driver_mismatch", "Driver/library version mismatch NVML library version: 580.95 (exit status 18)"),
        ("no_driver", "couldn't communicate with the NVIDIA driver"),
        ("lost_gpu", "Unable to determine the device handle"),
        ("lost_gpu_beside_another", "Unable to determine the device handle"),
        ("hang", "no answer in 2 s"),
    ],
)
def test_a_failure_is_quoted_and_nothing_is_installed(on_host, monkeypatch, host, words):
    if host == "hang":
        monkeypatch.setattr(nvidia_smi, "TIMEOUT_SECONDS", 2)
    context = on_host(host, conda=True)
    assert words in describe(context)["gpu_failure"]
    with pytest.raises(Failure, match=re.escape(words)):
        installer.install_torch(context, {"torch_version": ""})
    assert context.commands == []


def test_it_is_found_under_wsl2_and_missed_beside_a_driver(on_host, tmp_path, monkeypatch):
    context = on_host("wsl2")
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.setattr(nvidia_smi, "WSL_FOLDER", str(tmp_path / "bin"))
    assert letters(describe(context)) == "a"
    monkeypatch.setattr(nvidia_smi, "WSL_FOLDER", str(tmp_path / "nothing"))
    monkeypatch.setattr(nvidia_smi, "DRIVER_DEVICE", str(tmp_path / "nothing"))
    assert "gpu_failure" not in describe(context)
    monkeypatch.setattr(nvidia_smi, "DRIVER_DEVICE", os.devnull)
    assert "not in PATH" in describe(context)["gpu_failure"]


def builds_tried(context, version=""):
    """Lets every installation of PyTorch fail, and returns the builds in the order in which they were tried."""
    context.failing = "torch="
    with pytest.raises(Failure, match="no such package"):
        installer.install_torch(context, {"torch_version": version})
    commands = [command for command in context.commands if "torch=" in command]
    return [(re.findall(r"=(cuda\d+|cpu|cu\d+)", command) or ["default"])[0] for command in commands]


@pytest.mark.parametrize(
    ("host", "visible", "conda", "version", "expected"),
    [
        ("server", None, True, "", ["cuda13", "default", "cu126", "cuda12"]),
        ("mixed", None, False, "", ["default", "cu126"]),
        ("desktop", None, True, "", ["cu126", "cuda12"]),
        ("desktop", None, False, "2.8.0", ["default", "cu126"]),
        ("pascal", None, True, "", ["cu126", "cuda12"]),
        ("pascal", None, False, "2.8.0", ["cu126"]),
        ("pascal", "GPU-bbbb", False, "", ["default", "cu126"]),
        ("blackwell", None, True, "", ["cuda12"]),
        ("driver_mismatch", "", True, "", ["cpu", "default"]),
    ],
)
def test_the_build_follows_the_driver_and_the_oldest_gpu(on_host, host, visible, conda, version, expected):
    assert builds_tried(on_host(host, visible, conda), version) == expected


@pytest.mark.parametrize(("host", "conda", "driver"), [("old_driver", True, "470"), ("blackwell", False, "570")])
def test_a_driver_that_is_too_old_is_named(on_host, host, conda, driver):
    with pytest.raises(Failure, match=f"Update the driver.*'{driver}"):
        installer.install_torch(on_host(host, conda=conda), {"torch_version": ""})


@pytest.mark.parametrize(
    ("host", "cuda", "is_kept"),
    [("server", "'13.0'", True), ("pascal", "'12.6'", True), ("pascal", "'13.0'", False), ("server", "None", False)],
)
def test_an_installed_build_is_replaced_only_if_it_cannot_use_the_gpus(on_host, tmp_path, host, cuda, is_kept):
    files = {
        installer.INSTALLED_MARKER: installer.TORCH,
        "bin/python": "",
        "lib/python3.13/site-packages/torch/version.py": f"__version__ = '{installer.TORCH}'\ncuda = {cuda}\n",
    }
    for name, text in files.items():
        (tmp_path / "env" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "env" / name).write_text(text)
    (tmp_path / "env/bin/python").chmod(0o755)
    context = on_host(host)
    installer.install_torch(context, {"torch_version": ""})
    assert (context.commands == []) == is_kept
