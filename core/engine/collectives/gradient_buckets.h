#pragma once

#include "core/engine/collectives/compressor.h"
#include "core/engine/collectives/group.h"
#include "core/engine/common/parameter.h"

namespace paceline {

Tensor squaredNorm(const Tensor& row);

/// Collects gradients in one flat buffer as the backward pass yields them, and sums it over the ranks in buckets, in a
/// fixed order, while that pass still runs. Parameters go by their places in TrackedParameters::all().
class GradientBuckets {
public:
    /// How one backward pass counts.
    struct LayerOp {
        Tensor loss = {}; ///< Where the pass starts.
        /// What the pass starts with. If defined, gradients that the parameters already have are scaled by it, and
        /// added.
        Tensor seed = {};
        bool isLast = false;     ///< Of its step, so each bucket that it completes can leave.
        bool weightless = false; ///< Its gradients, which may be NaN, count as zeros.
        Tensor hasWeight = {};   ///< Defined where only the device knows whether it is weightless.
    };

    /// A `dynamic` workload's step may weight its samples, leave parameters unused, or nest backward passes.
    GradientBuckets(TrackedParameters& tracked, bool dynamic, const Group& group, const std::string& compression);
    GradientBuckets(const GradientBuckets&) = delete;
    GradientBuckets& operator=(const GradientBuckets&) = delete;
    ~GradientBuckets() = default;

    /// `keepOwn` keeps a copy of this rank's gradient for divergence().
    void beginStep(bool keepOwn);
    /// Runs a backward `pass`, and takes the gradients that it gives.
    void collectFrom(const LayerOp& piece, const std::function<void()>& pass);
    /// Forgets this rank's gradient of a parameter. No bucket may have left yet.
    void discard(size_t parameter) { filled_[parameter] = false; }
    /// Sends what hasn't left, with zeros where this rank has no gradient, and waits for the sums. A dynamic workload
    /// gives its `weight` in the step, and its part of the `loss`. Any parameter for which a rank had a gradient is
    /// tracked afterwards.
    void finishStep(const Tensor& weight, const Tensor& loss);
    /// Leaves the sums that are under way to a group that has broken.
    void dropPending() { pending_.clear(); }
    /// Makes room for parameters that have become tracked. Their gradients are zero, and the others' are kept.
    void followTracked();

    /// Over all ranks, and never 0. Undefined unless the workload is dynamic.
    [[nodiscard]] Tensor summedWeight() const;
    /// Over all ranks. Undefined unless the workload is dynamic.
    [[nodiscard]] const Tensor& summedLoss() const { return lossSlot_; }
    /// What flat() is still to be divided by, if anything.
    [[nodiscard]] Tensor divisor() const { return compressed_ ? Tensor() : summedWeight(); }
    /// The parameters for which any rank had a gradient, in ascending order.
    [[nodiscard]] const std::vector<size_t>& used() const { return used_; }
    /// For a tracked parameter that gets a gradient, or loses it, after the sum.
    void setUsed(size_t parameter, bool isUsed);
    /// A parameter that was frozen while this rank trained the step, although another rank had a gradient for it.
    [[nodiscard]] const std::optional<size_t>& frozenHereOnly() const { return frozenHereOnly_; }
    [[nodiscard]] const Tensor& flat() const { return flat_; }
    /// Each tracked parameter's part of flat(), in the parameter's first layout.
    [[nodiscard]] const std::vector<Tensor>& rows() const { return rows_; }
    /// The same in the parameters' shapes.
    [[nodiscard]] const std::vector<Tensor>& views() const { return views_; }
    [[nodiscard]] size_t count() const { return buckets_.size(); }
    /// What compression still owes.
    [[nodiscard]] NamedTensors state() const { return compressor_.state("gradient_residual"); }
    /// The squared norm of what this rank added, if there are other ranks.
    [[nodiscard]] const Tensor& ownSquares() const { return ownSquares_; }
    /// |own - average| / |average|, for a rank that had `share` of the step.
    [[nodiscard]] Tensor divergence(const Tensor& share);

private:
    struct Bucket {
        std::vector<size_t> parameters;
        int64_t offset = 0;
        Tensor values;
        size_t missing = 0; ///< The gradients that the step's last pass may still give.
    };
    /// On a GPU, one kernel copies many gradients.
    struct Waiting {
        std::vector<Tensor> rows;
        std::vector<Tensor> gradients;
        int64_t values = 0;
    };
    static constexpr size_t noBucket = std::numeric_limits<size_t>::max();

    void layOut();
    void takeEarlierGradients(const Tensor& seed);
    void collect(size_t parameter);
    void store(size_t parameter, Tensor gradient);
    void copyWaiting();
    void send(const Bucket& bucket);
    void findUsed();
    void sumNewlyUsed();

    TrackedParameters& tracked_;
    const std::vector<Parameter>& parameters_;
    const Group& group_;
    bool dynamic_;
    bool compressed_;
    std::string compression_;
    Tensor all_;
    Tensor flat_;
    /// After flat_ in all_, for a dynamic workload: the weight, the loss, and a 1 for each parameter that was used.
    Tensor tail_;
    Tensor lossSlot_;
    Compressor compressor_;
    Tensor own_;
    Tensor ownSquares_;
    /// Until the step ends, an untracked parameter that has a gradient has a row here that is no part of flat_.
    std::vector<Tensor> rows_;
    std::vector<Tensor> views_;
    std::vector<size_t> bucketOf_;
    size_t laidOut_ = 0; ///< The number of parameters in flat_.
    std::vector<bool> filled_;
    std::vector<Bucket> buckets_;
    size_t sent_ = 0;
    std::vector<bool> seenInPiece_;
    std::vector<size_t> used_;
    std::optional<size_t> frozenHereOnly_;
    bool hadPiece_ = false;
    bool overlapping_ = false;
    bool weightless_ = false;
    Tensor hasWeight_;
    Waiting waiting_;
    bool mayRepeat_; ///< Whether a backward pass may reach a parameter twice. Assumed until a step has shown otherwise.
    bool repeated_ = false;
    std::exception_ptr error_; ///< From within a backward pass, where it would be taken for the workload's.
    Group::Pending pending_;
};

} // namespace paceline
