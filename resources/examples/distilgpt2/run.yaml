# Launch with --install the first time. The model is fetched from the Hugging Face Hub.
name: distilgpt2
workload:
  runtime:
    workload_factory: fine_tune:Workload
    workload_config: {model: distilbert/distilgpt2, trained_blocks: 2, tokens: 64}
    requirements: [transformers]
  dataset: {root: /usr/share/common-licenses}  # any folder of text files
training:
  epochs: 2
  batch_size: 4
  lr: 2.0e-4
  scheduler: {type: linear, warmup_steps: 5}
ddp: {max_grad_norm: 1.0}
cluster:
  hosts:
    - {name: here, devices: [cpu, cpu]}
