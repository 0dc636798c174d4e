"""How busy the host's NVIDIA GPUs are, from the driver's own library."""

from __future__ import annotations

import contextlib
import ctypes
import threading
import time
from typing import Any

LIBRARY = "libnvidia-ml.so.1"
READ_SECONDS = 0.5
STALE_SECONDS = 3.0
SUCCESS = 0
CORE_SENSOR = 0


class Utilization(ctypes.Structure):
    _fields_ = (("gpu", ctypes.c_uint), ("memory", ctypes.c_uint))


class Memory(ctypes.Structure):
    """As drivers before 510 have it. `used` includes what the driver keeps for itself."""

    _fields_ = tuple((name, ctypes.c_ulonglong) for name in ("total", "free", "used"))


class MemoryV2(ctypes.Structure):
    _fields_ = (("version", ctypes.c_uint), *((n, ctypes.c_ulonglong) for n in ("total", "reserved", "free", "used")))


class Library:
    def __init__(self) -> None:
        self._functions = ctypes.CDLL(LIBRARY)

    def call(self, name: str, *arguments: Any) -> bool:
        """False if the driver lacks the function, or the GPU the figure."""
        function = getattr(self._functions, f"nvml{name}", None)
        return function is not None and bool(function(*arguments) == SUCCESS)

    def gpu(self, index: int) -> dict[str, Any] | None:
        handle, number, uuid = ctypes.c_void_p(), ctypes.c_uint(), ctypes.create_string_buffer(96)
        if not self.call("DeviceGetHandleByIndex_v2", index, ctypes.byref(handle)):
            return None
        found: dict[str, Any] = {"index": index}
        if self.call("DeviceGetUUID", handle, uuid, len(uuid)):
            found["uuid"] = uuid.value.decode(errors="replace")
        if self.call("DeviceGetUtilizationRates", handle, ctypes.byref(use := Utilization())):
            found["use"] = min(use.gpu, 100) / 100
        newer = MemoryV2(ctypes.sizeof(MemoryV2) | 2 << 24)
        for name, memory in (("DeviceGetMemoryInfo_v2", newer), ("DeviceGetMemoryInfo", Memory())):
            if self.call(name, handle, ctypes.byref(memory)):
                found.update(memory=memory.used, memory_total=memory.total)
                break
        if self.call("DeviceGetPowerUsage", handle, ctypes.byref(number)):
            found["power"] = round(number.value / 1000, 1)
        if self.call("DeviceGetTemperature", handle, CORE_SENSOR, ctypes.byref(number)):
            found["temperature"] = number.value
        return found

    def gpus(self) -> list[dict[str, Any]]:
        count = ctypes.c_uint()
        counted = self.call("DeviceGetCount_v2", ctypes.byref(count))
        return [gpu for gpu in map(self.gpu, range(count.value if counted else 0)) if gpu]


class GpuMeter:
    """Reads on a thread of its own: the library takes seconds to start, and blocks on a GPU that hangs."""

    def __init__(self) -> None:
        self._reading: tuple[float, list[dict[str, Any]]] = (0, [])
        with contextlib.suppress(RuntimeError):
            threading.Thread(target=self._follow, name="nvml", daemon=True).start()

    def _follow(self) -> None:
        try:
            library = Library()
        except OSError:
            return
        if library.call("Init_v2"):
            while True:
                gpus = library.gpus()
                self._reading = time.monotonic(), gpus
                time.sleep(READ_SECONDS)

    def latest(self) -> list[dict[str, Any]]:
        """Empty without the library, and while it doesn't answer."""
        taken, gpus = self._reading
        return gpus if time.monotonic() - taken < STALE_SECONDS else []
