"""Notices a script's steps. It puts nothing on the script's own objects, so what the script saves is as ever.

A step's phases are told from the DataLoader, the first module call with a tensor, the backward pass and the optimiser.
This file has the hooks and the timing. `batches`, `losses` and `steps` make figures of what the hooks see.

What runs in every step finds the processor's caches cold, so it makes as few calls as it can.
"""

from __future__ import annotations

import functools
import importlib
import os
import re
import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

import paceline
from paceline.common.metrics import metric_name, scalar
from paceline.probe.batches import Batches, Iteration, Use
from paceline.probe.imports import after_import, wrap
from paceline.probe.loaders import Loaders, first_shape
from paceline.probe.losses import LAST_NODES, UNSCALED, Piece, scaling_of
from paceline.probe.scalars import watch_summary_writer
from paceline.probe.steps import Steps
from paceline.probe.stop_timing import StopTiming
from paceline.probe.writer import BACKWARD, DATA, EVALUATION, FORWARD, WAIT, Writer

HOOK_KEY = -1
OPTIMIZERS_METRIC = re.compile(r"(loss|lr)/optimizer_\d+")


def guarded(method: Callable[..., None]) -> Callable[..., None]:
    """A failure ends the watching, never the script. To torch.compile, the method looks empty."""

    @functools.wraps(method)
    def call(self: Watcher, *args: Any) -> None:
        if self.is_compiling() or self.capturing:
            return
        try:
            if not self.writer.failed:
                with self.batches.lock:
                    return method(self, *args)
        except Exception as error:
            traceback.print_exc()
            self.writer.give_up(error)
        self.remove_hook()

    return call


class Watcher:
    def __init__(self, writer: Writer, stop_timing: StopTiming) -> None:
        self.writer = writer
        self.stop_timing = stop_timing
        self.torch: Any = None
        self.loaders = Loaders(self)
        self.batches = Batches()
        # A loader process may be forked while another thread holds the lock.
        os.register_at_fork(after_in_child=lambda: setattr(self.batches, "lock", threading.RLock()))
        self.steps = Steps(writer)
        self.saved_step = -1
        self.on_gpu = False
        self.compiles = False
        self.capturing = False  # A CUDA graph: what the script does meanwhile is recorded in that, and not run.
        self.is_compiling: Callable[[], bool] = lambda: False
        self.stamp: Callable[[], Any] = time.perf_counter
        self.module_hooks: dict[Any, Any] = {}
        self.in_backward = False
        self.is_mid_step = False  # There has been a backward pass since an optimiser last stepped,
        self.has_closure_loss = False  # and one inside the step that is under way.
        self.optimizer_steps = 0
        self.fetch: tuple[Any, Any, Iteration] | None = None  # The start and end of one loader's latest fetches.
        self.earlier_marks: list[tuple[int, Any]] = []  # Of forward passes that await the same backward pass.
        self.forward_start: Any = None
        self.loader_workers: int | None = None
        self.unscaled: Any = None
        self.gradients_done: Any = None
        self.inferred = False  # A module ran without gradients in this step,
        self.always_infers = False  # and in the one before it: a teacher, not an evaluation.

    def install(self) -> None:
        paceline._sink = self.log
        after_import("torch", self.watch_torch)
        after_import("safetensors.torch", self.watch_safetensors)
        after_import("accelerate.data_loader", functools.partial(self.attempt, self.loaders.watch_accelerate))
        after_import("transformers.trainer", self.watch_trainer)
        for name in ("torch.utils.tensorboard.writer", "tensorboardX.writer"):
            after_import(name, self.watch_tensorboard)

    def close(self) -> None:
        self.attempt(self.steps.close)
        self.writer.close()

    @guarded
    def attempt(self, action: Callable[..., Any], *args: Any) -> None:
        action(*args)

    @guarded
    def watch_torch(self, torch: Any) -> None:
        self.torch = torch
        self.is_compiling = getattr(getattr(torch, "compiler", None), "is_compiling", self.is_compiling)
        self.module_hooks = torch.nn.modules.module._global_forward_pre_hooks
        self.queue_callback = torch.autograd.Variable._execution_engine.queue_callback
        self.loaders.watch_torch(torch)
        torch.autograd.backward = self.watched_backward(torch.autograd.backward)
        scaler = getattr(torch.amp, "GradScaler", torch.cuda.amp.GradScaler)
        wrap(scaler, "scale", self.around_scale)
        wrap(scaler, "step", self.around_scaler_step)
        self.watch_construction(torch.optim.Optimizer, self.steps.optimizers.add)
        self.watch_construction(torch.nn.parallel.DistributedDataParallel, self.steps.wrappers.add)
        wrap(torch, "save", self.around_save)
        wrap(torch, "compile", self.around_compile)
        wrap(torch.cuda.CUDAGraph, "capture_begin", self.around_capture_begin)
        wrap(torch.cuda.CUDAGraph, "capture_end", self.around_capture_end)
        from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

        register_optimizer_step_pre_hook(self.before_optimizer)
        register_optimizer_step_post_hook(self.after_optimizer)
        self.await_forward()

    def watch_construction(self, kind: Any, note: Callable[[Any], Any]) -> None:
        def construct(original: Any, instance: Any, *args: Any, **kwargs: Any) -> None:
            original(instance, *args, **kwargs)
            self.attempt(note, instance)

        wrap(kind, "__init__", construct)

    @guarded
    def watch_trainer(self, module: Any) -> None:
        def train(original: Any, *args: Any, **kwargs: Any) -> Any:
            self.steps.trainers += 1
            try:
                return original(*args, **kwargs)
            finally:
                self.steps.trainers -= 1

        wrap(module.Trainer, "train", train)

    @guarded
    def watch_safetensors(self, module: Any) -> None:
        wrap(module, "save_file", self.stop_timing.around_save)

    @guarded
    def watch_tensorboard(self, module: Any) -> None:
        watch_summary_writer(module, self.log)

    @guarded
    def log(self, name: str, value: Any) -> None:
        try:
            number = scalar(name, value) if self.torch and isinstance(value, self.torch.Tensor) else float(value)
        except Exception:
            print(f"Paceline leaves out the metric {name!r}, which is not one number.")
            return
        name = metric_name(name)
        name = f"custom/{name}" if OPTIMIZERS_METRIC.fullmatch(name) else name
        self.writer.add_scalar(name, self.steps.number + self.is_mid_step, number)

    def device_stamp(self) -> Any:
        try:
            if not self.capturing:
                event = self.torch.cuda.Event(enable_timing=True)
                event.record()
                return event
        except Exception as error:
            self.writer.give_up(error)
        return time.perf_counter()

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
        step, sample = self.steps.number, self.steps.sample
        if sample and step != self.saved_step and os.getpid() == self.writer.process:
            self.saved_step = step
            if digest := sample.digest():
                self.writer.event("saved", step=step, weights=digest)

    def around_scale(self, original: Any, scaler: Any, outputs: Any) -> Any:
        if not self.is_compiling():
            self.unscaled = outputs
        return original(scaler, outputs)

    def around_scaler_step(self, original: Any, scaler: Any, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        """A step that is skipped for its overflow counts, as it does in the script's own loop."""
        if self.is_compiling():
            return original(scaler, optimizer, *args, **kwargs)
        before = self.optimizer_steps
        result = original(scaler, optimizer, *args, **kwargs)
        if self.optimizer_steps == before and scaler.is_enabled() and id(optimizer) in self.steps.optimizers.known:
            self.before_optimizer(optimizer)
            self.after_optimizer(optimizer)
        return result

    def before_fetch(self) -> Any:
        """A dataset's transforms may be modules, which are no part of the forward pass."""
        self.module_hooks.pop(HOOK_KEY, None)
        return self.stamp()

    def after_fetch(self, iteration: Iteration, samples: int, start: Any) -> None:
        if self.forward_start is not None:
            self.earlier_marks += [(DATA, self.forward_start), (FORWARD, start)]
            self.forward_start = None
        elif self.fetch and self.fetch[2] is iteration and not self.batches.inferred:
            start = self.fetch[0]
        self.fetch = start, self.stamp(), iteration
        is_sure = bool(samples) and self.batches.add(iteration, samples, self.torch.is_grad_enabled())
        # On the CPU there is no copy to wait for, so the forward pass starts here.
        if self.on_gpu or not is_sure:
            self.await_forward()

    def after_last_fetch(self, iteration: Iteration) -> None:
        self.batches.end(iteration)
        if not iteration.has_trained:
            self.fetch = self.forward_start = None
            self.earlier_marks = []
        if self.forward_start is None:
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
            self.batches.infer()
        elif self.forward_start is None and (shape := first_shape(args, self.torch.Tensor)):
            self.forward_start = self.stamp()
            self.batches.use(shape[0])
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
        now = self.stamp()
        piece = Piece(None, UNSCALED, self.batches.train(self.is_mid_step))
        self.mark_forward(now)
        loss, self.unscaled = root if self.unscaled is None else self.unscaled, None
        node = getattr(root, "grad_fn", None)
        if node is None and isinstance(loss, (list, tuple)) and all(getattr(term, "ndim", None) == 0 for term in loss):
            loss = sum(term.detach() for term in loss)
        if isinstance(loss, self.torch.Tensor) and loss.numel() == 1:
            piece.value = loss.item() if loss.is_cpu else loss.detach().clone()
            last = node if loss is root else loss.grad_fn
            if type(last).__name__ in LAST_NODES and not self.steps.trainers:
                piece.scaling = scaling_of(last)
        # L-BFGS calls its closure many times, and returns the first loss.
        if not self.has_closure_loss or (piece.use.samples and piece.use.loader):
            self.count_samples(piece.use)
            self.steps.current.loader_samples -= self.steps.optimizers.before_backward(piece)
        self.is_mid_step, self.has_closure_loss = True, self.steps.is_leader_stepping
        if self.writer.ranks > 1 and node is not None:
            node.register_prehook(self.at_first_gradient)

    def mark_forward(self, now: Any) -> None:
        marks = self.steps.current.marks
        start, fetched = self.fetch[:2] if self.fetch else (self.forward_start, self.forward_start)
        if self.batches.saw_evaluation or (self.inferred and not self.always_infers and not self.is_mid_step):
            marks.append((EVALUATION, start or now))
            self.batches.saw_evaluation = False
        elif self.earlier_marks:
            marks += self.earlier_marks
        elif not self.is_mid_step:
            marks.append((DATA, start or now))
        if fetched:
            marks.append((DATA, self.forward_start or fetched))
        marks.append((FORWARD, now))
        self.earlier_marks = []

    def count_samples(self, use: Use) -> None:
        if use.loader is None:
            self.steps.current.input_samples += use.samples
            return
        self.steps.current.loader_samples += use.samples
        if self.loader_workers is None and self.batches.trained:
            self.loader_workers = self.batches.trained.workers
            self.writer.event("loader", workers=self.loader_workers)

    def at_first_gradient(self, gradients: Any) -> None:
        # Queued first, so it runs before DistributedDataParallel's own callback, which waits for the average.
        if not self.is_compiling():
            self.queue_callback(self.at_last_gradient)

    def at_last_gradient(self) -> None:
        self.gradients_done = self.stamp()

    @guarded
    def after_backward(self) -> None:
        marks = self.steps.current.marks
        if self.gradients_done:
            marks.append((BACKWARD, self.gradients_done))
        marks.append((WAIT if self.gradients_done else BACKWARD, self.stamp()))
        if self.steps.optimizers.before:
            self.steps.optimizers.after_backward()
        self.fetch = self.forward_start = self.gradients_done = None
        self.await_forward()

    def before_optimizer(self, optimizer: Any, *_: Any) -> None:
        if self.is_compiling() or self.capturing:
            return
        self.has_closure_loss = False
        if self.steps.leader and self.steps.leader.original() is optimizer:
            self.steps.is_leader_stepping = True
        else:
            self.attempt(self.steps.begin, optimizer)

    @guarded
    def after_optimizer(self, optimizer: Any, *_: Any) -> None:
        steps = self.steps
        if self.fetch and not self.is_mid_step and steps.is_leader_stepping:  # As with torch.autograd.grad.
            self.count_samples(self.batches.train(False))
            self.mark_forward(self.stamp())
            self.fetch = self.forward_start = None
        number = steps.number
        steps.end(optimizer, self.stamp())
        self.optimizer_steps += 1
        self.is_mid_step = self.has_closure_loss = False
        if steps.number == number:
            return
        self.always_infers, self.inferred = self.inferred, False
        if steps.number == self.writer.first_step + 1 and optimizer.param_groups[0]["params"][0].is_cuda:
            self.writer.start_device_clock(self.torch)
            self.on_gpu, self.stamp = True, self.device_stamp
