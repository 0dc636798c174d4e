version: 1
name: my-model

workload:
  runtime:
    workload_factory: workload:Workload  # module:attribute, found from this folder

training:
  epochs: 20
  batch_size: 64  # per rank
  lr: 0.001

ddp:
  policy: cadence  # each rank does as much as it can; with sync, the fast ones wait
