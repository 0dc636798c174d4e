"""Runs tests/gpu/run.sh on the fake GPU and on CPU ranks, and proves that the fake notices what a GPU would."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

ROOT = Path(__file__).resolve().parents[2]
SHORT_TIMING = ["--models", "mlp", "--ranks", "2", "--repeats", "1", "--seconds", "0.2"]


def run_script(*options, root=ROOT, **env):
    command = [root / "tests/gpu/run.sh", "--engines", os.environ["PACELINE_TEST_ENGINES"], *options]
    result = subprocess.run(command, env={**os.environ, **env}, capture_output=True, text=True, timeout=1100)
    return result.returncode, result.stdout + result.stderr


@pytest.mark.parametrize(("device", "count"), [("--fake", 65), ("--cpu", 30)])
def test_the_checks_pass_and_each_side_is_timed(device, count):
    status, output = run_script(device, *SHORT_TIMING)
    assert status == 0, output
    assert len(re.findall(r"^ok ", output, re.MULTILINE)) == count
    assert re.findall(r"^  (\S+) +[1-9][\d,]* \(", output, re.MULTILINE) == ["built-in", "python", "stock", "tuned"]


@pytest.mark.parametrize(
    ("lateness", "check"),
    [("20000", "alone"), ("2000", "built-in async in fp32; 2"), ("2000", "built-in sync in fp32; 1")],
)
def test_late_streams_alone_fail_no_check(lateness, check):
    """The tests below fail these checks on purpose, which must be for their faults."""
    status, output = run_script("--fake", "--only", "checks", "--checks", check, FAKE_GPU_LATE_MS=lateness)
    assert (status, output.count("\nok ") > 0) == (0, True), output


@pytest.mark.parametrize(
    ("file", "line", "replacement", "check", "words"),
    [
        ("early_loading.py", "stream.wait_stream(self.copy_stream)", "pass", "alone", "not finite|assertion|off by"),
        ("early_loading.py", "tensor.record_stream(stream)", "pass", "alone", "not finite|assertion|off by"),
        ("adapter.py", "self.model.to(self.device)", "self.model[3:].to(self.device)", "alone", "same device"),
        (
            "loader.py",
            "return batch.take(), len",
            "return batch.batch[:1] + (batch.take()[1].cpu(),), len",
            "alone",
            "same device",
        ),
    ],
    ids=["no stream wait", "no record_stream", "a layer on the CPU", "labels on the CPU"],
)
def test_a_fault_in_the_python_code_fails_a_check(tmp_path, file, line, replacement, check, words):
    for folder in ("core", "tests/gpu", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source = tmp_path / "core/python/paceline/rank/workload" / file
    assert source.read_text().count(line) == 1
    source.write_text(source.read_text().replace(line, replacement))
    status, output = run_script(
        "--fake", "--only", "checks", "--checks", check, root=tmp_path, FAKE_GPU_LATE_MS="20000"
    )
    assert status == 1, output
    assert re.search(f"(?s)FAILED.*({words})", output), output


@pytest.mark.parametrize(
    ("wait", "check"),
    [("stream_synchronize", "built-in async in fp32; 2"), ("event_synchronize", "built-in sync in fp32; 1")],
)
def test_an_engine_without_one_kind_of_wait_fails_a_check(wait, check):
    """The fake skips the wait, which saves compiling an engine that lacks it."""
    env = {"FAKE_GPU_SKIPS": wait, "FAKE_GPU_LATE_MS": "2000"}
    status, output = run_script("--fake", "--only", "checks", "--checks", check, **env)
    assert (status, "FAILED  " + check in output) == (1, True), output
