#pragma once

// Suspends the user's gradient hooks during a backward pass, so that they can run on the all-reduced gradient.

#include "core/engine/common/parameter.h"

namespace paceline {

/// Whether the workload has ever called register_hook() or register_post_accumulate_grad_hook() on the parameter.
bool hasGradientHooks(const Parameter& parameter);

/// For as long as it lives, which is one backward pass, replaces the workload's gradient hooks on every trainable
/// parameter with a hook of the engine's.
///
/// In a single-process training loop, a hook sees the gradient of the whole batch. One rank's backward pass gives only
/// a part of that gradient. So the workload's hooks are suspended during the pass, and Replica runs them after the
/// all-reduce.
class ScopedHookSwap {
public:
    /// `onGradient` is called with a parameter's index each time that autograd has added to the parameter's gradient.
    ScopedHookSwap(const std::vector<Parameter>& parameters, std::function<void(size_t)> onGradient);
    ScopedHookSwap(const ScopedHookSwap&) = delete;
    ScopedHookSwap& operator=(const ScopedHookSwap&) = delete;
    ~ScopedHookSwap();

private:
    /// The workload's hooks on one parameter.
    struct SuspendedHooks {
        size_t parameter = 0;
        std::vector<std::unique_ptr<torch::autograd::FunctionPreHook>> tensorHooks;
        std::unique_ptr<torch::autograd::PostAccumulateGradHook> postAccumulateHook;
    };

    const std::vector<Parameter>& parameters_;
    std::function<void(size_t)> onGradient_;
    std::vector<SuspendedHooks> suspended_;
};

} // namespace paceline
