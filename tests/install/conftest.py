"""Provides an installed copy of Paceline for the tests in this folder."""

import subprocess

import pytest

from support.command_line import ROOT


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Installs into a DESTDIR, moves the tree to a path with spaces, and returns that path."""
    folder = tmp_path_factory.mktemp("installed")
    command = ["env", f"DESTDIR={folder}/a stage", "cmake", "--install", ROOT / "build", "--prefix", "/opt/first place"]
    subprocess.run(command, check=True, capture_output=True)
    return (folder / "a stage/opt/first place").rename(folder / "my programs")
