"""The agent's end of its connection: each message is a line of JSON, then as many bytes as its `size` says."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import select
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from paceline.common.failure import Failure


class Link:
    def __init__(self, workdir: Path, package: Path, ssh: str) -> None:
        self.install_command = "paceline runtime install" + (f" --host {ssh}" if ssh else "")
        self.workdir = workdir
        self.package = package
        self.payload = b""
        self.spoke = time.monotonic()

    def receive(self) -> dict[str, Any] | None:
        while (line := sys.stdin.buffer.readline()) == b"\n":  # That only ends a wait.
            pass
        if not line.endswith(b"\n"):
            return None
        request: dict[str, Any] = json.loads(line)
        self.payload = sys.stdin.buffer.read(request.pop("size", 0))
        return request

    def send(self, reply: dict[str, Any]) -> None:
        payload = reply.pop("payload", b"")
        sys.stdout.buffer.write(json.dumps({**reply, "size": len(payload)}).encode() + b"\n" + payload)
        sys.stdout.buffer.flush()
        self.spoke = time.monotonic()

    def keep_alive(self) -> None:
        """For long work: the other side takes silence for a lost connection."""
        if time.monotonic() - self.spoke > 5:
            self.send({"progress": None})

    @staticmethod
    def is_wanted(within: float) -> bool:
        """Whether the other side sends something, or hangs up, within so many seconds."""
        return bool(select.select([0], [], [], within)[0])

    def path(self, name: str) -> Path:
        """A relative name is in Paceline's folder."""
        return self.workdir / os.path.expanduser(name)

    @contextlib.contextmanager
    def exclusively(self, name: str) -> Iterator[None]:
        """Two launches that need the same thing make it once."""
        with self.lock_file(name) as lock:
            while True:
                with contextlib.suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                if self.is_wanted(0.02) and not os.read(0, 4096):
                    sys.exit(0)
                self.keep_alive()
            yield

    def lock_file(self, name: str) -> IO[str]:
        self.path("locks").mkdir(parents=True, exist_ok=True)
        return self.path(f"locks/{name}").open("w")

    def python_env(self) -> dict[str, str]:
        """The environment for another interpreter that has to import this package."""
        folders = [str(self.package / "core/python"), *filter(None, [os.environ.get("PYTHONPATH")])]
        return {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}

    def run(self, command: list[str], env: dict[str, str], on_line: Callable[[str], None] | None = None) -> str:
        """Runs a long command and returns its last lines. It ends if the other side hangs up."""
        tail: deque[str] = deque(maxlen=20)
        with subprocess.Popen(
            command,
            env=env,
            cwd=self.package,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            bufsize=0,
        ) as process:
            assert process.stdout is not None
            try:
                while True:
                    ready = select.select([process.stdout.fileno(), 0], [], [], 5)[0]
                    if 0 in ready:
                        if not os.read(0, 4096):
                            sys.exit(0)
                        continue
                    if not ready:
                        self.send({"progress": None})  # Still alive.
                        continue
                    line = process.stdout.readline().decode(errors="replace")
                    if not line:
                        break
                    tail.append(line.rstrip()[:400])
                    if on_line:
                        on_line(line.rstrip())
            except BaseException:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise
        if process.returncode != 0:
            raise Failure("command_failed", "%1 failed:\n%2", " ".join(command[:4]), "\n".join(tail))
        return "\n".join(tail)
