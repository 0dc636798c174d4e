"""What every request handler works with: the connection to Paceline, and Paceline's folders on this host.

The connection is standard input and output. Each message is a line of JSON, which raw bytes may follow.
core/contract/agent_protocol.h describes the protocol.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from paceline.common.contract import AgentEnvelope, AgentProgress, Message
from paceline.common.failure import Failure

STDIN = 0
HEARTBEAT_SECONDS = 5
LOCK_RETRY_SECONDS = 0.02
# Only the end of a command's output is kept.
MAX_OUTPUT_LINES = 20
MAX_OUTPUT_LINE_LENGTH = 400
OUTPUT_BLOCK_BYTES = 1 << 16


def find_report(line: str, first_key: str) -> Any:
    """Returns the JSON object in a line of output that begins with `first_key`, or None."""
    with contextlib.suppress(ValueError):
        return json.JSONDecoder().raw_decode(line, line.index(f'{{"{first_key}": '))[0]
    return None


def command_failure(command: list[str], last_lines: Iterable[str]) -> Failure:
    excerpt = "\n".join(line[:MAX_OUTPUT_LINE_LENGTH] for line in last_lines)
    return Failure("command_failed", "%1 failed:\n%2", " ".join(command[:4]), excerpt)


def open_as_input(text: str) -> IO[bytes]:
    """Returns a file without a name that holds the text. Unlike a pipe, it takes any amount without a reader."""
    if not text:
        return open(os.devnull, "rb")
    file = tempfile.TemporaryFile()  # noqa: SIM115
    file.write(text.encode())
    file.seek(0)
    return file


class Context:
    """The agent's end of one connection. Long work goes through it, so that Paceline keeps hearing heartbeats."""

    def __init__(self, workdir: Path, package: Path, ssh: str) -> None:
        """`package` holds this Python package and the engine's sources. `ssh` is how the user names this host."""
        self.workdir = workdir
        self.package = package
        self.install_command = "paceline runtime install" + (f" --host {ssh}" if ssh else "")
        self.request_payload = b""  # The bytes that came with the current request.
        self.reply_payload = b""  # A handler sets this to send bytes with its reply.
        self._last_sent_at = time.monotonic()

    def receive_request(self) -> Any:
        """Waits for the next request, whose `type` says which TypedDict it is. Returns None if Paceline has hung up."""
        line = sys.stdin.buffer.readline()
        while line == b"\n":  # Paceline sends an empty line only to end a long poll.
            line = sys.stdin.buffer.readline()
        if not line.endswith(b"\n"):
            return None
        request = json.loads(line)
        self.request_payload = sys.stdin.buffer.read(request.pop("payload_bytes"))
        self.reply_payload = b""
        return request

    def send_reply(self, reply: Mapping[str, object]) -> None:
        envelope = AgentEnvelope(payload_bytes=len(self.reply_payload))
        self._send({**reply, **envelope}, self.reply_payload)

    def send_error(self, message: Message) -> None:
        self._send(AgentEnvelope(error=message))

    def send_progress(self, progress: AgentProgress) -> None:
        self._send(AgentEnvelope(progress=progress))

    def send_heartbeat(self) -> None:
        self._send(AgentEnvelope(heartbeat=True))

    def keep_alive(self) -> None:
        """Sends a heartbeat if one is due. Long loops must call it, as Paceline takes silence for a lost connection."""
        if time.monotonic() - self._last_sent_at > HEARTBEAT_SECONDS:
            self.send_heartbeat()

    def _send(self, fields: Mapping[str, object], payload: bytes = b"") -> None:
        sys.stdout.buffer.write(json.dumps(fields).encode() + b"\n" + payload)
        sys.stdout.buffer.flush()
        self._last_sent_at = time.monotonic()

    @staticmethod
    def wait_for_input(seconds: float) -> bool:
        """Sleeps for up to `seconds`. Returns True as soon as Paceline sends something or hangs up."""
        readable, _, _ = select.select([STDIN], [], [], seconds)
        return bool(readable)

    @staticmethod
    def _exit_if_hung_up() -> None:
        """Reads and drops the input that is waiting, and exits if it has ended."""
        if not os.read(STDIN, 4096):
            sys.exit(0)

    def path(self, name: str) -> Path:
        """Resolves a path from a request. A relative one starts in the workdir."""
        return self.workdir / os.path.expanduser(name)

    def open_lock_file(self, name: str) -> IO[str]:
        self.path("locks").mkdir(parents=True, exist_ok=True)
        return self.path(f"locks/{name}").open("w")

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Holds a lock that all agents with this workdir share, so that two launches don't make the same thing."""
        with self.open_lock_file(name) as file:
            while not try_lock(file):
                if self.wait_for_input(LOCK_RETRY_SECONDS):
                    self._exit_if_hung_up()
                self.keep_alive()
            yield

    @property
    def python_folder(self) -> str:
        """The folder that another interpreter needs on its PYTHONPATH in order to import `paceline`."""
        return str(self.package / "core/python")

    def python_env(self) -> dict[str, str]:
        """Returns this process's environment variables, with `python_folder` first in PYTHONPATH."""
        folders = [self.python_folder]
        if inherited := os.environ.get("PYTHONPATH"):
            folders.append(inherited)
        return {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}

    def run(
        self,
        command: list[str],
        env: dict[str, str],
        on_line: Callable[[str], None] | None = None,
        input_text: str = "",
        cwd: str | None = None,
    ) -> str:
        """Runs a command that may take long, and returns the last lines of its output.

        Raises a Failure if the command fails. If Paceline hangs up, the command and its children are killed.
        """
        last_lines: deque[str] = deque(maxlen=MAX_OUTPUT_LINES)
        with open_as_input(input_text) as stdin, subprocess.Popen(
            command,
            env=env,
            cwd=cwd or self.package,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            bufsize=0,
        ) as process:
            assert process.stdout is not None
            try:
                for line in self._read_lines(process.stdout):
                    last_lines.append(line)
                    if on_line:
                        on_line(line)
            except BaseException:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise
        if process.returncode != 0:
            raise command_failure(command, last_lines)
        return "\n".join(last_lines)

    def run_for_report(self, command: list[str], env: dict[str, str], first_key: str, required: bool = True) -> Any:
        """Runs a command that prints a JSON object which begins with `first_key`, and returns that object.

        Libraries and wrapper scripts may print any amount around it. A missing report is a Failure, or else gives {}.
        """
        reports = []

        def collect_report(line: str) -> None:
            if report := find_report(line, first_key):
                reports.append(report)

        output = self.run(command, env, collect_report)
        if required and not reports:
            raise command_failure(command, output.splitlines())
        return reports[-1] if reports else {}

    def run_for_result(
        self, command: list[str], env: dict[str, str], job: Mapping[str, object], key: str, cwd: str | None = None
    ) -> Any:
        """Runs a program of this package that reads `job` as JSON, and returns what it prints as {KEY: RESULT}.

        It may print {"error": MESSAGE} instead, which is raised as a Failure, and {"progress": PROGRESS} on the way.
        """
        reports = []

        def follow_output(line: str) -> None:
            if report := find_report(line, key) or find_report(line, "error"):
                reports.append(report)
            elif report := find_report(line, "progress"):
                self.send_progress(report["progress"])

        try:
            output = self.run(command, env, follow_output, json.dumps(job), cwd)
        except Failure:
            if not reports or "error" not in reports[-1]:
                raise
        if not reports:
            raise command_failure(command, output.splitlines())
        if "error" in reports[-1]:
            raise Failure.of(reports[-1]["error"])
        return reports[-1][key]

    def _read_lines(self, output: IO[bytes]) -> Iterator[str]:
        """Yields the lines of a command's unbuffered output, and sends heartbeats meanwhile.

        A progress bar ends its lines with a carriage return, so that counts as a line's end too.
        """
        unfinished = b""
        while True:
            readable, _, _ = select.select([output.fileno(), STDIN], [], [], HEARTBEAT_SECONDS)
            self.keep_alive()
            if STDIN in readable:
                self._exit_if_hung_up()
            elif readable:
                block = output.read(OUTPUT_BLOCK_BYTES)
                *lines, unfinished = re.split(rb"\r\n?|\n", unfinished + block)
                if not block and unfinished:
                    lines.append(unfinished)
                for line in lines:
                    yield line.decode(errors="replace").rstrip()
                if not block:
                    return


def try_lock(file: IO[str]) -> bool:
    """Takes an exclusive lock on the file, which lasts until it is closed. Returns False if another holds a lock."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
