# A transformer that reads each image as 28 rows, in a pipeline of two stages. `paceline plan` shows the stages.
version: 1
name: fashion-pipeline

workload:
  model:
    layers:
      - {type: linear, out_features: 128}
      - {type: positional_embedding}
      - {type: transformer_block, name: blocks, repeat: 8, nhead: 4, dim_feedforward: 512, dropout: 0, norm_first: true}
      - {type: layer_norm}
      - {type: flatten}
      - {type: linear, name: head, out_features: 10}
  dataset: {format: idx, root: /usr/share/datasets/fashion-mnist}

training:
  steps: 200
  batch_size: 128
  lr: 0.001
  scheduler: {type: cosine, warmup_steps: 20}

model_parallel:
  pipeline_config: {num_stages: 2, num_micro_batches: 8}

cluster:
  hosts:
    - {name: here, devices: [cpu, cpu]}
