"""Reads reports as a user would: HTML in Chromium, PDF through Poppler, and Markdown through GitHub's parser."""

import contextlib
import shutil
import subprocess
from html.parser import HTMLParser

SECTIONS = ["Outcome", "Charts", "Timeline", "Time by rank", "Incidents", "Hosts and versions", "Settings"]
SECTIONS += ["Artifacts", "To repeat"]
FORMATS = ("html", "pdf", "md")


def output_of(*command):
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stderr == ""
    return result.stdout


class Markup(HTMLParser):
    """Parsed HTML.

    `elements` holds (tag, attributes), and `texts` holds (preceding tag, text), without scripts and styles.
    """

    def __init__(self, html):
        super().__init__()
        self.elements = []
        self.texts = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if data.strip() and self.elements[-1][0] not in ("script", "style"):
            self.texts.append((self.elements[-1][0], data))

    def within(self, tag):
        return [text.strip() for preceding_tag, text in self.texts if preceding_tag == tag]


def markup(path):
    if path.suffix == ".html":
        return Markup(path.read_text())
    extensions = ["-e", "table", "-e", "strikethrough", "-e", "autolink"]
    return Markup(output_of("cmark-gfm", "--unsafe", *extensions, path))


def text_of(path):
    """Returns a report's text, with a single space for any white space."""
    if path.suffix == ".pdf":
        return " ".join(output_of("pdftotext", "-raw", path, "-").split())
    return " ".join(word for _, text in markup(path).texts for word in text.split())


@contextlib.contextmanager
def chromium():
    """Yields a browser that can resolve no host name, and uses no proxy."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextlib.contextmanager
def opened(browser, path, **options):
    """Yields the page. Fails if the page requests another URL, logs or raises anything, or shows a dialog."""
    problems = []

    def on_request(request):
        if request.url != path.as_uri():
            problems.append(request.url)

    def on_dialog(dialog):
        problems.append(dialog.message)
        dialog.dismiss()

    with browser.new_context(offline=True, **options) as context:
        page = context.new_page()
        page.on("request", on_request)
        for event in ("console", "pageerror"):
            page.on(event, lambda message: problems.append(str(message)))
        page.on("dialog", on_dialog)
        page.goto(path.as_uri())
        yield page
    assert problems == []
