"""The rendezvous: how a rank learns which ranks it trains with, and connects to them.

The ranks that train together are a generation. The supervisor announces a new one whenever a rank is lost or added, by
an order that the agent writes to a file. Each member then connects to the TCPStore of the first member, and builds its
process groups there. If that fails, the rank records the error and waits for the next order.
"""

from __future__ import annotations

import contextlib
import json
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from paceline.common import journal, network
from paceline.common.contract import (
    DisconnectedEvent,
    GenerationMember,
    HostOrder,
    LaunchSpec,
    ListeningEvent,
    PeersTestedEvent,
)
from paceline.common.failure import MAX_CAUSE_LENGTH, Failure, summarize_error
from paceline.common.signals import RANK_ORDER
from paceline.rank import groups, nccl

POLL_SECONDS = 0.5
RETRY_SECONDS = 0.1
BROKEN_POLL_SECONDS = 0.02
CONNECT_TIMEOUT_SECONDS = 3
LONG_WAIT_SECONDS = 10
ABORT_GRACE_SECONDS = 2
MAX_PARALLEL_CONNECTION_TESTS = 32


class Generation(NamedTuple):
    """A generation whose groups are ready. The engine reads the fields by position."""

    number: int
    ranks: list[int]
    shares: list[float]  # Each member's share of a batch.
    tensor_group: Any  # It carries gradients and weights, over NCCL or Gloo.
    control_group: Any  # It carries losses, timings and decisions, always over Gloo.


class Membership(NamedTuple):
    """This rank's place in a process group."""

    address: str
    group_rank: int
    size: int


def is_reachable(member: GenerationMember) -> bool:
    try:
        socket.create_connection((member["address"], member["port"]), CONNECT_TIMEOUT_SECONDS).close()
    except OSError:
        return False
    return True


class Rendezvous:
    """Follows the supervisor's orders, and builds each generation's process groups.

    The engine's training thread uses next_generation(), make_subgroup() and `is_abandoned`, by those names. One
    background thread reads the orders, and another tests the connections to the peers.
    """

    def __init__(
        self, launch_file: Path, launch: LaunchSpec, rank: int, incarnation: int, listener: socket.socket, engine: Any
    ) -> None:
        self.launch_file = launch_file
        self.launch = launch
        self.rank = rank
        self.incarnation = incarnation
        self.engine = engine
        self.cluster = launch["settings"]["cluster"]
        self.address = launch["address"]
        # Every rank serves a store from its start, since any of them may become a generation's first member.
        self.served_stores = [groups.serve_store(listener)]
        self.order = HostOrder(number=-1, broken=-1, members=[], expelled={}, lives={}, address=self.address)
        self.changed = threading.Condition()  # It is notified when `order` or `joined` has changed.
        self.joining_number = -1  # The newest generation that this rank has begun to join.
        self.joined: Generation | None = None  # It waits here until the engine fetches it.
        self.communicators = nccl.Communicators()
        self.entered_number = -1  # The last generation that the engine has been given.
        self.generation_store: Any = None
        self.generation_address = ""  # This rank's address in the newest generation.
        self.is_abandoned = False  # The supervisor has been silent for cluster.alone_after, while this rank waited.
        self.read_order()
        threading.Thread(target=self.follow_orders, daemon=True).start()
        threading.Thread(target=self.test_peers, daemon=True).start()

    def record(self, event: journal.Event) -> None:
        """Records an event through the engine, which is the journal's only writer."""
        self.engine.record(journal.event_json(self.engine.now(), event))

    def group_rank_in(self, order: HostOrder) -> int | None:
        """Returns None if this incarnation of the rank is no member of the order's generation."""
        for group_rank, member in enumerate(order["members"]):
            if member["rank"] == self.rank and member["life"] == self.incarnation:
                return group_rank
        return None

    # Orders

    def follow_orders(self) -> None:
        """Reads each new order, until the supervisor seems to be gone for good."""
        # The agent touches this file whenever the supervisor polls it.
        contact_file = self.launch_file.with_suffix(".lock")
        last_mtime_ns = 0
        last_contact = time.monotonic()
        while not self.is_abandoned:
            if signal.sigtimedwait({RANK_ORDER}, POLL_SECONDS):
                self.read_order()
            with contextlib.suppress(OSError):
                mtime_ns = contact_file.stat().st_mtime_ns
                if mtime_ns != last_mtime_ns:
                    last_mtime_ns = mtime_ns
                    last_contact = time.monotonic()
            seconds_alone = min(time.monotonic() - last_contact, self.engine.waited_seconds())
            self.is_abandoned = seconds_alone > self.cluster["alone_after"]
        # Marking the generation as broken ends the engine's wait for a collective.
        last_order = self.order.copy()
        last_order["broken"] = last_order["number"]
        self.apply_order(last_order)

    def read_order(self) -> None:
        try:
            order: HostOrder = json.loads(self.launch_file.with_suffix(".order").read_text())
        except FileNotFoundError:
            return
        if order["address"] != self.address:  # A host has been added that can't reach the old address.
            self.listen_on(order["address"])
        self.apply_order(order)

    def listen_on(self, address: str) -> None:
        listener = network.listen(address)
        port = listener.getsockname()[1]
        self.address = address
        self.served_stores.append(groups.serve_store(listener))
        self.record(ListeningEvent(type="listening", life=self.incarnation, address=address, port=port))

    def apply_order(self, order: HostOrder) -> None:
        with self.changed:
            self.order = order
            is_member = self.group_rank_in(order) is not None
            self.engine.announce(order["number"] if is_member else -1, order["broken"])
            self.changed.notify_all()
        if self.communicators.live:
            # The engine's thread normally leaves a broken generation at once, and aborts its communicators then. This
            # frees it if it is stuck in a call.
            timer = threading.Timer(ABORT_GRACE_SECONDS, self.communicators.abort_up_to, [order["broken"]])
            timer.daemon = True
            timer.start()

    def test_peers(self) -> None:
        """Records which members this rank can't connect to, before it is admitted and during a long wait.

        From that, the supervisor can tell a broken network from a slow peer. A member records every test, because the
        supervisor must know for how long a result has held, and that it still does.
        """
        long_wait_seconds = min(LONG_WAIT_SECONDS, self.cluster["dead_after"] / 2)
        last_event = None
        while True:
            order = self.order
            is_member = self.group_rank_in(order) is not None
            if not is_member or self.engine.waited_seconds() > long_wait_seconds:
                with ThreadPoolExecutor(MAX_PARALLEL_CONNECTION_TESTS) as pool:
                    results = zip(order["members"], pool.map(is_reachable, order["members"]))
                    unreachable = [member["rank"] for member, reachable in results if not reachable]
                event = PeersTestedEvent(type="reach", generation=order["number"], unreachable=unreachable)
                if is_member or event != last_event:
                    last_event = event
                    self.record(event)
            time.sleep(POLL_SECONDS)

    # Process groups

    def next_generation(self) -> Generation | None:
        """Returns a new generation once its groups are ready. Until then it returns None after a short wait."""
        # The engine has left its last generation, so none of its calls can be using those communicators.
        self.communicators.abort_up_to(max(self.entered_number, self.order["broken"]))
        with self.changed:
            order = self.order
            group_rank = self.group_rank_in(order)
            if group_rank is not None and order["number"] > max(self.joining_number, order["broken"]):
                self.communicators.abort_up_to(order["number"] - 1)
                self.joining_number = order["number"]
                self.joined = None
                # If a member is lost before all have connected, this thread blocks, and is left behind.
                threading.Thread(target=self.join_generation, args=(order, group_rank), daemon=True).start()
            if not self.joined:
                self.changed.wait(RETRY_SECONDS)
            generation = self.joined
            self.joined = None
        if generation:
            self.entered_number = generation.number
        return generation

    def join_generation(self, order: HostOrder, group_rank: int) -> None:
        """Builds the generation's groups, and leaves them in `joined` unless a newer generation has begun."""
        number = order["number"]
        members = order["members"]
        membership = Membership(members[group_rank]["address"], group_rank, len(members))
        try:
            while not is_reachable(members[0]):
                time.sleep(RETRY_SECONDS)
                if self.joining_number != number:
                    return
            store = groups.open_store(members[0]["address"], members[0]["port"])
            control_group = groups.gloo_group(store, f"control-{number}", *membership)
            if "model_parallel" in self.launch["layout"]:
                tensor_group = control_group  # The engine makes the groups that its plan needs with make_subgroup().
            else:
                tensor_group = self.make_tensor_group(store, f"tensors-{number}", number, membership)
        except RuntimeError as error:
            text = "The ranks could not connect to each other: %1. Check each host's address, and its firewall."
            failure = Failure("cannot_start", text, summarize_error(str(error))[:MAX_CAUSE_LENGTH])
            if self.joining_number == number:
                self.record(DisconnectedEvent(type="stranded", generation=number, message=failure.message))
            return
        ranks = [member["rank"] for member in members]
        shares = [member["share"] for member in members]
        with self.changed:
            if self.joining_number == number:
                print(f"Joined {len(ranks)} ranks from {membership.address} over {self.launch['layout']['backend']}")
                self.generation_store = store
                self.generation_address = membership.address
                self.joined = Generation(number, ranks, shares, tensor_group, control_group)
                self.changed.notify_all()

    def make_tensor_group(
        self, store: Any, name: str, number: int, membership: Membership, with_transfers: bool = False
    ) -> Any:
        """Builds a group of generation `number` on the run's backend."""
        group = groups.gloo_group(store, name, *membership)
        if self.launch["layout"]["backend"] != "nccl" or membership.size == 1:
            return group
        return self.communicators.make_group(
            group, groups.dist.PrefixStore(f"{name}-nccl", store), number, with_transfers
        )

    def make_subgroup(self, number: int, name: str, ranks: list[int], for_tensors: bool, with_transfers: bool) -> Any:
        """Builds a group of some of a generation's ranks.

        Returns None if the generation breaks, and the cause as a text if the ranks can't connect.
        """
        store = self.generation_store
        membership = Membership(self.generation_address, ranks.index(self.rank), len(ranks))
        unique_name = f"{name}-{number}"
        group: Any = None

        def connect() -> None:
            nonlocal group
            try:
                if for_tensors:
                    group = self.make_tensor_group(store, unique_name, number, membership, with_transfers)
                else:
                    group = groups.gloo_group(store, unique_name, *membership)
            except RuntimeError as error:
                print(f"The ranks {ranks} could not connect to each other: {error}")
                group = summarize_error(str(error))

        # If a member is lost before all have connected, this thread blocks, and is left behind.
        thread = threading.Thread(target=connect, daemon=True)
        thread.start()
        while thread.is_alive() and self.order["broken"] < number:
            thread.join(BROKEN_POLL_SECONDS)
        return group
