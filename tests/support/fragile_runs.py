"""Builds run files for the workload in projects/fragile.py, and trains the same workload in plain PyTorch."""

import torch
from safetensors.torch import load_file

from support.projects import fragile
from support.python_runs import workload_file
from support.reference import batches

STEPS_PER_EPOCH = 20


def fragile_file(paceline, config=None, ranks=2, ddp=None, **training):
    training = {"lr": 0.02, "optimizer": {"type": "sgd", "momentum": 0.9}, **training}
    if (config or {}).get("own_optimizer"):
        del training["lr"], training["optimizer"]
    return workload_file(paceline, "fragile:Fragile", config, ranks, ddp, **training)


def plain_weights(steps, own_optimizer=False, batch_norm=False):
    """Returns the weights after `steps` steps in one process, without any fault."""
    workload = fragile.Fragile({"own_optimizer": own_optimizer, "batch_norm": batch_norm})
    torch.manual_seed(42)
    model = workload.model()
    data = workload.dataset("train")
    optimizer = workload.optimizer(model) if own_optimizer else torch.optim.SGD(model.parameters(), 0.02, momentum=0.9)
    scheduler = workload.scheduler(optimizer) if own_optimizer else None
    for samples in batches(fragile.SAMPLES, 12, steps):
        optimizer.zero_grad()
        workload.loss(model, data[samples])[0].backward()
        optimizer.step()
        if scheduler:
            scheduler.step()
    return model.state_dict()


def saved_steps(folder):
    """Returns the checkpoints' steps and the artifacts' steps, in a run directory or an attempt's folder."""
    patterns = "checkpoints/step-*.safetensors", "artifacts/step-*.json"
    return [sorted(int(path.stem.removeprefix("step-")) for path in folder.glob(pattern)) for pattern in patterns]


def exported(run, choice):
    """Returns the weights that `export --checkpoint CHOICE` gives."""
    path = run.path.with_name("chosen.safetensors")
    run.paceline("export", run.path, "--as", "model", "--checkpoint", choice, "-o", path)
    return {name: tensor.clone() for name, tensor in load_file(path).items()}
