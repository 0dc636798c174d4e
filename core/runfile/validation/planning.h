#pragma once

#include "core/runfile/validation/parallel_settings.h"
#include "core/training/parallel/plan_forecast.h"

namespace paceline {

/// What a plan is made from, beside the settings.
struct PlanBasis {
    ModelOutline model;
    QList<RankPlace> ranks;
    // Once ranks have timed the layers: what they found, how they were arranged, and on how many samples.
    ReplicaProfile modelGroup = {};
    std::vector<std::vector<int>> replicas = {};
    int64_t microSamples = 0;
};

/// A run's plan and its forecast, for a viewer. A launch times the layers again, and may cut the stages elsewhere.
struct PlannedRun {
    /// Throws a PlanFailure.
    PlannedRun(const QJsonObject& settings, const PlanBasis& basis);

    [[nodiscard]] int rankOf(int member) const { return plan.spec.replicas.front()[static_cast<size_t>(member)]; }

    QList<RankPlace> ranks;
    ExecutionPlan plan;
    PlanForecast forecast;
    bool measured = false; ///< Otherwise the forecast's times have no scale, and only their ratios count.
    qint64 globalBatch = 0;
};

} // namespace paceline
