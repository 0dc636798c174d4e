"""Parses the manual's pages, and follows their examples as a reader would."""

import re
import subprocess
import textwrap

from support.command_line import PROGRAM, ROOT, Run

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# A number, a version such as 2.11.0+cu130, or the dash that stands for an unknown figure.
FIGURE = re.compile(r"\d+(?:[.,:]\d+)*(?:e[-+]?\d+|\+\w+)?%?|\N{EN DASH}")


class Page:
    """One Markdown file. Its `prose` is its text without the code blocks."""

    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text()
        self.prose = FENCE.sub("", self.text)

    def blocks(self, section=None):
        """Returns (language, code) for each code block of the page, or of the section with that heading."""
        text = self.text.split(f"\n## {section}\n")[1].split("\n## ")[0] if section else self.text
        return [(language, textwrap.dedent(code)) for _, language, code in FENCE.findall(text)]

    def spans(self):
        """Returns the inline code, which stands between backticks."""
        return [" ".join(span.split()).replace(r"\|", "|") for span in re.findall("`([^`]+)`", self.prose)]

    def anchors(self):
        """Returns the anchors that GitHub makes of the headings."""
        headings = re.findall("^#+ (.+)$", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    def links(self):
        """Returns (file, anchor) for each link that stays in the project."""
        targets = re.findall(r"\]\(([^)\s]+)\)", re.sub("`[^`]+`", "", self.prose))
        parts = [target.partition("#") for target in targets if not re.match("[a-z]+:", target)]
        return [((self.path.parent / file).resolve() if file else self.path, anchor) for file, _, anchor in parts]


class Reader:
    """Follows a page's code blocks in order, in a new project folder.

    A block whose first line is `# NAME` is saved as that file. Any other `sh` or `python` block is run. A `text` block
    shows what the commands before it print, and must match their real output.
    """

    def __init__(self, paceline, monkeypatch, blocks):
        self.paceline = paceline
        self.blocks = list(blocks)
        self.folder = paceline.folder / "project"
        self.folder.mkdir()
        self.variables = {}  # The global variables of the Python blocks.
        monkeypatch.chdir(self.folder)
        monkeypatch.syspath_prepend(self.folder)

    def expect_run(self, name):
        """Returns the run that the page launches as runs/NAME, and has it stopped at the test's end."""
        run = Run(self.paceline, self.folder / "runs" / name)
        self.paceline.runs.append(run)
        return run

    def follow_through(self, command, status=0):
        """Follows the page up to and including the next block that has `command`, which must exit with `status`."""
        while command not in self.blocks[0][1]:
            self.follow_block()
        self.follow_block(status)

    def follow_to_end(self):
        while self.blocks:
            self.follow_block()

    def follow_block(self, status=0):
        language, code = self.blocks.pop(0)
        if file := re.match(r"# (\S+)\n", code):
            (self.folder / file[1]).write_text(code)
        elif language == "python":
            exec(code, self.variables)
        else:
            assert language == "sh", code
            output = self.run_shell(code, status)
            if self.blocks and self.blocks[0][0] == "text":
                _, shown = self.blocks.pop(0)
                assert lines_not_printed(shown, output) == [], output

    def run_shell(self, code, status):
        done = subprocess.run(
            ["bash", "-ec", code],
            env={**self.paceline.env, "PATH": f"{PROGRAM.parent}:{self.paceline.env['PATH']}"},
            # Without a terminal, nothing is asked of whoever runs the tests.
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stdout
        return done.stdout


def lines_not_printed(shown, output):
    """Returns the lines of `shown` that `output` lacks. Figures and spacing may differ, and `...` matches any text."""

    def without_figures(text):
        return re.sub(" +", " ", FIGURE.sub("#", text)).strip()

    printed = [without_figures(line) for line in output.splitlines()]

    def is_printed(line):
        pattern = ".*".join(map(re.escape, without_figures(line).split("...")))
        return any(re.fullmatch(pattern, candidate) for candidate in printed)

    return [line for line in shown.splitlines() if not is_printed(line)]


README = Page(ROOT / "README.md")
# The key is the path below docs/ without its ending, such as "guides/recover".
DOCS = {str(path.relative_to(ROOT / "docs").with_suffix("")): Page(path) for path in sorted(ROOT.glob("docs/**/*.md"))}
PAGES = [README, *DOCS.values(), *map(Page, ROOT.glob("CONTRIBUTING.md"))]
