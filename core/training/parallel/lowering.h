#pragma once

// Lowers placed layers to units, as a compiler lowers code to instructions. It inserts a transfer wherever a value
// crosses to another stage or to other ranks, and the collectives of tensor parallelism around each split layer. The
// computation between two communications becomes one unit.

#include "core/training/parallel/execution_plan.h"

namespace paceline {

/// Fills in the plan's `splits`, `groups`, `shardSpecs`, `values` and `units` from its `placement`. Throws a
/// PlanFailure if a layer cannot be split as the settings ask.
void lowerLayers(ExecutionPlan& plan);

} // namespace paceline
