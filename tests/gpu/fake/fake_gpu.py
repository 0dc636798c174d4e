"""A fake GPU for the tests: a PrivateUse1 device named `fake`, and a stand-in for ProcessGroupNCCL.

PyTorch calls load() as it is imported, if the folder that build.py makes is in PYTHONPATH. This module is then
`torch.fake`, and has the functions of `torch.cuda` that Paceline uses. The headers beside it describe the device.
"""

import functools
import os
import sys
import types

import _fake_gpu
import torch
import torch.distributed as dist

DEVICE = "fake:0"

device_count = _fake_gpu.device_count
Event = functools.partial(torch.Event, DEVICE)
Stream = functools.partial(torch.Stream, DEVICE)
current_stream = torch.accelerator.current_stream
synchronize = torch.accelerator.synchronize
memory_allocated = _fake_gpu.allocated_bytes
max_memory_allocated = _fake_gpu.peak_bytes
reset_peak_memory_stats = _fake_gpu.reset_peak


def is_available():
    return device_count() > 0


is_initialized = is_available


def current_device():
    return 0


def set_device(device):
    torch.accelerator.set_device_index(device)


def stream(chosen):
    return chosen  # A torch.Stream is a context manager itself.


def get_device_name():
    return "Fake GPU"


def get_device_properties(_index):
    return types.SimpleNamespace(name=get_device_name(), uuid="fake", major=8, minor=6)


def set_per_process_memory_fraction(fraction):
    os.environ["FAKE_GPU_BYTES"] = str(int(fraction * _fake_gpu.total_bytes()))


def mem_get_info():
    return _fake_gpu.total_bytes() - memory_allocated(), _fake_gpu.total_bytes()


def empty_cache():
    """Freed blocks don't count against the fake's size, so there is nothing to release."""


def get_amp_supported_dtype():
    return [torch.float16, torch.bfloat16]


def manual_seed(seed):
    _fake_gpu.default_generator().manual_seed(seed)


manual_seed_all = manual_seed


def get_rng_state(device=None):
    return _fake_gpu.default_generator().get_state()


def set_rng_state(state, device=None):
    _fake_gpu.default_generator().set_state(state)


def _is_in_bad_fork():
    return False


class ProcessGroupNCCL:
    """Calling it returns the fake's backend, once all ranks have called it."""

    @staticmethod
    def Options():
        return types.SimpleNamespace(config=types.SimpleNamespace())

    @staticmethod
    def get_runtime_nccl_version():
        return tuple(map(int, os.environ.get("FAKE_GPU_NCCL_VERSION", "0.0.0").split(".")))

    def __new__(cls, store, rank, size, _options):
        options = dist.ProcessGroupGloo._Options()
        options._devices = [dist.ProcessGroupGloo.create_device(hostname="127.0.0.1")]
        gloo = dist.ProcessGroupGloo(dist.PrefixStore("fake", store), rank, size, options)
        return _fake_gpu.make_backend(store, gloo)


def load():
    torch.utils.rename_privateuse1_backend("fake")
    torch._register_device_module("fake", sys.modules[__name__])
    dist.ProcessGroupNCCL = ProcessGroupNCCL
    dist.Backend.register_backend("fake_nccl", ProcessGroupNCCL, devices=["fake"])
