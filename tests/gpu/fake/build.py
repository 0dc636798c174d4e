"""Builds the fake GPU for this interpreter's PyTorch, with the engine's toolchain."""

import fcntl
import hashlib
import shutil
import tempfile
from pathlib import Path

from paceline.environment import toolchain

SOURCES = Path(__file__).parent
ROOT = SOURCES.parents[2]


def compile_into(folder, sources):
    with tempfile.TemporaryDirectory(dir=folder) as scratch_name:
        scratch = Path(scratch_name)
        shutil.copytree(SOURCES, scratch / SOURCES.relative_to(ROOT))
        includes = [f'#include "{path.relative_to(ROOT)}"\n' for path in sources if path.suffix == ".cpp"]
        (scratch / "fake.cpp").write_text("".join(includes))
        compiler = toolchain.find_compiler()
        toolchain.run_compiler([*toolchain.compile_command(compiler), "-O1", "-c", "fake.cpp"], scratch)
        toolchain.link(compiler, ["fake.o"], "_fake_gpu.so", scratch)
        (scratch / "_fake_gpu.so").replace(folder / "_fake_gpu.so")


def build_once(engines):
    """Returns a folder in `engines`. With that folder in PYTHONPATH, PyTorch has the fake GPU as its accelerator."""
    sources = sorted(path for path in SOURCES.iterdir() if path.suffix in (".h", ".cpp"))
    environment = toolchain.describe(ROOT)
    digest = hashlib.sha256(f"{environment['torch']} {Path(environment['python']).resolve()}".encode())
    for path in [*sources, SOURCES / "fake_gpu.py"]:
        digest.update(path.read_bytes())
    folder = engines / f"fake-gpu-{digest.hexdigest()[:16]}"
    metadata = folder / "fake_gpu-1.dist-info"
    metadata.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "_fake_gpu.so").exists():
            shutil.copy(SOURCES / "fake_gpu.py", folder)
            (metadata / "METADATA").write_text("Name: fake_gpu\nVersion: 1\n")
            (metadata / "entry_points.txt").write_text("[torch.backends]\nfake = fake_gpu:load\n")
            compile_into(folder, sources)
    return folder
