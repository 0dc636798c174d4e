#pragma once

// What ranks journal of their plan, and compare of their models.

#include "core/base/json_text.h"
#include "core/training/parallel/plan_forecast.h"

namespace paceline {

/// The stages with their layers and the first replica's ranks, and what is predicted.
JsonText planSummary(const ExecutionPlan& plan, const PlanForecast& forecast, bool measured = true);

/// All that a viewer needs to make the plan again, or another.
JsonText surveyRecord(const ModelOutline& model, const ReplicaProfile& modelGroup);

/// Equal on ranks that have the same model, whatever their devices.
std::string outlineText(const ModelOutline& model);

} // namespace paceline
