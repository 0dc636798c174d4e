import contextlib

import pytest

from support import idx
from support.command_line import Paceline
from support.lab import lab_for
from support.network import can_make_namespaces
from support.sshd import Sshd


@pytest.fixture
def paceline(tmp_path):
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
        yield lambda hosts: cleanup.enter_context(lab_for(paceline, hosts))


@pytest.fixture(scope="session")
def fashion(tmp_path_factory):
    """601 training samples: batches of 48 leave a ragged one of 25, and batches of 60 a single sample."""
    return idx.fashion_part(tmp_path_factory.mktemp("fashion"), 601, 200)
