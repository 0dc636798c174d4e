// The operators that the fake GPU can't leave to its fallback: allocation, copies, and a few that PyTorch would
// otherwise run differently than on CUDA.

#include "tests/gpu/fake/fallback.h"
#include "tests/gpu/fake/memory.h"

#include <ATen/ATen.h>
#include <ATen/EmptyTensor.h>
#include <torch/library.h>

namespace fake_gpu {
namespace {

using at::Tensor;

constexpr c10::DispatchKeySet deviceKeys(c10::DispatchKey::PrivateUse1);

Tensor empty(at::IntArrayRef sizes, std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
             std::optional<at::Device> /*device*/, std::optional<bool> pinned, std::optional<at::MemoryFormat> format) {
    TORCH_CHECK(!pinned.value_or(false), "Only dense CPU tensors can be pinned");
    return at::detail::empty_generic(sizes, deviceAllocator(), deviceKeys, c10::dtype_or_default(type), format);
}

Tensor emptyStrided(at::IntArrayRef sizes, at::IntArrayRef strides, std::optional<at::ScalarType> type,
                    std::optional<at::Layout> /*layout*/, std::optional<at::Device> /*device*/,
                    std::optional<bool> /*pinned*/) {
    return at::detail::empty_strided_generic(sizes, strides, deviceAllocator(), deviceKeys,
                                             c10::dtype_or_default(type));
}

const Tensor& resizeInPlace(const Tensor& tensor, at::IntArrayRef sizes, std::optional<at::MemoryFormat> format) {
    if (tensor.sizes() != sizes || format) {
        resize(tensor, sizes, at::detail::empty_meta(sizes, tensor.scalar_type(), format).strides());
    }
    return tensor; // NOLINT(bugprone-return-const-ref-from-parameter): the operator's signature
}

/// As with CUDA, only a non-blocking copy from or to pinned memory touches the host's memory after it has returned.
Tensor copy(const Tensor& from, const Tensor& to, bool nonBlocking) {
    if (to.numel() == 0) {
        return to;
    }
    const Tensor& onHost = from.is_cpu() ? from : to;
    const std::shared_ptr<void> pinned = onHost.is_cpu() ? pinnedOwner(onHost.const_data_ptr()) : nullptr;
    const Tensor source = from.is_cpu() && !pinned ? hostView(from).clone() : hostView(from);
    currentQueue().launch([source, target = hostView(to), pinned] { target.copy_(source); });
    if (onHost.is_cpu() && (!nonBlocking || (to.is_cpu() && !pinned))) {
        currentQueue().synchronize();
    }
    return to;
}

/// The CPU's kernel takes no generator, and would draw from the CPU's.
std::tuple<Tensor, Tensor> dropout(const Tensor& input, double probability, std::optional<bool> /*training*/) {
    const Tensor mask = at::empty_like(input, at::kBool).bernoulli_(1 - probability);
    return {(input * mask).mul_(probability < 1 ? 1 / (1 - probability) : 0), mask};
}

void recordTensorStream(Tensor& tensor, at::Stream stream) {
    recordStream(tensor.storage().data_ptr(), stream);
}

/// This lets Module.to() keep its Parameter objects, and so its tied weights.
bool canShareData(const Tensor& /*tensor*/, const Tensor& /*other*/) {
    return true;
}

} // namespace

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) { // NOLINT: PyTorch's macro
    library.fallback(torch::CppFunction::makeFromBoxedFunction<&launchOperator>());
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) { // NOLINT: PyTorch's macro
    library.impl("empty.memory_format", empty);
    library.impl("empty_strided", emptyStrided);
    library.impl("resize_", resizeInPlace);
    library.impl("_copy_from", copy);
    library.impl("native_dropout", dropout);
    library.impl("record_stream", recordTensorStream);
    library.impl("_has_compatible_shallow_copy_type", canShareData);
    // For an unknown device, these have a default that refuses, or that doesn't match the CPU's backward pass.
    for (const char* name : {"convolution", "convolution_backward", "native_layer_norm", "native_group_norm"}) {
        library.impl(name, torch::CppFunction::makeFromBoxedFunction<&launchOperator>());
    }
    // The default calls the out= form, whose CPU kernel enlarges its output for a while.
    for (const char* name : {"mse_loss", "smooth_l1_loss"}) {
        library.impl(name, torch::CppFunction::makeFromBoxedFunction<&launchOperator>());
    }
}

TORCH_LIBRARY_IMPL(aten, AutogradPrivateUse1, library) { // NOLINT: PyTorch's macro
    library.impl("_has_compatible_shallow_copy_type", canShareData);
}

// PyTorch 2.8 has no autograd fallback for this device, and collectives have no gradient anyway.
TORCH_LIBRARY_IMPL(c10d, AutogradPrivateUse1, library) { // NOLINT: PyTorch's macro
    for (const char* name :
         {"allreduce_", "broadcast_", "allgather_", "_allgather_base_", "barrier", "send", "recv_"}) {
        library.impl(name, torch::CppFunction::makeFallthrough());
    }
}

} // namespace fake_gpu
