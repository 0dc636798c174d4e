"""Checks that every C++ source compiles by itself, without a warning. Needs a finished build and PyTorch.

The build compiles many sources as one, where a missing #include goes unnoticed as long as a neighbour has it. A source
that passed is remembered by its content and its headers', and is not compiled again.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from sources import ROOT, flags_by_source, mark_of, with_includes

COMPILER = "g++"
# -Wrestrict misfires on std::string in g++ 12.
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-restrict"]
# Headers that are slow to read, the slowest first. A source gets the first that it includes anyway precompiled, so
# that hides no missing #include.
SLOW_HEADERS = ["core/engine/common/libtorch.h", "QtTest", "QTest", "QWidget", "QJsonObject"]
FEWEST_SOURCES_TO_PRECOMPILE = 4


@dataclass(frozen=True)
class Setup:
    """What a precompiled header must have in common with the sources that use it."""

    flags: tuple[str, ...]
    slow_header: str | None


def setup_of(source: Path, flags: list[str]) -> Setup:
    included = {
        name for path in with_includes([source]) for name in re.findall(r'#include [<"](.+)[>"]', path.read_text())
    }
    return Setup((*flags, *WARNINGS), next((name for name in SLOW_HEADERS if name in included), None))


def precompile(setup: Setup, header: Path) -> list[str]:
    """Returns the flags that use it."""
    header.write_text(f"#include <{setup.slow_header}>\n")
    subprocess.run([COMPILER, *setup.flags, "-x", "c++-header", str(header), "-o", f"{header}.gch"], check=True)
    return ["-include", str(header)]


def compiles(source: Path, flags: list[str]) -> bool:
    command = [COMPILER, *flags, "-fsyntax-only", str(source)]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(f"{source.relative_to(ROOT)} does not compile by itself:\n{result.stdout[:3000]}", flush=True)
    return result.returncode == 0


def main() -> int:
    version = subprocess.check_output([COMPILER, "--version"], text=True)
    setups = {source: setup_of(source, flags) for source, flags in flags_by_source().items()}
    marks = {
        source: mark_of("alone", with_includes([source]), version + " ".join(setup.flags))
        for source, setup in setups.items()
    }
    changed = [source for source in setups if not marks[source].exists()]
    users = Counter(setups[source] for source in changed)
    common = [setup for setup in users if setup.slow_header and users[setup] >= FEWEST_SOURCES_TO_PRECOMPILE]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        headers = [Path(folder, f"{number}.h") for number in range(len(common))]
        precompiled = dict(zip(common, pool.map(precompile, common, headers), strict=True))

        def check(source: Path) -> bool:
            passed = compiles(source, [*setups[source].flags, *precompiled.get(setups[source], [])])
            if passed:
                marks[source].touch()
            return passed

        failures = list(pool.map(check, changed)).count(False)
    print(f"{len(setups) - failures} of {len(setups)} sources compile by themselves")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
