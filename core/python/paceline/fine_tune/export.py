"""Writes the trained model as a folder that peft or transformers opens."""

from __future__ import annotations

import contextlib
import copy
import os
import shutil
from pathlib import Path
from typing import Any

import peft

from paceline.common.failure import Failure
from paceline.fine_tune.causal_lm import stop_ids
from paceline.fine_tune.chat import ChatTemplate
from paceline.fine_tune.model import CLASSES_BUFFER, base_of
from paceline.fine_tune.pretrained import Pretrained

# An adapter's own files have no place for the classes. With a config.json, transformers would take the folder for a
# whole model.
CLASSIFIER_CONFIG = "classifier_config.json"


def write_folder(model: Any, pretrained: Pretrained, folder: str, merge: bool) -> None:
    """Merging changes `model` itself."""
    base = base_of(model)
    is_classifier = hasattr(model, CLASSES_BUFFER)
    # The files name the model as the user does, not by the folder in which this host has it.
    base.name_or_path = pretrained.name
    base.config.name_or_path = pretrained.name
    if isinstance(model, peft.PeftModel) and not merge:
        write_adapter(model, pretrained, folder, is_classifier)
    else:
        write_whole_model(model, pretrained, folder, is_classifier)
    for option in ("is_local", "local_files_only"):
        pretrained.tokenizer.init_kwargs.pop(option, None)
    pretrained.tokenizer.save_pretrained(folder)
    # safetensors makes its files private, so a server that runs as another user could read all but the weights.
    for weights in Path(folder).glob("*.safetensors"):
        shutil.copymode(Path(folder, "tokenizer_config.json"), weights)


def write_adapter(model: Any, pretrained: Pretrained, folder: str, is_classifier: bool) -> None:
    lora = model.active_peft_config
    lora.base_model_name_or_path = pretrained.name
    lora.revision = pretrained.revision or None
    # Left to decide this by itself, peft asks the hub whether the vocabulary has changed. It never does.
    model.save_pretrained(folder, save_embedding_layers=False)
    if is_classifier:
        base_of(model).config.to_json_file(os.path.join(folder, CLASSIFIER_CONFIG))


def untie_adapted_embeddings(base: Any) -> None:
    """Merging an adapter into one of two layers that share their weight would change the other too."""
    layers = (base.get_input_embeddings(), base.get_output_embeddings())
    adapted = [layer for layer in layers if isinstance(layer, peft.tuners.lora.LoraLayer)]
    if adapted and layers[1] is not None and layers[0].weight is layers[1].weight:
        layer = adapted[0].get_base_layer()
        layer.weight = copy.deepcopy(layer.weight)
        base.config.tie_word_embeddings = False
        base.config.get_text_config().tie_word_embeddings = False


def write_whole_model(model: Any, pretrained: Pretrained, folder: str, is_classifier: bool) -> None:
    if isinstance(model, peft.PeftModel):
        untie_adapted_embeddings(base_of(model))
        dtype = base_of(model).get_input_embeddings().weight.dtype
        model = model.merge_and_unload().to(dtype)
    if not is_classifier:
        with contextlib.suppress(Failure):  # A model for plain text needs no chat template.
            stops = stop_ids(model, pretrained, ChatTemplate(pretrained).end_of_turn)
            model.generation_config.eos_token_id = stops if len(stops) > 1 else stops[0]
    weights = {name: tensor for name, tensor in model.state_dict().items() if name != CLASSES_BUFFER}
    model.save_pretrained(folder, state_dict=weights)
