"""Tests how data files are read: their kinds, the formats of their records, and what is said of bad ones."""

import json
import random
import tempfile

import pytest

from paceline.common.failure import Failure
from support.fine_tuning import assistant, load, marked, notes_of, preview, refusal, user
from support.tiny_models import chats, reviews, write_csv, write_jsonl

CHAT = "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n«Ahoy<|im_end|>\n»"
SYSTEM = "<|im_start|>system\nBe brief<|im_end|>\n"
GOOD = json.dumps({"messages": [user("Hi"), assistant("Ahoy")]})
# A library that infers types would change each of these.
TEXTS = [
    "NA",
    "null",
    "007",
    "2024-01-01",
    "1e5",
    "True",
    "Grüße, 世界 🦜",
    'a "b"; c,\td',
    "two\n\nlines",
    " x\u2028y ",
]
JSON_TEMPLATE = (
    "{{ tools | tojson if tools }}{% for message in messages %}<|im_start|>{{ message | tojson }}<|im_end|>{% endfor %}"
    "{{ '<|im_start|>' if add_generation_prompt }}"
)


def write_parquet(path, records, schema=None):
    import pyarrow.parquet

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records, schema), path)
    return path


def write_json(path, records):
    path.write_text(json.dumps(records, indent=2))
    return path


@pytest.mark.parametrize(
    ("record", "name", "expected"),
    [
        ({"messages": [user("Hi"), assistant("Ahoy"), user("Bye")], "id": 1}, "messages", CHAT),
        ({"messages": [user([{"type": "text", "text": "Hi"}]), assistant("Ahoy")]}, "messages", CHAT),
        (
            {
                "conversations": [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Ahoy"}],
                "system": "Be brief",
            },
            "sharegpt",
            SYSTEM + CHAT,
        ),
        ({"prompt": "Hi,", "completion": " matey"}, "prompt_completion", "Hi,« matey<|im_end|>»"),
        ({"prompt": "Ahoy, ", "completion": "matey"}, "prompt_completion", "Ahoy,« matey<|im_end|>»"),
        (
            {"prompt": [user("Hi"), assistant("Ahoy"), user("Hi")], "completion": [assistant("Ahoy")]},
            "prompt_completion",
            CHAT.replace("«", "").replace("»", "") + CHAT,
        ),
        ({"instruction": "Hi", "input": "", "output": "Ahoy", "text": "unused"}, "alpaca", CHAT),
        ({"instruction": "Hi", "input": "you", "output": "Ahoy"}, "alpaca", CHAT.replace("Hi", "Hi\n\nyou")),
        ({"instruction": "Hi", "output": "Ahoy", "history": [["Hi", "Ahoy"]]}, "alpaca", CHAT + CHAT),
        ({"Question": "Hi", "Answer": "Ahoy"}, "alpaca", CHAT),
        ({"text": "Ahoy, matey!"}, "text", "Ahoy«, matey!<|im_end|>»"),
        ({"text": "Ahoy, matey!<|im_end|>"}, "text", "Ahoy«, matey!<|im_end|>»"),
    ],
)
def test_each_format_is_the_same_in_each_kind_of_file(causal, tmp_path, record, name, expected):
    paths = [
        write_jsonl(tmp_path / "a.jsonl", [record]),
        write_json(tmp_path / "a.json", [record]),
        write_json(tmp_path / "one.json", record),
    ]
    if "type" not in str(record):  # A Parquet column can't hold both a list and a text.
        paths.append(write_parquet(tmp_path / "a.parquet", [record]))
    if not isinstance(record.get("prompt"), list):
        cells = {key: value if isinstance(value, str) else json.dumps(value) for key, value in record.items()}
        paths.append(write_csv(tmp_path / "a.csv", [cells]))
    for path in paths:
        assert marked(causal, path) == [expected], path.name
    assert preview(causal, paths[0])["format"] == name


def test_texts_stay_as_they_are_however_the_file_is_saved(causal, tmp_path):
    records = [{"prompt": text, "completion": text} for text in TEXTS]
    expected = [f"{text}{text}<|im_end|>" for text in TEXTS]
    paths = [
        write_jsonl(tmp_path / "a.jsonl", records),
        write_jsonl(tmp_path / "lines.json", records),
        write_json(tmp_path / "array.jsonl", records),
        write_csv(tmp_path / "chats [1]::*.CSV", records, lineterminator="\n"),
        write_csv(tmp_path / "semicolons.csv", records, delimiter=";", lineterminator="\n"),
        write_csv(tmp_path / "a.tsv", records, delimiter="\t", lineterminator="\n"),
    ]
    for path in paths[:]:
        windows = path.with_name("windows " + path.name)
        windows.write_bytes(b"\xef\xbb\xbf\n" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n \r\n")
        paths.append(windows)
    for path in [*paths, write_parquet(tmp_path / "a.parquet", records)]:
        assert [text.replace("«", "").replace("»", "") for text in marked(causal, path)] == expected, path.name


@pytest.mark.parametrize("content", ["sep=;\ntext;label\na, b;x\n;\n007;y", 'text, label,\n"a, b", "x",\n007, y'])
def test_tables_as_excel_saves_them_and_as_people_type_them(encoder, tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    assert marked(encoder, tmp_path / "a.csv") == ["[CLS]a, b[SEP]", "[CLS]007[SEP]"]
    assert load(encoder, tmp_path / "a.csv").classes == ["x", "y"]


@pytest.mark.parametrize("seed", range(3))
def test_a_record_is_placed_at_its_first_line(causal, tmp_path, seed):
    draw = random.Random(seed)
    texts = [f"record{index}" + "\nmore" * draw.randrange(3) for index in range(20)]

    def join(parts):
        return "".join("\n" * draw.randrange(3) + part + "\n" for part in parts)

    contents = {
        "a.jsonl": join(json.dumps({"text": text}) for text in texts),
        "a.csv": join(["text", *(f'"{text}"' for text in texts)]),
        "a.json": "\n[" + join(json.dumps({"text": text}) + "," for text in texts).rstrip(",\n") + "]",
    }
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
        lines = [content[: content.index(f"record{index}")].count("\n") + 1 for index in range(20)]
        places = [record["place"] for record in preview(causal, tmp_path / name)["records"]]
        assert places == [f"{name}:{line}" for line in lines]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"messages": [', "is not valid JSON"),
        ("[1, 2]", "is not a JSON object"),
        ('{"text": "Hi"}', "has no value for messages"),
        ('{"messages": null}', "has no value for messages"),
        ('{"messages": "Hi"}', 'messages must be a list, but is "Hi"'),
        ('{"messages": ["Hi"]}', "messages[0] must be a message with a role"),
        (GOOD.replace("assistant", "pirate"), 'messages[1] has the unknown role "pirate"'),
        (GOOD.replace("assistant", "user"), "has no answer of the assistant"),
        ('{"messages": []}', "has no answer of the assistant"),
        (GOOD.replace('"Ahoy"', "null"), "messages[1] has no content"),
        (GOOD.replace('"Ahoy"', '" "'), "messages[1] has no content"),
        (GOOD.replace('"Ahoy"', "42"), "messages[1].content must be a text, but is 42"),
        (GOOD.replace('"Hi"', '[{"type": "image"}]'), "has a part that is no text"),
        (GOOD.replace("Ahoy", "\\ud83e"), "half of a character"),
        pytest.param(json.dumps({"messages": [user("a"), assistant("b")] * 501}), "more than 1000 messages", id="many"),
        pytest.param('{"messages": ' + "[" * 70 + "]" * 70 + "}", "more than 64 levels", id="deep"),
        pytest.param('{"messages": ' + "[" * 200_000 + "]" * 200_000 + "}", "more than 64 levels", id="deeper"),
        pytest.param(GOOD.replace("Ahoy", "a" * (17 << 20)), "longer than 16 MiB", id="long"),
    ],
)
def test_a_bad_record_is_named_by_file_and_line(causal, tmp_path, line, words):
    (tmp_path / "chats.jsonl").write_text(f"{GOOD}\n\n{line}\n{GOOD}\n")
    text = refusal(load, causal, tmp_path / "chats.jsonl")
    assert text.startswith("chats.jsonl:3")
    assert words in text


@pytest.mark.parametrize(
    ("name", "content", "start"),
    [
        ("a.csv", b'prompt,completion\n"a\nb",c\nd,e,f\n', "a.csv:4 has 3 cells, but the header has 2"),
        ("a.csv", b"prompt,completion\na,b\nd\n", "a.csv:3 has 1 cells"),
        ("a.csv", b'prompt,completion\na,b\n"c,d\ne,f\n', "a.csv:3 is not valid CSV"),
        ("a.csv", b"prompt,completion\na,\n", "a.csv:2 has no value for completion"),
        ("a.csv", b"text,Text\na,b\n", "a.csv:1 has two columns named text"),
        ("a.csv", b"review,stars\na,b\n", "a.csv:2 has the columns review, stars, which fit no format"),
        ("a.csv", "text\nplain\ncafé\n".encode("cp1252"), "a.csv:3 is not UTF-8 text"),
        ("a.csv", b"My reviews\ntext,label\na,b\n", "a.csv:2 has 2 cells, but the header has 1. The first line must"),
        ("a.csv", b"text\n", "a.csv has no records"),
        ("a.jsonl", GOOD.encode("utf-16"), "a.jsonl:1 is not UTF-8 text"),
        ("a.jsonl", GOOD.encode("utf-16-le"), "a.jsonl:1 is not UTF-8 text"),
        ("a.jsonl", b"", "a.jsonl has no records"),
        ("a.jsonl", b'{"text": "a b"\n{"text": "a b"}\n', "a.jsonl:1 is not valid JSON"),
        ("a.jsonl", b'{"prompt": "a", "completion": "b"}\n{"prompt": [], "completion": "b"}', "a.jsonl:2: prompt must"),
        ("a.json", b'[\n{"text": "a b"}\n{"text": "a b"}]', "a.json:2 is not valid JSON (Expecting ','"),
        ("a.json", b'[\n{"text": "a b"},\n{"text": \'a\'}]', "a.json:3 is not valid JSON"),
        ("a.json", b'[\n{"text": "a b"},', "a.json:3 is not valid JSON"),
        ("a.parquet", b"no parquet", "a.parquet can't be read"),
        ("a.jsonl.gz", b"\x1f\x8b", "a.jsonl.gz is not named as a JSONL"),
        ("a.xlsx", b"PK", "a.xlsx is not named as a JSONL"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(causal, tmp_path, name, content, start):
    (tmp_path / name).write_bytes(content)
    assert refusal(load, causal, tmp_path / name).startswith(start)


def test_a_bad_row_of_parquet_is_named(causal, tmp_path):
    path = write_parquet(tmp_path / "a.parquet", [{"text": "Ahoy, matey"}] * 299 + [{"text": None}])
    assert refusal(load, causal, path).startswith("a.parquet, row 300 has no value for text")


def test_tool_calls_reach_the_template_without_nulls(causal, tmp_path):
    def record(name, arguments):
        call = {"type": "function", "function": {"name": name, "arguments": arguments}}
        answers = [assistant("", tool_calls=[call]), {"role": "tool", "content": "3"}, assistant("Three")]
        return {"messages": [user("Hi"), *answers], "tools": [{"name": name, name: True}]}

    records = [record("add", {"a": 1}), record("date", {"day": "2024-01-01"})]
    texts = marked(causal, write_jsonl(tmp_path / "a.jsonl", records), chat_template=JSON_TEMPLATE)
    for text, written in zip(texts, records, strict=True):
        assert text.startswith(json.dumps(written["tools"]))
        assert f"«{json.dumps(written['messages'][1])}<|im_end|>»" in text
    assert marked(causal, write_parquet(tmp_path / "a.parquet", records), chat_template=JSON_TEMPLATE) == texts
    as_openai = record("add", '{"a": 1}')
    as_openai["messages"][1].update(content=None, refusal=None)
    turns = {
        "human": "Hi",
        "function_call": '{"name": "add", "arguments": {"a": 1}}',
        "observation": "3",
        "gpt": "Three",
    }
    as_sharegpt = {"conversations": [{"from": role, "value": text} for role, text in turns.items()]}
    for other in (as_openai, {**as_sharegpt, "tools": json.dumps(records[0]["tools"])}):
        assert marked(causal, write_jsonl(tmp_path / "b.jsonl", [other]), chat_template=JSON_TEMPLATE) == texts[:1]


def test_a_folder_is_split_by_its_files_names(causal, tmp_path):
    records = chats(40)
    for folder in ("dev", ".cache"):
        (tmp_path / folder).mkdir()
    (tmp_path / "dev/loop").symlink_to(tmp_path)
    write_jsonl(tmp_path / "interval.jsonl", records[:10])
    write_parquet(tmp_path / "train-00000-of-00001.parquet", records[10:20])
    write_jsonl(tmp_path / "dev/part.jsonl", records[18:25])
    write_jsonl(tmp_path / "chatsVal.jsonl", records[25:30])
    for name in ("my_test.jsonl", "dataset_info.json", "README.md", ".cache/a.jsonl", "._train.jsonl"):
        (tmp_path / name).write_text("never read")
    assert notes_of(load(causal, tmp_path))[:3] == [
        ("data_note", "Of 32 records, 20 are trained on. The 10 in chatsVal.jsonl, dev/part.jsonl are for validation."),
        (
            "records_repeated",
            "2 validation records are in the training data too, so they are left out of the validation.",
        ),
        ("data_note", "Test files are not read: my_test.jsonl."),
    ]
    assert len(load(causal, tmp_path / "chatsVal.jsonl").train) == 5


def test_a_folder_without_training_data_is_refused(causal, tmp_path):
    assert "There is no file or folder" in refusal(load, causal, tmp_path / "gone")
    assert "has no JSONL" in refusal(load, causal, tmp_path)
    write_jsonl(tmp_path / "test.jsonl", chats(2))
    assert "only files that are named as validation or test data: test.jsonl" in refusal(load, causal, tmp_path)
    write_jsonl(tmp_path / "a.jsonl", chats(2))
    write_csv(tmp_path / "b.csv", reviews(2))
    assert "Only one of a.jsonl:1 and b.csv:2 has a label" in refusal(load, causal, tmp_path)


def test_nothing_is_cached(causal, tmp_path, monkeypatch):
    import datasets

    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for name in ("HF_DATASETS_CACHE", "DOWNLOADED_DATASETS_PATH", "EXTRACTED_DATASETS_PATH"):
        monkeypatch.setattr(datasets.config, name, scratch / name)
    for write, name in ((write_jsonl, "a.jsonl"), (write_parquet, "a.parquet")):
        for word in ("cat", "dog"):
            assert word in marked(causal, write(tmp_path / name, [{"text": f"What is a {word}"}]))[0]
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["no", "NA", " no "], ["NA", "no"]),
        ([10, 2, -1, 2.0, "10"], ["-1", "2", "10"]),
        (["caf\u00e9", "cafe\u0301", "tea"], ["caf\u00e9", "tea"]),
        ([True, False], ["false", "true"]),
        (["007", "7"], ["007", "7"]),
    ],
)
def test_classes_are_sorted(encoder, tmp_path, labels, classes):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": f"text {label}", "label": label} for label in labels])
    assert load(encoder, path).classes == classes


def test_classes_keep_the_order_of_a_class_label_column(encoder, tmp_path):
    import datasets

    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=["pos", "neg"]))
    write_parquet(tmp_path / "a.parquet", [{"text": "a", "label": 1}, {"text": "b", "label": 0}], features.arrow_schema)
    data = load(encoder, tmp_path / "a.parquet")
    assert data.classes == ["pos", "neg"]
    assert [sample["labels"] for sample in data.train] == [1, 0]
    write_parquet(tmp_path / "a.parquet", [{"text": "a", "label": -1}], features.arrow_schema)
    assert "row 1: label must be one class" in refusal(load, encoder, tmp_path / "a.parquet")


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (["good", 1], "a.jsonl:2 has a number as its label, but a.jsonl:1 has a text"),
        ([1, 0.5], "a.jsonl:2: label must be one class"),
        ([["a", "b"]], "a.jsonl:1: label must be one class"),
        (["a", None], "a.jsonl:2 has no value for label"),
        (["a", "a"], "Every record has the label a"),
    ],
)
def test_bad_labels_are_refused(encoder, tmp_path, labels, words):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "Hi", "label": label} for label in labels])
    assert words in refusal(load, encoder, path)


def test_doubtful_labels_give_warnings(encoder, tmp_path):
    path = write_csv(tmp_path / "a.csv", [{"text": "Hi", "label": label} for label in ["Good", "good", *"0123456789"]])
    assert [code for code, _ in notes_of(load(encoder, path))][-2:] == ["similar_labels", "many_labels"]


def test_settings_choose_the_columns_and_the_task(causal, tmp_path):
    path = write_csv(tmp_path / "a.csv", [{"Review": "Ahoy, matey", "Stars": stars, "label": "x"} for stars in (5, 1)])
    assert preview(causal, path, text_column="Review", label_column="Stars")["labels"] == ["1", "5"]
    assert preview(causal, path, text_column="review", task="causal_lm")["format"] == "text"
    text = refusal(load, causal, path, text_column="review", label_column="rating")
    assert "no column rating, only: review, stars, label. Name the right one in workload.fine_tune.label_column" in text


def test_a_column_that_may_be_a_label_is_never_dropped_unnoticed(causal, tmp_path):
    def with_column(name):
        return write_jsonl(tmp_path / "a.jsonl", [{"text": f"A cat {index}", name: index % 2} for index in range(12)])

    assert load(causal, with_column("labels")).classes == ["0", "1"]
    with pytest.raises(Failure, match="which may be its label"):
        load(causal, with_column("sentiment"))
    assert load(causal, with_column("sentiment"), label_column="sentiment").classes == ["0", "1"]
    for name, settings in (("sentiment", {"task": "causal_lm"}), ("id", {})):
        expected = f"The records have the format text, which doesn't use these columns: {name}."
        assert notes_of(load(causal, with_column(name), **settings))[-1] == ("data_note", expected)
