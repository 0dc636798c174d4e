#pragma once

#include "core/analysis/trial_record.h"
#include "core/config/planning.h"

namespace paceline {

/// What the ranks of a survey journalled, as core/plan/plan_record.h writes it. Null if they didn't get that far.
std::shared_ptr<const PlanBasis> basisOf(const TrialRecord& record);

} // namespace paceline
