#include "core/engine/common/parameter.h"

#include "core/base/message.h"

#include <ATen/ExpandUtils.h>

namespace paceline {

Parameter::Parameter(std::string parameterName, Tensor parameterTensor)
    : name(std::move(parameterName)), tensor(std::move(parameterTensor)), sizes_(tensor.sizes().vec()),
      strides_(tensor.is_non_overlapping_and_dense() ? tensor.strides().vec()
                                                     : at::infer_dense_strides(tensor.sizes(), tensor.strides())),
      valueCount_(tensor.numel()), type_(tensor.scalar_type()), device_(tensor.device()),
      wasBuiltTrainable_(tensor.requires_grad()) {}

void Parameter::checkShapeTypeAndDevice() const {
    if (tensor.sizes() == at::IntArrayRef(sizes_) && tensor.scalar_type() == type_ && tensor.device() == device_) {
        return;
    }
    throw Failure(message("parameter_changed", "The workload changed %1 from %2 to %3. A parameter's shape, type and "
                                               "device must stay as they are: make that change in model().")
                      .arg(name)
                      .arg(c10::str(at::IntArrayRef(sizes_), " ", type_, " ", device_))
                      .arg(c10::str(tensor.sizes(), " ", tensor.scalar_type(), " ", tensor.device())));
}

TrackedParameters::TrackedParameters(const std::vector<Parameter>& all) : all_(all) {
    at::ScalarType reductionType = at::kFloat;
    for (size_t index = 0; index < all.size(); ++index) {
        if (!all[index].wasBuiltTrainable()) {
            continue;
        }
        indices_.push_back(index);
        if (all[index].tensor.scalar_type() == at::kDouble) {
            reductionType = at::kDouble;
        }
    }
    reductionOptions_ = at::TensorOptions(reductionType).device(all[indices_.front()].tensor.device());
}

int64_t TrackedParameters::valueCount() const {
    int64_t count = 0;
    for (const size_t index : indices_) {
        count += all_[index].valueCount();
    }
    return count;
}

bool TrackedParameters::add(const std::vector<size_t>& indices) {
    const size_t countBefore = indices_.size();
    for (const size_t index : indices) {
        if (contains(index)) {
            continue;
        }
        if (keepsFrozenValues_) {
            frozenValues_[index] = flatCopy(index);
        }
        indices_.insert(std::ranges::upper_bound(indices_, index), index);
    }
    return indices_.size() > countBefore;
}

Tensor TrackedParameters::flatCopy(size_t index) const {
    const Parameter& parameter = all_[index];
    parameter.checkShapeTypeAndDevice();
    Tensor flat = at::empty({parameter.valueCount()}, reductionOptions_);
    parameter.viewInOriginalLayout(flat).copy_(parameter.tensor.detach());
    return flat;
}

std::vector<size_t> indicesOfPositive(const std::vector<double>& values) {
    std::vector<size_t> indices;
    for (size_t index = 0; index < values.size(); ++index) {
        if (values[index] > 0) {
            indices.push_back(index);
        }
    }
    return indices;
}

} // namespace paceline
