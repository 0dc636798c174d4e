"""Tests which tokens are trained, which are cut off, and which records are held out."""

import json
import os
import random
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support.command_line import ROOT
from support.fine_tuning import assistant, config_for, load, marked, notes_of, preview, refusal, user, wording
from support.tiny_models import CHAT_TEMPLATE, chats, make_tokenizer, reviews, write_causal_model, write_jsonl

TWO_TURNS = {"messages": [user("Q1"), assistant("A1"), user("Q2"), assistant("A2")]}
WORDS = ["Ahoy", "cat", "assistant", "user\n", "世界", "🦜", "é", "\n\n", "  ", ".", "<|im_start|>", "{{ x }}", "'"]
# Real models' templates, of which TRL has copies, and the token with which each ends an answer.
REAL_TEMPLATES = {
    "cohere2": "<|END_OF_TURN_TOKEN|>",
    "deepseek_r1_distill": "<｜end▁of▁sentence｜>",  # noqa: RUF001
    "gemma3": "<end_of_turn>",
    "glm4moe": "<|im_end|>",  # It has none, so the tokeniser's EOS token is added.
    "gptoss": "<|return|>",
    "llama3_2": "<|eot_id|>",
    "mistral_7b_v0_3": "<|im_end|>",
    "mistral_nemo": "<|im_end|>",
    "phi3": "<|end|>",
    "qwen2_5": "<|im_end|>",
    "qwen3": "<|im_end|>",
    "smollm3": "<|im_end|>",
}


def random_chat(draw):
    def text():
        return "x" + "".join(draw.choice(["", " "]) + word for word in draw.choices(WORDS, k=draw.randrange(6))) + "y"

    messages = [{"role": "system", "content": text()}] * draw.randrange(2)
    for _ in range(draw.randint(1, 4)):
        messages += [user(text()), assistant(text())]
    return {"messages": messages}


def trained_runs(sample):
    """Returns the start and the end of each run of trained tokens."""
    flags = [False, *(sample["labels"] != -100), False]
    edges = [index for index in range(len(flags) - 1) if flags[index] != flags[index + 1]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def all_samples(data):
    return [*data.train, *data.validation]


@pytest.mark.parametrize("seed", range(10))
def test_the_mask_is_that_of_a_template_with_generation_marks(causal, tmp_path, seed):
    with_marks = (
        "{% for m in messages %}{{ '<|im_start|>' + m.role + '\\n' }}{% if m.role == 'assistant' %}"
        "{% generation %}{{ m.content + '<|im_end|>\\n' }}{% endgeneration %}"
        "{% else %}{{ m.content + '<|im_end|>\\n' }}{% endif %}{% endfor %}"
    )
    draw = random.Random(seed)
    records = [random_chat(draw) for _ in range(30)]
    max_length = draw.randint(20, 200)
    data = load(causal, write_jsonl(tmp_path / "a.jsonl", records), max_length=max_length)
    expected = []
    for record in records:
        options = {"chat_template": with_marks, "return_assistant_tokens_mask": True}
        whole = data.pretrained.tokenizer.apply_chat_template(record["messages"], **options)
        pairs = list(zip(whole["input_ids"], whole["assistant_masks"], strict=True))[:max_length]
        while pairs and not pairs[-1][1]:
            pairs.pop()
        if pairs:
            expected.append([(token, token if is_trained else -100) for token, is_trained in pairs])
    found = [list(zip(sample["input_ids"], sample["labels"], strict=True)) for sample in all_samples(data)]
    assert sorted(found) == sorted(expected)
    assert data.train.lengths() == [len(sample["input_ids"]) for sample in data.train]


@pytest.mark.parametrize(("name", "end_of_turn"), REAL_TEMPLATES.items())
def test_real_templates_train_each_answer_once_and_after_its_own_prompt(causal, tmp_path, name, end_of_turn):
    template = Path(os.environ["PACELINE_TEST_TRAINERS"], f"trl/chat_templates/{name}.jinja").read_text()
    controls = sorted({end_of_turn, *re.findall(r"<\|\w+\|>", template)} - {"<|im_end|>"})
    tokenizer = make_tokenizer(["<|im_end|>", "<s>", *controls], eos_token="<|im_end|>", bos_token="<s>")
    tokenizer.save_pretrained(tmp_path)
    (tmp_path / "config.json").write_text((causal / "config.json").read_text().replace(": 512", ": 4096"))
    draw = random.Random(name)
    for _ in range(3):
        messages = json.loads(json.dumps(random_chat(draw)["messages"]).replace("<|im_start|>", ""))
        path = write_jsonl(tmp_path / "a.jsonl", [{"messages": messages}])
        data = load(tmp_path, path, chat_template=template, max_length=4096)
        runs = [(sample["input_ids"], *run) for sample in data.train for run in trained_runs(sample)]
        answers = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
        for index, (ids, start, end) in zip(answers, runs, strict=True):
            trained = tokenizer.decode(ids[start:end])
            opening, content, closing = trained.rpartition(messages[index]["content"])
            assert content
            assert re.fullmatch(r"(\s|</?think>|<\|\w+\|>|final)*", opening)
            assert closing.rstrip().endswith(end_of_turn)
            prompt = data.encoder.template.apply(messages[:index], [], as_prompt=True)
            assert tokenizer.decode(ids[:start]) in (prompt, prompt.removesuffix("<think>\n"))


def test_a_template_that_rewrites_earlier_answers_gives_a_sample_for_each(causal, tmp_path):
    template = CHAT_TEMPLATE.replace("message['content']", "(message.content if loop.last else message.content[-2:])")
    record = {"messages": [user("Q1"), assistant("Hmm. A1"), user("Q2"), assistant("Hmm. A2")]}
    path = write_jsonl(tmp_path / "a.jsonl", [record])
    turn = "<|im_start|>user\nQ{}<|im_end|>\n<|im_start|>assistant\n"
    assert marked(causal, path, chat_template=template) == [
        turn.format(1) + "«Hmm. A1<|im_end|>\n»",
        turn.format(1) + "A1<|im_end|>\n" + turn.format(2) + "«Hmm. A2<|im_end|>\n»",
    ]
    assert "1 of 1 records are each trained as several" in notes_of(load(causal, path, chat_template=template))[-1][1]


def test_a_template_without_an_end_of_turn_gets_the_eos_token(causal, tmp_path):
    template = "{% for m in messages %}{{ m.role }}: {{ m.content }};{% endfor %}"
    template += "{{ 'assistant:' if add_generation_prompt }}"
    assert marked(causal, write_jsonl(tmp_path / "a.jsonl", [TWO_TURNS]), chat_template=template) == [
        "user: Q1;assistant:« A1;<|im_end|>»",
        "user: Q1;assistant: A1;user: Q2;assistant:« A2;<|im_end|>»",
    ]


def test_a_header_that_a_template_always_adds_is_not_trained(causal, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [TWO_TURNS])
    assert marked(causal, path, chat_template=CHAT_TEMPLATE.replace("add_generation_prompt", "true")) == marked(
        causal, path
    )


def test_a_greeting_and_a_turn_without_weight_are_context(causal, tmp_path):
    messages = [assistant("Welcome"), user("Q1"), assistant("A1", weight=0), user("Q2"), assistant("A2", weight=1)]
    [text] = marked(causal, write_jsonl(tmp_path / "a.jsonl", [{"messages": messages}]))
    assert re.findall("«(.*?)»", text, re.DOTALL) == ["A2<|im_end|>\n"]


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{% if %}", "The chat template fails on a plain chat"),
        ("chatml", "doesn't write the assistant's answer"),
        (
            "{{ raise_exception('No second question') if 'Q2' in messages[-1].content }}" + CHAT_TEMPLATE,
            "a.jsonl:1: the chat template fails on this record: No second question",
        ),
        (
            CHAT_TEMPLATE.replace("message['content']", "(message.content if loop.last else message.content | lower)"),
            "a.jsonl:1: the chat template rewrites the turn before an answer",
        ),
    ],
)
def test_a_template_that_cannot_be_used_is_refused(causal, tmp_path, template, words):
    assert words in refusal(load, causal, write_jsonl(tmp_path / "a.jsonl", [TWO_TURNS]), chat_template=template)


def test_a_template_that_drops_a_tool_call_gives_a_warning(causal, tmp_path):
    call = assistant("", tool_calls=[{"function": {"name": "add", "arguments": {}}}])
    path = write_jsonl(tmp_path / "a.jsonl", [TWO_TURNS, {"messages": [user("Hi"), call]}])
    assert "in 1 of 2 records. The first is a.jsonl:2" in dict(notes_of(load(causal, path)))["answers_changed"]


def test_only_chats_need_a_template(tmp_path):
    model = write_causal_model(tmp_path / "model", chat_template=None)
    path = write_jsonl(tmp_path / "a.jsonl", [TWO_TURNS])
    assert "has no chat template" in refusal(load, model, path)
    assert len(load(model, path, chat_template=CHAT_TEMPLATE).train) == 1
    assert len(load(model, write_jsonl(path, [{"text": "Ahoy, matey"}])).train) == 1


def test_a_template_always_gets_the_same_date(causal, tmp_path):
    template = "{% if strftime_now is defined %}{{ strftime_now('%d %b %Y, %H:%M') }}{% endif %}" + CHAT_TEMPLATE
    [text] = marked(causal, write_jsonl(tmp_path / "a.jsonl", [TWO_TURNS]), chat_template=template)
    assert text.startswith("15 Jan 2025, 12:00<|im_start|>user")


def test_text_gets_one_bos_and_one_eos_token(causal, tmp_path):
    (tmp_path / "config.json").write_text((causal / "config.json").read_text())
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "Ahoy"}, {"text": "<s>Ahoy"}])
    for around in ("<s> $A", "<s> $A </s>"):
        make_tokenizer(["<s>", "</s>"], around, bos_token="<s>", eos_token="</s>").save_pretrained(tmp_path)
        assert marked(tmp_path, path) == ["<s>«Ahoy</s>»"] * 2


def test_a_tokenizer_without_offsets_gives_the_same_marks(causal, tmp_path):
    import transformers

    (tmp_path / "config.json").write_text((causal / "config.json").read_text())
    transformers.ByT5Tokenizer(chat_template=CHAT_TEMPLATE.replace("<|im_end|>\\n", "</s>")).save_pretrained(tmp_path)
    path = write_jsonl(tmp_path / "a.jsonl", [TWO_TURNS])
    assert not load(tmp_path, path).pretrained.tokenizer.is_fast
    assert re.findall("«(.*?)»", marked(tmp_path, path)[0]) == ["A1</s>", "A2</s>"]


def test_notes_count_the_records_that_are_cut_short_or_left_out(causal, tmp_path):
    pairs = [("Hi", "Ahoy"), ("Hi", "Ahoy" * 30), ("Hi " * 30, "Ahoy"), ("Ho", "Ahoy" * 30)]
    path = write_jsonl(tmp_path / "a.jsonl", [{"instruction": one, "output": other} for one, other in pairs])
    notes = notes_of(load(causal, path, max_length=20))
    assert notes[0][1].startswith("Of 4 records, 3 are trained on.")
    assert notes[1] == (
        "records_cut",
        "2 of 4 records were cut short at 20 tokens, by max_length or the model. The first is a.jsonl:2.",
    )
    assert re.match("1 of 4 records are left out, .* The first is a.jsonl:3", notes[2][1])
    assert re.search("«(Ahoy)+»⟦(Ahoy)+<.im_end.>\n⟧$", marked(causal, path, max_length=20)[1])
    assert "Raise workload.fine_tune.max_length" in refusal(load, causal, path, max_length=4)


def test_a_long_text_to_classify_keeps_its_closing_token(encoder, tmp_path):
    records = [{"text": "Next to a cat" * 40, "label": 0}, {"text": "Hi", "label": 1}]
    data = load(encoder, write_jsonl(tmp_path / "a.jsonl", records))
    expected = data.pretrained.tokenizer(records[0]["text"], truncation=True)["input_ids"]
    assert len(expected) == 64  # The model's own limit.
    assert data.train[0]["input_ids"].tolist() == expected


@pytest.mark.parametrize(
    ("count", "fraction", "held_out"),
    [(1, 0.5, 0), (9, None, 0), (10, None, 1), (200, None, 20), (4, 0.01, 1), (4, 0.99, 3)],
)
def test_how_many_records_are_held_out(causal, tmp_path, count, fraction, held_out):
    data = load(causal, write_jsonl(tmp_path / "a.jsonl", chats(count)), fraction=fraction)
    assert (len(data.train), len(data.validation)) == (count - held_out, held_out)
    assert data.validation.lengths() == sorted(data.validation.lengths(), reverse=True)


def test_the_split_follows_the_seed_and_keeps_equal_records_together(causal, tmp_path):
    records = random.Random(0).choices(chats(60), k=200)

    def held_out(seed):
        data = load(causal, write_jsonl(tmp_path / "a.jsonl", records), seed=seed)
        train, validation = (
            {tuple(sample["input_ids"]) for sample in split} for split in (data.train, data.validation)
        )
        assert len(data.train) + len(data.validation) == 200
        assert 15 <= len(data.validation) <= 20
        assert not train & validation
        return validation

    splits = [held_out(seed) for seed in range(5)]
    assert len(set(map(frozenset, splits))) == 5
    records.reverse()
    assert held_out(0) == splits[0]


def test_each_class_keeps_a_record_to_train_on(encoder, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [*reviews(20), {"text": "Odd", "label": "rare"}])
    for seed in range(5):
        assert {sample["labels"] for sample in load(encoder, path, seed=seed, fraction=0.9).train} == {0, 1, 2, 3}


def test_large_data_is_checked_whole_but_only_partly_previewed(causal, tmp_path):
    records = [{"text": f"Ahoy {number}"} for number in range(6000)]
    path = write_jsonl(tmp_path / "a.jsonl", records)
    shown = preview(causal, path)
    assert (len(shown["records"]), len(shown["lengths"]), shown["record_count"]) == (50, 5000, 6000)
    assert len(load(causal, path).validation) == 500
    assert refusal(preview, causal, write_jsonl(path, [*records, {}])).startswith("a.jsonl:6001")


def test_the_preview_program_needs_neither_pytorch_nor_the_weights(causal, tmp_path):
    for file in causal.iterdir():
        if file.suffix != ".safetensors":
            (tmp_path / file.name).write_bytes(file.read_bytes())
    packages = tmp_path / "packages"  # All of the environment's, apart from PyTorch.
    packages.mkdir()
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not package.name.startswith("torch"):
            (packages / package.name).symlink_to(package)
    env = {**os.environ, "PYTHONPATH": f"{ROOT}/core/python:{os.environ['PACELINE_TEST_TRAINERS']}:{packages}"}
    command = [sys.executable, "-S", "-m", "paceline.fine_tune.preview"]

    def run(data):
        given = json.dumps(config_for(tmp_path, data))
        return json.loads(subprocess.check_output(command, input=given, env=env, text=True))

    path = write_jsonl(tmp_path / "a.jsonl", chats(20))
    assert run(path) == {"preview": preview(causal, path)}
    path.write_text("{}")
    assert wording(run(path)["error"]).startswith("a.jsonl:1")
