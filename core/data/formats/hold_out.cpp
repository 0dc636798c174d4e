#include "core/data/formats/hold_out.h"

#include "core/training/schedule/sample_order.h"

#include <algorithm>
#include <cmath>

namespace paceline {

int64_t HoldOut::validationCount(int64_t samples, double fraction) {
    return std::min(samples - 1, std::max<int64_t>(1, std::llround(fraction * static_cast<double>(samples))));
}

HoldOut HoldOut::of(int64_t samples, double fraction) {
    constexpr uint64_t fixedSeed = 0;
    constexpr int64_t unusedEpoch = -1; // No training epoch has this order.
    const std::vector<int64_t> order = epochOrder(samples, fixedSeed, unusedEpoch);
    const auto border = order.begin() + validationCount(samples, fraction);
    HoldOut split{.train = {border, order.end()}, .validation = {order.begin(), border}};
    std::ranges::sort(split.train);
    return split;
}

std::vector<bool> HoldOut::trainingMask(int64_t samples, std::optional<double> fraction) {
    std::vector<bool> mask(static_cast<size_t>(samples), true);
    if (fraction) {
        for (const int64_t sample : of(samples, *fraction).validation) {
            mask[static_cast<size_t>(sample)] = false;
        }
    }
    return mask;
}

} // namespace paceline
