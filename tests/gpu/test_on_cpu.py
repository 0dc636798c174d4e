"""Runs tests/gpu/run.sh on CPU ranks, so that it is known to work when a GPU is at hand."""

import os
import re
import subprocess
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def test_the_checks_pass_and_each_side_is_timed():
    command = [Path(__file__).with_name("run.sh"), "--cpu", "--engines", os.environ["PACELINE_TEST_ENGINES"]]
    command += ["--models", "mlp", "--ranks", "2", "--repeats", "1", "--seconds", "0.2"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    assert len(re.findall(r"^ok ", result.stdout, re.MULTILINE)) == 20
    assert re.findall(r"^  (\S+) +[1-9][\d,]* \(", result.stdout, re.MULTILINE) == [
        "built-in",
        "python",
        "stock",
        "tuned",
    ]
