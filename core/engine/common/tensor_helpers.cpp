#include "core/engine/common/tensor_helpers.h"

#include "core/engine/common/parameter.h"

#include <numeric>

namespace paceline {
namespace {

/// The widest integer type, up to 32 bits, that a tensor's elements can be viewed as.
at::ScalarType integerViewType(const Tensor& tensor) {
    if (tensor.element_size() >= 4) {
        return at::kInt;
    }
    return tensor.element_size() == 2 ? at::kShort : at::kByte;
}

} // namespace

NamedTensors withPrefix(const std::string& prefix, const NamedTensors& tensors) {
    NamedTensors renamed;
    for (const auto& [name, tensor] : tensors) {
        renamed[prefix + name] = tensor;
    }
    return renamed;
}

NamedTensors underPrefix(const std::string& prefix, const NamedTensors& tensors) {
    NamedTensors found;
    for (const auto& [name, tensor] : tensors) {
        if (name.starts_with(prefix)) {
            found[name.substr(prefix.size())] = tensor;
        }
    }
    return found;
}

void copyTensors(const NamedTensors& to, const NamedTensors& from, const std::string& prefix) {
    for (const auto& [name, tensor] : to) {
        if (const auto source = from.find(prefix + name); source != from.end()) {
            tensor.copy_(source->second);
        }
    }
}

Tensor weightedMean(size_t count, const std::function<Tensor(size_t)>& tensorAt, const std::vector<double>& weights) {
    const double totalWeight = std::accumulate(weights.begin(), weights.end(), 0.0);
    const Tensor first = tensorAt(0);
    // Adding up differences from the first tensor leaves no rounding error where all agree.
    Tensor mean = first;
    for (size_t index = 1; index < count; ++index) {
        const Tensor value = tensorAt(index);
        if (value.equal(first)) {
            continue;
        }
        if (first.is_floating_point()) {
            mean = mean.add(value - first, weights[index] / totalWeight);
        } else {
            mean = mean.maximum(value);
        }
    }
    return mean;
}

NamedTensors weightedMean(const std::vector<NamedTensors>& ranks, const std::vector<double>& weights) {
    NamedTensors means;
    for (const auto& entry : ranks.front()) {
        const std::string& name = entry.first;
        const auto tensorOfRank = [&](size_t rank) { return ranks[rank].at(name); };
        means[name] = weightedMean(ranks.size(), tensorOfRank, weights);
    }
    return means;
}

Tensor squaredNorm(const Tensor& row) {
    constexpr int64_t longestBlasVector = std::numeric_limits<int32_t>::max();
    return row.numel() <= longestBlasVector ? at::dot(row, row) : at::linalg_vector_norm(row).square_();
}

bool isAllFinite(const Tensor& tensor) {
    if (tensor.is_complex()) {
        return isAllFinite(at::view_as_real(tensor));
    }
    if (!tensor.is_floating_point() || tensor.numel() == 0) {
        return true;
    }
    // A NaN anywhere makes both the minimum and the maximum NaN.
    const auto [minimum, maximum] = at::aminmax(tensor.is_non_overlapping_and_dense() ? flatView(tensor) : tensor);
    return minimum.isfinite().logical_and_(maximum.isfinite()).item<bool>();
}

Tensor sumOfBits(const Tensor& tensor) {
    if (tensor.numel() == 0) {
        return at::zeros({}, tensor.options().dtype(at::kInt));
    }
    const Tensor row = tensor.is_non_overlapping_and_dense() ? flatView(tensor) : tensor.contiguous().view({-1});
    return row.view(integerViewType(tensor)).sum(at::kInt);
}

std::string checksumOf(const NamedTensors& tensors) {
    constexpr uint64_t hashMultiplier = 1'000'003;
    uint64_t hash = 0;
    for (const auto& [name, tensor] : tensors) {
        hash = hash * hashMultiplier + static_cast<uint64_t>(sumOfBits(tensor).item<int32_t>());
    }
    return {reinterpret_cast<const char*>(&hash), sizeof(hash)};
}

} // namespace paceline
