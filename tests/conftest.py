"""The fixtures and options that all tests share. docs/testing.md explains the marks."""

import contextlib
import os

import pytest

from support import gpus, idx
from support.command_line import Paceline
from support.forking import ForkServer
from support.lab import lab_for
from support.network import can_make_namespaces
from support.sshd import Sshd


def pytest_addoption(parser):
    parser.addoption("--fresh-ranks", action="store_true", help="start a new interpreter for every rank")


def pytest_collection_modifyitems(items):
    """Runs the slow suites first, so that no worker is left alone with a long test at the end."""
    items.sort(key=lambda item: item.get_closest_marker("slow") is None)


@pytest.fixture(scope="session", autouse=True)
def fake_gpu_python(tmp_path_factory):
    if gpus.MODE == "fake":
        os.environ["PACELINE_PYTHON"] = gpus.write_fake_python(tmp_path_factory.mktemp("fake") / "python")


@pytest.fixture(scope="session")
def forking_python(tmp_path_factory, pytestconfig):
    """Gives a function that returns the PACELINE_PYTHON for forked ranks. It takes the options of `forked_ranks`."""
    if pytestconfig.getoption("--fresh-ranks"):
        yield lambda **_options: os.environ["PACELINE_PYTHON"]
        return
    server = ForkServer(tmp_path_factory.mktemp("fork"))
    yield server.python
    server.stop()


@pytest.fixture
def paceline(tmp_path, request, monkeypatch):
    mark = request.node.get_closest_marker("forked_ranks")
    if mark and not request.node.get_closest_marker("fresh_ranks"):
        monkeypatch.setenv("PACELINE_PYTHON", request.getfixturevalue("forking_python")(**mark.kwargs))
    program = Paceline(tmp_path)
    yield program
    program.close()


@pytest.fixture
def sshd(tmp_path):
    server = Sshd(tmp_path / "box")
    yield server
    server.stop()


@pytest.fixture
def make_lab(paceline):
    if not can_make_namespaces():
        pytest.skip("network namespaces cannot be made here: that takes root and iproute2")
    with contextlib.ExitStack() as cleanup:
        yield lambda hosts, nat=(): cleanup.enter_context(lab_for(paceline, hosts, nat))


@pytest.fixture(scope="session")
def fashion(tmp_path_factory):
    """601 training samples: batches of 48 leave a ragged one of 25, and batches of 60 a single sample."""
    return idx.fashion_part(tmp_path_factory.mktemp("fashion"), 601, 200)
