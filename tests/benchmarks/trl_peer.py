"""Fine-tunes with TRL's SFTTrainer under torchrun, with the model, data and settings of a Paceline run file.

Usage: trl_peer.py RUN_FILE SAMPLING-ACCUMULATION RESULT TIMED_STEPS

SAMPLING is a `train_sampling_strategy`, or padding_free. One more step comes first, and isn't timed.
"""

import json
import os
import resource
import sys
import time
from pathlib import Path

import datasets
import peft
import pyarrow
import torch
import torch.distributed as dist
import transformers
import trl
from transformers.trainer_pt_utils import LengthGroupedSampler


class TimedTrainer(trl.SFTTrainer):
    """Counts this rank's tokens without their padding, from the end of the first step."""

    tokens = 0

    def training_step(self, model, inputs, *arguments, **options):
        if self.state.global_step > 0:
            has_padding = "attention_mask" in inputs
            self.tokens += int(inputs["attention_mask"].sum()) if has_padding else inputs["input_ids"].numel()
        return super().training_step(model, inputs, *arguments, **options)


class StepEnds(transformers.TrainerCallback):
    def __init__(self):
        self.times = []

    def on_step_end(self, *arguments, **options):
        self.times.append(time.perf_counter())


def typical_grouped_steps(records, tokenizer, rank_batch_size, batch_size, count):
    """Returns the records of `count` steps that stand for an epoch of `group_by_length`, after one step to warm up.

    That sampler begins with the longest records, and groups well only if it has many. So it orders all of them here,
    and the steps are taken at even quantiles of their tokens.
    """
    chats = [record["prompt"] + record["completion"] for record in records]
    lengths = [len(ids) for ids in tokenizer.apply_chat_template(chats)["input_ids"]]
    order = list(LengthGroupedSampler(rank_batch_size, lengths=lengths, generator=torch.Generator().manual_seed(0)))
    steps = [order[start : start + batch_size] for start in range(0, len(order), batch_size)]
    steps.sort(key=lambda step: sum(lengths[index] for index in step))
    chosen = [steps[0], *(steps[(2 * number + 1) * len(steps) // (2 * count)] for number in range(count))]
    return [records[index] for step in chosen for index in step]


def main(run_file, variant, result, timed_steps):
    settings = json.loads(Path(run_file).read_text())
    fine_tune = settings["workload"]["fine_tune"]
    sampling, _, accumulation = variant.partition("-")
    batch_size = settings["training"]["global_batch_size"]
    rank = int(os.environ["RANK"])
    rank_batch_size = batch_size // int(os.environ["WORLD_SIZE"])
    devices = [device for host in settings["cluster"]["hosts"] for device in host["devices"]]
    os.sched_setaffinity(0, {int(devices[rank].partition(":")[2])})
    torch.set_num_threads(1)

    tokenizer = transformers.AutoTokenizer.from_pretrained(fine_tune["model"])
    lines = Path(settings["workload"]["dataset"]["root"], "train.jsonl").read_text().splitlines()
    records = [json.loads(line) for line in lines]
    if sampling == "group_by_length":
        records = typical_grouped_steps(records, tokenizer, rank_batch_size, batch_size, int(timed_steps))
    config = trl.SFTConfig(
        output_dir=str(Path(result).with_suffix(".out")),
        max_steps=1 + int(timed_steps),
        per_device_train_batch_size=rank_batch_size // int(accumulation),
        gradient_accumulation_steps=int(accumulation),
        train_sampling_strategy={"group_by_length": "sequential", "padding_free": "random"}.get(sampling, sampling),
        padding_free=sampling == "padding_free",
        max_length=None,
        learning_rate=settings["training"]["lr"],
        optim="adamw_torch_fused",
        gradient_checkpointing=False,
        bf16=False,
        use_cpu=True,
        ddp_backend="gloo",
        ddp_find_unused_parameters=False,
        ddp_broadcast_buffers=False,
        logging_strategy="no",
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    lora = peft.LoraConfig(
        task_type="CAUSAL_LM", r=fine_tune["rank"], lora_alpha=fine_tune["alpha"], target_modules="all-linear"
    )
    step_ends = StepEnds()
    trainer = TimedTrainer(
        transformers.AutoModelForCausalLM.from_pretrained(fine_tune["model"], dtype=torch.float32),
        config,
        # Without a fingerprint it would pickle the table, which fails with some versions of pyarrow.
        train_dataset=datasets.Dataset(pyarrow.Table.from_pylist(records), fingerprint="records"),
        processing_class=tokenizer,
        peft_config=lora,
        callbacks=[step_ends],
    )
    trainer.train()
    assert isinstance(trainer.model_wrapped, torch.nn.parallel.DistributedDataParallel)
    of_ranks = [None] * dist.get_world_size()
    dist.all_gather_object(of_ranks, (trainer.tokens, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-6))
    if rank == 0:
        tokens, peaks = zip(*of_ranks, strict=True)
        speed = sum(tokens) / (step_ends.times[-1] - step_ends.times[0])
        Path(result).write_text(json.dumps({"tokens_per_second": speed, "peaks_mb": peaks}))
    dist.destroy_process_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
