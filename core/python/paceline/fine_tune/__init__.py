"""The workload of `workload.fine_tune`, which trains a pretrained Hugging Face model on a file of records.

The data goes from `files` through `rows`, `records` and `encoding` to `samples`, and `data` drives that. None of these
needs PyTorch, so `preview` shows what a run would train on. `workload` joins the data to `model` and to a task, which
is `causal_lm` or `classification`.
"""
