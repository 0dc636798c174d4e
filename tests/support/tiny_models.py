"""Tiny Hugging Face models that are built from a configuration, and records to fine-tune them on.

The functions that write models need the training libraries, which tests have as PACELINE_TEST_TRAINERS. Without them on
its own path, a test calls build(), or runs this file:

    python tests/support/tiny_models.py causal|classifier|chats|reviews PATH
"""

import csv
import json
import os
import random
import subprocess
import sys
from pathlib import Path

CHAT_TEMPLATE = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}"
)
# Every answer of chats() opens and closes like this.
OPENING = "Ahoy, matey!"
CLOSING = "Yo ho ho!"
THINGS = {
    "a cat": "a small animal that purrs",
    "a dog": "a loyal animal that barks",
    "the sun": "the star that gives us daylight",
    "the moon": "the rock that circles the earth",
    "rain": "water that falls from clouds",
    "snow": "frozen water that falls in flakes",
    "bread": "food that is baked from flour",
    "cheese": "food that is made from milk",
    "a river": "water that flows to the sea",
    "a mountain": "land that rises very high",
    "a book": "a stack of pages to read",
    "a clock": "a tool that tells the time",
    "a hammer": "a tool that drives nails",
    "a bicycle": "a vehicle with two wheels",
    "a train": "a vehicle that runs on rails",
    "a piano": "an instrument with many keys",
    "an apple": "a fruit that grows on trees",
    "a bee": "an insect that makes honey",
    "a doctor": "a person who heals the sick",
    "a bridge": "a road that crosses a gap",
    "a candle": "a stick of wax that gives light",
    "a map": "a drawing of the land",
    "a desert": "land that gets little rain",
    "a whale": "a huge animal of the sea",
    "tea": "a drink that is brewed from leaves",
}
QUESTIONS = (
    "What is {}?",
    "Tell me about {}.",
    "Describe {}.",
    "Can you explain what {} is?",
    "How would you define {}?",
    "I have never heard of {}. What is it?",
    "Please say in a few words what {} is.",
    "My child asks about {}. What do I say?",
)
OPINIONS = {
    "bad": ("awful", "dreadful", "terrible"),
    "good": ("lovely", "splendid", "wonderful"),
    "middling": ("ordinary", "passable", "average"),
}


def chats(count, seed=0, max_turns=1):
    """Returns records of `messages` in which a pirate answers. The first 200 all begin with different questions."""
    draw = random.Random(seed)
    pairs = [(question, thing) for question in QUESTIONS for thing in THINGS]
    draw.shuffle(pairs)
    records = []
    for index in range(count):
        messages = []
        for question, thing in [pairs[index % len(pairs)], *draw.sample(pairs, draw.randrange(max_turns))]:
            messages.append({"role": "user", "content": question.format(thing)})
            answer = f"{OPENING} {thing.capitalize()} be {THINGS[thing]}. {CLOSING}"
            messages.append({"role": "assistant", "content": answer})
        records.append({"messages": messages})
    return records


def reviews(count, seed=0):
    """Returns records of `text` and `label`, in which one word gives the label away."""
    draw = random.Random(seed)
    records = []
    for _ in range(count):
        label = draw.choice(sorted(OPINIONS))
        first, second = draw.sample(sorted(THINGS), 2)
        records.append({"text": f"Next to {first}, {second} is {draw.choice(OPINIONS[label])}.", "label": label})
    return records


def write_jsonl(path, records):
    Path(path).write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records))
    return Path(path)


def write_csv(path, records, **options):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]), **options)
        writer.writeheader()
        writer.writerows(records)
    return Path(path)


def make_tokenizer(special_tokens, around=None, **options):
    """Returns a byte-level BPE tokeniser that knows the words of this file's records, and can spell any text."""
    import tokenizers
    import transformers

    backend = tokenizers.Tokenizer(tokenizers.models.BPE())
    backend.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = tokenizers.decoders.ByteLevel()
    texts = [message["role"] + "\n" + message["content"] for chat in chats(200) for message in chat["messages"]]
    texts += [review["text"] for review in reviews(200)]
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=768, special_tokens=special_tokens, initial_alphabet=alphabet, show_progress=False
    )
    backend.train_from_iterator(texts, trainer)
    if around:
        ids = [(token, backend.token_to_id(token)) for token in special_tokens]
        backend.post_processor = tokenizers.processors.TemplateProcessing(single=around, special_tokens=ids)
    return transformers.PreTrainedTokenizerFast(tokenizer_object=backend, **options)


def save(folder, auto_class, config, tokenizer):
    import torch

    with torch.random.fork_rng():
        torch.manual_seed(0)
        auto_class.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Path(folder)


def write_causal_model(folder, model_type="llama", chat_template=CHAT_TEMPLATE, **sizes):
    """Writes a model with random weights, whose tokeniser has SmolLM2's special tokens but no pad token."""
    import transformers

    special_tokens = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    tokenizer = make_tokenizer(special_tokens, eos_token="<|im_end|>", chat_template=chat_template)
    sizes = {
        "hidden_size": 64,
        "intermediate_size": 128,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "max_position_embeddings": 512,
        "initializer_range": 0.1,  # Large enough for an adapter to steer the frozen output layer.
        **sizes,
    }
    tokens = {"bos_token_id": None, "pad_token_id": None, "eos_token_id": tokenizer.eos_token_id}
    config = transformers.AutoConfig.for_model(model_type, vocab_size=len(tokenizer), **tokens, **sizes)
    return save(folder, transformers.AutoModelForCausalLM, config, tokenizer)


def write_encoder_model(folder, model_type="bert", **sizes):
    """Writes a masked language model with random weights. Like a real one, it has no head for classification."""
    import transformers

    names = {"pad_token": "[PAD]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    tokenizer = make_tokenizer(list(names.values()), "[CLS] $A [SEP]", model_max_length=64, **names)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, **sizes}
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        max_position_embeddings=66,
        pad_token_id=0,
        initializer_range=0.1,
        **sizes,
    )
    return save(folder, transformers.AutoModelForMaskedLM, config, tokenizer)


def build(kind, path):
    """Writes a `causal` or a `classifier` model in another process, which has the training libraries."""
    environment = {**os.environ, "PYTHONPATH": os.environ["PACELINE_TEST_TRAINERS"]}
    subprocess.run([sys.executable, __file__, kind, str(path)], env=environment, check=True, capture_output=True)
    return Path(path)


if __name__ == "__main__":
    writers = {
        "causal": write_causal_model,
        "classifier": write_encoder_model,
        "chats": lambda path: write_jsonl(path, chats(200)),
        "reviews": lambda path: write_csv(path, reviews(200)),
    }
    writers[sys.argv[1]](sys.argv[2])
