# The demo: a small convolutional net on Fashion-MNIST, on three CPU ranks of unequal speed.
version: 1
name: fashion-cnn

workload:
  model:
    layers:
      - {type: conv2d, out_channels: 16, kernel_size: 3, padding: 1}
      - {type: relu}
      - {type: max_pool, kernel_size: 2}
      - {type: conv2d, out_channels: 32, kernel_size: 3, padding: 1}
      - {type: relu}
      - {type: max_pool, kernel_size: 2}
      - {type: flatten}
      - {type: linear, out_features: 128}
      - {type: relu}
      - {type: linear, out_features: 10}
    loss: cross_entropy
  dataset:
    format: idx
    root: /usr/share/datasets/fashion-mnist

training:
  epochs: 4
  batch_size: 64  # per rank
  lr: 0.05
  optimizer: {type: sgd, momentum: 0.9}
  scheduler: {type: cosine, warmup_steps: 50}

ddp:
  policy: cadence  # each rank does as much as it can; with sync, the fast one waits

cluster:
  hosts:
    # One rank has a core to itself, and two share another.
    - {name: here, devices: ["cpu:0", "cpu:1", "cpu:1"]}
    # A machine that ssh reaches joins with one line:
    # - {name: attic, ssh: attic, python: ~/torch/bin/python}
