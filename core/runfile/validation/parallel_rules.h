#pragma once

#include "core/runfile/validation/planning.h"
#include "core/runfile/validation/rule_context.h"

#include <memory>

namespace paceline {

/// Checks model_parallel as far as the ranks and the layers are known. Where both are, it returns the plan, which has
/// then been proved.
std::shared_ptr<const PlannedRun> checkParallel(const RuleContext& rules, const std::optional<LayerGraph>& graph);

} // namespace paceline
