#pragma once

#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// From a plan's placement to its splits, groups, holdings, values and units. Throws a PlanFailure.
void lowerLayers(ExecutionPlan& plan);

} // namespace paceline
