#pragma once

// Describes a model-parallel plan and its model: for the journal, and for comparing the ranks' models.
// A ModelOutline lists the model's layers with their sizes, and has no weights. A PlanForecast predicts the step time
// and the memory use under a plan.

#include "core/contract/rank_events.h"
#include "core/training/parallel/plan_forecast.h"

namespace paceline {

/// Summarises the stages and the forecast. The predicted step time is left out unless the devices were `measured`.
PlannedEvent plannedEvent(const ExecutionPlan& plan, const PlanForecast& forecast, bool measured = true);

/// Returns all that a viewer needs to make the plan again, or to try another plan for the same model and devices.
LayersProfiledEvent layersProfiledEvent(const ModelOutline& model, const ReplicaProfile& profiles);

/// Returns a text that is equal on all ranks that have the same model, whatever their devices.
std::string modelFingerprint(const ModelOutline& model);

} // namespace paceline
