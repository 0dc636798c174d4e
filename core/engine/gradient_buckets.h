#pragma once

#include "core/engine/compressor.h"
#include "core/engine/group.h"
#include "core/engine/workload.h"

namespace paceline {

/// A dense tensor's memory as one row, whatever its layout.
inline Tensor flatView(const Tensor& tensor) {
    return tensor.as_strided({tensor.numel()}, {1});
}

Tensor squaredNorm(const Tensor& row);

/// Collects gradients in one flat buffer as the backward pass yields them, and sums it over the ranks in buckets, in a
/// fixed order, while that pass still runs.
class GradientBuckets {
public:
    GradientBuckets(const Workload& workload, const Group& group, const std::string& compression);
    GradientBuckets(const GradientBuckets&) = delete;
    GradientBuckets& operator=(const GradientBuckets&) = delete;
    ~GradientBuckets();

    /// `keepOwn` keeps a copy of this rank's gradient for divergence().
    void beginStep(bool keepOwn);
    /// Before the backward pass from `loss`. If it is the step's `last`, each bucket that it completes can leave.
    /// The gradients of a `weightless` piece, which may be NaN, count as zeros. Where only the device knows whether it
    /// is one, `hasWeight` is defined.
    void beginPiece(const Tensor& loss, bool last, bool weightless, const Tensor& hasWeight = {});
    /// Gradients of other backward passes, which a workload may run for its own ends, stay with the parameters.
    void endPiece();
    /// Sends what hasn't left, with zeros where this rank has no gradient, and waits for the sums. A dynamic workload
    /// gives its `weight` in the step, and its part of the `loss`.
    void finishStep(const Tensor& weight, const Tensor& loss);
    /// Leaves the sums that are under way to a group that has broken.
    void dropPending() { pending_.clear(); }

    /// Over all ranks, and never 0. Undefined unless the workload is dynamic.
    [[nodiscard]] Tensor summedWeight() const;
    /// Over all ranks. Undefined unless the workload is dynamic.
    [[nodiscard]] const Tensor& summedLoss() const { return lossSlot_; }
    /// What flat() is still to be divided by, if anything.
    [[nodiscard]] Tensor divisor() const { return compressed_ ? Tensor() : summedWeight(); }
    /// The parameters for which any rank had a gradient.
    [[nodiscard]] const std::vector<size_t>& used() const { return used_; }
    [[nodiscard]] const Tensor& flat() const { return flat_; }
    /// Each parameter's part of flat(), in the parameter's own memory order.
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
        size_t firstParameter = 0;
        size_t endParameter = 0;
        int64_t offset = 0;
        Tensor values;
        size_t missing = 0;
    };
    /// On a GPU, one kernel copies many gradients.
    struct Waiting {
        std::vector<Tensor> rows;
        std::vector<Tensor> gradients;
        int64_t values = 0;
    };
    class Hook;

    void collect(size_t parameter);
    void store(size_t parameter, const Tensor& gradient);
    void copyWaiting();
    void send(const Bucket& bucket);

    const std::vector<Parameter>& parameters_;
    const Group& group_;
    bool dynamic_;
    bool compressed_;
    Tensor all_;
    Tensor flat_;
    /// After flat_ in all_, for a dynamic workload: the weight, the loss, and a 1 for each parameter that was used.
    Tensor tail_;
    Tensor lossSlot_;
    Compressor compressor_;
    Tensor own_;
    Tensor ownSquares_;
    std::vector<Tensor> rows_;
    std::vector<Tensor> views_;
    std::vector<size_t> bucketOf_;
    std::vector<bool> filled_;
    std::vector<Bucket> buckets_;
    size_t sent_ = 0;
    std::vector<bool> seenInPiece_;
    std::vector<size_t> used_;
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
