"""This script has a loader worker, and a checkpoint of two files. Its sleeps simulate a save that takes three seconds.

Its argument says when it saves: after every step (`loop`), in its SIGTERM handler (`handler`), or after the step in
which SIGTERM came (`flag`). With `raise` its handler fails, and with `ignore` its handler does nothing.
"""

import itertools
import signal
import sys
import time

import torch


class SlowToPickle:
    def __reduce__(self):
        print("saving", flush=True)
        time.sleep(2)  # This simulates a large model.
        return int, (step,)


def save():
    torch.save(SlowToPickle(), "model.pt")
    time.sleep(1)  # This simulates a pause between the two files.
    torch.save(step, "optimizer.pt")


def on_sigterm(*_):
    received.append(True)
    if mode == "raise":
        raise OSError("planted in the handler")
    if mode == "handler":
        save()
        sys.exit()


mode = sys.argv[1]
received = []
if mode != "loop":
    signal.signal(signal.SIGTERM, on_sigterm)
model = torch.nn.Linear(4, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.01)
loader = torch.utils.data.DataLoader(torch.ones(100_000, 4), num_workers=1)
for step, batch in zip(itertools.count(1), loader):
    model(batch).sum().backward()
    optimizer.step()
    print(f"step {step}.", flush=True)
    time.sleep(0.05)  # This simulates a slow step.
    if mode == "loop" or (mode == "flag" and received):
        save()
    if mode == "flag" and received:
        break
