#include "core/engine/step/optimizer.h"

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

Optimizer::Optimizer(const OptimizerSpec& spec, Workload& workload, const TrackedParameters& tracked,
                     const GradientBuckets& gradients)
    : spec_(spec), workload_(workload), tracked_(tracked), gradients_(&gradients), weights_(tracked.all().size()),
      firstMoments_(weights_), secondMoments_(weights_), largestMoments_(weights_), steps_(weights_) {
    const at::TensorOptions options = gradients.flat().options().dtype(at::kFloat);
    skip_ = at::zeros({}, options);
    givenUp_ = spec_.scaleLoss ? at::zeros_like(skip_) : skip_;
    lossScale_ = at::ones({}, options);
    if (spec_.scaleLoss) {
        state_["loss_scale"] = lossScale_.fill_(65536);
        stepsSinceOverflow_ = state_["steps_since_overflow"] = at::zeros({}, options.dtype(at::kInt));
    }
    followTracked();
}

void Optimizer::followTracked() {
    const std::vector<size_t>& indices = tracked_.indices();
    if (workload_.hasOptimizer() || std::exchange(followed_, indices.size()) == indices.size()) {
        return;
    }
    if (spec_.type == "sgd") {
        for (const size_t index : spec_.momentum != 0 ? indices : std::vector<size_t>()) {
            addMoment("momentum_buffer", firstMoments_, index);
        }
        return;
    }
    allSteps_ = state_["step"] = at::zeros({std::ssize(indices)}, skip_.options());
    int64_t place = 0;
    for (const size_t index : indices) {
        addMoment("exp_avg", firstMoments_, index);
        addMoment("exp_avg_sq", secondMoments_, index);
        if (spec_.amsgrad) {
            addMoment("max_exp_avg_sq", largestMoments_, index);
        }
        if (const Tensor before = std::exchange(steps_[index], allSteps_[place++]); before.defined()) {
            steps_[index].copy_(before);
        }
    }
}

void Optimizer::addMoment(const char* kind, std::vector<Tensor>& rows, size_t index) {
    if (rows[index].defined()) {
        return;
    }
    const Parameter& parameter = tracked_.all()[index];
    rows[index] = at::zeros({parameter.valueCount()}, tracked_.sumOptions());
    state_[c10::str(kind, "/", parameter.name)] = parameter.shaped(rows[index]);
}

Tensor Optimizer::rowInPlace(size_t index) {
    const Parameter& parameter = tracked_.all()[index];
    Tensor& row = weights_[index];
    if (!parameter.hasFirstLayout() || parameter.tensor.dtype() != tracked_.sumOptions().dtype()) {
        row.reset();
    } else if (!row.defined() || row.const_data_ptr() != parameter.tensor.const_data_ptr()) {
        row = flatView(parameter.tensor.detach());
    }
    return row;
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
    if (allSteps_.defined() && used.size() == followed_) {
        allSteps_.add_(1).sub_(skip_);
    } else if (allSteps_.defined()) {
        std::ranges::for_each(used, [this](size_t index) { steps_[index].add_(1).sub_(skip_); });
    }
    std::vector<size_t> inPlace;
    std::vector<Tensor> rows;
    for (const size_t index : used) {
        if (Tensor row = rowInPlace(index); row.defined()) {
            inPlace.push_back(index);
            rows.push_back(std::move(row));
            continue;
        }
        const Parameter& parameter = tracked_.all()[index];
        const Tensor copy = tracked_.copyAsRow(index);
        runKernel({index}, {copy}, order, divisor);
        parameter.tensor.detach().copy_(parameter.shaped(copy));
    }
    if (!inPlace.empty()) {
        runKernel(inPlace, rows, order, divisor);
    }
}

void Optimizer::runKernel(const std::vector<size_t>& indices, const std::vector<Tensor>& weights, const Order& order,
                          const std::optional<Tensor>& divisor) const {
    const auto chosen = [&](const std::vector<Tensor>& all) {
        std::vector<Tensor> some;
        for (const size_t index : indices) {
            if (all[index].defined()) {
                some.push_back(all[index]);
            }
        }
        return some;
    };
    const std::vector<Tensor> rows = chosen(gradients_->rows());
    const std::vector<Tensor> first = chosen(firstMoments_);
    if (spec_.type == "sgd") {
        at::_fused_sgd_(weights, rows, first, spec_.weightDecay, spec_.momentum, order.scheduled, spec_.dampening,
                        spec_.nesterov, false, order.first && !first.empty(), divisor, skip_);
    } else if (spec_.type == "adam") {
        at::_fused_adam_(weights, rows, first, chosen(secondMoments_), chosen(largestMoments_), chosen(steps_),
                         order.scheduled, spec_.beta1, spec_.beta2, spec_.weightDecay, spec_.eps, spec_.amsgrad, false,
                         divisor, skip_);
    } else {
        at::_fused_adamw_(weights, rows, first, chosen(secondMoments_), chosen(largestMoments_), chosen(steps_),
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
        const Tensor& tensor = parameters[index].tensor;
        const Tensor& gradient = gradients_->views()[index];
        // torch.optim's fused kernels want a gradient in its parameter's layout.
        tensor.mutable_grad() = parameters[index].hasFirstLayout() ? gradient.to(tensor.scalar_type())
                                                                   : at::empty_like(tensor).copy_(gradient);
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
