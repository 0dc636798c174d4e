import pytest

from support import idx
from support.command_line import Paceline


@pytest.fixture
def paceline(tmp_path):
    program = Paceline(tmp_path)
    yield program
    program.close()


@pytest.fixture(scope="session")
def fashion(tmp_path_factory):
    """601 training samples: batches of 48 leave a ragged one of 25, and batches of 60 a single sample."""
    return idx.fashion_part(tmp_path_factory.mktemp("fashion"), 601, 200)
