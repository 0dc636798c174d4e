#include "core/data/formats/hold_out.h"

#include "core/training/schedule/sample_order.h"

#include <algorithm>
#include <cmath>

namespace paceline {

int64_t HoldOut::countOf(int64_t samples, double fraction) {
    return std::min(samples - 1, std::max<int64_t>(1, std::llround(fraction * static_cast<double>(samples))));
}

HoldOut HoldOut::of(int64_t samples, double fraction) {
    const std::vector<int64_t> order = epochOrder(samples, 0, -1);
    const auto border = order.begin() + countOf(samples, fraction);
    HoldOut split{{border, order.end()}, {order.begin(), border}};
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
