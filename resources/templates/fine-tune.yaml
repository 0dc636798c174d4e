version: 1
name: my-fine-tune

workload:
  fine_tune:
    model: HuggingFaceTB/SmolLM2-135M-Instruct
    method: lora  # or full
  dataset:
    root: chats.jsonl
