"""Training loops as people write them. Each returns what it knows to be true of itself."""

import contextlib
import itertools
import queue
import threading
from collections.abc import Callable
from typing import Any

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.functional import cross_entropy, softplus
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader

from support.probing.parts import Truth, learner, loader, loss_of, prefetched, update

NAMES: list[str] = []


def habit(loop: Callable[[], Truth]) -> Callable[[], Truth]:
    NAMES.append(loop.__name__)
    return loop


def plain(batches: Any, inputs_of: Callable[[Any], torch.Tensor] = lambda batch: batch) -> Truth:
    truth, (model, optimizer) = Truth(), learner()
    for inputs in map(inputs_of, batches):
        truth.step(update(optimizer, loss_of(model, inputs)), len(inputs))
    return truth


# Batches.


@habit
def two_loaders_in_one_step() -> Truth:
    first, second = loader(), loader(40, 7)
    return plain((pair for _ in range(2) for pair in zip(first, second, strict=False)), torch.cat)


@habit
def two_loaders_in_turn() -> Truth:
    return plain(itertools.chain(loader(), loader(17, 5)))


@habit
def a_new_iterator_for_each_batch() -> Truth:
    first, second = loader(), loader(40, 7)
    return plain(((next(iter(first)), next(iter(second))) for _ in range(4)), torch.cat)


@habit
def two_batches_concatenated() -> Truth:
    batches = iter(loader(24))
    return plain(zip(batches, batches, strict=True), torch.cat)


@habit
def cycled_batches() -> Truth:
    return plain(itertools.islice(itertools.cycle(loader()), 15))


@habit
def prefetching_across_epochs() -> Truth:
    batches = loader()
    return plain(prefetched(batch for _ in range(3) for batch in batches))


@habit
def batches_read_into_lists() -> Truth:
    training, _ = list(loader()), list(loader(30, 5))
    return plain(training * 2)


@habit
def batches_skipped_on_resuming() -> Truth:
    batches = loader()
    return plain(itertools.chain(itertools.islice(batches, 3, None), batches))


@habit
def statistics_before_training() -> Truth:
    batches = loader()
    mean = torch.cat(list(batches)).mean()
    return plain(batches, lambda batch: batch - mean)


@habit
def persistent_workers() -> Truth:
    batches = loader(num_workers=1, persistent_workers=True, collate_fn=torch.cat)
    return plain(itertools.chain(itertools.islice(batches, 2), batches, batches), lambda batch: batch.view(-1, 6))


@habit
def fetching_on_a_thread() -> Truth:
    ahead: queue.Queue[Any] = queue.Queue(3)

    def fetch() -> None:
        for batch in loader(122):
            ahead.put(batch)
        ahead.put(None)

    threading.Thread(target=fetch).start()
    return plain(itertools.takewhile(torch.is_tensor, (ahead.get() for _ in itertools.count())))


@habit
def a_dataset_that_reads_from_a_loader() -> Truth:
    class Rows(torch.utils.data.IterableDataset):
        def __iter__(self) -> Any:
            return (row for batch in loader(22, 3) for row in batch)

    return plain(DataLoader(Rows(), 4))


@habit
def a_compiled_function_that_accumulates_and_evaluates() -> Truth:
    truth, (model, optimizer), training, validation = Truth(), learner(), loader(24), loader(15, 5)
    compiled = torch.compile(lambda batch: loss_of(model, batch), backend="eager", fullgraph=True)
    batches = prefetched(training)
    for _ in range(3):
        total = 0
        for batch in itertools.islice(batches, 2):
            (loss := compiled(batch) / 2).backward()
            total += loss
        optimizer.step()
        truth.step(total, 8)
        for batch in validation:
            with torch.no_grad():
                model(batch)
    return truth


@habit
def time_first() -> Truth:
    return plain(loader(collate_fn=lambda samples: torch.stack(samples, 1)), torch.t)


@habit
def packed_into_one_row() -> Truth:
    return plain(loader(collate_fn=lambda samples: {"ids": torch.cat(samples)[None]}), lambda b: b["ids"].view(-1, 6))


@habit
def lists_of_samples() -> Truth:
    return plain(loader(21, collate_fn=lambda samples: (samples, None)), lambda batch: torch.stack(batch[0]))


@habit
def items_that_are_batches() -> Truth:
    return plain(DataLoader(torch.randn(5, 4, 6), 1, collate_fn=lambda items: items[0]))


@habit
def samples_left_out_in_collating() -> Truth:
    return plain(loader(20, collate_fn=lambda samples: torch.stack(samples[1:])))


@habit
def transforms_that_are_modules() -> Truth:
    transform = nn.Tanh()
    return plain(loader(collate_fn=lambda samples: torch.stack([transform(sample) for sample in samples])))


@habit
def slices_with_a_loader_for_evaluation() -> Truth:
    truth, (model, optimizer), validation = Truth(), learner(), loader(15, 5)
    for batch in torch.randn(22, 6).split(4):
        truth.step(update(optimizer, loss_of(model, batch)), len(batch))
        for other in validation:
            with torch.no_grad():
                model(other)
    return truth


@habit
def gradients_without_backward() -> Truth:
    truth, (model, optimizer) = Truth(), learner()
    for batch in loader():
        gradients = torch.autograd.grad(loss_of(model, batch), list(model.parameters()))
        for parameter, gradient in zip(model.parameters(), gradients, strict=True):
            parameter.grad = gradient
        optimizer.step()
        truth.steps, truth.samples = truth.steps + 1, truth.samples + len(batch)
    return truth


# Losses.


def accumulated(batches: Any, length: int, losses_of: Callable[..., tuple[torch.Tensor, torch.Tensor]]) -> Truth:
    """`losses_of` gives what the backward pass starts from, and what the step's loss is the mean of."""
    truth, (model, optimizer), batches = Truth(), learner(), iter(batches)
    while group := list(itertools.islice(batches, length)):
        optimizer.zero_grad()
        values = []
        for batch in group:
            loss, value = losses_of(model(batch))
            loss.backward()
            values.append(value)
        optimizer.step()
        truth.step(torch.stack(values).mean(), sum(map(len, group)))
    return truth


@habit
def an_epoch_shorter_than_a_group() -> Truth:
    return accumulated(loader(), 8, lambda out: (out.square().mean() / 8, out.square().mean()))


def with_sum(piece_of: Callable[[torch.Tensor], torch.Tensor]) -> Truth:
    """Four pieces whose losses add up to the step's."""
    return accumulated(loader(32), 4, lambda out: (piece_of(out), 4 * piece_of(out)))


@habit
def a_penalty_after_the_division() -> Truth:
    return with_sum(lambda out: out.square().mean() / 4 + 0.01 * out.abs().mean())


@habit
def a_mean_after_the_division() -> Truth:
    return with_sum(lambda out: (out.square() / 4).mean())


@habit
def weighted_terms_without_a_division() -> Truth:
    return accumulated(loader(32), 4, lambda out: (0.25 * out.square().mean() + 0.75 * out.abs().mean(),) * 2)


@habit
def sums_over_each_batch() -> Truth:
    return accumulated(loader(48, 8), 3, lambda out: (out.square().sum() / 8,) * 2)


@habit
def sums_over_a_mask_of_fixed_size() -> Truth:
    mask = torch.arange(6).expand(4, 6) < 4
    return accumulated(loader(24), 3, lambda out: ((out.square() * mask).sum() / mask.sum(),) * 2)


@habit
def sums_over_the_whole_group() -> Truth:
    labels = torch.arange(4)
    return accumulated(
        loader(24), 3, lambda out: (cross_entropy(out, labels, reduction="sum") / 12, cross_entropy(out, labels))
    )


@habit
def a_weight_that_is_part_of_the_loss() -> Truth:
    return accumulated(loader(24), 3, lambda out: (0.1 * out.square().mean(),) * 2)


@habit
def micro_batches_cut_from_a_batch() -> Truth:
    truth, (model, optimizer) = Truth(), learner()
    for index, batch in enumerate(loader(48, 12)):
        optimizer.zero_grad()
        values = []
        for part in batch.chunk(3):
            values.append(loss_of(model, part))
            (values[-1] / 3 if index % 2 else values[-1]).backward()
        optimizer.step()
        truth.step(torch.stack(values).mean(), len(batch))
    return truth


@habit
def one_backward_pass_for_several_batches() -> Truth:
    truth, (model, optimizer), losses = Truth(), learner(), []
    for batch in loader(24):
        losses.append(loss_of(model, batch))
        if len(losses) == 3:
            truth.step(update(optimizer, sum(losses) / 3), 12)
            losses = []
    return truth


@habit
def an_overflow_that_skips_a_step() -> Truth:
    truth, (model, optimizer) = Truth(), learner()
    scaler = torch.amp.GradScaler("cpu", init_scale=2.0**127)
    for batch in loader():
        optimizer.zero_grad()
        loss = (model(batch) - 100).square().mean()
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        truth.step(loss, len(batch))
    assert 2.0**121 < scaler.get_scale() < 2.0**127
    return truth


@habit
def adversarial_examples() -> Truth:
    truth, (model, optimizer) = Truth(), learner()

    def attack(batch: torch.Tensor) -> torch.Tensor:
        for _ in range(2):
            batch = batch.detach().requires_grad_()
            loss_of(model, batch).backward()
            batch = batch + 0.3 * batch.grad.sign()
        return batch.detach()

    for _ in range(2):
        for batch in loader():
            truth.step(update(optimizer, loss_of(model, attack(batch))), len(batch))
        for batch in loader(10, 5):
            attack(batch)
    return truth


@habit
def a_closure_that_is_called_many_times() -> Truth:
    truth, model = Truth(), learner()[0]
    optimizer = torch.optim.LBFGS(model.parameters(), max_iter=4)
    for batch in loader():

        def closure(batch: torch.Tensor = batch) -> torch.Tensor:
            optimizer.zero_grad()
            loss = loss_of(model, batch)
            loss.backward()
            return loss

        truth.step(optimizer.step(closure), len(batch))
    return truth


# Optimisers.


class Gan:
    def __init__(self) -> None:
        self.truth = Truth()
        (self.generator, self.for_generator), (self.critic, self.for_critic) = learner(), learner(1)

    def real_loss(self, batch: torch.Tensor) -> torch.Tensor:
        return softplus(-self.critic(batch)).mean()

    def fake_loss(self, batch: torch.Tensor) -> torch.Tensor:
        return softplus(self.critic(self.generator(torch.randn_like(batch)).detach())).mean()

    def generator_loss(self) -> torch.Tensor:
        return 3 + softplus(-self.critic(self.generator(torch.randn(4, 6)))).mean()

    def train_critic(self, batch: torch.Tensor) -> torch.Tensor:
        return update(self.for_critic, self.real_loss(batch) + self.fake_loss(batch))

    def train_generator(self) -> torch.Tensor:
        return update(self.for_generator, self.generator_loss())


@habit
def a_gan_with_two_backward_passes_for_its_critic() -> Truth:
    gan = Gan()
    for batch in loader():
        gan.critic.zero_grad()
        (real := gan.real_loss(batch)).backward()
        (fake := gan.fake_loss(batch)).backward()
        gan.for_critic.step()
        gan.truth.step(real + fake, len(batch))
        gan.truth.beside(gan.train_generator())
    return gan.truth


@habit
def a_gan_without_a_loader() -> Truth:
    gan = Gan()
    for batch in torch.randn(22, 6).split(4):
        gan.truth.step(gan.train_critic(batch), len(batch))
        gan.truth.beside(gan.train_generator())
    return gan.truth


@habit
def a_gan_whose_generator_has_batches_too() -> Truth:
    gan, batches = Gan(), iter(loader(24))
    for batch in batches:
        gan.truth.step(gan.train_critic(batch), 4)
        gan.truth.beside(update(gan.for_generator, gan.real_loss(gan.generator(next(batches)))), 4)
    return gan.truth


@habit
def a_critic_that_steps_more_often() -> Truth:
    gan = Gan()
    for index, batch in enumerate(loader(38), 1):
        gan.truth.step(gan.train_critic(batch), len(batch))
        if index % 5 == 0:
            gan.truth.beside(gan.train_generator())
    return gan.truth


@habit
def a_critic_that_steps_thrice_on_each_batch() -> Truth:
    gan = Gan()
    for batch in loader():
        for index in range(3):
            gan.truth.step(gan.train_critic(batch), 0 if index else len(batch))
        gan.truth.beside(gan.train_generator())
    return gan.truth


@habit
def a_generator_that_steps_twice() -> Truth:
    gan = Gan()
    for batch in loader():
        gan.truth.step(gan.train_critic(batch), len(batch))
        gan.truth.beside((gan.train_generator() + gan.train_generator()) / 2)
    return gan.truth


@habit
def both_backward_passes_before_both_steps() -> Truth:
    gan = Gan()
    for batch in loader():
        gan.for_generator.zero_grad()
        (fooling := gan.generator_loss()).backward()
        gan.for_critic.zero_grad()
        (judging := gan.real_loss(batch) + gan.fake_loss(batch)).backward()
        gan.for_critic.step()
        gan.for_generator.step()
        gan.truth.step(judging, len(batch))
        gan.truth.beside(fooling)
    return gan.truth


def accumulating_gan(divisor: int) -> Truth:
    gan, batches = Gan(), iter(loader(24))
    for _ in range(3):
        judging = fooling = 0
        for batch in itertools.islice(batches, 2):
            (loss := (gan.real_loss(batch) + gan.fake_loss(batch)) / divisor).backward()
            judging += loss * divisor / 2
            gan.critic.requires_grad_(False)
            (loss := gan.generator_loss() / divisor).backward()
            fooling += loss * divisor / 2
            gan.critic.requires_grad_(True)
        for optimizer in (gan.for_critic, gan.for_generator):
            optimizer.step()
            optimizer.zero_grad()
        gan.truth.step(judging, 8)
        gan.truth.beside(fooling)
    return gan.truth


@habit
def a_gan_that_accumulates() -> Truth:
    return accumulating_gan(2)


@habit
def a_gan_that_accumulates_without_dividing() -> Truth:
    return accumulating_gan(1)


@habit
def a_new_optimizer_for_the_same_model() -> Truth:
    truth, (model, first) = Truth(), learner()
    for optimizer in (first, torch.optim.Adam(model.parameters())):
        for batch in loader():
            truth.step(update(optimizer, loss_of(model, batch)), len(batch))
    return truth


@habit
def one_model_after_another() -> Truth:
    truth, learners = Truth(), [learner() for _ in range(3)]
    for number, (model, optimizer) in enumerate(learners, 1):
        for batch in loader(120 if number == 2 else 22):
            truth.step(update(optimizer, loss_of(model, batch)), len(batch), number)
    return truth


@habit
def an_optimizer_around_another() -> Truth:
    class Around(torch.optim.Optimizer):
        def step(self) -> None:
            inner.step()

    truth, (model, inner) = Truth(), learner()
    optimizer = Around(model.parameters(), {})
    for batch in loader():
        truth.step(update(optimizer, loss_of(model, batch)), len(batch))
    return truth


# DistributedDataParallel.


def wrapped(wrapping: str) -> Truth:
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    truth, (model, optimizer) = Truth(wrapping=wrapping), learner()
    model[0].requires_grad_(wrapping != "partial")
    wrapper = DistributedDataParallel(model)
    model.requires_grad_()
    batches = iter(loader(24))
    for _ in range(3):
        optimizer.zero_grad()
        total = 0
        for index, batch in enumerate(itertools.islice(batches, 2)):
            with wrapper.no_sync() if index == 0 or wrapping == "no_sync" else contextlib.nullcontext():
                (loss := loss_of(model if wrapping == "uncalled" else wrapper, batch) / 2).backward()
            total += loss
        optimizer.step()
        truth.step(total, 8)
    return truth


@habit
def accumulating_under_no_sync() -> Truth:
    return wrapped("whole")


@habit
def never_leaving_no_sync() -> Truth:
    return wrapped("no_sync")


@habit
def calling_the_inner_model() -> Truth:
    return wrapped("uncalled")


@habit
def unfreezing_after_wrapping() -> Truth:
    return wrapped("partial")
