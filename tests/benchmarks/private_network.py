"""Compares `sync` on the private network with `cluster.network: trusted`, and measures the relay by itself."""

import contextlib
import os
import socket
import time
from pathlib import Path
from statistics import median

from benchmarks.against_ddp import SGD
from benchmarks.sides import in_turn
from benchmarks.slow_link import linked_cluster
from support import idx, models
from support.command_line import run_file
from support.cpu_load import pinned_ranks
from support.relays import Relays

WIDE_MLP = [models.FLATTEN, models.linear(1024), models.RELU, models.linear(1024), models.RELU, models.linear(10)]
# Each case has a link's rate or None for one host, a model, the batch of each rank, and a number of steps.
CASES = {
    "100 Mbit/s, MLP": ("100mbit", models.MLP, 8192, 40),
    "1 Gbit/s, MLP": ("1gbit", models.MLP, 8192, 60),
    "1 Gbit/s, wide MLP": ("1gbit", WIDE_MLP, 1024, 60),
    "1 Gbit/s, MLP, short steps": ("1gbit", models.MLP, 64, 500),
    "one host, wide MLP": (None, WIDE_MLP, 1024, 60),
    "one host, MLP, short steps": (None, models.MLP, 64, 3000),
}
RELAY_TEST_BYTES = 2 * 10**9


def compare(paceline, repeats):
    print(f"\nnetwork: `sync`, private against trusted; medians of {repeats} runs of each")
    for number, (name, (rate, layers, batch_size, steps)) in enumerate(CASES.items()):
        speeds = {"trusted": [], "private": []}
        one_host = contextlib.nullcontext((None, pinned_ranks()))
        with linked_cluster(paceline, f"far{number}", rate) if rate else one_host as (_, cluster):
            for repeat in range(repeats):
                for network in in_turn(speeds, repeat):
                    training = {"steps": steps, "batch_size": batch_size, "eval_every": 0, "drop_last": True, **SGD}
                    ranks = {**cluster, "network": network}
                    settings = run_file(idx.FASHION, layers, ranks, {"checkpoint_every": 0}, **training)
                    speeds[network].append(paceline.train(settings).status()["samples_per_second"])
        ratios = [private / trusted for trusted, private in zip(*speeds.values(), strict=True)]
        trusted, private = map(median, speeds.values())
        print(
            f"  {name:27} trusted {trusted:7,.0f} samples/s ({2000 * batch_size / trusted:.1f} ms a step), private "
            f"{private:7,.0f}: {median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})",
            flush=True,
        )


def cpu_seconds(pid):
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def time_transfer(relays, host, to_host):
    """Sends bytes one way. Returns the Gbit/s, and then the CPU seconds per GB of each of the three relays."""
    sender, receiver = relays.pair(host, to_host)
    before = [cpu_seconds(relays.pid(number)) for number in range(3)]
    start = time.monotonic()
    block = bytearray(10**6)
    if (child := os.fork()) == 0:
        sender.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4 << 20)  # The shim does the same.
        for _ in range(RELAY_TEST_BYTES // len(block)):
            sender.sendall(block)
        os._exit(0)
    sender.close()
    with receiver:
        while receiver.recv_into(block):
            pass
    seconds = time.monotonic() - start
    os.waitpid(child, 0)
    used = [cpu_seconds(relays.pid(number)) - before[number] for number in range(3)]
    return 8 * RELAY_TEST_BYTES / seconds / 1e9, *(value / RELAY_TEST_BYTES * 1e9 for value in used)


def time_round_trip(relays, host, to_host):
    """Returns the median milliseconds for one byte to go there and back."""
    near, far = relays.pair(host, to_host)
    seconds = []
    with near, far:
        for _ in range(2000):
            start = time.perf_counter()
            for sender, receiver in ((near, far), (far, near)):
                sender.send(b"x")
                receiver.recv(1)
            seconds.append(time.perf_counter() - start)
    return 1000 * median(seconds)


def measure_relay(repeats):
    print(f"\nrelay: {RELAY_TEST_BYTES / 1e9:.0f} GB one way over loopback; medians of {repeats} runs")
    with Relays(3) as relays:
        relays.link_all(forwarded={(0, 1): 2})
        for name, to_host in (("direct", 2), ("through a third host", 1)):
            speed, *costs = map(median, zip(*(time_transfer(relays, 0, to_host) for _ in range(repeats)), strict=True))
            line = f"  {name:21} {speed:.1f} Gbit/s; CPU s per GB: sender {costs[0]:.2f}, receiver {costs[to_host]:.2f}"
            line += f", forwarder {costs[2]:.2f}" if to_host == 1 else ""
            print(f"{line}; round trip {time_round_trip(relays, 0, to_host):.2f} ms", flush=True)
