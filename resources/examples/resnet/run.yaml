# A small ResNet on two CPU ranks, with Local SGD. resnet.py has the model, the data and the loss.
name: resnet
workload:
  runtime:
    workload_factory: resnet:Workload
    workload_config: {width: 16, label_smoothing: 0.0}
  dataset: {root: /usr/share/datasets/fashion-mnist}
training:
  epochs: 2
  batch_size: 64
  lr: 0.1
  optimizer: {type: sgd, momentum: 0.9, weight_decay: 1.0e-4}
  scheduler: {type: cosine, warmup_steps: 50}
  loader_workers: 1
ddp: {policy: cadence}
cluster:
  hosts:
    - {name: here, devices: [cpu, cpu]}
