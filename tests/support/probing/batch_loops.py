"""Training loops that differ in how they fetch and shape their batches. The probe must count the samples of each."""

import itertools
import queue
import threading
from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from torch.utils.data import DataLoader

from support.probing.building_blocks import (
    Expected,
    endless,
    loader,
    loss_of,
    model_and_optimizer,
    prefetched,
    training_loop,
    update,
)


def train_on(batches: Any, inputs_of: Callable[[Any], torch.Tensor] = lambda batch: batch) -> Expected:
    """Takes one step on each batch. `inputs_of` turns a batch into the model's input."""
    expected = Expected()
    model, optimizer = model_and_optimizer()
    for inputs in map(inputs_of, batches):
        expected.step(update(optimizer, loss_of(model, inputs)), len(inputs))
    return expected


@training_loop
def two_loaders_in_one_step() -> Expected:
    first = loader()
    second = loader(40, 7)
    return train_on((pair for _ in range(2) for pair in zip(first, second, strict=False)), torch.cat)


@training_loop
def two_loaders_in_turn() -> Expected:
    return train_on(itertools.chain(loader(), loader(17, 5)))


@training_loop
def a_new_iterator_for_each_batch() -> Expected:
    first = loader()
    second = loader(40, 7)
    return train_on(((next(iter(first)), next(iter(second))) for _ in range(4)), torch.cat)


@training_loop
def two_batches_concatenated() -> Expected:
    batches = iter(loader(24))
    return train_on(zip(batches, batches, strict=True), torch.cat)


@training_loop
def a_second_loader_that_runs_out_and_whose_batches_stay_alive() -> Expected:
    prebatched = DataLoader([torch.randn(4, 6) for _ in range(3)], None)
    return train_on(itertools.zip_longest(prebatched, loader(60, 7), fillvalue=torch.empty(0, 6)), torch.cat)


@training_loop
def a_second_loader_that_starts_again() -> Expected:
    return train_on(zip(loader(54, 7), endless(loader(10)), strict=False), torch.cat)


@training_loop
def prefetching_across_epochs() -> Expected:
    batches = loader()
    return train_on(prefetched(batch for _ in range(3) for batch in batches))


@training_loop
def batches_read_into_lists() -> Expected:
    training = list(loader())
    _ = list(loader(30, 5))
    return train_on(training * 2)


@training_loop
def batches_skipped_on_resuming() -> Expected:
    batches = loader()
    return train_on(itertools.chain(itertools.islice(batches, 3, None), batches))


@training_loop
def statistics_before_training() -> Expected:
    batches = loader()
    mean = torch.cat(list(batches)).mean()
    return train_on(batches, lambda batch: batch - mean)


@training_loop
def persistent_workers() -> Expected:
    batches = loader(num_workers=1, persistent_workers=True, collate_fn=torch.cat)
    return train_on(itertools.chain(itertools.islice(batches, 2), batches, batches), lambda batch: batch.view(-1, 6))


@training_loop
def fetching_on_a_thread() -> Expected:
    ahead: queue.Queue[Any] = queue.Queue(3)

    def fetch() -> None:
        for batch in loader(122):
            ahead.put(batch)
        ahead.put(None)

    threading.Thread(target=fetch).start()
    return train_on(itertools.takewhile(torch.is_tensor, (ahead.get() for _ in itertools.count())))


def train_with_fetches_inside_forward(steps: int, passes_in_a_step: int) -> Expected:
    """Another thread prefetches a batch in the middle of each forward pass, between two layers."""
    expected = Expected()
    model, optimizer = model_and_optimizer()
    batches = iter(loader(46))
    ahead = list(itertools.islice(batches, 3))

    def prefetch(*_hook_arguments: Any) -> None:
        thread = threading.Thread(target=lambda: ahead.extend(itertools.islice(batches, 1)))
        thread.start()
        thread.join()

    model[0].register_forward_hook(prefetch)
    for _ in range(steps):
        inputs = [ahead.pop(0) for _ in range(passes_in_a_step)]
        loss = sum(loss_of(model, batch) for batch in inputs)
        expected.step(update(optimizer, loss), sum(map(len, inputs)))
    return expected


@training_loop
def a_thread_fetches_during_the_forward_pass() -> Expected:
    return train_with_fetches_inside_forward(steps=12, passes_in_a_step=1)


@training_loop
def a_thread_fetches_during_two_forward_passes_of_a_step() -> Expected:
    return train_with_fetches_inside_forward(steps=6, passes_in_a_step=2)


@training_loop
def a_dataset_that_reads_from_a_loader() -> Expected:
    class Rows(torch.utils.data.IterableDataset):
        def __iter__(self) -> Any:
            return (row for batch in loader(22, 3) for row in batch)

    return train_on(DataLoader(Rows(), 4))


@training_loop
def a_compiled_function_that_accumulates_and_evaluates() -> Expected:
    expected = Expected()
    model, optimizer = model_and_optimizer()
    training = loader(24)
    validation = loader(15, 5)
    compiled = torch.compile(lambda batch: loss_of(model, batch), backend="eager", fullgraph=True)
    batches = prefetched(training)
    for _ in range(3):
        total = 0
        for batch in itertools.islice(batches, 2):
            loss = compiled(batch) / 2
            loss.backward()
            total += loss
        optimizer.step()
        expected.step(total, 8)
        for batch in validation:
            with torch.no_grad():
                model(batch)
    return expected


@training_loop
def time_first() -> Expected:
    return train_on(loader(collate_fn=lambda samples: torch.stack(samples, 1)), torch.t)


@training_loop
def packed_into_one_row() -> Expected:
    return train_on(
        loader(collate_fn=lambda samples: {"ids": torch.cat(samples)[None]}), lambda b: b["ids"].view(-1, 6)
    )


@training_loop
def lists_of_samples() -> Expected:
    return train_on(loader(21, collate_fn=lambda samples: (samples, None)), lambda batch: torch.stack(batch[0]))


@training_loop
def items_that_are_batches() -> Expected:
    return train_on(DataLoader(torch.randn(5, 4, 6), 1, collate_fn=lambda items: items[0]))


@training_loop
def samples_left_out_in_collating() -> Expected:
    return train_on(loader(20, collate_fn=lambda samples: torch.stack(samples[1:])))


@training_loop
def transforms_that_are_modules() -> Expected:
    transform = nn.Tanh()
    return train_on(loader(collate_fn=lambda samples: torch.stack([transform(sample) for sample in samples])))


@training_loop
def slices_with_a_loader_for_evaluation() -> Expected:
    expected = Expected()
    model, optimizer = model_and_optimizer()
    validation = loader(15, 5)
    for batch in torch.randn(22, 6).split(4):
        expected.step(update(optimizer, loss_of(model, batch)), len(batch))
        for other in validation:
            with torch.no_grad():
                model(other)
    return expected


@training_loop
def gradients_without_backward() -> Expected:
    expected = Expected()
    model, optimizer = model_and_optimizer()
    for batch in loader():
        gradients = torch.autograd.grad(loss_of(model, batch), list(model.parameters()))
        for parameter, gradient in zip(model.parameters(), gradients, strict=True):
            parameter.grad = gradient
        optimizer.step()
        expected.steps = expected.steps + 1
        expected.samples = expected.samples + len(batch)
    return expected
