#pragma once

// What PyTorch asks of a device beside its kernels: the current stream, events, a random generator and pinned memory.

#include "tests/gpu/fake/streams.h"

namespace fake_gpu {

/// Registers the device with PyTorch.
void registerRuntime();
/// It is 0 if CUDA_VISIBLE_DEVICES is empty, and otherwise 1. Each process has a fake GPU of its own.
c10::DeviceIndex visibleDevices();

} // namespace fake_gpu
