#pragma once

// What a plan will take, in time and in memory.

#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// A stretch of the predicted timeline.
struct PlanBar {
    int member = 0;
    Op op;
    double start = 0;
    double end = 0;
};

struct MemberForecast {
    int64_t parameters = 0;
    double weightBytes = 0;
    double optimizerBytes = 0;
    double workingBytes = 0; ///< Gradients, and what averaging keeps.
    double activationBytes = 0;
    double roomBytes = 0; ///< 0 if unknown.
    double idleShare = 0; ///< Of the passes' time.

    [[nodiscard]] double bytes() const { return weightBytes + optimizerBytes + workingBytes + activationBytes; }
    /// The estimate leaves out temporaries and what the allocator wastes.
    [[nodiscard]] bool isTight() const { return roomBytes > 0 && bytes() > 0.9 * roomBytes; }
};

struct PlanForecast {
    PlanForecast() = default;
    /// Keeps the timeline if it has no more than `mostBars`.
    PlanForecast(const ExecutionPlan& plan, const ReplicaProfile& modelGroup, size_t mostBars = 0);

    /// A warning for each rank of the first replica that is likely to run out of memory.
    [[nodiscard]] std::vector<Message> warnings(const ExecutionPlan& plan) const;

    std::vector<MemberForecast> members;
    double passSeconds = 0; ///< One run of the plan.
    double stepSeconds = 0; ///< All pieces, with averaging under sync and the optimiser.
    double idleShare = 0;
    std::vector<PlanBar> bars;
};

} // namespace paceline
