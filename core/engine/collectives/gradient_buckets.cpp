#include "core/engine/collectives/gradient_buckets.h"

#include "core/engine/collectives/gradient_hooks.h"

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

GradientBuckets::GradientBuckets(TrackedParameters& tracked, bool dynamic, const Group& group,
                                 const std::string& compression)
    : tracked_(tracked), parameters_(tracked.all()), group_(group), dynamic_(dynamic),
      compressed_(group.size() > 1 && compression != "none"), compression_(compressed_ ? compression : "none"),
      compressor_("none", {}), rows_(parameters_.size()), views_(parameters_.size()),
      bucketOf_(parameters_.size(), noBucket), filled_(parameters_.size()), mayRepeat_(dynamic) {
    layOut();
}

void GradientBuckets::layOut() {
    const std::vector<size_t>& indices = tracked_.indices();
    const int64_t total = tracked_.valueCount();
    all_ = at::zeros({total + (dynamic_ ? std::ssize(parameters_) + 2 : 0)}, tracked_.sumOptions());
    flat_ = all_.narrow(0, 0, total);
    tail_ = all_.slice(0, total);
    lossSlot_ = dynamic_ ? tail_[1] : Tensor();
    compressor_ = Compressor(compression_, flat_);
    buckets_.clear();
    laidOut_ = indices.size();

    Bucket bucket;
    int64_t offset = 0;
    // Last layer first, as the backward pass goes.
    for (size_t place = indices.size(); place-- > 0;) {
        const size_t index = indices[place];
        const Parameter& parameter = parameters_[index];
        rows_[index] = flat_.narrow(0, offset, parameter.valueCount());
        views_[index] = parameter.shaped(rows_[index]);
        bucketOf_[index] = buckets_.size();
        bucket.parameters.push_back(index);
        offset += parameter.valueCount();
        const bool full = offset - bucket.offset >= (buckets_.empty() ? firstBucketValues : laterBucketValues);
        if (place == 0 || (full && total - offset >= smallestBucketValues)) {
            bucket.values = flat_.slice(0, bucket.offset, offset);
            buckets_.push_back(std::exchange(bucket, {{}, offset, {}, 0}));
        }
    }
}

void GradientBuckets::followTracked() {
    if (laidOut_ == tracked_.indices().size()) {
        return;
    }
    const std::vector<Tensor> rows = rows_;
    const Tensor tail = tail_;
    layOut();
    tail_.copy_(tail);
    for (const size_t index : tracked_.indices()) {
        if (rows[index].defined()) {
            rows_[index].copy_(rows[index]);
        }
    }
    own_.reset();
}

void GradientBuckets::beginStep(bool keepOwn) {
    own_ = keepOwn && group_.size() > 1 ? at::empty_like(flat_) : Tensor();
    ownSquares_.reset();
    filled_.assign(filled_.size(), false);
    sent_ = 0;
    hadPiece_ = false;
    // As zero_grad() would, this drops what evaluate() or a step that broke off has left.
    for (size_t index = 0; index < parameters_.size(); ++index) {
        if (const Tensor& tensor = parameters_[index].tensor; tensor.grad().defined()) {
            tensor.mutable_grad().reset();
        }
        if (bucketOf_[index] == noBucket) {
            rows_[index].reset();
            views_[index].reset();
        }
    }
}

void GradientBuckets::collectFrom(const LayerOp& piece, const std::function<void()>& pass) {
    hadPiece_ = true;
    weightless_ = piece.weightless;
    hasWeight_ = piece.hasWeight;
    waiting_ = {};
    seenInPiece_.assign(parameters_.size(), false);
    overlapping_ = piece.isLast && group_.size() > 1 && !mayRepeat_ &&
                   (!dynamic_ || (buckets_.size() > 1 && !compressed_ && !nestsBackwardPasses(piece.loss)));
    std::ranges::for_each(parameters_, &Parameter::checkForm);
    if (piece.seed.defined()) {
        takeEarlierGradients(piece.seed);
    }
    for (Bucket& bucket : buckets_) {
        const auto isTrainable = [this](size_t index) { return parameters_[index].tensor.requires_grad(); };
        bucket.missing = static_cast<size_t>(std::ranges::count_if(bucket.parameters, isTrainable));
    }
    const HookExchange hooks(parameters_, [this](size_t index) {
        try {
            collect(index);
        } catch (const Failure&) {
            error_ = std::current_exception();
        }
    });
    pass();
    copyWaiting();
}

/// A loss() may run a backward pass of its own, whose gradients a plain loop would add to the step's.
void GradientBuckets::takeEarlierGradients(const Tensor& seed) {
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
        store(index, gradient.detach().to_dense() * seed);
    }
}

void GradientBuckets::store(size_t parameter, Tensor gradient) {
    if (!rows_[parameter].defined()) {
        rows_[parameter] = at::empty({parameters_[parameter].valueCount()}, flat_.options());
        views_[parameter] = parameters_[parameter].shaped(rows_[parameter]);
    }
    const Tensor& view = views_[parameter];
    if (weightless_) {
        gradient = at::zeros_like(view);
    }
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
    filled_[parameter] = true;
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
    const Tensor gradient = std::exchange(parameters_[parameter].tensor.mutable_grad(), Tensor());
    if (!gradient.defined()) {
        return;
    }
    if (bucketOf_[parameter] < sent_) {
        throw Failure(message("gradient_late", "%1 got a second gradient after its first had been sent. Reach shared "
                                               "parameters the same way in every step, or checkpoint activations with "
                                               "use_reentrant=False.")
                          .arg(parameters_[parameter].name));
    }
    store(parameter, gradient.is_sparse() ? gradient.to_dense() : gradient);
    const bool again = seenInPiece_[parameter];
    seenInPiece_[parameter] = true;
    repeated_ = repeated_ || again;
    if (overlapping_ && !again && bucketOf_[parameter] != noBucket) {
        --buckets_[bucketOf_[parameter]].missing;
        // The last bucket takes the tail along, which is known only after the pass.
        while (sent_ + (dynamic_ ? 1 : 0) < buckets_.size() && buckets_[sent_].missing == 0) {
            send(buckets_[sent_++]);
        }
    }
}

void GradientBuckets::send(const Bucket& bucket) {
    for (const size_t parameter : bucket.parameters) {
        if (!filled_[parameter]) {
            rows_[parameter].zero_();
        }
    }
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
    while (sent_ < buckets_.size()) {
        send(buckets_[sent_++]);
    }
    group_.wait(pending_);
    findUsed();
    sumNewlyUsed();
}

void GradientBuckets::findUsed() {
    // Only a rank that left a parameter unused has to wait for the device, to learn whether all did.
    const bool knowsAll = !dynamic_ || group_.size() == 1 || std::ranges::count(filled_, false) == 0;
    const std::vector<double> users = knowsAll ? std::vector<double>() : valuesOf(tail_.slice(0, 2));
    used_.clear();
    frozenHereOnly_.reset();
    for (size_t index = 0; index < parameters_.size(); ++index) {
        const bool isUsed = !dynamic_ || filled_[index] || (!knowsAll && users[index] > 0);
        if (isUsed) {
            used_.push_back(index);
        }
        if (isUsed && hadPiece_ && !filled_[index] && !parameters_[index].tensor.requires_grad()) {
            frozenHereOnly_ = index;
        }
    }
}

/// In the step in which a parameter is unfrozen, no bucket has room for its gradient yet.
void GradientBuckets::sumNewlyUsed() {
    for (const size_t index : used_) {
        if (bucketOf_[index] != noBucket) {
            continue;
        }
        if (!filled_[index]) {
            rows_[index] = at::zeros({parameters_[index].valueCount()}, flat_.options());
        }
        if (group_.size() > 1) {
            ownSquares_ = ownSquares_ + squaredNorm(rows_[index]);
            rows_[index] = group_.summed(compressed_ ? rows_[index] / summedWeight() : rows_[index]);
        }
    }
    tracked_.add(used_);
    followTracked();
}

void GradientBuckets::setUsed(size_t parameter, bool isUsed) {
    std::erase(used_, parameter);
    if (isUsed) {
        used_.insert(std::ranges::upper_bound(used_, parameter), parameter);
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
