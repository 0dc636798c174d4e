#pragma once

// Galloping (exponential) search in a sorted vector.

#include <algorithm>
#include <vector>

namespace paceline {

/// Finds the index of the first item for which `isBefore` is false, as std::partition_point does.
///
/// It steps away from `guess` in doubling strides until the answer is enclosed, and then bisects. Any guess gives the
/// right answer, and a good one touches little memory.
template <typename Item, typename IsBefore>
size_t partitionNear(const std::vector<Item>& items, size_t guess, const IsBefore& isBefore) {
    size_t low = std::min(guess, items.size());
    size_t high = low;
    for (size_t stride = 1; low > 0 && !isBefore(items[low - 1]); stride *= 2) {
        high = low - 1;
        low -= std::min(low, stride);
    }
    for (size_t stride = 1; high < items.size() && isBefore(items[high]); stride *= 2) {
        low = high + 1;
        high = std::min(items.size(), high + stride);
    }
    return static_cast<size_t>(std::partition_point(items.data() + low, items.data() + high, isBefore) - items.data());
}

} // namespace paceline
