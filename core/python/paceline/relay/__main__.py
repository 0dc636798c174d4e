"""The relay's entry point.

python -m paceline.relay SOCKET_FOLDER

Standard input has a StartRelayRequest. The relay answers on standard output, with an AgentEnvelope that has an error or
else with a StartRelayReply. It is detached, and ends by itself once the host's ranks and agent have gone and it has
nothing left to forward.
"""

from __future__ import annotations

import asyncio
import contextlib
import fcntl
import json
import os
import resource
import shutil
import sys
import time
from pathlib import Path

from paceline.common.contract import (
    AgentEnvelope,
    RelayLink,
    RouteRelayReply,
    RouteRelayRequest,
    StartRelayReply,
    StartRelayRequest,
)
from paceline.common.failure import Failure
from paceline.common.socket_folder import SocketFolder
from paceline.relay.dialer import Dialer
from paceline.relay.identity import Identity
from paceline.relay.listeners import listen_locally, open_listeners
from paceline.relay.session import Carrier
from paceline.relay.switchboard import Switchboard

TICK_SECONDS = 1
USE_CHECK_SECONDS = 0.2
LINK_CHECK_SECONDS = 0.005
# A relay that its own host doesn't need any more waits no longer than this for a silent peer.
PEER_PATIENCE_SECONDS = 60
MAX_ORDER_BYTES = 16 << 20


class Relay:
    """Follows the agent's orders, and decides when to end."""

    def __init__(self, folder: SocketFolder, request: StartRelayRequest) -> None:
        self.folder = folder
        identity = Identity(request["key"], request["certificate"])
        self.switchboard = Switchboard(request["place"]["host"], folder, identity)
        self.dialer = Dialer(self.switchboard)

    async def obey(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer):
            request: RouteRelayRequest = json.loads(await reader.readline())
            peers = request["peers"]
            self.switchboard.pin({peer["host"]: peer["certificate"] for peer in peers})
            self.dialer.set_peers(peers)
            deadline = time.monotonic() + request["wait_seconds"]
            while time.monotonic() < deadline and not all(self.switchboard.best_session(p["host"]) for p in peers):
                await asyncio.sleep(LINK_CHECK_SECONDS)
            reply = RouteRelayReply(links=[self.describe_link(peer["host"]) for peer in peers])
            writer.write(json.dumps(reply).encode() + b"\n")

    def describe_link(self, peer: int) -> RelayLink:
        session = self.switchboard.best_session(peer)
        if session is None:
            return RelayLink(host=peer, is_up=False, address="", failure=self.dialer.failures.get(peer, ""))
        address = session.transport.get_extra_info("sockname")[0] if session.carrier == Carrier.TCP else ""
        return RelayLink(host=peer, is_up=True, address=address.replace("::ffff:", ""), failure="")

    async def run_until_unused(self) -> None:
        """Returns with the folder locked, so that nobody can begin to rely on a relay that is ending."""
        next_tick = time.monotonic()
        while True:
            await asyncio.sleep(USE_CHECK_SECONDS)
            if time.monotonic() >= next_tick:
                next_tick = time.monotonic() + TICK_SECONDS - USE_CHECK_SECONDS / 2
                self.switchboard.tick()
            lock = self.folder.lock_if_unused()
            self.dialer.dials_through_hosts = lock is None
            if lock is not None:
                if not self.has_work_left():
                    return
                os.close(lock)
            self.dialer.dial_missing_peers()

    def has_work_left(self) -> bool:
        """Whether it still forwards for other hosts, or delivers the last bytes of ranks that have ended."""
        sessions = self.switchboard.sessions
        for session in sessions:
            # Such a session is a stream of another, and would keep both this relay and its forwarder alive.
            if session.carrier == Carrier.ANOTHER_HOST and not session.streams:
                session.say_goodbye()
        return any(session.streams and session.silent_seconds() < PEER_PATIENCE_SECONDS for session in sessions)

    async def say_goodbye(self) -> None:
        self.dialer.set_peers([])
        deadline = time.monotonic() + PEER_PATIENCE_SECONDS
        sessions = list(self.switchboard.sessions)
        for session in sessions:
            session.say_goodbye()
        while time.monotonic() < deadline and any(session.is_heard() for session in sessions):
            await asyncio.sleep(LINK_CHECK_SECONDS)


def answer_agent(answer: StartRelayReply | AgentEnvelope) -> None:
    print(json.dumps(answer), flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


async def main(folder: SocketFolder, request: StartRelayRequest) -> None:
    # Each connection between two ranks takes a descriptor, and the usual limit is 1,024.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with folder.relay_lock.open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        print(os.getpid(), file=lock, flush=True)
        relay = Relay(folder, request)
        try:
            port = await open_listeners(relay.switchboard, request["address"])
        except Failure as failure:
            answer_agent(AgentEnvelope(error=failure.message))
            return
        await asyncio.start_unix_server(relay.obey, sock=listen_locally(folder.control_socket), limit=MAX_ORDER_BYTES)
        answer_agent(StartRelayReply(port=port))
        await relay.run_until_unused()
        await relay.say_goodbye()
        shutil.rmtree(folder.path, ignore_errors=True)
        os._exit(0)  # asyncio would first wait for the look-ups of host names.


if __name__ == "__main__":
    asyncio.run(main(SocketFolder(Path(sys.argv[1])), json.load(sys.stdin)))
