"""Tests that Paceline can log in wherever OpenSSH can, and that it stores no password or passphrase."""

import contextlib
import getpass
import os
import pty
import re
import select
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support.command_line import PROGRAM, run_file, wait_for
from support.network import LOOPBACK
from support.small_projects import Project, reported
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

    def make(settings="", shell="/bin/sh", endpoint=LOOPBACK):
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
            endpoint._replace(prefix=[*endpoint.prefix, "unshare", "-m", "sh", "-ec", mounts, folder]),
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
    command = [*paceline.prefix, "setsid", "--ctty", "--wait", PROGRAM, *arguments]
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


def with_hosts_file(paceline, text):
    """Makes the program resolve names by this text, in place of /etc/hosts."""
    if subprocess.run(["unshare", "-m", "true"], capture_output=True).returncode:
        pytest.skip("mount namespaces cannot be made here: that takes root")
    (paceline.folder / "hosts").write_text(text)
    mount = 'mount --bind "$0" /etc/hosts; exec "$@"'
    paceline.prefix = ["unshare", "-m", "sh", "-ec", mount, paceline.folder / "hosts"]


@pytest.mark.parametrize("name", ["gpu_box", "two-addresses"])
def test_a_name_with_an_underscore_or_whose_first_address_refuses(paceline, make_sshd, name):
    server = make_sshd("box", LOOPBACK._replace(address="127.0.0.3"))
    with_hosts_file(paceline, "127.0.0.3 gpu_box\n127.0.0.1 two-addresses\n127.0.0.3 two-addresses\n")
    server.known_hosts.write_text(server.known_hosts.read_text().replace("127.0.0.3", name))
    server.configure(HostName=name)
    log_in(paceline, server.config)


def test_host_key_algorithms_are_obeyed(paceline, sshd):
    sshd.configure(HostKeyAlgorithms="rsa-sha2-512")
    assert "no matching host key type" in log_in(paceline, sshd.config, status=1).stderr
    sshd.configure(HostKeyAlgorithms="ssh-ed25519")
    log_in(paceline, sshd.config)


def test_variables_are_sent_as_configured_but_the_agent_is_never_forwarded(paceline, make_sshd):
    server = make_sshd("box", settings="AcceptEnv COLOUR SHAPE\nLogLevel DEBUG1")
    project = Project(
        paceline, script="report([os.environ.get(name) for name in ('COLOUR', 'SHAPE', 'SSH_AUTH_SOCK')])"
    )
    with ssh_agent(paceline.folder / "agent"):
        paceline.env.update(SHAPE="round", SSH_AUTH_SOCK=str(paceline.folder / "agent"))
        for options, expected in (
            ({}, [None, None, None]),
            ({"SetEnv": "COLOUR=blue"}, ["blue", None, None]),
            ({"SendEnv": "SHAPE"}, [None, "round", None]),
        ):
            server.configure(ForwardAgent="yes", IdentityAgent="SSH_AUTH_SOCK", **options)
            assert reported(project.run(server.cluster()))[1] == expected
    clients = re.findall(r"remote software version (libssh|OpenSSH)", (server.folder / "log").read_text())
    assert clients == ["libssh", "OpenSSH", "OpenSSH"]


def test_the_login_for_a_route_through_ssh_takes_the_remembered_password(paceline, with_account, make_lab):
    lab = make_lab(1)
    server = with_account("PasswordAuthentication yes\nAllowTcpForwarding no", "/usr/bin/tcsh", lab.endpoints[0])
    server.authorized.write_text("")
    lab.home.accept_only()
    lab.endpoints[0].accept_only(server.port)
    project = Project(paceline, script="report(os.environ['MASTER_ADDR'])")
    arguments = ["run", project.run_file(server.cluster()), "--out", paceline.folder / "run"]
    shown = on_a_terminal(paceline, arguments, ("password:", SECRET + "\n"))
    assert shown.count("password:") == 1
    assert "This machine must stay awake" in shown
