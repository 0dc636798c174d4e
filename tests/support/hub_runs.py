"""Sets up fine-tunes of a tiny model that comes from a mock hub, with this machine and a loopback sshd as hosts."""

import json
import os
import subprocess
import sys

import pytest

from support import tiny_models
from support.sshd import Sshd, reserve_port

LIBRARIES = os.environ.get("PACELINE_TEST_TRAINERS")
needs_libraries = pytest.mark.skipif(not LIBRARIES, reason="packaging/test.sh installs the training libraries")
MODEL = "tests/tiny"
MODEL_FILES = {
    "chat_template.jinja",
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "tokenizer.json",
    "tokenizer_config.json",
}
# What repositories and trainers' output folders hold beside a model.
CLUTTER = {
    "README.md": b"A model.",
    "pytorch_model.bin": b"The same weights again.",
    "consolidated.safetensors": b"And again.",
    "onnx/model.onnx": b"And again.",
    "checkpoint-500/model.safetensors": b"Earlier weights.",
    "optimizer.pt": b"The optimiser's state.",
    "trainer_state.json": b"{}",
    "modeling_tiny.py": b"raise SystemExit('This must not run')",
}


class Machines:
    """This machine and the SSH host "box". Each has a home folder, and so a cache and a login, of its own."""

    def __init__(self, paceline, hub, host_variables=""):
        self.paceline = paceline
        self.hub = hub
        self.dead_url = f"http://127.0.0.1:{reserve_port(self)}"
        # The mock hub speaks plain HTTP. With this proxy, even a request that missed it would stay on loopback.
        proxy = {"HTTPS_PROXY": self.dead_url, "https_proxy": self.dead_url, "NO_PROXY": "", "no_proxy": ""}
        unproxied = {name: value for name, value in paceline.env.items() if not name.lower().endswith("_proxy")}
        paceline.env = {**unproxied, **proxy, "HF_ENDPOINT": hub.url, "PYTHONPATH": LIBRARIES}
        paceline.env.pop("XDG_CACHE_HOME", None)
        variables = f"HTTPS_PROXY={self.dead_url} PYTHONPATH={LIBRARIES} {host_variables}"
        self.sshd = Sshd(paceline.folder / "box", env=variables)
        self.sshd.preinstall()
        self.data = tiny_models.write_jsonl(paceline.folder / "chats.jsonl", tiny_models.chats(24))

    def run_file(self, hosts=("here", "box"), box_env=None, steps=2, **fine_tune):
        cluster = self.sshd.cluster(env=box_env)
        by_name = {host["name"]: host for host in cluster["hosts"]}
        return {
            "workload": {
                "fine_tune": {"model": MODEL, "rank": 2, "max_new_tokens": 0, **fine_tune},
                "dataset": {"root": str(self.data)},
            },
            "training": {"steps": steps, "global_batch_size": 4, "lr": 0.01, "loader_workers": 0},
            "cluster": {**cluster, "hosts": [by_name[name] for name in hosts]},
        }

    def take_pytorch_from_this_machine(self):
        """Leaves this machine only an interpreter without PyTorch, which still finds the Hugging Face libraries."""
        folder = self.paceline.folder / "bare"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        # The libraries' folder lacks those of their dependencies that came with PyTorch.
        [site] = folder.glob("lib/*/site-packages")
        torch_site = subprocess.check_output(
            [sys.executable, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"], text=True
        ).strip()
        for entry in os.scandir(torch_site):
            if not entry.name.startswith(("torch", "functorch", "pip")):
                (site / entry.name).symlink_to(entry.path)
        self.paceline.env["PACELINE_PYTHON"] = str(folder / "bin/python")

    def files_on_box(self, *arguments, status=0):
        return self.paceline("files", "--host", "box", "--ssh-config", self.sshd.config, *arguments, status=status)

    def models_on_box(self):
        entries = json.loads(self.files_on_box("--json").stdout)["entries"]
        return [entry for entry in entries if entry["name"].startswith("models/")]

    def names_sent_to_box(self):
        [folder] = (self.sshd.home / ".local/share/paceline/models").iterdir()
        return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def with_libraries(program, *arguments):
    """Runs Python code that has the Hugging Face libraries and no hub, and returns the JSON that it prints last."""
    env = {**os.environ, "PYTHONPATH": LIBRARIES, "HF_HUB_OFFLINE": "1"}
    result = subprocess.run([sys.executable, "-c", program, *arguments], env=env, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])
