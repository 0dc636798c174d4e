#include "core/engine/collectives/gradient_buckets.h"

#include "core/engine/collectives/gradient_hooks.h"
#include "core/engine/common/tensor_helpers.h"

#include <unordered_set>

namespace paceline {
namespace {

// Bucket sizes count fp32 values. A small first bucket of 1 MiB gets the network busy early, and large later ones of
// 25 MiB keep the number of collectives low.
constexpr int64_t firstBucketValues = (1 << 20) / 4;
constexpr int64_t laterBucketValues = (25 << 20) / 4;
// A remainder under 128 KiB isn't worth a collective of its own, and joins the bucket before it.
constexpr int64_t smallestBucketValues = (128 << 10) / 4;

// The layout of the trailer. Its flags are one value for each parameter: 1 if it was used, and 0 if not.
constexpr int64_t trailerWeightIndex = 0;
constexpr int64_t trailerLossIndex = 1;
constexpr int64_t trailerFlagsOffset = 2;

/// Whether the autograd graph below `loss` has reentrant activation checkpointing. That runs backward passes of its
/// own, each of which may reach the same parameter.
bool nestsBackwardPasses(const Tensor& loss) {
    std::vector<const torch::autograd::Node*> unvisited = {loss.grad_fn().get()};
    std::unordered_set<const torch::autograd::Node*> visited = {nullptr};
    while (!unvisited.empty()) {
        const torch::autograd::Node* node = unvisited.back();
        unvisited.pop_back();
        const bool isNew = visited.insert(node).second;
        if (!isNew) {
            continue;
        }
        if (node->name().find("Checkpoint") != std::string::npos) {
            return true;
        }
        for (const torch::autograd::Edge& edge : node->next_edges()) {
            unvisited.push_back(edge.function.get());
        }
    }
    return false;
}

} // namespace

GradientBuckets::GradientBuckets(TrackedParameters& tracked, bool runsUserCode, const Group& group,
                                 Compression compression)
    : tracked_(tracked), parameters_(tracked.all()), group_(group), runsUserCode_(runsUserCode),
      compression_(group.size() > 1 ? compression : Compression::None), rows_(parameters_.size()),
      views_(parameters_.size()), bucketOf_(parameters_.size(), noBucket), hasGradient_(parameters_.size()),
      mayRepeatGradients_(runsUserCode) {
    allocateBuckets();
}

/// Allocates a zeroed buffer for the tracked parameters, and cuts it into buckets.
void GradientBuckets::allocateBuckets() {
    const std::vector<size_t>& indices = tracked_.indices();
    const int64_t totalValues = tracked_.valueCount();
    const int64_t trailerValues = runsUserCode_ ? trailerFlagsOffset + std::ssize(parameters_) : 0;
    storage_ = at::zeros({totalValues + trailerValues}, tracked_.reductionOptions());
    flat_ = storage_.narrow(0, 0, totalValues);
    trailer_ = storage_.slice(0, totalValues);
    lossSlot_ = runsUserCode_ ? trailer_[trailerLossIndex] : Tensor();
    compressor_ = Compressor(compression_, flat_);
    sketcher_ = GradientSketch(flat_);
    buckets_.clear();
    parametersInBuckets_ = indices.size();

    Bucket bucket;
    int64_t offset = 0;
    // The last layer comes first, because the backward pass yields its gradients first.
    for (auto next = indices.rbegin(); next != indices.rend(); ++next) {
        const size_t index = *next;
        const Parameter& parameter = parameters_[index];
        rows_[index] = flat_.narrow(0, offset, parameter.valueCount());
        views_[index] = parameter.viewInOriginalLayout(rows_[index]);
        bucketOf_[index] = buckets_.size();
        bucket.parameters.push_back(index);
        offset += parameter.valueCount();

        const int64_t targetValues = buckets_.empty() ? firstBucketValues : laterBucketValues;
        const bool isFull = offset - bucket.offset >= targetValues && totalValues - offset >= smallestBucketValues;
        if (isFull || index == indices.front()) {
            bucket.values = flat_.slice(0, bucket.offset, offset);
            buckets_.push_back(std::move(bucket));
            bucket = Bucket{.offset = offset};
        }
    }
}

void GradientBuckets::growToTracked() {
    if (parametersInBuckets_ == tracked_.indices().size()) {
        return;
    }
    const std::vector<Tensor> oldRows = rows_;
    const Tensor oldTrailer = trailer_;
    allocateBuckets();
    trailer_.copy_(oldTrailer);
    for (const size_t index : tracked_.indices()) {
        if (oldRows[index].defined()) {
            rows_[index].copy_(oldRows[index]);
        }
    }
    localSketch_.reset();
}

void GradientBuckets::beginStep(bool measuresDivergence) {
    localSketch_ = measuresDivergence && group_.size() > 1 ? sketcher_.zeros() : Tensor();
    localSquaredNorm_.reset();
    startedBuckets_ = 0;
    hasRunBackward_ = false;
    restartStep();
}

void GradientBuckets::restartStep() {
    bucketsBeforeRestart_ = startedBuckets_;
    deferredCopies_ = {};
    for (size_t index = 0; index < parameters_.size(); ++index) {
        if (bucketOf_[index] >= bucketsBeforeRestart_) {
            hasGradient_[index] = false;
        }
        // As zero_grad() would, this drops gradients that evaluate() or an interrupted step has left behind.
        if (const Tensor& tensor = parameters_[index].tensor; tensor.grad().defined()) {
            tensor.mutable_grad().reset();
        }
        if (bucketOf_[index] == noBucket) {
            rows_[index].reset();
            views_[index].reset();
        }
    }
}

/// Whether buckets can be all-reduced while `pass` is running.
bool GradientBuckets::canOverlap(const BackwardPass& pass) const {
    if (!pass.isLastOfStep || group_.size() == 1 || mayRepeatGradients_) {
        return false;
    }
    if (!runsUserCode_) {
        return true;
    }
    // The last bucket waits for the trailer. Compressed buckets all wait for the total weight.
    return buckets_.size() > 1 && !isCompressed() && !nestsBackwardPasses(pass.loss);
}

void GradientBuckets::collectFrom(const BackwardPass& pass, const std::function<void()>& runBackward) {
    hasRunBackward_ = true;
    hasZeroWeight_ = pass.hasZeroWeight;
    hasWeightOnDevice_ = pass.hasWeightOnDevice;
    deferredCopies_ = {};
    seenInPass_.assign(parameters_.size(), false);
    isOverlapping_ = canOverlap(pass);
    for (const Parameter& parameter : parameters_) {
        parameter.checkShapeTypeAndDevice();
    }
    if (pass.seed.defined()) {
        collectExistingGradients(pass.seed);
    }
    const auto isTrainable = [this](size_t index) { return parameters_[index].tensor.requires_grad(); };
    for (Bucket& bucket : buckets_) {
        bucket.missingGradients = static_cast<size_t>(std::ranges::count_if(bucket.parameters, isTrainable));
    }
    const ScopedHookSwap hooks(parameters_, [this](size_t index) {
        try {
            onGradientReady(index);
        } catch (const Failure&) {
            deferredError_ = std::current_exception();
        }
    });
    runBackward();
    flushDeferredCopies();
}

/// A workload's loss() may run a backward pass of its own. A single-process loop would add those gradients to the
/// step's, so the engine does too.
void GradientBuckets::collectExistingGradients(const Tensor& seed) {
    for (size_t index = 0; index < parameters_.size(); ++index) {
        const Parameter& parameter = parameters_[index];
        if (!parameter.tensor.grad().defined()) {
            continue;
        }
        if (hasGradientHooks(parameter)) {
            throw Failure(message("hook_runs_twice", "loss() leaves a gradient on %1, whose hook would then change it "
                                                     "twice. Return the sum of your losses, and call no backward().")
                              .arg(parameter.name));
        }
        const Tensor gradient = std::exchange(parameter.tensor.mutable_grad(), Tensor());
        if (bucketOf_[index] >= bucketsBeforeRestart_) {
            accumulate(index, gradient.detach().to_dense() * seed);
        }
    }
}

/// Autograd calls this during the backward pass. It moves the parameter's gradient into the buffer, and starts the
/// all-reduces that have become possible.
void GradientBuckets::onGradientReady(size_t parameter) {
    const Tensor gradient = std::exchange(parameters_[parameter].tensor.mutable_grad(), Tensor());
    if (!gradient.defined() || bucketOf_[parameter] < bucketsBeforeRestart_) {
        return;
    }
    if (bucketOf_[parameter] < startedBuckets_) {
        throw Failure(message("gradient_late", "%1 got a second gradient after its first had been sent. Reach shared "
                                               "parameters the same way in every step, or checkpoint activations with "
                                               "use_reentrant=False.")
                          .arg(parameters_[parameter].name));
    }
    accumulate(parameter, gradient.is_sparse() ? gradient.to_dense() : gradient);
    if (seenInPass_[parameter]) {
        hasSeenRepeatedGradient_ = true;
        return;
    }
    seenInPass_[parameter] = true;
    if (!isOverlapping_ || bucketOf_[parameter] == noBucket) {
        return;
    }
    --buckets_[bucketOf_[parameter]].missingGradients;
    // A Python workload's last bucket carries the trailer, which is known only after the pass.
    const size_t earlyBuckets = runsUserCode_ ? buckets_.size() - 1 : buckets_.size();
    while (startedBuckets_ < earlyBuckets && buckets_[startedBuckets_].missingGradients == 0) {
        reduceNextBucket();
    }
}

/// Adds a gradient to the parameter's row. The first gradient of a step overwrites the row, which saves zeroing it.
void GradientBuckets::accumulate(size_t parameter, Tensor gradient) {
    if (!rows_[parameter].defined()) {
        rows_[parameter] = at::empty({parameters_[parameter].valueCount()}, flat_.options());
        views_[parameter] = parameters_[parameter].viewInOriginalLayout(rows_[parameter]);
    }
    const Tensor& view = views_[parameter];
    if (hasZeroWeight_) {
        gradient = at::zeros_like(view);
    }
    const bool hasSameLayout = gradient.scalar_type() == view.scalar_type() && gradient.strides() == view.strides();
    if (hasGradient_[parameter]) {
        flushDeferredCopies();
        view.add_(hasWeightOnDevice_.defined() ? at::where(hasWeightOnDevice_, gradient, 0) : gradient);
    } else if (hasWeightOnDevice_.defined()) {
        view.copy_(at::where(hasWeightOnDevice_, gradient, 0));
    } else if (view.is_cpu() || !hasSameLayout) {
        view.copy_(gradient);
    } else {
        deferredCopies_.rows.push_back(rows_[parameter]);
        deferredCopies_.gradients.push_back(flatView(gradient));
        deferredCopies_.valueCount += gradient.numel();
    }
    hasGradient_[parameter] = true;
    // Gradients that wait for their copy take up memory, so no more than a bucket's worth may wait.
    if (deferredCopies_.valueCount >= laterBucketValues) {
        flushDeferredCopies();
    }
}

void GradientBuckets::flushDeferredCopies() {
    const DeferredCopies copies = std::exchange(deferredCopies_, {});
    if (!copies.rows.empty()) {
        at::_foreach_copy_(copies.rows, copies.gradients);
    }
}

/// Starts the all-reduce of the first bucket that hasn't had one in this step.
void GradientBuckets::reduceNextBucket() {
    const Bucket& bucket = buckets_[startedBuckets_];
    ++startedBuckets_;
    for (const size_t parameter : bucket.parameters) {
        if (!hasGradient_[parameter]) {
            rows_[parameter].zero_();
        }
    }
    if (group_.size() == 1) {
        return;
    }
    isStartingAllReduce_ = true;
    flushDeferredCopies();
    // The all-reduce overwrites the bucket. Taking the norm first shows which rank's gradient wasn't finite.
    const Tensor squares = squaredNorm(bucket.values);
    if (localSquaredNorm_.defined()) {
        localSquaredNorm_ = localSquaredNorm_ + squares;
    } else {
        localSquaredNorm_ = squares;
    }
    if (localSketch_.defined()) {
        sketcher_.add(localSketch_, bucket.values, bucket.offset);
    }
    const bool carriesTrailer = runsUserCode_ && !isCompressed() && startedBuckets_ == buckets_.size();
    const Tensor values = carriesTrailer ? storage_.slice(0, bucket.offset) : bucket.values;
    group_.startAllReduce(compressor_.compress(values, bucket.offset), values, pending_);
    isStartingAllReduce_ = false;
}

void GradientBuckets::startRemainingAllReduces(const Tensor& localWeight, const Tensor& localLoss) {
    if (deferredError_) {
        std::rethrow_exception(deferredError_);
    }
    // Only a step with gradients shows whether the workload repeats them.
    if (std::ranges::count(hasGradient_, true) > 0 || hasSeenRepeatedGradient_) {
        mayRepeatGradients_ = hasSeenRepeatedGradient_;
    }
    if (runsUserCode_) {
        fillTrailer(localWeight, localLoss);
    }
    if (runsUserCode_ && isCompressed()) {
        // The gradient could overflow 16 bits before its division by the total weight, so the trailer goes first.
        group_.startAllReduce(trailer_, trailer_, pending_);
        group_.wait(pending_);
        flat_.div_(totalWeight());
    }
    while (startedBuckets_ < buckets_.size()) {
        reduceNextBucket();
    }
}

void GradientBuckets::finishStep() {
    group_.wait(pending_);
    findUsedParameters();
    reduceUntrackedGradients();
}

void GradientBuckets::fillTrailer(const Tensor& localWeight, const Tensor& localLoss) {
    if (std::ranges::count(hasGradient_, false) == 0) {
        trailer_.fill_(1);
    } else {
        const std::vector<float> flags(hasGradient_.begin(), hasGradient_.end());
        trailer_.slice(0, trailerFlagsOffset).copy_(at::tensor(flags));
    }
    trailer_[trailerWeightIndex].copy_(localWeight);
    lossSlot_.copy_(localLoss);
}

void GradientBuckets::findUsedParameters() {
    // Reading the summed flags waits for the device. Only a rank that has left a parameter unused needs them, to learn
    // whether all ranks did.
    const bool needsFlags = runsUserCode_ && group_.size() > 1 && std::ranges::count(hasGradient_, false) > 0;
    const std::vector<double> ranksUsing =
        needsFlags ? toDoubles(trailer_.slice(0, trailerFlagsOffset)) : std::vector<double>();
    used_.clear();
    frozenOnThisRankOnly_.reset();
    for (size_t index = 0; index < parameters_.size(); ++index) {
        const bool isUsedByAnyRank = needsFlags && ranksUsing[index] > 0;
        const bool isUsed = !runsUserCode_ || hasGradient_[index] || isUsedByAnyRank;
        if (!isUsed) {
            continue;
        }
        used_.push_back(index);
        if (hasRunBackward_ && !hasGradient_[index] && !parameters_[index].tensor.requires_grad()) {
            frozenOnThisRankOnly_ = index;
        }
    }
}

/// In the step in which a parameter is unfrozen, no bucket has room for its gradient yet. That gradient gets an
/// all-reduce of its own, and the parameter is tracked from then on.
void GradientBuckets::reduceUntrackedGradients() {
    for (const size_t index : used_) {
        if (bucketOf_[index] != noBucket) {
            continue;
        }
        if (!hasGradient_[index]) {
            rows_[index] = at::zeros({parameters_[index].valueCount()}, flat_.options());
        }
        if (group_.size() > 1) {
            localSquaredNorm_ = localSquaredNorm_ + squaredNorm(rows_[index]);
            rows_[index] = group_.allReduce(isCompressed() ? rows_[index] / totalWeight() : rows_[index]);
        }
    }
    tracked_.add(used_);
    growToTracked();
}

void GradientBuckets::setUsed(size_t parameter, bool isUsed) {
    std::erase(used_, parameter);
    if (isUsed) {
        used_.insert(std::ranges::upper_bound(used_, parameter), parameter);
    }
}

Tensor GradientBuckets::totalWeight() const {
    constexpr double smallestWeight = 1e-30;
    return runsUserCode_ ? trailer_[trailerWeightIndex].to(at::kFloat).clamp_min(smallestWeight) : Tensor();
}

Tensor GradientBuckets::measureDivergence(const Tensor& share) {
    const Tensor local = std::exchange(localSketch_, Tensor());
    if (!local.defined()) {
        return at::zeros({}, flat_.options());
    }
    const Tensor averageSquares = squaredNorm(flat_).clamp_min_(std::numeric_limits<float>::min());
    const Tensor average = sketcher_.zeros();
    sketcher_.add(average, flat_, /*offset=*/0);
    // The local gradient was scaled by the rank's share. A rank without samples has no gradient to compare.
    const Tensor divergence = squaredNorm(local.div_(share).sub_(average)).div_(averageSquares).sqrt_();
    if (share.is_cpu()) { // Copying it to a GPU would wait for the device.
        return share.item<double>() > 0 ? divergence : divergence.zero_();
    }
    return at::where(share > 0, divergence, 0);
}

} // namespace paceline
