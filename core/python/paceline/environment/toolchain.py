"""Describes this interpreter's PyTorch and builds the engine for it. Runs in the training environment.

python -m paceline.environment.toolchain COMMAND

describe SOURCES      Prints the environment and the engine's fingerprint, as JSON.
build SOURCES FOLDER  Builds FOLDER/_engine.so, and prints "done total" as it goes.
prove FOLDER          Imports the built engine.
tools                 Prints whether a compiler and Python's headers are present or lacking.
flags                 Prints the compiler's flags, one on each line.
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from types import ModuleType

BYTES_PER_COMPILER = 2_500_000_000
# The unit that uses LibTorch only calls its kernels, so it gains nothing from what takes the compiler longest.
OPTIMIZATION = {"torch.cpp": ["-O1"], "standard.cpp": ["-O2", "-ftree-vectorize"]}
# g++ then hardly collects its garbage, which saves a tenth of its time.
LARGE_HEAP = "--param=ggc-min-heapsize=1000000"


def engine_files(sources: Path) -> list[Path]:
    """The engine's sources and headers, relative to `sources`."""
    lines = (sources / "core/engine/sources.txt").read_text().splitlines()
    folders = ["core/engine", *(line for line in lines if not line.startswith("#"))]
    files = [path for folder in folders for path in (sources / folder).rglob("*") if path.suffix in (".h", ".cpp")]
    return sorted(path.relative_to(sources) for path in files)


def cpp_runtime() -> str:
    ctypes.CDLL("libstdc++.so.6")
    return str(re.findall(r"libstdc\+\+\.so[.\d]*", Path("/proc/self/maps").read_text())[0])


def describe(sources: Path) -> dict[str, object]:
    """Doesn't import PyTorch, which would add seconds to every launch."""
    found = importlib.util.find_spec("torch")
    if found is None or found.origin is None:
        return {"python": sys.executable, "torch": None}
    torch = Path(found.origin).parent
    version = (torch / "version.py").read_text()
    libraries = [(path.name, path.stat().st_size) for path in sorted((torch / "lib").glob("libtorch*.so"))]
    facts = [
        version,
        libraries,
        sysconfig.get_config_var("SOABI"),
        platform.machine(),
        os.confstr("CS_GNU_LIBC_VERSION"),
    ]
    digest = hashlib.sha256(repr([*facts, cpp_runtime()]).encode() + Path(__file__).read_bytes())
    for path in engine_files(sources):
        digest.update(bytes(path) + (sources / path).read_bytes())
    return {
        "python": sys.executable,
        "python_version": platform.python_version(),
        "torch": re.findall(r"__version__\b.*?['\"](.+?)['\"]\s*$", version, re.MULTILINE)[-1],
        "cuda": next(iter(re.findall(r"^cuda\b.*= *['\"](.+?)['\"]", version, re.MULTILINE)), None),
        "fingerprint": digest.hexdigest()[:24],
    }


def fetched_tools(name: str) -> Path:
    return Path(os.environ.get("PACELINE_BUILD_TOOLS", "/nonexistent"), name)


def find_compiler() -> str | None:
    def is_new_enough(compiler: str) -> bool:
        version = subprocess.run([compiler, "-dumpversion"], capture_output=True, text=True).stdout
        return int([*re.findall(r"\d+", version), 0][0]) >= 12

    names = ["g++", "c++", *(f"g++-{version}" for version in range(16, 11, -1)), str(fetched_tools("bin/g++"))]
    return os.environ.get("CXX") or next(filter(is_new_enough, filter(None, map(shutil.which, names))), None)


def find_headers() -> str | None:
    folders = [Path(sysconfig.get_path("include")), fetched_tools(f"include/python{sysconfig.get_python_version()}")]
    return next((str(folder) for folder in folders if (folder / "Python.h").exists()), None)


def compile_flags() -> list[str]:
    import torch
    from torch.utils import cpp_extension

    flags = ["-std=c++20", "-fPIC", "-fvisibility=hidden", "-DNDEBUG", "-DUSE_DISTRIBUTED", "-I."]
    flags.append(f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}")
    for folder in [*cpp_extension.include_paths(), find_headers() or "."]:
        flags += ["-isystem", folder]
    return flags + binding_flags()


def binding_flags() -> list[str]:
    """pybind11 2, which PyTorch 2.8 has, shares types only between modules that name the same compiler."""
    import torch

    names = ("PYBIND11_COMPILER_TYPE", "PYBIND11_STDLIB", "PYBIND11_BUILD_ABI")
    return [f'-D{name}="{value}"' for name in names if (value := getattr(torch._C, f"_{name}", None)) is not None]


def compiler_jobs() -> int:
    available = int(re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())[0]) * 1024
    return max(1, min(len(os.sched_getaffinity(0)), available // BYTES_PER_COMPILER))


def unity_sources(files: list[Path]) -> dict[str, str]:
    """The text of two units that include all sources. Reading LibTorch's headers takes longer than compiling what uses
    them, so one unit has all of that. The other needs only the standard library."""
    units = dict.fromkeys(OPTIMIZATION, "")
    for path in files:
        if path.suffix == ".cpp":
            units["torch.cpp" if "engine" in path.parts else "standard.cpp"] += f'#include "{path}"\n'
    return units


def build(sources: Path, folder: Path) -> None:
    from torch.utils import cpp_extension

    compiler = find_compiler() or sys.exit("There is no C++ compiler. Install g++ 12 or newer.")
    cached = ["ccache", compiler] if shutil.which("ccache") else [compiler]
    flags = compile_flags()
    files = engine_files(sources)
    units = unity_sources(files)
    env = {**os.environ, "CCACHE_SLOPPINESS": "include_file_mtime,include_file_ctime"}

    # The copy gives every build the same relative paths, which is what lets ccache serve a later one.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for path in files:
            (scratch / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(sources / path, scratch / path)
        for name, text in units.items():
            Path(scratch, name).write_text(text)

        def run(*command: str) -> None:
            subprocess.run(command, cwd=scratch, env=env, check=True, stdout=sys.stderr)

        with ThreadPoolExecutor(compiler_jobs()) as pool:
            jobs = [
                pool.submit(run, *cached, *flags, LARGE_HEAP, *OPTIMIZATION[unit], "-c", unit, "-o", f"{unit}.o")
                for unit in units
            ]
            for done, job in enumerate(as_completed(jobs), 1):
                if job.exception():
                    pool.shutdown(cancel_futures=True)
                    sys.exit(f"{compiler} failed. The engine needs g++ 12 or newer, and Python's headers.")
                print(done, len(jobs) + 1, flush=True)
        # No search path is linked in: PyTorch is imported first, and so the build can be copied to another host.
        libraries = [f"-L{path}" for path in cpp_extension.library_paths()]
        libraries += ["-ltorch", "-ltorch_cpu", "-lc10", "-ltorch_python"]
        run(compiler, "-shared", "-s", *(f"{unit}.o" for unit in units), *libraries, "-o", "_engine.so")
        load_engine(Path(scratch))
        Path(scratch, "_engine.so").replace(folder / "_engine.so")


def load_engine(folder: Path) -> ModuleType:
    importlib.import_module("torch")
    spec = importlib.util.spec_from_file_location("_engine", folder / "_engine.so")
    if spec is None or spec.loader is None:
        raise ImportError(f"no engine in {folder}")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def main(verb: str, *arguments: str) -> None:
    paths = [Path(argument).absolute() for argument in arguments]
    if verb == "describe":
        print(json.dumps(describe(*paths)))
    elif verb == "build":
        build(*paths)
    elif verb == "tools":
        print("present" if find_compiler() and find_headers() else "lacking")
    elif verb == "prove":
        load_engine(*paths)
    else:
        print("\n".join(compile_flags()))


if __name__ == "__main__":
    main(*sys.argv[1:])
