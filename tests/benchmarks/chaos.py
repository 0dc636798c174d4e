"""Injects random faults into one run on five hosts. They kill or freeze ranks, relays, the supervisor and links."""

import contextlib
import os
import random
import signal
import time
from collections import Counter

from support.command_line import parent_of, wait_for
from support.ledger import assert_matches_uninterrupted_run, finish_run, has_valid_hash, ledger_file

HOSTS = 5
FAULTS = ["rank", "rank", "saving rank", "two ranks", "host", "frozen rank", "supervisor", "ssh", "network", "both"]
FAULTS += ["relay"]


class Chaos:
    """One run of the ledger workload.

    `done` counts the faults by kind, and `checked` says of each checkpoint whether it was valid.
    """

    def __init__(self, paceline, lab, seed):
        self.paceline = paceline
        self.lab = lab
        self.rng = random.Random(seed)
        cluster = lab.cluster(dead_after=3, max_restarts=1000)
        self.run = paceline.start(ledger_file(paceline, cluster, ddp={"checkpoint_every": 1}))
        self.done = Counter()
        self.checked = {}

    def checkpoints(self, name="step-*"):
        folders = [server.home / ".local/share/paceline/runs" for server in self.lab.servers]
        with contextlib.suppress(OSError):
            yield from self.run.path.glob(f"checkpoints/{name}")
            yield from (path for folder in folders for path in folder.glob(f"*/checkpoints/{name}"))

    def verify_checkpoints(self):
        for path in self.checkpoints():
            with contextlib.suppress(FileNotFoundError):
                self.checked[path] = has_valid_hash(path.read_bytes())

    def members(self):
        """Returns the ranks that train, once there are at least four.

        Faults come faster than a rank can load PyTorch.
        """

        def enough():
            status = self.run.wait_for_step(1)
            training = [rank for rank in status["ranks"] if rank["state"] in ("training", "saving", "evaluating")]
            return len(training) >= 4 and training

        return wait_for(enough)

    def kill_in_a_save(self, members):
        """Kills the leading rank in the middle of a save.

        It is frozen first, to make sure that its file is still half written.
        """
        leader = self.run.supervisor_events("generation")[-1]["members"][0]["rank"]
        pid = next(rank["pid"] for rank in members if rank["rank"] == leader)
        [folder] = self.lab.servers[leader].home.glob(".local/share/paceline/runs/*")
        deadline = time.monotonic() + 30
        while True:
            assert time.monotonic() < deadline
            if any(folder.glob(f"checkpoints/.step-*.{pid}.part")):
                os.kill(pid, signal.SIGSTOP)
                if any(folder.glob(f"checkpoints/.step-*.{pid}.part")):
                    return os.kill(pid, signal.SIGKILL)
                os.kill(pid, signal.SIGCONT)

    def inject(self, fault):
        """Injects one fault, and waits until the run has recovered."""
        members = self.members()
        first, second = self.rng.sample(members, 2)
        time.sleep(self.rng.uniform(0, 0.3))  # The moment of the fault is part of what is tested.
        generation = self.run.status()["generation"]
        if fault in ("supervisor", "both"):
            os.kill(self.run.status()["supervisor_pid"], signal.SIGKILL)
        if fault in ("rank", "two ranks", "both", "frozen rank"):
            os.kill(first["pid"], signal.SIGSTOP if fault == "frozen rank" else signal.SIGKILL)
        if fault == "two ranks":  # The second rank dies at a random moment of the regrouping.
            time.sleep(self.rng.uniform(0.03, 0.25))
            os.kill(second["pid"], signal.SIGKILL)
        elif fault == "saving rank":
            self.kill_in_a_save(members)
        elif fault == "host":
            os.kill(parent_of(first["pid"]), signal.SIGKILL)
        elif fault == "relay":
            os.kill(self.paceline.relays(self.run)[first["rank"]], signal.SIGKILL)
        elif fault == "ssh":
            self.lab.servers[first["rank"]].cut_connections()
        elif fault == "network":
            with self.lab.unplugged(first["rank"]):
                wait_for(lambda: self.run.status()["ranks"][first["rank"]]["state"] == "lost")
        elif fault in ("supervisor", "both"):
            time.sleep(self.rng.uniform(0.1, 3))  # The ranks go without a supervisor for this long.
            self.paceline("resume", self.run.path, "--detach")
        if fault not in ("supervisor", "ssh"):
            wait_for(lambda: self.run.status()["generation"] > generation)
        self.run.wait_for_step(self.run.status()["step"] + 30)
        self.done[fault] += 1
        self.verify_checkpoints()

    def inject_many(self, count):
        """Injects each kind of fault once and then random ones, `count` in all.

        Returns how far the weights end from an uninterrupted run's.
        """
        kinds = self.rng.sample(sorted(set(FAULTS)), len(set(FAULTS)))
        for fault in (kinds + self.rng.choices(FAULTS, k=count))[:count]:
            self.inject(fault)
        self.run.wait_for_ranks(*range(HOSTS))
        finish_run(self.paceline, self.run)
        self.verify_checkpoints()
        assert self.checked
        assert all(self.checked.values())
        assert self.paceline.processes() == {}
        assert list(self.checkpoints(".*.part")) == []
        steps = [int(row["step"]) for row in self.run.rows() if row["metric"] == "loss"]
        assert len(steps) == len(set(steps))
        self.recorded = len(steps)
        return assert_matches_uninterrupted_run(self.run)
