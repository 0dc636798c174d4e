"""Training loops with several optimisers, as in a GAN. The probe must tell their steps and losses apart."""

import itertools

import torch
from torch.nn.functional import softplus

from support.probing.building_blocks import Expected, loader, loss_of, model_and_optimizer, training_loop, update


class Gan:
    """A generator and a critic, each with its own optimiser."""

    def __init__(self) -> None:
        self.expected = Expected()
        self.generator, self.generator_optimizer = model_and_optimizer()
        self.critic, self.critic_optimizer = model_and_optimizer(1)

    def real_loss(self, batch: torch.Tensor) -> torch.Tensor:
        return softplus(-self.critic(batch)).mean()

    def fake_loss(self, batch: torch.Tensor) -> torch.Tensor:
        return softplus(self.critic(self.generator(torch.randn_like(batch)).detach())).mean()

    def generator_loss(self) -> torch.Tensor:
        return 3 + softplus(-self.critic(self.generator(torch.randn(4, 6)))).mean()

    def train_critic(self, batch: torch.Tensor) -> torch.Tensor:
        return update(self.critic_optimizer, self.real_loss(batch) + self.fake_loss(batch))

    def train_generator(self) -> torch.Tensor:
        return update(self.generator_optimizer, self.generator_loss())


@training_loop
def a_gan_with_two_backward_passes_for_its_critic() -> Expected:
    gan = Gan()
    for batch in loader():
        gan.critic.zero_grad()
        real = gan.real_loss(batch)
        real.backward()
        fake = gan.fake_loss(batch)
        fake.backward()
        gan.critic_optimizer.step()
        gan.expected.step(real + fake, len(batch))
        gan.expected.other_step(gan.train_generator())
    return gan.expected


@training_loop
def a_gan_without_a_loader() -> Expected:
    gan = Gan()
    for batch in torch.randn(22, 6).split(4):
        gan.expected.step(gan.train_critic(batch), len(batch))
        gan.expected.other_step(gan.train_generator())
    return gan.expected


@training_loop
def a_gan_whose_generator_has_batches_too() -> Expected:
    gan = Gan()
    batches = iter(loader(24))
    for batch in batches:
        gan.expected.step(gan.train_critic(batch), 4)
        gan.expected.other_step(update(gan.generator_optimizer, gan.real_loss(gan.generator(next(batches)))), 4)
    return gan.expected


@training_loop
def a_critic_that_steps_more_often() -> Expected:
    gan = Gan()
    for index, batch in enumerate(loader(38), 1):
        gan.expected.step(gan.train_critic(batch), len(batch))
        if index % 5 == 0:
            gan.expected.other_step(gan.train_generator())
    return gan.expected


@training_loop
def a_critic_that_steps_thrice_on_each_batch() -> Expected:
    gan = Gan()
    for batch in loader():
        for index in range(3):
            gan.expected.step(gan.train_critic(batch), 0 if index else len(batch))
        gan.expected.other_step(gan.train_generator())
    return gan.expected


@training_loop
def a_generator_that_steps_twice() -> Expected:
    gan = Gan()
    for batch in loader():
        gan.expected.step(gan.train_critic(batch), len(batch))
        gan.expected.other_step((gan.train_generator() + gan.train_generator()) / 2)
    return gan.expected


@training_loop
def both_backward_passes_before_both_steps() -> Expected:
    gan = Gan()
    for batch in loader():
        gan.generator_optimizer.zero_grad()
        generator_loss = gan.generator_loss()
        generator_loss.backward()
        gan.critic_optimizer.zero_grad()
        critic_loss = gan.real_loss(batch) + gan.fake_loss(batch)
        critic_loss.backward()
        gan.critic_optimizer.step()
        gan.generator_optimizer.step()
        gan.expected.step(critic_loss, len(batch))
        gan.expected.other_step(generator_loss)
    return gan.expected


def accumulating_gan(divisor: int) -> Expected:
    """Accumulates two batches in each step, and divides each batch's losses by `divisor`."""
    gan = Gan()
    batches = iter(loader(24))
    for _ in range(3):
        critic_loss = generator_loss = 0
        for batch in itertools.islice(batches, 2):
            loss = (gan.real_loss(batch) + gan.fake_loss(batch)) / divisor
            loss.backward()
            critic_loss += loss * divisor / 2
            gan.critic.requires_grad_(False)
            loss = gan.generator_loss() / divisor
            loss.backward()
            generator_loss += loss * divisor / 2
            gan.critic.requires_grad_(True)
        for optimizer in (gan.critic_optimizer, gan.generator_optimizer):
            optimizer.step()
            optimizer.zero_grad()
        gan.expected.step(critic_loss, 8)
        gan.expected.other_step(generator_loss)
    return gan.expected


@training_loop
def a_gan_that_accumulates() -> Expected:
    return accumulating_gan(2)


@training_loop
def a_gan_that_accumulates_without_dividing() -> Expected:
    return accumulating_gan(1)


@training_loop
def a_new_optimizer_for_the_same_model() -> Expected:
    expected = Expected()
    model, first = model_and_optimizer()
    for optimizer in (first, torch.optim.Adam(model.parameters())):
        for batch in loader():
            expected.step(update(optimizer, loss_of(model, batch)), len(batch))
    return expected


@training_loop
def one_model_after_another() -> Expected:
    expected = Expected()
    learners = [model_and_optimizer() for _ in range(3)]
    for number, (model, optimizer) in enumerate(learners, 1):
        for batch in loader(120 if number == 2 else 22):
            expected.step(update(optimizer, loss_of(model, batch)), len(batch), number)
    return expected


@training_loop
def an_optimizer_around_another() -> Expected:
    class Wrapper(torch.optim.Optimizer):
        def step(self) -> None:
            inner.step()

    expected = Expected()
    model, inner = model_and_optimizer()
    optimizer = Wrapper(model.parameters(), {})
    for batch in loader():
        expected.step(update(optimizer, loss_of(model, batch)), len(batch))
    return expected
