#pragma once

#include "core/engine/collectives/compressor.h"
#include "core/engine/collectives/gradient_sketch.h"
#include "core/engine/collectives/group.h"
#include "core/engine/common/parameter.h"

namespace paceline {

/// Sums gradients over the ranks while the backward pass is still running, as the reducer of DistributedDataParallel
/// does.
///
/// Gradients are moved into one flat buffer as autograd yields them. The buffer is cut into buckets, last layer first.
/// During a step's last backward pass, each bucket's all-reduce starts as soon as the bucket is complete, always in the
/// same order. If the group breaks, finishStep() throws GroupBroken and the buffer's content is undefined.
///
/// A Python workload (see Workload::runsUserCode()) may weight its samples, for example by tokens, leave parameters
/// unused, or nest backward passes. Its buffer ends with a trailer: the rank's weight in the step, its loss, and a flag
/// for each parameter that it used. The trailer travels in the last bucket, so it costs no further collective, unless
/// gradients are compressed.
///
/// A step is beginStep(), collectFrom() for each backward pass, startRemainingAllReduces() and finishStep(). Parameters
/// are identified by their indices in TrackedParameters::all().
class GradientBuckets {
public:
    /// Describes one backward pass of a step.
    struct BackwardPass {
        Tensor loss = {}; ///< The root of the autograd graph. It is needed only if `isLastOfStep` is set.
        /// The gradient that the pass starts with. If it is defined, any gradients that the parameters have before the
        /// pass are multiplied by it and added to the step's.
        Tensor seed = {};
        bool isLastOfStep = false; ///< If true, a bucket's all-reduce can start as soon as the pass has completed it.
        /// The batch's weight is zero, so its gradients count as zeros. They may be NaN, from a mean over nothing.
        bool hasZeroWeight = false;
        /// A Boolean on the GPU, defined if only the GPU knows whether the batch's weight is zero.
        Tensor hasWeightOnDevice = {};
    };

    /// `tracked` and `group` must outlive it.
    GradientBuckets(TrackedParameters& tracked, bool runsUserCode, const Group& group, Compression compression);
    GradientBuckets(const GradientBuckets&) = delete;
    GradientBuckets& operator=(const GradientBuckets&) = delete;
    ~GradientBuckets() = default;

    /// With `measuresDivergence`, a sketch of this rank's gradient is kept for measureDivergence().
    void beginStep(bool measuresDivergence);
    /// Whether restartStep() is possible after an exception from a forward or a backward pass.
    [[nodiscard]] bool canRestartStep() const { return !isStartingAllReduce_; }
    /// Forgets the step's gradients, so that its batch can be run again. A bucket that has been sent was complete, so
    /// the second run's gradients for it are dropped.
    void restartStep();
    /// Calls `runBackward`, and adds the gradients that it yields to the step's.
    void collectFrom(const BackwardPass& pass, const std::function<void()>& runBackward);
    /// Forgets this rank's gradient of a parameter. No all-reduce of the step may have started yet.
    void discard(size_t parameter) { hasGradient_[parameter] = false; }
    /// Starts the remaining all-reduces, with zeros where this rank has no gradient.
    /// `localWeight` and `localLoss` are this rank's parts of the step's, and matter only for a Python workload.
    void startRemainingAllReduces(const Tensor& localWeight, const Tensor& localLoss);
    /// Waits for all all-reduces. Afterwards, every parameter for which any rank had a gradient is tracked.
    void finishStep();
    /// Forgets the all-reduces that are under way, because their group has broken.
    void dropPending() { pending_.clear(); }
    /// Makes room for parameters that have become tracked. Their gradients are zero, and all others are kept.
    void growToTracked();

    /// The gradients of all tracked parameters as one vector. After finishStep() it has the sum over the ranks.
    [[nodiscard]] const Tensor& flat() const { return flat_; }
    /// Each parameter's one-dimensional part of flat(), in the memory layout that the parameter was built with. The
    /// entry of an untracked parameter is undefined.
    [[nodiscard]] const std::vector<Tensor>& rows() const { return rows_; }
    /// The memory of rows(), viewed in the parameters' shapes.
    [[nodiscard]] const std::vector<Tensor>& views() const { return views_; }
    [[nodiscard]] size_t bucketCount() const { return buckets_.size(); }
    /// The residual of gradient compression, for a checkpoint.
    [[nodiscard]] NamedTensors state() const { return compressor_.state("gradient_residual"); }

    // The functions below describe the step that finishStep() has completed.

    /// The step's weight summed over all ranks, which is never 0. It is undefined for a built-in model.
    [[nodiscard]] Tensor totalWeight() const;
    /// The step's weighted loss summed over all ranks. It is undefined for a built-in model.
    [[nodiscard]] const Tensor& totalLoss() const { return lossSlot_; }
    /// The number that flat() must still be divided by to give the mean gradient. It is undefined if there is none.
    [[nodiscard]] Tensor divisor() const { return isCompressed() ? Tensor() : totalWeight(); }
    /// The parameters for which any rank had a gradient, in ascending order.
    [[nodiscard]] const std::vector<size_t>& used() const { return used_; }
    /// Corrects used() for a tracked parameter that gains or loses its gradient after the all-reduce.
    void setUsed(size_t parameter, bool isUsed);
    /// A parameter that was frozen while this rank trained the step, although another rank had a gradient for it.
    [[nodiscard]] const std::optional<size_t>& frozenOnThisRankOnly() const { return frozenOnThisRankOnly_; }
    /// The squared norm of this rank's gradient before the all-reduce. It is undefined for a rank alone.
    [[nodiscard]] const Tensor& localSquaredNorm() const { return localSquaredNorm_; }
    /// Returns |local - average| / |average| of the gradients, for a rank that had `share` of the step's weight. It
    /// uses up the sketch that beginStep() was asked to keep, and returns 0 without one.
    [[nodiscard]] Tensor measureDivergence(const Tensor& share);

private:
    /// A contiguous range of the flat buffer that is all-reduced at once.
    struct Bucket {
        std::vector<size_t> parameters = {};
        int64_t offset = 0;
        Tensor values = {};
        size_t missingGradients = 0; ///< How many the step's last backward pass may still yield.
    };
    /// Gradients that are yet to be copied into their rows. On a GPU, one kernel copies many of them.
    struct DeferredCopies {
        std::vector<Tensor> rows;
        std::vector<Tensor> gradients;
        int64_t valueCount = 0;
    };
    static constexpr size_t noBucket = std::numeric_limits<size_t>::max();

    [[nodiscard]] bool isCompressed() const { return compression_ != Compression::None; }
    void allocateBuckets();
    [[nodiscard]] bool canOverlap(const BackwardPass& pass) const;
    void collectExistingGradients(const Tensor& seed);
    void onGradientReady(size_t parameter);
    void accumulate(size_t parameter, Tensor gradient);
    void flushDeferredCopies();
    void reduceNextBucket();
    void fillTrailer(const Tensor& localWeight, const Tensor& localLoss);
    void findUsedParameters();
    void reduceUntrackedGradients();

    TrackedParameters& tracked_;
    const std::vector<Parameter>& parameters_;
    const Group& group_;
    bool runsUserCode_;
    Compression compression_; ///< Always None for a rank alone.

    // The buffer and its layout.
    Tensor storage_; ///< flat_ followed by trailer_.
    Tensor flat_;
    Tensor trailer_;  ///< Empty for a built-in model.
    Tensor lossSlot_; ///< The loss within trailer_.
    Compressor compressor_;
    GradientSketch sketcher_;
    /// Until the step ends, an untracked parameter that has a gradient has a row here that is no part of flat_.
    std::vector<Tensor> rows_;
    std::vector<Tensor> views_;
    std::vector<Bucket> buckets_;
    std::vector<size_t> bucketOf_; ///< By parameter. It is noBucket for an untracked one.
    size_t parametersInBuckets_ = 0;

    // The current step.
    std::vector<bool> hasGradient_;    ///< By parameter: whether this rank has a gradient for it.
    bool hasRunBackward_ = false;      ///< It stays false on a rank without samples.
    size_t startedBuckets_ = 0;        ///< The number of buckets whose all-reduce has started.
    size_t bucketsBeforeRestart_ = 0;  ///< The number that had started when restartStep() was last called.
    bool isStartingAllReduce_ = false; ///< It stays true if that throws.
    Group::Pending pending_;
    Tensor localSketch_; ///< It is defined only in a step that measures the divergence.
    Tensor localSquaredNorm_;
    std::vector<size_t> used_;
    std::optional<size_t> frozenOnThisRankOnly_;

    // The current backward pass.
    bool isOverlapping_ = false; ///< Whether all-reduces start during the pass.
    bool hasZeroWeight_ = false;
    Tensor hasWeightOnDevice_;
    std::vector<bool> seenInPass_; ///< By parameter.
    DeferredCopies deferredCopies_;

    /// Whether a backward pass may yield two gradients for one parameter, in which case no bucket is known to be
    /// complete before the pass ends. That is assumed of a Python workload until a step has shown otherwise.
    bool mayRepeatGradients_;
    bool hasSeenRepeatedGradient_ = false;
    /// A Failure from within a backward pass, where it would be taken for the workload's. finishStep() throws it.
    std::exception_ptr deferredError_;
};

} // namespace paceline
