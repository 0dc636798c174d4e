"""Compares `workload.fine_tune` with TRL's SFTTrainer under torchrun: LoRA on two ranks, in tokens/s and in memory."""

import contextlib
import json
import os
import random
import re
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.sides import ON_THIS_HOST, TORCHRUN, peer_env, run_peer
from support import journals, reference, tiny_models
from support.cpu_load import CORES, busy_loops, pinned_ranks
from support.network import can_make_namespaces, shaped_link
from support.sshd import Sshd

PEER = Path(__file__).with_name("trl_peer.py")
# TRL's ways to order and to pad a batch, each with its number of gradient accumulation steps.
VARIANTS = ["random-1", "group_by_length-1", "group_by_length-2", "batch_rebalance-4", "padding_free-2"]
RECORDS = 1600
BATCH_SIZE = 16
SEED = 42
UNTIMED_STEPS = 2  # In these Paceline measures its ranks' speeds.
COUNT_TOKENS = """
import json, sys, transformers
chats = [record["prompt"] + record["completion"] for record in map(json.loads, open(sys.argv[2]))]
tokenizer = transformers.AutoTokenizer.from_pretrained(sys.argv[1])
print([len(ids) for ids in tokenizer.apply_chat_template(chats)["input_ids"]])
"""


def write_records(folder):
    """Writes chats whose numbers of words are log-normal, so that most are short and a few are long."""
    draw = random.Random(0)
    words = " ".join(tiny_models.THINGS.values()).split()

    def turn(role, median_words):
        count = min(round(median_words * draw.lognormvariate(0, 0.8)) + 1, 12 * median_words)
        return [{"role": role, "content": " ".join(draw.choices(words, k=count))}]

    records = [{"prompt": turn("user", 10), "completion": turn("assistant", 25)} for _ in range(RECORDS + 1)]
    folder.mkdir()
    tiny_models.write_jsonl(folder / "train.jsonl", records[:-1])
    tiny_models.write_jsonl(folder / "validation.jsonl", records[-1:])
    return folder


class Comparison:
    def __init__(self, paceline, is_tiny, timed_steps):
        self.paceline = paceline
        self.timed_steps = timed_steps
        self.libraries = os.environ["PACELINE_TEST_TRAINERS"]
        self.model = (
            tiny_models.build("causal", paceline.folder / "tiny") if is_tiny else os.environ["PACELINE_TEST_MODEL"]
        )
        self.data = write_records(paceline.folder / "records")
        command = [sys.executable, "-c", COUNT_TOKENS, self.model, self.data / "train.jsonl"]
        self.lengths = json.loads(subprocess.check_output(command, env=self.peer_env()))

    def peer_env(self, interface="lo"):
        return {**peer_env(interface), "PYTHONPATH": self.libraries, "HF_HUB_OFFLINE": "1"}

    def settings_for(self, cluster):
        fine_tune = {"model": str(self.model), "rank": 8, "alpha": 32, "max_new_tokens": 0}
        steps = UNTIMED_STEPS + self.timed_steps
        return {
            "workload": {"fine_tune": fine_tune, "dataset": {"root": str(self.data)}},
            "training": {
                "steps": steps,
                "global_batch_size": BATCH_SIZE,
                "lr": 2e-4,
                "precision": "fp32",
                "seed": SEED,
            },
            "cluster": cluster,
        }

    def run_trl(self, variant, cluster, endpoints=None):
        launchers = [([*TORCHRUN, *ON_THIS_HOST], self.peer_env())]
        if endpoints:
            flags = ["--nnodes=2", f"--master-addr={endpoints[0].address}", "--master-port=29500"]
            launchers = [
                ([*endpoint.prefix, *TORCHRUN, *flags, f"--node-rank={node}"], self.peer_env(endpoint.interface))
                for node, endpoint in enumerate(endpoints)
            ]
        settings = self.settings_for(cluster)
        return run_peer(self.paceline, settings, variant, str(self.timed_steps), launchers=launchers, peer=PEER)

    def run_paceline(self, cluster):
        """The tokens are counted here, and the times are those at which the run recorded its steps' losses."""
        paceline = self.paceline
        path, run = paceline.write(self.settings_for(cluster))
        command = [*paceline.prefix, paceline.program, "run", path, "--out", run.path]
        peaks = {}
        with path.with_suffix(".log").open("w") as log:
            process = subprocess.Popen(
                command, env={**paceline.env, "PYTHONPATH": self.libraries}, stdout=log, stderr=log
            )
            while process.poll() is None:
                time.sleep(0.5)
                peaks.update(read_peaks_mb(paceline))
        assert process.returncode == 0, path.with_suffix(".log").read_text()
        ends = {step: at for step, at, _ in journals.points(run.path / "attempts/1/rank-0.journal", "loss", -1)}
        batches = reference.batches(RECORDS, BATCH_SIZE, max(ends), SEED)[UNTIMED_STEPS:]
        tokens = sum(self.lengths[index] for batch in batches for index in batch)
        speed = tokens / (ends[max(ends)] - ends[UNTIMED_STEPS])
        return {"tokens_per_second": speed, "peaks_mb": [peaks[core] for core in CORES]}

    @contextlib.contextmanager
    def linked_cluster(self):
        with shaped_link("100mbit") as endpoints, contextlib.ExitStack() as cleanup:
            sshd = Sshd(self.paceline.folder / "fine-tune-far", endpoints[1], env=f"PYTHONPATH={self.libraries}")
            cleanup.callback(sshd.stop)
            sshd.preinstall()
            cleanup.callback(setattr, self.paceline, "prefix", [])
            self.paceline.prefix = endpoints[0].prefix
            cluster = sshd.cluster(devices=[f"cpu:{CORES[1]}"])
            cluster["hosts"][0]["devices"] = [f"cpu:{CORES[0]}"]
            yield cluster, endpoints


def read_peaks_mb(paceline):
    """Returns the peak resident set of each live rank, by the core that it is pinned to."""
    peaks = {}
    for pid, command_line in paceline.processes().items():
        with contextlib.suppress(OSError, IndexError, ValueError):
            if "-m paceline.rank " in command_line:
                [core] = os.sched_getaffinity(pid)
                peaks[core] = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024e-6
    return peaks


def show(name, figures, peer=None):
    line = f"  {name:24}{figures['tokens_per_second']:9,.0f} tokens/s, peaks of "
    line += "{:,.0f} and {:,.0f} MB".format(*figures["peaks_mb"])
    if peer:
        line += f": {figures['tokens_per_second'] / peer['tokens_per_second']:.2f}x TRL's speed"
        line += f", {max(figures['peaks_mb']) / max(peer['peaks_mb']):.2f}x its memory"
    print(line, flush=True)


def compare(paceline, is_tiny, timed_steps):
    comparison = Comparison(paceline, is_tiny, timed_steps)
    lengths = sorted(comparison.lengths)
    print(f"\nfine_tune: {timed_steps} timed steps of {BATCH_SIZE} records", end=", ")
    print(f"which have {lengths[0]} to {lengths[-1]} tokens, with a median of {lengths[RECORDS // 2]}")
    print(" equal ranks")
    peers = {}
    for variant in VARIANTS:
        peers[variant] = comparison.run_trl(variant, pinned_ranks())
        show(f"TRL, {variant}", peers[variant])
    fastest = max(peers, key=lambda variant: peers[variant]["tokens_per_second"])
    show("Paceline", comparison.run_paceline(pinned_ranks()), peers[fastest])

    def compare_with_fastest(title, cluster, endpoints=None):
        print(f" {title}")
        peer = comparison.run_trl(fastest, cluster, endpoints)
        show(f"TRL, {fastest}", peer)
        show("Paceline", comparison.run_paceline(cluster), peer)

    with busy_loops(CORES[1], 2):
        compare_with_fastest("one rank three times slower", pinned_ranks())
        if not can_make_namespaces():
            print(" The slow link is left out, since network namespaces take root.")
            return
        with comparison.linked_cluster() as linked:
            compare_with_fastest("one rank three times slower, at 100 Mbit/s", *linked)
