#pragma once

// The rules for `workload.fine_tune`, and the defaults that it gives to other settings.

#include "core/runfile/validation/rule_context.h"

namespace paceline {

/// Must run before the rules for `training`, which fill in the defaults of all other workloads.
void checkFineTune(RuleContext& rules);

} // namespace paceline
