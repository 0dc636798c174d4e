"""Tests real relays on loopback: what they carry, whom they refuse, and when they end."""

import contextlib
import os
import random
import socket
import ssl
import time

import pytest

from paceline.common import memory
from paceline.relay import frames, listeners
from paceline.relay.stream import WINDOW_BYTES
from support.command_line import assert_stays_true, open_files, wait_for
from support.relays import Relays, credentials, read_to_end, send_in_background


@pytest.fixture
def relays():
    """Hosts 0 and 1 reach each other only through host 2."""
    with Relays(3) as three:
        three.link_all(forwarded={(0, 1): 2})
        yield three


def tls_client(relay_contact, tmp_path, name=None, version=ssl.TLSVersion.TLSv1_3):
    """Connects to a relay's TCP port, with the certificate of that name."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    context.maximum_version = version
    if name:
        (tmp_path / "client.pem").write_text("".join(credentials(name).values()))
        context.load_cert_chain(tmp_path / "client.pem")
    return context.wrap_socket(socket.create_connection(("127.0.0.1", relay_contact["port"]), 30))


def assert_carries(relays, host, to_host):
    client, server = relays.pair(host, to_host)
    send_in_background(client, b"hello")
    assert read_to_end(server) == b"hello"


@pytest.mark.parametrize(("host", "to_host"), [(0, 2), (2, 0), (0, 1), (1, 0)])
def test_streams_arrive_whole_and_apart(relays, host, to_host):
    rng = random.Random(host * 3 + to_host)
    sizes = [0, 1, frames.MAX_PAYLOAD_BYTES + 1, 2 * WINDOW_BYTES + 3, *(rng.randrange(1 << 20) for _ in range(6))]
    expected = []
    for size in sizes:
        sender, receiver = rng.sample(relays.pair(host, to_host), 2)
        expected.append((receiver, rng.randbytes(size)))
        send_in_background(sender, expected[-1][1])
    for receiver, data in rng.sample(expected, len(expected)):
        assert read_to_end(receiver) == data


@pytest.mark.parametrize("to_host", [1, 2])
def test_a_client_that_has_shut_its_direction_down_still_gets_the_reply(relays, to_host):
    def sockets():
        return sum(name.startswith("socket:") for name in open_files(relays.pid(to_host)))

    client, server = relays.pair(0, to_host)
    with_stream = sockets()
    client.sendall(b"question")
    client.shutdown(socket.SHUT_WR)
    assert server.recv(100, socket.MSG_WAITALL) == b"question"
    reply = os.urandom(2 * WINDOW_BYTES)
    send_in_background(server, reply)
    assert read_to_end(client) == reply
    wait_for(lambda: sockets() < with_stream)


def test_a_stream_that_nobody_reads_is_bounded_and_holds_up_no_other(relays):
    client, server = relays.pair(0, 1)
    resident_before = sum(memory.resident_bytes(relays.pid(host)) for host in range(3))
    client.settimeout(1)
    sent_bytes = 0
    with contextlib.suppress(TimeoutError):
        while sent_bytes < 20 * WINDOW_BYTES:
            sent_bytes += client.send(bytes(1 << 20))
    assert sent_bytes < 3 * WINDOW_BYTES
    assert sum(memory.resident_bytes(relays.pid(host)) for host in range(3)) < resident_before + 6 * WINDOW_BYTES
    assert_carries(relays, 0, 1)
    client.close()
    assert len(read_to_end(server)) == sent_bytes


def test_only_the_runs_own_sockets_can_be_reached(relays):
    with socket.create_server(("127.0.0.1", 0)) as unrelated:
        assert relays.connect(0, 2, unrelated.getsockname()[1]) is None
    assert relays.connect(0, 9, 5000) is None


@pytest.mark.parametrize(
    ("name", "version"),
    [(None, ssl.TLSVersion.TLSv1_3), ("stranger", ssl.TLSVersion.TLSv1_3), ("host0", ssl.TLSVersion.TLSv1_2)],
)
def test_a_client_is_refused_without_a_pinned_certificate_and_tls_1_3(relays, tmp_path, name, version):
    with relays.listen(2, 5000) as listener:
        answer = b""
        with (
            contextlib.suppress(ssl.SSLError, ConnectionError),
            tls_client(relays.contacts[2], tmp_path, name, version) as client,
        ):
            client.sendall(frames.HEADER.pack(frames.OPEN, 1, 2 << 16 | 5000))
            answer = client.recv(1)
        assert answer == b""
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert_carries(relays, 0, 2)


def test_a_relay_dials_nobody_who_has_another_certificate():
    with Relays(2) as relays:
        pinned = relays.contacts[1]["certificate"]
        relays.start(1, "impostor")
        relays.contacts[1]["certificate"] = pinned
        relays.route(1, {0: None})
        [link] = wait_for(lambda: [link for link in relays.route(0, {1: None}, wait_seconds=0.3) if link["failure"]])
        assert not link["is_up"]
        assert "CERTIFICATE_VERIFY_FAILED" in link["failure"]


def test_a_certificate_that_was_replaced_is_refused(relays, tmp_path):
    with tls_client(relays.contacts[2], tmp_path, "host0") as accepted:
        accepted.sendall(frames.HEADER.pack(frames.PING, 0, 0))
        assert accepted.recv(frames.HEADER.size)[0] == frames.PING
    relays.start(0, "host0 again")
    relays.link_all(forwarded={(0, 1): 2})
    with (
        tls_client(relays.contacts[2], tmp_path, "host0") as refused,
        contextlib.suppress(ssl.SSLError, ConnectionError),
    ):
        assert refused.recv(1) == b""
    assert_carries(relays, 0, 1)


def is_closed_by_peer(connection):
    connection.setblocking(False)
    try:
        while connection.recv(1 << 16):
            pass
    except BlockingIOError:
        return False
    except ConnectionError:
        pass
    return True


def test_junk_and_idle_connections_are_dropped_and_keep_no_peer_out(relays):
    address = ("127.0.0.1", relays.contacts[2]["port"])
    rng = random.Random(1)
    # The last one looks like the start of a very long handshake message.
    endless_hello = (
        b"\x16\x03\x01\x40\x00\x01\x01\xff\xff" + bytes(0x3FFC) + (b"\x16\x03\x01\x40\x00" + bytes(0x4000)) * 6
    )
    for junk in (b"GET / HTTP/1.1\r\n\r\n", b"\xff" + rng.randbytes(100_000), endless_hello):
        with socket.create_connection(address) as stranger:
            with contextlib.suppress(ConnectionError):
                stranger.sendall(junk)
            wait_for(lambda stranger=stranger: is_closed_by_peer(stranger), seconds=8)

    with contextlib.ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(address)) for _ in range(3 * listeners.MAX_HANDSHAKES)]
        wait_for(lambda: sum(map(is_closed_by_peer, idle)) >= 2 * listeners.MAX_HANDSHAKES, seconds=8)
        relays.start(0, "host0 again")
        relays.link_all(forwarded={(0, 1): 2})
        assert_carries(relays, 0, 1)
        wait_for(lambda: all(map(is_closed_by_peer, idle)))


def random_frames(rng):
    """Frames whose kinds are mostly valid, with the numbers and values at which something might go wrong."""
    values = [0, 1, 5000, 2 << 16 | 5000, 2 << 16, 2 << 16 | 1, 1 << 16, 0xFFFF << 16, 2**32 - 1]
    for _ in range(rng.randrange(1, 30)):
        kind = rng.choice(
            [frames.OPEN, frames.CREDIT, frames.DATA, frames.CLOSE, frames.PING, frames.END_OF_DATA] * 10 + [0, 255]
        )
        stream = rng.choice([1, 3, 5, 7, 9, 11, 2**32 - 1] * 3 + [0, 2])
        value = rng.randrange(1, 2000) if kind == frames.DATA else rng.choice(values)
        yield frames.HEADER.pack(kind, stream, value) + (rng.randbytes(value) if kind == frames.DATA else b"")


def test_no_sequence_of_frames_from_a_peer_harms_the_other_sessions(relays, tmp_path):
    client, server = relays.pair(1, 2)
    pid = relays.pid(2)
    with relays.listen(2, 5001):
        for seed in range(200):
            rng = random.Random(seed)
            with tls_client(relays.contacts[2], tmp_path, "host0") as peer, contextlib.suppress(OSError):
                for frame in random_frames(rng):
                    peer.sendall(frame)
                    if rng.random() < 0.1:
                        time.sleep(0.001)  # Some streams are to be connected before their next frame, and some not.
    send_in_background(client, b"still there")
    assert read_to_end(server) == b"still there"
    assert relays.pid(2) == pid
    assert (relays.folders[2].path / "relay.log").read_text() == ""


def test_a_peer_that_sends_beyond_its_credit_is_dropped(relays, tmp_path):
    with relays.listen(2, 5000), tls_client(relays.contacts[2], tmp_path, "host0") as peer:
        peer.sendall(frames.HEADER.pack(frames.OPEN, 1, 2 << 16 | 5000))
        while peer.recv(frames.HEADER.size)[0] != frames.CREDIT:
            pass
        frame = frames.HEADER.pack(frames.DATA, 1, 1 << 16) + bytes(1 << 16)
        with pytest.raises((ssl.SSLError, ConnectionError)):
            peer.sendall(frame * (10 * WINDOW_BYTES >> 16))


def test_a_relay_delivers_its_last_bytes_and_forwards_for_others_before_it_ends(relays):
    client, server = relays.pair(0, 1)
    relays.release(2)
    assert_stays_true(lambda: relays.pid(2), seconds=1)
    data = os.urandom(WINDOW_BYTES // 2)
    send_in_background(client, data).join()
    relays.release(0)
    wait_for(lambda: not relays.folders[0].path.exists() and not relays.folders[2].path.exists())
    assert read_to_end(server) == data
    assert relays.pid(1)
