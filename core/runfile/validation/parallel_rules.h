#pragma once

// Validates the `model_parallel` section by planning the run as a launch would.

#include "core/runfile/validation/planning.h"
#include "core/runfile/validation/rule_context.h"

#include <memory>

namespace paceline {

/// Checks `model_parallel` as far as the ranks and the layers are known. If both are known and the settings are valid,
/// it returns the plan, which has been checked for deadlocks. Otherwise it returns null.
std::shared_ptr<const PlannedRun> checkParallel(RuleContext& rules, const std::optional<LayerGraph>& graph);

} // namespace paceline
