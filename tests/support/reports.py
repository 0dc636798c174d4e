"""Reports as their readers get them: HTML in Chromium, PDF through Poppler, Markdown through GitHub's own parser."""

import contextlib
import shutil
import subprocess
from html.parser import HTMLParser

SECTIONS = ["Outcome", "Charts", "Timeline", "Time by rank", "Incidents", "Hosts and versions", "Settings"]
SECTIONS += ["Artifacts", "To repeat"]
FORMATS = ("html", "pdf", "md")


def output_of(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


class Markup(HTMLParser):
    """`elements` are (tag, attributes). `texts` are (the tag before it, text), without scripts and styles."""

    def __init__(self, html):
        super().__init__()
        self.elements, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if data.strip() and self.elements[-1][0] not in ("script", "style"):
            self.texts.append((self.elements[-1][0], data))

    def within(self, tag):
        return [text.strip() for own, text in self.texts if own == tag]


def markup(path):
    extensions = (word for name in ("table", "strikethrough", "autolink") for word in ("-e", name))
    return Markup(path.read_text() if path.suffix == ".html" else output_of("cmark-gfm", "--unsafe", *extensions, path))


def text_of(path):
    """With single spaces, wherever its lines broke."""
    if path.suffix == ".pdf":
        return " ".join(output_of("pdftotext", "-raw", path, "-").split())
    return " ".join(word for _, text in markup(path).texts for word in text.split())


@contextlib.contextmanager
def chromium():
    """It can resolve no name, and its own services are off."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextlib.contextmanager
def opened(browser, path, **options):
    """Fails if the page asks for anything, complains, or shows a dialog."""
    trouble = []
    with browser.new_context(offline=True, **options) as context:
        page = context.new_page()
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        for event in ("console", "pageerror"):
            page.on(event, lambda said: trouble.append(str(said)))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.goto(path.as_uri())
        yield page
    assert trouble == []
