"""Runs clang-tidy on all C++, tests and the engine included. Needs a finished build, and the PyTorch interpreter.

A folder's sources are checked as one unit, so the headers of Qt or LibTorch are read once for all of them. A unit
that passed is remembered by the content of everything that went into it, and is not checked again.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TIDY = "clang-tidy-19"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "paceline/tidy")


def clang_flags(command: str) -> list[str]:
    """Those of g++'s flags that say how to read the source."""
    words = shlex.split(command)
    flags = [word for word in words if word.startswith(("-D", "-I", "-std", "-fPIC"))]
    return flags + [f"-isystem{folder}" for word, folder in pairwise(words) if word == "-isystem"]


def units() -> dict[Path, tuple[list[Path], list[str]]]:
    """For each folder, its sources and their flags."""
    commands = json.loads((ROOT / "build/compile_commands.json").read_text())
    flags = {Path(entry["file"]): clang_flags(entry["command"]) for entry in commands}
    toolchain = [sys.executable, "-m", "paceline.toolchain", "flags"]
    engine = subprocess.check_output(toolchain, cwd=ROOT / "core/python", text=True).splitlines()
    flags |= {path: [f"-I{ROOT}", *clang_flags(shlex.join(engine))] for path in (ROOT / "core/engine").glob("*.cpp")}
    folders = defaultdict(list)
    for top in ("app", "core", "ui", "tests"):
        for source in sorted((ROOT / top).rglob("*.cpp")):
            folders[source.parent].append(source)
    return {
        folder: (sources, max((flags[source] for source in sources), key=len)) for folder, sources in folders.items()
    }


def with_includes(files: list[Path]) -> list[Path]:
    found = set(files)
    while files:
        named = {ROOT / name for name in re.findall(r'#include "(.+\.h)"', files.pop().read_text())} - found
        found |= named
        files += named
    return sorted(found)


def check(folder: Path, sources: list[Path], flags: list[str], versions: str) -> bool:
    digest = hashlib.sha256((versions + " ".join(flags)).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", Path(__file__), *with_includes(list(sources))]:
        digest.update(path.read_bytes())
    passed = CACHE / digest.hexdigest()
    name = str(folder.resolve().relative_to(ROOT))
    if passed.exists():
        print(f"{name}: unchanged", flush=True)
        return True
    # The static analyser follows included sources only in a file with this word in its name.
    unit = ROOT / "build/tidy" / f"UnifiedSource-{name.replace('/', '-')}.cpp"
    unit.write_text("".join(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in sources))
    ours = f"--header-filter=^{re.escape(str(ROOT))}/(app|core|ui|tests)/"
    command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", ours, str(unit), "--", *flags]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(f"{name}: " + ("clean" if result.returncode == 0 else f"FAILED\n{result.stdout}"), flush=True)
    if result.returncode == 0:
        passed.touch()
    return result.returncode == 0


def main() -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    (ROOT / "build/tidy").mkdir(exist_ok=True)
    versions = subprocess.check_output([TIDY, "--version"], text=True)
    # The longest first, so that no core is left with it at the end.
    ordered = sorted(units().items(), key=lambda unit: (unit[0].name != "engine", -len(unit[1][0])))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: check(unit[0], unit[1][0], unit[1][1], versions), ordered))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
