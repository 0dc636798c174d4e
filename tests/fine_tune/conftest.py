"""Puts the training libraries on the path of the tests that run the workload in their own process."""

import os
import sys
from pathlib import Path

import pytest

from support import tiny_models

if libraries := os.environ.get("PACELINE_TEST_TRAINERS"):
    sys.path.append(libraries)


@pytest.fixture(scope="session")
def causal(tmp_path_factory):
    return tiny_models.write_causal_model(tmp_path_factory.mktemp("causal"))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny_models.write_encoder_model(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def real_model():
    if "PACELINE_TEST_MODEL" not in os.environ:
        pytest.skip("packaging/test.sh downloads the real model")
    return Path(os.environ["PACELINE_TEST_MODEL"])
