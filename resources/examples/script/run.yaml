# Runs train.py unchanged on two CPU ranks, as torchrun would.
name: torchrun-script
workload:
  script: {path: train.py, args: [--epochs, 2]}
cluster:
  hosts:
    - {name: here, devices: [cpu, cpu]}
