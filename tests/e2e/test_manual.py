"""Checks the README, CONTRIBUTING.md and docs/ against the product: links, commands, settings, run files and messages.

The two examples that train on Fashion-MNIST are run here too. test_guides.py runs those of the task guides.
"""

import json
import re
import shlex
import subprocess
import sys
from functools import cache
from xml.etree import ElementTree

import pytest

from support import idx
from support.command_line import PROGRAM, ROOT, Paceline
from support.manual import DOCS, PAGES, README, Page, Reader

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
# With these the parser refuses any line at its very last check, so the line is parsed and nothing is run. An option
# that lacks its value takes the first.
LAST_WORDS = ["--end-of-line", "--end-of-line"]
INVOCATION = re.compile(r"(?:^|\$\(|&& |\| )\s*(?:\w+=\S* +)*(?:\S*/bin/)?(paceline(?:-gui)?) +(.*)")
SECTIONS = "workload|training|ddp|model_parallel|cluster|output"


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    return Parser(Paceline(tmp_path_factory.mktemp("manual")))


class Parser:
    """Asks the real program whether it would accept a command line, without running the command."""

    def __init__(self, paceline):
        self.paceline = paceline
        self.commands = re.findall(r"^  (\w+)  ", paceline("--help").stdout.partition("Subcommands:")[2], re.MULTILINE)
        self.flags = cache(self.read_flags)

    def read_flags(self, *words):
        env = {**self.paceline.env, "QT_QPA_PLATFORM": "offscreen"}
        command = [PROGRAM.with_name(words[0]), *words[1:], "--help"]
        text = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
        names = re.findall(r"^ +(-[\w-]+)(?:, ?(-[\w-]+))?", text, re.MULTILINE)
        return [tuple(filter(None, pair)) for pair in names]

    def fault_in(self, program, line, whole):
        """`line` may be a synopsis, with [options], a|b and dots. Unless it is `whole`, it may lack what is needed."""
        plain = re.sub(r"\s(#|\|\s|>|&&).*|\)\"?$", "", line).replace(" ...", " X").replace("...", "")
        words = shlex.split(re.sub(r"[][]", "", plain))
        named = words[:1] if program == "paceline" and words and not words[0].startswith("-") else []
        if named and named[0] not in self.commands:
            return "There is no such command."
        known = {name for names in self.flags(program, *named) for name in names}
        if unknown := {word.partition("=")[0] for word in words if re.match("--?[a-z]", word)} - known:
            return f"There is no {unknown}."
        choices = [word.split("|") for word in words]
        for turn in range(max(map(len, choices)) if named and "--help" not in words else 0):
            chosen = [options[turn % len(options)] for options in choices]
            complaint = self.paceline(*chosen, *LAST_WORDS, status=2).stderr.partition("\n")[0]
            left = complaint.partition("not expected:")[2].split()
            if left != LAST_WORDS and (whole or not (left == LAST_WORDS[1:] or "require" in complaint)):
                return complaint
        return None

    def lines_of(self, page):
        """Yields each command line of the page as (program, arguments, whether it must be complete)."""
        for language, code in page.blocks():
            lines = code.replace("\\\n", " ").splitlines() if language in ("", "sh") else []
            yield from ((*found.groups(), True) for found in map(INVOCATION.search, lines) if found)
        for span in page.spans():
            if found := INVOCATION.search(span):
                yield (*found.groups(), False)
            elif span.split()[0] in self.commands and re.search(r" (\[?--|FILE|RUN)", span):
                yield "paceline", span, False


@each_page
def test_links_lead_somewhere(page):
    assert [str(file) for file, _ in page.links() if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in page.links() if anchor and anchor not in Page(file).anchors()] == []


def test_the_index_links_every_page_and_a_page_shows_every_picture():
    index = DOCS["README"]
    assert index.path in {file for file, _ in README.links()}
    assert {page.path for page in PAGES} - {file for file, _ in index.links()} == {README.path, index.path}
    assert set((ROOT / "docs/images").iterdir()) - {file for page in PAGES for file, _ in page.links()} == set()


@each_page
def test_command_lines_parse(parser, page):
    assert {line: fault for line in parser.lines_of(page) if (fault := parser.fault_in(*line))} == {}


@pytest.mark.parametrize(
    "line",
    ["train FILE", "run FILE --detached", "run", "list --sort", "status RUN RUN", "export RUN --as csv|png -o PATH"],
)
def test_a_wrong_line_would_be_found(parser, line):
    assert parser.fault_in("paceline", line, True)


def test_every_command_has_a_row_with_all_its_flags(parser):
    rows = {
        row.split()[0]: row
        for row in re.findall(r"^\| `(.+?)` \|", DOCS["command-line"].prose.split("\n## JSON")[0], re.MULTILINE)
    }
    assert len(parser.commands) > 20
    assert sorted(rows) == sorted(parser.commands)
    for command, row in rows.items():
        given = {"--help", *re.findall(r"-[\w-]+", row.replace("RUNS", "--tag"))}
        assert [names for names in parser.flags("paceline", command) if given.isdisjoint(names)] == [], command
        assert parser.fault_in("paceline", row.replace(r"\|", "|"), True) is None


@each_page
def test_settings_that_are_named_exist(page):
    keys = re.findall(r"^\| `([\w.\[\]]+)`", DOCS["settings"].prose, re.MULTILINE)
    named = re.findall(rf"(?<![\w./])(?:{SECTIONS})(?:\.\w+(?:\[\d*\])?)+", page.text)
    files = (".md", ".py", ".yaml", ".h", ".cpp")
    wanted = {re.sub(r"\[\d+\]", "[]", key).removesuffix("[]") for key in named if not key.endswith(files)}
    wanted.discard("training.scheduler.warmup_start")  # CONTRIBUTING.md shows how this one would be added.
    # Keys below a mapping of the user's own are free.
    wanted = {re.sub(r"(workload_config|env|layer_placement)\..*", r"\1", key) for key in wanted}
    assert {key for key in wanted if not any(f"{known}.".startswith(f"{key}.") for known in keys)} == set()


@each_page
def test_run_files_are_valid(parser, page):
    paceline = parser.paceline
    (paceline.folder / "train.py").touch()
    (paceline.folder / "chats.jsonl").touch()
    example = (ROOT / "resources/examples/fashion-pipeline.yaml").read_text()
    [workload] = re.findall(r"^workload:\n(?: .*\n)+", example, re.MULTILINE)
    for code in (code for language, code in page.blocks() if language == "yaml"):
        (paceline.folder / "run.yaml").write_text(code + ("" if re.search("(?m)^workload:", code) else workload))
        assert json.loads(paceline("validate", "run.yaml", "--json").stdout)["problems"] == [], code


def test_troubleshooting_quotes_real_messages():
    sources = [source.text for source in ElementTree.parse(ROOT / "translations/paceline_de.ts").iter("source")]
    quotes = re.findall('"([^"]+)"', DOCS["troubleshooting"].prose)
    assert len(quotes) > 20
    assert [quote for quote in quotes if not any(quote in source for source in sources)] == []


def walk_through(paceline, monkeypatch, blocks, name):
    """Follows the blocks on a small part of Fashion-MNIST. Returns the run, the loaded model and the data's folder."""
    small = paceline.folder / "small"
    for split in ("train", "t10k"):
        idx.write_split(small, split, *(part[:1280] for part in idx.read_split(idx.FASHION, split)), ".gz")
    blocks = [(language, code.replace(str(idx.FASHION), str(small))) for language, code in blocks]
    reader = Reader(paceline, monkeypatch, blocks)
    run = reader.expect_run(name)
    reader.follow_to_end()
    return run, reader.variables["model"], small


def accuracy_of(model, inputs, data):
    import torch

    labels = idx.read_split(data, "t10k")[1]
    return (model(torch.from_numpy(inputs).float()).argmax(1).numpy() == labels).mean()


@pytest.mark.forked_ranks
def test_the_first_run(paceline, monkeypatch):
    from safetensors import safe_open

    blocks = DOCS["guides/first-run"].blocks("In a terminal")
    run, model, data = walk_through(paceline, monkeypatch, blocks, "first")
    status = run.status()
    assert (status["state"], status["epoch"], status["attempt"], len(status["ranks"])) == ("finished", 3, 2, 2)
    assert "<svg" in (run.path.parents[1] / "first.html").read_text()
    with safe_open("mlp.safetensors", "numpy") as file:
        mean, deviation = (float(file.metadata()[key]) for key in ("input_mean", "input_std"))
    exported = accuracy_of(model, (idx.read_split(data, "t10k")[0] - mean) / deviation, data)
    assert exported == pytest.approx(run.metric("val_accuracy")[20], abs=0.005)
    assert exported > 0.5


@pytest.mark.forked_ranks
def test_your_own_model(paceline, monkeypatch):
    blocks = DOCS["python-workloads"].blocks("From a training loop to a workload")
    run, model, data = walk_through(paceline, monkeypatch, blocks, "mine")
    del sys.modules["fashion"]
    status = run.status()
    assert (status["state"], status["epoch"], len(status["ranks"])) == ("finished", 2, 2)
    exported = accuracy_of(model, idx.read_split(data, "t10k")[0].reshape(-1, 784) / 255, data)
    assert exported == pytest.approx(status["metrics"]["val_accuracy"], abs=0.005)
    assert exported > 0.3
