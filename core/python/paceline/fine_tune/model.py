"""Loads the pretrained model, and makes the right weights trainable."""

from __future__ import annotations

import copy
import json
import warnings
from collections.abc import Mapping
from typing import Any

import peft
import torch
import transformers

from paceline.common.contract import FineTuneConfig, FineTuneSettings
from paceline.common.failure import MAX_NAMES_LENGTH, Failure, summarize_error
from paceline.fine_tune.pretrained import Pretrained
from paceline.fine_tune.token_loss import TokenLoss

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
# A classifier carries its classes' names in this buffer, so that its weights can be exported without the data.
CLASSES_BUFFER = "class_names"
HEADS = ("classifier", "score")  # peft itself trains and saves a classifier's modules of these names.


def frozen_dtype(config: FineTuneConfig) -> Any:
    settings = config["settings"]
    if settings["method"] == "full":
        return torch.float32
    return DTYPES[config["precision"] if settings["dtype"] == "auto" else settings["dtype"]]


def classes_in(weights: Mapping[str, Any]) -> list[str]:
    return list(json.loads(bytes(weights[CLASSES_BUFFER].tolist()))) if CLASSES_BUFFER in weights else []


def base_of(model: Any) -> Any:
    """Returns the model of transformers. With LoRA, its layers have their adapters."""
    return model.get_base_model() if isinstance(model, peft.PeftModel) else model


def build_model(config: FineTuneConfig, pretrained: Pretrained, classes: list[str], notes: list[Failure]) -> Any:
    """Returns a classifier if there are `classes`, and otherwise a causal language model."""
    settings = config["settings"]
    model, new_weights = load_model(pretrained, classes, frozen_dtype(config))
    if new_weights:
        code = "data_note" if classes else "new_weights"  # A classifier is expected to get a new head.
        text = "%1 lacks these weights, so they start at random and are trained: %2."
        notes.append(Failure(code, text, pretrained.name, ", ".join(new_weights)[:MAX_NAMES_LENGTH]))
    if settings["method"] == "lora":
        model = add_lora(model, settings, new_weights, bool(classes))
    if settings["gradient_checkpointing"]:
        if not base_of(model).supports_gradient_checkpointing:
            text = "%1 doesn't support gradient checkpointing. Turn workload.fine_tune.gradient_checkpointing off."
            raise Failure("bad_model", text, pretrained.name)
        base_of(model).activation_checkpointing_enable({"use_reentrant": False})
    if classes:
        model.register_buffer(CLASSES_BUFFER, torch.tensor(list(json.dumps(classes).encode()), dtype=torch.uint8))
    else:
        model.token_loss = TokenLoss(base_of(model))
    return model.train()


def load_model(pretrained: Pretrained, classes: list[str], dtype: Any) -> tuple[Any, list[str]]:
    """Returns the model, and the names of its parameters that the pretrained files lack."""
    config = copy.deepcopy(pretrained.config)
    options = {**pretrained.options, "config": config, "dtype": dtype, "output_loading_info": True}
    auto_class = transformers.AutoModelForCausalLM
    if classes:
        auto_class = transformers.AutoModelForSequenceClassification
        options["ignore_mismatched_sizes"] = True  # It may have a head for another number of classes.
        config.id2label = dict(enumerate(classes))
        config.label2id = {name: index for index, name in enumerate(classes)}
        config.problem_type = "single_label_classification"
        # A decoder classifies by the last token that isn't this one.
        config.get_text_config().pad_token_id = pretrained.provide_pad_token()
    with pretrained.explain_errors():
        model, loading = auto_class.from_pretrained(pretrained.folder, **options)
    lacking = {*loading["missing_keys"], *(entry[0] for entry in loading["mismatched_keys"])}
    return model, [name for name, _ in model.named_parameters() if name in lacking]


def check_target_modules(model: Any, targets: list[str]) -> None:
    """peft is content if any one of the names matches, so a misspelt name would go unnoticed."""
    modules = dict(model.named_modules())
    for target in targets:
        if not any(name == target or name.endswith("." + target) for name in modules):
            kinds = (torch.nn.Linear, transformers.pytorch_utils.Conv1D)
            linear = {name.rpartition(".")[2] for name, module in modules.items() if isinstance(module, kinds)}
            text = "The model has no module %1. In workload.fine_tune.target_modules, choose from: %2."
            raise Failure("bad_target_modules", text, target, ", ".join(sorted(linear))[:MAX_NAMES_LENGTH])


def add_lora(model: Any, settings: FineTuneSettings, new_weights: list[str], is_classifier: bool) -> Any:
    targets = [name for name in settings.get("target_modules", []) if name != "all-linear"]
    check_target_modules(model, targets)
    new_parameters = [model.get_parameter(name) for name in new_weights]
    new_modules = {
        name.rpartition(".")[0] for name in new_weights if not (is_classifier and name.split(".")[0] in HEADS)
    }
    alpha = settings["alpha"]
    lora = peft.LoraConfig(
        task_type="SEQ_CLS" if is_classifier else "CAUSAL_LM",
        r=settings["rank"],
        lora_alpha=int(alpha) if alpha == int(alpha) else alpha,
        lora_dropout=settings["dropout"],
        target_modules=targets or "all-linear",
        modules_to_save=sorted(new_modules) or None,
    )
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "fan_in_fan_out")  # peft corrects that by itself, for GPT-2's layers.
            warnings.filterwarnings("ignore", "Model has `tie_word_embeddings")  # An export unties them to merge.
            model = peft.get_peft_model(model, lora)
    except ValueError as error:
        text = "peft can't add LoRA to these modules. Name linear layers in workload.fine_tune.target_modules. %1"
        raise Failure("bad_target_modules", text, summarize_error(str(error))) from error
    # peft trains a copy of each new module, and keeps the original frozen. Frozen weights are confirmed by checksums,
    # and random numbers differ between machines.
    for parameter in new_parameters:
        if not parameter.requires_grad:
            parameter.data.zero_()
    for parameter in model.parameters():
        if parameter.requires_grad:
            parameter.data = parameter.data.float()
    return model
