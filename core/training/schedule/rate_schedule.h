#pragma once

// The built-in learning-rate schedules of `training.scheduler`.

#include "core/base/fields.h"

#include <cstdint>

namespace paceline {

/// How the learning rate changes after the warm-up. Linear, Cosine and Step match PyTorch's LinearLR,
/// CosineAnnealingLR and StepLR in shape. Plateau is constant here, and PyTorch's ReduceLROnPlateau lowers it.
enum class RateScheduleType : uint8_t { Constant, Linear, Cosine, Step, Plateau };
constexpr auto spellings(RateScheduleType /*tag*/) {
    return std::array{"constant", "linear", "cosine", "step", "plateau"};
}

/// A linear warm-up, followed by a schedule of the given type. The learning rate is a function of the step alone, so
/// resuming needs no scheduler state.
struct RateSchedule {
    RateScheduleType type = RateScheduleType::Constant;
    double baseLearningRate = 0;
    int64_t warmupSteps = 0;
    double finalLearningRate = 0; ///< The linear and cosine schedules end here.
    int64_t stepSize = 1;         ///< The step schedule multiplies by `gamma` every `stepSize` steps.
    double gamma = 0.1;

    /// Returns the learning rate of the step that follows `stepsDone` steps, in a run of `totalSteps`.
    [[nodiscard]] double learningRateAt(int64_t stepsDone, int64_t totalSteps) const;
};

} // namespace paceline
