#pragma once

// The validation rules of the `cluster` section.

#include "core/runfile/validation/rule_context.h"

namespace paceline {

/// Checks the hosts and their devices, and fills in each host's name, interpreter and absolute paths. A run file
/// without hosts gets this machine as its only one.
void checkCluster(RuleContext& rules);

} // namespace paceline
