#include "core/engine/gradient_buckets.h"

#include <unordered_set>

namespace paceline {
namespace {

// A small first bucket gets the link busy early; large later ones keep the count of collectives low.
constexpr int64_t firstBucketValues = (1 << 20) / 4;
constexpr int64_t laterBucketValues = (25 << 20) / 4;
// A rest this small isn't worth a collective of its own.
constexpr int64_t smallestBucketValues = (128 << 10) / 4;
// The longest vector that BLAS takes.
constexpr int64_t longestDot = std::numeric_limits<int32_t>::max();

int64_t valueCount(const std::vector<Parameter>& parameters) {
    int64_t total = 0;
    for (const Parameter& parameter : parameters) {
        total += parameter.tensor.numel();
    }
    return total;
}

/// Reentrant activation checkpointing runs backward passes of its own, each of which may reach the same parameter.
bool nestsBackwardPasses(const Tensor& loss) {
    std::vector<const torch::autograd::Node*> open = {loss.grad_fn().get()};
    std::unordered_set<const torch::autograd::Node*> seen = {nullptr};
    while (!open.empty()) {
        const torch::autograd::Node* node = open.back();
        open.pop_back();
        if (!seen.insert(node).second) {
            continue;
        }
        if (node->name().find("Checkpoint") != std::string::npos) {
            return true;
        }
        std::ranges::for_each(node->next_edges(), [&](const auto& edge) { open.push_back(edge.function.get()); });
    }
    return false;
}

} // namespace

Tensor squaredNorm(const Tensor& row) {
    return row.numel() <= longestDot ? at::dot(row, row) : at::linalg_vector_norm(row).square_();
}

class GradientBuckets::Hook : public torch::autograd::PostAccumulateGradHook {
public:
    Hook(GradientBuckets& owner, size_t parameter) : owner_(owner), parameter_(parameter) {}
    void operator()(const Tensor& /*parameter*/) override {
        try {
            owner_.collect(parameter_);
        } catch (const Failure&) {
            owner_.error_ = std::current_exception();
        }
    }

private:
    GradientBuckets& owner_;
    size_t parameter_;
};

GradientBuckets::GradientBuckets(const Workload& workload, const Group& group, const std::string& compression)
    : parameters_(workload.parameters()), group_(group), dynamic_(workload.isDynamic()),
      compressed_(group.size() > 1 && compression != "none"),
      all_(
          at::zeros({valueCount(parameters_) + (dynamic_ ? std::ssize(parameters_) + 2 : 0)}, sumOptions(parameters_))),
      flat_(all_.narrow(0, 0, valueCount(parameters_))), tail_(all_.slice(0, flat_.numel())),
      lossSlot_(dynamic_ ? tail_[1] : Tensor()), compressor_(compressed_ ? compression : "none", flat_),
      rows_(parameters_.size()), views_(parameters_.size()), bucketOf_(parameters_.size()), filled_(parameters_.size()),
      mayRepeat_(dynamic_) {
    const std::vector<Parameter>& parameters = parameters_;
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
}

void GradientBuckets::beginPiece(const Tensor& loss, bool last, bool weightless, const Tensor& hasWeight) {
    weightless_ = weightless;
    hasWeight_ = hasWeight;
    waiting_ = {};
    seenInPiece_.assign(parameters_.size(), false);
    overlapping_ = last && group_.size() > 1 && !mayRepeat_ &&
                   (!dynamic_ || (buckets_.size() > 1 && !compressed_ && !nestsBackwardPasses(loss)));
}

void GradientBuckets::endPiece() {
    copyWaiting();
    seenInPiece_.clear();
}

void GradientBuckets::store(size_t parameter, const Tensor& gradient) {
    const Tensor& view = views_[parameter];
    const bool alike = gradient.scalar_type() == view.scalar_type() && gradient.strides() == view.strides();
    if (filled_[parameter]) {
        copyWaiting();
        view.add_(hasWeight_.defined() ? at::where(hasWeight_, gradient, 0) : gradient);
    } else if (hasWeight_.defined()) {
        view.copy_(at::where(hasWeight_, gradient, 0));
    } else if (view.is_cpu() || !alike) {
        view.copy_(gradient);
    } else {
        waiting_.rows.push_back(rows_[parameter]);
        waiting_.gradients.push_back(flatView(gradient));
        waiting_.values += gradient.numel();
    }
    if (waiting_.values >= laterBucketValues) {
        copyWaiting();
    }
}

void GradientBuckets::copyWaiting() {
    if (const Waiting waiting = std::exchange(waiting_, {}); !waiting.rows.empty()) {
        at::_foreach_copy_(waiting.rows, waiting.gradients);
    }
}

void GradientBuckets::collect(size_t parameter) {
    if (seenInPiece_.empty()) {
        return;
    }
    Tensor gradient = std::exchange(parameters_[parameter].tensor.mutable_grad(), Tensor());
    if (!gradient.defined()) {
        return;
    }
    gradient = weightless_ ? at::zeros_like(views_[parameter]) : gradient.is_sparse() ? gradient.to_dense() : gradient;
    if (bucketOf_[parameter] < sent_) {
        throw Failure(message("gradient_late", "%1 got a second gradient after its first had been sent. Reach shared "
                                               "parameters the same way in every step, or checkpoint activations with "
                                               "use_reentrant=False.")
                          .arg(parameters_[parameter].name));
    }
    store(parameter, gradient);
    filled_[parameter] = true;
    const bool again = seenInPiece_[parameter];
    seenInPiece_[parameter] = true;
    repeated_ = repeated_ || again;
    if (overlapping_ && !again) {
        --buckets_[bucketOf_[parameter]].missing;
        // The last bucket takes the tail along, which is known only after the pass.
        while (sent_ + (dynamic_ ? 1 : 0) < buckets_.size() && buckets_[sent_].missing == 0) {
            send(buckets_[sent_++]);
        }
    }
}

void GradientBuckets::send(const Bucket& bucket) {
    if (group_.size() == 1) {
        return;
    }
    copyWaiting();
    // The sum overwrites the bucket, and with it the evidence of whose gradient wasn't finite.
    const Tensor squares = squaredNorm(bucket.values);
    ownSquares_ = ownSquares_.defined() ? ownSquares_ + squares : squares;
    if (own_.defined()) {
        own_.narrow(0, bucket.offset, bucket.values.numel()).copy_(bucket.values);
    }
    const bool withTail = dynamic_ && !compressed_ && &bucket == &buckets_.back();
    const Tensor values = withTail ? all_.slice(0, bucket.offset) : bucket.values;
    group_.startSum(compressor_.pack(values, bucket.offset), values, pending_);
}

void GradientBuckets::finishStep(const Tensor& weight, const Tensor& loss) {
    if (error_) {
        std::rethrow_exception(error_);
    }
    const auto filled = static_cast<size_t>(std::ranges::count(filled_, true));
    mayRepeat_ = repeated_ || (mayRepeat_ && filled == 0);
    if (dynamic_ && filled == filled_.size()) {
        tail_.fill_(1);
    } else if (dynamic_) {
        tail_.slice(0, 2).copy_(at::tensor(std::vector<float>(filled_.begin(), filled_.end())));
    }
    if (dynamic_) {
        tail_[0].copy_(weight);
        lossSlot_.copy_(loss);
    }
    if (dynamic_ && compressed_) { // Sixteen bits have no room for a gradient that is yet to be divided.
        group_.startSum(tail_, tail_, pending_);
        group_.wait(pending_);
        flat_.div_(summedWeight());
    }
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
    // Only a rank that left a parameter unused has to wait for the device, to learn whether all did.
    const bool allUsed = !dynamic_ || filled == filled_.size();
    const std::vector<double> users = allUsed ? std::vector<double>() : valuesOf(tail_.slice(0, 2));
    used_.clear();
    for (size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
        if (allUsed || users[parameter] > 0) {
            used_.push_back(parameter);
        }
    }
}

Tensor GradientBuckets::summedWeight() const {
    return dynamic_ ? tail_[0].to(at::kFloat).clamp_min(1e-30) : Tensor();
}

Tensor GradientBuckets::divergence(const Tensor& share) {
    const Tensor own = std::exchange(own_, Tensor());
    if (!own.defined()) {
        return at::zeros({}, flat_.options());
    }
    const Tensor average = squaredNorm(flat_).clamp_min_(std::numeric_limits<float>::min());
    return at::where(share.to(own.device()) > 0, squaredNorm(own.div_(share).sub_(flat_)).div_(average).sqrt_(), 0);
}

} // namespace paceline
