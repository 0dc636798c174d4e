#pragma once

// Includes all the LibTorch headers that the engine needs, apart from those of the Python bindings.

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/autocast_mode.h>
#include <c10/core/Event.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/function_hook.h>
#include <torch/csrc/autograd/variable.h>
#include <torch/csrc/distributed/c10d/ProcessGroup.hpp>

#include <deque>
#include <filesystem>
#include <functional>
#include <map>

namespace paceline {

using at::Tensor;
/// Tensors by name, like a state dict. They are sorted, so all ranks visit them in the same order.
using NamedTensors = std::map<std::string, Tensor>;

/// Copies a tensor's values to the host. It waits for the tensor's device.
inline std::vector<double> toDoubles(const Tensor& tensor) {
    const Tensor values = tensor.to(at::kCPU, at::kDouble).contiguous();
    return {values.const_data_ptr<double>(), values.const_data_ptr<double>() + values.numel()};
}

} // namespace paceline
