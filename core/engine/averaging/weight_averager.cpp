#include "core/engine/averaging/weight_averager.h"

#include "core/engine/common/tensor_helpers.h"

namespace paceline {
namespace {

/// Scales `values` in place. A rank without a share may hold infinities, which a product would turn into NaN.
void scaleByShare(const Tensor& values, double share) {
    if (share > 0) {
        values.mul_(share);
    } else {
        values.zero_();
    }
}

} // namespace

WeightAverager::WeightAverager(Replica& replica, const AveragingSpec& spec, const Group& group)
    : replica_(replica), workload_(replica.workload()), tracked_(replica.tracked()), spec_(spec), group_(group),
      averagedIndices_(tracked_.indices()), average_(at::empty({tracked_.valueCount()}, tracked_.reductionOptions())),
      localChange_(at::empty_like(average_)), meanChange_(at::empty_like(average_)),
      momentum_(spec.outer == OuterOptimizer::None ? Tensor() : at::zeros_like(average_)),
      compressor_(makeCompressor()) {
    tracked_.keepFrozenValues();
    copyWeightsInto(average_);
    rebuildMomentumViews();
}

std::vector<Tensor> WeightAverager::modelWeights() const {
    std::vector<Tensor> weights;
    for (const size_t index : averagedIndices_) {
        const Parameter& parameter = tracked_.all()[index];
        parameter.checkShapeTypeAndDevice();
        weights.push_back(parameter.tensor.detach());
    }
    return weights;
}

std::vector<Tensor> WeightAverager::parameterViews(const Tensor& flat) const {
    std::vector<Tensor> views;
    int64_t offset = 0;
    for (const size_t index : averagedIndices_) {
        const Parameter& parameter = tracked_.all()[index];
        views.push_back(parameter.viewInOriginalLayout(flat.narrow(0, offset, parameter.valueCount())));
        offset += parameter.valueCount();
    }
    return views;
}

Compressor WeightAverager::makeCompressor() const {
    return {group_.size() > 1 ? spec_.compression : Compression::None, average_};
}

void WeightAverager::resetAverageToModel() {
    bufferAverage_ = readBuffers();
    copyWeightsInto(average_);
}

void WeightAverager::snapshot(double share) {
    copyWeightsInto(localChange_);
    localChange_.sub_(average_);
    at::mul_out(meanChange_, localChange_, share);
    share_ = share;

    const std::vector<Parameter>& parameters = tracked_.all();
    parameterFlags_.assign(2 * parameters.size(), 0);
    for (const auto& [index, frozenValues] : tracked_.frozenValues()) {
        unfrozenChanges_[index] = tracked_.flatCopy(index).sub_(frozenValues);
        parameterFlags_[index] = 1;
    }
    for (size_t index = 0; index < parameters.size(); ++index) {
        parameterFlags_[parameters.size() + index] = parameters[index].tensor.requires_grad() ? 1 : 0;
    }

    if (bufferAverage_.defined()) {
        // An unchanged value sends exactly 0. So constants stay exact, and so do masks that hold infinities.
        const Tensor values = readBuffers();
        bufferMeanChange_ = at::where(values == bufferAverage_, 0, (values - bufferAverage_).mul_(share));
        sentBuffers_ = values;
    }
}

WeightAverager::Drift WeightAverager::allReduce() {
    Group::Pending pending;
    group_.startAllReduce(compressor_.compress(meanChange_), meanChange_, pending);
    // Buffers are small, so they are never compressed.
    if (bufferMeanChange_.defined()) {
        group_.startAllReduce(bufferMeanChange_, bufferMeanChange_, pending);
    }
    const Tensor squaredChange = squaredNorm(localChange_);
    group_.wait(pending);
    allReduceUnfrozen();

    const Tensor squaredAverage = squaredNorm(average_ + meanChange_).clamp_min_(std::numeric_limits<float>::min());
    localChange_.sub_(meanChange_);
    const Tensor squaredDivergence = squaredNorm(localChange_).div_(squaredAverage);
    const Tensor drift = at::stack({squaredDivergence, squaredChange}).sqrt_();
    // An average that has overflowed would give a divergence of 0. Infinity times 0 makes that NaN instead.
    drift[0].add_(squaredAverage * 0);
    const std::vector<double> values = toDoubles(drift);
    return {.divergence = values[0], .changeNorm = values[1]};
}

void WeightAverager::adoptAverage() {
    includeUnfrozen();
    average_.add_(stepOuterOptimizer());
    at::_foreach_copy_(modelWeights(), parameterViews(average_));
    adoptBufferAverage();
}

void WeightAverager::applyDelayedCorrection(double strength) {
    includeUnfrozen();
    const Tensor outerStep = stepOuterOptimizer();
    average_.add_(outerStep);

    // The correction reuses the memory of `localChange_`, which holds the own snapshot minus the snapshots' mean.
    const Tensor& correction = localChange_;
    correction.mul_(-strength);
    if (momentum_.defined()) {
        correction.add_(outerStep).sub_(meanChange_);
    }
    at::_foreach_add_(modelWeights(), parameterViews(correction));

    if (bufferMeanChange_.defined()) {
        // A corrected variance could go negative, so buffers are replaced by their average. But where the average is
        // what this replica sent, the replica keeps what it has done since, such as lowering a temperature.
        constexpr double relativeTolerance = 1e-12;
        bufferAverage_.add_(bufferMeanChange_);
        const Tensor isAsSent = at::isclose(bufferAverage_, sentBuffers_, relativeTolerance, /*atol=*/0);
        writeBuffers(at::where(isAsSent, readBuffers(), bufferAverage_));
    }
}

void WeightAverager::regroup() {
    meanChange_ = at::empty_like(average_);
    bufferMeanChange_.reset();
    unfrozenChanges_.clear();
    unfrozenMeanChanges_.clear();
    compressor_ = makeCompressor();
}

void WeightAverager::restoreLastAverage() {
    at::_foreach_copy_(modelWeights(), parameterViews(average_));
    for (const auto& [index, frozenValues] : tracked_.frozenValues()) {
        const Parameter& parameter = tracked_.all()[index];
        parameter.tensor.detach().copy_(parameter.viewInOriginalLayout(frozenValues));
    }
    bufferMeanChange_ = bufferAverage_.defined() ? at::zeros_like(bufferAverage_) : Tensor();
    adoptBufferAverage();
}

void WeightAverager::averageWholeWeights(double share) {
    const Tensor buffers = readBuffers();
    const Tensor& weights = meanChange_; // No round is open, so this memory is free.
    Group::Pending pending;
    copyWeightsInto(weights);
    scaleByShare(weights, share);
    group_.startAllReduce(weights, weights, pending);
    if (buffers.defined()) {
        scaleByShare(buffers, share);
        group_.startAllReduce(buffers, buffers, pending);
    }
    group_.wait(pending);
    average_.copy_(weights);
    bufferAverage_ = buffers;
    restoreLastAverage();
}

// The outer optimiser.

Tensor WeightAverager::stepOuterOptimizer() {
    if (!momentum_.defined()) {
        return meanChange_;
    }
    // This is torch.optim.SGD with the gradient -meanChange_. DiLoCo sets nesterov=True, and SlowMo doesn't.
    momentum_.mul_(spec_.outerMomentum).sub_(meanChange_);
    Tensor step;
    if (spec_.outer == OuterOptimizer::DiLoCo) {
        step = meanChange_.sub(momentum_, /*alpha=*/spec_.outerMomentum).mul_(spec_.outerLr);
    } else {
        step = momentum_ * -spec_.outerLr;
    }

    // Momentum must not keep moving a parameter that all replicas have frozen. Its last change is only averaged.
    int64_t offset = 0;
    for (const size_t index : averagedIndices_) {
        const int64_t count = tracked_.all()[index].valueCount();
        const bool isFrozenEverywhere = parameterFlags_[tracked_.all().size() + index] == 0;
        if (isFrozenEverywhere) {
            step.narrow(0, offset, count).copy_(meanChange_.narrow(0, offset, count));
            momentum_.narrow(0, offset, count).zero_();
        }
        offset += count;
    }
    return step;
}

void WeightAverager::rebuildMomentumViews() {
    if (!momentum_.defined()) {
        return;
    }
    const std::vector<Tensor> views = parameterViews(momentum_);
    for (size_t i = 0; i < views.size(); ++i) {
        momentumByName_["outer_momentum/" + tracked_.all()[averagedIndices_[i]].name] = views[i];
    }
}

// Parameters that are unfrozen during training.

void WeightAverager::allReduceUnfrozen() {
    const std::vector<Parameter>& parameters = tracked_.all();
    const bool outerOptimizerNeedsFlags = momentum_.defined() && workload_.runsUserCode();
    if (averagedIndices_.size() == parameters.size() && !outerOptimizerNeedsFlags) {
        return;
    }
    parameterFlags_ = toDoubles(group_.allReduce(at::tensor(parameterFlags_, at::kDouble).to(meanChange_.device())));
    const std::vector<double> unfrozenCounts(parameterFlags_.begin(), parameterFlags_.begin() + std::ssize(parameters));
    for (const size_t index : indicesOfPositive(unfrozenCounts)) {
        const auto change = unfrozenChanges_.find(index);
        const Tensor weightedChange = change == unfrozenChanges_.end()
                                          ? at::zeros({parameters[index].valueCount()}, meanChange_.options())
                                          : change->second * share_;
        unfrozenMeanChanges_[index] = group_.allReduce(weightedChange);
    }
}

void WeightAverager::includeUnfrozen() {
    std::vector<size_t> indices;
    indices.reserve(unfrozenMeanChanges_.size());
    for (const auto& [index, meanChange] : unfrozenMeanChanges_) {
        indices.push_back(index);
    }
    includeParameters(std::move(indices));
}

void WeightAverager::includeParameters(std::vector<size_t> indices) {
    std::erase_if(indices, [this](size_t index) { return std::ranges::binary_search(averagedIndices_, index); });
    if (indices.empty()) {
        return;
    }
    replica_.track(indices);
    std::vector<size_t> allIndices;
    std::ranges::merge(averagedIndices_, indices, std::back_inserter(allIndices));

    std::map<size_t, Tensor> distancesFromMean;
    for (const auto& [index, meanChange] : unfrozenMeanChanges_) {
        distancesFromMean[index] =
            unfrozenChanges_.contains(index) ? unfrozenChanges_[index] - meanChange : -meanChange;
    }
    average_ = widen(average_, allIndices, tracked_.frozenValues());
    localChange_ = widen(localChange_, allIndices, distancesFromMean);
    meanChange_ = widen(meanChange_, allIndices, unfrozenMeanChanges_);
    if (momentum_.defined()) {
        momentum_ = widen(momentum_, allIndices, {});
    }
    compressor_ = makeCompressor();
    averagedIndices_ = std::move(allIndices);
    rebuildMomentumViews();

    for (const size_t index : indices) {
        tracked_.frozenValues().erase(index);
    }
    unfrozenChanges_.clear();
    unfrozenMeanChanges_.clear();
}

Tensor WeightAverager::widen(const Tensor& flat, const std::vector<size_t>& indices,
                             const std::map<size_t, Tensor>& newValues) const {
    std::vector<Tensor> segments;
    int64_t offset = 0;
    for (const size_t index : indices) {
        const int64_t count = tracked_.all()[index].valueCount();
        if (std::ranges::binary_search(averagedIndices_, index)) {
            segments.push_back(flat.narrow(0, offset, count));
            offset += count;
        } else if (newValues.contains(index)) {
            segments.push_back(newValues.at(index));
        } else {
            segments.push_back(at::zeros({count}, flat.options()));
        }
    }
    return at::cat(segments);
}

// Buffers.

std::vector<Tensor> WeightAverager::floatingBuffers() const {
    std::vector<Tensor> buffers;
    for (const auto& [name, buffer] : workload_.buffers()) {
        if (buffer.is_floating_point()) {
            buffers.push_back(buffer);
        }
    }
    return buffers;
}

Tensor WeightAverager::readBuffers() const {
    std::vector<Tensor> buffers = floatingBuffers();
    if (buffers.empty()) {
        return {};
    }
    for (Tensor& buffer : buffers) {
        buffer = buffer.flatten();
    }
    return at::cat(buffers).to(average_.device(), at::kDouble);
}

void WeightAverager::writeBuffers(const Tensor& flat) const {
    const std::vector<Tensor> buffers = floatingBuffers();
    std::vector<int64_t> sizes;
    sizes.reserve(buffers.size());
    for (const Tensor& buffer : buffers) {
        sizes.push_back(buffer.numel());
    }
    const std::vector<Tensor> segments = flat.split_with_sizes(sizes);
    for (size_t i = 0; i < buffers.size(); ++i) {
        buffers[i].copy_(segments[i].view(buffers[i].sizes()));
    }
}

void WeightAverager::adoptBufferAverage() {
    if (bufferMeanChange_.defined()) {
        bufferAverage_.add_(bufferMeanChange_);
        writeBuffers(bufferAverage_);
    }
}

} // namespace paceline
