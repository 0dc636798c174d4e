#pragma once

// The fake GPU's memory, and its pinned host memory.
//
// The host can't touch device memory: a tensor's address lies in a range that is mapped without access, and only
// hostView() leads to the bytes. New and freed memory is filled with bytes that read as NaN. As in PyTorch's caching
// allocator, a freed block is reused at once on the stream that allocated it, unless another stream has been recorded.

#include "tests/gpu/fake/streams.h"

#include <ATen/core/Tensor.h>

namespace fake_gpu {

c10::Allocator* deviceAllocator();
c10::Allocator* pinnedAllocator();

/// Returns a CPU tensor over the memory of a tensor on the device or on the host. It doesn't keep that memory alive.
at::Tensor hostView(const at::Tensor& tensor);
/// Keeps a block from being reused until `stream` has done all that it has been given by the time the block is freed.
void recordStream(const c10::DataPtr& block, const c10::Stream& stream);
/// Returns the owner of the pinned memory that holds this address, or null if it is pageable.
std::shared_ptr<void> pinnedOwner(const void* address);

/// The device's size is FAKE_GPU_BYTES, or else 8 GiB. An allocation beyond it throws an OutOfMemoryError.
int64_t totalBytes();
int64_t allocatedBytes();
int64_t peakBytes();
void resetPeak();

} // namespace fake_gpu
