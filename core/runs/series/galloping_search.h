#pragma once

#include <algorithm>
#include <vector>

namespace paceline {

/// The index of the first item for which `before` is false. The search widens from `guess`, so a good guess touches
/// little memory.
template <typename Item, typename Before>
size_t partitionNear(const std::vector<Item>& items, size_t guess, const Before& before) {
    size_t low = std::min(guess, items.size());
    size_t high = low;
    for (size_t reach = 1; low > 0 && !before(items[low - 1]); reach *= 2) {
        high = low - 1;
        low -= std::min(low, reach);
    }
    for (size_t reach = 1; high < items.size() && before(items[high]); reach *= 2) {
        low = high + 1;
        high = std::min(items.size(), high + reach);
    }
    return static_cast<size_t>(std::partition_point(items.data() + low, items.data() + high, before) - items.data());
}

} // namespace paceline
