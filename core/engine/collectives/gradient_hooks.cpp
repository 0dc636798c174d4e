#include "core/engine/collectives/gradient_hooks.h"

#include "core/engine/common/python_calls.h"

namespace paceline {
namespace {

namespace autograd = torch::autograd;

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

HookExchange::HookExchange(const std::vector<Parameter>& parameters, std::function<void(size_t)> onGradient)
    : parameters_(parameters), onGradient_(std::move(onGradient)) {
    // Python's garbage collector reads a tensor's hooks, on whichever thread it runs.
    std::optional<py::gil_scoped_acquire> gil;
    for (size_t index = 0; index < parameters.size(); ++index) {
        const Tensor& tensor = parameters[index].tensor;
        if (!tensor.requires_grad()) {
            continue;
        }
        if (!gil && hasGradientHooks(parameters[index])) {
            gil.emplace();
        }
        auto own = std::make_unique<EngineHook>(onGradient_, index);
        setAside_.push_back({index, std::exchange(autograd::impl::hooks(tensor), {}),
                             std::exchange(autograd::impl::post_acc_grad_hooks(tensor), std::move(own))});
    }
}

HookExchange::~HookExchange() {
    std::optional<PyGILState_STATE> gil;
    for (auto& [index, tensorHooks, postAccumulateHook] : setAside_) {
        const Tensor& tensor = parameters_[index].tensor;
        if (!gil && (!tensorHooks.empty() || postAccumulateHook)) {
            gil = PyGILState_Ensure();
        }
        // A hook that was registered during the pass stays.
        std::ranges::move(tensorHooks, std::back_inserter(autograd::impl::hooks(tensor)));
        auto& present = autograd::impl::post_acc_grad_hooks(tensor);
        if (dynamic_cast<EngineHook*>(present.get()) != nullptr) {
            present = std::move(postAccumulateHook);
        }
    }
    if (gil) {
        PyGILState_Release(*gil);
    }
}

} // namespace paceline
