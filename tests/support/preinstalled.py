"""Gives a test's empty workdir what an earlier launch would have left there, which saves seconds for each host."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


@functools.cache
def compiled_packages(program):
    """Returns a `packages` folder that holds the program's Python package, with its bytecode."""
    folder = Path(tempfile.mkdtemp(prefix="paceline-package-"))
    atexit.register(shutil.rmtree, folder)
    env = {**os.environ, "XDG_DATA_HOME": str(folder)}
    subprocess.run([program, "runtime", "path"], env=env, check=True, capture_output=True)
    packages = folder / "paceline/packages"
    # The ranks run under PyTorch's interpreter, and the agent under python3. A login by SSH may find another python3.
    for python in {os.environ["PACELINE_PYTHON"], shutil.which("python3"), shutil.which("python3", path=os.defpath)}:
        if python:
            subprocess.run([python, "-m", "compileall", "-q", packages], check=True)
    return packages


def preinstall(workdir, program):
    """Makes the workdir, with the tests' built engines and the agent's package."""
    workdir.mkdir(parents=True)
    (workdir / "engines").symlink_to(os.environ["PACELINE_TEST_ENGINES"])
    shutil.copytree(compiled_packages(program), workdir / "packages", copy_function=os.link)
