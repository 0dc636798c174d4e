"""Patches PyTorch and other libraries as the script imports them, so that they report to the watcher.

Only the libraries' functions and global hooks are touched, never the script's own objects. A hook on one of its
modules, for example, would be pickled into its checkpoints.
"""

from __future__ import annotations

import functools
import importlib
from collections.abc import Callable
from typing import Any

import paceline
from paceline.common.media import MediaLog
from paceline.common.patching import after_import, wrap
from paceline.probe.cycles import patch_cycle
from paceline.probe.loaders import LoaderHooks
from paceline.probe.stop_timing import StopTiming
from paceline.probe.summary_writer import patch_summary_writer
from paceline.probe.watcher import Watcher

DEVICE_LOCK_TIMEOUT_SECONDS = 10


class Hooks:
    """Installs all the patches. Each around_ method replaces a library's function, and gets that as `original`."""

    def __init__(self, watcher: Watcher, stop_timing: StopTiming) -> None:
        self.watcher = watcher
        self.stop_timing = stop_timing
        self.loader_hooks = LoaderHooks(watcher)
        self.is_in_backward = False

    def install(self) -> None:
        writer = self.watcher.writer
        paceline._sink = self.watcher.log
        paceline._media = MediaLog(writer.write_event, self.watcher.current_step, writer.rank, writer.world_size)
        patch_cycle(self.watcher)
        patches: dict[str, Callable[[Any], None]] = {
            "torch": self.patch_torch,
            "safetensors.torch": self.patch_safetensors,
            "accelerate.data_loader": self.loader_hooks.patch_accelerate,
            "transformers.trainer": self.patch_trainer,
            "torch.utils.tensorboard.writer": self.patch_tensorboard,
            "tensorboardX.writer": self.patch_tensorboard,
        }
        for module_name, patch in patches.items():
            after_import(module_name, functools.partial(self.watcher.run_guarded, patch))

    def patch_torch(self, torch: Any) -> None:
        watcher = self.watcher
        watcher.attach_torch(torch)
        self.loader_hooks.patch_torch(torch)
        torch.autograd.backward = self.wrap_backward(torch.autograd.backward)
        scaler_class = getattr(torch.amp, "GradScaler", torch.cuda.amp.GradScaler)
        wrap(scaler_class, "scale", self.around_scale)
        wrap(scaler_class, "step", self.around_scaler_step)
        self.report_instances(torch.optim.Optimizer, watcher.steps.optimizers.track)
        self.report_instances(torch.nn.parallel.DistributedDataParallel, watcher.steps.ddp_usage.add)
        wrap(torch, "save", self.around_save)
        wrap(torch, "compile", self.around_compile)
        wrap(torch.cuda.CUDAGraph, "capture_begin", self.around_capture_begin)
        wrap(torch.cuda.CUDAGraph, "capture_end", self.around_capture_end)
        from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

        register_optimizer_step_pre_hook(watcher.before_optimizer_step)
        register_optimizer_step_post_hook(watcher.after_optimizer_step)
        watcher.add_forward_hook()

    def patch_safetensors(self, module: Any) -> None:
        wrap(module, "save_file", self.stop_timing.around_save)

    def patch_trainer(self, module: Any) -> None:
        wrap(module.Trainer, "train", self.around_trainer_train)

    def patch_tensorboard(self, module: Any) -> None:
        patch_summary_writer(module, self.watcher.log)

    def report_instances(self, cls: Any, callback: Callable[[Any], Any]) -> None:
        """Passes each new instance of the class to `callback`."""

        def around_init(original: Any, instance: Any, *args: Any, **kwargs: Any) -> None:
            original(instance, *args, **kwargs)
            self.watcher.run_guarded(callback, instance)

        wrap(cls, "__init__", around_init)

    def wrap_backward(self, original: Any) -> Any:
        """Wraps backward() by hand, as it runs in every step and wrap() would add a call."""
        watcher = self.watcher

        @functools.wraps(original)
        def backward(tensors: Any, *args: Any, **kwargs: Any) -> Any:
            # Activation checkpointing may start a backward pass within another, which is no new pass.
            if watcher.is_compiling() or self.is_in_backward:
                return original(tensors, *args, **kwargs)
            self.stop_timing.before_backward()  # It is not guarded, since the script's SIGTERM handler may raise.
            watcher.before_backward(tensors)
            self.is_in_backward = True
            try:
                return original(tensors, *args, **kwargs)
            finally:
                self.is_in_backward = False
                watcher.after_backward()

        return backward

    def around_scale(self, original: Any, scaler: Any, outputs: Any) -> Any:
        if not self.watcher.is_compiling():
            self.watcher.unscaled_loss = outputs
        return original(scaler, outputs)

    def around_scaler_step(self, original: Any, scaler: Any, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        """Counts a step that GradScaler skips for an overflow, as the script's own loop does."""
        watcher = self.watcher
        if watcher.is_compiling():
            return original(scaler, optimizer, *args, **kwargs)
        steps_before = watcher.optimizer_step_count
        result = original(scaler, optimizer, *args, **kwargs)
        was_skipped = watcher.optimizer_step_count == steps_before
        if was_skipped and scaler.is_enabled() and id(optimizer) in watcher.steps.optimizers.by_id:
            watcher.before_optimizer_step(optimizer)
            watcher.after_optimizer_step(optimizer)
        return result

    def around_save(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        self.watcher.before_save()
        return self.stop_timing.around_save(original, *args, **kwargs)

    def around_trainer_train(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        self.watcher.steps.active_trainers += 1
        try:
            return original(*args, **kwargs)
        finally:
            self.watcher.steps.active_trainers -= 1

    # torch.compile

    def around_compile(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        self.watcher.run_guarded(self.watch_compiled_modules)
        return original(*args, **kwargs)

    def watch_compiled_modules(self) -> None:
        """Watches the calls of compiled modules, in place of the global forward hook.

        That hook would be compiled in, and it is added and removed in every step.
        """
        self.watcher.remove_forward_hook()
        if not self.watcher.uses_compile:
            self.watcher.uses_compile = True
            wrap(importlib.import_module("torch._dynamo").OptimizedModule, "__call__", self.around_compiled_call)

    def around_compiled_call(self, original: Any, module: Any, *args: Any, **kwargs: Any) -> Any:
        self.watcher.before_forward(module, (*args, *kwargs.values()))
        return original(module, *args, **kwargs)

    # CUDA graphs. During a capture, the watcher is idle and the writer's thread is kept from the device.

    def around_capture_begin(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        watcher = self.watcher
        if not watcher.is_capturing:
            watcher.is_capturing = watcher.writer.device_lock.acquire(timeout=DEVICE_LOCK_TIMEOUT_SECONDS)
        try:
            return original(*args, **kwargs)
        except BaseException:
            self.end_capture()
            raise

    def around_capture_end(self, original: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return original(*args, **kwargs)
        finally:
            self.end_capture()

    def end_capture(self) -> None:
        if self.watcher.is_capturing:
            self.watcher.is_capturing = False
            self.watcher.writer.device_lock.release()
