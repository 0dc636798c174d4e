#include "core/engine/optimizer.h"

namespace paceline {

Optimizer::Optimizer(OptimizerSpec spec, const std::vector<Parameter>& parameters, const GradientBuckets& gradients)
    : spec_(std::move(spec)), gradients_(gradients) {
    const at::TensorOptions options = gradients.flat().options();
    for (const Parameter& parameter : parameters) {
        weights_.push_back(flatView(parameter.tensor.detach()));
    }
    if (spec_.type != "sgd") {
        firstMoments_ = addState(parameters, "exp_avg");
        secondMoments_ = addState(parameters, "exp_avg_sq");
        largestMoments_ = spec_.amsgrad ? addState(parameters, "max_exp_avg_sq") : std::vector<Tensor>();
        steps_ = state_["step"] = at::zeros({}, options);
    } else if (spec_.momentum != 0) {
        firstMoments_ = addState(parameters, "momentum_buffer");
    }
    skip_ = at::zeros({}, options);
    lossScale_ = at::ones({}, options);
    if (spec_.scaleLoss) {
        state_["loss_scale"] = lossScale_.fill_(65536);
        stepsSinceOverflow_ = state_["steps_since_overflow"] = at::zeros({}, options.dtype(at::kInt));
    }
}

std::vector<Tensor> Optimizer::addState(const std::vector<Parameter>& parameters, const std::string& kind) {
    std::vector<Tensor> rows;
    for (const Parameter& parameter : parameters) {
        const Tensor& like = parameter.tensor;
        rows.push_back(at::zeros({like.numel()}, like.options()));
        state_[kind + "/" + parameter.name] = rows.back().as_strided(like.sizes(), like.strides());
    }
    return rows;
}

Tensor Optimizer::step(double rate, bool first) {
    Tensor norm = squaredNorm(gradients_.flat()).sqrt_();
    const Tensor overflowed = norm.lt(std::numeric_limits<float>::infinity()).logical_not_();
    std::optional<Tensor> divisor;
    if (spec_.scaleLoss) {
        skip_.copy_(overflowed);
        norm.div_(lossScale_);
        divisor = lossScale_;
    } else {
        skip_.masked_fill_(overflowed, 1);
    }
    if (spec_.maxGradNorm) {
        divisor = (norm + 1e-6).div_(*spec_.maxGradNorm).clamp_min_(1).mul_(lossScale_);
    }
    if (spec_.type == "sgd") {
        at::_fused_sgd_(weights_, gradients_.rows(), firstMoments_, spec_.weightDecay, spec_.momentum, rate,
                        spec_.dampening, spec_.nesterov, false, first && !firstMoments_.empty(), divisor, skip_);
    } else {
        const std::vector<Tensor> steps(weights_.size(), steps_.add_(1).sub_(skip_));
        if (spec_.type == "adam") {
            at::_fused_adam_(weights_, gradients_.rows(), firstMoments_, secondMoments_, largestMoments_, steps, rate,
                             spec_.beta1, spec_.beta2, spec_.weightDecay, spec_.eps, spec_.amsgrad, false, divisor,
                             skip_);
        } else {
            at::_fused_adamw_(weights_, gradients_.rows(), firstMoments_, secondMoments_, largestMoments_, steps, rate,
                              spec_.beta1, spec_.beta2, spec_.weightDecay, spec_.eps, spec_.amsgrad, false, divisor,
                              skip_);
        }
    }
    if (spec_.scaleLoss) {
        // torch.amp.GradScaler's defaults.
        at::_amp_update_scale_(lossScale_, stepsSinceOverflow_, skip_, 2.0, 0.5, 2000);
    }
    return norm;
}

} // namespace paceline
