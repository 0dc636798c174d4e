#include "core/engine/gradient_buckets.h"

namespace paceline {
namespace {

// A small first bucket gets the link busy early; large later ones keep the count of collectives low.
constexpr int64_t firstBucketValues = (1 << 20) / 4;
constexpr int64_t laterBucketValues = (25 << 20) / 4;
// A rest this small isn't worth a collective of its own.
constexpr int64_t smallestBucketValues = (128 << 10) / 4;
// The longest vector that BLAS takes.
constexpr int64_t longestDot = std::numeric_limits<int32_t>::max();

Tensor zerosForAll(const std::vector<Parameter>& parameters) {
    int64_t total = 0;
    for (const Parameter& parameter : parameters) {
        total += parameter.tensor.numel();
    }
    return at::zeros({total}, parameters.front().tensor.options());
}

} // namespace

Tensor squaredNorm(const Tensor& row) {
    return row.numel() <= longestDot ? at::dot(row, row) : at::linalg_vector_norm(row).square_();
}

class GradientBuckets::Hook : public torch::autograd::PostAccumulateGradHook {
public:
    Hook(GradientBuckets& owner, size_t parameter) : owner_(owner), parameter_(parameter) {}
    void operator()(const Tensor& /*parameter*/) override { owner_.collect(parameter_); }

private:
    GradientBuckets& owner_;
    size_t parameter_;
};

GradientBuckets::GradientBuckets(const std::vector<Parameter>& parameters, const Group& group,
                                 const std::string& compression)
    : parameters_(parameters), group_(group), flat_(zerosForAll(parameters)),
      compressor_(group.size() > 1 ? compression : "none", flat_), rows_(parameters.size()), views_(parameters.size()),
      bucketOf_(parameters.size()), filled_(parameters.size()) {
    const int64_t total = flat_.numel();
    Bucket bucket{0, parameters.size(), 0, {}, 0};
    int64_t offset = 0;
    // Last layer first, as the backward pass goes.
    for (size_t index = parameters.size(); index-- > 0;) {
        const Tensor& tensor = parameters[index].tensor;
        rows_[index] = flat_.narrow(0, offset, tensor.numel());
        views_[index] = rows_[index].as_strided(tensor.sizes(), tensor.strides());
        bucketOf_[index] = buckets_.size();
        torch::autograd::impl::set_post_acc_grad_hooks(tensor, std::make_unique<Hook>(*this, index));
        offset += tensor.numel();
        const bool full = offset - bucket.offset >= (buckets_.empty() ? firstBucketValues : laterBucketValues);
        if (index == 0 || (full && total - offset >= smallestBucketValues)) {
            bucket.firstParameter = index;
            bucket.values = flat_.slice(0, bucket.offset, offset);
            buckets_.push_back(std::exchange(bucket, {0, index, offset, {}, 0}));
        }
    }
}

GradientBuckets::~GradientBuckets() {
    for (const Parameter& parameter : parameters_) {
        torch::autograd::impl::post_acc_grad_hooks(parameter.tensor).reset();
    }
}

void GradientBuckets::beginStep(bool keepOwn) {
    own_ = keepOwn && group_.size() > 1 ? at::empty_like(flat_) : Tensor();
    ownSquares_.reset();
    filled_.assign(filled_.size(), false);
    for (Bucket& bucket : buckets_) {
        bucket.missing = bucket.endParameter - bucket.firstParameter;
    }
    sent_ = 0;
    lastPiece_ = false;
}

void GradientBuckets::collect(size_t parameter) {
    const Tensor gradient = std::exchange(parameters_[parameter].tensor.mutable_grad(), Tensor());
    if (filled_[parameter]) {
        views_[parameter].add_(gradient);
    } else {
        views_[parameter].copy_(gradient);
    }
    filled_[parameter] = true;
    if (lastPiece_) {
        --buckets_[bucketOf_[parameter]].missing;
        while (sent_ < buckets_.size() && buckets_[sent_].missing == 0) {
            send(buckets_[sent_++]);
        }
    }
}

void GradientBuckets::send(const Bucket& bucket) {
    if (group_.size() == 1) {
        return;
    }
    // The sum overwrites the bucket, and with it the evidence of whose gradient wasn't finite.
    const Tensor squares = squaredNorm(bucket.values);
    ownSquares_ = ownSquares_.defined() ? ownSquares_ + squares : squares;
    if (own_.defined()) {
        own_.narrow(0, bucket.offset, bucket.values.numel()).copy_(bucket.values);
    }
    group_.startSum(compressor_.pack(bucket.values, bucket.offset), bucket.values, pending_);
}

void GradientBuckets::finishStep() {
    for (; sent_ < buckets_.size(); ++sent_) {
        const Bucket& bucket = buckets_[sent_];
        for (size_t parameter = bucket.firstParameter; parameter < bucket.endParameter; ++parameter) {
            if (!filled_[parameter]) {
                rows_[parameter].zero_();
            }
        }
        send(bucket);
    }
    group_.wait(pending_);
}

Tensor GradientBuckets::divergence(double share) {
    const Tensor own = std::exchange(own_, Tensor());
    if (!own.defined() || share == 0) {
        return at::zeros({}, flat_.options());
    }
    const Tensor average = squaredNorm(flat_).clamp_min_(std::numeric_limits<float>::min());
    return squaredNorm(own.div_(share).sub_(flat_)).div_(average).sqrt_();
}

} // namespace paceline
