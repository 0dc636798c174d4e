"""A small stand-in for the Hugging Face Hub on loopback. The real huggingface_hub is its client."""

import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

INFO = re.compile(r"/api/models/(?P<model>[^/]+/[^/]+)(?:/revision/(?P<revision>.+))?")
FILE = re.compile(r"/(?P<model>[^/]+/[^/]+)/resolve/(?P<revision>[^/]+)/(?P<name>.+)")


@dataclass
class Repository:
    commits: dict = field(default_factory=dict)  # The files of each commit: their contents by name.
    branches: dict = field(default_factory=dict)
    token: str = ""  # If it is set, the model is gated: anyone may list its files, but only this token gets them.


class MockHub:
    """Its `url` is a value for HF_ENDPOINT. Clients that are to be told apart each get a `door()` of their own."""

    def __init__(self):
        self.repositories = {}
        self.doors = []
        self.main_door = self.door()
        self.url = self.main_door.url

    def door(self):
        self.doors.append(Door(self))
        return self.doors[-1]

    def push(self, model, folder, extra_files=(), branch="main", token=""):
        """Makes a commit of the folder's files and of `extra_files`, and returns its hash."""
        files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()} | dict(extra_files)
        repository = self.repositories.setdefault(model, Repository())
        commit = hashlib.sha1(f"{model} {len(repository.commits)}".encode()).hexdigest()
        repository.commits[commit] = files
        repository.branches[branch] = commit
        repository.token = token
        return commit

    def stop(self):
        for door in self.doors:
            door.stop()


class Door(ThreadingHTTPServer):
    """One port of the hub, which records what is asked through it."""

    daemon_threads = True

    def __init__(self, hub):
        super().__init__(("127.0.0.1", 0), Handler)
        self.hub = hub
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.downloads = []  # The commit and the name of each file that was sent.
        self.paths = []
        self.tokens = set()
        self.status = None  # If it is set, every request gets this status.
        self.hangs_on = None  # A request whose method and path match this pattern gets no answer, or half a file.
        self.is_hanging = threading.Event()
        self.before_listing = lambda: None
        self.stopped = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that gives up closes its connection, which is no error here."""

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        door = self.server
        path = unquote(urlsplit(self.path).path)
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        door.paths.append(path)
        door.tokens |= {token} - {""}
        match = INFO.fullmatch(path) or FILE.fullmatch(path)
        hangs = door.hangs_on is not None and re.search(door.hangs_on, f"{self.command} {path}")
        if hangs and not FILE.fullmatch(path):
            return self.hang()
        if door.status or not match:
            return self.answer(door.status or 404)
        if match.re is INFO:
            door.before_listing()
        repository = door.hub.repositories.get(match["model"])
        if not repository:
            return self.refuse(401, "RepoNotFound")
        revision = match["revision"] or "main"
        commit = repository.branches.get(revision, revision)
        if commit not in repository.commits:
            return self.refuse(404, "RevisionNotFound")
        files = repository.commits[commit]
        if match.re is INFO:
            siblings = [{"rfilename": name, "size": len(content)} for name, content in files.items()]
            return self.answer(200, json.dumps({"id": match["model"], "sha": commit, "siblings": siblings}).encode())
        if repository.token and token != repository.token:
            return self.refuse(401, "GatedRepo")
        if match["name"] not in files:
            return self.refuse(404, "EntryNotFound")
        content = files[match["name"]]
        if self.command == "GET":
            door.downloads.append((commit, match["name"]))
        headers = {"X-Repo-Commit": commit, "ETag": f'"{hashlib.sha256(content).hexdigest()}"'}
        return self.answer(200, content, headers, breaks_off=hangs)

    def hang(self):
        self.server.is_hanging.set()
        self.server.stopped.wait()

    def refuse(self, status, code):
        self.answer(status, headers={"X-Error-Code": code})

    def answer(self, status, body=b"", headers=(), breaks_off=False):
        self.send_response(status)
        for name, value in {**dict(headers), "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if breaks_off else body)
        if breaks_off:
            self.hang()
