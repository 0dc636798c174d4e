"""Runs real relays on loopback without a run, and connects to them as a rank's shim would."""

import functools
import os
import secrets
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

from paceline.agent import private_network
from paceline.agent.context import Context
from paceline.common import socket_folder
from support.command_line import ROOT


@functools.cache
def credentials(name):
    """Returns a key and its self-signed certificate, in PEM form. Each name has its own."""
    with tempfile.TemporaryDirectory() as folder:
        key_options = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key"]
        command = ["openssl", "req", "-x509", *key_options, "-subj", f"/CN={name}", "-out", "certificate"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return {part: Path(folder, part).read_text() for part in ("key", "certificate")}


class Relays:
    """The relays of the hosts 0, 1 and so on. This process plays the agent of each."""

    def __init__(self, count):
        network = secrets.token_hex(12)
        self.context = Context(Path("/nonexistent"), ROOT, "")
        self.places = [{"network": network, "host": host} for host in range(count)]
        self.folders = [private_network.hold_folder(place) for place in self.places]
        self.contacts = {}
        for host in range(count):
            self.start(host, f"host{host}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for host, folder in enumerate(self.folders):
            private_network.kill_relay(folder)
            self.release(host)
        socket_folder.remove_unused_folders()

    def start(self, host, name):
        request = {"place": self.places[host], "address": "127.0.0.1", **credentials(name)}
        port = private_network.start_relay(self.context, request)["port"]
        self.contacts[host] = {"host": host, "certificate": credentials(name)["certificate"], "port": port}

    def release(self, host):
        """Acts as if the host's agent and ranks had ended."""
        if (descriptor := private_network.held_folders.pop(self.folders[host].path, None)) is not None:
            os.close(descriptor)

    def route(self, host, peers, wait_seconds=0):
        """`peers` maps each peer to None if it is to be dialled, or else to the host that forwards."""
        ways = {
            peer: {"addresses": ["127.0.0.1"]} if via is None else {"addresses": [], "via": via}
            for peer, via in peers.items()
        }
        order = [{**self.contacts[peer], **way} for peer, way in ways.items()]
        request = {"place": self.places[host], "peers": order, "wait_seconds": wait_seconds}
        return private_network.route_relay(self.context, request)["links"]

    def link_all(self, forwarded=None):
        """Links each two hosts directly. `forwarded` maps a pair, in either order, to the host that forwards for it."""
        forwarders = {frozenset(pair): via for pair, via in (forwarded or {}).items()}
        hosts = range(len(self.places))
        for wait_seconds in (0, 30):
            for host in hosts:
                peers = {peer: forwarders.get(frozenset((host, peer))) for peer in hosts if peer != host}
                links = self.route(host, peers, wait_seconds)
                assert not wait_seconds or all(link["is_up"] for link in links), links

    def pid(self, host):
        return self.folders[host].relay_pid()

    def listen(self, host, port):
        return socket.create_server(str(self.folders[host].port_socket(port)), family=socket.AF_UNIX)

    def connect(self, host, to_host, port):
        """Returns the connected socket, or None if the relay refuses."""
        client = socket.socket(socket.AF_UNIX)
        client.settimeout(60)
        client.connect(str(self.folders[host].relay_socket))
        client.sendall(socket_folder.CONNECT_REQUEST.pack(to_host, port))
        while (answer := client.recv(1)) == socket_folder.STILL_CONNECTING:
            pass
        if answer != socket_folder.CONNECTED:
            client.close()
            return None
        return client

    def pair(self, host, to_host, port=5000):
        """Returns both ends of a new connection between two hosts."""
        self.folders[to_host].port_socket(port).unlink(missing_ok=True)
        with self.listen(to_host, port) as listener:
            client = self.connect(host, to_host, port)
            assert client
            server = listener.accept()[0]
        server.settimeout(60)
        return client, server


def send_in_background(connection, data):
    """Sends the data, and then closes the connection."""

    def send():
        with connection:
            connection.sendall(data)

    thread = threading.Thread(target=send, daemon=True)
    thread.start()
    return thread


def read_to_end(connection):
    with connection, connection.makefile("rb") as file:
        return file.read()
