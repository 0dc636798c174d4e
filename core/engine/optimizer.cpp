#include "core/engine/optimizer.h"

namespace paceline {
namespace {

Tensor isNotFinite(const Tensor& magnitude) {
    return magnitude.lt(std::numeric_limits<float>::infinity()).logical_not_();
}

/// Autograd counts a tensor's changes in place, so this grows when an optimiser changes any parameter.
int64_t sumOfVersions(const std::vector<Parameter>& parameters) {
    int64_t sum = 0;
    for (const Parameter& parameter : parameters) {
        sum += parameter.tensor._version();
    }
    return sum;
}

} // namespace

Optimizer::Optimizer(const OptimizerSpec& spec, Workload& workload, const GradientBuckets& gradients)
    : spec_(spec), workload_(workload), gradients_(&gradients) {
    const at::TensorOptions options = gradients.flat().options().dtype(at::kFloat);
    skip_ = at::zeros({}, options);
    givenUp_ = spec_.scaleLoss ? at::zeros_like(skip_) : skip_;
    lossScale_ = at::ones({}, options);
    if (spec_.scaleLoss) {
        state_["loss_scale"] = lossScale_.fill_(65536);
        stepsSinceOverflow_ = state_["steps_since_overflow"] = at::zeros({}, options.dtype(at::kInt));
    }
    if (workload.hasOptimizer()) {
        return;
    }
    for (const Parameter& parameter : workload.parameters()) {
        weights_.push_back(flatView(parameter.tensor.detach()));
    }
    if (spec_.type != "sgd") {
        firstMoments_ = addState("exp_avg");
        secondMoments_ = addState("exp_avg_sq");
        largestMoments_ = spec_.amsgrad ? addState("max_exp_avg_sq") : std::vector<Tensor>();
        allSteps_ = state_["step"] = at::zeros({std::ssize(weights_)}, options);
        steps_ = allSteps_.unbind();
    } else if (spec_.momentum != 0) {
        firstMoments_ = addState("momentum_buffer");
    }
}

std::vector<Tensor> Optimizer::addState(const std::string& kind) {
    std::vector<Tensor> rows;
    for (const auto& [name, like] : workload_.parameters()) {
        rows.push_back(at::zeros({like.numel()}, like.options()));
        state_[c10::str(kind, "/", name)] = rows.back().as_strided(like.sizes(), like.strides());
    }
    return rows;
}

Tensor Optimizer::step(const Order& order) {
    Tensor norm =
        (order.squares.defined() ? order.squares.sqrt() : squaredNorm(gradients_->flat()).sqrt_()).to(at::kFloat);
    if (spec_.scaleLoss) {
        if (order.loss.defined()) {
            givenUp_.masked_fill_(isNotFinite(order.loss.abs()), 1);
        }
        skip_.copy_(givenUp_).masked_fill_(isNotFinite(norm), 1);
    } else {
        // Zero times a loss that isn't finite is NaN.
        givenUp_.masked_fill_(isNotFinite(order.loss.defined() ? norm.add(order.loss, 0) : norm), 1);
    }
    Tensor divisor = order.weight.defined() ? lossScale_ * order.weight : lossScale_;
    norm.div_(divisor);
    if (spec_.maxGradNorm) {
        divisor = (norm + 1e-6).div_(*spec_.maxGradNorm).clamp_min_(1).mul_(divisor);
    }
    const bool divides =
        divisor.is_cpu() ? divisor.item<float>() != 1 : spec_.scaleLoss || spec_.maxGradNorm || order.weight.defined();
    (this->*(workload_.hasOptimizer() ? &Optimizer::stepWorkload : &Optimizer::stepFused))(
        order, divides ? std::optional(divisor) : std::nullopt);
    if (spec_.scaleLoss) {
        // torch.amp.GradScaler's defaults.
        at::_amp_update_scale_(lossScale_, stepsSinceOverflow_, skip_ - givenUp_, 2.0, 0.5, 2000);
    }
    return norm;
}

void Optimizer::stepFused(const Order& order, const std::optional<Tensor>& divisor) {
    const std::vector<size_t>& used = gradients_->used();
    const auto ofUsed = [&](const std::vector<Tensor>& all) {
        std::vector<Tensor> some(all.empty() ? 0 : used.size());
        std::transform(used.begin(), used.begin() + std::ssize(some), some.begin(),
                       [&](size_t index) { return all[index]; });
        return some;
    };
    if (used.empty()) {
        return;
    }
    const std::vector<Tensor> weights = ofUsed(weights_);
    const std::vector<Tensor> rows = ofUsed(gradients_->rows());
    if (spec_.type == "sgd") {
        at::_fused_sgd_(weights, rows, ofUsed(firstMoments_), spec_.weightDecay, spec_.momentum, order.scheduled,
                        spec_.dampening, spec_.nesterov, false, order.first && !firstMoments_.empty(), divisor, skip_);
        return;
    }
    const std::vector<Tensor> steps = ofUsed(steps_);
    for (const Tensor& count : used.size() == steps_.size() ? std::vector{allSteps_} : steps) {
        count.add_(1).sub_(skip_);
    }
    if (spec_.type == "adam") {
        at::_fused_adam_(weights, rows, ofUsed(firstMoments_), ofUsed(secondMoments_), ofUsed(largestMoments_), steps,
                         order.scheduled, spec_.beta1, spec_.beta2, spec_.weightDecay, spec_.eps, spec_.amsgrad, false,
                         divisor, skip_);
    } else {
        at::_fused_adamw_(weights, rows, ofUsed(firstMoments_), ofUsed(secondMoments_), ofUsed(largestMoments_), steps,
                          order.scheduled, spec_.beta1, spec_.beta2, spec_.weightDecay, spec_.eps, spec_.amsgrad, false,
                          divisor, skip_);
    }
}

/// It waits for a GPU, since torch.optim can't be told on the device to leave the weights alone.
void Optimizer::stepWorkload(const Order& order, const std::optional<Tensor>& divisor) {
    if (skip_.item<float>() != 0) {
        return;
    }
    if (divisor) {
        gradients_->flat().div_(*divisor);
    }
    const std::vector<Parameter>& parameters = workload_.parameters();
    for (const size_t index : gradients_->used()) {
        parameters[index].tensor.mutable_grad() = gradients_->views()[index].to(parameters[index].tensor.scalar_type());
    }
    const int64_t versions = sumOfVersions(parameters);
    try {
        workload_.stepOptimizer(order.step, order.scheduled);
    } catch (const Failure&) {
        isHalfDone_ = sumOfVersions(parameters) != versions;
        throw;
    }
    std::ranges::for_each(parameters, [](const Parameter& parameter) { parameter.tensor.mutable_grad().reset(); });
}

} // namespace paceline
