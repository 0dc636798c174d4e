#pragma once

#include "core/engine/common/parameter.h"

namespace paceline {

/// Whether the workload has ever called register_hook() or register_post_accumulate_grad_hook() on it.
bool hasGradientHooks(const Parameter& parameter);

/// For the length of one backward pass, puts the engine's hook on every trainable parameter in place of the workload's.
///
/// In a plain loop, a hook sees the gradient of the whole batch. A rank's backward pass gives only a part of that. So
/// the workload's hooks wait until the parts have been summed, and Replica runs them then.
class HookExchange {
public:
    /// `onGradient` gets a parameter's index each time that autograd has added to its gradient.
    HookExchange(const std::vector<Parameter>& parameters, std::function<void(size_t)> onGradient);
    HookExchange(const HookExchange&) = delete;
    HookExchange& operator=(const HookExchange&) = delete;
    ~HookExchange();

private:
    struct SetAside {
        size_t index = 0;
        std::vector<std::unique_ptr<torch::autograd::FunctionPreHook>> tensorHooks;
        std::unique_ptr<torch::autograd::PostAccumulateGradHook> postAccumulateHook;
    };

    const std::vector<Parameter>& parameters_;
    std::function<void(size_t)> onGradient_;
    std::vector<SetAside> setAside_;
};

} // namespace paceline
