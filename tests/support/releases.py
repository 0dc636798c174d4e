"""Locates the files that each release stored, which tests/fixtures/releases keeps."""

import hashlib

from support.command_line import ROOT

FOLDER = ROOT / "tests/fixtures/releases"
MADE_IN = "/mnt/fixture"
# These flags resume each run to the step at which its final_weights were recorded.
RESUME_FLAGS = {
    "stopped": [],
    "windows": ["--set", "training.epochs=3"],
    "stages": ["--set", "training.epochs=3", "--set", "workload.artifact_precision=fp32"],
}


def files_of(release):
    return sorted(path for path in release.rglob("*") if not path.is_dir() and path.name != "SHA256SUMS")


def checksums(release):
    """Returns the checksums of a folder's files, as sha256sum prints them."""
    paths = files_of(release)
    return "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(release)}\n" for path in paths)
