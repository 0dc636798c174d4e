"""This script trains with Hugging Face's Trainer and TRL in several configurations, and keeps their own logs."""

import gc
import json
import os
import time
from pathlib import Path

import datasets
import pyarrow
import tokenizers
import torch
import transformers
import trl

torch.manual_seed(0)
ROWS = [torch.randint(2, 50, (int(length),)).tolist() for length in torch.randint(4, 14, (60,))]
words = tokenizers.models.WordLevel({f"w{index}": index for index in range(50)}, "w0")
TOKENIZER = transformers.PreTrainedTokenizerFast(
    tokenizer_object=tokenizers.Tokenizer(words), pad_token="w0", eos_token="w1"
)
PADDING = transformers.DataCollatorForLanguageModeling(TOKENIZER, mlm=False)
TEXTS = [{"input_ids": row} for row in ROWS]
# Each of two ranks has ten batches, so an epoch's last step accumulates only two.
COMMON = {
    "output_dir": "out",
    "per_device_train_batch_size": 3,
    "gradient_accumulation_steps": 4,
    "num_train_epochs": 2,
    "logging_steps": 1,
    "save_strategy": "no",
    "report_to": "none",
    "disable_tqdm": True,
    "use_cpu": True,
    "ddp_backend": "gloo",
}


def llama(kind=transformers.LlamaForCausalLM):
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    return kind(transformers.LlamaConfig(vocab_size=50, pad_token_id=0, **sizes))


def trainer(model=None, data=TEXTS, collator=PADDING, **arguments):
    arguments = transformers.TrainingArguments(**{**COMMON, **arguments})
    return transformers.Trainer(model or llama(), arguments, collator, data, TEXTS[:20])


class Stream(torch.utils.data.IterableDataset):
    def __iter__(self):
        return ({"input_ids": torch.tensor(row[:4]), "labels": torch.tensor(row[:4])} for row in ROWS)


class Slow(torch.utils.data.Dataset):
    def __len__(self):
        return len(TEXTS)

    def __getitem__(self, index):
        time.sleep(0.03)  # This simulates slow loading.
        return TEXTS[index]


CONFIGURATIONS = {
    "tokens of all ranks": lambda: trainer(eval_strategy="steps", eval_steps=2, eval_on_start=True),
    "tokens of each rank": lambda: trainer(average_tokens_across_devices=False),
    "classifier": lambda: trainer(
        llama(transformers.LlamaForSequenceClassification),
        [{"input_ids": row, "label": row[0] % 2} for row in ROWS],
        transformers.DataCollatorWithPadding(TOKENIZER),
    ),
    "without padding": lambda: trainer(collator=transformers.DataCollatorWithFlattening()),
    "stream": lambda: trainer(data=Stream(), collator=None, max_steps=6),
    "TRL": lambda: trl.SFTTrainer(
        llama(),
        trl.SFTConfig(**COMMON, bf16=False),
        # Without a fingerprint it would pickle the table, which fails with some versions of pyarrow.
        train_dataset=datasets.Dataset(pyarrow.Table.from_pylist(TEXTS), fingerprint="texts"),
        processing_class=TOKENIZER,
    ),
    "slow": lambda: trainer(data=Slow()),
}
logs = {}
for name, make in CONFIGURATIONS.items():
    current = make()
    current.train()
    logs[name] = current.state.log_history
    del current
    gc.collect()
if os.environ["RANK"] == "0":
    Path("logs.json").write_text(json.dumps(logs))
