"""Tests what packaging/setup.sh and the build do on other systems. Stand-ins replace those systems' tools."""

import os
import shutil
import subprocess

import pytest

from support.command_line import ROOT

UBUNTU_22 = {"g++": "4:11.2.0-1ubuntu1", "cmake": "3.22.1-1ubuntu1", "qt6-base-dev": "6.2.4+dfsg-2ubuntu1"}
UBUNTU_22 |= {"libssh-dev": "0.9.6-2build1"}
DEBIAN_13 = {"g++": "4:14.2.0-1", "cmake": "3.31.6-2", "qt6-base-dev": "6.8.2+dfsg-9", "libssh-dev": "0.11.2-1"}


def set_up(folder, **programs):
    """Runs setup.sh where only these programs, and the basic ones, exist."""
    for name in ("bash", "dirname", "sed", "sort", "head", "env"):
        (folder / name).symlink_to(shutil.which(name))
    for name, script in {"sudo": '"$@"', **programs}.items():
        (folder / name).write_text(f"#!{shutil.which('bash')}\n{script}\n")
        (folder / name).chmod(0o755)
    env = {"PATH": str(folder), "HOME": str(folder)}
    return subprocess.run([ROOT / "packaging/setup.sh", "--build-only"], env=env, capture_output=True, text=True)


def bare_system(folder, offers):
    """Runs setup.sh on a system with nothing installed, whose apt offers these versions of packages."""
    cases = "".join(f'"{package}") echo "  Candidate: {version}";; ' for package, version in offers.items())
    installing = f'[[ $1 == update ]] || {{ echo "$@" >{folder}/installed; exit 9; }}'
    return set_up(folder, **{"apt-cache": f"case $2 in {cases} esac", "apt-get": installing})


def test_a_system_that_is_too_old_is_told_so_before_anything_is_installed(tmp_path):
    result = bare_system(tmp_path, UBUNTU_22)
    assert result.returncode == 1
    assert [line.strip() for line in result.stderr.splitlines() if "too old" in line] == [
        "g++ 11.2.0 is too old. Paceline needs 12 or newer.",
        "CMake 3.22.1 is too old. Paceline needs 3.25 or newer.",
        "Qt 6.2.4 is too old. Paceline needs 6.4 or newer.",
        "libssh 0.9.6 is too old. Paceline needs 0.10 or newer.",
    ]
    assert not (tmp_path / "installed").exists()


def test_apt_is_asked_only_for_the_packages_that_it_has(tmp_path):
    result = bare_system(tmp_path, DEBIAN_13)
    assert "This system's apt has no ninja-build" in result.stdout
    assert (tmp_path / "installed").read_text().split()[-4:] == list(DEBIAN_13)


def test_without_apt_the_installed_versions_count(tmp_path):
    versions = "case $2 in Qt6Core) echo 6.10.1;; libssh) echo 0.9.8;; esac"
    result = set_up(tmp_path, **{"pkg-config": versions, "g++": "echo 15", "cmake": "echo cmake version 4.1.0"})
    assert [line.split()[0] for line in result.stderr.splitlines() if "too old" in line] == ["libssh"]


def test_qcustomplot_is_found_through_pkg_config_where_it_has_no_cmake_file(tmp_path):
    if not shutil.which("pkg-config"):
        pytest.skip("there is no pkg-config")
    (tmp_path / "qcustomplot-qt6.pc").write_text("Name: a\nDescription: b\nVersion: 2.1.1\nCflags: -DFROM_PKG_CONFIG\n")
    configure = [
        "cmake",
        "-S",
        ROOT,
        "-B",
        tmp_path / "build",
        "-G",
        "Ninja",
        "-DCMAKE_DISABLE_FIND_PACKAGE_QCustomPlotQt6=ON",
    ]
    subprocess.run(configure, env={**os.environ, "PKG_CONFIG_PATH": str(tmp_path)}, check=True, capture_output=True)
    rules = (tmp_path / "build/build.ninja").read_text()
    assert "-DFROM_PKG_CONFIG" in rules
    assert "-Werror" not in rules


def test_ci_runs_the_readmes_commands_as_they_are():
    block = (ROOT / "README.md").read_text().split("```")[1]
    commands = [line.partition("#")[0].strip() for line in block.strip().splitlines()]
    lines = (ROOT / ".ci/run").read_text().splitlines()
    assert commands == ["packaging/run.sh", "packaging/test.sh", "packaging/test.sh --all"]
    assert [line for line in lines if any(command in line for command in commands)] == commands
    assert [line for line in lines if "=" in line or line.startswith("export")] == []
