#pragma once

// The validation rules of the `training` and `ddp` sections.

#include "core/runfile/validation/rule_context.h"

namespace paceline {

/// Expands the shorthand `ddp.mode`, fills in the defaults that depend on other settings, and reports the settings that
/// contradict each other. It is for workloads whose training loop the engine runs.
void checkTraining(RuleContext& rules);

} // namespace paceline
