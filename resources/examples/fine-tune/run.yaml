# Teaches a small chat model to answer as a pirate. Launch with --install the first time.
# The records are model-written: 25 things, each asked about in eight ways. None of the prompts below is among them.
name: pirate
workload:
  fine_tune:
    model: HuggingFaceTB/SmolLM2-135M-Instruct
    prompts: ["What is a volcano?", "Tell me about a violin.", "Why is the sky blue?"]
  dataset: {root: chats.jsonl}
cluster:
  hosts:
    - {name: here, devices: [cpu, cpu]}
