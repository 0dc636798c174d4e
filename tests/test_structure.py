"""The rules of docs/architecture.md on who may include whom."""

import re

import pytest

from support.command_line import ROOT

SOURCES = [path for top in ("app", "core", "ui") for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cpp")]
INCLUDES = [
    (str(path.relative_to(ROOT)), name)
    for path in SOURCES
    for name in re.findall(r'#include [<"](.+)[>"]', path.read_text())
]
# Each may include those before it.
LAYERS = ["core/base", "core/plan", "core/data", "core/support", "core/artifact", "core/journal", "core/config"]
LAYERS += ["core/hosts"]
LAYERS += ["core/supervisor", "core/analysis", "ui/theme", "ui/figures", "ui/report", "ui/widgets", "ui/plots"]
LAYERS += [
    "ui/timeline",
    "ui/plan",
    "ui/editor",
    "ui/hosts",
    "ui/monitor",
    "ui/runs",
    "ui/start",
    "ui/shell",
    "app/cli",
    "app/gui",
    "core/engine",
]


def layer(path):
    return LAYERS.index("/".join(path.split("/")[:2]))


def test_includes_point_downward():
    own = [(source, name) for source, name in INCLUDES if name.startswith(("app/", "core/", "ui/"))]
    assert len(own) > 100
    assert [(source, name) for source, name in own if layer(name) > layer(source)] == []


@pytest.mark.parametrize(
    ("library", "home"),
    [
        ("(torch|ATen|c10|pybind11)/", "core/engine/"),
        ("libssh/", "core/hosts/"),
        ("yaml-cpp/", "core/config/"),
        ("qcustomplot", "ui/plots/"),
    ],
)
def test_a_library_stays_in_its_folder(library, home):
    users = {source for source, name in INCLUDES if re.match(library, name)}
    assert users
    assert {source for source in users if not source.startswith(home)} == set()


def test_the_engine_builds_from_its_listed_sources_without_qt():
    listed = (ROOT / "core/engine/sources.txt").read_text().splitlines()

    def shipped(path):
        return path.startswith("core/engine/") or path.rpartition(".")[0] in listed

    needed = {name for source, name in INCLUDES if shipped(source)}
    assert {
        name for name in needed if name.startswith("Q") or (name.startswith(("core/", "ui/")) and not shipped(name))
    } == set()
    assert [
        source
        for source, name in INCLUDES
        if source.startswith(("core/base", "core/plan", "core/data")) and name.startswith("Q")
    ] == []
