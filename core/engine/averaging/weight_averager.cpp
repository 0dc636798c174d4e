#include "core/engine/averaging/weight_averager.h"

#include "core/engine/common/device.h"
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

/// With a plain number as its factor, at::mul_out() would allocate a temporary of the result's size.
void multiplyInto(Tensor product, const Tensor& values, double factor) {
    at::mul_out(product, values, at::scalar_tensor(factor, at::kDouble));
}

} // namespace

WeightAverager::WeightAverager(Replica& replica, const AveragingSpec& spec, const Group& group)
    : replica_(replica), workload_(replica.workload()), tracked_(replica.tracked()), spec_(spec), group_(group),
      averagedIndices_(tracked_.indices()), average_(at::empty({tracked_.valueCount()}, tracked_.reductionOptions())),
      localChange_(spec.policyTraits().averagesInBackground ? at::empty_like(average_) : Tensor()),
      meanChange_(localChange_.defined() ? at::empty_like(average_) : Tensor()),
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

void WeightAverager::copyWeightsIntoPart(const Tensor& part, int64_t offset) const {
    std::vector<Tensor> targets;
    std::vector<Tensor> sources;
    int64_t start = -offset; // Where the parameter begins, counted from the start of `part`.
    for (const size_t index : averagedIndices_) {
        const Parameter& parameter = tracked_.all()[index];
        const int64_t first = std::max<int64_t>(0, start);
        const int64_t count = std::min(part.numel(), start + parameter.valueCount()) - first;
        if (count > 0) {
            const Tensor weights =
                parameter.hasOriginalLayout() ? flatView(parameter.tensor.detach()) : tracked_.flatCopy(index);
            targets.push_back(part.narrow(0, first, count));
            sources.push_back(weights.narrow(0, first - start, count));
        }
        start += parameter.valueCount();
    }
    at::_foreach_copy_(targets, sources);
}

void WeightAverager::borrowGradientMemory() {
    if (!localChange_.defined()) {
        meanChange_ = replica_.gradients().flat().narrow(0, 0, average_.numel());
    }
}

void WeightAverager::returnGradientMemory() {
    if (!localChange_.defined()) {
        meanChange_.reset();
    }
}

Compressor WeightAverager::makeCompressor() const {
    return {group_.size() > 1 ? spec_.compression : Compression::None, average_};
}

void WeightAverager::resetAverageToModel() {
    bufferAverage_ = readBuffers();
    copyWeightsInto(average_);
}

void WeightAverager::snapshot(double share) {
    borrowGradientMemory();
    const Tensor& change = localChange_.defined() ? localChange_ : meanChange_;
    copyWeightsInto(change);
    squaredChange_ = squaredNorm(change.sub_(average_));
    multiplyInto(meanChange_, change, share);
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
    group_.wait(pending);
    allReduceUnfrozen();

    if (localChange_.defined()) {
        localChange_.sub_(meanChange_);
    }
    const auto [squaredAverage, squaredDistance] = measureNewAverage();
    squaredAverage.clamp_min_(std::numeric_limits<float>::min());
    const Tensor drift = at::stack({squaredDistance / squaredAverage, squaredChange_}).sqrt_();
    // An average that has overflowed would give a divergence of 0. Infinity times 0 makes that NaN instead.
    drift[0].add_(squaredAverage * 0);
    const std::vector<double> values = toDoubles(drift);
    return {.divergence = values[0], .changeNorm = values[1]};
}

/// It works slice by slice, since a whole temporary copy would take 4 bytes for each parameter.
std::pair<Tensor, Tensor> WeightAverager::measureNewAverage() const {
    constexpr int64_t sliceValues = 1 << 20;
    const Tensor squaredAverage = at::zeros({}, average_.options());
    const Tensor squaredDistance = localChange_.defined() ? squaredNorm(localChange_) : at::zeros_like(squaredAverage);
    const Tensor scratch = at::empty({std::min(sliceValues, average_.numel())}, average_.options());
    for (int64_t offset = 0; offset < average_.numel(); offset += sliceValues) {
        const Tensor average = average_.slice(0, offset, offset + sliceValues);
        const Tensor meanChange = meanChange_.slice(0, offset, offset + sliceValues);
        Tensor values = scratch.narrow(0, 0, average.numel());
        squaredAverage.add_(squaredNorm(at::add_out(values, average, meanChange)));
        if (!localChange_.defined()) {
            copyWeightsIntoPart(values, offset);
            squaredDistance.add_(squaredNorm(values.sub_(average).sub_(meanChange)));
        }
    }
    return {squaredAverage, squaredDistance};
}

void WeightAverager::adoptAverage() {
    includeUnfrozen();
    stepOuterOptimizer();
    average_.add_(meanChange_);
    returnGradientMemory();
    at::_foreach_copy_(modelWeights(), parameterViews(average_));
    adoptBufferAverage();
}

void WeightAverager::applyDelayedCorrection(double strength) {
    includeUnfrozen();
    // The correction reuses the memory of `localChange_`, which holds the own snapshot minus the snapshots' mean.
    const Tensor& correction = localChange_;
    correction.mul_(-strength);
    if (momentum_.defined()) {
        correction.sub_(meanChange_);
        stepOuterOptimizer();
        correction.add_(meanChange_);
    }
    average_.add_(meanChange_);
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
    meanChange_.reset();
    if (localChange_.defined()) {
        meanChange_ = at::empty_like(average_);
    } else {
        replica_.regroup(Group());
    }
    bufferMeanChange_.reset();
    unfrozenChanges_.clear();
    unfrozenMeanChanges_.clear();
    compressor_ = {}; // This frees the old residual before the new one is allocated.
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
    borrowGradientMemory();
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
    returnGradientMemory();
    bufferAverage_ = buffers;
    restoreLastAverage();
}

// The outer optimiser.

void WeightAverager::stepOuterOptimizer() {
    if (!momentum_.defined()) {
        return;
    }
    // This is torch.optim.SGD with the gradient -meanChange_. DiLoCo sets nesterov=True, and SlowMo doesn't.
    momentum_.mul_(spec_.outerMomentum).sub_(meanChange_);
    const auto stepRange = [this](int64_t start, int64_t end) {
        const Tensor step = meanChange_.slice(0, start, end);
        const Tensor momentum = momentum_.slice(0, start, end);
        if (spec_.outer == OuterOptimizer::DiLoCo) {
            step.sub_(momentum, /*alpha=*/spec_.outerMomentum).mul_(spec_.outerLr);
        } else {
            multiplyInto(step, momentum, -spec_.outerLr);
        }
    };

    // Momentum must not keep moving a parameter that all replicas have frozen. Its last change is only averaged.
    int64_t rangeStart = 0;
    int64_t offset = 0;
    for (const size_t index : averagedIndices_) {
        const int64_t count = tracked_.all()[index].valueCount();
        const bool isFrozenEverywhere = parameterFlags_[tracked_.all().size() + index] == 0;
        if (isFrozenEverywhere) {
            stepRange(rangeStart, offset);
            momentum_.narrow(0, offset, count).zero_();
            rangeStart = offset + count;
        }
        offset += count;
    }
    stepRange(rangeStart, offset);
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
        recordOnCurrentStream(meanChange); // Under async, the background's stream has made it.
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
    if (localChange_.defined()) {
        localChange_ = widen(localChange_, allIndices, distancesFromMean);
    }
    if (meanChange_.defined()) {
        meanChange_ = widen(meanChange_, allIndices, unfrozenMeanChanges_);
    }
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
