#include "core/engine/weight_averager.h"

#include "core/engine/gradient_buckets.h"

namespace paceline {
namespace {

std::vector<Tensor> weightRows(const Workload& model) {
    std::vector<Tensor> rows;
    for (const Parameter& parameter : model.parameters()) {
        rows.push_back(flatView(parameter.tensor.detach()));
    }
    return rows;
}

std::vector<Tensor> partsLike(const Tensor& flat, const std::vector<Tensor>& rows) {
    std::vector<int64_t> sizes(rows.size());
    std::ranges::transform(rows, sizes.begin(), [](const Tensor& row) { return row.numel(); });
    return flat.split_with_sizes(sizes);
}

} // namespace

WeightAverager::WeightAverager(const Workload& model, const AveragingSpec& spec, const Group& group)
    : model_(model), spec_(spec), group_(group), weights_(weightRows(model)),
      average_(at::cat(weights_).to(sumOptions(model.parameters()))), own_(at::empty_like(average_)),
      sum_(at::empty_like(average_)), compressor_(group.size() > 1 ? spec.compression : "none", average_) {
    if (spec.outer != "none") {
        momentum_ = at::zeros_like(average_);
        const std::vector<Tensor> rows = partsLike(momentum_, weights_);
        for (size_t i = 0; i < rows.size(); ++i) {
            const auto& [name, like] = model.parameters()[i];
            momentumByName_["outer_momentum/" + name] = rows[i].as_strided(like.sizes(), like.strides());
        }
    }
}

std::vector<Tensor> WeightAverager::floatingBuffers() const {
    std::vector<Tensor> buffers;
    for (const auto& [name, buffer] : model_.buffers()) {
        if (buffer.is_floating_point()) {
            buffers.push_back(buffer);
        }
    }
    return buffers;
}

Tensor WeightAverager::bufferValues() const {
    std::vector<Tensor> rows = floatingBuffers();
    std::ranges::for_each(rows, [](Tensor& row) { row = row.flatten(); });
    return rows.empty() ? Tensor() : at::cat(rows).to(average_.device(), at::kDouble);
}

void WeightAverager::rebase() {
    bufferAverage_ = bufferValues();
    at::cat_out(average_, weights_);
}

void WeightAverager::snapshot(double share) {
    at::cat_out(own_, weights_).sub_(average_);
    at::mul_out(sum_, own_, share);
    if (bufferAverage_.defined()) {
        // Constants stay exact, and so do masks that hold infinities.
        const Tensor values = bufferValues();
        bufferSum_ = at::where(values == bufferAverage_, 0, (values - bufferAverage_).mul_(share));
    }
}

WeightAverager::Drift WeightAverager::sum() {
    Group::Pending pending;
    group_.startSum(compressor_.pack(sum_), sum_, pending);
    // Always in full precision: they are few.
    if (bufferSum_.defined()) {
        group_.startSum(bufferSum_, bufferSum_, pending);
    }
    const Tensor change = squaredNorm(own_);
    group_.wait(pending);
    const Tensor size = squaredNorm(average_ + sum_).clamp_min_(std::numeric_limits<float>::min());
    Tensor drift = at::stack({squaredNorm(own_.sub_(sum_)).div_(size), change}).sqrt_();
    // An average that overflowed would otherwise pass for one that all replicas are close to.
    drift[0].add_(size * 0);
    const std::vector<double> values = valuesOf(drift);
    return {values[0], values[1]};
}

Tensor WeightAverager::outerStep() {
    if (!momentum_.defined()) {
        return sum_;
    }
    // As torch.optim.SGD has it, with the mean change as the negative gradient.
    momentum_.mul_(spec_.outerMomentum).sub_(sum_);
    return spec_.outer == "diloco" ? sum_.sub(momentum_, spec_.outerMomentum).mul_(spec_.outerRate)
                                   : momentum_ * -spec_.outerRate;
}

void WeightAverager::adopt() {
    at::_foreach_copy_(weights_, partsLike(average_.add_(outerStep()), weights_));
    replaceBuffers();
}

void WeightAverager::correct(double pull) {
    const Tensor step = outerStep();
    average_.add_(step);
    own_.mul_(-pull);
    if (momentum_.defined()) {
        own_.add_(step).sub_(sum_);
    }
    at::_foreach_add_(weights_, partsLike(own_, weights_));
    replaceBuffers();
}

void WeightAverager::regroup() {
    sum_ = at::empty_like(average_);
    bufferSum_.reset();
    compressor_ = Compressor(group_.size() > 1 ? spec_.compression : "none", average_);
}

void WeightAverager::rewind() {
    at::_foreach_copy_(weights_, partsLike(average_, weights_));
    bufferSum_ = bufferAverage_.defined() ? at::zeros_like(bufferAverage_) : Tensor();
    replaceBuffers();
}

void WeightAverager::pool(double share) {
    const Tensor buffers = bufferValues();
    // Without a share a rank may hold anything, and zero times infinity is no zero.
    const auto part = [share](const Tensor& values) { return share > 0 ? values.mul_(share) : values.zero_(); };
    Group::Pending pending;
    group_.startSum(part(at::cat_out(sum_, weights_)), sum_, pending);
    if (buffers.defined()) {
        group_.startSum(part(buffers), buffers, pending);
    }
    group_.wait(pending);
    average_.copy_(sum_);
    bufferAverage_ = buffers;
    rewind();
}

/// A corrected variance could go negative.
void WeightAverager::replaceBuffers() {
    if (bufferSum_.defined()) {
        const std::vector<Tensor> buffers = floatingBuffers();
        const std::vector<Tensor> rows = partsLike(bufferAverage_.add_(bufferSum_), buffers);
        for (size_t i = 0; i < rows.size(); ++i) {
            buffers[i].copy_(rows[i].view(buffers[i].sizes()));
        }
    }
}

} // namespace paceline
