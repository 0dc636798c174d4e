"""Tests the fine-tuned model in one process: what is trained, its loss, its answers and its exports."""

import json
import shutil

import pytest
import torch

import paceline
from paceline.rank.workload import checks, frozen
from support.fine_tuning import FineTune, config_for, refusal, workload_for
from support.tiny_models import chats, reviews, write_causal_model, write_csv, write_encoder_model, write_jsonl

transformers = pytest.importorskip("transformers")
peft = pytest.importorskip("peft")

REMOTE_CODE = """
import pathlib, transformers
pathlib.Path({mark!r}).touch()
class OwnConfig(transformers.LlamaConfig):
    model_type = "own"
class OwnModel(transformers.LlamaForCausalLM):
    config_class = OwnConfig
"""


@pytest.fixture
def chat_file(tmp_path):
    return write_jsonl(tmp_path / "chats.jsonl", chats(40, max_turns=3))


@pytest.fixture
def review_file(tmp_path):
    return write_csv(tmp_path / "reviews.csv", reviews(60))


@pytest.fixture
def texts(monkeypatch):
    logged = {}
    monkeypatch.setattr(paceline, "log_text", logged.__setitem__)
    return logged


def first_samples(workload, count=12):
    return [workload.dataset("train")[index] for index in range(count)]


def trained(model):
    return {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}


def disturbed_model(workload):
    """Returns the model as if it had been trained. A new adapter has no effect."""
    torch.manual_seed(1)
    model = workload.model()
    for parameter in trained(model).values():
        parameter.data += 0.05 * torch.randn_like(parameter)
    return model.eval()


def edit_json(path, **changes):
    path.write_text(json.dumps({**json.loads(path.read_text()), **changes}))


@pytest.mark.parametrize(
    ("model_type", "sizes", "settings"),
    [
        ("llama", {}, {}),
        ("llama", {}, {"gradient_checkpointing": True}),
        ("llama", {}, {"target_modules": ["q_proj", "lm_head"]}),
        ("llama", {"tie_word_embeddings": True}, {"method": "full"}),
        ("gpt2", {"resid_pdrop": 0, "embd_pdrop": 0, "attn_pdrop": 0}, {}),
        ("gemma2", {"final_logit_softcapping": 2.0, "head_dim": 16, "sliding_window": 8}, {}),
        ("granite", {"logits_scaling": 4.0}, {}),
    ],
)
def test_loss_and_gradient_are_those_of_each_sample_alone(tmp_path, chat_file, model_type, sizes, settings):
    workload = workload_for(write_causal_model(tmp_path / "model", model_type, **sizes), chat_file, **settings)
    model = disturbed_model(workload).train()
    samples = first_samples(workload)
    loss, metrics = workload.loss(model, workload.collate(samples))
    gradients = torch.autograd.grad(3 * loss, list(trained(model).values()))
    logits = torch.cat([model(torch.tensor(sample["input_ids"])[None]).logits[0, :-1] for sample in samples])
    labels = torch.cat([torch.tensor(sample["labels"][1:]) for sample in samples])
    expected = torch.nn.functional.cross_entropy(logits, labels)
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(gradients, torch.autograd.grad(3 * expected, list(trained(model).values())))
    assert metrics["weight"] == (labels != -100).sum() > 256
    assert metrics["token_accuracy"] == pytest.approx((logits.argmax(-1) == labels).sum() / metrics["weight"])
    with torch.no_grad():
        torch.testing.assert_close(workload.evaluate(model, workload.collate(samples))["loss"], expected)


@pytest.mark.parametrize("method", ["lora", "full"])
def test_no_logits_are_kept_for_the_backward_pass(causal, chat_file, method):
    workload = workload_for(causal, chat_file, method=method)
    model = workload.model()
    loss, _ = workload.loss(model, workload.collate(first_samples(workload)))
    nodes = [loss.grad_fn]
    for node in nodes:
        nodes += [child for child, _ in node.next_functions if child and child not in nodes]
    softmaxes = [node for node in nodes if "LogSoftmax" in node.name()]
    assert len(nodes) > 100
    assert all(node._raw_saved_result.unpack_hook for node in softmaxes)  # Checkpointing computes these again.


@pytest.mark.slow
def test_a_compiled_model_follows_each_batch(causal, chat_file):
    workload = workload_for(causal, chat_file)
    model = disturbed_model(workload)
    batches = [workload.collate([sample]) for sample in first_samples(workload, 3)]
    expected = [workload.loss(model, batch)[0] for batch in batches]
    model.compile(backend="eager", dynamic=True)
    torch.testing.assert_close([workload.loss(model, batch)[0] for batch in batches], expected)


@pytest.mark.parametrize("kind", ["causal", "encoder"])
def test_only_frozen_weights_take_the_dtype(request, chat_file, review_file, kind):
    folder = request.getfixturevalue(kind)
    data = chat_file if kind == "causal" else review_file
    workload = workload_for(folder, data, dtype="bf16")
    model = workload.model()
    assert {(item.requires_grad, item.dtype) for item in model.parameters()} == {
        (True, torch.float32),
        (False, torch.bfloat16),
    }
    workload.loss(model, workload.collate(first_samples(workload)))[0].backward()
    assert all(parameter.grad.isfinite().all() for parameter in trained(model).values())
    assert checks.check_methods(workload, workload.dataset("train")) == []
    full = FineTune({**config_for(folder, data, method="full"), "precision": "bf16"}).model()
    assert {(item.requires_grad, item.dtype) for item in full.parameters()} == {(True, torch.float32)}


def test_lora_takes_its_settings(causal, chat_file):
    model = workload_for(causal, chat_file, rank=3, dropout=0.25, target_modules=["v_proj"]).model()
    assert {name.split(".")[-4] for name in trained(model)} == {"v_proj"}
    assert [getattr(model.active_peft_config, key) for key in ("r", "lora_alpha", "lora_dropout")] == [3, 8, 0.25]
    assert len(trained(workload_for(causal, chat_file).model())) == 2 * 7 * 2


@pytest.mark.parametrize(
    ("targets", "words"),
    [
        (["q_proj", "vproj"], "no module vproj. In workload.fine_tune.target_modules, choose from: down_proj"),
        (["mlp"], "linear"),
    ],
)
def test_wrong_target_modules_are_refused(causal, chat_file, targets, words):
    assert words in refusal(workload_for(causal, chat_file, target_modules=targets).model)


def test_a_model_that_does_not_fit_is_refused(causal, encoder, chat_file, review_file, tmp_path):
    assert "is a bert model, not a causal language model" in refusal(workload_for(encoder, chat_file).model)
    folder = shutil.copytree(causal, tmp_path / "model")
    (folder / "model.safetensors").write_bytes(b"half")
    assert "Check that its files are whole" in refusal(workload_for(folder, chat_file).model)
    edit_json(folder / "tokenizer_config.json", eos_token=None)
    assert "has no pad_token" in refusal(workload_for(folder, review_file).model)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        (folder / name).unlink()
    assert "token" in refusal(workload_for, folder, chat_file)


def test_remote_code_runs_only_if_it_is_trusted(causal, chat_file, tmp_path, monkeypatch):
    monkeypatch.setattr(transformers.dynamic_module_utils, "HF_MODULES_CACHE", str(tmp_path / "modules"))
    monkeypatch.setattr("builtins.input", lambda *_: "y")
    folder = shutil.copytree(causal, tmp_path / "model")
    (folder / "own.py").write_text(REMOTE_CODE.format(mark=str(tmp_path / "ran")))
    classes = {"AutoConfig": "own.OwnConfig", "AutoModelForCausalLM": "own.OwnModel"}
    edit_json(folder / "config.json", model_type="own", auto_map=classes)
    assert "set workload.fine_tune.trust_remote_code" in refusal(workload_for, folder, chat_file)
    assert not (tmp_path / "ran").exists()
    model = workload_for(folder, chat_file, trust_remote_code=True).model()
    assert type(model.get_base_model()).__name__ == "OwnModel"


def export(workload, model, folder, merge):
    """Exports as a run does: from a file of weights, when the data is gone."""
    torch.save(model.state_dict(), folder.with_suffix(".pt"))
    exporter, loaded = FineTune.for_export({**workload.config, "data_root": "/gone"}, str(folder.with_suffix(".pt")))
    exporter.export(loaded, folder, merge=merge)
    for file in folder.iterdir():
        assert workload.config["model_folder"].encode() not in file.read_bytes(), file.name
        assert b"class_names" not in file.read_bytes(), file.name
    return folder


@pytest.mark.parametrize(("method", "merge"), [("lora", False), ("lora", True), ("full", False)])
def test_an_exported_causal_model_opens_without_paceline(causal, chat_file, tmp_path, method, merge):
    settings = {
        "method": method,
        "gradient_checkpointing": True,
        "chat_template": "{{ messages[-1].content }}<|im_start|>",
    }
    workload = workload_for(
        causal, write_jsonl(chat_file, [{"text": "Ahoy, matey"}]), model="a/b", revision="c0ffee", **settings
    )
    model = disturbed_model(workload)
    folder = export(workload, model, tmp_path / "out", merge)
    if method == "lora" and not merge:
        opened = peft.PeftModel.from_pretrained(transformers.AutoModelForCausalLM.from_pretrained(causal), folder)
        lora = peft.PeftConfig.from_pretrained(folder)
        assert (lora.base_model_name_or_path, lora.revision) == ("a/b", "c0ffee")
    else:
        opened = transformers.AutoModelForCausalLM.from_pretrained(folder)
        assert opened.generation_config.eos_token_id == [2, 1]  # The new template ends an answer with another token.
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    assert tokenizer.chat_template == settings["chat_template"]
    assert opened.config.use_cache
    inputs = tokenizer("What is a cat?", return_tensors="pt")
    torch.testing.assert_close(opened(**inputs).logits, model(**inputs).logits, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("model_type", "method"),
    [
        ("bert", "lora"),
        ("bert", "full"),
        ("roberta", "lora"),
        ("distilbert", "lora"),
        ("llama", "lora"),
        ("headed", "lora"),
    ],
)
def test_a_classifier_s_new_weights_are_trained_and_exported(
    causal, encoder, review_file, tmp_path, model_type, method
):
    auto_class = transformers.AutoModelForSequenceClassification
    if model_type == "headed":  # Its head is for another number of classes.
        base = shutil.copytree(encoder, tmp_path / "model")
        auto_class.from_pretrained(encoder, num_labels=5).save_pretrained(base)
    else:
        base = causal if model_type == "llama" else write_encoder_model(tmp_path / "model", model_type)
    workload = workload_for(base, review_file, method=method, model="a/b")
    model = disturbed_model(workload)
    torch.manual_seed(2)
    for (name, one), other in zip(model.named_parameters(), workload.model().parameters(), strict=True):
        assert one.requires_grad or frozen.checksum(one) == frozen.checksum(other), name
    samples = first_samples(workload)
    batch = workload.collate(samples)
    expected = torch.cat([model(input_ids=torch.tensor(sample["input_ids"])[None]).logits for sample in samples])
    torch.testing.assert_close(
        workload.loss(model, batch)[0], torch.nn.functional.cross_entropy(expected, batch["labels"])
    )
    opened = [auto_class.from_pretrained(export(workload, model, tmp_path / "merged", merge=True))]
    if method == "lora":
        folder = export(workload, model, tmp_path / "adapter", merge=False)
        config = transformers.AutoConfig.from_pretrained(folder / "classifier_config.json")
        fresh = auto_class.from_pretrained(base, config=config, ignore_mismatched_sizes=True)
        opened.append(peft.PeftModel.from_pretrained(fresh, folder))
    for classifier in opened:
        assert classifier.config.id2label == {0: "bad", 1: "good", 2: "middling"}
        logits = classifier(input_ids=batch["input_ids"], attention_mask=batch["attention_mask"]).logits
        torch.testing.assert_close(logits, expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("target", ["q_proj", "lm_head", "embed_tokens"])
def test_merging_into_one_of_two_tied_layers_leaves_the_other(chat_file, tmp_path, target):
    base = write_causal_model(tmp_path / "model", tie_word_embeddings=True)
    workload = workload_for(base, chat_file, target_modules=[target], model="a/b")
    model = disturbed_model(workload)
    opened = transformers.AutoModelForCausalLM.from_pretrained(export(workload, model, tmp_path / "out", merge=True))
    ids = torch.tensor([[5, 6, 7]])
    torch.testing.assert_close(opened(ids).logits, model(ids).logits, atol=1e-4, rtol=1e-4)
    assert opened.config.tie_word_embeddings == (target == "q_proj")


def test_macro_f1_counts_the_classes_that_occur(encoder, review_file):
    outputs = {"labels": torch.tensor([0, 0, 0, 2]), "predicted": torch.tensor([0, 0, 2, 2])}
    assert workload_for(encoder, review_file).evaluate_split(outputs) == {
        "macro_f1": pytest.approx((4 / 5 + 2 / 3) / 2)
    }


def test_answers_are_those_of_each_prompt_alone(causal, chat_file, texts):
    long = "Please say in a few words what a cat is. " * 3
    prompts = ["What is\ntea?", long + "Now!", long + "Later!"]
    workload = workload_for(causal, chat_file, prompts=prompts)
    model = disturbed_model(workload)
    model.generation_config.update(do_sample=True, temperature=5.0, repetition_penalty=3.0)
    workload.log_samples(model)
    assert list(texts) == ["What is tea?", long[:79] + "…", long[:79] + "… (3)"]
    tokenizer = workload.pretrained.tokenizer
    for prompt, answer in zip(prompts, texts.values(), strict=True):
        ids = tokenizer.apply_chat_template([{"role": "user", "content": prompt}], add_generation_prompt=True)[
            "input_ids"
        ]
        for _ in range(8):
            ids.append(int(model(torch.tensor([ids])).logits[0, -1].argmax()))
        assert answer == tokenizer.decode(ids[-8:]) + "…"


def test_the_default_prompts_come_from_the_validation_data(causal, encoder, chat_file, review_file, texts):
    def logged(folder, data, **settings):
        texts.clear()
        workload = workload_for(folder, data, **settings)
        workload.log_samples(workload.model().eval())
        held_out = [workload.pretrained.tokenizer.decode(sample["input_ids"]) for sample in workload.data.validation]
        assert all(any(name in text for text in held_out) for name in texts)
        return dict(texts)

    assert len(logged(causal, chat_file)) == 3
    assert logged(causal, chat_file, max_new_tokens=0) == {}
    assert len(logged(causal, review_file, task="causal_lm")) == 3
    assert all(answer.split()[0] in ("bad", "good", "middling") for answer in logged(encoder, review_file).values())
    assert len(texts) == 3
