#pragma once

// Predicts the time and the memory that an execution plan will take, by simulating it with the devices' profiles.

#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// One op on the predicted timeline. Its times are seconds from the start of the plan.
struct PlanBar {
    int member = 0;
    Op op = {};
    double start = 0;
    double end = 0;
};

/// The prediction for one member, which is one rank of a replica.
struct MemberForecast {
    int64_t parameters = 0; ///< The number of trained values that it holds.
    double weightBytes = 0;
    double optimizerBytes = 0;
    double workingBytes = 0;    ///< The gradients, and the copies that averaging keeps.
    double activationBytes = 0; ///< The peak.
    double availableBytes = 0;  ///< 0 if unknown.
    double idleShare = 0;       ///< The share of PlanForecast::passSeconds in which it doesn't compute.

    [[nodiscard]] double bytes() const { return weightBytes + optimizerBytes + workingBytes + activationBytes; }
    /// Returns true if the member is likely to run out of memory. It keeps a margin of 10%, because the estimate leaves
    /// out temporary tensors and what the allocator wastes.
    [[nodiscard]] bool isTight() const { return availableBytes > 0 && bytes() > 0.9 * availableBytes; }
};

/// The prediction for one replica.
struct PlanForecast {
    PlanForecast() = default;
    /// Simulates the plan. `bars` is filled only if the plan has at most `maxBars` ops.
    PlanForecast(const ExecutionPlan& plan, const ReplicaProfile& profiles, size_t maxBars = 0);

    /// Returns a warning for each rank of the first replica that is likely to run out of memory.
    [[nodiscard]] std::vector<Message> warnings(const ExecutionPlan& plan) const;

    std::vector<MemberForecast> members;
    double passSeconds = 0; ///< One run of the plan, which takes one accumulation chunk forward and backward.
    double stepSeconds = 0; ///< All chunks of a step, the gradients' all-reduce under `sync`, and the optimiser.
    double idleShare = 0;   ///< The mean over the members: the pipeline bubble, and waiting for communication.
    std::vector<PlanBar> bars;
};

} // namespace paceline
