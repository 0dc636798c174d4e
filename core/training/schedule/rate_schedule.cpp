#include "core/training/schedule/rate_schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace paceline {

double RateSchedule::rateAt(int64_t stepsDone, int64_t totalSteps) const {
    if (stepsDone < warmupSteps) {
        return baseRate * static_cast<double>(stepsDone + 1) / static_cast<double>(warmupSteps);
    }
    const int64_t done = stepsDone - warmupSteps;
    const double progress =
        static_cast<double>(done) / static_cast<double>(std::max<int64_t>(1, totalSteps - warmupSteps));
    if (type == "linear") {
        return baseRate + (finalRate - baseRate) * progress;
    }
    if (type == "cosine") {
        return finalRate + (baseRate - finalRate) * (1 + std::cos(std::numbers::pi * progress)) / 2;
    }
    if (type == "step") {
        const int64_t drops = done / stepSize;
        return baseRate * std::pow(gamma, static_cast<double>(drops));
    }
    return baseRate;
}

} // namespace paceline
