"""Checks whether this interpreter has a workload's packages, and installs missing ones in a separate folder.

python -m paceline.environment.packages missing REQUIREMENT...           Prints those that aren't met, as JSON.
python -m paceline.environment.packages install FOLDER REQUIREMENT...    FOLDER must be on PYTHONPATH.

The interpreter's own environment is never changed.
"""

from __future__ import annotations

import importlib
import json
import re
import subprocess
import sys
from importlib import metadata


def is_met(requirement: str) -> bool:
    """Whether an installed package meets the requirement.

    Without the `packaging` library, or pip's copy of it, versions can't be compared, and any version will do.
    """
    package = re.split(r"[^\w.-]", requirement)[0]  # The "numpy" of "numpy>=1.24".
    try:
        version = metadata.version(package)
    except metadata.PackageNotFoundError:
        return False
    for module_name in ("packaging.requirements", "pip._vendor.packaging.requirements"):
        try:
            parsed = importlib.import_module(module_name).Requirement(requirement)
        except ImportError:
            continue
        return bool(parsed.specifier.contains(version, prereleases=True))
    return True


def install(folder: str, requirements: list[str]) -> None:
    """Asks pip in a dry run what is missing, and then installs only that.

    `pip install --target` alone ignores what the environment has, and would bring a second copy of it, even of PyTorch.
    """
    pip_install = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    same_torch = [f"torch=={metadata.version('torch')}"] if is_met("torch") else []
    dry_run = [*pip_install, "--dry-run", "--report", "-", *same_torch, *requirements]
    report = json.loads(subprocess.check_output(dry_run))
    missing = ["{name}=={version}".format(**entry["metadata"]) for entry in report["install"]]
    if missing:
        subprocess.run([*pip_install, "--no-deps", "--upgrade", "--target", folder, *missing], check=True)


def main(command: str, *arguments: str) -> None:
    if command == "missing":
        print(json.dumps({"missing": [requirement for requirement in arguments if not is_met(requirement)]}))
        return
    folder, *requirements = arguments
    try:
        install(folder, requirements)
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)  # pip has printed the reason, and a traceback would bury it.


if __name__ == "__main__":
    main(*sys.argv[1:])
