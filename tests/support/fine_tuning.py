"""Builds the fine-tuning workload in a test's own process. Without the libraries, importing this skips the test."""

import re

import pytest

pytest.importorskip("peft", reason="packaging/test.sh installs the training libraries")

from paceline.common.failure import Failure
from paceline.fine_tune.data import Data
from paceline.fine_tune.pretrained import Pretrained
from paceline.fine_tune.preview import make_preview
from paceline.fine_tune.workload import FineTune

SETTINGS = {
    "task": "auto",
    "method": "lora",
    "rank": 4,
    "alpha": 8,
    "dropout": 0,
    "max_length": 1024,
    "gradient_checkpointing": False,
    "dtype": "auto",
    "trust_remote_code": False,
    "max_new_tokens": 8,
}


def config_for(model_folder, data, seed=0, fraction=None, revision="", **settings):
    config = {
        "settings": {**SETTINGS, "model": str(model_folder), **settings},
        "model_folder": str(model_folder),
        "model_revision": revision,
        "data_root": str(data),
        "seed": seed,
        "precision": "fp32",
    }
    return config if fraction is None else {**config, "validation_fraction": fraction}


def workload_for(model_folder, data, **settings):
    return FineTune(config_for(model_folder, data, **settings))


def load(model_folder, data, **settings):
    config = config_for(model_folder, data, **settings)
    return Data(config, Pretrained(config))


def preview(model_folder, data, **settings):
    return make_preview(config_for(model_folder, data, **settings))


def marked(model_folder, data, **settings):
    """Returns each sample's text, with its trained parts in «» and its cut-off part in ⟦⟧."""

    def mark(span):
        if span["is_cut_off"]:
            return f"⟦{span['text']}⟧"
        return f"«{span['text']}»" if span["is_trained"] else span["text"]

    return ["".join(map(mark, record["spans"])) for record in preview(model_folder, data, **settings)["records"]]


def wording(message):
    return re.sub(r"%(\d)", lambda match: message["args"][int(match[1]) - 1], message["text"])


def notes_of(data):
    return [(note.message["code"], wording(note.message)) for note in data.notes()]


def refusal(function, *arguments, **options):
    """Returns the words of the Failure that the call must raise."""
    with pytest.raises(Failure) as caught:
        function(*arguments, **options)
    return wording(caught.value.message)


def user(content, **keys):
    return {"role": "user", "content": content, **keys}


def assistant(content, **keys):
    return {"role": "assistant", "content": content, **keys}
