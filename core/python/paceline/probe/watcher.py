"""Receives the calls from the probe's hooks, and times the phases of each step.

A step's phases are told apart by four things: a fetch from a DataLoader, the first call of a module with a tensor, the
backward pass, and the optimiser's step. A timestamp is a time.perf_counter() value, or a CUDA event once the script is
known to train on a GPU.

This code runs in every step, with the processor's caches cold, so it makes as few calls as it can.
"""

from __future__ import annotations

import functools
import os
import re
import threading
import time
import traceback
import weakref
from collections.abc import Callable
from typing import Any

from paceline.common.contract import ScriptLoaderEvent, ScriptSavedEvent
from paceline.common.metrics import metric_name, scalar
from paceline.probe.batch_size import first_tensor, first_tensor_shape
from paceline.probe.batches import BatchTracker, BatchUse
from paceline.probe.iteration import Iteration
from paceline.probe.losses import INSPECTED_NODES, BackwardPass, read_scaling
from paceline.probe.step_record import BACKWARD, DATA, EVALUATION, FORWARD, WAIT
from paceline.probe.steps import StepCounter
from paceline.probe.writer import Writer

FORWARD_HOOK_KEY = -1  # PyTorch's own keys in the table of hooks count up from 0.
PER_OPTIMIZER_METRIC = re.compile(r"(loss|lr)/optimizer_\d+")  # Such as loss/optimizer_2.


def guarded(method: Callable[..., None]) -> Callable[..., None]:
    """Makes a method of Watcher safe to call from within the script.

    The method runs under the batch tracker's lock. An exception in it ends the recording, but never the script. It is
    skipped while torch.compile traces it, and during the capture of a CUDA graph.
    """

    @functools.wraps(method)
    def call(self: Watcher, *args: Any) -> None:
        if self.is_compiling() or self.is_capturing:
            return
        try:
            if not self.writer.has_failed:
                with self.batches.lock:
                    return method(self, *args)
        except Exception as error:
            traceback.print_exc()
            self.writer.give_up(error)
        self.remove_forward_hook()

    return call


class FetchLog:
    """Collects one thread's fetches, for as long as it is in Watcher.fetch_logs."""

    def __init__(self, thread: int) -> None:
        self.thread = thread
        self.fetches: list[tuple[Iteration, int]] = []  # Each has its number of samples.


class Watcher:
    """Follows the script through each step, and fills in the step's spans, samples and backward passes."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.batches = BatchTracker()
        # A loader process may be forked while another thread holds the lock.
        os.register_at_fork(after_in_child=lambda: setattr(self.batches, "lock", threading.RLock()))
        self.fetch_logs: list[FetchLog] = []
        self.steps = StepCounter(writer)
        # attach_torch() sets these three.
        self.torch: Any = None
        self.is_compiling: Callable[[], bool] = lambda: False
        self.global_forward_hooks: dict[Any, Any] = {}

        self.timestamp: Callable[[], Any] = time.perf_counter
        self.is_on_gpu = False
        self.uses_compile = False
        self.is_capturing = False  # What the script does meanwhile is recorded in a CUDA graph, and not run.
        self.last_saved_step = -1
        self.has_reported_loader = False
        self.optimizer_step_count = 0  # It counts the steps of all optimisers.

        # The state of the current step.
        self.is_mid_step = False  # There has been a backward pass since an optimiser last stepped.
        self.has_closure_loss = False  # There has been a backward pass within the optimiser's step, in its closure.
        self.ran_without_grad = False  # A module has run without gradients in this step.
        self.last_step_ran_without_grad = False  # If every step does, it is a teacher model, not an evaluation.

        # The state since the last backward pass.
        self.fetch: tuple[Any, Any, Iteration] | None = None  # The start and the end of one loader's latest fetches.
        self.forward_start: Any = None
        # The thread that began the last forward pass, and the id() of the module that it called.
        self.forward_thread = 0
        self.forward_module = 0
        self.earlier_span_ends: list[tuple[int, Any]] = []  # They are from forward passes before the latest fetch.
        self.unscaled_loss: Any = None  # What the script has passed to GradScaler.scale().
        self.gradients_end: Any = None  # When autograd finished, before any wait for the other ranks.

    def attach_torch(self, torch: Any) -> None:
        self.torch = torch
        self.is_compiling = getattr(getattr(torch, "compiler", None), "is_compiling", self.is_compiling)
        self.global_forward_hooks = torch.nn.modules.module._global_forward_pre_hooks
        self.queue_autograd_callback = torch.autograd.Variable._execution_engine.queue_callback

    def close(self) -> None:
        self.run_guarded(self.steps.close)
        self.writer.close()

    @guarded
    def run_guarded(self, function: Callable[..., Any], *args: Any) -> None:
        function(*args)

    def cuda_timestamp(self) -> Any:
        try:
            if not self.is_capturing:
                return self.writer.record_device_event()
        except Exception as error:
            self.writer.give_up(error)
        return time.perf_counter()

    @guarded
    def log(self, name: str, value: Any) -> None:
        """Records a metric from paceline.log() or TensorBoard."""
        try:
            number = scalar(name, value) if self.torch and isinstance(value, self.torch.Tensor) else float(value)
        except Exception:
            print(f"Paceline leaves out the metric {name!r}, which is not one number.")
            return
        name = metric_name(name)
        if PER_OPTIMIZER_METRIC.fullmatch(name):
            name = f"custom/{name}"
        self.writer.add_scalar(name, self.current_step(), number)

    def current_step(self) -> int:
        """Returns the step that is under way or has just ended."""
        return self.steps.number + 1 if self.is_mid_step else self.steps.number

    @guarded
    def before_save(self) -> None:
        """Records a digest of the weights, once per step. After a restart, it shows which save the script loaded."""
        step = self.steps.number
        weight_sample = self.steps.weight_sample
        if weight_sample and step != self.last_saved_step and os.getpid() == self.writer.pid:
            self.last_saved_step = step
            if digest := weight_sample.digest():
                self.writer.write_event(ScriptSavedEvent(type="saved", step=step, weights=digest))

    # Fetching

    def before_fetch(self) -> Any:
        """Removes the forward hook, as a dataset's transforms may be modules. Returns the fetch's start."""
        self.global_forward_hooks.pop(FORWARD_HOOK_KEY, None)
        return self.timestamp()

    def after_fetch(self, iteration: Iteration, batch: Any, samples: int, start: Any) -> None:
        for log in self.fetch_logs:
            if log.thread == threading.get_ident():
                log.fetches.append((iteration, samples))
        if samples:
            tensor = first_tensor(batch, self.torch.Tensor)
            iteration.new_batches.append(None if tensor is None else weakref.ref(tensor))
        if self.forward_start is not None and threading.get_ident() != self.forward_thread:
            self.after_background_fetch(iteration, samples)
            return
        if self.forward_start is not None:  # The last forward pass still awaits its backward pass.
            self.earlier_span_ends += [(DATA, self.forward_start), (FORWARD, start)]
            self.forward_start = None
        elif self.fetch:
            earlier_start, _, earlier_iteration = self.fetch
            if earlier_iteration is iteration and not self.batches.maybe_evaluating:
                start = earlier_start  # Consecutive fetches from one loader make one span.
        self.fetch = start, self.timestamp(), iteration
        is_on_fast_path = False
        if samples:
            is_on_fast_path = self.batches.on_fetch(iteration, samples, self.torch.is_grad_enabled())
        # On the CPU no copy to the device follows, so the end of the fetch will do as the forward pass's start.
        if self.is_on_gpu or not is_on_fast_path:
            self.add_forward_hook()

    def after_background_fetch(self, iteration: Iteration, samples: int) -> None:
        """Queues a batch that another thread has prefetched. The forward pass may be half way through its layers."""
        if samples:
            self.batches.leave_fast_path()
            self.batches.enqueue(iteration, samples, is_grad_enabled=True)
        self.add_forward_hook()

    def after_last_fetch(self, iteration: Iteration) -> None:
        self.batches.on_exhausted(iteration)
        if not iteration.has_trained:
            self.fetch = None
            self.forward_start = None
            self.earlier_span_ends = []
        # before_fetch() has removed the hook, which a forward pass on another thread may still need.
        if self.forward_start is None or threading.get_ident() != self.forward_thread:
            self.add_forward_hook()

    # The forward pass

    def add_forward_hook(self) -> None:
        """Adds the global forward hook.

        It slows down every module, so it usually stays only until the forward pass has begun.
        """
        if not self.uses_compile:
            self.global_forward_hooks[FORWARD_HOOK_KEY] = self.before_forward

    def remove_forward_hook(self) -> None:
        self.global_forward_hooks.pop(FORWARD_HOOK_KEY, None)

    @guarded
    def before_forward(self, module: Any, args: Any) -> None:
        if not self.torch.is_grad_enabled():
            # A call without gradients inside a forward pass is a teacher or a checkpointed layer, not an evaluation.
            if self.forward_start is None:
                self.ran_without_grad = True
                self.batches.on_forward_without_grad()
        # The hook may still be installed during a forward pass, so inner layers arrive here too. They don't count.
        elif self.forward_start is None or id(module) == self.forward_module:
            shape = first_tensor_shape(args, self.torch.Tensor)
            if shape:
                if self.forward_start is None:
                    self.forward_start = self.timestamp()
                self.forward_thread = threading.get_ident()
                self.forward_module = id(module)
                self.batches.on_forward(shape[0])
                if not self.batches.multi_batch.must_keep_forward_hook(self.batches.pending):
                    self.remove_forward_hook()

    def end_forward_spans(self, now: Any) -> None:
        """Adds the spans between the last backward pass or optimiser step and the end of the forward pass."""
        span_ends = self.steps.current.span_ends
        if self.fetch:
            fetch_start, fetch_end, _ = self.fetch
        else:
            fetch_start = self.forward_start
            fetch_end = self.forward_start
        ran_unusual_inference = self.ran_without_grad and not self.last_step_ran_without_grad and not self.is_mid_step
        if self.batches.saw_evaluation or ran_unusual_inference:
            span_ends.append((EVALUATION, fetch_start or now))
            self.batches.saw_evaluation = False
        elif self.earlier_span_ends:
            span_ends += self.earlier_span_ends
        elif not self.is_mid_step:
            span_ends.append((DATA, fetch_start or now))
        if fetch_end:
            span_ends.append((DATA, self.forward_start or fetch_end))
        span_ends.append((FORWARD, now))
        self.earlier_span_ends = []

    # The backward pass

    @guarded
    def before_backward(self, root: Any) -> None:
        """Records the start of a backward pass.

        `root` is the first argument of torch.autograd.backward(): a tensor, or a sequence of them.
        """
        now = self.timestamp()
        self.remove_forward_hook()  # Activation checkpointing calls modules again in the backward pass.
        use = self.batches.on_backward(self.is_mid_step)
        backward_pass = BackwardPass(use)
        self.end_forward_spans(now)
        loss = root if self.unscaled_loss is None else self.unscaled_loss
        self.unscaled_loss = None
        root_node = getattr(root, "grad_fn", None)
        is_sequence = root_node is None and isinstance(loss, (list, tuple))
        if is_sequence and all(getattr(term, "ndim", None) == 0 for term in loss):
            loss = sum(term.detach() for term in loss)
        if isinstance(loss, self.torch.Tensor) and loss.numel() == 1:
            # Reading a value from a GPU would wait for it, so that is left to the writer's thread.
            backward_pass.loss = loss.item() if loss.is_cpu else loss.detach().clone()
            loss_node = root_node if loss is root else loss.grad_fn
            if type(loss_node).__name__ in INSPECTED_NODES and not self.steps.active_trainers:
                backward_pass.scaling = read_scaling(loss_node)
        # L-BFGS calls its closure many times in a step, and returns the first loss. Only a new batch counts after that.
        if not self.has_closure_loss or (use.samples and use.loader):
            self.count_samples(use)
            self.steps.current.loader_samples -= self.steps.optimizers.before_backward(backward_pass)
        self.is_mid_step = True
        self.has_closure_loss = self.steps.is_leader_stepping
        if self.writer.world_size > 1 and root_node is not None:
            root_node.register_prehook(self.on_first_gradient)

    def count_samples(self, use: BatchUse) -> None:
        if use.loader is None:
            self.steps.current.input_samples += use.samples
            return
        self.steps.current.loader_samples += use.samples
        if not self.has_reported_loader and self.batches.last_trained:
            self.has_reported_loader = True
            self.writer.write_event(ScriptLoaderEvent(type="loader", workers=self.batches.last_trained.workers))

    def on_first_gradient(self, gradients: Any) -> None:
        # This callback is queued first, so it runs before DistributedDataParallel's, which waits for the all-reduce.
        if not self.is_compiling():
            self.queue_autograd_callback(self.on_last_gradient)

    def on_last_gradient(self) -> None:
        self.gradients_end = self.timestamp()

    @guarded
    def after_backward(self) -> None:
        span_ends = self.steps.current.span_ends
        if self.gradients_end:
            span_ends.append((BACKWARD, self.gradients_end))
            span_ends.append((WAIT, self.timestamp()))
        else:
            span_ends.append((BACKWARD, self.timestamp()))
        if self.steps.optimizers.versions_before:
            self.steps.optimizers.after_backward()
        self.fetch = None
        self.forward_start = None
        self.gradients_end = None
        self.add_forward_hook()

    # The optimiser's step

    def before_optimizer_step(self, optimizer: Any, *_: Any) -> None:
        """Notes the start of an optimiser's step. The usual case can't fail, so it saves the cost of @guarded."""
        if self.is_compiling() or self.is_capturing:
            return
        self.has_closure_loss = False
        if self.steps.leader and self.steps.leader.reference() is optimizer:
            self.steps.is_leader_stepping = True
        else:
            self.run_guarded(self.steps.begin_non_leader_step, optimizer)

    @guarded
    def after_optimizer_step(self, optimizer: Any, *_: Any) -> None:
        steps = self.steps
        # A script that uses torch.autograd.grad() steps on a new batch without any call of backward().
        if self.fetch and not self.is_mid_step and steps.is_leader_stepping:
            self.count_samples(self.batches.on_backward(is_mid_step=False))
            self.end_forward_spans(self.timestamp())
            self.fetch = None
            self.forward_start = None
        number_before = steps.number
        steps.end_step(optimizer, self.timestamp())
        self.optimizer_step_count += 1
        self.is_mid_step = False
        self.has_closure_loss = False
        if steps.number == number_before:
            return
        self.last_step_ran_without_grad = self.ran_without_grad
        self.ran_without_grad = False
        is_first_step = steps.number == self.writer.first_step + 1
        if is_first_step and self.writer.start_device_clock(self.torch, optimizer.param_groups[0]["params"][0].device):
            self.is_on_gpu = True
            self.timestamp = self.cuda_timestamp
