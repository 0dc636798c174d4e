"""Builds the engine, a C++ extension, against this interpreter's PyTorch. It needs a compiler, but no build system.

python -m paceline.environment.toolchain COMMAND

describe SOURCES      Prints a TorchEnvironment as JSON, or nothing if there is no PyTorch.
build SOURCES FOLDER  Builds FOLDER/_engine.so. It prints its progress as lines of two numbers: parts done, and in all.
import FOLDER         Imports FOLDER/_engine.so, to check that it works with this PyTorch.
tools                 Prints {"present": true} if there are a compiler and Python's headers, and otherwise false.
flags                 Prints the compiler's flags, one on each line.

SOURCES is a checkout, or a host's copy of the files that the engine needs.
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from types import ModuleType

from paceline.common import limits, memory
from paceline.common.contract import TorchEnvironment

FINGERPRINT_HEX_DIGITS = 24
ENGINE_FILE = "_engine.so"
OLDEST_GCC = 12
NEWEST_GCC = 16  # The search tries names from g++-16 down.
MEMORY_BYTES_PER_COMPILER = 2_500_000_000

# The engine is a unity build of two translation units. Parsing LibTorch's headers takes longer than compiling the code
# that uses them, so all of that code is in one unit. The other unit needs only the standard library.
TORCH_UNIT = "torch.cpp"
STANDARD_UNIT = "standard.cpp"
# The LibTorch unit mostly calls PyTorch's kernels, so it would gain nothing from the slower optimisation passes.
OPTIMIZATION_FLAGS = {TORCH_UNIT: ["-O1"], STANDARD_UNIT: ["-O2", "-ftree-vectorize"]}
# With this, g++ hardly ever runs its garbage collector, which saves a tenth of its time.
LARGE_HEAP_FLAG = "--param=ggc-min-heapsize=1000000"


def engine_files(sources: Path) -> list[Path]:
    """Returns the engine's sources and headers, relative to `sources`."""
    lines = (sources / "core/engine/sources.txt").read_text().splitlines()
    shared_folders = [line for line in lines if not line.startswith("#")]
    files = []
    for folder in ["core/engine", *shared_folders]:
        files += [path for path in (sources / folder).rglob("*") if path.suffix in (".h", ".cpp")]
    return sorted(path.relative_to(sources) for path in files)


def cpp_runtime_version() -> str:
    """Returns the file name of the libstdc++ that this interpreter loads, such as libstdc++.so.6.0.30."""
    ctypes.CDLL("libstdc++.so.6")
    return str(re.findall(r"libstdc\+\+\.so[.\d]*", Path("/proc/self/maps").read_text())[0])


def engine_fingerprint(sources: Path, torch_folder: Path) -> str:
    """Hashes what a build depends on: PyTorch, Python's ABI, the machine, its runtimes, this file and the sources."""
    libraries = [(path.name, path.stat().st_size) for path in sorted((torch_folder / "lib").glob("libtorch*.so"))]
    facts = [
        (torch_folder / "version.py").read_text(),
        libraries,
        sysconfig.get_config_var("SOABI"),
        platform.machine(),
        os.confstr("CS_GNU_LIBC_VERSION"),
        cpp_runtime_version(),
    ]
    digest = hashlib.sha256(repr(facts).encode() + Path(__file__).read_bytes())
    for path in engine_files(sources):
        digest.update(bytes(path) + (sources / path).read_bytes())
    return digest.hexdigest()[:FINGERPRINT_HEX_DIGITS]


def describe(sources: Path) -> TorchEnvironment | None:
    """Reads PyTorch's version.py as text. Importing PyTorch would add seconds to every launch."""
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        return None
    torch_folder = Path(spec.origin).parent
    version_text = (torch_folder / "version.py").read_text()
    # The file has lines such as `__version__ = '2.8.1+cu128'` and `cuda: Optional[str] = '12.8'`.
    cuda = re.search(r"^cuda\b.*= *['\"](.+?)['\"]", version_text, re.MULTILINE)
    return {
        "python": sys.executable,  # The agent recognises the report by this first key.
        "python_version": platform.python_version(),
        "torch": re.findall(r"__version__\b.*?['\"](.+?)['\"]\s*$", version_text, re.MULTILINE)[-1],
        "cuda": cuda[1] if cuda else None,
        "fingerprint": engine_fingerprint(sources, torch_folder),
    }


def installed_build_tool(name: str) -> Path:
    """Returns a path among the build tools that the agent installs on a host that lacks its own."""
    return Path(os.environ.get("PACELINE_BUILD_TOOLS", "/nonexistent"), name)


def is_new_enough(compiler: str) -> bool:
    version = subprocess.run([compiler, "-dumpversion"], capture_output=True, text=True).stdout
    major = re.search(r"\d+", version)  # The 12 of "12.2.0".
    return major is not None and int(major[0]) >= OLDEST_GCC


def find_compiler() -> list[str]:
    """Returns the words that start the compiler, or none if there is no compiler. CXX may be "ccache g++"."""
    if chosen := os.environ.get("CXX", "").strip():
        return [chosen] if shutil.which(chosen) else shlex.split(chosen)
    versioned_names = [f"g++-{version}" for version in range(NEWEST_GCC, OLDEST_GCC - 1, -1)]
    for name in ["g++", "c++", *versioned_names, str(installed_build_tool("bin/g++"))]:
        compiler = shutil.which(name)
        if compiler and is_new_enough(compiler):
            return [compiler]
    return []


def find_python_headers() -> str | None:
    installed_headers = installed_build_tool(f"include/python{sysconfig.get_python_version()}")
    for folder in (Path(sysconfig.get_path("include")), installed_headers):
        if (folder / "Python.h").exists():
            return str(folder)
    return None


def pybind11_flags() -> list[str]:
    """Returns the compiler flags that give the engine the same pybind11 ABI tag as PyTorch.

    pybind11 2, which PyTorch 2.8 uses, shares types only between modules that name the same compiler and ABI.
    """
    import torch

    flags = []
    for name in ("PYBIND11_COMPILER_TYPE", "PYBIND11_STDLIB", "PYBIND11_BUILD_ABI"):
        value = getattr(torch._C, f"_{name}", None)
        if value is not None:
            flags.append(f'-D{name}="{value}"')
    return flags


def compile_flags() -> list[str]:
    import torch
    from torch.utils import cpp_extension

    flags = ["-std=c++20", "-fPIC", "-fvisibility=hidden", "-DNDEBUG", "-DUSE_DISTRIBUTED", "-I."]
    flags.append(f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}")
    for folder in [*cpp_extension.include_paths(), find_python_headers() or "."]:
        flags += ["-isystem", folder]
    return flags + pybind11_flags()


def max_parallel_compilers(bytes_each: int = MEMORY_BYTES_PER_COMPILER) -> int:
    return max(1, min(limits.usable_cores(), memory.available_bytes() // bytes_each))


def write_build_tree(sources: Path, scratch: Path) -> None:
    """Copies the sources, and writes the two units that include them.

    In the copy, every build has the same relative paths, which lets ccache reuse an earlier one.
    """
    units = dict.fromkeys(OPTIMIZATION_FLAGS, "")
    for path in engine_files(sources):
        (scratch / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(sources / path, scratch / path)
        if path.suffix == ".cpp":
            unit = TORCH_UNIT if "engine" in path.parts else STANDARD_UNIT
            units[unit] += f'#include "{path}"\n'
    for unit, text in units.items():
        (scratch / unit).write_text(text)


def run_compiler(command: list[str], scratch: Path) -> None:
    # The sources have only just been copied, and ccache would refuse to cache files that are so new.
    env = {**os.environ, "CCACHE_SLOPPINESS": "include_file_mtime,include_file_ctime"}
    subprocess.run(command, cwd=scratch, env=env, check=True, stdout=sys.stderr)


def compile_command(compiler: list[str]) -> list[str]:
    launcher = ["ccache"] if len(compiler) == 1 and shutil.which("ccache") else []
    return [*launcher, *compiler, *compile_flags(), LARGE_HEAP_FLAG]


def compile_units(compiler: list[str], scratch: Path) -> None:
    command = compile_command(compiler)
    with ThreadPoolExecutor(max_parallel_compilers()) as pool:
        jobs = [
            pool.submit(run_compiler, [*command, *flags, "-c", unit, "-o", f"{unit}.o"], scratch)
            for unit, flags in OPTIMIZATION_FLAGS.items()
        ]
        part_count = len(jobs) + 1  # Linking is the last part.
        for parts_done, job in enumerate(as_completed(jobs), 1):
            if job.exception():
                pool.shutdown(cancel_futures=True)
                sys.exit(f"{shlex.join(compiler)} failed. The engine needs g++ 12 or newer, and Python's headers.")
            print(parts_done, part_count, flush=True)


def link(compiler: list[str], objects: list[str], module: str, scratch: Path) -> None:
    """Sets no rpath, so that the result can be copied to another host. PyTorch is always imported before the engine."""
    from torch.utils import cpp_extension

    libraries = [f"-L{path}" for path in cpp_extension.library_paths()]
    libraries += ["-ltorch", "-ltorch_cpu", "-lc10", "-ltorch_python"]
    run_compiler([*compiler, "-shared", "-s", *objects, *libraries, "-o", module], scratch)


def build(sources: Path, folder: Path) -> None:
    """Builds the engine. The engine appears in `folder` only once it has been imported successfully."""
    compiler = find_compiler()
    if not compiler:
        sys.exit("There is no C++ compiler. Install g++ 12 or newer.")
    with tempfile.TemporaryDirectory(dir=folder) as scratch_name:
        scratch = Path(scratch_name)
        write_build_tree(sources, scratch)
        compile_units(compiler, scratch)
        link(compiler, [f"{unit}.o" for unit in OPTIMIZATION_FLAGS], ENGINE_FILE, scratch)
        load_engine(scratch)
        (scratch / ENGINE_FILE).replace(folder / ENGINE_FILE)


def load_engine(folder: Path) -> ModuleType:
    importlib.import_module("torch")  # This loads the libraries that the engine is linked against.
    spec = importlib.util.spec_from_file_location("_engine", folder / ENGINE_FILE)
    if spec is None or spec.loader is None:
        raise ImportError(f"no engine in {folder}")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def main(command: str, *arguments: str) -> None:
    paths = [Path(argument).absolute() for argument in arguments]
    if command == "describe":
        if environment := describe(*paths):
            print(json.dumps(environment))
    elif command == "build":
        build(*paths)
    elif command == "import":
        load_engine(*paths)
    elif command == "tools":
        print(json.dumps({"present": bool(find_compiler() and find_python_headers())}))
    else:
        print("\n".join(compile_flags()))


if __name__ == "__main__":
    main(*sys.argv[1:])
