# The script runs unchanged, once on each device. It keeps its own averaging, so fast ranks still wait for slow ones.
version: 1
name: my-script

workload:
  script:
    path: train.py
