#include "core/engine/step/optimizer.h"

#include "core/engine/common/tensor_helpers.h"

namespace paceline {
namespace {

// The defaults of torch.amp.GradScaler.
constexpr int initialLossScale = 65536;
constexpr double lossScaleGrowthFactor = 2.0;
constexpr double lossScaleBackoffFactor = 0.5;
constexpr int64_t lossScaleGrowthInterval = 2000;

/// torch.nn.utils.clip_grad_norm_() adds this to the norm.
constexpr double clippingEpsilon = 1e-6;

/// Returns a Boolean on the device that is true for infinity and NaN. `magnitude` must not be negative.
Tensor isNotFinite(const Tensor& magnitude) {
    return magnitude.lt(std::numeric_limits<float>::infinity()).logical_not_();
}

/// Autograd counts each tensor's in-place changes, so this sum grows when an optimiser changes any parameter.
int64_t sumOfVersions(const std::vector<Parameter>& parameters) {
    int64_t sum = 0;
    for (const Parameter& parameter : parameters) {
        sum += parameter.tensor._version();
    }
    return sum;
}

/// Returns the tensors at `indices`. State that the optimiser doesn't have is undefined, and gives an empty list.
std::vector<Tensor> definedTensorsAt(const std::vector<Tensor>& tensors, const std::vector<size_t>& indices) {
    std::vector<Tensor> selected;
    for (const size_t index : indices) {
        if (tensors[index].defined()) {
            selected.push_back(tensors[index]);
        }
    }
    return selected;
}

/// By how much a gradient must be divided so that its norm is at most `maxNorm`.
Tensor clippingDivisor(const Tensor& norm, double maxNorm) {
    return (norm + clippingEpsilon).div_(maxNorm).clamp_min_(1);
}

/// A division by 1 can be left out. A GPU's divisor can't be read without waiting, so there `mayDifferFromOne` decides.
std::optional<Tensor> divisorUnlessOne(const Tensor& divisor, bool mayDifferFromOne) {
    const bool needsDivision = divisor.is_cpu() ? divisor.item<float>() != 1 : mayDifferFromOne;
    return needsDivision ? std::optional(divisor) : std::nullopt;
}

} // namespace

Optimizer::Optimizer(const OptimizerSpec& spec, Workload& workload, const TrackedParameters& tracked,
                     const GradientBuckets& gradients)
    : spec_(spec), workload_(workload), tracked_(tracked), gradients_(&gradients), flatWeights_(tracked.all().size()),
      firstMoments_(tracked.all().size()), secondMoments_(tracked.all().size()),
      maxSecondMoments_(tracked.all().size()), stepCounts_(tracked.all().size()) {
    const at::TensorOptions options = gradients.flat().options().dtype(at::kFloat);
    skipStep_ = at::zeros({}, options);
    halted_ = spec_.scaleLoss ? at::zeros_like(skipStep_) : skipStep_;
    lossScale_ = at::ones({}, options);
    if (spec_.scaleLoss) {
        lossScale_.fill_(initialLossScale);
        stepsSinceOverflow_ = at::zeros({}, options.dtype(at::kInt));
        state_["loss_scale"] = lossScale_;
        state_["steps_since_overflow"] = stepsSinceOverflow_;
    }
    growToTracked();
}

void Optimizer::growToTracked() {
    const std::vector<size_t>& indices = tracked_.indices();
    if (workload_.hasOptimizer() || parametersWithState_ == indices.size()) {
        return;
    }
    parametersWithState_ = indices.size();
    if (spec_.type != OptimizerKind::Sgd) {
        growAdamState();
    } else if (spec_.momentum != 0) {
        for (const size_t index : indices) {
            addMoment("momentum_buffer", firstMoments_, index);
        }
    }
}

void Optimizer::growAdamState() {
    const std::vector<size_t>& indices = tracked_.indices();
    // The step counts share one vector, so that one kernel can advance them all.
    allStepCounts_ = at::zeros({std::ssize(indices)}, skipStep_.options());
    state_["step"] = allStepCounts_;
    for (size_t position = 0; position < indices.size(); ++position) {
        const size_t index = indices[position];
        addMoment("exp_avg", firstMoments_, index);
        addMoment("exp_avg_sq", secondMoments_, index);
        if (spec_.amsgrad) {
            addMoment("max_exp_avg_sq", maxSecondMoments_, index);
        }
        const Tensor oldCount = stepCounts_[index];
        stepCounts_[index] = allStepCounts_[static_cast<int64_t>(position)];
        if (oldCount.defined()) {
            stepCounts_[index].copy_(oldCount);
        }
    }
}

/// Gives a parameter a moment of zeros, unless it has that moment already.
void Optimizer::addMoment(const char* stateName, std::vector<Tensor>& moments, size_t index) {
    if (moments[index].defined()) {
        return;
    }
    const Parameter& parameter = tracked_.all()[index];
    moments[index] = at::zeros({parameter.valueCount()}, tracked_.reductionOptions());
    state_[c10::str(stateName, "/", parameter.name)] = parameter.viewInOriginalLayout(moments[index]);
}

Tensor Optimizer::step(const StepInputs& inputs) {
    const Tensor scaledNorm =
        inputs.wholeSquaredNorm.defined() ? inputs.wholeSquaredNorm.sqrt() : squaredNorm(gradients_->flat()).sqrt_();
    Tensor norm = scaledNorm.to(at::kFloat);
    decideWhetherToSkip(norm, inputs.sharedLoss);

    // The gradient still carries the loss scale and the step's weight. The optimiser's kernel removes both, and clips,
    // in a single division.
    Tensor divisor = inputs.gradientDivisor.defined() ? lossScale_ * inputs.gradientDivisor : lossScale_;
    norm.div_(divisor); // It is now the norm of the true gradient.
    if (spec_.maxGradNorm) {
        divisor = clippingDivisor(norm, *spec_.maxGradNorm).mul_(divisor);
    }
    const bool mayDifferFromOne = spec_.scaleLoss || spec_.maxGradNorm || inputs.gradientDivisor.defined();
    const std::optional<Tensor> neededDivisor = divisorUnlessOne(divisor, mayDifferFromOne);

    if (workload_.hasOptimizer()) {
        stepWorkloadOptimizer(inputs, neededDivisor);
    } else {
        stepFused(inputs, neededDivisor);
    }
    if (spec_.scaleLoss) {
        // A step that is skipped because the optimiser has halted is no overflow.
        const Tensor overflowed = skipStep_ - halted_;
        at::_amp_update_scale_(lossScale_, stepsSinceOverflow_, overflowed, lossScaleGrowthFactor,
                               lossScaleBackoffFactor, lossScaleGrowthInterval);
    }
    return norm;
}

/// Sets halted_ and skipStep_ on the device. `loss` may be undefined.
void Optimizer::decideWhetherToSkip(const Tensor& gradientNorm, const Tensor& loss) {
    if (spec_.scaleLoss) {
        if (loss.defined()) {
            halted_.masked_fill_(isNotFinite(loss.abs()), 1);
        }
        skipStep_.copy_(halted_).masked_fill_(isNotFinite(gradientNorm), 1);
    } else {
        // One test covers both: adding 0 times the loss gives NaN if the loss isn't finite, and otherwise the norm.
        const Tensor tested = loss.defined() ? gradientNorm.add(loss, /*alpha=*/0) : gradientNorm;
        halted_.masked_fill_(isNotFinite(tested), 1);
    }
}

/// Returns a flat view of the parameter's own memory. The result is undefined if the fused kernels can't work there,
/// because the parameter has another layout or type than its gradient.
Tensor Optimizer::flatWeightsInPlace(size_t index) {
    const Parameter& parameter = tracked_.all()[index];
    Tensor& cached = flatWeights_[index];
    if (!parameter.hasOriginalLayout() || parameter.tensor.dtype() != tracked_.reductionOptions().dtype()) {
        cached.reset();
    } else if (!cached.defined() || cached.const_data_ptr() != parameter.tensor.const_data_ptr()) {
        cached = flatView(parameter.tensor.detach());
    }
    return cached;
}

/// Advances the step count of each used parameter, unless the step is skipped.
void Optimizer::countAdamSteps() {
    const std::vector<size_t>& used = gradients_->used();
    if (used.size() == parametersWithState_) {
        allStepCounts_.add_(1).sub_(skipStep_);
        return;
    }
    for (const size_t index : used) {
        stepCounts_[index].add_(1).sub_(skipStep_);
    }
}

void Optimizer::stepFused(const StepInputs& inputs, const std::optional<Tensor>& divisor) {
    if (allStepCounts_.defined()) {
        countAdamSteps();
    }
    // One kernel call updates all parameters that allow it in place. Each of the others goes through a copy.
    std::vector<size_t> inPlaceIndices;
    std::vector<Tensor> inPlaceWeights;
    for (const size_t index : gradients_->used()) {
        if (Tensor weights = flatWeightsInPlace(index); weights.defined()) {
            inPlaceIndices.push_back(index);
            inPlaceWeights.push_back(std::move(weights));
            continue;
        }
        const Parameter& parameter = tracked_.all()[index];
        const Tensor copy = tracked_.flatCopy(index);
        runFusedKernel({index}, {copy}, inputs, divisor);
        parameter.tensor.detach().copy_(parameter.viewInOriginalLayout(copy));
    }
    if (!inPlaceIndices.empty()) {
        runFusedKernel(inPlaceIndices, inPlaceWeights, inputs, divisor);
    }
}

void Optimizer::runFusedKernel(const std::vector<size_t>& indices, const std::vector<Tensor>& weights,
                               const StepInputs& inputs, const std::optional<Tensor>& divisor) const {
    const std::vector<Tensor> gradients = definedTensorsAt(gradients_->rows(), indices);
    const std::vector<Tensor> firstMoments = definedTensorsAt(firstMoments_, indices);
    const double learningRate = inputs.scheduleValue;
    if (spec_.type == OptimizerKind::Sgd) {
        const bool startsMomentum = inputs.isFirstStep && !firstMoments.empty();
        at::_fused_sgd_(weights, gradients, firstMoments, spec_.weightDecay, spec_.momentum, learningRate,
                        spec_.dampening, spec_.nesterov, /*maximize=*/false, startsMomentum, divisor, skipStep_);
        return;
    }
    const std::vector<Tensor> secondMoments = definedTensorsAt(secondMoments_, indices);
    const std::vector<Tensor> maxSecondMoments = definedTensorsAt(maxSecondMoments_, indices);
    const std::vector<Tensor> stepCounts = definedTensorsAt(stepCounts_, indices);
    if (spec_.type == OptimizerKind::Adam) {
        at::_fused_adam_(weights, gradients, firstMoments, secondMoments, maxSecondMoments, stepCounts, learningRate,
                         spec_.beta1, spec_.beta2, spec_.weightDecay, spec_.eps, spec_.amsgrad, /*maximize=*/false,
                         divisor, skipStep_);
    } else {
        at::_fused_adamw_(weights, gradients, firstMoments, secondMoments, maxSecondMoments, stepCounts, learningRate,
                          spec_.beta1, spec_.beta2, spec_.weightDecay, spec_.eps, spec_.amsgrad, /*maximize=*/false,
                          divisor, skipStep_);
    }
}

/// Gives the parameters their gradients, and steps the workload's optimiser. This waits for a GPU, since torch.optim
/// can't be told on the device to leave the weights alone.
void Optimizer::stepWorkloadOptimizer(const StepInputs& inputs, const std::optional<Tensor>& divisor) {
    if (skipStep_.item<float>() != 0) {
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
        tensor.mutable_grad() = parameters[index].hasOriginalLayout() ? gradient.to(tensor.scalar_type())
                                                                      : at::empty_like(tensor).copy_(gradient);
    }
    const int64_t versionsBefore = sumOfVersions(parameters);
    try {
        workload_.stepOptimizer(inputs.step, inputs.scheduleValue);
    } catch (const Failure&) {
        isHalfDone_ = sumOfVersions(parameters) != versionsBefore;
        throw;
    }
    for (const Parameter& parameter : parameters) {
        parameter.tensor.mutable_grad().reset();
    }
}

} // namespace paceline
