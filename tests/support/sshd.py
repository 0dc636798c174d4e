"""Runs a real OpenSSH server on loopback or in a network namespace, with its own keys and home folder."""

import contextlib
import getpass
import os
import shutil
import signal
import socket
import subprocess
import weakref
from pathlib import Path

from support.command_line import PROGRAM, wait_for
from support.network import LOOPBACK
from support.preinstalled import preinstall

LISTENING = "0A"  # The state of a listening socket in /proc/net/tcp.
NO_KEYS = 1  # The exit status of `ssh-add -l` if the agent answers, but has no keys.


def make_key(path, kind="ed25519", passphrase=""):
    """Generates a key pair, and returns the public key."""
    subprocess.run(["ssh-keygen", "-q", "-t", kind, "-N", passphrase, "-f", path], check=True)
    return path.with_suffix(".pub").read_text()


@contextlib.contextmanager
def ssh_agent(path):
    """Runs an ssh-agent on the socket `path`. This waits for an answer, because the socket exists a moment earlier."""
    with subprocess.Popen(["ssh-agent", "-D", "-a", path], stdout=subprocess.DEVNULL) as agent:
        try:
            env = {**os.environ, "SSH_AUTH_SOCK": str(path)}
            wait_for(lambda: subprocess.run(["ssh-add", "-l"], env=env, capture_output=True).returncode == NO_KEYS)
            yield
        finally:
            agent.terminate()


def reserve_port(owner):
    """Returns a port that the system gives to nobody else while `owner` lives, even when no server listens on it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    weakref.finalize(owner, holder.close)
    return holder.getsockname()[1]


class Sshd:
    """One SSH host. `config` is a client configuration file that logs in to it."""

    def __init__(self, folder, endpoint=LOOPBACK, settings="", env=""):
        """`settings` come first in sshd_config, so they override the defaults. `env` is added to its SetEnv line."""
        self.endpoint = endpoint
        self.folder = folder
        self.home = folder / "home"
        self.home.mkdir(parents=True)
        self.key = folder / "client"
        self.authorized = folder / "authorized_keys"
        self.authorized.write_text(make_key(self.key))
        self.port = reserve_port(self)
        self.known_hosts = folder / "known_hosts"
        self.known_hosts.write_text(f"[{endpoint.ssh_address}]:{self.port} {make_key(folder / 'host')}")
        # Login scripts that print are common, and must not disturb the agent.
        (self.home / ".bashrc").write_text("printf 'Welcome to the box'\n")
        (folder / "sshd_config").write_text(
            f"{settings}\nListenAddress {endpoint.address}:{self.port}\nHostKey {folder}/host\n"
            f"AuthorizedKeysFile {self.authorized}\n"
            f"PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
            f"PermitUserRC no\nSetEnv HOME={self.home} {env}\n"
        )
        self.config = folder / "ssh_config"
        self.configure()
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        self.start()

    def configure(self, **changes):
        self.config.write_text(self.entry("*", **changes))

    def entry(self, alias, **changes):
        """Returns a Host block for this server, for a client configuration file."""
        options = {
            "HostName": self.endpoint.ssh_address,
            "Port": self.port,
            "User": getpass.getuser(),
            "IdentityFile": self.key,
            "IdentityAgent": "none",
            "UserKnownHostsFile": self.known_hosts,
            "GlobalKnownHostsFile": "/dev/null",
            **changes,
        }
        return f"Host {alias}\n" + "".join(f"  {key} {value}\n" for key, value in options.items())

    def start(self):
        program = shutil.which("sshd", path="/usr/sbin:/usr/bin:/usr/local/sbin")
        self.process = subprocess.Popen(
            [*self.endpoint.prefix, program, "-D", "-f", self.folder / "sshd_config", "-E", self.folder / "log"]
        )
        wait_for(self.listens)

    def listens(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        sockets = [line.split() for line in Path(f"/proc/{self.process.pid}/net/tcp").read_text().splitlines()]
        return any(row[1].endswith(f":{self.port:04X}") and row[3] == LISTENING for row in sockets)

    def preinstall(self):
        """Saves the time to send the host the agent's package, and to copy and verify an engine."""
        preinstall(self.home / ".local/share/paceline", PROGRAM)

    def cut_connections(self):
        """Ends all sessions, while the server goes on listening."""

        def servers_below(pid):
            for child in map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()):
                with contextlib.suppress(OSError):
                    if Path(f"/proc/{child}/comm").read_text().startswith("sshd"):
                        yield from [*servers_below(child), child]

        for pid in list(servers_below(self.process.pid)):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGSTOP)
            self.cut_connections()
            self.process.kill()
            self.process.wait()

    def cluster(self, remote_first=False, **remote):
        """Returns a `cluster` section with one rank on this machine, "here", and one on this server, "box"."""
        here = {"name": "here", "devices": ["cpu"]}
        box = {"name": "box", "ssh": "box", "devices": ["cpu"], "python": os.environ["PACELINE_PYTHON"], **remote}
        return {"ssh_config": str(self.config), "hosts": [box, here] if remote_first else [here, box]}
