"""Fine-tunes on two real ranks, and compares the losses with those of TRL's SFTTrainer on the same batches."""

import os
import re

import pytest
import torch

from support import reference
from support.command_line import cpu_ranks
from support.fine_tuning import load
from support.tiny_models import OPENING, chats, reviews, write_csv, write_jsonl

transformers = pytest.importorskip("transformers")
peft = pytest.importorskip("peft")

SEED = 42
WITH_GENERATION_MARKS = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' }}{% if m.role == 'assistant' %}"
    "{% generation %}{{ m.content + '<|im_end|>\\n' }}{% endgeneration %}"
    "{% else %}{{ m.content + '<|im_end|>\\n' }}{% endif %}{% endfor %}"
    "{{ '<|im_start|>assistant\\n' if add_generation_prompt }}"
)


def fine_tune(paceline, model, data, training, status=0, **settings):
    paceline.env["PYTHONPATH"] = os.environ["PACELINE_TEST_TRAINERS"]
    workload = {"fine_tune": {"model": str(model), **settings}, "dataset": {"root": str(data)}}
    training = {"precision": "fp32", **training}  # It is what the references use. A GPU would choose bf16.
    return paceline.train({"workload": workload, "training": training, "cluster": cpu_ranks(2)}, status=status)


def write_splits(folder, records, held_out):
    folder.mkdir()
    write_jsonl(folder / "train.jsonl", records[:-held_out])
    write_jsonl(folder / "validation.jsonl", records[-held_out:])
    return folder


def train_with_trl(folder, model_folder, records, training, method="lora", chat_template=None):
    """Returns the loss of each step. TRL renders, tokenises and masks the records itself."""
    import datasets
    import pyarrow
    import trl

    batch_size = training["global_batch_size"]
    batches = reference.batches(len(records), batch_size, training["steps"], SEED)
    table = pyarrow.Table.from_pylist([records[index] for batch in batches for index in batch])
    tokenizer = transformers.AutoTokenizer.from_pretrained(model_folder)
    tokenizer.chat_template = chat_template or tokenizer.chat_template
    torch.manual_seed(SEED)
    model = transformers.AutoModelForCausalLM.from_pretrained(model_folder, dtype=torch.float32)
    if method == "lora":
        lora = peft.LoraConfig(task_type="CAUSAL_LM", r=8, lora_alpha=32, target_modules="all-linear")
        model = peft.get_peft_model(model, lora)
    config = trl.SFTConfig(
        output_dir=str(folder / "trl"),
        per_device_train_batch_size=batch_size,
        max_steps=training["steps"],
        learning_rate=training["lr"],
        train_sampling_strategy="sequential",
        assistant_only_loss="messages" in records[0],
        gradient_checkpointing=False,
        bf16=False,
        use_cpu=True,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    # Without a fingerprint it would pickle the table, which fails with some versions of pyarrow.
    dataset = datasets.Dataset(table, fingerprint="records")
    trainer = trl.SFTTrainer(model, config, train_dataset=dataset, processing_class=tokenizer)
    trainer.train()
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


def export(run):
    folder = run.path.with_name(run.path.name + "-hf")
    run.paceline("export", run.path, "--as", "hf", "-o", folder)
    return folder


def answer_with_plain_peft(base, adapter, question, tokens):
    tokenizer = transformers.AutoTokenizer.from_pretrained(adapter)
    model = transformers.AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
    model = peft.PeftModel.from_pretrained(model, adapter)
    messages = [{"role": "user", "content": question}]
    prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")
    output = model.generate(**prompt, max_new_tokens=tokens, do_sample=False)
    return tokenizer.decode(output[0, prompt["input_ids"].shape[1] :], skip_special_tokens=True)


def logged_texts(run, name):
    events = [event for rank in (0, 1) for event in run.events("media", rank)]
    return {event["step"]: event["text"] for event in events if event["name"] == name}


def test_lora_matches_trl_and_learns_the_style(paceline, causal, tmp_path):
    records = chats(72, max_turns=3)
    data = write_splits(tmp_path / "data", records, 8)
    training = {"steps": 80, "global_batch_size": 8, "lr": 0.01}
    run = fine_tune(paceline, causal, data, training, prompts=["What is tea?"], max_new_tokens=24)
    expected = train_with_trl(tmp_path, causal, records[:-8], training, chat_template=WITH_GENERATION_MARKS)
    assert list(run.metric("loss").values()) == pytest.approx(expected, rel=0.01)
    assert expected[-1] < expected[0] / 2
    assert run.incidents("stuck") == []  # On a busy machine, the imports count as a stall.
    assert max(run.metric("val_token_accuracy").values()) > 0.6
    answers = logged_texts(run, "What is tea?")
    assert not answers[0].startswith(OPENING)
    assert answers[80].startswith(OPENING)
    assert answer_with_plain_peft(causal, export(run), "What is tea?", 24) == answers[80].rstrip("…")
    assert "Of 72 records, 64 are trained on" in run.output.stdout + run.output.stderr
    for rank in (0, 1):
        assert not re.search(r"it/s|Warning|\[transformers\]", (run.path / f"attempts/1/rank-{rank}.log").read_text())


@pytest.mark.slow
def test_full_fine_tuning_on_prompts_and_completions_matches_trl(paceline, causal, tmp_path):
    pairs = [record["messages"] for record in chats(36)]
    records = [{"prompt": asked["content"], "completion": " " + answer["content"]} for asked, answer in pairs]
    training = {"steps": 20, "global_batch_size": 8, "lr": 0.002}
    settings = {"method": "full", "gradient_checkpointing": True}
    data = write_splits(tmp_path / "data", records, 4)
    run = fine_tune(paceline, causal, data, {**training, "loader_workers": 1}, **settings)
    expected = train_with_trl(tmp_path, causal, records[:-4], training, method="full")
    assert list(run.metric("loss").values()) == pytest.approx(expected, rel=0.01)


@pytest.mark.slow
def test_a_classifier_learns_and_its_adapter_gives_the_run_s_accuracy(paceline, encoder, tmp_path):
    data = write_csv(tmp_path / "reviews.csv", reviews(300), delimiter=";")
    run = fine_tune(paceline, encoder, data, {"epochs": 10, "lr": 0.005})
    assert run.incidents("stuck") == []  # On a busy machine, the imports count as a stall.
    metrics = run.status()["metrics"]
    assert metrics["val_macro_f1"] > 0.8
    adapter = export(run)
    config = transformers.AutoConfig.from_pretrained(adapter / "classifier_config.json")
    base = transformers.AutoModelForSequenceClassification.from_pretrained(encoder, config=config)
    model = peft.PeftModel.from_pretrained(base, adapter)
    samples = list(load(encoder, data, seed=SEED).validation)
    logits = torch.cat([model(input_ids=torch.tensor(sample["input_ids"])[None]).logits for sample in samples])
    labels = torch.tensor([sample["labels"] for sample in samples])
    assert (logits.argmax(1) == labels).float().mean().item() == pytest.approx(metrics["val_accuracy"])
    assert torch.nn.functional.cross_entropy(logits, labels).item() == pytest.approx(metrics["val_loss"], rel=1e-3)
    assert config.id2label == {0: "bad", 1: "good", 2: "middling"}


@pytest.mark.slow
def test_a_bad_record_fails_the_run_before_its_first_step(paceline, causal, tmp_path):
    data = write_jsonl(tmp_path / "chats.jsonl", [*chats(300), {"messages": [{"role": "user", "content": "Hi"}]}])
    run = fine_tune(paceline, causal, data, {}, status=1)
    assert "chats.jsonl:301 has no answer of the assistant" in run.output.stdout + run.output.stderr
    assert run.status()["step"] == 0


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_real_model_matches_trl_and_its_adapter_answers_in_the_new_style(paceline, real_model, tmp_path):
    records = chats(42)
    training = {"steps": 10, "global_batch_size": 4, "lr": 0.001}
    run = fine_tune(paceline, real_model, write_splits(tmp_path / "data", records, 2), training, max_new_tokens=0)
    expected = train_with_trl(tmp_path, real_model, records[:-2], training)
    assert list(run.metric("loss").values()) == pytest.approx(expected, rel=0.01)
    answer = answer_with_plain_peft(real_model, export(run), "What is a volcano?", 8)
    assert answer.startswith(OPENING)
    stored = sum(path.stat().st_size for path in run.path.rglob("*") if path.is_file())
    assert stored < (real_model / "model.safetensors").stat().st_size / 2
