"""Opens the pretrained model's configuration and tokeniser. It reads only the model's folder, and needs no PyTorch."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Any

import huggingface_hub
import transformers
from transformers.models.auto.modeling_auto import (
    MODEL_FOR_CAUSAL_LM_MAPPING_NAMES,
    MODEL_FOR_MASKED_LM_MAPPING_NAMES,
    MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES,
)

from paceline.common.contract import FineTuneConfig
from paceline.common.failure import Failure, is_out_of_memory, summarize_error


def forbid_hub_kernels(trusts_remote_code: bool) -> None:
    """By default, transformers replaces layers on a GPU by kernels that it downloads from the hub. That is remote code.

    A model's configuration can name such a kernel too, which only the offline mode stops.
    """
    if trusts_remote_code:
        os.environ.setdefault("USE_HUB_KERNELS", "NO")  # A host may be unable to reach the hub.
        return
    os.environ["USE_HUB_KERNELS"] = "NO"
    huggingface_hub.constants.HF_HUB_OFFLINE = True


class Pretrained:
    def __init__(self, config: FineTuneConfig) -> None:
        # What these would say of a new head or a long text, the workload's own notes say.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        settings = config["settings"]
        forbid_hub_kernels(settings["trust_remote_code"])
        self.folder = config["model_folder"]
        self.name = settings.get("model", self.folder)
        self.revision = config["model_revision"]
        # Given False rather than nothing, transformers refuses remote code instead of asking on the terminal.
        self.options = {"local_files_only": True, "trust_remote_code": settings["trust_remote_code"]}
        with self.explain_errors():
            self.config = transformers.AutoConfig.from_pretrained(self.folder, **self.options)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.folder, **self.options)
        # Without its files, a tokeniser is built with nothing but its special tokens.
        if len(self.tokenizer) <= len(self.tokenizer.added_tokens_decoder) + 1:
            raise Failure("bad_model", "%1 has no tokeniser. Save one into its folder with save_pretrained.", self.name)
        if "chat_template" in settings:
            self.tokenizer.chat_template = settings["chat_template"]
        positions = getattr(self.config.get_text_config(), "max_position_embeddings", None)
        limits = (positions, self.tokenizer.model_max_length)
        self.context_length = int(min(limit for limit in limits if limit and limit > 0))
        self.max_length = min(settings["max_length"], self.context_length)

    @contextlib.contextmanager
    def explain_errors(self) -> Iterator[None]:
        """Turns what from_pretrained raises into a Failure."""
        try:
            yield
        except Exception as error:
            cause = summarize_error(f"{type(error).__name__}: {error}")
            if is_out_of_memory(cause):
                raise
            if "trust_remote_code" in str(error) and not self.options["trust_remote_code"]:
                text = (
                    "%1 needs Python code that comes with it. If you trust its author to run code on your hosts, set "
                    "workload.fine_tune.trust_remote_code."
                )
                raise Failure("remote_code", text, self.name) from error
            if "offline mode" in str(error) and not self.options["trust_remote_code"]:
                text = (
                    "%1 needs code from the hub, such as a kernel. If you trust its author to run code on your hosts, "
                    "set workload.fine_tune.trust_remote_code. %2"
                )
                raise Failure("remote_code", text, self.name, cause) from error
            text = "transformers %1 can't load %2. Check that its files are whole, and that this version knows it. %3"
            raise Failure("bad_model", text, transformers.__version__, self.name, cause) from error

    def classes(self) -> list[str]:
        return [str(name) for _, name in sorted((self.config.id2label or {}).items())]

    def has_own_class(self, auto_class: str) -> bool:
        return auto_class in getattr(self.config, "auto_map", {})

    def check_can_write(self) -> None:
        """transformers would load BERT as a causal model too, which would then see the very tokens that it predicts."""
        kind = self.config.model_type
        is_masked = kind in MODEL_FOR_MASKED_LM_MAPPING_NAMES
        is_encoder = is_masked and not getattr(self.config, "is_decoder", False)
        is_known = kind in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES or self.has_own_class("AutoModelForCausalLM")
        if is_encoder or self.config.is_encoder_decoder or not is_known:
            text = (
                "%1 is a %2 model, not a causal language model, so it can't learn to write. Choose another model, or "
                "classify with this one: give each text a label, and set workload.fine_tune.label_column."
            )
            raise Failure("wrong_task", text, self.name, kind)

    def check_can_classify(self) -> None:
        kind = self.config.model_type
        is_known = kind in MODEL_FOR_SEQUENCE_CLASSIFICATION_MAPPING_NAMES
        if not is_known and not self.has_own_class("AutoModelForSequenceClassification"):
            text = "transformers has no classifier for %1, which is a %2 model. Choose another model."
            raise Failure("wrong_task", text, self.name, kind)

    def require_eos_token(self) -> str:
        if self.tokenizer.eos_token is None:
            text = "The tokeniser of %1 has no eos_token, so the model can't learn to stop. Save it with one."
            raise Failure("bad_model", text, self.name)
        return str(self.tokenizer.eos_token)

    def provide_pad_token(self) -> Any:
        """Returns the pad token's id. A tokeniser without one borrows another, as a new token has no embedding."""
        tokenizer = self.tokenizer
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token or tokenizer.unk_token
        if tokenizer.pad_token is None:
            text = "The tokeniser of %1 has no pad_token, and no eos_token to stand in for it. Save it with one."
            raise Failure("bad_model", text, self.name)
        return tokenizer.pad_token_id
