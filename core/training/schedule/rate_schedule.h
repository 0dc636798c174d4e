#pragma once

#include "core/base/fields.h"

#include <cstdint>
#include <string>

namespace paceline {

/// How the learning rate changes after the warm-up.
enum class RateScheduleType : uint8_t { Constant, Linear, Cosine, Step };
constexpr auto spellings(RateScheduleType /*tag*/) {
    return std::array{"constant", "linear", "cosine", "step"};
}

/// The learning rate as a function of the step alone, so that resuming needs no scheduler state.
struct RateSchedule {
    std::string type = "constant"; ///< constant, linear, cosine or step
    double baseRate = 0;
    int64_t warmupSteps = 0;
    double finalRate = 0; ///< Where linear and cosine end.
    int64_t stepSize = 1;
    double gamma = 0.1;

    /// The rate of the step that follows `stepsDone` steps, in a run of `totalSteps`.
    [[nodiscard]] double rateAt(int64_t stepsDone, int64_t totalSteps) const;
};

} // namespace paceline
