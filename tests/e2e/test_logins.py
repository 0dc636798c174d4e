"""Tests that Paceline can log in wherever OpenSSH can, and that it stores no password or passphrase."""

import contextlib
import getpass
import os
import pty
import select
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support.command_line import PROGRAM, run_file, wait_for
from support.network import LOOPBACK
from support.sshd import Sshd, make_key, ssh_agent

pytestmark = pytest.mark.slow

SECRET = "pass 'word' $é!"
# One test searches all processes for SECRET. So a test that puts its secret into a variable needs another one.
PASSPHRASE = "pass 'phrase' $é!"


@pytest.fixture
def make_sshd(paceline):
    with contextlib.ExitStack() as cleanup:

        def make(name, *arguments, **options):
            server = Sshd(paceline.folder / name, *arguments, **options)
            cleanup.callback(server.stop)
            return server

        yield make
        paceline.close()


@pytest.fixture
def with_account(paceline, make_sshd):
    """Gives a function that starts an sshd with its own account database.

    There, root has the password SECRET and the given shell.
    """
    if subprocess.run(["unshare", "-m", "true"], capture_output=True).returncode:
        pytest.skip("mount namespaces cannot be made here: that takes root")

    def make(settings="", shell="/bin/sh"):
        folder = paceline.folder / "etc"
        (folder / "pam.d").mkdir(parents=True)
        hashed = subprocess.check_output(["openssl", "passwd", "-6", "-stdin"], input=SECRET, text=True).strip()
        (folder / "passwd").write_text(
            f"root:x:0:0::{paceline.folder}/box/home:{shell}\nsshd:x:999:999::/run/sshd:/bin/false\n"
        )
        (folder / "shadow").write_text(f"root:{hashed}:19000::::::\n")
        (folder / "pam.d/sshd").write_text(
            "auth required pam_unix.so nodelay\naccount required pam_permit.so\nsession required pam_permit.so\n"
        )
        mounts = 'for name in passwd shadow pam.d; do mount --bind "$0/$name" /etc/$name; done; exec "$@"'
        return make_sshd(
            "box",
            LOOPBACK._replace(prefix=["unshare", "-m", "sh", "-ec", mounts, folder]),
            f"PermitRootLogin yes\n{settings}",
        )

    return make


def log_in(paceline, config, status=0):
    """Logs in and starts the agent, by running `paceline files`."""
    return paceline("files", "--host", "box", "--ssh-config", config, status=status)


def on_a_terminal(paceline, arguments, *dialogue, status=0):
    """Runs a command on a terminal, and returns all that it showed.

    Each item of `dialogue` is a prompt to wait for, and the answer to type.
    """
    screen, terminal = pty.openpty()
    command = ["setsid", "--ctty", "--wait", PROGRAM, *arguments]
    process = subprocess.Popen(command, env=paceline.env, stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    answered_up_to = 0
    waiting = list(dialogue)
    with contextlib.suppress(OSError):
        while select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 4096)
            if waiting and waiting[0][0].encode() in shown[answered_up_to:]:
                os.write(screen, waiting.pop(0)[1].encode())
                answered_up_to = len(shown)
    os.close(screen)
    assert process.wait(10) == status, shown.decode()
    assert waiting == [], shown.decode()
    return shown.decode()


def fingerprint(server):
    return subprocess.check_output(["ssh-keygen", "-lf", server.folder / "host.pub"], text=True).split()[1]


def test_include_match_and_a_shared_connection(paceline, sshd):
    (sshd.folder / "more").write_text(sshd.entry("box").replace("Host box", "Match originalhost box exec true"))
    sshd.config.write_text(f"Include {sshd.folder}/more\nHost *\n  Port 1\n  RequestTTY force\n")
    assert str(sshd.home) in log_in(paceline, sshd.config).stdout

    sshd.configure(ControlPath=sshd.folder / "mux", RequestTTY="force", RemoteCommand="tmux attach")
    master = subprocess.Popen(
        ["ssh", "-F", sshd.config, "-MN", "-oRemoteCommand=none", "box"], stdin=subprocess.DEVNULL
    )
    try:
        wait_for((sshd.folder / "mux").exists)
        sshd.authorized.write_text("")
        log_in(paceline, sshd.config)
    finally:
        master.terminate()
        master.wait()


def test_certificates_for_the_user_and_the_host_and_a_revoked_key(paceline, sshd, make_sshd):
    authority = paceline.folder / "authority"
    public = make_key(authority)
    server = make_sshd("signed", settings=f"TrustedUserCAKeys {authority}.pub")
    server.stop()
    sign_command = ["ssh-keygen", "-q", "-s", authority, "-I", "test", "-n"]
    subprocess.run([*sign_command, getpass.getuser(), f"{server.key}.pub"], check=True)
    subprocess.run([*sign_command, "127.0.0.1", "-h", server.folder / "host.pub"], check=True)
    with (server.folder / "sshd_config").open("a") as config:
        config.write(f"HostCertificate {server.folder}/host-cert.pub\n")
    server.authorized.write_text("")
    server.start()
    log_in(paceline, server.config)
    server.known_hosts.write_text(f"@cert-authority * {public}")
    log_in(paceline, server.config)

    sshd.known_hosts.write_text(sshd.known_hosts.read_text() + f"@revoked * {(sshd.folder / 'host.pub').read_text()}")
    assert "is revoked" in log_in(paceline, sshd.config, 1).stderr


def test_an_agent_with_many_keys(paceline, sshd):
    socket = sshd.folder / "agent"
    with ssh_agent(socket):
        keys = [sshd.folder / f"other{number}" for number in range(8)]
        for key in keys:
            make_key(key)
        subprocess.run(
            ["ssh-add", "-q", *keys, sshd.key], env={**paceline.env, "SSH_AUTH_SOCK": str(socket)}, check=True
        )
        sshd.configure(IdentityAgent=socket)
        log_in(paceline, sshd.config)
        sshd.key.unlink()  # The public key file still says which of the agent's keys to offer first.
        log_in(paceline, sshd.config)


@pytest.mark.forked_ranks
def test_a_run_through_two_jump_hosts_and_a_proxy_command(paceline, fashion, sshd, make_sshd):
    first = make_sshd("first")
    second = make_sshd("second")
    jumps = first.entry("first") + second.entry("second")
    sshd.preinstall()
    sshd.config.write_text(sshd.entry("box", ProxyJump="first,second") + jumps)
    assert paceline.train(run_file(fashion, ranks=sshd.cluster(), steps=5)).status()["ranks"][1]["samples"] > 0
    assert all("Accepted publickey" in (server.folder / "log").read_text() for server in (first, second))
    assert not (first.home / ".local").exists()

    sshd.known_hosts.write_text("alias " + (sshd.folder / "host.pub").read_text())
    proxy = f"ssh -F {sshd.config} -W %h:%p first"
    sshd.config.write_text(
        sshd.entry("box", ProxyCommand=proxy, HostKeyAlias="alias", StrictHostKeyChecking="no") + jumps
    )
    log_in(paceline, sshd.config)
    sshd.known_hosts.write_text("alias " + make_key(sshd.folder / "other"))
    assert f"has changed, or is revoked: {fingerprint(sshd)}" in log_in(paceline, sshd.config, 1).stderr


def test_an_unknown_key_is_shown_and_asked_about_and_so_is_a_passphrase(paceline, sshd):
    sshd.known_hosts.write_text("")
    sshd.authorized.write_text(make_key(sshd.folder / "locked", passphrase=PASSPHRASE))
    sshd.configure(IdentityFile=sshd.folder / "locked")
    arguments = ["files", "--host", "box", "--ssh-config", sshd.config]
    for answer in ("no\n", "\x03"):
        assert fingerprint(sshd) in on_a_terminal(paceline, arguments, ("yes/no", answer), status=1)
    assert sshd.known_hosts.read_text() == ""
    assert not (sshd.home / ".local").exists()
    shown = on_a_terminal(
        paceline, arguments, ("yes/no", "yes\n"), ("passphrase", "wrong\n"), ("refused", PASSPHRASE + "\n")
    )
    assert PASSPHRASE not in shown
    host_key = (sshd.folder / "host.pub").read_text().split()[1]
    known_hosts = sshd.known_hosts.read_text()
    assert host_key in known_hosts or "|1|" in known_hosts  # The latter begins a hashed entry.

    helper = paceline.folder / "askpass"
    helper.write_text('#!/bin/sh\nprintf "%s\\n" "$WORDS"\n')
    helper.chmod(0o755)
    paceline.env.update(SSH_ASKPASS=str(helper), SSH_ASKPASS_REQUIRE="force", WORDS=PASSPHRASE)
    log_in(paceline, sshd.config)


@pytest.mark.parametrize("settings", ["PasswordAuthentication yes", "UsePAM yes\nKbdInteractiveAuthentication yes"])
def test_a_password_is_asked_for_once_and_kept_nowhere(paceline, fashion, with_account, settings):
    sshd = with_account(settings)
    sshd.authorized.write_text("")
    sshd.preinstall()
    assert "got no answer to" in log_in(paceline, sshd.config, 1).stderr
    assert "Failed password" not in (sshd.folder / "log").read_text()

    path, run = paceline.write(run_file(fashion, ranks=sshd.cluster(), epochs=100_000))
    arguments = ["run", path, "--out", run.path, "--detach"]
    assert SECRET not in on_a_terminal(paceline, arguments, ("assword:", "wrong\n"), ("refused", SECRET + "\n"))
    run.wait_for_step(5)
    sshd.cut_connections()
    wait_for(lambda: run.supervisor_events("reconnected"))
    places = [
        Path(f"/proc/{pid}/{name}") for pid in os.listdir("/proc") if pid.isdigit() for name in ("cmdline", "environ")
    ]
    for place in [*places, *paceline.folder.rglob("*")]:
        with contextlib.suppress(OSError):
            assert not (place.is_file() and SECRET.encode() in place.read_bytes()), place

    os.kill(run.status()["supervisor_pid"], signal.SIGKILL)
    paceline("resume", run.path, "--detach")
    wait_for(lambda: "waits for an answer" in paceline("status", run.path).stdout)
    on_a_terminal(paceline, ["stop", run.path], ("assword:", SECRET + "\n"))
    assert run.status()["state"] == "stopped"
    assert run.incidents("link_lost") == []
    assert paceline.processes() == {}


@pytest.mark.parametrize("shell", ["tcsh", "fish", "dash"])
def test_other_login_shells(paceline, with_account, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    sshd = with_account(shell=shutil.which(shell))
    python = sshd.home / "it's \\ a !! $HOME {a,b} (python)"
    python.symlink_to(Path(os.environ["PACELINE_PYTHON"]).parents[1])
    arguments = ["runtime", "path", "--host", "box", "--ssh-config", sshd.config, "--python", python]
    assert paceline(*arguments).stdout.strip() == f"{python}/bin/python"


def test_validating_runs_nothing_of_the_ssh_configuration(paceline, fashion, sshd):
    marker = paceline.folder / "ran"
    sshd.config.write_text(f'Match exec "touch {marker}"\n' + sshd.entry("box", ProxyCommand=f"touch {marker}"))
    path, _ = paceline.write(run_file(fashion, ranks=sshd.cluster()))
    paceline("validate", path)
    assert not marker.exists()
    paceline("check", path, status=1)
    assert marker.exists()
