#pragma once

#include "core/preflight/trial_record.h"
#include "core/runfile/validation/planning.h"

namespace paceline {

/// What the ranks of a survey journalled, as core/recording/plan_record.h writes it. Null if they didn't get that far.
std::shared_ptr<const PlanBasis> basisOf(const TrialRecord& record);

} // namespace paceline
