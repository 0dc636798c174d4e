"""Downloads the files of a pretrained model from the Hugging Face Hub into this machine's cache.

Usage: python -m paceline.fine_tune.hub [--cached]

It reads a ModelQuery as JSON, and prints lines of JSON: some {"progress": AgentProgress}, and last either
{"files": ModelFiles} or {"error": Message}. With --cached it only looks in the cache. It needs no PyTorch.

Behind a firewall, huggingface_hub may try for minutes. This program gives up once nothing has arrived for some seconds,
so that the files can be sent from the user's machine instead.
"""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants, errors
from huggingface_hub.utils import tqdm

from paceline.common import model_files
from paceline.common.contract import AgentProgress, ModelFiles, ModelQuery
from paceline.common.failure import Failure, summarize_error

PARALLEL_DOWNLOADS = 4
PROGRESS_SECONDS = 0.5
TIMEOUTS_PER_STALL = 3  # So huggingface_hub has the time to resume a transfer that has broken off.
TOKEN = re.compile(r"[!-~]*")
URL_LOGIN = re.compile(r"(?<=://)[^/\s]*@")  # The user:password@ of a URL.


def report(line: Mapping[str, object]) -> None:
    print(json.dumps(line), flush=True)


class Download:
    """Downloads on worker threads, while the main thread reports the progress and watches for a stall."""

    def __init__(self, query: ModelQuery) -> None:
        self.query = query
        self.sizes: dict[str, int] = {}  # Of all files in the repository.
        self.done_bytes: dict[str, int] = {}  # Of each file that isn't in the cache yet.
        self.deadline = time.monotonic() + constants.HF_HUB_ETAG_TIMEOUT

    def run(self) -> ModelFiles:
        fetching = ThreadPoolExecutor(1).submit(self.fetch_all)
        while wait([fetching], PROGRESS_SECONDS).not_done:
            if time.monotonic() > self.deadline:
                raise TimeoutError("no answer")
            self.report_progress()
        return fetching.result()

    def report_progress(self) -> None:
        done_bytes = dict(self.done_bytes)
        if total_bytes := sum(self.sizes[name] for name in done_bytes):
            report({"progress": AgentProgress(done_bytes=sum(done_bytes.values()), total_bytes=total_bytes)})

    def extend_deadline(self) -> None:
        self.deadline = time.monotonic() + TIMEOUTS_PER_STALL * constants.HF_HUB_DOWNLOAD_TIMEOUT

    def fetch_all(self) -> ModelFiles:
        model = self.query["model"]
        revision = self.query["revision"] or constants.DEFAULT_REVISION
        if not TOKEN.fullmatch(huggingface_hub.get_token() or ""):  # The HTTP library's own error would quote it.
            text = "The access token has an invalid character. Run 'hf auth login' again, or correct HF_TOKEN."
            raise Failure("hub_refused", text)
        info = huggingface_hub.model_info(model, revision=revision, files_metadata=True)
        self.extend_deadline()
        commit = str(info.sha)
        self.sizes = {file.rfilename: file.size or 0 for file in info.siblings or []}
        names = model_files.choose_without_shards(self.sizes, self.query)
        # Asking by the revision's name makes the cache remember its commit, for a later launch without the hub.
        huggingface_hub.hf_hub_download(model, model_files.CONFIG, revision=revision, tqdm_class=self.counter(None))
        # The weights come last. So a cache that has them has all the rest, even if a download has broken off.
        self.fetch(names[:-1], commit)
        folder = self.fetch(names[-1:], commit)
        if model_files.is_index(names[-1]):
            shards = model_files.shards_in(folder / names[-1], self.sizes, model)
            self.fetch(shards, commit)
            names += shards
        return {"folder": str(folder), "names": names, "commit": commit}

    def fetch(self, names: list[str], commit: str) -> Path:
        """Returns the commit's folder in the cache."""
        model = self.query["model"]
        missing = [name for name in names if not find_in_cache(model, name, commit)]
        self.done_bytes = dict.fromkeys(missing, 0)
        self.report_progress()

        def fetch_file(name: str) -> None:
            huggingface_hub.hf_hub_download(model, name, revision=commit, tqdm_class=self.counter(name))
            self.done_bytes[name] = self.sizes[name]
            self.extend_deadline()

        # Leaving a `with` block would wait for the other downloads after one has failed.
        list(ThreadPoolExecutor(PARALLEL_DOWNLOADS).map(fetch_file, missing))
        return Path(huggingface_hub.hf_hub_download(model, model_files.CONFIG, revision=commit)).parent

    def counter(self, name: str | None) -> Any:
        """Returns a class of progress bars that draw nothing, and count the bytes of the file `name`."""
        download = self

        class Counter(tqdm):  # type: ignore[misc]
            def __init__(self, *args: Any, **kwargs: Any) -> None:
                super().__init__(*args, **{**kwargs, "disable": True})
                if name and not download.sizes[name]:  # A mirror may list its files without their sizes.
                    download.sizes[name] = kwargs.get("total") or 0

            def update(self, n: float | None = 1) -> None:
                download.extend_deadline()
                if name:
                    download.done_bytes[name] += int(n or 0)

            def update_transfer(self, n: float | None = 1) -> None:
                """Xet counts here what has arrived, and calls update() only once that is written."""
                if n:
                    download.extend_deadline()

            def set_transfer_postfix_str(self, *_args: Any, **_kwargs: Any) -> None:
                """Xet calls it after each update_transfer()."""

        return Counter


def find_in_cache(model: str, name: str, revision: str) -> Path | None:
    path = huggingface_hub.try_to_load_from_cache(model, name, revision=revision or None)
    return Path(path) if isinstance(path, str) else None


def list_cached(query: ModelQuery) -> ModelFiles:
    """Raises a Failure unless the cache has all that the query asks for."""
    not_cached = Failure("model_not_cached", "%1 has not been downloaded.", query["model"])
    config = find_in_cache(query["model"], model_files.CONFIG, query["revision"])
    if config is None:
        raise not_cached
    try:
        files = model_files.list_folder(config.parent, query)
    except Failure as failure:
        raise not_cached from failure
    has_own_code = b'"auto_map"' in config.read_bytes()
    if query["with_code"] and has_own_code and not any(name.endswith(".py") for name in files["names"]):
        raise not_cached
    files["commit"] = config.parent.name
    return files


def describe_without_secrets(error: BaseException) -> str:
    text = URL_LOGIN.sub("", f"{type(error).__name__}: {error}".strip().replace(": \n\n", ": "))
    if token := os.environ.get("HF_TOKEN", "").strip():  # A server's answer may repeat it.
        text = text.replace(token, "...")
    return summarize_error(text)


def explain(error: BaseException, query: ModelQuery) -> Failure:
    """Says why the hub hasn't supplied the model."""
    model = query["model"]
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:  # It only wraps the real error.
        error = error.__cause__
    cause = describe_without_secrets(error)
    if isinstance(error, errors.GatedRepoError):
        text = (
            "%1 is gated. Accept its terms on its page of the Hugging Face Hub. Then log in on this machine with "
            "'hf auth login', or set HF_TOKEN."
        )
        return Failure("model_gated", text, model)
    if isinstance(error, (errors.RepositoryNotFoundError, errors.HFValidationError)):
        text = (
            "There is no folder %1, and the Hugging Face Hub shows no such model. Check the name. For a private model, "
            "log in on this machine with 'hf auth login', or set HF_TOKEN."
        )
        return Failure("model_not_found", text, model)
    if isinstance(error, errors.RevisionNotFoundError):
        text = "%1 has no branch, tag or commit %2. Correct workload.fine_tune.revision."
        return Failure("revision_not_found", text, model, query["revision"] or constants.DEFAULT_REVISION)
    if isinstance(error, errors.HfHubHTTPError) and error.response.status_code == 401:
        text = "The Hugging Face Hub doesn't accept the token for %1. Run 'hf auth login' again, or correct HF_TOKEN."
        return Failure("hub_refused", text, model)
    if isinstance(error, errors.HfHubHTTPError):
        return Failure("hub_refused", "The Hugging Face Hub has refused to supply %1: %2.", model, cause)
    if isinstance(error, OSError) and error.errno and not isinstance(error, (ConnectionError, TimeoutError)):
        text = "%1 can't be stored in %2: %3. Make room there, or set HF_HOME in the host's env."
        return Failure("cannot_write", text, model, constants.HF_HUB_CACHE, cause)
    text = (
        "The Hugging Face Hub is out of reach (%2), and %1 has not been downloaded before. Check the network, "
        "HF_ENDPOINT and HF_HUB_OFFLINE, or give a folder with the model."
    )
    return Failure("hub_unreachable", text, model, cause)


def main() -> None:
    query: ModelQuery = json.load(sys.stdin)
    try:
        report({"files": list_cached(query) if "--cached" in sys.argv else Download(query).run()})
    except Failure as failure:
        report({"error": failure.message})
    except Exception as error:
        report({"error": explain(error, query).message})
    os._exit(0)  # Python would wait for the threads, which may be stuck in a transfer.


if __name__ == "__main__":
    main()
