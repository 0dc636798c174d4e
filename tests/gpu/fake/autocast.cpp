// Autocast for the fake GPU, with PyTorch's own lists of what CUDA runs in which precision.

#include "tests/gpu/fake/fallback.h"
#include "tests/gpu/fake/streams.h"

#include <ATen/autocast_mode.h>
#include <torch/library.h>

#include <span>

namespace fake_gpu {
namespace {

enum class Cast : uint8_t { ToLower, ToFloat, ToWidest };

template <Cast Kind>
void castAndCall(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
    const c10::impl::ExcludeDispatchKeyGuard noAutocast(c10::DispatchKey::AutocastPrivateUse1);
    const std::span arguments = std::span(*stack).last(op.schema().arguments().size());
    at::ScalarType type = Kind == Cast::ToFloat ? at::kFloat : at::autocast::get_autocast_dtype(deviceType);
    for (const c10::IValue& argument : arguments) {
        if (Kind == Cast::ToWidest && argument.isTensor()) {
            type = at::autocast::prioritize(type, argument.toTensor(), deviceType);
        }
    }
    for (c10::IValue& argument : arguments) {
        argument = mapTensors(
            argument, [type](const at::Tensor& tensor) { return at::autocast::cached_cast(type, tensor, deviceType); });
    }
    op.callBoxed(stack);
}

template <Cast Kind>
void addCasts(torch::Library& library, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        library.impl(name, torch::CppFunction::makeFromBoxedFunction<&castAndCall<Kind>>());
    }
}

} // namespace

TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, library) { // NOLINT: PyTorch's macro
    library.fallback(torch::CppFunction::makeFallthrough());
}

#define OPERATOR_NAME(name, ...) #name __VA_OPT__("." #__VA_ARGS__),

TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, library) { // NOLINT: PyTorch's macro
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): an overload's name is joined from two literals
    addCasts<Cast::ToLower>(library, {AT_FORALL_LOWER_PRECISION_FP(OPERATOR_NAME)});
    addCasts<Cast::ToFloat>(library, {AT_FORALL_FP32(OPERATOR_NAME) AT_FORALL_FP32_SET_OPT_DTYPE(OPERATOR_NAME)});
    addCasts<Cast::ToWidest>(library, {AT_FORALL_PROMOTE(OPERATOR_NAME)});
    // NOLINTEND(bugprone-suspicious-missing-comma)
}

} // namespace fake_gpu
