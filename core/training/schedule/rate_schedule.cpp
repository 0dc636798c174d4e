#include "core/training/schedule/rate_schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace paceline {

double RateSchedule::learningRateAt(int64_t stepsDone, int64_t totalSteps) const {
    if (stepsDone < warmupSteps) {
        return baseLearningRate * static_cast<double>(stepsDone + 1) / static_cast<double>(warmupSteps);
    }
    const int64_t stepsSinceWarmup = stepsDone - warmupSteps;
    const int64_t decaySteps = std::max<int64_t>(1, totalSteps - warmupSteps);
    // A stream may turn out longer than it has said.
    const double progress = std::min(1.0, static_cast<double>(stepsSinceWarmup) / static_cast<double>(decaySteps));
    switch (type) {
    case RateScheduleType::Linear:
        return baseLearningRate + (finalLearningRate - baseLearningRate) * progress;
    case RateScheduleType::Cosine:
        return finalLearningRate +
               (baseLearningRate - finalLearningRate) * (1 + std::cos(std::numbers::pi * progress)) / 2;
    case RateScheduleType::Step: {
        const int64_t drops = stepsSinceWarmup / stepSize;
        return baseLearningRate * std::pow(gamma, static_cast<double>(drops));
    }
    case RateScheduleType::Constant:
    case RateScheduleType::Plateau:
        break;
    }
    return baseLearningRate;
}

} // namespace paceline
