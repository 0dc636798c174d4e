"""tests/gpu/run.sh on CPU ranks, so that it still works when a GPU is at hand."""

import os
import re
import subprocess
from pathlib import Path


def test_its_checks_pass_and_each_side_is_timed():
    command = [Path(__file__).with_name("run.sh"), "--cpu", "--engines", os.environ["PACELINE_TEST_ENGINES"]]
    command += ["--models", "mlp", "--ranks", "2", "--repeats", "1", "--seconds", "0.2"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(re.findall(r"^ok ", done.stdout, re.MULTILINE)) == 20
    assert re.findall(r"^  (\S+) +[1-9][\d,]* \(", done.stdout, re.MULTILINE) == [
        "built-in",
        "python",
        "stock",
        "tuned",
    ]
