"""Notices a script's steps. It puts nothing on the script's own objects, so what the script saves is as ever.

A step ends when the first optimiser that was seen has stepped. Its phases are told from the DataLoader, the first
module call with a tensor, the backward pass and the optimiser.

What runs in every step finds the processor's caches cold, so it makes as few calls as it can.
"""

from __future__ import annotations

import functools
import importlib
import os
import time
import traceback
import weakref
from collections.abc import Callable, Mapping
from typing import Any

import paceline
from paceline.metrics import metric_name, scalar
from paceline.probe.imports import after_import
from paceline.probe.stop_timing import StopTiming
from paceline.probe.weight_sample import WeightSample
from paceline.probe.writer import BACKWARD, DATA, EVALUATION, FORWARD, OPTIMIZER, WAIT, Step, Writer

HOOK_KEY = -1


def guarded(method: Callable[..., None]) -> Callable[..., None]:
    """A failure ends the watching, never the script. To torch.compile, the method looks empty."""

    @functools.wraps(method)
    def call(self: Watcher, *args: Any) -> None:
        if self.is_compiling() or self.capturing:
            return
        try:
            if not self.writer.failed:
                return method(self, *args)
        except Exception as error:
            traceback.print_exc()
            self.writer.give_up(error)
        self.remove_hook()

    return call


def wrap(owner: Any, name: str, around: Callable[..., Any]) -> None:
    """`around` gets the original, and then its arguments."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        return around(original, *args, **kwargs)

    setattr(owner, name, call)


def divisor_of(node: Any) -> float:
    """What the last operation divided by, if it scaled by a plain number; else 0."""
    kind = type(node).__name__[:3]
    if kind not in ("Div", "Mul"):
        return 0
    other = getattr(node, "_saved_other", None)
    factor = (
        float(other)
        if other is not None and getattr(other, "is_cpu", True) and not getattr(other, "requires_grad", False)
        else 0
    )
    return round(1 / factor, 3) if kind == "Mul" and factor else factor


class Watcher:
    def __init__(self, writer: Writer, stop_timing: StopTiming) -> None:
        self.writer = writer
        self.stop_timing = stop_timing
        self.torch: Any = None
        self.step = Step(writer.first_step + 1)
        self.optimizer: Callable[[], Any] = lambda: None
        self.sample: WeightSample | None = None
        self.saved_step = -1
        self.on_gpu = False
        self.compiles = False
        self.capturing = False  # A CUDA graph: what the script does meanwhile is recorded in that, and not run.
        self.is_compiling: Callable[[], bool] = lambda: False
        self.stamp: Callable[[], Any] = time.perf_counter
        self.module_hooks: dict[Any, Any] = {}
        self.in_backward = False
        self.fetch: tuple[Any, Any, int] | None = None  # Its start, its end and its samples.
        self.forward_start: Any = None
        self.batch_size = 0
        self.unscaled: Any = None
        self.gradients_done: Any = None
        self.inferred = False  # A module ran without gradients in this step,
        self.always_infers = False  # and in the one before it: a teacher, not an evaluation.

    def install(self) -> None:
        paceline._sink = self.log
        after_import("torch", self.watch_torch)
        after_import("safetensors.torch", self.watch_safetensors)
        for name in ("torch.utils.tensorboard.writer", "tensorboardX.writer"):
            after_import(name, self.watch_tensorboard)

    @guarded
    def watch_torch(self, torch: Any) -> None:
        self.torch = torch
        self.is_compiling = getattr(getattr(torch, "compiler", None), "is_compiling", self.is_compiling)
        self.module_hooks = torch.nn.modules.module._global_forward_pre_hooks
        self.queue_callback = torch.autograd.Variable._execution_engine.queue_callback
        iterators = torch.utils.data.dataloader._BaseDataLoaderIter
        iterators.__next__ = self.watched_fetch(iterators.__next__)
        torch.autograd.backward = self.watched_backward(torch.autograd.backward)
        wrap(getattr(torch.amp, "GradScaler", torch.cuda.amp.GradScaler), "scale", self.around_scale)
        wrap(torch, "save", self.around_save)
        wrap(torch, "compile", self.around_compile)
        wrap(torch.cuda.CUDAGraph, "capture_begin", self.around_capture_begin)
        wrap(torch.cuda.CUDAGraph, "capture_end", self.around_capture_end)
        from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

        register_optimizer_step_pre_hook(self.before_optimizer)
        register_optimizer_step_post_hook(self.after_optimizer)
        self.await_forward()

    @guarded
    def watch_safetensors(self, module: Any) -> None:
        wrap(module, "save_file", self.stop_timing.around_save)

    @guarded
    def watch_tensorboard(self, module: Any) -> None:
        def add_scalar(original: Any, writer: Any, tag: Any, scalar_value: Any, *args: Any, **kwargs: Any) -> Any:
            result = original(writer, tag, scalar_value, *args, **kwargs)
            self.log(tag, scalar_value)
            return result

        def add_scalars(
            original: Any, writer: Any, main_tag: Any, tag_scalar_dict: Any, *args: Any, **kwargs: Any
        ) -> Any:
            result = original(writer, main_tag, tag_scalar_dict, *args, **kwargs)
            for tag, value in tag_scalar_dict.items():
                self.log(f"{main_tag}/{tag}", value)
            return result

        wrap(module.SummaryWriter, "add_scalar", add_scalar)
        wrap(module.SummaryWriter, "add_scalars", add_scalars)

    @guarded
    def log(self, name: str, value: Any) -> None:
        try:
            number = scalar(name, value) if self.torch and isinstance(value, self.torch.Tensor) else float(value)
        except Exception:
            print(f"Paceline leaves out the metric {name!r}, which is not one number.")
            return
        self.writer.add_scalar(metric_name(name), self.step.number - (0 if self.step.marks else 1), number)

    def device_stamp(self) -> Any:
        try:
            if not self.capturing:
                event = self.torch.cuda.Event(enable_timing=True)
                event.record()
                return event
        except Exception as error:
            self.writer.give_up(error)
        return time.perf_counter()

    def samples_in(self, batch: Any, depth: int = 3) -> int:
        if isinstance(batch, self.torch.Tensor):
            return int(batch.shape[0]) if batch.ndim else 0
        parts = batch if isinstance(batch, (list, tuple)) else batch.values() if isinstance(batch, Mapping) else ()
        for part in parts if depth else ():
            if samples := self.samples_in(part, depth - 1):
                return samples
        return 0

    def around_compile(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        self.before_compile()
        return original(*args, **kwargs)

    @guarded
    def before_compile(self) -> None:
        """A global hook that comes and goes would be compiled in. Calls of compiled modules stand for it."""

        def around_call(original: Any, module: Any, *args: Any, **kwargs: Any) -> Any:
            self.before_module(module, (*args, *kwargs.values()))
            return original(module, *args, **kwargs)

        self.remove_hook()
        if not self.compiles:
            self.compiles = True
            wrap(importlib.import_module("torch._dynamo").OptimizedModule, "__call__", around_call)

    def around_capture_begin(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        if not self.capturing:
            self.capturing = self.writer.device_lock.acquire(timeout=10)
        try:
            return original(*args, **kwargs)
        except BaseException:
            self.leave_capture()
            raise

    def around_capture_end(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return original(*args, **kwargs)
        finally:
            self.leave_capture()

    def leave_capture(self) -> None:
        if self.capturing:
            self.capturing = False
            self.writer.device_lock.release()

    def around_save(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        self.note_save()
        return self.stop_timing.around_save(original, *args, **kwargs)

    @guarded
    def note_save(self) -> None:
        """Once a step, and not in a loader process."""
        step = self.step.number - 1
        if self.sample and step != self.saved_step and os.getpid() == self.writer.process:
            self.saved_step = step
            if digest := self.sample.digest():
                self.writer.event("saved", step=step, weights=digest)

    def around_scale(self, original: Any, scaler: Any, outputs: Any) -> Any:
        if not self.is_compiling():
            self.unscaled = outputs
        return original(scaler, outputs)

    def watched_fetch(self, original: Any) -> Any:
        @functools.wraps(original)
        def fetch(iterator: Any) -> Any:
            if self.is_compiling():
                return original(iterator)
            start = self.stamp()
            batch = original(iterator)
            self.after_fetch(start, batch)
            return batch

        return fetch

    @guarded
    def after_fetch(self, start: Any, batch: Any) -> None:
        first, self.fetch = self.fetch is None, (start, self.stamp(), self.samples_in(batch))
        # On the CPU there is no copy to wait for, so the forward pass starts here. A second batch may be evaluation.
        if first and self.fetch[2] and not self.on_gpu:
            self.module_hooks.pop(HOOK_KEY, None)
        else:
            self.await_forward()

    def await_forward(self) -> None:
        """The hook goes again at once, since it slows every module. PyTorch's own keys count up from 0."""
        if not self.compiles:
            self.module_hooks[HOOK_KEY] = self.before_module

    def remove_hook(self) -> None:
        self.module_hooks.pop(HOOK_KEY, None)

    @guarded
    def before_module(self, module: Any, args: Any) -> None:
        if not self.torch.is_grad_enabled():
            self.inferred = True
        elif self.forward_start is None and (samples := self.samples_in(args)):
            self.forward_start, self.batch_size = self.stamp(), samples
            self.remove_hook()

    def watched_backward(self, original: Any) -> Any:
        @functools.wraps(original)
        def backward(tensors: Any, *args: Any, **kwargs: Any) -> Any:
            if self.is_compiling() or self.in_backward:
                return original(tensors, *args, **kwargs)
            self.stop_timing.before_backward()  # Not guarded, since the script's handler may raise.
            self.before_backward(tensors)
            self.in_backward = True
            try:
                return original(tensors, *args, **kwargs)
            finally:
                self.in_backward = False
                self.after_backward()

        return backward

    @guarded
    def before_backward(self, root: Any) -> None:
        step, now = self.step, self.stamp()
        start, fetched, samples = self.fetch or (self.forward_start, self.forward_start, 0)
        if not step.marks:
            evaluated = self.inferred and not self.always_infers
            step.marks.append((EVALUATION if evaluated else DATA, start or now))
        if fetched:
            step.marks.append((DATA, self.forward_start or fetched))
        step.marks.append((FORWARD, now))
        # A second backward pass from the same batch, as in a GAN, brings no new samples.
        if self.fetch or (not step.from_loader and (self.forward_start or not step.samples)):
            step.samples += samples or self.batch_size
            step.from_loader = bool(self.fetch)
        loss, self.unscaled = root if self.unscaled is None else self.unscaled, None
        node = getattr(root, "grad_fn", None)
        if isinstance(loss, self.torch.Tensor) and loss.numel() == 1:
            step.losses.append(loss.item() if loss.is_cpu else loss.detach().clone())
            if len(step.losses) > 1:
                step.divisor = divisor_of(loss.grad_fn)
        if node is not None and self.writer.ranks > 1:
            node.register_prehook(self.at_first_gradient)

    def at_first_gradient(self, gradients: Any) -> None:
        # Queued first, so it runs before DistributedDataParallel's own callback, which waits for the average.
        if not self.is_compiling():
            self.queue_callback(self.at_last_gradient)

    def at_last_gradient(self) -> None:
        self.gradients_done = self.stamp()

    @guarded
    def after_backward(self) -> None:
        if self.gradients_done:
            self.step.marks.append((BACKWARD, self.gradients_done))
        self.step.marks.append((WAIT if self.gradients_done else BACKWARD, self.stamp()))
        self.fetch = self.forward_start = self.gradients_done = None
        self.await_forward()

    def before_optimizer(self, optimizer: Any, *_: Any) -> None:
        if not self.is_compiling() and self.optimizer() is None:
            self.follow(optimizer)

    @guarded
    def follow(self, optimizer: Any) -> None:
        self.optimizer = weakref.ref(optimizer)
        self.sample = WeightSample(optimizer)
        if self.writer.may_resume:
            steps = (int(state.get("step", 0)) for state in optimizer.state.values() if isinstance(state, dict))
            self.writer.correct_start(self.sample.digest(), max(steps, default=0))
            self.step.number = self.writer.first_step + 1

    @guarded
    def after_optimizer(self, optimizer: Any, *_: Any) -> None:
        if optimizer is not self.optimizer():
            return
        step, self.step = self.step, Step(self.step.number + 1)
        step.rate = optimizer.param_groups[0].get("lr")
        if self.sample and self.writer.ranks > 1:
            step.weights = self.sample.take(step.number - self.writer.first_step)
        step.marks.append((OPTIMIZER, self.stamp()))
        self.always_infers, self.inferred = self.inferred, False
        self.writer.steps.append(step)
        if step.number == self.writer.first_step + 1 and optimizer.param_groups[0]["params"][0].is_cuda:
            self.writer.start_device_clock(self.torch)
            self.on_gpu, self.stamp = True, self.device_stamp
