"""Runs clang-tidy on all C++, tests and the engine included. Needs a finished build, and the PyTorch interpreter.

A folder that passed is remembered by the content of everything that went into it, and is not checked again. The others
are checked in a few large units, since most of the time goes to the headers of Qt or LibTorch. So a name in an unnamed
namespace must be unique within its unit. With --deep, the static analyser follows calls further, for much longer.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sources import ROOT, flags_by_source, mark_of, with_includes

# Older versions also search the headers of Qt and LibTorch for findings, which takes three times as long.
TIDY = "clang-tidy-22"


def units() -> dict[Path, tuple[list[Path], list[str]]]:
    """For each folder, its sources and their flags."""
    flags = flags_by_source()
    folders = defaultdict(list)
    for source in flags:
        folders[source.parent].append(source)
    return {
        folder: (sources, max((flags[source] for source in sources), key=len)) for folder, sources in folders.items()
    }


def check(name: str, folders: list[tuple[list[Path], list[str], Path]], options: list[str]) -> bool:
    # The static analyser follows included sources only in a file with this word in its name.
    unit = ROOT / "build/tidy" / f"UnifiedSource-{name}.cpp"
    sources = [source for own, _, _ in folders for source in own]
    unit.write_text("".join(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in sources))
    flags = list(dict.fromkeys(flag for _, own, _ in folders for flag in own))
    ours = f"--header-filter=^{re.escape(str(ROOT))}/(app|core|ui|tests)/"
    command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", ours, str(unit), "--", *flags, *options]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(f"{name}: " + ("clean" if result.returncode == 0 else f"FAILED\n{result.stdout}"), flush=True)
    for _, _, mark in folders if result.returncode == 0 else []:
        mark.touch()
    return result.returncode == 0


def unit_of(folder: Path) -> str:
    """Two mains can't share a unit."""
    top, own = folder.relative_to(ROOT).parts[:2]
    own_units = {"core/engine": "engine", "app/gui": "ui", "tests/benchmarks": "benchmarks", "tests/gpu": "fake-gpu"}
    return own_units.get(f"{top}/{own}", top)


def main(arguments: list[str]) -> int:
    (ROOT / "build/tidy").mkdir(exist_ok=True)
    options = [] if "--deep" in arguments else ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow"]
    versions = subprocess.check_output([TIDY, "--version"], text=True) + " ".join(options)
    changed = defaultdict(list)
    for folder, (sources, flags) in units().items():
        files = [ROOT / ".clang-tidy", Path(__file__), *with_includes(sources)]
        if not (mark := mark_of("tidy", files, versions + " ".join(flags))).exists():
            changed[unit_of(folder)].append((sources, flags, mark))
    # The longest first, so that no core is left with it at the end.
    names = sorted(changed, key=["engine", "core", "ui", "tests", "fake-gpu", "app", "benchmarks"].index)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda name: check(name, changed[name], options), names))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
