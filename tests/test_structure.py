"""The rules of docs/architecture.md on what goes where, and on who may include whom."""

import re
from collections import Counter
from pathlib import PurePath

import pytest

from support.command_line import ROOT

SOURCES = [path for top in ("app", "core", "ui") for path in (ROOT / top).rglob("*") if path.suffix in (".h", ".cpp")]
INCLUDES = [
    (str(path.relative_to(ROOT)), name)
    for path in SOURCES
    for name in re.findall(r'#include [<"](.+)[>"]', path.read_text())
]
OWN_INCLUDES = [(source, name) for source, name in INCLUDES if name.startswith(("app/", "core/", "ui/"))]

# A folder may include only itself and the folders before it.
FOLDERS = [
    "core/base",
    "core/training/schedule",
    "core/training/balancing",
    "core/training/layers",
    "core/training/parallel",
    "core/data/formats",
    "core/data/table",
    "core/data/dataset",
    "core/contract",
    "core/recording",
    "core/support",
    "core/artifact",
    "core/runfile/yaml",
    "core/runfile/fields",
    "core/runfile/validation",
    "core/runfile/editing",
    "core/runs/directory",
    "core/runs/state",
    "core/runs/series",
    "core/runs/summary",
    "core/hosts",
    "core/hosts/models",
    "core/network",
    "core/snapshot",
    "core/control",
    "core/supervisor/host",
    "core/supervisor",
    "core/diagnosis",
    "core/export",
    "core/preflight",
    "ui/theme",
    "ui/figures",
    "ui/pictures",
    "ui/widgets",
    "ui/plots",
    "ui/timeline",
    "ui/plan",
    "ui/report",
    "ui/shared",
    "ui/editor/form",
    "ui/editor/layers",
    "ui/editor",
    "ui/hosts",
    "ui/monitor",
    "ui/runs",
    "ui/start",
    "ui/shell",
    "app/cli/common",
    "app/cli/commands",
    "app/cli",
    "app/gui",
    "core/engine/common",
    "core/engine/collectives",
    "core/engine/serialization",
    "core/engine/pipeline",
    "core/engine/step",
    "core/engine/averaging",
    "core/engine/checkpoint",
    "core/engine/loop",
    "core/engine/builtin",
    "core/engine/bindings",
    "core/shim",
]
PAGES = ("ui/editor/", "ui/hosts/", "ui/monitor/", "ui/runs/", "ui/start/")
MOST_FILES_IN_A_FOLDER = 40
MOST_LOOK_UPS = 250


def place_of(path):
    return FOLDERS.index(str(PurePath(path).parent))


def page_of(path):
    return next((page for page in PAGES if path.startswith(page)), None)


def test_includes_follow_the_order_of_the_folders():
    assert len(OWN_INCLUDES) > 100
    assert [(source, name) for source, name in OWN_INCLUDES if place_of(name) > place_of(source)] == []


def test_pages_of_the_window_do_not_include_each_other():
    between_pages = [(source, name) for source, name in OWN_INCLUDES if page_of(source) and page_of(name)]
    assert [(source, name) for source, name in between_pages if page_of(source) != page_of(name)] == []


def test_no_folder_is_crowded():
    files = [path for top in ("app", "core", "docs", "packaging", "tests", "ui") for path in (ROOT / top).rglob("*")]
    sizes = Counter(path.parent for path in files if path.is_file() and "__pycache__" not in path.parts)
    assert {folder: size for folder, size in sizes.items() if size > MOST_FILES_IN_A_FOLDER} == {}


@pytest.mark.parametrize(
    ("library", "home"),
    [
        ("(torch|ATen|c10|pybind11)/", "core/engine/"),
        ("libssh/", "core/hosts/"),
        ("openssl/", "core/network/"),
        ("yaml-cpp/", "core/runfile/yaml/"),
        ("qcustomplot", "ui/plots/"),
    ],
)
def test_a_library_stays_in_its_folder(library, home):
    users = {source for source, name in INCLUDES if re.match(library, name)}
    assert users
    assert {source for source in users if not source.startswith(home)} == set()


def test_the_engine_builds_from_its_listed_folders_without_qt():
    lines = (ROOT / "core/engine/sources.txt").read_text().splitlines()
    shipped = ("core/engine/", *(f"{line}/" for line in lines if not line.startswith("#")))
    # value_types.h includes Qt's headers only when it is compiled with Qt.
    needed = {name for source, name in INCLUDES if source.startswith(shipped) and "value_types" not in source}
    assert {name for name in needed if name.startswith("Q")} == set()
    assert {name for name in needed if name.startswith(("core/", "ui/")) and not name.startswith(shipped)} == set()


def test_python_subpackages_import_only_what_they_may():
    package = ROOT / "core/python/paceline"
    # A rank loads the engine with the toolchain. The agent describes the project, and reads the environment's report.
    allowed = {"rank": {"environment"}, "agent": {"environment", "project"}, "startup": {"project"}}
    allowed["selftest"] = {"agent", "environment", "rank"}  # It starts ranks as the agent would.
    allowed["fine_tune"] = {"rank"}
    subpackages = {path.name for path in package.iterdir() if path.is_dir()}
    for path in package.glob("*/**/*.py"):
        own = path.relative_to(package).parts[0]
        imported = set(re.findall(r"^\s*(?:from|import) paceline\.(\w+)", path.read_text(), re.MULTILINE))
        assert imported & subpackages <= {own, "common", *allowed.get(own, ())}, path


def test_few_values_are_looked_up_by_a_string_key():
    """JSON is parsed once, into a struct. The pattern also counts some calls on plain strings and maps."""
    look_up = re.compile(r'\[u?"[^"]*"\]|\b(?:value|valueAt|contains|take|find|at|isGiven)\((?:[\w.]+, )?u?"[^"]*"')
    assert sum(len(look_up.findall(path.read_text())) for path in SOURCES) <= MOST_LOOK_UPS


def test_no_code_compares_the_name_of_a_policy():
    comparison = re.compile(r'[=!]= (?:"(?:sync|cadence|async)"|PolicyKind::)')
    assert [path for path in SOURCES if comparison.search(path.read_text())] == []


def opens_with_its_purpose(header):
    """A header has a comment before its namespace, or else begins with a class or struct that has one."""
    before, _, body = header.read_text().partition("namespace paceline {\n")
    first_class = r"(\s*(class|struct) \w+;)*\s*(///.*\n)+(template.*\n)?(class|struct) "
    return bool(re.search(r"^//", before, re.MULTILINE) or re.match(first_class, body))


def test_each_header_opens_with_its_purpose():
    assert [path for path in SOURCES if path.suffix == ".h" and not opens_with_its_purpose(path)] == []
