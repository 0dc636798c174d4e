"""Lists the GPUs that programs on this host may use, as CUDA numbers them, and judges which of them are busy."""

from __future__ import annotations

import contextlib
import os
import pwd
import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Dict, NamedTuple

from paceline.agent import nvidia_smi
from paceline.agent.context import Context, try_lock
from paceline.agent.nvidia_smi import NvidiaSmiError
from paceline.common.contract import GpuFacts

VISIBLE_DEVICES = "CUDA_VISIBLE_DEVICES"
# A desktop, a browser or a remote-desktop server stays below these.
BUSY_PROGRAM_MIB = 1024
BUSY_UTILIZATION_PERCENT = 50
BUSY_MEMORY_FRACTION = 0.5
BUSY_MEMORY_FRACTION_WITH_DISPLAY = 0.8  # A desktop alone can fill half of a small GPU.
# A driver that doesn't know one field refuses the whole query. So the fields of newer drivers have their own.
STATE_FIELDS = [
    "uuid",
    "driver_version",
    "memory.total",
    "memory.used",
    "utilization.gpu",
    "compute_mode",
    "display_active",
]
NEWER_FIELDS = ["uuid", "compute_cap", "mig.mode.current"]
# This program prints the UUID of each GPU in CUDA_VISIBLE_DEVICES, as the driver reads that variable.
ASK_CUDA = """
import ctypes, uuid
cuda, count, device, raw = ctypes.CDLL("libcuda.so.1"), ctypes.c_int(), ctypes.c_int(), ctypes.create_string_buffer(16)
NO_DEVICE = 100
status = cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count))
if status not in (0, NO_DEVICE):
    raise SystemExit("CUDA's driver gave error %d" % status)
for index in range(count.value):
    cuda.cuDeviceGet(ctypes.byref(device), index)
    cuda.cuDeviceGetUuid(raw, device)
    print("GPU-%s" % uuid.UUID(bytes=raw.raw))
"""

Row = Dict[str, str]


class Inventory(NamedTuple):
    gpus: list[GpuFacts]
    driver: str  # Its version, such as 580.95.05. It is empty if that is unknown.


def describe_process(pid: str) -> str:
    """Names a process's owner, program and ID. For a process in another container, only the ID is known."""
    with contextlib.suppress(OSError, KeyError):
        process = Path("/proc", pid)
        owner = pwd.getpwuid(process.stat().st_uid).pw_name
        program = (process / "comm").read_text().strip()
        return f"{owner}'s {program} ({pid})"
    return f"process {pid}"


def number_in(row: Row, field: str) -> float | None:
    """Returns None where nvidia-smi has no value, and prints a text such as [N/A]."""
    text = row.get(field, "")
    return float(text) if re.fullmatch(r"\d+(\.\d+)?", text) else None


def is_exclusive(state: Row) -> bool:
    return state.get("compute_mode", "Default") not in ("Default", "[N/A]")


def is_busy(state: Row, programs: list[Row]) -> bool:
    """Whether the GPU has real work. A container and WSL2 don't see other programs, but they do see the memory."""
    used = number_in(state, "memory.used")
    total = number_in(state, "memory.total")
    has_display = state.get("display_active") == "Enabled"
    if used and total and used > (BUSY_MEMORY_FRACTION_WITH_DISPLAY if has_display else BUSY_MEMORY_FRACTION) * total:
        return True
    if not programs:
        return False
    sizes = [number_in(program, "used_memory") for program in programs]
    programs_mib = used if None in sizes else sum(size or 0 for size in sizes)
    return (
        programs_mib is None
        or programs_mib >= BUSY_PROGRAM_MIB
        or (not has_display and (number_in(state, "utilization.gpu") or 0) >= BUSY_UTILIZATION_PERCENT)
        or is_exclusive(state)
    )


def is_held_by_run(context: Context, uuid: str) -> bool:
    if not context.path(f"locks/{uuid}").exists():
        return False
    with context.open_lock_file(uuid) as lock:
        return not try_lock(lock)


def split_into_instances(gpu: GpuFacts, listing: str) -> list[GpuFacts]:
    """Returns the MIG instances of a GPU. `listing` is the output of nvidia-smi -L."""
    # The GPU's line ends with its UUID. Lines such as "  MIG 3g.20gb     Device  0: (UUID: MIG-7078)" follow it.
    own_lines = listing.partition(gpu["uuid"])[2].partition("\nGPU ")[0]
    instances = []
    for profile, uuid in re.findall(r"MIG (\S+) +Device +\d+: \(UUID: (MIG-[^)]+)\)", own_lines):
        instance = gpu.copy()
        instance.update({"uuid": uuid, "name": f"{gpu['name']} MIG {profile}", "busy": False, "users": []})
        instances.append(instance)
    return instances


def choose_visible(gpus: list[GpuFacts], instances: dict[str, list[GpuFacts]], visible: str) -> list[GpuFacts]:
    """Reads CUDA_VISIBLE_DEVICES as CUDA does: numbers or starts of UUIDs, up to the first entry that is neither."""
    everything = gpus + [instance for parts in instances.values() for instance in parts]
    chosen: list[GpuFacts] = []
    for entry in map(str.strip, visible.split(",")):
        if entry.startswith(("GPU-", "MIG-")):
            matches = [gpu for gpu in everything if gpu["uuid"].startswith(entry)]
        else:
            matches = gpus[int(entry) : int(entry) + 1] if entry.isdecimal() else []
        if len(matches) != 1:
            break
        # A GPU in MIG mode stands for its first instance.
        found = instances.get(matches[0]["uuid"], matches)[:1]
        if found and found[0] in chosen:
            return []
        chosen += found
    return chosen


def numbers_follow_bus(gpus: list[GpuFacts]) -> bool:
    """nvidia-smi numbers the GPUs by their place on the bus. By default CUDA puts the fastest first."""
    return os.environ.get("CUDA_DEVICE_ORDER") == "PCI_BUS_ID" or len({gpu["name"] for gpu in gpus}) <= 1


def ask_cuda(visible: str) -> str:
    """Returns the same choice of GPUs by their UUIDs."""
    output = nvidia_smi.run("env", f"{VISIBLE_DEVICES}={visible}", sys.executable, "-I", "-c", ASK_CUDA)
    return ",".join(output.split())


def read_inventory(program: str, visible: str | None, is_locked: Callable[[str], bool]) -> Inventory:
    def rows_by_uuid(fields: list[str]) -> dict[str, Row]:
        with contextlib.suppress(NvidiaSmiError):
            return {row["uuid"]: row for row in nvidia_smi.query(program, "gpu", fields)}
        return {}

    # Without persistence mode each call takes a second or more, so they run side by side.
    with ThreadPoolExecutor() as pool:
        listing = pool.submit(nvidia_smi.query, program, "gpu", ["index", "uuid", "name"])
        running = pool.submit(nvidia_smi.query, program, "compute-apps", ["gpu_uuid", "pid", "used_memory"])
        states, newer = pool.map(rows_by_uuid, [STATE_FIELDS, NEWER_FIELDS])
    gpus = []
    instances = {}
    for row in listing.result():
        if not (row["index"].isdecimal() and row.get("uuid", "").startswith("GPU-") and "name" in row):
            raise NvidiaSmiError(nvidia_smi.quote(", ".join(row.values())))  # Some drivers report a lost GPU so.
        uuid = row["uuid"]
        programs = [entry for entry in running.result() if entry["gpu_uuid"] == uuid]
        gpu = GpuFacts(index=0, uuid=uuid, name=row["name"], busy=is_busy(states.get(uuid, {}), programs), users=[])
        gpu["users"] = [describe_process(entry.get("pid", "")) for entry in programs]
        if is_exclusive(states.get(uuid, {})):
            gpu["exclusive"] = True
        if capability := number_in(newer.get(uuid, {}), "compute_cap"):
            gpu["capability"] = round(capability * 10)
        if newer.get(uuid, {}).get("mig.mode.current") == "Enabled":
            instances[uuid] = split_into_instances(gpu, nvidia_smi.run(program, "-L"))
        gpus.append(gpu)

    if visible is None:
        gpus = [part for gpu in gpus for part in instances.get(gpu["uuid"], [gpu])]
    else:
        has_numbers = any(entry.strip().isdecimal() for entry in visible.split(","))
        needs_cuda = has_numbers and not numbers_follow_bus(gpus)
        gpus = choose_visible(gpus, instances, ask_cuda(visible) if needs_cuda else visible)
    for index, gpu in enumerate(gpus):
        gpu["index"] = index
        gpu["busy"] = gpu["busy"] or is_locked(gpu["uuid"])
    drivers = [state.get("driver_version", "") for state in states.values()]
    return Inventory(gpus, drivers[0] if drivers else "")


def take_inventory(context: Context, visible: str | None) -> Inventory:
    """`visible` is the value of CUDA_VISIBLE_DEVICES, if that is set. Raises an NvidiaSmiError if the driver fails."""
    hides_all = visible is not None and not re.match(r"\s*(\d|GPU-|MIG-)", visible)
    program = None if hides_all else nvidia_smi.find_program()
    if not program:
        return Inventory([], "")
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read_inventory, program, visible, lambda uuid: is_held_by_run(context, uuid))
        while wait([reading], timeout=1).not_done:
            context.keep_alive()
        return reading.result()
