#pragma once

// The shape of a tensor, for code that has no LibTorch.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace paceline {

using Shape = std::vector<int64_t>;

/// Counts saturate here, far above anything that fits in memory, so that absurd sizes are refused and never overflow.
constexpr int64_t countCeiling = int64_t{1} << 50;

/// Returns the product of the sizes, like Tensor.numel(), but at most countCeiling.
inline int64_t elementCount(const Shape& shape) {
    int64_t count = 1;
    for (const int64_t size : shape) {
        const bool exceedsCeiling = size != 0 && count > countCeiling / size;
        count = exceedsCeiling ? countCeiling : count * size;
    }
    return count;
}

/// Formats a shape as "3 x 32 x 32". The shape of a scalar becomes "1".
inline std::string shapeText(const Shape& shape) {
    std::string text;
    for (const int64_t size : shape) {
        text += (text.empty() ? "" : " x ") + std::to_string(size);
    }
    return text.empty() ? "1" : text;
}

} // namespace paceline
