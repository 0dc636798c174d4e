"""Makes a session with each peer that the relay's order names, and another whenever the peer stops answering."""

from __future__ import annotations

import asyncio
import os
import socket

from paceline.common.contract import RelayPeer
from paceline.relay.session import Carrier, Session
from paceline.relay.switchboard import Switchboard
from paceline.relay.tasks import attach, run_in_background

CONNECT_SECONDS = 3
FIRST_RETRY_SECONDS = 0.05
LAST_RETRY_SECONDS = 1
# Both peers dial, since either may be the only one that can. The one with the higher index waits a little, which
# usually saves a second session. A peer's less likely addresses wait longer.
SECOND_DIALER_SECONDS = 0.1
OTHER_ADDRESSES_SECONDS = 0.6


class Dialer:
    """Runs a task for each way to reach each peer that has no session."""

    def __init__(self, switchboard: Switchboard) -> None:
        self.peers: list[RelayPeer] = []
        self.failures: dict[int, str] = {}  # By peer, why the likeliest way to it has failed last.
        self.dials_through_hosts = True
        self._switchboard = switchboard
        self._tasks: dict[tuple[int, int], asyncio.Task[None]] = {}  # By the peer, and the position of its address.

    def set_peers(self, peers: list[RelayPeer]) -> None:
        self.peers = peers
        self.dial_missing_peers()

    def dial_missing_peers(self) -> None:
        for peer in self.peers:
            way_count = 1 if "via" in peer else len(peer["addresses"])
            for position in range(way_count):
                task = self._tasks.get((peer["host"], position))
                if (task is None or task.done()) and not self._switchboard.best_session(peer["host"]):
                    self._tasks[peer["host"], position] = run_in_background(self._keep_dialling(peer["host"], position))

    async def _keep_dialling(self, host: int, position: int) -> None:
        if self._switchboard.host > host:
            await asyncio.sleep(SECOND_DIALER_SECONDS)
        if position > 0:
            await asyncio.sleep(OTHER_ADDRESSES_SECONDS)
        pause = FIRST_RETRY_SECONDS
        while not self._switchboard.best_session(host):
            # The order may have changed since the last try.
            peer = next((peer for peer in self.peers if peer["host"] == host), None)
            if peer and "via" in peer and position == 0 and self.dials_through_hosts:
                failure = await self._dial_through(peer["via"], host)
            elif peer and position < len(peer["addresses"]):
                failure = await self._dial(peer["addresses"][position], peer["port"])
            else:
                return
            if position == 0:
                self.failures[host] = failure
            await asyncio.sleep(pause)
            pause = min(2 * pause, LAST_RETRY_SECONDS)

    async def _dial(self, address: str, port: int) -> str:
        """Returns why it failed, or an empty text."""
        loop = asyncio.get_running_loop()
        try:
            connecting = loop.create_connection(lambda: Session(self._switchboard, Carrier.TCP, True), address, port)
            _, session = await asyncio.wait_for(connecting, CONNECT_SECONDS)
        except asyncio.TimeoutError:
            return f"{address}: no answer"
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None) or 0
            return f"{address}: {os.strerror(number) if number > 0 else error}"
        await session.settled.wait()
        return session.failure and f"{address}: {session.failure}"

    async def _dial_through(self, forwarder: int, host: int) -> str:
        near, far = socket.socketpair()
        session = Session(self._switchboard, Carrier.ANOTHER_HOST, is_client=True)
        await attach(session, near)
        await self._switchboard.carry_session(far, forwarder, host)
        await session.settled.wait()
        return session.failure
