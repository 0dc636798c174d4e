"""Tests that every text in the sources is translated in every catalogue, and that the command line uses the
translations.
"""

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
def source_texts(tmp_path_factory):
    template = tmp_path_factory.mktemp("catalogues") / "template.ts"
    subprocess.run([sys.executable, ROOT / "packaging/catalogues.py", template], check=True)
    return set(messages(template))


@pytest.mark.parametrize("language", ["de", "zh_CN"])
def test_a_catalogue_is_complete(source_texts, language):
    assert ("no_python", "There is no interpreter at %1. Correct the host's python.") in source_texts
    catalogue = messages(ROOT / f"translations/paceline_{language}.ts")
    assert set(catalogue) == source_texts, "Run packaging/catalogues.py, and translate what is new."
    assert [key for key, translation in catalogue.items() if translation.get("type") or not translation.text] == []
    # Placeholders, names of settings and flags must be the same in a translation.
    for (_, source), translation in catalogue.items():
        untranslated_parts = r"%\d|\b(?:ddp|training|cluster|workload|model_parallel)\.[a-z_.]*[a-z]|(?<![a-z])--[a-z]+"
        assert set(re.findall(untranslated_parts, source, re.ASCII)) == set(
            re.findall(untranslated_parts, translation.text, re.ASCII)
        ), source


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
