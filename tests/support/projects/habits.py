"""A workload that changes its model during training, in the ways that people bring from their own training loops.

The config names each such habit, with the step at which it begins: {"habits": {"unfreeze": 3, "clamp_hook": 1}}.
"""

import os
import signal
import time
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

import paceline

WIDTH = 8
LAYERS = (0, 2, 4, 6)


def layers_of(model):
    return [model[index] for index in LAYERS]


class Habits:
    """It changes weights, their storage, `requires_grad` and hooks from within loss()."""

    def __init__(self, config):
        self.config = config
        self.habits = config.get("habits", {})
        self.last_step = None
        self.last_validation = None
        self.hooks = {}
        self.validations = 0

    def model(self):
        model = nn.Sequential(*[layer for _ in LAYERS for layer in (nn.Linear(WIDTH, WIDTH), nn.Tanh())][:-1])
        model[3] = nn.LeakyReLU()
        if "tied" in self.habits:
            model[6].weight = model[0].weight
        if self.habits.keys() & {"unfreeze", "unfreeze_in_evaluate", "add_group"}:
            model[0].requires_grad_(False)
            model[2].requires_grad_(False)
        if "moving_average" in self.habits:
            model[4].average = nn.Parameter(model[4].weight.detach().clone(), requires_grad=False)
        model.register_buffer("temperature", torch.ones(()))
        self.update_hooks(model, 0)
        return model

    def dataset(self, split):
        count = self.config.get("samples", 48) if split == "train" else self.config.get("validation", 21)
        inputs = torch.randn(count, WIDTH, generator=torch.Generator().manual_seed(len(split)))
        return torch.utils.data.TensorDataset(inputs, inputs.argmax(1))

    def loss(self, model, batch):
        step = paceline.current_step()
        if model.training and step != self.last_step:
            self.last_step = step
            time.sleep(self.config.get("pause", 0))  # This simulates a slow step.
            self.crash_once(step)
            self.change_storage(model, step)
            self.change_values(model, step)
            self.change_flags(model, step)
            self.update_hooks(model, step)
        scores = model(batch[0]) / model.temperature
        if model.training and self.since("second_backward", step):
            (0.3 * scores.square().mean()).backward(retain_graph=True)
        return functional.cross_entropy(scores, batch[1])

    def at(self, habit, step):
        return self.habits.get(habit) == step

    def since(self, habit, step):
        return self.habits.get(habit, step + 1) <= step

    def crash_once(self, step):
        """Kills one rank at one step. A marker file keeps the restarted rank from dying again."""
        crash = self.config.get("crash")
        if crash and (crash["step"], str(crash["rank"])) == (step, os.environ.get("RANK")):
            marker = Path(crash["marker"])
            if not marker.exists():
                marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    def change_storage(self, model, step):
        for layer in layers_of(model):
            if self.at("clone_once", step) or self.since("clone_always", step):
                layer.weight.data = layer.weight.data.clone()
                layer.bias.data = layer.bias.data.clone()
            if self.at("transpose_memory", step):
                layer.weight.data = layer.weight.data.t().contiguous().t()
            if self.at("leave_gaps", step):
                layer.weight.data = layer.weight.data.repeat_interleave(2, 1)[:, ::2]
        if self.at("one_vector", step):
            nn.utils.vector_to_parameters(nn.utils.parameters_to_vector(model.parameters()), model.parameters())

    def change_values(self, model, step):
        for layer in layers_of(model):
            if self.since("clip_weights", step):
                layer.weight.data.clamp_(-0.3, 0.3)
            if self.since("shrink_weights", step):
                layer.bias.data = layer.bias.data * 0.9
        if self.since("cool", step):
            model.temperature.mul_(0.95)
        if self.at("leak", step):
            model[3].negative_slope = 0.5
        if self.since("moving_average", step):
            with torch.no_grad():
                model[4].average.lerp_(model[4].weight, 0.5)

    def change_flags(self, model, step):
        if self.at("unfreeze", step):
            model[2].requires_grad_(True)
        if self.at("unfreeze", step - 2):
            model[0].requires_grad_(True)
        if self.at("freeze", step):
            model[4].weight.requires_grad = False
        if self.since("alternate", step):
            model[4].bias.requires_grad = step % 2 == 0

    def update_hooks(self, model, step):
        def normalise(parameter):
            parameter.grad /= parameter.grad.norm() + 0.1

        def step_in_backward(parameter):
            parameter.data.sub_(parameter.grad.sign(), alpha=0.01)
            parameter.grad = None

        registrations = {
            "clamp_hook": lambda: model[4].weight.register_hook(lambda gradient: gradient.clamp(-0.01, 0.01)),
            "scale_hook": lambda: model[6].weight.register_hook(lambda gradient: 3 * gradient),
            "normalise_hook": lambda: model[6].weight.register_post_accumulate_grad_hook(normalise),
            "step_hook": lambda: model[6].bias.register_post_accumulate_grad_hook(step_in_backward),
        }
        for name, register in registrations.items():
            trainable = model[6].weight.requires_grad and model[4].weight.requires_grad
            if self.since(name, step) and name not in self.hooks and (trainable or name == "step_hook"):
                self.hooks = {**self.hooks, name: register()}
        if self.since("remove_hooks", step):
            for handle in self.hooks.values():
                handle.remove()


class Evaluating(Habits):
    """It also changes the model from within evaluate()."""

    def evaluate(self, model, batch):
        if self.last_validation != paceline.current_step():
            self.last_validation = paceline.current_step()
            self.validations += 1
            if self.validations == 1 and "unfreeze_in_evaluate" in self.habits:
                model.requires_grad_(True)
            if "shrink_in_evaluate" in self.habits:
                model.temperature.mul_(0.8)
                for layer in layers_of(model):
                    layer.weight.data = layer.weight.data * 0.9
        accuracy = (model(batch[0]).argmax(1) == batch[1]).float().mean()
        model.train()
        return {"accuracy": accuracy}

    def state_dict(self):
        return {"validations": self.validations}

    def load_state_dict(self, state):
        self.validations = state["validations"]


class OwnOptimizer(Evaluating):
    """It also changes its own optimiser's parameter groups."""

    def optimizer(self, model):
        parameters = [tensor for tensor in model.parameters() if tensor.requires_grad or "add_group" not in self.habits]
        self.sgd = torch.optim.SGD(parameters, 0.1, momentum=0.5, weight_decay=0.01)
        if "rate_in_step" in self.habits:
            self.sgd.register_step_post_hook(self.lower_learning_rate)
        return self.sgd

    @staticmethod
    def lower_learning_rate(optimizer, *_):
        optimizer.param_groups[0]["lr"] *= 0.8

    def change_flags(self, model, step):
        super().change_flags(model, step)
        if self.at("add_group", step):
            self.sgd.add_param_group({"params": model[2].requires_grad_(True).parameters(), "lr": 0.05})
        if self.at("rate_by_hand", step):
            self.sgd.param_groups[0].update(lr=0.02, weight_decay=0.3)


class Scheduled(OwnOptimizer):
    def scheduler(self, optimizer):
        return torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.9)
