# A character-level GPT on two CPU ranks. char_gpt.py has the model, the data and the optimiser.
name: char-gpt
workload:
  runtime:
    workload_factory: char_gpt:Workload
    workload_config: {width: 96, layers: 2, context: 64}
  dataset: {root: /usr/share/common-licenses}  # any folder of text files
training:
  epochs: 6
  batch_size: 16
  scheduler: {type: cosine, warmup_steps: 30}
ddp: {max_grad_norm: 1.0}
cluster:
  hosts:
    - {name: here, devices: [cpu, cpu]}
