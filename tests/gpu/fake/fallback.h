#pragma once

// Runs any operator on the fake GPU, by queueing its CPU kernel on the device's memory.
//
// A launch must return tensors of the right shapes before the kernel has run. So the CPU kernel is first rehearsed on
// zeros, once for each combination of shapes. An operator whose result depends on the values, such as item() or
// nonzero(), waits for the stream instead, as it does on a GPU.

#include <ATen/core/dispatch/Dispatcher.h>

namespace fake_gpu {

/// Like a CUDA kernel, it refuses a tensor on the CPU, apart from scalars of pointwise operators and indices.
void launchOperator(const c10::OperatorHandle& op, torch::jit::Stack* stack);

/// Returns `value` with `change` applied to each defined tensor in it. It may be a tensor, a list, or anything else.
c10::IValue mapTensors(const c10::IValue& value, const std::function<at::Tensor(const at::Tensor&)>& change);

/// Gives a tensor on the device other sizes and strides. If it needs more memory, it keeps its bytes.
void resize(const at::Tensor& tensor, at::IntArrayRef sizes, at::IntArrayRef strides);

} // namespace fake_gpu
