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

# Unlike g++, clang can instantiate templates in a precompiled header, which makes this check four times as fast.
COMPILER = "clang++-22"
# libstdc++ 12 uses a deprecated function of its own in std::stable_sort.
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Wno-deprecated-declarations"]
WARNINGS += ["-Wno-c2y-extensions"]  # PyTorch's macros use __COUNTER__.
# Sets of headers that are slow to read, the slowest first. A source gets the first set precompiled that it includes
# anyway, so that this hides no missing #include.
SLOW_HEADERS = [
    ("core/engine/common/libtorch.h",),
    ("tests/ui/window_fixture.h",),
    ("qcustomplot.h",),
    ("QTest", "QWidget", "core/runs/series/run_data.h"),
    ("QTest",),
    ("QWidget", "core/runs/series/run_data.h"),
    ("QWidget", "core/contract/settings.h"),
    ("QWidget",),
    ("core/runs/series/run_data.h",),
    ("app/cli/commands/commands.h",),
    ("core/runs/state/run_state.h",),
    ("core/contract/settings.h",),
    ("QString",),
    ("core/base/message.h",),
]
FEWEST_SOURCES_TO_PRECOMPILE = 4


@dataclass(frozen=True)
class Setup:
    """What a precompiled header must have in common with the sources that use it."""

    flags: tuple[str, ...]
    slow_headers: tuple[str, ...]


def slow_headers_of(source: Path) -> tuple[str, ...]:
    included: set[str] = set()
    for path in with_includes([source]):
        included.update(re.findall(r'#include [<"](.+)[>"]', path.read_text()))
    return next((headers for headers in SLOW_HEADERS if included.issuperset(headers)), ())


def setups_by_source() -> dict[Path, Setup]:
    """All sources outside the engine get the flags of all targets, so that they can share precompiled headers."""
    flags = flags_by_source()
    engine = {source for source in flags if source.is_relative_to(ROOT / "core/engine") or source.parent.name == "fake"}
    program_flags = sorted({flag for source in flags.keys() - engine for flag in flags[source]})
    setups = {}
    for source in flags:
        own_flags = flags[source] if source in engine else program_flags
        setups[source] = Setup((*own_flags, *WARNINGS), slow_headers_of(source))
    return setups


def precompile(setup: Setup, header: Path) -> list[str]:
    """Returns the flags that use the precompiled header."""
    header.write_text("".join(f"#include <{name}>\n" for name in setup.slow_headers))
    options = ["-x", "c++-header", "-fpch-instantiate-templates"]
    subprocess.run([COMPILER, *setup.flags, *options, str(header), "-o", f"{header}.pch"], check=True)
    return ["-include-pch", f"{header}.pch"]


def compiles(source: Path, flags: list[str]) -> bool:
    command = [COMPILER, *flags, "-fsyntax-only", str(source)]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(f"{source.relative_to(ROOT)} does not compile by itself:\n{result.stdout[:3000]}", flush=True)
    return result.returncode == 0


def main() -> int:
    version = subprocess.check_output([COMPILER, "--version"], text=True)
    setups = setups_by_source()
    marks = {
        source: mark_of("alone", with_includes([source]), version + " ".join(setup.flags))
        for source, setup in setups.items()
    }
    changed = [source for source in setups if not marks[source].exists()]
    users = Counter(setups[source] for source in changed)
    common = [setup for setup in users if setup.slow_headers and users[setup] >= FEWEST_SOURCES_TO_PRECOMPILE]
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
