"""Tests tab completion in real shells on a terminal, with the installed scripts."""

import contextlib
import json
import os
import pty
import select
import shlex
import shutil
import subprocess

import pytest

from support.command_line import Paceline, wait_for

NAMES = [
    "a run with spaces",
    "b$(touch made)`touch made`;touch made",
    "c'quote\"s\\ & !! *",
    "d:e=f,{g,h} [i] #j ~k",
    "eäß 模型 %s",
]
# Each case has the keys that are typed, and the arguments that the program then gets.
CASES = [
    ("va\t", ["validate"]),
    ("super\t", ["super"]),
    ("run --det\t", ["run", "--detach"]),
    ("run my\t--set training.epo\t3", ["run", "my file.yaml", "--set", "training.epochs=3"]),
    ("run x --set ddp.policy=ca\t", ["run", "x", "--set", "ddp.policy=cadence"]),
    ("run x --set=training.shu\tf\t", ["run", "x", "--set=training.shuffle=false"]),
    ("run x --set cluster.hosts\\[1\\].dev\ta\t", ["run", "x", "--set", "cluster.hosts[1].devices=auto"]),
    ("run x --set training.init_from=my\t", ["run", "x", "--set", "training.init_from=my file.yaml"]),
    ("sweep x --over ddp.policy=sync,as\t", ["sweep", "x", "--over", "ddp.policy=sync,async"]),
    ("patch a\tddp.max_an\t5 --as wa\t", ["patch", NAMES[0], "ddp.max_anchor=5", "--as", "warm"]),
    ("export --as mod\t-o my\ta\t", ["export", "--as", "model", "-o", "my file.yaml", NAMES[0]]),
    ("compare a\tb\tc\td\te\t", ["compare", *NAMES]),
    ("status a\\ run\\ w\t", ["status", NAMES[0]]),
    ("status d:e=\t", ["status", NAMES[3]]),
    *((f"status {quote}{name[0]}\t", ["status", name]) for quote in "'\"" for name in NAMES[:3]),
    ("list --tag be\t--sort lo\t", ["list", "--tag", "best", "--sort", "loss"]),
    ("runtime in\t--host at\t", ["runtime", "install", "--host", "attic"]),
    ("status sto\tx", ["status", "stored/x"]),
]


@pytest.fixture(scope="module")
def user(tmp_path_factory, prefix):
    paceline = Paceline(tmp_path_factory.mktemp("shells"))
    paceline.env.update(PATH=f"{prefix}/bin:/usr/bin:/bin", TERM="vt100", XDG_DATA_DIRS=str(prefix / "share"))
    paceline.env.pop("XDG_CONFIG_HOME", None)
    (paceline.folder / "my file.yaml").write_text("workload: {runtime: {workload_factory: a:b}}\n")
    first = paceline.folder / "stored" / NAMES[0]
    paceline("run", "my file.yaml", "--set", "workload.runtime.python_executable=/nowhere", "--out", first, status=1)
    with (paceline.data / "runs.jsonl").open("a") as index:
        for name in [*NAMES[1:], "a\nname\033[31m that no line can hold"]:
            path = shutil.copytree(first, first.with_name(name))
            print("\n" + json.dumps({"format": 1, "path": str(path)}), file=index)
    paceline("tag", NAMES[0], "best")
    (paceline.folder / "home/.ssh").mkdir()
    (paceline.folder / "home/.ssh/config").write_text("Host attic\n")
    # Without this folder, fish would start to read all man pages.
    (paceline.folder / "home/.local/share/fish/generated_completions").mkdir(parents=True)
    return paceline


@contextlib.contextmanager
def terminal(user, command):
    """Starts a shell, and yields a function that types a command line and returns its arguments after completion."""
    controller, terminal_end = pty.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), terminal_end)
    shell = subprocess.Popen(["setsid", "--ctty", *command], env=user.env, cwd=user.folder, **ends)
    screen = bytearray()

    def enter(keys):
        def prompted():
            while select.select([controller], [], [], 0.02)[0]:
                screen.extend(os.read(controller, 65536))
            return b"ready>" in screen.rpartition(b"</>")[2]

        wait_for(prompted, 30)
        screen.clear()
        # Ctrl-A and Ctrl-E go to the line's start and end, so printf shows the arguments instead of running them.
        os.write(controller, f"paceline {keys}\x01printf '<%s>' : \x05 /\r".encode())
        try:
            wait_for(lambda: prompted() and b"</>" in screen, 30)
        except AssertionError:
            pytest.fail(f"{keys!r} left this on the screen: {screen.decode()!r}")
        return screen.decode().partition("<:><paceline><")[2].partition("></>")[0].split("><")

    try:
        yield enter
    finally:
        shell.kill()
        shell.wait()
        os.close(controller)
        os.close(terminal_end)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_tab_completes_in_each_shell(user, prefix, shell):
    share = shlex.quote(str(prefix / "share"))
    home = user.folder / "home"
    (home / ".bashrc").write_text(f"PS1='ready> '; source {share}/bash-completion/completions/paceline\n")
    (home / ".zshrc").write_text(
        f"PS1='ready> '; bindkey -e; fpath=({share}/zsh/site-functions $fpath); autoload compinit; compinit -uD\n"
    )
    commands = {
        "bash": ["bash"],
        "zsh": ["zsh", "-d"],
        "fish": ["fish", "-C", "function fish_prompt; echo -n 'ready> '; end; set fish_autosuggestion_enabled 0"],
    }
    with terminal(user, commands[shell]) as enter:
        assert [(keys, enter(keys)) for keys, _ in CASES] == CASES
    assert not (user.folder / "made").exists()


def test_every_command_and_flag_is_offered(user):
    def offered(line):
        kind, *lines = user("complete", line).stdout.splitlines()
        assert kind == "words"
        return [line.partition("\t")[0] for line in lines]

    listed = user("--help").stdout.partition("Subcommands:\n")[2]
    assert offered("paceline ") == [line.split()[0] for line in listed.splitlines() if line[2:3].strip()]
    for command in offered("paceline "):
        lines = user(command, "--help").stdout.splitlines()
        flags = {line.split()[0].split(",")[-1] for line in lines if line.startswith("  -")}
        assert set(offered(f"paceline {command} -")) == flags
    assert sorted(offered("paceline status ")) == NAMES
    assert offered("paceline nothing ") == offered("") == []
