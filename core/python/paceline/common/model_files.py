"""Chooses the files that loading a pretrained model needs, among those of a folder or of a repository on the hub.

These often hold much more: the same weights in several formats, a trainer's checkpoints and its optimiser's state.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from pathlib import Path

from paceline.common.contract import ModelFiles, ModelQuery
from paceline.common.failure import Failure

CONFIG = "config.json"
ADAPTER_CONFIG = "adapter_config.json"
TEMPLATE_FOLDER = "additional_chat_templates"  # It is the only subfolder that transformers reads.
# A tokeniser needs at least one of these. Each kind has its own names for them.
VOCABULARY = re.compile(
    r"tokenizer\.(json|model.*)|tekken\.json|[\w-]*vocab[\w-]*\.(json|txt)|[\w.-]+\.(model|tiktoken|spm|tokenizer)"
)
SETTINGS = re.compile(
    r"([\w-]+_)?config\.json|(added_tokens|special_tokens_map|byte_maps|emoji|normalizer|word_\w+)\.json"
    rf"|merges\.txt|dict\.txt|bpe\.codes|chat_template\.(jinja|json)|{TEMPLATE_FOLDER}/[^/]+\.jinja"
)
CODE = re.compile(r"\w+\.py")
# All weights, or the index of their shards. from_pretrained() prefers them in this order too.
WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json")
ADAPTER_WEIGHTS = ("adapter_model.safetensors", "adapter_model.bin")
LFS_POINTER_START = b"version https://git-lfs"


def choose_without_shards(names: Collection[str], query: ModelQuery) -> list[str]:
    """Returns the needed files, with the weights or their index last. Raises a Failure if one is missing."""
    model = query["model"]
    if CONFIG not in names and ADAPTER_CONFIG in names:
        text = "%1 is an adapter, and not a whole model. Give its base model, or merge the two first."
        raise Failure("no_model", text, model)
    if CONFIG not in names:
        raise Failure("no_model", "%1 has no config.json. Give a model in the format of transformers.", model)
    if query["part"] == "config":
        return [CONFIG]
    patterns = [VOCABULARY, SETTINGS, CODE] if query["with_code"] else [VOCABULARY, SETTINGS]
    chosen = sorted(name for name in names if any(pattern.fullmatch(name) for pattern in patterns))
    if not any(VOCABULARY.fullmatch(name) or name == "tokenizer_config.json" for name in chosen):
        text = "%1 has no tokeniser. Save the tokeniser beside the model, with its save_pretrained."
        raise Failure("no_model", text, model)
    if query["part"] == "tokenizer":
        return chosen
    weights = [name for name in WEIGHTS if name in names]
    if not weights:
        text = "%1 has neither model.safetensors nor pytorch_model.bin. Give a model in the format of transformers."
        raise Failure("no_model", text, model)
    # If the folder has an adapter too, from_pretrained() loads it. All hosts must then do the same.
    adapter = [name for name in ADAPTER_WEIGHTS if name in names and ADAPTER_CONFIG in names]
    return chosen + adapter[:1] + weights[:1]


def shards_in(index: Path, names: Collection[str], model: str) -> list[str]:
    """Returns the files that an index of weights refers to. Raises a Failure unless all are among `names`."""
    try:
        shards = sorted({str(name) for name in json.loads(index.read_bytes())["weight_map"].values()})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise Failure("no_model", "The file %2 of %1 is damaged. Get the model again.", model, index.name) from error
    for shard in shards:
        if shard not in names:
            raise Failure("no_model", "%1 lacks %2, a file of its weights. Get the model again.", model, shard)
    return shards


def is_index(name: str) -> bool:
    return name.endswith(".index.json")


def list_folder(folder: Path, query: ModelQuery) -> ModelFiles:
    """Chooses among the files of a folder. They may be symbolic links, as in the hub's cache."""
    paths = [*folder.glob("*"), *folder.glob(f"{TEMPLATE_FOLDER}/*")]
    names = {str(path.relative_to(folder)) for path in paths if path.is_file()}
    chosen = choose_without_shards(names, query)
    if is_index(chosen[-1]):
        chosen += shards_in(folder / chosen[-1], names, query["model"])
    for name in chosen:
        with (folder / name).open("rb") as file:
            if file.read(len(LFS_POINTER_START)) == LFS_POINTER_START:
                text = "The file %2 of %1 is only a pointer of Git LFS. Run 'git lfs pull' in that folder."
                raise Failure("no_model", text, query["model"], name)
    return {"folder": str(folder), "names": chosen, "commit": ""}
