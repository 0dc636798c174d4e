"""Tests the files that `cmake --install` leaves, with the tools that read them, and the installed demo."""

import configparser
import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from support.command_line import ROOT, Paceline
from support.cpu_load import CORES


def output_of(*command, **variables):
    """Returns a command's output. The command must succeed, and print nothing on standard error."""
    env = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "", **variables}
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    return result.stdout


def man_page(prefix, name):
    return output_of("man", "--warnings", "-E", "UTF-8", "-M", prefix / "share/man", name, MANWIDTH="80")


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


@pytest.fixture
def installed(paceline, prefix):
    paceline.program = prefix / "bin/paceline"
    return paceline


def test_no_file_names_the_prefix_or_the_checkout(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file()]
    assert prefix / "share/doc/paceline/examples/resnet/resnet.py" in files
    for path in files:
        assert not re.search(re.escape(bytes(ROOT) + b"/") + b"|first place", path.read_bytes()), path


def test_the_man_page_has_every_command_and_flag(installed, prefix):
    page = man_page(prefix, "paceline")
    sections = dict(re.findall(r"^   (\w+)\n((?:(?: {7}.*)?\n)+)", page, re.MULTILINE))
    commands = re.findall(r"^  (\w+) ", installed("--help").stdout.partition("Subcommands:")[2], re.MULTILINE)
    assert "demo" in commands
    assert list(sections) == commands
    for command in commands:
        assert flags_in(installed(command, "--help").stdout) - {"--help"} == flags_in(sections[command]), command
    assert "paceline patch RUN KEY=VALUE... [--dry-run] [--as warm|cold]" in sections["patch"]


def test_the_other_man_pages(prefix):
    window = output_of(
        prefix / "bin/paceline-gui", "-platform", "offscreen", "--help", XDG_RUNTIME_DIR=str(prefix.parent)
    )
    assert flags_in(window) == flags_in(man_page(prefix, "paceline-gui"))
    keys = re.findall(r"^\| `([^`]+)` \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    assert len(keys) > 100
    assert set(keys) <= set(re.findall(r"^ {7}(\S+)", man_page(prefix, "paceline-run-file"), re.MULTILINE))


def test_the_schema_is_the_same_in_every_language(installed, prefix):
    installed.env["LC_ALL"] = "de_DE.UTF-8"
    assert installed("schema").stdout == (prefix / "share/paceline/run-file.schema.json").read_text()
    assert "nowhere/s.json" in installed("schema", "-o", "nowhere/s.json", status=2).stderr


def test_desktop_entry_icon_and_appstream_data_agree(prefix):
    [entry] = (prefix / "share/applications").iterdir()
    app_id = entry.stem
    metainfo = prefix / f"share/metainfo/{app_id}.metainfo.xml"
    assert output_of("desktop-file-validate", entry) == ""
    output_of("appstreamcli", "validate", "--no-net", metainfo)
    component = ElementTree.parse(metainfo)
    assert (component.findtext("id"), component.findtext("launchable")) == (app_id, entry.name)
    fields = configparser.ConfigParser(interpolation=None)
    fields.read(entry, encoding="utf-8")
    assert fields["Desktop Entry"]["Icon"] == app_id
    assert (prefix / f"share/icons/hicolor/scalable/apps/{app_id}.svg").exists()


def test_the_window_opens_the_demo_under_the_entrys_name(installed, prefix):
    [entry] = (prefix / "share/applications").iterdir()
    script = """
        "$0" --demo & trap "kill $!" EXIT
        until id=$(xwininfo -root -tree | awk '/"Paceline"/ {print $1; exit}') && [ "$id" ]; do sleep 0.05; done
        xprop -id "$id"
    """
    command = ["xvfb-run", "-a", "timeout", "100", "bash", "-c", script, prefix / "bin/paceline-gui"]
    env = {**installed.env, "QT_QPA_PLATFORM": "xcb", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    shown = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
    assert re.findall("StartupWMClass=(.*)", entry.read_text()) == re.findall(r'WM_CLASS.*, "(.*)"', shown)
    # Qt 6.4 passes the entry's name on only under Wayland, so this looks for it in the program.
    assert entry.stem.encode() in (prefix / "bin/paceline-gui").read_bytes()
    assert (installed.data / "examples/fashion-cnn.yaml").exists()


def test_the_demo_trains_on_the_users_own_cores(prefix, tmp_path, fashion):
    paceline = Paceline(tmp_path / "a user")
    paceline.program = prefix / "bin/paceline"
    paceline.prefix = ["taskset", "-c", str(CORES[-1])]
    changes = ["--set", f"workload.dataset.root={fashion}", "--set", "training.steps=3"]
    paceline("demo", *changes, "--out", "a run")
    status = json.loads(paceline("status", "a run", "--json").stdout)
    assert status["state"] == "finished"
    assert [rank["device"] for rank in status["ranks"]] == [f"cpu:{CORES[-1]}"] * 3
    assert "fashion-cnn" in (paceline.folder / "a run/report.html").read_text()


def test_the_demos_copy_follows_the_cores_unless_it_was_edited(installed):
    def without_data():
        refused = installed("demo", "--set", "workload.dataset.root=/nowhere", status=2)
        assert "dataset-fashion-mnist" in refused.stderr
        return copy.read_text()

    copy = installed.data / "examples/fashion-cnn.yaml"
    fresh = without_data()
    elsewhere = re.sub(r"cpu:\d+", "cpu:999", fresh)
    copy.write_text(elsewhere)
    assert without_data() == fresh
    copy.write_text(elsewhere + "# mine\n")
    assert without_data() == elsewhere + "# mine\n"


def test_the_demo_without_pytorch_names_the_remedy(installed):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", installed.folder / "bare"], check=True)
    installed.env["PACELINE_PYTHON"] = str(installed.folder / "bare/bin/python")
    assert "run 'paceline runtime install'" in installed("demo", status=1).stderr
