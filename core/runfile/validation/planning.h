#pragma once

// Plans a model-parallel run without launching it, for validation, `paceline plan` and the Configure page.

#include "core/runfile/validation/parallel_settings.h"
#include "core/training/parallel/plan_forecast.h"

namespace paceline {

/// What a plan is made from, beside the settings.
struct PlanBasis {
    ModelOutline model;
    QList<RankPlace> ranks;

    /// The layers' times on each member of a replica. It is empty until the ranks have profiled the layers.
    ReplicaProfile measuredProfiles = {};
    /// How the ranks were arranged into replicas while they profiled, and the size of their micro-batches.
    std::vector<std::vector<int>> replicas = {};
    int64_t microBatchSamples = 0;
};

/// A run's execution plan and its forecast, for display. A launch profiles the layers again, and may then put the stage
/// boundaries elsewhere.
struct PlannedRun {
    /// Throws a PlanFailure.
    PlannedRun(const Settings& settings, const PlanBasis& basis);

    /// The rank of a member of the first replica.
    [[nodiscard]] int rankOf(int member) const { return plan.spec.replicas.front()[static_cast<size_t>(member)]; }

    QList<RankPlace> ranks;
    ExecutionPlan plan;
    PlanForecast forecast;
    bool measured = false; ///< If this is false, the forecast's times have no unit, and only their ratios count.
    qint64 globalBatch = 0;
};

} // namespace paceline
