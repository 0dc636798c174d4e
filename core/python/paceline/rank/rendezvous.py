"""Follows the supervisor's orders on who trains together, and forms each generation's groups for the engine."""

from __future__ import annotations

import contextlib
import json
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from paceline.agent import network
from paceline.agent.process_manager import RANK_ORDER
from paceline.common import journal
from paceline.common.failure import Failure
from paceline.rank import groups

LOOK_SECONDS = 0.5


def answers(member: dict[str, Any]) -> bool:
    try:
        socket.create_connection((member["address"], member["port"]), 3).close()
    except OSError:
        return False
    return True


class Cohort:
    """The training thread calls next(). Two threads of its own read the orders, and test the way to the peers."""

    def __init__(
        self, launch_file: Path, launch: dict[str, Any], rank: int, listener: socket.socket, engine: Any
    ) -> None:
        self.launch_file, self.launch, self.rank, self.engine = launch_file, launch, rank, engine
        self.cluster = launch["settings"]["cluster"]
        self.address = launch["address"]
        self.stores = [groups.serve_store(listener)]
        self.order: dict[str, Any] = {"number": -1, "broken": -1, "members": []}
        self.news = threading.Condition()
        self.begun = -1
        self.formed: tuple[Any, ...] | None = None
        self.abortable: dict[int, list[Any]] = {}
        self.met: tuple[Any, str] = (None, "")  # The newest generation's store, and this rank's address in it.
        self.forsaken = False
        self.read_order()
        for work in (self.follow_orders, self.test_peers):
            threading.Thread(target=work, daemon=True).start()

    def record(self, kind: str, **fields: object) -> None:
        self.engine.record(journal.event(self.launch["clock_origin"], kind, **fields)[1:].decode())

    def seat_in(self, order: dict[str, Any]) -> int | None:
        members = [(member["rank"], member["life"]) for member in order["members"]]
        own = self.rank, self.launch["life"]
        return members.index(own) if own in members else None

    def read_order(self) -> None:
        try:
            order = json.loads(self.launch_file.with_suffix(".order").read_text())
        except FileNotFoundError:
            return
        if order["address"] != self.address:  # A host has been added, which can't reach the old one.
            listener = network.listen(order["address"])
            self.address, port = order["address"], listener.getsockname()[1]
            self.stores.append(groups.serve_store(listener))
            self.record("listening", life=self.launch["life"], address=self.address, port=port)
        self.tell(order)

    def tell(self, order: dict[str, Any]) -> None:
        with self.news:
            self.order = order
            self.engine.announce(-1 if self.seat_in(order) is None else order["number"], order["broken"])
            self.news.notify_all()
        # NCCL's kernels would otherwise spin on the GPU for ever. The abort may stall, too.
        for number in [number for number in list(self.abortable) if number <= order["broken"]]:
            for backend in self.abortable.pop(number, []):
                threading.Thread(target=backend.abort, daemon=True).start()

    def follow_orders(self) -> None:
        seen, seen_at = 0, time.monotonic()
        while not self.forsaken:
            if signal.sigtimedwait({RANK_ORDER}, LOOK_SECONDS):
                self.read_order()
            # The agent touches this file whenever the supervisor asks for news.
            with contextlib.suppress(OSError):
                if seen != (seen := self.launch_file.with_suffix(".lock").stat().st_mtime_ns):
                    seen_at = time.monotonic()
            self.forsaken = min(time.monotonic() - seen_at, self.engine.waited_seconds()) > self.cluster["alone_after"]
        self.tell({**self.order, "broken": self.order["number"]})

    def test_peers(self) -> None:
        """Before it joins, and in a long wait: tells a broken network from a slow peer."""
        told = None
        while True:
            order = self.order
            if self.seat_in(order) is None or self.engine.waited_seconds() > min(10, self.cluster["dead_after"] / 2):
                with ThreadPoolExecutor(32) as pool:
                    found = zip(order["members"], pool.map(answers, order["members"]))
                    report = order["number"], [member["rank"] for member, answered in found if not answered]
                if told != (told := report):
                    self.record("reach", generation=report[0], unreachable=report[1])
            time.sleep(LOOK_SECONDS)

    def next(self) -> tuple[Any, ...] | None:
        with self.news:
            order, seat = self.order, self.seat_in(self.order)
            if seat is not None and order["number"] > max(self.begun, order["broken"]):
                self.begun, self.formed = order["number"], None
                # On a thread that can be left behind: a member may be lost before all have met.
                threading.Thread(target=self.form, args=(order, seat), daemon=True).start()
            if not self.formed:
                self.news.wait(0.1)
            formed, self.formed = self.formed, None
        return formed

    def tensor_group(self, store: Any, name: str, number: int, address: str, seat: int, size: int) -> Any:
        if self.launch["layout"]["backend"] != "nccl":
            return groups.gloo_group(store, name, address, seat, size)
        group, backend = groups.nccl_group(store, name, seat, size)
        if self.begun != number:
            backend.abort()
        else:  # Those of a generation before it have been aborted, or have ended in order.
            self.abortable = {number: [*self.abortable.get(number, []), backend]}
        return group

    def subgroup(self, number: int, name: str, ranks: list[int], for_tensors: bool) -> Any:
        """A group of some of a generation's ranks; or None, if they can't meet."""
        store, address = self.met
        name, place = f"{name}-{number}", (address, ranks.index(self.rank), len(ranks))
        made: list[Any] = []

        def make() -> None:
            try:
                group = self.tensor_group(store, name, number, *place) if for_tensors else None
                made.append(group or groups.gloo_group(store, name, *place))
            except RuntimeError as error:
                print(f"The ranks {ranks} could not meet: {error}")

        thread = threading.Thread(target=make, daemon=True)
        thread.start()
        while thread.is_alive() and self.order["broken"] < number:
            thread.join(0.02)
        return made[0] if made else None

    def form(self, order: dict[str, Any], seat: int) -> None:
        number, members = order["number"], order["members"]
        place = members[seat]["address"], seat, len(members)
        try:
            while not answers(members[0]):
                time.sleep(0.1)
                if self.begun != number:
                    return
            store = groups.open_store(members[0]["address"], members[0]["port"])
            control = groups.gloo_group(store, f"control-{number}", *place)
            # The parts of a divided model make the groups that they need.
            divided = "model_parallel" in self.launch["layout"]
            tensors = control if divided else self.tensor_group(store, f"tensors-{number}", number, *place)
        except RuntimeError as error:
            text = "The ranks could not meet: %1. Check each host's address, and its firewall."
            failure = Failure("cannot_start", text, str(error).splitlines()[0][:300])
            if self.begun == number:
                self.record("stranded", generation=number, message=failure.message)
            return
        ranks = [member["rank"] for member in members]
        with self.news:
            if self.begun == number:
                print(f"Joined {len(ranks)} ranks from {place[0]} over {self.launch['layout']['backend']}")
                self.met = store, place[0]
                self.formed = number, ranks, [member["share"] for member in members], tensors, control
                self.news.notify_all()
