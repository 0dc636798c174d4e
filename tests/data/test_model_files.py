"""Tests which files of a pretrained model's folder are chosen for loading it."""

import json
import random

import pytest

from paceline.common import model_files
from paceline.common.failure import Failure

SMALL_FILES = ["config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json"]
TOKENIZER_FILES = [
    "added_tokens.json",
    "additional_chat_templates/tools.jinja",
    "chat_template.jinja",
    "merges.txt",
    "qwen.tiktoken",
    "sentencepiece.bpe.model",
    "special_tokens_map.json",
    "spiece.model",
    "tokenizer.model",
    "vocab.json",
    "vocab.txt",
]
CLUTTER = [
    ".env",
    ".git/config",
    "README.md",
    "checkpoint-5/config.json",
    "checkpoint-5/model.safetensors",
    "consolidated.safetensors",
    "flax_model.msgpack",
    "model.Q4_K_M.gguf",
    "modeling_own.py",
    "onnx/model.onnx",
    "optimizer.pt",
    "original/tokenizer.model",
    "rng_state.pth",
    "tf_model.h5",
    "token.txt",
    "train.json",
    "trainer_state.json",
    "training_args.bin",
]
# Each format's files, in the order of preference.
FORMATS = [
    ["model.safetensors"],
    ["model.safetensors.index.json", "model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"],
    ["pytorch_model.bin"],
    ["pytorch_model.bin.index.json", "pytorch_model-00001-of-00001.bin"],
]


def write_model(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("{}")
    for index, *shards in FORMATS:
        if shards and index in names:
            (folder / index).write_text(json.dumps({"weight_map": dict(enumerate(shards * 2))}))


def choose(folder, part="weights", with_code=False):
    query = {"model": "the model", "revision": "", "part": part, "with_code": with_code}
    return sorted(model_files.list_folder(folder, query)["names"])


@pytest.mark.parametrize("seed", range(20))
def test_one_format_of_the_weights_is_chosen_and_no_clutter(tmp_path, seed):
    draw = random.Random(seed)
    small = SMALL_FILES + draw.sample(TOKENIZER_FILES, 4)
    formats = sorted(draw.sample(FORMATS, draw.randint(1, 4)), key=FORMATS.index)
    write_model(tmp_path, small + CLUTTER + [name for files in formats for name in files])
    assert choose(tmp_path) == sorted(small + formats[0])
    assert choose(tmp_path, "tokenizer") == sorted(small)
    assert choose(tmp_path, with_code=True) == sorted([*small, *formats[0], "modeling_own.py"])


@pytest.mark.parametrize(
    ("names", "contents", "text"),
    [
        (["adapter_config.json", "adapter_model.safetensors"], {}, "is an adapter"),
        (["model.gguf"], {}, "has no config.json"),
        (["config.json", "model.safetensors"], {}, "has no tokeniser"),
        ([*SMALL_FILES, "model.onnx"], {}, "neither model.safetensors"),
        (SMALL_FILES + FORMATS[1][:2], {}, "a file of its weights"),
        (SMALL_FILES + FORMATS[1], {FORMATS[1][0]: '{"weight_map": {"a": "../secret"}}'}, "a file of its weights"),
        (SMALL_FILES + FORMATS[1], {FORMATS[1][0]: "[" * 100_000}, "is damaged"),
        (SMALL_FILES + FORMATS[0], {"model.safetensors": "version https://git-lfs.example/spec"}, "git lfs pull"),
    ],
)
def test_an_incomplete_model_is_refused(tmp_path, names, contents, text):
    write_model(tmp_path, names)
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    with pytest.raises(Failure) as refusal:
        choose(tmp_path)
    assert text in refusal.value.message["text"]
