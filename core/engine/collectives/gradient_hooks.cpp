#include "core/engine/collectives/gradient_hooks.h"

#include "core/engine/common/python_calls.h"

namespace paceline {
namespace {

namespace autograd = torch::autograd;

/// Reports that autograd has added to the gradient of one parameter.
class EngineHook : public autograd::PostAccumulateGradHook {
public:
    EngineHook(const std::function<void(size_t)>& onGradient, size_t index) : onGradient_(onGradient), index_(index) {}
    void operator()(const Tensor& /*parameter*/) override { onGradient_(index_); }

private:
    const std::function<void(size_t)>& onGradient_;
    size_t index_;
};

} // namespace

bool hasGradientHooks(const Parameter& parameter) {
    const Tensor& tensor = parameter.tensor;
    if (autograd::impl::get_autograd_meta(tensor) == nullptr) {
        return false;
    }
    return !autograd::impl::hooks(tensor).empty() || autograd::impl::post_acc_grad_hooks(tensor) != nullptr;
}

ScopedHookSwap::ScopedHookSwap(const std::vector<Parameter>& parameters, std::function<void(size_t)> onGradient)
    : parameters_(parameters), onGradient_(std::move(onGradient)) {
    // Python's garbage collector reads a tensor's hooks, on whichever thread it runs, so moving them needs the GIL. A
    // model without hooks never takes it.
    std::optional<py::gil_scoped_acquire> gil;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const Tensor& tensor = parameters[index].tensor;
        if (!tensor.requires_grad()) {
            continue;
        }
        if (!gil && hasGradientHooks(parameters[index])) {
            gil.emplace();
        }
        auto engineHook = std::make_unique<EngineHook>(onGradient_, index);
        suspended_.push_back({
            .parameter = index,
            .tensorHooks = std::exchange(autograd::impl::hooks(tensor), {}),
            .postAccumulateHook = std::exchange(autograd::impl::post_acc_grad_hooks(tensor), std::move(engineHook)),
        });
    }
}

ScopedHookSwap::~ScopedHookSwap() {
    std::optional<PyGILState_STATE> gil;
    for (auto& [index, tensorHooks, postAccumulateHook] : suspended_) {
        const Tensor& tensor = parameters_[index].tensor;
        const bool hasHooks = !tensorHooks.empty() || postAccumulateHook;
        if (hasHooks && !gil) {
            gil = PyGILState_Ensure();
        }
        // A hook that the workload registered during the backward pass is kept.
        std::ranges::move(tensorHooks, std::back_inserter(autograd::impl::hooks(tensor)));
        auto& installed = autograd::impl::post_acc_grad_hooks(tensor);
        if (dynamic_cast<EngineHook*>(installed.get()) != nullptr) {
            installed = std::move(postAccumulateHook);
        }
    }
    if (gil) {
        PyGILState_Release(*gil);
    }
}

} // namespace paceline
