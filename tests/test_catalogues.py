"""Every string of the sources is in every catalogue, and the command line speaks them."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from support.command_line import ROOT


def messages(path):
    return {
        (context.findtext("name"), message.findtext("source")): message.find("translation")
        for context in ElementTree.parse(path).iter("context")
        for message in context.iter("message")
    }


@pytest.fixture(scope="module")
def wanted(tmp_path_factory):
    template = tmp_path_factory.mktemp("catalogues") / "template.ts"
    subprocess.run([sys.executable, ROOT / "packaging/catalogues.py", template], check=True)
    return set(messages(template))


@pytest.mark.parametrize("language", ["de", "zh_CN"])
def test_a_catalogue_is_complete(wanted, language):
    assert ("no_python", "There is no interpreter at %1. Correct the host's python.") in wanted
    catalogue = messages(ROOT / f"translations/paceline_{language}.ts")
    assert set(catalogue) == wanted, "Run packaging/catalogues.py, and translate what is new."
    assert [key for key, found in catalogue.items() if found.get("type") or not found.text] == []
    # Arguments, settings and flags must come through.
    for (_, source), found in catalogue.items():
        kept = r"%\d|\b(?:ddp|training|cluster|workload|model_parallel)\.[a-z_.]*[a-z]|(?<![a-z])--[a-z]+"
        assert set(re.findall(kept, source, re.ASCII)) == set(re.findall(kept, found.text, re.ASCII)), source


@pytest.mark.parametrize(
    ("locale", "language"), [("de_AT", "de"), ("zh_CN", "zh_CN"), ("zh_TW", None), ("fr_FR", None)]
)
def test_text_follows_the_locale_and_json_does_not(paceline, locale, language):
    path, _ = paceline.write("name: x\ntraining: {epochs: 1, epochs: 2}\n")
    english = paceline("validate", path, status=2).stderr
    as_json = json.loads(paceline("validate", path, "--json", status=2).stdout)
    paceline.env.update(LC_ALL=f"{locale}.UTF-8")
    assert (paceline("validate", path, status=2).stderr == english) == (language is None)
    assert json.loads(paceline("validate", path, "--json", status=2).stdout) == as_json
