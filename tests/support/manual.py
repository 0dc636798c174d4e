"""The manual's pages, taken apart."""

import re
import textwrap

from support.command_line import ROOT

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text()
        self.prose = FENCE.sub("", self.text)

    def blocks(self, section=None):
        """(language, code), of the page or of the section with that heading."""
        text = self.text.split(f"\n## {section}\n")[1].split("\n## ")[0] if section else self.text
        return [(language, textwrap.dedent(code)) for _, language, code in FENCE.findall(text)]

    def spans(self):
        """What stands between backticks."""
        return [" ".join(span.split()).replace(r"\|", "|") for span in re.findall("`([^`]+)`", self.prose)]

    def anchors(self):
        """As GitHub makes them."""
        headings = re.findall("^#+ (.+)$", self.prose, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    def links(self):
        """(file, anchor) of those that stay in the project."""
        targets = re.findall(r"\]\(([^)\s]+)\)", re.sub("`[^`]+`", "", self.prose))
        parts = [target.partition("#") for target in targets if not re.match("[a-z]+:", target)]
        return [((self.path.parent / file).resolve() if file else self.path, anchor) for file, _, anchor in parts]


README = Page(ROOT / "README.md")
DOCS = {path.stem: Page(path) for path in sorted((ROOT / "docs").glob("*.md"))}
PAGES = [README, *DOCS.values()]
