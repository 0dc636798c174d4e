"""Measures the load of the host's NVIDIA GPUs through NVML, the management library that comes with the driver."""

from __future__ import annotations

import contextlib
import ctypes
import threading
import time

from paceline.common.contract import GpuLoad

LIBRARY = "libnvidia-ml.so.1"
READ_INTERVAL_SECONDS = 0.5
STALE_SECONDS = 3.0  # An older reading is not reported.

# These constants are from nvml.h.
NVML_SUCCESS = 0
NVML_TEMPERATURE_GPU = 0
NVML_DEVICE_UUID_V2_BUFFER_SIZE = 96


class Utilization(ctypes.Structure):
    """NVML's `nvmlUtilization_t`. Both members are percentages."""

    _fields_ = (("gpu", ctypes.c_uint), ("memory", ctypes.c_uint))


class Memory(ctypes.Structure):
    """NVML's `nvmlMemory_t`, for drivers before 510. `used` includes the memory that the driver reserves."""

    _fields_ = (("total", ctypes.c_ulonglong), ("free", ctypes.c_ulonglong), ("used", ctypes.c_ulonglong))


class MemoryV2(ctypes.Structure):
    """NVML's `nvmlMemory_v2_t`, which counts the driver's reserved memory separately."""

    _fields_ = (
        ("version", ctypes.c_uint),
        ("total", ctypes.c_ulonglong),
        ("reserved", ctypes.c_ulonglong),
        ("free", ctypes.c_ulonglong),
        ("used", ctypes.c_ulonglong),
    )


# NVML identifies a struct by its size, with the version number in the top byte.
MEMORY_V2_VERSION = ctypes.sizeof(MemoryV2) | (2 << 24)


class Nvml:
    """A ctypes binding of the few NVML functions that are needed. Creating it raises OSError without a driver."""

    def __init__(self) -> None:
        self._library = ctypes.CDLL(LIBRARY)

    def call(self, name: str, *arguments: object) -> bool:
        """Calls `nvmlNAME`. Returns False if the driver lacks that function, or if the GPU doesn't support it."""
        function = getattr(self._library, f"nvml{name}", None)
        return function is not None and bool(function(*arguments) == NVML_SUCCESS)

    def read_gpus(self) -> list[GpuLoad]:
        count = ctypes.c_uint()
        if not self.call("DeviceGetCount_v2", ctypes.byref(count)):
            return []
        gpus = []
        for index in range(count.value):
            handle = ctypes.c_void_p()
            if self.call("DeviceGetHandleByIndex_v2", index, ctypes.byref(handle)):
                gpus.append(self._read_gpu(index, handle))
        return gpus

    def _read_gpu(self, index: int, handle: ctypes.c_void_p) -> GpuLoad:
        """Returns the GPU's current values, without those that it doesn't report."""
        load: GpuLoad = {"index": index}
        uuid = ctypes.create_string_buffer(NVML_DEVICE_UUID_V2_BUFFER_SIZE)
        if self.call("DeviceGetUUID", handle, uuid, len(uuid)):
            load["uuid"] = uuid.value.decode(errors="replace")
        utilization = Utilization()
        if self.call("DeviceGetUtilizationRates", handle, ctypes.byref(utilization)):
            load["use"] = min(utilization.gpu, 100) / 100
        memory = self._read_memory(handle)
        if memory is not None:
            load["memory"] = memory.used
            load["memory_total"] = memory.total
        milliwatts = ctypes.c_uint()
        if self.call("DeviceGetPowerUsage", handle, ctypes.byref(milliwatts)):
            load["power"] = round(milliwatts.value / 1000, 1)
        celsius = ctypes.c_uint()
        if self.call("DeviceGetTemperature", handle, NVML_TEMPERATURE_GPU, ctypes.byref(celsius)):
            load["temperature"] = celsius.value
        return load

    def _read_memory(self, handle: ctypes.c_void_p) -> MemoryV2 | Memory | None:
        newer = MemoryV2(MEMORY_V2_VERSION)
        if self.call("DeviceGetMemoryInfo_v2", handle, ctypes.byref(newer)):
            return newer
        older = Memory()
        if self.call("DeviceGetMemoryInfo", handle, ctypes.byref(older)):
            return older
        return None


class GpuMeter:
    """Polls NVML on a thread of its own, because the library takes seconds to start, and blocks on a GPU that hangs."""

    def __init__(self) -> None:
        # The time of the last reading, and its result. They are one tuple, so that they change together.
        self._reading: tuple[float, list[GpuLoad]] = (0, [])
        with contextlib.suppress(RuntimeError):  # The system may refuse a new thread.
            threading.Thread(target=self._poll, name="nvml", daemon=True).start()

    def _poll(self) -> None:
        try:
            nvml = Nvml()
        except OSError:
            return
        if not nvml.call("Init_v2"):
            return
        while True:
            gpus = nvml.read_gpus()
            self._reading = (time.monotonic(), gpus)
            time.sleep(READ_INTERVAL_SECONDS)

    def latest(self) -> list[GpuLoad]:
        """Returns the last reading. It is empty if the host has no NVML, or if NVML has stopped answering."""
        read_at, gpus = self._reading
        return gpus if time.monotonic() - read_at < STALE_SECONDS else []
