"""The probe: runs a script that was written for torchrun, and records its steps without any change to the script.

The modules, in the order in which data flows through them:

- `hooks`, `loaders` and `cycles` patch the libraries, so that the probe sees each fetch, backward pass and step.
- `watcher` receives those calls, and times the phases of each step.
- `batches`, `optimizers` and `losses` work out which samples, and which loss, belong to a step.
- `iteration` and `multi_batch` help `batches` with loops that don't fetch one batch for each backward pass.
- `steps` numbers the steps, and `writer` writes them to the rank's journal on a thread of its own.

If the probe fails, it stops recording and the script goes on. It imports PyTorch only once the script has.
"""
