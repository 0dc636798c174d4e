"""Looks for a workload's packages in this interpreter, and installs them beside it, never into it.

python -m paceline.environment.packages missing REQUIREMENT...           those that aren't met, as JSON
python -m paceline.environment.packages install FOLDER REQUIREMENT...    FOLDER must be on PYTHONPATH
"""

from __future__ import annotations

import importlib
import json
import re
import subprocess
import sys
from importlib import metadata


def is_met(requirement: str) -> bool:
    try:
        version = metadata.version(re.split(r"[^\w.-]", requirement)[0])
    except metadata.PackageNotFoundError:
        return False
    for name in ("packaging.requirements", "pip._vendor.packaging.requirements"):
        try:
            return bool(importlib.import_module(name).Requirement(requirement).specifier.contains(version, True))
        except ImportError:
            continue
    return True


def install(folder: str, requirements: list[str]) -> None:
    """In two passes, because --target alone would bring its own copy of all that the environment has, PyTorch too."""
    pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    pinned = f"torch=={metadata.version('torch')}"
    report = json.loads(subprocess.check_output([*pip, "--dry-run", "--report", "-", pinned, *requirements]))
    wanted = ["{name}=={version}".format(**entry["metadata"]) for entry in report["install"]]
    if wanted:
        subprocess.run([*pip, "--no-deps", "--upgrade", "--target", folder, *wanted], check=True)


if __name__ == "__main__":
    if sys.argv[1] == "missing":
        print(json.dumps({"missing": [one for one in sys.argv[2:] if not is_met(one)]}))
    else:
        try:
            install(sys.argv[2], sys.argv[3:])
        except subprocess.CalledProcessError as error:
            sys.exit(error.returncode)
