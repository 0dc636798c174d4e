"""This script compiles whole graphs, and saves from a thread after its main thread has ended."""

import threading

import torch


class Net(torch.nn.Linear):
    pass


def save():
    threading.main_thread().join()
    torch.save(model, "model.pt")


model = Net(4, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.1)
module = torch.compile(model, fullgraph=True, backend="eager")
function = torch.compile(lambda batch: model(batch).square().mean(), fullgraph=True, backend="eager")
with torch.no_grad():
    module(torch.ones(2, 4))
for _ in range(3):
    (module(torch.ones(5, 4)).mean() + function(torch.ones(5, 4))).backward()
    optimizer.step()
threading.Thread(target=save).start()
