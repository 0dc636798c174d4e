#pragma once

#include "core/engine/compressor.h"
#include "core/engine/graph_model.h"
#include "core/engine/group.h"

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
    GradientBuckets(const std::vector<Parameter>& parameters, const Group& group, const std::string& compression);
    GradientBuckets(const GradientBuckets&) = delete;
    GradientBuckets& operator=(const GradientBuckets&) = delete;
    ~GradientBuckets();

    /// `keepOwn` keeps a copy of this rank's gradient for divergence().
    void beginStep(bool keepOwn);
    /// The next backward pass is the step's last, so each bucket that it completes can leave.
    void beginLastPiece() { lastPiece_ = true; }
    /// Sends what hasn't left, with zeros where this rank has no gradient, and waits for the sums.
    void finishStep();

    [[nodiscard]] const Tensor& flat() const { return flat_; }
    /// Each parameter's part of flat(), in the parameter's own memory order.
    [[nodiscard]] const std::vector<Tensor>& rows() const { return rows_; }
    [[nodiscard]] size_t count() const { return buckets_.size(); }
    /// What compression still owes.
    [[nodiscard]] NamedTensors state() const { return compressor_.state("gradient_residual"); }
    /// The squared norm of what this rank added, if there are other ranks.
    [[nodiscard]] const Tensor& ownSquares() const { return ownSquares_; }
    /// |own - average| / |average|, for a rank that had `share` of the step's samples.
    [[nodiscard]] Tensor divergence(double share);

private:
    struct Bucket {
        size_t firstParameter = 0;
        size_t endParameter = 0;
        int64_t offset = 0;
        Tensor values;
        size_t missing = 0;
    };
    class Hook;

    void collect(size_t parameter);
    void send(const Bucket& bucket);

    const std::vector<Parameter>& parameters_;
    const Group& group_;
    Tensor flat_;
    Compressor compressor_;
    Tensor own_;
    Tensor ownSquares_;
    std::vector<Tensor> rows_;
    std::vector<Tensor> views_;
    std::vector<size_t> bucketOf_;
    std::vector<bool> filled_;
    std::vector<Bucket> buckets_;
    size_t sent_ = 0;
    bool lastPiece_ = false;
    Group::Pending pending_;
};

} // namespace paceline
