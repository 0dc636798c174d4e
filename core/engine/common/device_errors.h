#pragma once

// Tells PyTorch's errors apart: a lack of memory, a kernel's failed assertion, and a GPU that has failed.

#include "core/base/message.h"
#include "core/engine/common/libtorch.h"

namespace paceline {

/// Describes a PyTorch error, with advice if it is of a known kind. It takes the GIL.
Message reasonForTorchError(const c10::Error& error);

/// Returns the reason if `error`, from PyTorch or from a workload, says that memory has run out.
std::optional<Message> outOfMemoryReason(const std::exception& error);

/// Returns the reason if one of the device's kernels has failed an assertion. It waits for the device.
///
/// The first call that notices may be one into cuBLAS or NCCL, whose error doesn't name that cause.
std::optional<Message> failedAssertion(at::Device device);

} // namespace paceline
