"""This DistributedDataParallel script switches Paceline's probe off and on, and times its steps in both states.

Usage: probed_script.py MODEL PAIRS
"""

import gc
import json
import sys
import time
from pathlib import Path

import torch
import torch.distributed as dist
from torch.optim.optimizer import _global_optimizer_post_hooks, _global_optimizer_pre_hooks

from benchmarks.ddp_peer import Data
from paceline.probe.watcher import Watcher
from support import idx, models

STEPS = 16


def main(name, pairs):
    [watcher] = [candidate for candidate in gc.get_objects() if type(candidate) is Watcher]
    # The writer's thread is ended, and the loop flushes instead, so that this work counts towards the right state.
    watcher.writer.closing.set()
    watcher.writer.thread.join()
    iterators = torch.utils.data.dataloader._BaseDataLoaderIter
    patched = [(torch.autograd, "backward"), (iterators, "__next__"), (iterators, "_next_index")]
    wrappers = [getattr(*owner_and_name) for owner_and_name in patched]
    tables = [_global_optimizer_pre_hooks, _global_optimizer_post_hooks]
    hooks = [dict(table) for table in tables]

    def switch(on):
        for owner_and_name, wrapper in zip(patched, wrappers, strict=True):
            setattr(*owner_and_name, wrapper if on else wrapper.__wrapped__)
        for table, saved_hooks in zip(tables, hooks, strict=True):
            table.clear()
            table.update(saved_hooks if on else {})
        if on:
            watcher.add_forward_hook()
        else:
            watcher.remove_forward_hook()

    dist.init_process_group("gloo")
    data = Data(idx.FASHION, getattr(models, name))
    model = models.sequential(getattr(models, name), data.images[:2].float()).to(memory_format=torch.channels_last)
    model = torch.nn.parallel.DistributedDataParallel(model)
    optimizer = torch.optim.SGD(model.parameters(), 0.001, 0.9)
    loader = torch.utils.data.DataLoader(
        torch.utils.data.TensorDataset(data.images[: 64 * STEPS], data.labels[: 64 * STEPS]), 64
    )
    times = {True: [], False: []}
    for pair in range(int(pairs) + 1):
        for on in (pair % 2 == 0, pair % 2 == 1):
            switch(on)
            start = time.process_time()
            for images, labels in loader:
                optimizer.zero_grad()
                torch.nn.functional.cross_entropy(model(data.inputs(images)), labels).backward()
                optimizer.step()
            watcher.writer.flush()
            times[on].append((time.process_time() - start) / STEPS)
    Path(f"times-{dist.get_rank()}.json").write_text(json.dumps([times[True][1:], times[False][1:]]))
    dist.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
