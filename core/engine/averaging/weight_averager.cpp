#include "core/engine/averaging/weight_averager.h"

#include "core/engine/collectives/gradient_buckets.h"

namespace paceline {
namespace {

std::vector<Tensor> partsLike(const Tensor& flat, const std::vector<Tensor>& rows) {
    std::vector<int64_t> sizes(rows.size());
    std::ranges::transform(rows, sizes.begin(), [](const Tensor& row) { return row.numel(); });
    return flat.split_with_sizes(sizes);
}

} // namespace

WeightAverager::WeightAverager(Replica& replica, const AveragingSpec& spec, const Group& group)
    : replica_(replica), model_(replica.workload()), tracked_(replica.tracked()), spec_(spec), group_(group),
      averaged_(tracked_.indices()), average_(at::empty({tracked_.valueCount()}, tracked_.sumOptions())),
      own_(at::empty_like(average_)), sum_(at::empty_like(average_)),
      momentum_(spec.outer == "none" ? Tensor() : at::zeros_like(average_)),
      compressor_(group.size() > 1 ? spec.compression : "none", average_) {
    tracked_.keepFrozenValues();
    readWeightsInto(average_);
    nameMomentum();
}

std::vector<Tensor> WeightAverager::weights() const {
    std::vector<Tensor> tensors;
    for (const size_t index : averaged_) {
        tracked_.all()[index].checkForm();
        tensors.push_back(tracked_.all()[index].tensor.detach());
    }
    return tensors;
}

std::vector<Tensor> WeightAverager::shapedParts(const Tensor& flat) const {
    std::vector<Tensor> parts;
    int64_t offset = 0;
    for (const size_t index : averaged_) {
        const Parameter& parameter = tracked_.all()[index];
        parts.push_back(parameter.shaped(flat.narrow(0, offset, parameter.valueCount())));
        offset += parameter.valueCount();
    }
    return parts;
}

void WeightAverager::nameMomentum() {
    const std::vector<Tensor> parts = momentum_.defined() ? shapedParts(momentum_) : std::vector<Tensor>();
    for (size_t place = 0; place < parts.size(); ++place) {
        momentumByName_["outer_momentum/" + tracked_.all()[averaged_[place]].name] = parts[place];
    }
}

void WeightAverager::admit(std::vector<size_t> indices) {
    std::erase_if(indices, [this](size_t index) { return std::ranges::binary_search(averaged_, index); });
    if (indices.empty()) {
        return;
    }
    replica_.track(indices);
    std::vector<size_t> all;
    std::ranges::merge(averaged_, indices, std::back_inserter(all));
    const auto widened = [&](const Tensor& flat, const std::map<size_t, Tensor>& newRows) {
        std::vector<Tensor> rows;
        int64_t offset = 0;
        for (const size_t index : all) {
            const int64_t count = tracked_.all()[index].valueCount();
            if (std::ranges::binary_search(averaged_, index)) {
                rows.push_back(flat.narrow(0, std::exchange(offset, offset + count), count));
            } else {
                rows.push_back(newRows.contains(index) ? newRows.at(index) : at::zeros({count}, flat.options()));
            }
        }
        return at::cat(rows);
    };
    std::map<size_t, Tensor> distances;
    for (const auto& [index, sum] : unfrozenSums_) {
        distances[index] = unfrozenChanges_.contains(index) ? unfrozenChanges_[index] - sum : -sum;
    }
    average_ = widened(average_, tracked_.frozenValues());
    own_ = widened(own_, distances);
    sum_ = widened(sum_, unfrozenSums_);
    momentum_ = momentum_.defined() ? widened(momentum_, {}) : Tensor();
    compressor_ = Compressor(group_.size() > 1 ? spec_.compression : "none", average_);
    averaged_ = std::move(all);
    nameMomentum();
    std::ranges::for_each(indices, [this](size_t index) { tracked_.frozenValues().erase(index); });
    unfrozenChanges_.clear();
    unfrozenSums_.clear();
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
    readWeightsInto(average_);
}

void WeightAverager::snapshot(double share) {
    readWeightsInto(own_);
    at::mul_out(sum_, own_.sub_(average_), share);
    share_ = share;
    const std::vector<Parameter>& parameters = tracked_.all();
    flags_.assign(2 * parameters.size(), 0);
    for (const auto& [index, frozen] : tracked_.frozenValues()) {
        unfrozenChanges_[index] = tracked_.copyAsRow(index).sub_(frozen);
        flags_[index] = 1;
    }
    for (size_t index = 0; index < parameters.size(); ++index) {
        flags_[parameters.size() + index] = parameters[index].tensor.requires_grad() ? 1 : 0;
    }
    if (bufferAverage_.defined()) {
        // Constants stay exact, and so do masks that hold infinities.
        const Tensor values = bufferValues();
        bufferSum_ = at::where(values == bufferAverage_, 0, (values - bufferAverage_).mul_(share));
        sentBuffers_ = values;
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
    sumUnfrozen();
    const Tensor size = squaredNorm(average_ + sum_).clamp_min_(std::numeric_limits<float>::min());
    Tensor drift = at::stack({squaredNorm(own_.sub_(sum_)).div_(size), change}).sqrt_();
    // An average that overflowed would otherwise pass for one that all replicas are close to.
    drift[0].add_(size * 0);
    const std::vector<double> values = valuesOf(drift);
    return {values[0], values[1]};
}

void WeightAverager::sumUnfrozen() {
    const std::vector<Parameter>& parameters = tracked_.all();
    const bool outerNeedsFlags = momentum_.defined() && model_.isDynamic();
    if (averaged_.size() == parameters.size() && !outerNeedsFlags) {
        return;
    }
    flags_ = valuesOf(group_.summed(at::tensor(flags_, at::kDouble).to(sum_.device())));
    for (const size_t index : positivePlaces({flags_.begin(), flags_.begin() + std::ssize(parameters)})) {
        const auto own = unfrozenChanges_.find(index);
        unfrozenSums_[index] =
            group_.summed(own == unfrozenChanges_.end() ? at::zeros({parameters[index].valueCount()}, sum_.options())
                                                        : own->second * share_);
    }
}

void WeightAverager::admitUnfrozen() {
    std::vector<size_t> unfrozen;
    std::ranges::for_each(unfrozenSums_, [&](const auto& entry) { unfrozen.push_back(entry.first); });
    admit(unfrozen);
}

Tensor WeightAverager::outerStep() {
    if (!momentum_.defined()) {
        return sum_;
    }
    // As torch.optim.SGD has it, with the mean change as the negative gradient.
    momentum_.mul_(spec_.outerMomentum).sub_(sum_);
    Tensor step = spec_.outer == "diloco" ? sum_.sub(momentum_, spec_.outerMomentum).mul_(spec_.outerRate)
                                          : momentum_ * -spec_.outerRate;
    // Momentum must not carry on a parameter that all replicas have frozen. Its last change is only averaged.
    int64_t offset = 0;
    for (const size_t index : averaged_) {
        const int64_t count = tracked_.all()[index].valueCount();
        if (flags_[tracked_.all().size() + index] == 0) {
            step.narrow(0, offset, count).copy_(sum_.narrow(0, offset, count));
            momentum_.narrow(0, offset, count).zero_();
        }
        offset += count;
    }
    return step;
}

void WeightAverager::adopt() {
    admitUnfrozen();
    const Tensor step = outerStep();
    at::_foreach_copy_(weights(), shapedParts(average_.add_(step)));
    replaceBuffers();
}

void WeightAverager::correct(double pull) {
    admitUnfrozen();
    const Tensor step = outerStep();
    average_.add_(step);
    own_.mul_(-pull);
    if (momentum_.defined()) {
        own_.add_(step).sub_(sum_);
    }
    at::_foreach_add_(weights(), shapedParts(own_));
    if (bufferSum_.defined()) {
        // A corrected variance could go negative, so buffers are replaced. Where the average is what this replica sent,
        // it keeps what it has done since, such as a temperature that it has lowered.
        const Tensor agreed = at::isclose(bufferAverage_.add_(bufferSum_), sentBuffers_, 1e-12, 0);
        setBuffers(at::where(agreed, bufferValues(), bufferAverage_));
    }
}

void WeightAverager::regroup() {
    sum_ = at::empty_like(average_);
    bufferSum_.reset();
    unfrozenChanges_.clear();
    unfrozenSums_.clear();
    compressor_ = Compressor(group_.size() > 1 ? spec_.compression : "none", average_);
}

void WeightAverager::rewind() {
    at::_foreach_copy_(weights(), shapedParts(average_));
    for (const auto& [index, frozen] : tracked_.frozenValues()) {
        const Parameter& parameter = tracked_.all()[index];
        parameter.tensor.detach().copy_(parameter.shaped(frozen));
    }
    bufferSum_ = bufferAverage_.defined() ? at::zeros_like(bufferAverage_) : Tensor();
    replaceBuffers();
}

void WeightAverager::pool(double share) {
    const Tensor buffers = bufferValues();
    // Without a share a rank may hold anything, and zero times infinity is no zero.
    const auto part = [share](const Tensor& values) { return share > 0 ? values.mul_(share) : values.zero_(); };
    Group::Pending pending;
    readWeightsInto(sum_);
    group_.startSum(part(sum_), sum_, pending);
    if (buffers.defined()) {
        group_.startSum(part(buffers), buffers, pending);
    }
    group_.wait(pending);
    average_.copy_(sum_);
    bufferAverage_ = buffers;
    rewind();
}

void WeightAverager::replaceBuffers() {
    if (bufferSum_.defined()) {
        setBuffers(bufferAverage_.add_(bufferSum_));
    }
}

void WeightAverager::setBuffers(const Tensor& values) const {
    const std::vector<Tensor> buffers = floatingBuffers();
    const std::vector<Tensor> rows = partsLike(values, buffers);
    for (size_t i = 0; i < rows.size(); ++i) {
        buffers[i].copy_(rows[i].view(buffers[i].sizes()));
    }
}

} // namespace paceline
