"""Times Paceline and plain PyTorch in turn, on the same model, batch size, precision and devices.

The plain PyTorch peer has all its data in the device's memory, and records nothing. With several ranks it uses
DistributedDataParallel.
"""

import itertools
import json
import time
from statistics import median

import torch
import torch.distributed as dist

from gpu.bench import graph, python, write_images
from paceline.common import signals
from paceline.rank import gpu
from paceline.selftest.bench import SGD
from paceline.selftest.launch import PROCESSES, run_as_rank
from support import models, reference
from support.models import FLATTEN, RELU, conv, linear

RESNET = [conv(64, bias=False), {"type": "batch_norm"}, RELU, {"type": "residual_block", "repeat": 2}]
for channels in (128, 256, 512):
    RESNET += [{"type": "residual_block", "out_channels": channels, "stride": 2}, {"type": "residual_block"}]
RESNET += [{"type": "avg_pool", "kernel_size": 4}, FLATTEN, linear(10)]
BLOCKS = models.transformer_block(nhead=12, dim_feedforward=3072, repeat=6)
WIDE_TRANSFORMER = [linear(768), {"type": "positional_embedding"}, BLOCKS, FLATTEN, linear(10)]
# Each has its layers, the batch size of one rank, its precision and its optimiser.
MODELS = {
    "mlp": (models.MLP, 256, "fp32", "SGD"),
    "cnn": (models.CNN, 256, "fp32", "SGD"),
    "transformer": (models.TRANSFORMER, 256, "fp32", "AdamW"),
    "resnet": (RESNET, 512, "bf16", "SGD"),
    "wide-transformer": (WIDE_TRANSFORMER, 512, "bf16", "AdamW"),
}
PEERS = ("stock", "tuned")
SIDES = ("built-in", "python", *PEERS)
LEARNING_RATE = 1e-4
WARMUP_STEPS = 20


def paceline_speed(bench, ranks, data, name, side, seconds):
    layers, batch, precision, kind = MODELS[name]
    workload = graph(layers) if side == "built-in" else python("Layers", layers=layers)
    optimizer = {**SGD, "type": kind.lower(), "weight_decay": 0.01 * (kind == "AdamW")}
    settings = {"batch": batch * len(ranks), "precision": precision, "optimizer": optimizer, "lr": LEARNING_RATE}

    def timed_reports():
        time.sleep(0.2)  # It polls rarely, because parsing the journal takes CPU time from the ranks.
        warm = [event for event in run.events("progress") if event["step"] >= WARMUP_STEPS]
        return warm if warm and warm[-1]["seconds"] - warm[0]["seconds"] >= seconds else None

    with bench.start(ranks, workload, data=data, steps=10**9, **settings) as run:
        run.wait_for(timed_reports)
        first, *_, last = timed_reports()
        run.send(signals.RANK_STOP)
        run.finish()
    return (last["samples"] - first["samples"]) / (last["seconds"] - first["seconds"])


def peer_rank(ranks, rank, folder, data, name, tuned, seconds):
    """Trains in plain PyTorch for about `seconds`, and writes the samples per second to a file."""
    layers, batch, precision, kind = MODELS[name]
    device = gpu.device() if ranks.gpus[rank] else torch.device("cpu")
    torch.set_num_threads(len(ranks.cores(rank)))
    inputs, labels = reference.tensors(data, "train", layers)
    model = models.sequential(layers, inputs[:2]).to(device)
    if tuned:
        model = model.to(memory_format=torch.channels_last)
    inputs = inputs.to(device)
    labels = labels.to(device)
    if len(ranks) > 1:
        backend = dist.get_default_backend_for_device(device) if ranks.backend == "nccl" else "gloo"
        dist.init_process_group(backend, f"file://{folder}/store", rank=rank, world_size=len(ranks))
        model = torch.nn.parallel.DistributedDataParallel(model, gradient_as_bucket_view=tuned)
    options = {"momentum": 0.9} if kind == "SGD" else {}
    optimizer = getattr(torch.optim, kind)(model.parameters(), LEARNING_RATE, fused=tuned or None, **options)
    batches = itertools.cycle(torch.randperm(len(labels), device=device).split(batch))

    def train(steps):
        start = time.perf_counter()
        for indices in itertools.islice(batches, steps):
            optimizer.zero_grad()
            with torch.autocast(device.type, torch.bfloat16, enabled=precision == "bf16"):
                loss = torch.nn.functional.cross_entropy(model(inputs[indices]), labels[indices])
            loss.backward()
            optimizer.step()
        loss.item()
        return time.perf_counter() - start

    trial_steps = WARMUP_STEPS // 2
    train(trial_steps)
    trial_seconds = train(trial_steps)
    steps = torch.tensor(1 + int(seconds / trial_seconds * trial_steps), device=device)
    if len(ranks) > 1:
        dist.broadcast(steps, 0)
    samples = int(steps) * batch * len(ranks)
    (folder / f"speed-{rank}").write_text(json.dumps(samples / train(int(steps))))
    if len(ranks) > 1:
        dist.destroy_process_group()


def peer_speed(bench, ranks, data, name, side, seconds):
    folder = bench.new_folder()
    processes = []
    for rank, uuid in enumerate(ranks.gpus):
        env = {"CUDA_VISIBLE_DEVICES": uuid, "GLOO_SOCKET_IFNAME": "lo", "NCCL_SOCKET_IFNAME": "lo"}
        work = peer_rank, ranks, rank, folder, data, name, side == "tuned", seconds
        arguments = env, ranks.cores(rank), folder / "log", *work
        processes.append(PROCESSES.Process(target=run_as_rank, args=arguments, daemon=True))
        processes[-1].start()
    for process in processes:
        process.join(300 + 10 * seconds)
        assert process.exitcode == 0, (folder / "log").read_text()
    return json.loads((folder / "speed-0").read_text())


def compare(bench, options):
    data = write_images(bench.folder / "more", 8192)
    print(f"\nSamples/s, medians of {options.repeats} (least to most), and over the stock and the tuned peer")
    for count, name in itertools.product(options.ranks, options.models):
        ranks = bench.ranks(count, "nccl" if count <= len(bench.gpus) or bench.is_fake else "cpu")
        speeds_by_side = {side: [] for side in SIDES}
        for repeat, turn in itertools.product(range(options.repeats), range(len(SIDES))):
            side = SIDES[(repeat + turn) % len(SIDES)]
            measure = peer_speed if side in PEERS else paceline_speed
            speeds_by_side[side].append(measure(bench, ranks, data, name, side, options.seconds))
        print(f"{name} in {MODELS[name][2]}, {count} x {MODELS[name][1]} samples, backend {ranks.backend}")
        for side, speeds in speeds_by_side.items():
            ratios = [f"{median(speeds) / median(speeds_by_side[peer]):.2f}x" for peer in PEERS if side not in PEERS]
            print(f"  {side:9}{median(speeds):10,.0f} ({min(speeds):,.0f} to {max(speeds):,.0f}) ", *ratios)
